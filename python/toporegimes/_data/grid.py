"""Finding a field's axes, and matching one grid with another."""

from typing import Any

import numpy as np
import pandas as pd
import xarray as xr

from .._types import Floats
from .layout import Layout
from .samples import sample_dimension, single_array

_AXES = {  # usual names, CF's standard name, and units
    "latitude": ("lat latitude lats nav_lat", "latitude", "degrees_north degree_north degrees_n degree_n"),
    "longitude": (
        "lon longitude lons long nav_lon",
        "longitude",
        "degrees_east degree_east degrees_e degree_e",
    ),
    "level": (
        "level plev lev pressure pressure_level isobaricinhpa",
        "air_pressure",
        "pa hpa mb mbar millibar millibars",
    ),
}


def find(field: xr.DataArray | xr.Dataset, axis: str) -> str | None:
    """The name of the latitude, longitude or level coordinate, if there is one."""
    names, standard, units = _AXES[axis]
    for name, c in field.coords.items():
        known = str(name).lower() in names.split() or c.attrs.get("standard_name") == standard
        if known or (str(c.attrs.get("units")).lower() in units.split() and "bnds" not in str(name)):
            return str(name)
    return None


def dimension(field: xr.DataArray | xr.Dataset, axis: str) -> str:
    name = find(field, axis)
    if name is None or name not in field.dims:
        raise ValueError(
            f"the field has no {axis} dimension among {list(field.dims)}; rename it to {axis!r}, "
            "or regrid a curvilinear field"
        )
    return name


def one_field(field: xr.DataArray | xr.Dataset) -> xr.DataArray:
    return single_array(field, [str(dates(field).dims[0])])


def dates(field: xr.DataArray | xr.Dataset) -> xr.DataArray:
    if not isinstance(field, xr.DataArray | xr.Dataset):
        raise TypeError(f"the field must be an xarray DataArray or Dataset, not {type(field).__name__}")
    time = sample_dimension(field)
    if not hasattr(field.indexes.get(time), "year"):
        raise ValueError(f"the dimension {time!r} has no dates; give it a coordinate of datetimes")
    return field[time]


def area_weights(columns: Layout) -> Floats:
    """The square root of each cell's relative area, or ones where there is no latitude."""
    cells = columns.array(np.ones(columns.size))
    latitude = find(cells, "latitude")
    if latitude is not None:
        # In float32 the cosine at the pole is slightly negative.
        cells = cells * np.cos(np.deg2rad(cells[latitude].astype(float))).clip(min=0) ** 0.5
    return np.array(cells.values, float).ravel()


def align(new: xr.DataArray, fitted: xr.DataArray) -> xr.DataArray:
    """Select from `new` the cells or columns of `fitted`, in their order."""
    longitude = find(fitted, "longitude")
    for axis in _AXES:
        ours, theirs = find(fitted, axis), find(new, axis)
        if ours in fitted.dims and theirs in new.dims and ours != theirs:
            new = new.rename({theirs: ours})
    if new.ndim == fitted.ndim == 1 and new.dims != fitted.dims:
        new = new.rename({new.dims[0]: fitted.dims[0]})
    if set(new.dims) != set(fitted.dims):
        raise ValueError(
            f"the new data has dimensions {new.dims}, but {fitted.dims} were fitted; make them agree"
        )
    for dim in fitted.dims:
        if dim in fitted.coords and dim in new.coords and not np.array_equal(new[dim], fitted[dim]):
            have, want = (_keys(c[dim].values, dim == longitude) for c in (new, fitted))
            places = pd.Series(range(len(have)), have).groupby(level=0).first().reindex(want)
            if places.isna().any():
                raise ValueError(
                    f"the new data lacks {dim} {fitted[dim].values[places.isna().to_numpy()][0]}; "
                    "give it the fitted columns, or interpolate it to the fitted grid with interp_like"
                )
            new = new.isel({dim: places.to_numpy(int)})
        elif new.sizes[dim] != fitted.sizes[dim]:
            raise ValueError(
                f"{dim} has size {new.sizes[dim]}, but {fitted.sizes[dim]} was fitted; make them agree"
            )
    return new.transpose(*fitted.dims)


def _keys(values: Any, periodic: bool) -> Any:
    if values.dtype.kind not in "iuf":
        return values
    thousandths = np.round(values.astype(float) * 1000 + 0.01)  # float32 and float64 grids then agree
    return thousandths % 360_000 if periodic else thousandths
