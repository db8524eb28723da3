"""The mean of a field over each regime."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd
import xarray as xr

from ._layout import Layout, time_steps, usual_step
from ._samples import Samples, samples_like
from ._types import Floats, Integers

if TYPE_CHECKING:
    from ._regimes import Regimes


def composite(r: Regimes, field: Any, labels: Integers) -> xr.DataArray:
    if not r.significant:
        raise ValueError("there are no regimes to average over; check `significant` first")
    b, regimes = r.bifiltration, np.arange(r.count)
    if field is None:
        centres = np.array([b.points[labels == k].sum(axis=0) / max(1, (labels == k).sum()) for k in regimes])
        out = b.projection.anomalies(centres, "regime").rename("anomaly")
        out.attrs["long_name"] = "anomaly rebuilt from the EOFs" if b.method.eofs else "anomaly"
    else:
        given = samples_like(field, b._rows)
        labels = _labels_of(given, labels, b._rows)
        sums, counts = (_totals_lazily if given.lazy else _totals)(given.matrix(), labels, r.count)
        with np.errstate(invalid="ignore"):
            means = sums / counts
        out = given.columns.array(means, getattr(field, "name", None), ("regime",))
        out.attrs = dict(getattr(field, "attrs", {}))
    return out.assign_coords(
        regime=regimes, rows=("regime", np.bincount(labels + 1, minlength=r.count + 1)[1:])
    )


def _totals(values: Floats, labels: Integers, count: int) -> Floats:
    """By regime and column, the sum of the values that are present, and their number."""
    weights, present = (labels == np.arange(count)[:, None]).astype(float), ~np.isnan(values)
    return np.stack([weights @ np.where(present, values, 0), weights @ present])


def _totals_lazily(values: Any, labels: Integers, count: int) -> Floats:
    """One task takes all that is needed from a block. With two, dask may hold many blocks between them."""
    import dask.array as da

    totals = da.blockwise(
        lambda block, part: _totals(block, part, count)[None],
        "itrc",
        *(values, "ic", da.from_array(labels, values.chunks[:1]), "i"),
        new_axes={"t": 2, "r": count},
        adjust_chunks={"i": 1},
        meta=np.empty((0,) * 4),
    )
    return np.asarray(totals.sum(axis=0))


def _labels_of(field: Samples, labels: Integers, rows: Layout) -> Integers:
    """The label of each of the field's rows, by its time and member, or -1."""
    if len(field.rows.dims) != len(rows.dims):
        raise ValueError(
            f"the field's rows are {field.rows.dims}, but the regimes' are {rows.dims}; make them agree"
        )
    table = labels.reshape(rows.shape)
    for axis, (theirs, ours) in enumerate(zip(field.rows.dims, rows.dims, strict=True)):
        if theirs in field.rows.coords and ours in rows.coords:
            places = _places(field.rows.coords[theirs].values, rows.coords[ours].values, theirs)
            table = np.take(np.insert(table, 0, -1, axis), places + 1, axis)
        elif field.rows.shape[axis] != rows.shape[axis]:
            raise ValueError(
                f"the field has {field.rows.shape[axis]} rows and the regimes {rows.shape[axis]}; "
                "give both a time coordinate, or the same rows"
            )
    return table.ravel()


def _places(wanted: Any, known: Any, name: str) -> Any:
    """Where each wanted time is among the known ones. A day or a month may be stamped anywhere in it."""
    if np.array_equal(wanted, known):
        return np.arange(len(known))
    ours, theirs = (xr.DataArray(t, {"t": t}).indexes["t"] for t in (known, wanted))
    if hasattr(ours, "year") and hasattr(theirs, "year"):
        own, other = (usual_step(np.asarray(time_steps(np.sort(t)))) for t in (known, wanted))
        if other and not 0.75 < own / other < 1.33:
            raise ValueError(
                f"the field has steps of {other:g} days and the regimes of {own:g}; resample it to match"
            )
        periods = [pd.Index(t.year * 10_000 + t.month * 100 + t.day * (own < 27)) for t in (ours, theirs)]
        if periods[0].is_unique:
            ours, theirs = periods
    places = ours.get_indexer(theirs) if ours.is_unique else np.array([-1])
    if (places < 0).all():
        raise ValueError(
            f"the field's {name} matches none of the regimes', or is repeated; give the same times"
        )
    return places
