"""The latitude and speed of the eddy-driven jet."""

from typing import Literal

import numpy as np
import xarray as xr

from .._data import grid
from .._data.axes import find
from .._data.layout import Layout, time_steps, usual_step
from ._filter import filtered, lanczos
from ._select import level, sector

_LEVELS: dict[str, float | tuple[float, float]] = {"woollings": (700, 925), "parker": 850}


def jet_latitude(
    u: xr.DataArray | xr.Dataset,
    *,
    method: Literal["woollings", "parker"] = "woollings",
    lat: tuple[float, float] = (15, 75),
    lon: tuple[float, float] = (-60, 0),
) -> xr.Dataset:
    """Find the `latitude` and `speed` of the strongest westerly wind on each day.

    Daily zonal wind `u` is averaged over the sector's longitudes, leaving out masked
    cells, and smoothed in time. "woollings" averages 925-700 hPa and uses a 10-day
    Lanczos filter of 61 weights. "parker" takes 850 hPa and a 9-day running mean. A
    field with no level coordinate is taken as it is.

    The filter never reaches across a gap in time; near one it uses the weights that
    remain, so filter a whole year before selecting a season where you can. A day
    with only easterlies is NaN.
    """
    if method not in _LEVELS:
        raise ValueError(f"method is {method!r}; choose 'woollings' or 'parker'")
    u = grid.one_field(u)
    times = grid.dates(u)
    time, steps = str(times.dims[0]), time_steps(times.values)
    if steps is not None and steps.size and abs(usual_step(steps) - 1) > 0.01:
        raise ValueError(
            f"the jet index needs daily data in order, not steps of {usual_step(steps):g} days; resample it"
        )
    u = sector(u, lat=lat, lon=lon)
    if find(u, "level"):
        u = level(u, _LEVELS[method])
    latitude = grid.dimension(u, "latitude")
    profile = u.astype(float).mean(grid.dimension(u, "longitude"))
    if profile.chunks:
        profile = profile.chunk({time: -1})
    bounds = np.append(np.flatnonzero(~Layout.of(times, [time]).follows()), times.size)
    smooth = xr.apply_ufunc(
        filtered,
        profile,
        kwargs={
            "weights": lanczos(10, 30, 30) if method == "woollings" else np.ones(9) / 9,
            "bounds": bounds,
        },
        input_core_dims=[[time]],
        output_core_dims=[[time]],
        dask="parallelized",
        output_dtypes=[float],
    )
    westerly = smooth.where(smooth > 0, 0)
    speed = westerly.max(latitude)
    found = xr.Dataset({"latitude": westerly.idxmax(latitude), "speed": speed}).where(speed > 0)
    found["latitude"].attrs, found["speed"].attrs = (
        {"units": "degrees_north"},
        {"units": u.attrs.get("units", "")},
    )
    return found
