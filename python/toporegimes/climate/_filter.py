"""Smoothing in time."""

from itertools import pairwise
from typing import Any

import numpy as np

from .._data import grid
from .._data.layout import Layout, time_steps, usual_step
from .._data.variables import Field
from .._types import Floats
from ._series import along_time

_REACH = 3  # periods on each side: 61 weights for ten days. It affects how sharp the cut-off is.


def lowpass(field: Field, days: float = 10) -> Field:
    """Remove periods shorter than `days` with a Lanczos filter, which halves that period itself.

    The filter never reaches across a gap in time or between members. Near a gap, an
    end or a missing value it uses the weights that remain, and so smooths less
    well: filter whole years before selecting a season where you can. Missing values
    stay missing, and every time is kept.

    Examples
    --------
    >>> import xarray as xr
    >>> time = xr.date_range("2000-01-01", periods=200)
    >>> zigzag = xr.DataArray(5 + (-1.0) ** np.arange(200), {"time": time})
    >>> round(float(lowpass(zigzag)[100]), 2)
    5.0
    """
    times = grid.dates(field)
    rows = Layout.of(times, [str(times.dims[0])])
    rows.check_order(forward=True)
    step = usual_step(np.asarray(time_steps(times.values)))
    if not (step and 2 * step < days < np.inf):
        raise ValueError(f"days is {days}, but must be more than two of the data's steps of {step:g} days")
    bounds = np.append(np.flatnonzero(~rows.follows()), times.size)
    period = days / step
    half = round(_REACH * period)
    weights = lanczos(period, half, min(half, times.size))
    smooth = along_time(lambda series: filtered(series, weights, bounds), field, rows.dims[0])
    return smooth.assign_attrs(lowpass=f"periods under {days:g} days removed")


def lanczos(period: float, half: int, reach: int) -> Floats:
    """The weights, out to `reach` steps on each side, of a filter that ends at `half` steps."""
    lags = np.arange(-reach, reach + 1)
    return np.sinc(2 * lags / period) * np.sinc(lags / half)


def filtered(series: Floats, weights: Floats, bounds: Any) -> Floats:
    """The weighted mean along the last axis, within each run, of the values that are present."""
    from scipy.signal import oaconvolve

    out, kernel = np.empty(series.shape), weights.reshape([1] * (series.ndim - 1) + [-1])
    for start, stop in pairwise(bounds):
        run = series[..., start:stop].astype(float)
        present = np.isfinite(run)
        sums = oaconvolve(np.where(present, run, 0), kernel, "same", axes=-1)
        whole = present.all()
        counted = np.ones((*kernel.shape[:-1], stop - start)) if whole else present.astype(float)
        shares = oaconvolve(counted, kernel, "same", axes=-1)
        # Where what remains weighs less than the value itself, dividing would amplify it.
        enough = present & (shares > weights.max())
        out[..., start:stop] = np.divide(sums, shares, out=run, where=enough)
    return out
