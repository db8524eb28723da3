"""The mean of a field over each regime."""

from typing import Any

import numpy as np
import xarray as xr

from .._data.layout import Layout
from .._data.projection import Projection
from .._data.samples import samples_like
from .._data.variables import derived
from .._types import Floats, Integers
from ..climate._matching import match_rows


def anomalies(labels: Integers, count: int, points: Floats, projection: Projection) -> xr.DataArray:
    """Each regime's mean anomaly in the analysed data."""
    centres = np.array([points[labels == k].sum(axis=0) / max(1, (labels == k).sum()) for k in range(count)])
    out = projection.anomalies(centres, "regime").rename("anomaly")
    out.attrs["long_name"] = "anomaly" if projection.basis is None else "anomaly rebuilt from the EOFs"
    return _with_sizes(out, labels, count)


def composite(labels: Integers, rows: Layout, count: int, field: Any) -> xr.DataArray:
    given = samples_like(field, rows)
    labels = np.append(labels, -1)[match_rows(given.rows, rows)]
    sums, counts = totals(given.matrix(), labels, count)
    with np.errstate(invalid="ignore"):
        return as_composite(sums / counts, given.columns, field, labels)


def as_composite(means: Floats, columns: Layout, field: Any, labels: Integers) -> xr.DataArray:
    out = columns.array(means, getattr(field, "name", None), ("regime",))
    out.attrs = dict(getattr(field, "attrs", {}))
    return _with_sizes(derived(out), labels, len(means))


def _with_sizes(means: xr.DataArray, labels: Integers, count: int) -> xr.DataArray:
    return means.assign_coords(rows=("regime", np.bincount(labels + 1, minlength=count + 1)[1:]))


def totals(values: Any, labels: Integers, count: int) -> Floats:
    """By regime and column, the sum of the values that are present, and their number."""
    if hasattr(values, "dask"):
        return _totals_lazily(values, labels, count)
    weights, present = (labels == np.arange(count)[:, None]).astype(float), ~np.isnan(values)
    return np.stack([weights @ np.where(present, values, 0), weights @ present])


def _totals_lazily(values: Any, labels: Integers, count: int) -> Floats:
    """One task takes all that is needed from a block. With two, dask may hold many blocks between them."""
    import dask.array as da

    parts = da.blockwise(
        lambda block, part: totals(block, part, count)[None],
        "itrc",
        *(values, "ic", da.from_array(labels, values.chunks[:1]), "i"),
        new_axes={"t": 2, "r": count},
        adjust_chunks={"i": 1},
        meta=np.empty((0,) * 4),
    )
    return np.asarray(parts.sum(axis=0))
