"""Reading data files. Fill values are removed here, and nowhere else."""

import importlib.util
import os
import warnings
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
import xarray as xr

from ._columns import split_table
from ._samples import data_variables, member_dimension, sample_dimension, single_array
from ._tables import read_table
from ._types import require

_HUGE = 1e19  # 1e20, 9.97e36 and 1e36 are all in use, and no measurement is this large
_NO_INTEGER = -(2**31) + 1  # NetCDF's default fill for 32 bits
_SENTINELS = (99.9, 99.99, 999, 999.9, 999.99, 9999, 9999.9, 99999, 999999, 32767, 32768)


def read(
    *paths: str | os.PathLike[str],
    variable: str | None = None,
    columns: Sequence[str | int] | None = None,
    decimal: str | None = None,
    dayfirst: bool | None = None,
) -> xr.DataArray:
    """Read NetCDF, .npy or delimited text, with fill values as NaN.

    Several files are joined in order of time or, if they cover the same times or
    have none, taken as ensemble members. A large NetCDF variable stays on disk if
    dask is installed.

    Parameters
    ----------
    variable : str, optional
        The NetCDF variable, if there is more than one field.
    columns : sequence of str or int, optional
        The columns of a table or of (time, column) data: names, or positions from 1.
        By default all that hold numbers, other than dates and indices.
    decimal : "." or ",", optional
    dayfirst : bool, optional
        These are needed only for text that could be read both ways.
    """
    if not paths or not all(isinstance(path, str | os.PathLike) for path in paths):
        raise TypeError("give one or more paths; unpack a list of them with *")
    if decimal not in (None, ".", ","):
        raise ValueError(f"decimal is {decimal!r}; give '.' or ','")
    arrays = []
    for path in (Path(p).expanduser() for p in paths):
        with path.open("rb") as file:
            magic = file.read(6)
        if magic.startswith((b"CDF\x01", b"CDF\x02", b"CDF\x05", b"\x89HDF")):
            array = _select(_netcdf(path, variable), columns)
        elif variable is not None:
            raise ValueError(f"{path} is not NetCDF, so it has no variables; select its columns instead")
        elif magic == b"\x93NUMPY":
            array = _select(_npy(path), columns)
        else:
            array = _table(path, columns, decimal, dayfirst)
        arrays.append(_without_fills(array))
    return arrays[0] if len(arrays) == 1 else _combine(arrays, [Path(p).stem for p in paths])


