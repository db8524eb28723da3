"""Delay coordinates: making them, and recognising them in the data that a test is given."""

from typing import Any

import numpy as np

from .._data.layout import Layout
from .._data.samples import Samples, samples
from .._engine.settings import Embedding, limit
from .._types import Floats, Integers, whole

_TRIED = 8  # the most steps that are checked, of those that fit one row
_GLANCE = 1000  # the rows on which each is checked first; it affects speed alone


def embed(
    data: Any, lags: int = 3, step: int = 1, *, sample_dim: str | None = None, member_dim: str | None = None
) -> Any:
    """Set each row beside earlier ones, so that a single series can show a cycle.

    `find_regimes` sees from the values that they are delay coordinates, and then draws
    surrogates of the series and embeds those.

    Parameters
    ----------
    data : array-like, Series, DataFrame, DataArray or Dataset
        One row a sample, in order of time.
    lags : int
        How many copies of each column, the present one included.
    step : int
        The time steps from one copy to the next. A quarter of the period is a good choice.
    sample_dim, member_dim : str, optional
        As for `bifiltration`.

    Returns
    -------
    ndarray, DataFrame or DataArray
        The columns now, then `step` earlier, and so on; a DataArray has them on `lag`.
        The first ``(lags - 1) * step`` rows of the record, of each member and after each
        gap are dropped. Where a column is missing at one lag, it is NaN at all.

    Examples
    --------
    >>> embed([1, 2, 3, 4, 5, 6], lags=3, step=2)
    array([[5., 3., 1.],
           [6., 4., 2.]])
    """
    given = samples(data, sample_dim, member_dim)
    rows, width = given.rows, given.columns.size
    lags, step = whole("lags", lags, 1, limit("columns") // width), whole("step", step, 1)
    rows.check_order(forward=True)
    numbers = np.arange(rows.size)
    before = numbers - np.maximum.accumulate(np.where(rows.follows(), 0, numbers))  # in the same run
    if (span := (lags - 1) * step) > (most := int(before.max())):
        raise ValueError(
            f"{lags} lags, {step} apart, need {span + 1} consecutive rows, but the longest run "
            f"without a gap has {most + 1}; use fewer lags or a shorter step"
        )
    kept, delays = np.flatnonzero(before >= span), step * np.arange(lags)
    blocks = given.values()[kept[:, None] - delays]
    np.copyto(blocks, np.nan, where=np.isnan(blocks).any(axis=1, keepdims=True))
    if rows.kind == "xarray":
        return _as_array(data, given, blocks, kept, delays)
    table = blocks.reshape(len(kept), -1)
    return table if rows.kind == "numpy" else _as_frame(given, table, kept, delays)


def _as_array(data: Any, given: Samples, blocks: Floats, kept: Integers, delays: Integers) -> Any:
    import xarray as xr

    rows, columns = given.rows, given.columns
    if "lag" in {*rows.dims, *rows.coords, *columns.dims, *columns.coords}:
        raise ValueError(
            "the data has a coordinate called lag already; rename it, or embed the series itself"
        )
    first = kept[kept < rows.shape[-1]]  # every member keeps the same times
    coords = {name: c.isel({rows.dims[-1]: first}, missing_dims="ignore") for name, c in rows.coords.items()}
    coords |= {name: c.variable for name, c in data.coords.items() if not c.dims}
    return xr.DataArray(
        blocks.reshape(*rows.shape[:-1], len(first), len(delays), *columns.shape),
        coords | columns.coords | {"lag": delays},
        (*rows.dims, "lag", *columns.dims),
        columns.attrs.get("name"),
        data.attrs
        if isinstance(data, xr.DataArray)
        else {k: v for k, v in columns.attrs.items() if k == "units"},
    )


def _as_frame(given: Samples, table: Floats, kept: Integers, delays: Integers) -> Any:
    """Its index is the times, whether they were the input's index or among its columns."""
    import pandas as pd

    rows = given.rows
    names = [f"{name} lag {delay}" for delay in delays for name in given.columns.names()]
    frame = pd.DataFrame(table, _time_index(rows)[kept], names)
    if "member" in rows.coords:
        frame.insert(0, "member", rows.coords["member"].values[kept])
    return frame


def _time_index(rows: Layout) -> Any:
    import pandas as pd

    return (
        rows.index
        if isinstance(rows.index, pd.DatetimeIndex | pd.PeriodIndex)
        else pd.Index(rows.ticks, name=rows.dims[0])
    )


def recognise(table: Floats, times: Integers) -> Embedding | None:
    """The embedding that a table is, if each block of its columns is the one before, a fixed time away."""
    width = table.shape[1]
    for size in (size for size in range(1, width // 2 + 1) if width % size == 0):
        if step := _step_between(table[:, :-size], table[:, size:], times):
            return Embedding(np.array(table, order="C"), width // size, step, times)
    return None


def _step_between(now: Floats, then: Floats, times: Integers) -> int:
    """The step by which one table is the other delayed, wherever both are known; or 0.

    Steps are suggested by a few rows, each with an extreme value, which seldom recurs by chance.
    """

    def fits(step: int, most: int) -> bool:
        rows = np.arange(0, len(now), max(1, len(now) // most))
        earlier = np.minimum(np.searchsorted(times, times[rows] - step), len(now) - 1)
        known = times[earlier] == times[rows] - step
        return known.sum() >= len(rows) / 10 + 5 and np.array_equal(then[rows[known]], now[earlier[known]])

    for part in np.array_split(np.arange(len(now)), min(len(now), 4)):
        with np.errstate(invalid="ignore", over="ignore"):  # Go names any infinity
            probe = part[np.argmax(np.abs(then[part, 0] - then[part, 0].mean()))]
        same = np.flatnonzero(now[:, 0] == then[probe, 0])
        steps = times[probe] - times[same[(now[same] == then[probe]).all(axis=1)]]
        for step in sorted(steps[steps != 0].tolist(), key=abs)[:_TRIED]:
            if fits(step, _GLANCE) and fits(step, len(now)):
                return int(step)
    return 0
