"""The mean of a field over each regime."""

from typing import Any

import numpy as np
import pandas as pd
import xarray as xr

from .._data.layout import Layout, time_steps, usual_step
from .._data.projection import Projection
from .._data.samples import samples_like
from .._types import Floats, Integers


def anomalies(labels: Integers, count: int, points: Floats, projection: Projection) -> xr.DataArray:
    """Each regime's mean anomaly in the analysed data."""
    centres = np.array([points[labels == k].sum(axis=0) / max(1, (labels == k).sum()) for k in range(count)])
    out = projection.anomalies(centres, "regime").rename("anomaly")
    out.attrs["long_name"] = "anomaly" if projection.basis is None else "anomaly rebuilt from the EOFs"
    return _with_sizes(out, labels, count)


def composite(labels: Integers, rows: Layout, count: int, field: Any) -> xr.DataArray:
    given = samples_like(field, rows)
    labels = _labels_of(given.rows, labels, rows)
    sums, counts = (_totals_lazily if given.lazy else _totals)(given.matrix(), labels, count)
    with np.errstate(invalid="ignore"):
        means = sums / counts
    out = given.columns.array(means, getattr(field, "name", None), ("regime",))
    out.attrs = dict(getattr(field, "attrs", {}))
    return _with_sizes(out, labels, count)


def _with_sizes(means: xr.DataArray, labels: Integers, count: int) -> xr.DataArray:
    return means.assign_coords(rows=("regime", np.bincount(labels + 1, minlength=count + 1)[1:]))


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


def _labels_of(field: Layout, labels: Integers, rows: Layout) -> Integers:
    """The label of each of the field's rows, by its member and time, or -1."""
    if field.shape == (rows.size,) and not field.coords:
        return labels
    (their_names, theirs), (our_names, ours) = field.by_member(), rows.by_member()
    if their_names is not None and our_names is not None:
        members = _places(np.array(their_names), np.array(our_names), "member")
    elif len(theirs) == len(ours):
        members = np.arange(len(ours))
    elif field.shape == rows.shape and np.array_equal(field.ticks, rows.ticks):  # type: ignore[arg-type]
        return labels
    else:
        raise ValueError(
            f"the field has {len(theirs)} members and the regimes {len(ours)}; "
            "give the field a member coordinate with the same names"
        )
    times, out, places = _times(field, rows), np.full(field.size, -1), None
    same_times = len(field.dims) == len(rows.dims) == 2  # for every member, so they are matched once
    for there, member in zip(theirs, members, strict=True):
        if member >= 0:
            if places is None or not same_times:
                places = _row_places(there, ours[member], *times, field.dims[-1])
            out[there] = np.append(labels[ours[member]], -1)[places]
    return out


def _row_places(there: Integers, here: Integers, wanted: Any, known: Any, name: str) -> Any:
    """Where each of a member's rows in the field is among its rows in the regimes."""
    if wanted is not None and known is not None:
        return _places(wanted[there % len(wanted)], known[here % len(known)], name)
    if len(there) != len(here):
        raise ValueError(
            f"the field has {len(there)} rows and the regimes {len(here)}; "
            "give both a time coordinate, or the same rows"
        )
    return np.arange(len(there))


def _times(field: Layout, rows: Layout) -> tuple[Any, Any]:
    """Each side's times. Days in two zones are matched by their instants, if those are the same."""
    if "utc" in field.coords and "utc" in rows.coords:
        wanted, known = field.coords["utc"].values, rows.coords["utc"].values
        if np.isin(wanted, known).any():
            return wanted, known
    return field.ticks, rows.ticks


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
