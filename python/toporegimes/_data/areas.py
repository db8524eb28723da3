"""The area of grid cells: as the file gives it, from its bounds, or from the kind of grid."""

from typing import Any

import numpy as np
import xarray as xr

from .._types import Floats
from .axes import degrees, find

_POLAR = 80  # degrees; past this latitude, differences of longitude no longer measure a curvilinear grid
_GAP = 1.5  # a step this many times its neighbour is a hole in the grid, not a wide cell


def cell_areas(field: xr.DataArray | xr.Dataset) -> xr.DataArray | None:
    """Relative areas, or None if the cells are not on the globe. On a regular grid, cosines of latitude."""
    own, rotated, lat, lon = (
        find(field, role) for role in ("area", "rotated latitude", "latitude", "longitude")
    )
    latitude, longitude = (degrees(field[name]) if name and field[name].ndim else None for name in (lat, lon))
    if own and field[own].ndim:
        areas = field[own].reset_coords(drop=True).astype(float)
    elif rotated in field.dims:
        return _bands(degrees(field[rotated]))
    elif latitude is None:
        return None
    elif latitude.ndim == 2:
        areas = _cosine(latitude) if longitude is None else _curvilinear(latitude, longitude)
    elif longitude is not None and longitude.ndim == 1 and longitude.dims != latitude.dims:
        areas = _bands(latitude) * longitude.copy(data=_widths(np.unwrap(longitude.values, period=360)))
    elif lat in field.dims:
        areas = _bands(latitude)
    else:
        areas = latitude.copy(
            data=_unstructured(latitude.values, None if longitude is None else longitude.values)
        )
    areas = areas.fillna(0).clip(min=0)
    return areas / (float(areas.max()) or 1) * (1 if latitude is None else float(_cosine(latitude).max()))


def areas_from_bounds(data: xr.Dataset) -> xr.DataArray | None:
    """Areas on the unit sphere, if the file has bounds and its grid is not evenly spaced anyway."""
    names = [find(data, role) for role in ("latitude", "longitude")]
    if None in names:
        return None
    lat, lon = (data[name] for name in names)
    bounds = [c.attrs.get("bounds", c.encoding.get("bounds")) for c in (lat, lon)]
    if any(
        name not in data.variables or data[name].dims[:-1] != c.dims
        for name, c in zip(bounds, (lat, lon), strict=True)
    ):
        return None
    y, x = (
        degrees(data[name].assign_attrs(c.attrs)).values for name, c in zip(bounds, (lat, lon), strict=True)
    )
    if lat.dims == lon.dims:
        areas = xr.DataArray(_polygons(on_sphere(y, x)), dims=lat.dims) if y.shape[-1] > 2 else None
    elif _is_even(lat.values) and _is_even(lon.values):
        areas = None
    else:
        heights, widths = np.ptp(np.sin(np.deg2rad(y)), axis=1), np.ptp(np.unwrap(x, period=360), axis=1)
        areas = xr.DataArray(np.outer(heights, np.deg2rad(widths)), dims=(*lat.dims, *lon.dims))
    return areas if areas is not None and (areas > 0).any() else None


def on_sphere(latitude: Any, longitude: Any) -> Floats:
    """Unit vectors, along a new last axis."""
    y, x = np.broadcast_arrays(np.deg2rad(latitude), np.deg2rad(longitude))
    return np.stack([np.cos(y) * np.cos(x), np.cos(y) * np.sin(x), np.sin(y)], axis=-1)


def _cosine(latitude: Any) -> Any:
    return np.cos(np.deg2rad(latitude)).clip(min=0)  # in float32 the pole's is slightly negative


def _bands(latitude: xr.DataArray) -> xr.DataArray:
    return latitude.copy(data=_cosine(latitude.values) * _widths(latitude.values))


def _is_even(centres: Floats) -> bool:
    return bool(np.ptp(_widths(centres)) == 0)


def _widths(centres: Floats) -> Floats:
    """The relative width of each cell along one axis, from the steps to its neighbours."""
    distinct, places = np.unique(np.asarray(centres, float), return_inverse=True)
    if len(distinct) < 3:
        return np.ones(len(centres))
    steps = np.pad(np.diff(distinct), 1, "edge")
    less, more = np.minimum(steps[:-1], steps[1:]), np.maximum(steps[:-1], steps[1:])
    widths = np.where(more > _GAP * less, less, (less + more) / 2)[places]
    return widths / widths.max() if np.ptp(widths) > 1e-3 * widths.max() else np.ones(len(centres))


def _curvilinear(latitude: xr.DataArray, longitude: xr.DataArray) -> xr.DataArray:
    """The parallelogram of the grid's two steps at each cell."""
    y, x = latitude.values, longitude.broadcast_like(latitude).transpose(*latitude.dims).values
    if min(y.shape) < 2:
        return latitude.copy(data=_cosine(y))
    if np.nanmax(np.abs(y)) > _POLAR:
        areas = np.linalg.norm(np.cross(*np.gradient(on_sphere(y, x), axis=(0, 1))), axis=-1)
    else:
        east = [np.gradient(np.unwrap(x, period=360, axis=k), axis=k) for k in (0, 1)]
        north = np.gradient(y)
        areas = np.abs(east[0] * north[1] - east[1] * north[0]) * _cosine(y)
    # Some ocean grids have no positions under land, so the cells beside it cannot be measured.
    return latitude.copy(data=np.where(np.isnan(areas), np.nanmedian(areas), areas))


def _unstructured(latitude: Floats, longitude: Floats | None) -> Floats:
    """Cells in a list: a regular grid stacked, the rings of a reduced grid, or else a mesh of equal cells."""
    rings, ring, counts = np.unique(latitude.round(4), return_inverse=True, return_counts=True)
    bands, cells = _cosine(latitude) * _widths(rings)[ring], len(latitude)
    if longitude is not None and len(rings) < cells and len(rings) * len(np.unique(longitude)) <= 5 * cells:
        return np.asarray(bands)
    if len(rings) > 2 * cells**0.5:
        return np.ones(cells)
    spacing = 360 / counts
    if longitude is not None:  # a ring may have been cut, so its count does not give its spacing
        around = np.split(longitude[np.lexsort((longitude, ring))], np.cumsum(counts)[:-1])
        steps = np.array([np.diff(x).min() if len(x) > 1 else np.nan for x in around])
        if (known := steps > 0).any():
            spacing = np.interp(rings, rings[known], steps[known])
    return np.asarray(bands * spacing[ring])


def _polygons(corners: Floats) -> Floats:
    """The solid angles of a fan of triangles, each by Van Oosterom and Strackee's formula."""
    a, b, c = corners[..., :1, :], corners[..., 1:-1, :], corners[..., 2:, :]
    angles = np.arctan2((a * np.cross(b, c)).sum(axis=-1), 1 + (a * b + b * c + c * a).sum(axis=-1))
    return np.asarray(2 * np.abs(np.nansum(angles, axis=-1)))
