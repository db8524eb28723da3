"""Composites that vary in space: maps, sections, profiles and curves."""

from typing import Any

import numpy as np
import xarray as xr

from ..._data.axes import plays, pressures
from ..._types import Floats
from ..palette import GREY, INK, PALE, shades
from .globe import Map
from .marks import Axis, Contours, Dots, Key, Line, Mark, extent, joined, round_values
from .names import with_units
from .rows import MARKED, Row, groups, headed, is_numeric

_STIPPLES = 60  # along a side, at most


def is_continuous(coordinate: xr.DataArray) -> bool:
    """Whether it measures a place, and does not just number columns."""
    placed = any(plays(role, coordinate.name, coordinate) for role in ("latitude", "longitude"))
    return is_numeric(coordinate) and (placed or "units" in coordinate.attrs or _is_vertical(coordinate))


def _key(values: Floats, label: str) -> Key:
    """Blue to red about zero if the values have both signs."""
    least, most = extent(values, 0)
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


def maps(means: xr.DataArray, label: str, plain: bool) -> Row:
    where, key = Map.of(means[0], plain=plain), _key(means.values, label)
    mesh, values = where.mesh(means.values.astype(float))
    axes, lines = where.surround(mesh)
    marks = [[field, *lines] for field in _filled(mesh, values, key, where.places, means[MARKED].values)]
    flat = where.chart.latitude is None
    aspect = 1 / max(np.cos(np.radians(np.nanmean(where.lat))), 0.5) if flat else 1
    width, height = np.ptp(np.array([axis.limits for axis in axes]), axis=1)
    panels = headed(means, axes, marks, key=key, aspect=aspect, framed=flat)
    return Row(panels, chart=where.chart, shape=float(np.clip(aspect * height / width, 0.25, 1.3)))


def _is_vertical(coordinate: xr.DataArray) -> bool:
    marked = coordinate.attrs.get("axis") == "Z" or "positive" in coordinate.attrs
    named = str(coordinate.name).lower() in ("level", "lev", "depth", "height", "altitude")
    return is_numeric(coordinate) and (marked or named or plays("level", coordinate.name, coordinate))


def _scale(coordinate: xr.DataArray) -> tuple[Floats, Axis]:
    """Places along a coordinate. Pressure goes by its logarithm, and it and depth rise downwards."""
    if plays("level", coordinate.name, coordinate) and (levels := pressures(coordinate)).min() > 0:
        places = -np.log(levels)
        ticks: dict[float, str] = {}
        for place, level in sorted(zip(places, levels, strict=True)):
            if not ticks or place - max(ticks) > np.ptp(places) / 14:
                ticks[place] = f"{level:g}"
        return places, Axis("pressure (hPa)", extent(places, 0), ticks)
    places = coordinate.values.astype(float)
    if plays("longitude", coordinate.name, coordinate):
        places = np.unwrap(places, period=360)
    down = str(coordinate.attrs.get("positive", "down" * (coordinate.name == "depth"))).lower() == "down"
    label = with_units(coordinate.attrs.get("long_name", coordinate.name), coordinate.attrs.get("units"))
    least, most = extent(places, 0)
    return places, Axis(label, (most, least) if down else (least, most))


def sections(means: xr.DataArray, label: str) -> Row:
    """Two dimensions that are not a map: a height and a latitude, say, or a grid with no place on Earth."""
    means = means.transpose(means.dims[0], *sorted(means.dims[1:], key=lambda d: not _is_vertical(means[d])))
    (y, up), (x, across) = (_scale(means[d]) for d in means.dims[1:])
    means, key = means[:, np.argsort(y), np.argsort(x)], _key(means.values, label)
    mesh = np.stack(np.meshgrid(np.sort(x), np.sort(y)), -1)
    fields = _filled(mesh, means.values.astype(float), key, mesh, means[MARKED].values)
    return Row(headed(means, (across, up), [[field] for field in fields], key=key))


def curves(means: xr.DataArray, label: str) -> Row:
    """Each regime's curve over the others'. Levels run up the page, as a profile."""
    places, along = _scale(means[means.dims[1]])
    order, turn = np.argsort(places), -1 if _is_vertical(means[means.dims[1]]) else 1
    lines = [np.column_stack([places, values])[order, ::turn] for values in means.values]
    ground: list[Mark] = [Line(joined(lines), PALE, width=1)]
    least, most = extent(means.values)
    if least < 0 < most:
        ground.append(Line(np.array([along.limits, (0, 0)]).T[:, ::turn], GREY, width=0.8))
    marks: list[list[Mark]] = [
        [*ground, Line(curve, shade, width=2.2), Dots(curve[marked[order]], INK, size=4)]
        for curve, shade, marked in zip(lines, groups(means)[1], means[MARKED].values, strict=True)
    ]
    axes = (along, Axis(label, (least, most)))[::turn]
    return Row(headed(means, axes, marks), shape=0.8 if turn == 1 else 1)
