"""The mean of each regime: as maps, sections, profiles, curves or bars, whichever the field calls for."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import product
from typing import Any

import numpy as np
import xarray as xr

from ..._data.axes import find, plays, pressures
from ..._types import Floats
from ..palette import GREY, INK, PALE, colour, phase_colours, shades, thin
from .globe import Chart, Map, horizontal
from .marks import Area, Axis, Contours, Dots, Key, Line, Mark, Panel, band, extent, joined, round_values
from .names import percent, phase_name, with_units

_LEVELS = 6  # the most rows of maps for one variable
_APART = 12  # the most columns of unknown units that each get a panel
_NAMED = 25  # the most bars that are all named
_STIPPLES = 60  # along a side, at most


@dataclass(frozen=True)
class Row:
    """Panels that share a scale, and the projection if they are maps."""

    panels: list[Panel]
    title: str = ""
    caption: str = ""
    chart: Chart | None = None
    shape: float = 0.8  # a panel's height over its width


def composites(means: Any, marked: Any = None, *, plain: bool = False) -> list[Row]:
    """A row for each variable of a Dataset, and for each level of a field with several.

    The first dimension is the regimes, or any other groups such as phases. `plain` is as for `Map.of`.
    """
    if isinstance(means, xr.Dataset):
        tests = {
            name: marked.get(name) if isinstance(marked, xr.Dataset) else marked for name in means.data_vars
        }
        return [row for name, test in tests.items() for row in composites(means[name], test, plain=plain)]
    lead = "regime" if "regime" in means.dims else means.dims[0]
    marks = xr.zeros_like(means, bool) if marked is None else marked.astype(bool)
    means = means.assign_coords(_marked=marks.variable).transpose(lead, ...)
    subject = "Dots mark what" if marks.any() else "Nothing"
    caption = f"{subject} differs significantly from the overall mean." * (marked is not None)
    return [
        replace(_row(layer, label, plain), title=f"Mean of each {lead}: {label}", caption=caption)
        for layer, label in _layers(means)
    ]


def _layers(means: xr.DataArray) -> Iterator[tuple[xr.DataArray, str]]:
    """The parts of a composite that have at most two dimensions after the first, and what they measure."""
    means = means.squeeze([d for d in means.dims[1:] if means.sizes[d] == 1])
    inner = [str(d) for d in means.dims[1:]]
    kept = (
        horizontal(means) or [d for d in inner if len(inner) == 1 or _is_scale(means[d])][-2:] or inner[-1:]
    )
    outer = [d for d in inner if d not in kept]
    places = list(product(*(range(means.sizes[d]) for d in outer)))
    for i in thin(np.arange(len(places)), _LEVELS):
        layer = means.isel(dict(zip(outer, places[i], strict=True))).transpose(means.dims[0], *kept)
        level = find(layer, "level")
        where = [f"{pressures(layer[level])[0]:g} hPa"] if level and not layer[level].ndim else []
        where += [
            _tick(d, layer[d].item() if d in layer.coords else k)
            for d, k in zip(outer, places[i], strict=True)
            if d != level
        ]
        where += [f"one of {len(places)} layers"] * (len(places) > _LEVELS)
        name = layer.attrs.get("long_name", layer.name or "mean")
        units = (
            layer["units"].item()
            if "units" in layer.coords and not layer["units"].ndim
            else layer.attrs.get("units")
        )
        yield layer, with_units(", ".join([str(name), *where]), units)


def _is_scale(coordinate: xr.DataArray) -> bool:
    return coordinate.dtype.kind in "iuf"


def _tick(dim: Any, value: Any) -> str:
    return value if isinstance(value, str) else f"{dim} {value}"


def _row(means: xr.DataArray, label: str, plain: bool) -> Row:
    if horizontal(means):
        return _maps(means, label, plain)
    if means.ndim == 3:
        return _sections(means, label)
    if means.ndim == 1:
        return Row([_by_regime(means, "", label)])
    dim = means[means.dims[1]]
    if _is_vertical(dim) or (
        _is_scale(dim)
        and (
            dim.attrs.get("units")
            or find(means, "latitude") == dim.name
            or find(means, "longitude") == dim.name
        )
    ):
        return _curves(means, label)
    return _table(means, label)


def _groups(means: xr.DataArray) -> tuple[list[str], list[str]]:
    """The name and colour of each regime or phase."""
    names = means[means.dims[0]].values.tolist()
    if means.dims[0] == "phase":
        return [name if isinstance(name, str) else phase_name(name) for name in names], list(
            phase_colours(len(names))
        )
    return list(map(str, names)), [colour(k) for k in range(len(names))]


def _panels(
    means: xr.DataArray, axes: tuple[Axis, ...], marks: list[list[Mark]], **shared: Any
) -> list[Panel]:
    """A panel for each regime, headed by its name and share."""
    lead, (names, colours) = means.dims[0], _groups(means)
    titles = [f"{lead} {name}" for name in names] if _is_scale(means[lead]) else names
    if "share" in means.coords or "rows" in means.coords:
        shares = (
            means["share"] if "share" in means.coords else means["rows"] / max(int(means["rows"].sum()), 1)
        )
        titles = [f"{title} ({percent(share)})" for title, share in zip(titles, shares.values, strict=True)]
    return [
        Panel(title, axes, own, colour=shade, **shared)
        for title, own, shade in zip(titles, marks, colours, strict=True)
    ]


def _key(values: Floats, label: str) -> Key:
    """Blue to red about zero if the values have both signs."""
    least, most = extent(values, 1e-9)
    if not least < 0 < most:
        levels = round_values(least, most, 12)
        return Key(label, levels, shades("cividis", len(levels) - 1))
    half = round_values(0, max(-least, most), 7)
    return Key(label, np.append(-half[:0:-1], half), shades("RdBu_r", 2 * len(half) - 2, 0.03, 0.97))


def _filled(mesh: Floats, values: Floats, key: Key, places: Floats, marked: Any) -> list[Contours]:
    """Contours for each of a stack of fields. A fine grid is stippled at only some of its cells."""
    most = _STIPPLES if places.ndim == 3 else _STIPPLES**2
    some = tuple(slice(None, None, -(-size // most)) for size in places.shape[:-1])
    size = float(np.clip(55 / np.sqrt(places[some].size / 2), 1, 2.5))
    return [
        Contours(mesh[..., 0], mesh[..., 1], field, key, places[some][marks[some]], size)
        for field, marks in zip(values, marked, strict=True)
    ]


def _maps(means: xr.DataArray, label: str, plain: bool) -> Row:
    where, key = Map.of(means[0], plain=plain), _key(means.values, label)
    mesh, values = where.mesh(means.values.astype(float))
    axes, lines = where.surround(mesh)
    marks = [[field, *lines] for field in _filled(mesh, values, key, where.places, means["_marked"].values)]
    flat = where.chart.latitude is None
    aspect = 1 / max(np.cos(np.radians(np.nanmean(where.lat))), 0.5) if flat else 1
    width, height = np.ptp(np.array([axis.limits for axis in axes]), axis=1)
    panels = _panels(means, axes, marks, key=key, aspect=aspect, framed=flat)
    return Row(panels, chart=where.chart, shape=float(np.clip(aspect * height / width, 0.25, 1.3)))


def _is_vertical(coordinate: xr.DataArray) -> bool:
    marked = coordinate.attrs.get("axis") == "Z" or "positive" in coordinate.attrs
    named = str(coordinate.name).lower() in ("level", "lev", "depth", "height", "altitude")
    return _is_scale(coordinate) and (marked or named or plays("level", coordinate.name, coordinate))


def _scale(coordinate: xr.DataArray) -> tuple[Floats, Axis]:
    """Places along a coordinate. Pressure goes by its logarithm, and it and depth rise downwards."""
    if plays("level", coordinate.name, coordinate) and (levels := pressures(coordinate)).min() > 0:
        places = -np.log(levels)
        ticks: dict[float, str] = {}
        for place, level in sorted(zip(places, levels, strict=True)):
            if not ticks or place - max(ticks) > np.ptp(places) / 14:
                ticks[place] = f"{level:g}"
        return places, Axis("pressure (hPa)", extent(places, 1e-9), ticks)
    places = coordinate.values.astype(float)
    if plays("longitude", coordinate.name, coordinate):
        places = np.unwrap(places, period=360)
    down = str(coordinate.attrs.get("positive", "down" * (coordinate.name == "depth"))).lower() == "down"
    label = with_units(coordinate.attrs.get("long_name", coordinate.name), coordinate.attrs.get("units"))
    least, most = extent(places, 1e-9)
    return places, Axis(label, (most, least) if down else (least, most))


def _sections(means: xr.DataArray, label: str) -> Row:
    """Two dimensions that are not a map: a height and a latitude, say, or a grid with no place on Earth."""
    means = means.transpose(means.dims[0], *sorted(means.dims[1:], key=lambda d: not _is_vertical(means[d])))
    (y, up), (x, across) = (_scale(means[d]) for d in means.dims[1:])
    order, key = (
        dict(zip(means.dims[1:], (np.argsort(y), np.argsort(x)), strict=True)),
        _key(means.values, label),
    )
    means, mesh = means.isel(order), np.stack(np.meshgrid(np.sort(x), np.sort(y)), -1)
    fields = _filled(mesh, means.values.astype(float), key, mesh, means["_marked"].values)
    return Row(_panels(means, (across, up), [[field] for field in fields], key=key))


def _curves(means: xr.DataArray, label: str) -> Row:
    """Each regime's curve over the others'. Levels run up the page, as a profile."""
    places, along = _scale(means[means.dims[1]])
    order, turn = np.argsort(places), -1 if _is_vertical(means[means.dims[1]]) else 1
    curves = [np.column_stack([places, values])[order, ::turn] for values in means.values]
    ground: list[Mark] = [Line(joined(curves), PALE, width=1)]
    least, most = extent(means.values)
    if least < 0 < most:
        ground.append(Line(np.array([along.limits, (0, 0)]).T[:, ::turn], GREY, width=0.8))
    marks: list[list[Mark]] = [
        [*ground, Line(curve, shade, width=2.2), Dots(curve[marked[order]], INK, size=4)]
        for curve, shade, marked in zip(curves, _groups(means)[1], means["_marked"].values, strict=True)
    ]
    return Row(
        _panels(means, (along, Axis(label, (least, most)))[::turn], marks), shape=0.8 if turn == 1 else 1
    )


def _table(means: xr.DataArray, label: str) -> Row:
    """Columns share an axis only if they are known to be alike, or are too many to tell."""
    dim = means.dims[1]
    names = [_tick(dim, value) for value in means[dim].values.tolist()]
    units = means["units"].values.tolist() if "units" in means.coords and means["units"].ndim else None
    numbered = dim in means.coords and _is_scale(means[dim])
    if units is None and (means.attrs.get("units") or numbered or len(names) > _APART):
        return _by_column(means, names, label)
    if units and units[0] and len(set(units)) == 1:
        return _by_column(means, names, with_units(label, units[0]))
    each = zip(names, units or [""] * len(names), strict=True)
    return Row(
        [_by_regime(means[:, j], name, with_units(label, unit)) for j, (name, unit) in enumerate(each)]
    )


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
        for values, marked, shade in zip(
            means.values, means["_marked"].values, _groups(means)[1], strict=True
        )
    ]
    return Row(_panels(means, (across, Axis(label, extent(np.append(means.values, 0)))), marks))


def _by_regime(means: xr.DataArray, title: str, label: str) -> Panel:
    names, colours = _groups(means)
    axes = _categories(names, str(means.dims[0])), Axis(label, extent(np.append(means.values, 0)))
    return Panel(title, axes, _bars(means.values, means["_marked"].values, colours))
