"""Opening a NetCDF file safely from any thread."""

import contextlib
import os
import warnings
from collections.abc import Iterator
from typing import Any

import xarray as xr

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
