"""Telling a data file's format, and choosing its columns."""

import os
from collections.abc import Sequence
from pathlib import Path

import numpy as np
import xarray as xr

from .._data.samples import member_dimension, sample_dimension
from .columns import column_places
from .fills import without_fills
from .joining import join_files
from .netcdf import read_netcdf
from .text import TextOptions, read_text


def read(
    *paths: str | os.PathLike[str],
    variable: str | None = None,
    columns: Sequence[str | int] | None = None,
    time: str | int | Sequence[str | int] | None = None,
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
    time : str, int or sequence of them, optional
        The columns of a text table that hold its time: one, or year, month, day and hour
        in that order. "none" says that it has no time. By default they are found.
    decimal : "." or ",", optional
    dayfirst : bool, optional
        These are needed only for text that could be read both ways.
    """
    if not paths or not all(isinstance(path, str | os.PathLike) for path in paths):
        raise TypeError("give one or more paths; unpack a list of them with *")
    text = TextOptions(columns, time, decimal, dayfirst)
    arrays = []
    for path in (Path(p).expanduser() for p in paths):
        with path.open("rb") as file:
            magic = file.read(6)
        if magic.startswith((b"CDF\x01", b"CDF\x02", b"CDF\x05", b"\x89HDF")):
            array = _select(read_netcdf(path, variable), columns)
        elif variable is not None:
            raise ValueError(f"{path} is not NetCDF, so it has no variables; select its columns instead")
        elif magic == b"\x93NUMPY":
            array = _select(_npy(path), columns)
        else:
            array = read_text(path, text)
        arrays.append(without_fills(array))
    return arrays[0] if len(arrays) == 1 else join_files(arrays, [Path(p).stem for p in paths])


def _npy(path: Path) -> xr.DataArray:
    values = np.load(path, allow_pickle=False)
    if values.ndim not in (1, 2) or values.dtype.kind not in "biuf" or not values.size:
        raise ValueError(
            f"{path} holds {values.dtype} of shape {values.shape}; save numbers of shape (rows, columns)"
        )
    values = values.reshape(len(values), -1)
    names = [f"column_{k + 1}" for k in range(values.shape[1])]
    return xr.DataArray(values, {"variable": names}, ("row", "variable"))


def _select(array: xr.DataArray, columns: Sequence[str | int] | None) -> xr.DataArray:
    if columns is None:
        return array
    others = [d for d in array.dims if d not in (sample_dimension(array), member_dimension(array))]
    if len(others) != 1:
        raise ValueError(f"data of dimensions {array.dims} has no columns; select a sector or level instead")
    labels = array[others[0]].values.tolist()
    return array.isel(
        {others[0]: column_places([n if isinstance(n, str) else f"#{n}" for n in labels], columns)}
    )
