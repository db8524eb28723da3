"""What the figures and the explorer both show of a result."""

from collections.abc import Sequence

import numpy as np
import xarray as xr

from .._data.axes import find
from .._engine.answers import Sighting
from .._engine.settings import least_component
from .._results.bifiltration import Bifiltration
from .._results.regimes import Regimes
from .._results.slice import Component, Slice
from .._types import Floats, join

_SHOWN = 5  # bars of each degree at each threshold, as in the paper


def longest(b: Bifiltration) -> dict[str, list[tuple[float, float]]]:
    """The threshold and lifespan of each finite bar that the paper's figure shows, by kind."""
    kinds: dict[str, list[tuple[float, float]]] = {
        "component": [],
        "component of up to 3 rows": [],
        "loop": [],
    }
    shown = max(_SHOWN, b.method.top)
    for threshold, s in zip(b.thresholds, b, strict=True):
        for (birth, death), size in zip(s.h0[1:shown], s.h0_sizes[1:shown], strict=True):
            kinds["component" if size > 3 else "component of up to 3 rows"].append((threshold, death - birth))
        kinds["loop"] += [(threshold, death - birth) for birth, death in s.h1[:shown]]
    return kinds


def sighted(r: Regimes, sightings: list[Sighting]) -> Floats:
    """The thresholds of some significant bars, and their lifespans."""
    marks = [(r.bifiltration.thresholds[bar.slice], bar.death - bar.birth) for bar in sightings]
    return np.reshape(marks, (-1, 2)).T


def splits(s: Slice) -> list[Component]:
    """The listed components, after the main one, that are large enough to be tested."""
    return [c for c in s.components[1:] if c.size >= least_component(len(s.rows))]


def own_sizes(components: Sequence[Component]) -> list[int]:
    """The size of each component, less the rows of later ones that nest in it."""
    rows = join([c.members for c in reversed(components)])
    owners = np.repeat(np.arange(len(components))[::-1], [c.size for c in reversed(components)])
    return np.bincount(owners[np.unique(rows, return_index=True)[1]], minlength=len(components)).tolist()  # type: ignore[no-any-return]


def as_maps(composite: xr.DataArray) -> xr.DataArray:
    """The composite as (regime, y, x) or (regime, column), ready to draw."""
    if composite.ndim == 1:
        composite = composite.expand_dims("column", 1)
    if composite.ndim > 3:
        raise ValueError(f"cannot map the dimensions {composite.dims[1:]}; select a level first")
    order = [d for d in (find(composite, "latitude"), find(composite, "longitude")) if d in composite.dims]
    return composite.transpose("regime", *order, ...)


def colour_range(maps: xr.DataArray) -> tuple[float, float]:
    """Symmetric about zero if the values have both signs."""
    least, most = float(maps.min()), float(maps.max())
    return (min(least, -most), max(most, -least)) if least < 0 < most else (least, most)


def quantity(maps: xr.DataArray) -> str:
    units = f" ({maps.attrs['units']})" if maps.attrs.get("units") else ""
    return f"{maps.attrs.get('long_name', maps.name or 'mean')}{units}"
