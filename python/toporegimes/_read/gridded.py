"""The field or the series in a NetCDF, GRIB or Zarr file."""

import contextlib
import importlib.util
import math
import warnings
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np
import xarray as xr

from .._data.axes import find
from .._data.samples import row_dimensions
from .._data.variables import choose_variables, derived, single_array
from .._types import Floats, require
from .netcdf import opened
from .times import with_dates

_ON_DISK = 2**26  # bytes; a larger variable is not loaded, if dask is installed
_BLOCK = 2**22  # values that are then read at a time


def read_gridded(
    path: Path, kind: str, variable: str | None, time: str | None
) -> tuple[xr.DataArray, dict[Any, Any]]:
    """Return the data, and the file's own attributes."""
    with _undecoded(path, kind, variable) as raw, warnings.catch_warnings():
        warnings.simplefilter("ignore", xr.SerializationWarning)  # about calendars and fills, which all work
        if "toporegimes_format" in raw.attrs:
            raise ValueError(f"{path} is a saved result, not data; load it with toporegimes.open")
        try:
            return _field(with_dates(_unpacked(raw), time), variable), raw.attrs
        except ValueError as error:
            raise ValueError(f"in {path} ({kind}), {error}") from None


@contextlib.contextmanager
def _undecoded(path: Path, kind: str, variable: str | None) -> Iterator[xr.Dataset]:
    if kind == "NetCDF":
        with opened(path, decode_cf=False) as dataset:
            yield dataset
        return
    with _grib(path, variable) if kind == "GRIB" else _zarr(path) as dataset:
        yield dataset


def _grib(path: Path, variable: str | None) -> xr.Dataset:
    cfgrib, eccodes = require("cfgrib", "grib"), require("eccodes", "grib")
    # By default cfgrib writes an index beside the file, and skips what does not fit the first variable.
    options: dict[str, Any] = {"engine": "cfgrib", "decode_cf": False, "indexpath": "", "errors": "raise"}
    try:
        if variable and (chosen := xr.open_dataset(path, filter_by_keys={"cfVarName": variable}, **options)):
            return chosen
        return xr.open_dataset(path, **options)
    except cfgrib.DatasetBuildError:
        raise ValueError(
            f"{path} has GRIB fields on unlike levels, times or grids; select one (variable= in "
            "toporegimes.read, or --variable), or split the file with grib_copy"
        ) from None
    except (eccodes.CodesInternalError, EOFError, KeyError) as error:
        raise ValueError(f"{path} is GRIB that cfgrib cannot read ({error}); fetch it again") from None


def _zarr(path: Path) -> xr.Dataset:
    require("zarr", "zarr")
    try:
        return xr.open_dataset(path, engine="zarr", decode_cf=False, consolidated=False)
    except (ValueError, KeyError, TypeError, OSError) as error:
        raise ValueError(f"{path} is not a Zarr group that xarray can read ({error})") from None


def _unpacked(raw: xr.Dataset) -> xr.Dataset:
    """Decode all but the times. Packed values that were never written hold NetCDF's default fill."""
    for v in raw.data_vars.values():
        if (
            v.dtype.kind in "iu"
            and v.dtype.itemsize in (2, 4)
            and {"scale_factor", "add_offset"} & set(v.attrs)
        ):
            ends = np.iinfo(v.dtype)
            v.attrs.setdefault("_FillValue", v.dtype.type(ends.min + 1 if ends.min else ends.max))
    return xr.decode_cf(raw, decode_times=False, decode_timedelta=False)


def _field(data: xr.Dataset, variable: str | None) -> xr.DataArray:
    if variable is not None and variable not in data.data_vars:
        raise ValueError(f"there is no variable {variable!r}; it has {', '.join(map(str, data.data_vars))}")
    rows = row_dimensions(data if variable is None else data[variable])
    names = [variable] if variable else choose_variables(data, rows)[0]
    data = data.assign({name: _valid(_in_blocks(data[name], rows)).variable for name in names})
    array = derived(single_array(data, rows, variable))
    for name in array.coords:
        array[name].encoding = {}  # the units of one file's times may not suit another's
    if not array.chunks:
        return array.load()
    return array.assign_coords({name: c.variable.compute() for name, c in array.coords.items()})


def _in_blocks(array: xr.DataArray, rows: list[str]) -> xr.DataArray:
    if array.nbytes <= _ON_DISK or not importlib.util.find_spec("dask"):
        return array
    # A block is made of whole chunks of the file, since each is decompressed whole. It grows
    # across the map and then in time, but takes in no more members or levels than it must.
    own, level = array.encoding.get("preferred_chunks", {}), find(array, "level")
    sizes = {d: min(own.get(d, 1), size) for d, size in array.sizes.items()}
    across = [d for d in array.dims if d not in rows and (d != level or d in array.dims[-2:])]
    for d in [*reversed(across), rows[-1]]:
        sizes[d] = min(array.sizes[d], sizes[d] * max(1, _BLOCK // math.prod(sizes.values())))
    return array.chunk(sizes)


def _valid(array: xr.DataArray) -> xr.DataArray:
    """Values outside the declared valid range are missing, unless the range is plainly of other values."""
    if (ends := _valid_range(array)) is None:
        return array
    inside = (array >= ends[0]) & (array <= ends[1])
    first = tuple(slice(sizes[0]) for sizes in array.chunks) if array.chunks else ()
    # This thread holds the file's lock, so dask's other threads would wait for it for ever.
    sample = array[first].compute(scheduler="synchronous")
    if not ((sample >= ends[0]) & (sample <= ends[1])).any() and sample.min() < sample.max():
        return array
    return array.where(inside) if array.chunks or not inside.all() else array


def _valid_range(array: xr.DataArray) -> Floats | None:
    """The range in the decoded values' terms, widened by their rounding."""
    attrs, packing = array.attrs, array.encoding
    own = [np.ravel(attrs[key]) for key in ("valid_range", "valid_min", "valid_max") if key in attrs]
    ends = np.ravel(
        attrs.get("valid_range", [attrs.get("valid_min", -np.inf), attrs.get("valid_max", np.inf)])
    )
    if not own or ends.size != 2 or ends.dtype.kind not in "iuf":
        return None
    # CF gives the range of packed values as they are packed; NCEP gives it unpacked, as floats.
    if (own[0].dtype.kind == "f") == (np.dtype(packing.get("dtype", float)).kind == "f"):
        ends = ends * np.float64(packing.get("scale_factor", 1)) + np.float64(packing.get("add_offset", 0))
    ends = np.sort(ends.astype(float))
    return np.asarray(ends + 1e-6 * np.abs(ends[np.isfinite(ends)]).max(initial=0) * np.array([-1, 1]))