def _netcdf(path: Path, variable: str | None) -> xr.DataArray:
    require("netCDF4", "netcdf")
    with warnings.catch_warnings():
        warnings.simplefilter("ignore", xr.SerializationWarning)  # these are about calendars, which all work
        dataset = xr.open_dataset(path, engine="netcdf4", decode_timedelta=False)
    if "toporegimes_format" in dataset.attrs:
        raise ValueError(f"{path} is a saved result, not data; load it with toporegimes.open")
    if variable is not None and variable not in dataset.data_vars:
        raise ValueError(
            f"{path} has no variable {variable!r}; it has {', '.join(map(str, dataset.data_vars))}"
        )
    time = sample_dimension(dataset if variable is None else dataset[variable])
    rows = [d for d in (member_dimension(dataset), time) if d]
    if (
        variable is None
        and len(names := data_variables(dataset, time)) > 1
        and dataset[names].to_dataarray().ndim > len(rows) + 1
    ):
        raise ValueError(f"{path} has several fields, {', '.join(names)}; choose one as the variable")
    array = single_array(dataset if variable is None else dataset[variable], rows)
    if array.nbytes > 2**26 and importlib.util.find_spec("dask"):
        return array.chunk(
            {d: 1 for d in rows[:-1] if d in array.dims}
            | {time: max(1, 2**22 * array.sizes[time] // array.size)}
        )
    with dataset:
        return array.load()


def _npy(path: Path) -> xr.DataArray:
    values = np.load(path, allow_pickle=False)
    if values.ndim not in (1, 2) or values.dtype.kind not in "biuf" or not values.size:
        raise ValueError(
            f"{path} holds {values.dtype} of shape {values.shape}; save numbers of shape (rows, columns)"
        )
    values = values.reshape(len(values), -1)
    names = [f"column_{k + 1}" for k in range(values.shape[1])]
    return xr.DataArray(values, {"variable": names}, ("row", "variable"))


def _places(names: list[str], wanted: Sequence[str | int]) -> list[int]:
    places, folded = [], [name.strip().casefold() for name in names]
    for column in map(str, [wanted] if isinstance(wanted, str) else wanted):
        if column in names or column.strip().casefold() in folded:
            places.append(names.index(column) if column in names else folded.index(column.strip().casefold()))
        elif column.isdigit() and 1 <= int(column) <= len(names):
            places.append(int(column) - 1)
        else:
            raise ValueError(
                f"there is no column {column!r}; give positions from 1, or names from {names[:30]}"
            )
    return places


def _select(array: xr.DataArray, columns: Sequence[str | int] | None) -> xr.DataArray:
    if columns is None:
        return array
    others = [d for d in array.dims if d not in (sample_dimension(array), member_dimension(array))]
    if len(others) != 1:
        raise ValueError(f"data of dimensions {array.dims} has no columns; select a sector or level instead")
    labels = array[others[0]].values.tolist()
    return array.isel({others[0]: _places([n if isinstance(n, str) else f"#{n}" for n in labels], columns)})


def _table(
    path: Path, columns: Sequence[str | int] | None, decimal: str | None, dayfirst: bool | None
) -> xr.DataArray:
    frame = read_table(path, decimal)
    chosen = None if columns is None else frame.iloc[:, _places(list(frame.columns), columns)]
    values, dim, coords = split_table(frame, dayfirst, () if chosen is None else list(chosen.columns))
    if chosen is not None:
        values = chosen
        for name, column in values.items():
            if column.dtype.kind != "f":
                raise ValueError(f"column {name!r} of {path} holds text or dates; choose columns of numbers")
    array = xr.DataArray(
        values.to_numpy(float), coords | {"variable": list(values.columns)}, (dim, "variable"), path.stem
    )
    if "member" in coords:
        return array.sortby(["member", dim])
    return array.sortby(dim) if dim == "time" and array.indexes[dim].is_unique else array


def _without_fills(array: xr.DataArray) -> xr.DataArray:
    """Declared fills are gone already. A variable on disk is judged a block at a time."""
    if array.dtype.kind not in "iuf" or not array.size:
        return array
    axis = array.get_axis_num(sample_dimension(array)) if array.ndim == 2 else None
    if not array.chunks:
        return array.copy(data=_blank_fills(array.values, axis))
    dtype = np.promote_types(array.dtype, np.float32)
    return array.copy(
        data=array.data.map_blocks(lambda b: _blank_fills(b, axis).astype(dtype, copy=False), dtype=dtype)
    )


def _blank_fills(values: Any, axis: int | None) -> Any:
    """A code such as -999 is a fill only if it lies far outside the other values along the axis."""

    def extremes(values: Any) -> Any:
        return np.array([end.reduce(values, axis, keepdims=True) for end in (np.fmin, np.fmax)], float)

    ends = extremes(values)
    if not ((np.abs(ends) >= _HUGE) | (ends == _NO_INTEGER) | _is_code(ends)).any():
        return values
    floats = values.astype(np.promote_types(values.dtype, np.float32))
    floats[((np.abs(floats) >= _HUGE) & np.isfinite(floats)) | (values == np.int32(_NO_INTEGER))] = np.nan
    codes = _is_code(floats)
    least, most = extremes(np.where(codes, np.nan, floats))
    floats[codes & ~((floats >= 2 * least - most) & (floats <= 2 * most - least))] = np.nan
    return floats


def _is_code(values: Any) -> Any:
    single = np.minimum(np.abs(values), _HUGE).astype(np.float32)
    return np.isin(single, np.array(_SENTINELS, np.float32)) | (values == -99)


def _combine(arrays: list[xr.DataArray], names: list[str]) -> xr.DataArray:
    time = sample_dimension(arrays[0])
    times: list[Any] = [a.indexes.get(time) for a in arrays]
    options: dict[str, Any] = {"coords": "minimal", "compat": "override"}
    if len(units := {str(a.attrs["units"]) for a in arrays if "units" in a.attrs}) > 1:
        raise ValueError(
            f"the files have different units, {' and '.join(sorted(units))}; convert them to one"
        )
    dated = all(hasattr(t, "year") for t in times)
    stacked = all("member" in a.coords and a["member"].dims == (time,) for a in arrays)
    if stacked:
        if pd.concat(a["member"].to_series().reset_index() for a in arrays).duplicated().any():
            raise ValueError(
                "the files give a member twice at one time; trim the overlap, or rename the members"
            )
    elif dated and any(0 < t.isin(times[0]).mean() < 0.5 > times[0].isin(t).mean() for t in times):
        raise ValueError(
            "the files overlap in a few times, so are neither periods nor members; trim the overlap"
        )
    try:
        if len({frozenset(a.dims) for a in arrays}) > 1:
            raise ValueError(f"they have the dimensions {' and '.join({str(a.dims) for a in arrays})}")
        if stacked:
            return xr.concat(arrays, time, join="exact", **options).sortby(["member", time])
        if dated and times[0].append(times[1:]).is_unique:
            return xr.concat(arrays, time, join="exact", **options).sortby(time)
        member = member_dimension(arrays[0])
        xr.align(*arrays, join="exact", exclude=[time, member])
        if member:
            joined = xr.concat(arrays, member, join="outer", **options)
            if not joined[member].to_index().is_unique:
                raise ValueError(f"they repeat a value of {member} at the same times")
            return joined
        members = names if len(set(names)) == len(names) else list(range(len(names)))
        return xr.concat(arrays, "member", join="outer", **options).assign_coords(member=members)
    except (ValueError, TypeError) as error:
        raise ValueError(f"the files do not share their columns, grid and calendar: {error}") from None
