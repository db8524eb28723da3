"""The latitude and speed of the eddy-driven jet."""

from itertools import pairwise
from typing import Literal

import numpy as np
import xarray as xr

from .._data import grid
from .._data.axes import find
from .._data.layout import Layout, time_steps, usual_step
from .._types import Floats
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
        _smooth,
        profile,
        kwargs={"weights": _lanczos(61, 10) if method == "woollings" else np.ones(9) / 9, "bounds": bounds},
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


def _lanczos(length: int, period: float) -> Floats:
    lags = np.arange(length) - length // 2
    weights = np.sinc(2 * lags / period) * np.sinc(lags / (length // 2))
    return np.asarray(weights / weights.sum())


def _smooth(series: Floats, weights: Floats, bounds: list[int]) -> Floats:
    """Filter the last axis within each run, over the values that are present."""
    present = ~np.isnan(series)
    both = np.stack([np.where(present, series, 0), present])
    sums, half = np.zeros(both.shape), len(weights) // 2
    for start, stop in pairwise(bounds):
        padded = np.pad(both[..., start:stop], [(0, 0)] * series.ndim + [(half, half)])
        sums[..., start:stop] = np.lib.stride_tricks.sliding_window_view(padded, len(weights), -1) @ weights
    return np.asarray(sums[0] / np.where(present & (sums[1] > 0.05), sums[1], np.nan))
