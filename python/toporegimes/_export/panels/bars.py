"""Composites of a table's columns. Unlike units never share an axis."""

from typing import Any

import numpy as np
import xarray as xr

from ..._types import Floats
from ..palette import INK, thin
from .marks import Area, Axis, Dots, Line, Mark, Panel, band, extent, joined
from .names import with_units
from .rows import MARKED, SPREAD, Row, groups, headed, is_numeric, tick_name

_APART = 12  # the most columns of unknown units that each get a panel
_NAMED = 25  # the most bars that are all named


def table(means: xr.DataArray, label: str) -> Row:
    """Columns share an axis only if they are known to be alike, or are too many to tell."""
    dim = means.dims[1]
    names = [tick_name(dim, value) for value in means[dim].values.tolist()]
    units = means["units"].values.tolist() if "units" in means.coords and means["units"].ndim else None
    numbered = dim in means.coords and is_numeric(means[dim])
    if units is None and (means.attrs.get("units") or numbered or len(names) > _APART):
        return _by_column(means, names, label)
    if units and units[0] and len(set(units)) == 1:
        return _by_column(means, names, with_units(label, units[0]))
    each = zip(names, units or [""] * len(names), strict=True)
    return Row([by_regime(means[:, j], name, with_units(label, unit)) for j, (name, unit) in enumerate(each)])


def _bars(values: Floats, marked: Any, colours: list[str]) -> list[Mark]:
    """A bar at each of 0, 1, 2..."""
    boxes = [(band([k - 0.4, k + 0.4], 0, v), colours[k]) for k, v in enumerate(values) if np.isfinite(v)]
    marks: list[Mark] = [
        Area(joined(box for box, own in boxes if own == shade), shade) for shade in dict.fromkeys(colours)
    ]
    zero = Line(np.array([[-0.6, 0], [len(values) - 0.4, 0]]), INK, width=0.8)
    return [*marks, zero, Dots(np.column_stack([np.arange(len(values)), values / 2])[marked], INK, size=5)]


def _categories(names: list[str], label: str = "") -> Axis:
    named = thin(np.arange(len(names)), _NAMED if len(names) <= _NAMED else 8).tolist()
    return Axis(label, (-0.6, len(names) - 0.4), {k: names[k] for k in named})


def _by_column(means: xr.DataArray, names: list[str], label: str) -> Row:
    dim = str(means.dims[1])
    numbered = all(name.startswith(f"{dim} ") for name in names)
    across = (
        _categories([name.removeprefix(f"{dim} ") for name in names], dim) if numbered else _categories(names)
    )
    marks = [
        _bars(values, marked, [shade] * len(names))
        for values, marked, shade in zip(means.values, means[MARKED].values, groups(means)[1], strict=True)
    ]
    return Row(headed(means, (across, Axis(label, extent(np.append(means.values, 0)))), marks))


def by_regime(means: xr.DataArray, title: str, label: str) -> Panel:
    """The axis covers the column's spread if that is known, so that a slight anomaly looks slight."""
    (names, colours), spread = groups(means), float(means.coords.get(SPREAD, 0))
    across, up = _categories(names, str(means.dims[0])), Axis(label, extent([*means.values, -spread, spread]))
    return Panel(title, (across, up), _bars(means.values, means[MARKED].values, colours))
