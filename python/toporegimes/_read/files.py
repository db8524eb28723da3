"""Telling a data file's format, and choosing its columns."""

import os
import re
from collections.abc import Sequence
from pathlib import Path
from typing import Literal

import numpy as np
import xarray as xr

from .._data.samples import row_dimensions
from .columns import column_places
from .fills import without_fills
from .gridded import read_gridded
from .joining import Part, join_files
from .text import TextOptions, read_text

_UNREADABLE = {
    b"PK\x03\x04": "a zip archive; unpack it or, if it is a spreadsheet, save it as CSV",
    b"\x1f\x8b": "compressed with gzip; unpack it",
    b"\x0e\x03\x13\x01": "HDF4; convert it to NetCDF",
}


def read(
    *paths: str | os.PathLike[str],
    variable: str | None = None,
    columns: Sequence[str | int] | None = None,
    time: str | int | Sequence[str | int] | None = None,
    decimal: str | None = None,
    dayfirst: bool | None = None,
    join: Literal["time", "members"] | None = None,
) -> xr.DataArray:
    """Read NetCDF, GRIB, Zarr, .npy or text, with fill values as NaN.

    Several files must agree in variable, level, units and grid. Those of one run are
    joined in order of time, and different runs become ensemble members. A large
    variable stays on disk if dask is installed.

    Parameters
    ----------
    variable : str, optional
        The variable of a NetCDF, GRIB or Zarr file that has more than one field.
    columns : sequence of str or int, optional
        The columns of a table or of (time, column) data: names, or positions from 1.
        By default all that hold numbers, other than dates and indices.
    time : str, int or sequence of them, optional
        The columns of a text table that hold its time: one, or year, month, day and hour
        in that order. "none" says that it has no time. In other files, the variable or
        dimension that holds it. By default they are found.
    decimal : "." or ",", optional
    dayfirst : bool, optional
        These are needed only for text that could be read both ways.
    join : "time" or "members", optional
        How to join several files, if their attributes and times leave it open.
    """
    if not paths or not all(isinstance(path, str | os.PathLike) for path in paths):
        raise TypeError("give one or more paths; unpack a list of them with *")
    text = TextOptions(columns, time, decimal, dayfirst)
    if join not in (None, "time", "members"):
        raise ValueError(f"join is {join!r}; give 'time' or 'members'")
    parts = [_read_one(Path(path).expanduser(), variable, text) for path in paths]
    return parts[0].array if len(parts) == 1 else join_files(parts, join)


def _read_one(path: Path, variable: str | None, options: TextOptions) -> Part:
    kind, time = _format(path), None if options.time is None else np.ravel(options.time).tolist()
    if kind in ("NetCDF", "GRIB", "Zarr"):
        if time is not None and len(time) != 1:
            raise ValueError(f"{path} is {kind}, so its time is one variable or dimension; name only that")
        array, attrs = read_gridded(path, kind, variable, time and str(time[0]))
        return Part(without_fills(_select(array, options.columns)), path, attrs)
    if variable is not None:
        raise ValueError(f"{path} is not NetCDF, so it has no variables; select its columns instead")
    if kind == "text":
        return Part(without_fills(read_text(path, options)), path)
    if time not in (None, ["none"]):
        raise ValueError(f"{path} is a plain array, which has no time; save it as a table or NetCDF")
    return Part(without_fills(_select(_npy(path), options.columns)), path)


def _format(path: Path) -> str:
    if path.is_dir() and any((path / name).exists() for name in ("zarr.json", ".zgroup", ".zarray")):
        return "Zarr"
    with path.open("rb") as file:
        start = file.read(256)
    for signature, problem in _UNREADABLE.items():
        if start.startswith(signature):
            raise ValueError(f"{path} is {problem}")
    if start.startswith((b"CDF\x01", b"CDF\x02", b"CDF\x05", b"\x89HDF")):
        return "NetCDF"
    if start.startswith(b"\x93NUMPY"):
        return "npy"
    # A bulletin's heading may come before the first message, whose eighth byte is its edition.
    return "GRIB" if re.search(rb"GRIB...[\x01\x02]", start, re.DOTALL) else "text"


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
    others = [d for d in array.dims if d not in row_dimensions(array)]
    if len(others) != 1:
        raise ValueError(f"data of dimensions {array.dims} has no columns; select a sector or level instead")
    labels = array[others[0]].values.tolist()
    return array.isel(
        {others[0]: column_places([n if isinstance(n, str) else f"#{n}" for n in labels], columns)}
    )
