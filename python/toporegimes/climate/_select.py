"""Cutting a field down to a sector, a season and a level."""

import contextlib
import math
import warnings
from collections.abc import Iterable
from itertools import chain

import numpy as np
import xarray as xr

from .._data import grid
from .._data.areas import cell_areas, on_sphere
from .._data.axes import degrees, find, pressures
from .._data.samples import sample_dimension
from .._data.variables import Field, annotated, derived, noting, with_areas
from .._types import Floats

_INITIALS = "JFMAMJJASOND"
_EDGE = 1e-4  # degrees; float32 coordinates on the edge of a sector stay inside it
_PROBES = 25  # along each side of a sector, to see whether an irregular grid fills it


def sector(
    field: Field, *, lat: tuple[float, float] | None = None, lon: tuple[float, float] | None = None
) -> Field:
    """Select a box, edges included, and warn if the data covers only part of it.

    `lon` is (west, east), in any convention: (-80, 40) and (280, 40) are the same.
    A regular grid comes back running eastward without a jump, with ascending
    latitudes. A curvilinear one is NaN outside the box, and an unstructured one
    keeps the cells inside it.

    Examples
    --------
    >>> field = xr.DataArray(np.zeros(4), {"lon": [0, 90, 180, 270]})
    >>> sector(field, lon=(270, 90)).lon.values
    array([-90.,   0.,  90.])
    """
    if any(edges is not None and np.shape(edges) != (2,) for edges in (lat, lon)):
        raise TypeError("lat and lon are pairs, as in lat=(20, 80), lon=(-80, 40)")
    if isinstance(field, xr.Dataset) and len(parts := _by_grid(field)) > 1:
        cut = [sector(part, lat=lat, lon=lon) for part in parts]
        merged = xr.merge(cut, compat="override", join="exact", combine_attrs="override")
        return noting(merged, (c for part in cut for c in part.attrs.get("left_out", "").split("; ")))
    field = _with_metadata(field)
    box = {} if lat is None else {"latitude": (min(lat), max(lat))}
    box |= {} if lon is None else {"longitude": _eastward(*lon)}
    along = {axis: _positions(field, axis, edges[0]) for axis, edges in box.items()}
    inside = {
        axis: (along[axis] >= low - _EDGE) & (along[axis] <= high + _EDGE)
        for axis, (low, high) in box.items()
    }
    mask = math.prod(inside.values(), start=xr.DataArray(True)) > 0
    if not mask.any():
        raise ValueError(f"no cell is in {_ranges(box)}; the field covers {_extent(field, box)}")
    if all(values.dims == (values.name,) for values in along.values()):
        covered = all(_spans(along[axis].values, *box[axis], axis == "longitude") for axis in box)
        for axis, values in along.items():
            _, order = np.unique(values.values.round(4), return_index=True)  # 0 and 360 are one meridian
            if axis == "longitude":
                field = field.assign_coords({values.name: field[values.name].copy(data=values.values)})
            field = field.isel({values.name: order[inside[axis].values[order]]})
    else:
        covered = len(box) < 2 or _fills(along["latitude"], along["longitude"], box)
        if not find(field, "area") and (areas := cell_areas(field)) is not None:
            field = with_areas(field, areas)  # which a part of the grid may no longer show
        field = _keep(field, mask)
    if covered:
        return field
    warnings.warn(f"the data covers only part of the sector {_ranges(box)}", stacklevel=2)
    return noting(field, [f"part of the sector {_ranges(box)} (the data does not cover it)"])


def _by_grid(data: xr.Dataset) -> list[xr.Dataset]:
    """For each horizontal grid, the Dataset without the others."""
    found = ([find(v, role) for role in ("latitude", "longitude")] for v in data.data_vars.values())
    grids = dict.fromkeys(frozenset((*data[y].dims, *data[x].dims)) for y, x in found if y and x)
    whole = [own for own in grids if own and not any(own < other for other in grids)]
    return [data.drop_dims({*chain(*whole)} - own) for own in whole]


def _with_metadata(field: Field) -> Field:
    grid.check_field(field)
    if isinstance(field, xr.Dataset):
        with contextlib.suppress(ValueError):  # a map has no time
            return annotated(field, sample_dimension(field), list(field.data_vars))
    return field


def _eastward(west: float, east: float) -> tuple[float, float]:
    width = 360 if east - west >= 360 else (east - west) % 360
    start = west - 360 if west + width > 360 and west >= 180 else west
    return start, start + width


def _positions(field: Field, axis: str, start: float) -> xr.DataArray:
    """Latitudes, or longitudes counted eastward from a start."""
    if (name := find(field, axis)) is None:
        raise ValueError(
            f"the field has no {axis} in degrees among {list(field.coords)}; give it a coordinate {axis!r}"
        )
    values = degrees(field[name])
    turns = np.floor((values - start + _EDGE) / 360) if axis == "longitude" else 0
    return (values - 360 * turns).rename(name)


