"""Matching new data with fitted data: cell by cell, and in what it measures."""

from typing import Any

import numpy as np
import pandas as pd
import xarray as xr
from numpy.typing import NDArray

from .._types import Floats
from .areas import on_sphere
from .axes import degrees, find, pressures
from .layout import Layout, flattened
from .units import conversion

_NEAR = 1e-3  # degrees, or any axis's units; float32 and float64 grids agree to this
_HEIGHTS = {"geopotential", "geopotential_height"}


def places(new: Layout, fitted: Layout) -> NDArray[np.intp]:
    """Where each fitted column is among the new ones."""
    ours, theirs = fitted.array(np.zeros(fitted.size)), new.array(np.arange(new.size))
    if (found := _by_position(theirs, ours)) is not None:
        return found
    for role in ("latitude", "longitude", "level"):
        own, other = find(ours, role), find(theirs, role)
        if own in ours.dims and other in theirs.dims:
            if role == "level":
                ours = ours.assign_coords({own: pressures(ours[own])})
                theirs = theirs.assign_coords({other: pressures(theirs[other])})
            theirs = theirs if own == other else theirs.rename({other: own})
    if theirs.ndim == ours.ndim == 1 and theirs.dims != ours.dims:
        theirs = theirs.rename({theirs.dims[0]: ours.dims[0]})
    if set(theirs.dims) != set(ours.dims):
        raise ValueError(
            f"the new data has dimensions {theirs.dims}, but {ours.dims} were fitted; make them agree"
        )
    for dim in ours.dims:
        if dim in ours.coords and dim in theirs.coords and not np.array_equal(theirs[dim], ours[dim]):
            theirs = theirs.isel({dim: _by_label(theirs[dim], ours[dim], dim == find(ours, "longitude"))})
        elif theirs.sizes[dim] != ours.sizes[dim]:
            raise ValueError(
                f"{dim} has size {theirs.sizes[dim]}, but {ours.sizes[dim]} was fitted; make them agree"
            )
    return theirs.transpose(*ours.dims).values.ravel()


def _by_label(new: xr.DataArray, fitted: xr.DataArray, periodic: bool) -> Any:
    have, want, options = pd.Index(new.values), pd.Index(fitted.values), {}
    if have.dtype.kind in "iuf" and want.dtype.kind in "iuf":
        steps = np.diff(np.unique(want)) if len(want) > 1 else np.abs(want)
        near = min(max(_NEAR, 1e-6 * np.abs(want).max()), steps.min(initial=np.inf) / 10)
        options = {"method": "nearest", "tolerance": near}
        have, want = ((v.astype(float) + _NEAR) % 360 if periodic else v.astype(float) for v in (have, want))
    repeated = [*want[want.duplicated()], *have[have.duplicated() & have.isin(want)]]
    if repeated and not periodic:  # 0 and 360 are one meridian
        raise ValueError(
            f"{fitted.name} {repeated[0]!r} occurs twice, so the columns cannot be matched one to one; "
            "give each its own name, or pass a plain array in the fitted order"
        )
    known = pd.Series(range(len(have)), have)[~have.duplicated()]
    found = (known.sort_index() if options else known).reindex(want, **options)
    if found.isna().any():
        raise ValueError(
            f"the new data lacks {fitted.name} {fitted.values[found.isna().to_numpy()][0]}; "
            "give it the fitted columns, or interpolate it to the fitted grid with interp_like"
        )
    return found.to_numpy(int)


def _positions(cells: xr.DataArray) -> Floats | None:
    """A unit vector for each cell, if latitude and longitude alone tell the cells apart."""
    lat, lon = find(cells, "latitude"), find(cells, "longitude")
    if not (lat and lon and cells.dims) or {*cells[lat].dims, *cells[lon].dims} != set(cells.dims):
        return None
    y, x = (flattened(degrees(cells[name]).variable, dict(cells.sizes)) for name in (lat, lon))
    return np.nan_to_num(on_sphere(y, x))


def _by_position(new: xr.DataArray, fitted: xr.DataArray) -> NDArray[np.intp] | None:
    """On a curvilinear or unstructured grid, only its place on the globe says which cell is which."""
    if all(find(cells, "latitude") in cells.dims for cells in (new, fitted)):
        return None
    have, want, near = _positions(new), _positions(fitted), np.deg2rad(_NEAR)
    if have is None or want is None:
        return None
    if have.shape == want.shape and np.abs(have - want).max() <= near:
        return np.arange(len(have))
    from scipy.spatial import KDTree

    distances, found = KDTree(have).query(want, distance_upper_bound=near)
    if lacking := int(np.isinf(distances).sum()):
        raise ValueError(f"the new data lacks {lacking} of the fitted cells; regrid it to the fitted grid")
    return np.asarray(found) if len(np.unique(found)) == len(np.unique(want, axis=0)) else None


def factors(new: Layout, fitted: Layout, found: NDArray[np.intp]) -> Floats:
    """What takes each matched column to the fitted units. Another quantity or level is refused."""
    for key, remedy in (("level", " hPa"), ("standard_name", "")):
        have, want = new.attrs.get(key), fitted.attrs.get(key)
        if have and want and have != want and {have, want} != _HEIGHTS:
            raise ValueError(
                f"the new data has the {key} {have}{remedy}, but {want}{remedy} was fitted; give the fitted one"
            )
    units, scale = (_units(new)[found], _units(fitted)), np.ones(fitted.size)
    for have, want in set(zip(*units, strict=True)):
        factor = conversion(have, want) if have and want else 1
        if factor is None:
            raise ValueError(
                f"the new data is in {have}, but {want} was fitted; convert it, and set its units attribute"
            )
        scale[(units[0] == have) & (units[1] == want)] = factor
    return scale


def _units(columns: Layout) -> NDArray[Any]:
    each = columns.coords.get("units")
    own = each.values if each is not None and each.size == columns.size else columns.attrs.get("units", "")
    return np.broadcast_to(np.array(own, object), columns.size)
