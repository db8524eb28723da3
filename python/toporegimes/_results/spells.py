"""Regimes in time. Nothing here counts across a gap, a missing row or a member boundary."""

from typing import Any

import numpy as np
import pandas as pd
import xarray as xr

from .._data.layout import Layout
from .._data.samples import samples
from .._types import Integers


def residence_times(
    labels: Any, *, sample_dim: str | None = None, member_dim: str | None = None
) -> xr.Dataset:
    """Measure how long each regime lasts, in time steps, for labels from any source.

    Parameters
    ----------
    labels : array-like, Series or DataArray
        A whole number for each time. A negative or missing one means no regime.

    Returns
    -------
    Dataset
        For each `regime`, the `mean`, `median` and `longest` length and the number
        of `spells`. For each `spell`, its `label`, first `row` and `length`, and
        whether it is `censored`: cut short by a gap or an end of the record.
        Censored spells count at the length that was seen.

    Examples
    --------
    >>> residence_times([0, 0, 1, 0, 0, 0, 0])["mean"].values
    array([3., 1.])
    """
    return spells(*_read(labels, sample_dim, member_dim))


def transitions(
    labels: Any, *, counts: bool = False, sample_dim: str | None = None, member_dim: str | None = None
) -> xr.DataArray:
    """Estimate the chance of going from one regime to another in one time step.

    `labels` are as for `residence_times`. The result has dimensions `regime` and
    `next`, and sums to one over `next`; or it holds the raw `counts`.

    Examples
    --------
    >>> transitions([0, 0, 0, 0, 1, 1]).values
    array([[0.75, 0.25],
           [0.  , 1.  ]])
    """
    return steps(*_read(labels, sample_dim, member_dim), counts)


def _read(labels: Any, sample_dim: str | None, member_dim: str | None) -> tuple[Integers, Layout, int]:
    if isinstance(labels, pd.Series):
        labels = labels.astype(float).rename("label")
    given = samples(labels, sample_dim, member_dim, known=["label"])
    values = np.nan_to_num(given.values().ravel(), nan=-1)
    if given.columns.size != 1 or (values % 1).any() or values.max() >= 1000:
        raise ValueError("labels must be one whole number below 1000 for each time")
    return np.maximum(values, -1).astype(np.int64), given.rows, max(int(values.max()) + 1, 0)


def _linked(labels: Integers, rows: Layout) -> Any:
    """Whether each row and the one before it are successive and both labelled."""
    rows.check_order(forward=True)
    return rows.follows() & (labels >= 0) & np.roll(labels >= 0, 1)


def spells(labels: Integers, rows: Layout, count: int) -> xr.Dataset:
    linked = np.append(_linked(labels, rows), False)
    starts = np.flatnonzero(~linked[:-1] | (labels != np.roll(labels, 1)))
    ends = np.append(starts[1:], len(labels))
    starts, ends = starts[labels[starts] >= 0], ends[labels[starts] >= 0]
    lengths = [(ends - starts)[labels[starts] == regime] for regime in range(count)]
    statistics: dict[str, Any] = {"mean": np.mean, "median": np.median, "longest": np.max}
    return xr.Dataset(
        {
            name: ("regime", [float(f(x)) if x.size else np.nan for x in lengths])
            for name, f in statistics.items()
        }
        | {
            "spells": ("regime", np.array([x.size for x in lengths], int)),
            "label": ("spell", labels[starts]),
            "row": ("spell", starts),
            "length": ("spell", ends - starts),
            "censored": ("spell", ~linked[starts] | ~linked[ends]),
        },
        {"regime": np.arange(count)},
        {"units": "time steps"},
    )


def steps(labels: Integers, rows: Layout, count: int, raw: bool) -> xr.DataArray:
    after = np.flatnonzero(_linked(labels, rows))
    tally = np.bincount(labels[after - 1] * count + labels[after], minlength=count**2).reshape(count, count)
    table = xr.DataArray(tally, {"regime": np.arange(count), "next": np.arange(count)}, name="transitions")
    return table if raw else table / table.sum("next")


def occurrence(labels: Integers, rows: Layout, count: int, by: Any) -> xr.DataArray:
    name, keys = _groups(rows, by)
    groups, group = np.unique(keys, return_inverse=True)
    tally = np.bincount((group * count + labels)[labels >= 0], minlength=len(groups) * count)
    table = xr.DataArray(tally.reshape(len(groups), count), {name: groups, "regime": np.arange(count)})
    shares = (table / table.sum("regime")).rename("occurrence")
    return shares.squeeze(name, drop=True) if by is None else shares


def _groups(rows: Layout, by: Any) -> tuple[str, Any]:
    if not isinstance(by, str):
        keys = np.zeros(rows.size) if by is None else np.asarray(rows.align(by, "by")).ravel()
        if pd.isna(keys).any():
            raise ValueError("by has missing values; give those rows a group of their own")
        if keys.size != rows.size:
            raise ValueError(f"by has {keys.size} values for {rows.size} rows; give one a row")
        return str(getattr(by, "name", None) or "group"), keys
    grid = rows.array(np.zeros(rows.size))
    times = xr.DataArray(np.arange(rows.shape[-1]) if rows.ticks is None else rows.ticks, dims=rows.dims[-1:])
    name, dated = by.rpartition(".")[2], hasattr(times.to_index(), "year")
    if by in grid.coords or by in grid.dims:
        key = grid[by]
    elif name == "winter" and dated:
        key = times.dt.year + (times.dt.month > 6)
    elif dated and hasattr(times.dt, name):
        key = getattr(times.dt, name)
    else:
        raise ValueError(
            f"cannot group by {by!r}; give one of the coordinates {list(grid.coords)}, one value a row, "
            "or, if the rows have dates, 'month', 'season', 'year' or 'winter'"
        )
    return name, key.broadcast_like(grid).transpose(*rows.dims).values.ravel()