def _ranges(box: dict[str, tuple[float, float]]) -> str:
    return ", ".join(f"{axis} {low:g} to {high:g}" for axis, (low, high) in box.items())


def _extent(field: Field, axes: Iterable[str]) -> str:
    values = {axis: degrees(field[find(field, axis)]) for axis in axes}
    return _ranges({axis: (float(v.min()), float(v.max())) for axis, v in values.items()})


def _spans(values: Floats, low: float, high: float, periodic: bool) -> bool:
    """Whether no stretch of the range is farther from the data than the grid's widest step."""
    values = np.unique(values)
    steps = np.sort(np.diff(values, append=values[0] + 360))[:-1] if periodic else np.diff(values)
    within = values[(values > low) & (values < high)]
    return bool(np.diff([low, *within, high]).max() <= 1.01 * steps.max(initial=0) + _EDGE)


def _fills(latitude: xr.DataArray, longitude: xr.DataArray, box: dict[str, tuple[float, float]]) -> bool:
    """Whether each of a lattice of points in the box is as near to a cell as that cell's neighbours are."""
    from scipy.spatial import KDTree

    cells = on_sphere(*(values.values.ravel() for values in xr.broadcast(latitude, longitude)))
    tree = KDTree(cells[~np.isnan(cells).any(axis=1)], balanced_tree=False)
    y, x = (np.linspace(*box[axis], _PROBES) for axis in ("latitude", "longitude"))
    distances, nearest = tree.query(on_sphere(y[:, None], x).reshape(-1, 3))
    spacing = tree.query(tree.data[nearest], [min(7, tree.n)])[0][:, 0]
    return bool((distances <= np.maximum(spacing, np.median(spacing))).all())


def _keep(field: Field, mask: xr.DataArray) -> Field:
    """Cut each dimension down to where the mask holds anywhere, and blank what else is outside it."""
    cuts = {d: mask.any([other for other in mask.dims if other != d]).values for d in mask.dims}
    field, mask = field.isel(cuts), xr.DataArray(mask.variable.isel(cuts))
    if mask.all():
        return field
    if isinstance(field, xr.DataArray):
        return field.where(mask)
    return field.assign({name: v.where(mask) for name, v in field.items() if set(mask.dims) <= set(v.dims)})


def season(field: Field, months: str | int | Iterable[int] = "DJF") -> Field:
    """Select months, by successive initials such as "DJF" or "NDJFM", or by number.

    A forecast is selected by the dates at which it is valid, and is NaN at its other leads.
    """
    if isinstance(months, str):
        starts = [i for i in range(12) if (2 * _INITIALS).startswith(months.upper(), i)]
        if len(starts) != 1 or len(months) > 12:
            raise ValueError(
                f"{months!r} names no one run of months; give initials such as 'DJF', or numbers"
            )
        months = [(starts[0] + i) % 12 + 1 for i in range(len(months))]
    field = _with_metadata(field)
    months, times = [months] if isinstance(months, int) else list(months), grid.calendar_dates(field)
    if not set(months) <= set(range(1, 13)):
        raise ValueError(f"months are numbered 1 to 12, not {months}")
    inside = times.dt.month.isin(months)
    if not inside.any():
        raise ValueError(
            f"no time is in the months {months}; the data has {np.unique(times.dt.month).tolist()}"
        )
    return _keep(field, inside)


def level(field: xr.DataArray, hpa: float | tuple[float, float]) -> xr.DataArray:
    """Select a pressure level, or average those in a range. Give hPa, in which the result is labelled."""
    name = find(field, "level")
    if name is None:
        raise ValueError(
            f"the field has no pressure coordinate among {list(field.coords)}; name it 'level' and give "
            "it units of pressure, or interpolate model levels to pressure"
        )
    if name not in field.dims:
        field = field.swap_dims({field[name].dims[0]: name}) if field[name].dims else field.expand_dims(name)
    levels = pressures(field[name])
    field = field.assign_coords({name: (name, levels, {"standard_name": "air_pressure", "units": "hPa"})})
    inside = np.flatnonzero((levels >= np.min(hpa) - 0.01) & (levels <= np.max(hpa) + 0.01))
    if not inside.size:
        raise ValueError(
            f"there is no level at {hpa} hPa; the field has {', '.join(f'{p:g}' for p in levels)}"
        )
    if inside.size == 1:
        return field.isel({name: inside[0]})
    mean = field.isel({name: inside}).mean(name, keep_attrs=True)
    return derived(mean) if isinstance(mean, xr.DataArray) else mean
