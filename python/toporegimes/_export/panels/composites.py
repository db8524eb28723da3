"""The mean of each regime: as maps, sections, profiles, curves or bars, whichever the field calls for."""

from dataclasses import replace
from itertools import product
from typing import Any

import numpy as np
import xarray as xr

from ..._data.axes import plays, pressures
from ..palette import thin
from . import bars, fields
from .globe import horizontal
from .names import with_units
from .rows import MARKED, Row, is_numeric, tick_name

_LAYERS = 6  # the most rows for one variable


def composites(means: Any, marked: Any = None, *, plain: bool = False) -> list[Row]:
    """A row for each variable of a Dataset, and for each level of a field with several.

    `plain` is as for `Map.of`.
    """
    if isinstance(means, xr.Dataset):
        tests = marked if isinstance(marked, xr.Dataset) else dict.fromkeys(means, marked)
        return [row for name in means for row in composites(means[name], tests.get(name), plain=plain)]
    lead = "regime" if "regime" in means.dims else means.dims[0]
    marks = xr.zeros_like(means, bool) if marked is None else marked.astype(bool)
    means = means.assign_coords({MARKED: marks.variable}).transpose(lead, ...)
    return [_row(layer, label, plain, tested=marked is not None) for layer, label in _layers(means)]


def _layers(means: xr.DataArray) -> list[tuple[xr.DataArray, str]]:
    """The parts of a composite that a panel can show, and what each measures."""
    inner = [str(d) for d in means.dims[1:] if means.sizes[d] > 1]
    kept = horizontal(means) or [d for d in inner if is_numeric(means[d])][-2:] or inner[-1:]
    outer = [d for d in means.dims[1:] if d not in kept]
    means = means.assign_coords(
        {d: means[d] for d in outer if means.sizes[d] > 1}
    )  # numbered, if they are bare
    places = list(product(*(range(means.sizes[d]) for d in outer)))
    layers = []
    for i in thin(np.arange(len(places)), _LAYERS):
        layer = means.isel(dict(zip(outer, places[i], strict=True))).transpose(means.dims[0], *kept)
        words = [str(layer.attrs.get("long_name", layer.name or "mean"))]
        words += [_place(layer[d]) for d in outer if d in layer.coords]
        words += [f"one of {len(places)} layers"] * (len(places) > _LAYERS)
        own = "units" in layer.coords and not layer["units"].ndim
        layers.append(
            (layer, with_units(", ".join(words), layer["units"].item() if own else layer.attrs.get("units")))
        )
    return layers


def _place(at: xr.DataArray) -> str:
    return f"{pressures(at)[0]:g} hPa" if plays("level", at.name, at) else tick_name(at.name, at.item())


def _row(means: xr.DataArray, label: str, plain: bool, *, tested: bool) -> Row:
    if horizontal(means):
        row = fields.maps(means, label, plain)
    elif means.ndim == 3:
        row = fields.sections(means, label)
    elif means.ndim == 1:
        row = Row([bars.by_regime(means, "", label)])
    elif fields.is_continuous(means[means.dims[1]]):
        row = fields.curves(means, label)
    else:
        row = bars.table(means, label)
    caption = f"{'Dots mark what' if means[MARKED].any() else 'Nothing'} differs significantly from the overall mean."
    return replace(row, title=f"Mean of each {means.dims[0]}: {label}", caption=caption * tested)
