"""Regimes in time. Nothing here counts across a gap, a missing row or a member boundary."""

from typing import Any

import numpy as np
import pandas as pd
import xarray as xr

from .._data.layout import Layout
from .._types import Integers


def linked(labels: Integers, rows: Layout) -> Any:
    """Whether each row and the one before it are successive and both labelled."""
    rows.check_order(forward=True)
    return rows.follows() & (labels >= 0) & np.roll(labels >= 0, 1)


def spells(labels: Integers, rows: Layout, count: int) -> xr.Dataset:
    joined = np.append(linked(labels, rows), False)
    starts = np.flatnonzero(~joined[:-1] | (labels != np.roll(labels, 1)))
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
            "censored": ("spell", ~joined[starts] | ~joined[ends]),
        },
        attrs={"units": "time steps"},
    )


def steps(labels: Integers, rows: Layout, count: int, raw: bool) -> xr.DataArray:
    after = np.flatnonzero(linked(labels, rows))
    tally = np.bincount(labels[after - 1] * count + labels[after], minlength=count**2).reshape(count, count)
    table = xr.DataArray(tally, dims=("regime", "next"), name="transitions")
    return table if raw else table / table.sum("next")


def occurrence(labels: Integers, rows: Layout, count: int, by: Any) -> xr.DataArray:
    name, keys = groups(rows, by)
    distinct, group = np.unique(keys, return_inverse=True)
    tally = np.bincount((group * count + labels)[labels >= 0], minlength=len(distinct) * count)
    table = xr.DataArray(tally.reshape(len(distinct), count), {name: distinct}, (name, "regime"))
    shares = (table / table.sum("regime")).rename("occurrence")
    return shares.squeeze(name, drop=True) if by is None else shares


def groups(rows: Layout, by: Any) -> tuple[str, Any]:
    """The name of a grouping, and each row's key in it."""
    if not isinstance(by, str):
        keys = np.zeros(rows.size) if by is None else np.asarray(rows.align(by, "by")).ravel()
        if pd.isna(keys).any():
            raise ValueError("by has missing values; give those rows a group of their own")
        if keys.size != rows.size:
            raise ValueError(f"by has {keys.size} values for {rows.size} rows; give one a row")
        return str(getattr(by, "name", None) or "group"), keys
    grid = rows.array(np.zeros(rows.size))
    if by in grid.coords or by in grid.dims:
        return by, grid[by].broadcast_like(grid).transpose(*rows.dims).values.ravel()
    times = xr.DataArray(np.arange(rows.size) if rows.ticks is None else rows.times())
    name, dated = by.rpartition(".")[2], hasattr(times.to_index(), "year")
    if dated and name == "winter":
        key = times.dt.year + (times.dt.month > 6)
    elif dated and hasattr(times.dt, name):
        key = getattr(times.dt, name)
    else:
        raise ValueError(
            f"cannot group by {by!r}; give one of the coordinates {list(grid.coords)}, one value a row, "
            "or, if the rows have dates, 'month', 'season', 'year' or 'winter'"
        )
    return name, key.values
