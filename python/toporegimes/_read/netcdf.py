"""The field or the series in a NetCDF file."""

import contextlib
import importlib.util
import os
import warnings
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import xarray as xr

from .._data.samples import data_variables, member_dimension, sample_dimension, single_array
from .._types import require
from .lock import LOCK


@contextlib.contextmanager
def opened(path: str | os.PathLike[str], **options: Any) -> Iterator[xr.Dataset]:
    """Open a file under the lock. What stays lazy reopens it, under the lock again, when it is read."""
    require("netCDF4", "netcdf")
    with LOCK, warnings.catch_warnings():
        warnings.simplefilter("ignore", xr.SerializationWarning)  # these are about calendars, which all work
        with xr.open_dataset(path, engine="netcdf4", lock=LOCK, **options) as dataset:
            yield dataset


def read_netcdf(path: Path, variable: str | None) -> xr.DataArray:
    with opened(path, decode_timedelta=False) as dataset:
        return _field(dataset, path, variable)


def _field(dataset: xr.Dataset, path: Path, variable: str | None) -> xr.DataArray:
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
    return array.load()
