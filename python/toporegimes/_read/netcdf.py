"""The field or the series in a NetCDF file."""

import importlib.util
import warnings
from pathlib import Path

import xarray as xr

from .._data.samples import data_variables, member_dimension, sample_dimension, single_array
from .._types import require


def read_netcdf(path: Path, variable: str | None) -> xr.DataArray:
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
