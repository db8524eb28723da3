"""The mean of a field over each regime."""

from typing import Any

import numpy as np
import xarray as xr

from .._data.layout import Layout
from .._data.projection import Projection
from .._data.rows import match_rows
from .._data.samples import Samples, dimensions_like, row_dimensions, samples_like
from .._data.variables import derived, on_same_rows, several_variables
from .._types import Floats, Integers


def mean_departures(labels: Integers, count: int, points: Floats, projection: Projection) -> Floats:
    """Each regime's mean anomaly in every column of the analysed data."""
    centres = np.array([points[labels == k].sum(axis=0) / max(1, (labels == k).sum()) for k in range(count)])
    return projection.departures(centres)


def anomalies(labels: Integers, count: int, points: Floats, projection: Projection) -> Any:
    out = projection.columns.maps(mean_departures(labels, count, points, projection), "anomaly", "regime")
    kind = "anomaly" if projection.basis is None else "anomaly rebuilt from the EOFs"
    out.attrs["long_name"] = kind
    for name, part in projection.columns.parts.items():
        out[name].attrs = {"long_name": f"{name} {kind}"} | {
            k: v for k, v in part.attrs.items() if k == "units"
        }
    return _with_sizes(out, labels, count)


def variables_of(field: Any, rows: Layout) -> dict[str, xr.DataArray]:
    """The variables that are averaged one by one, if there are several."""
    if not isinstance(field, xr.Dataset):
        return {}
    dims = row_dimensions(field, **dimensions_like(field, rows))
    return on_same_rows(several_variables(field, dims)[0], dims)


def composite(labels: Integers, rows: Layout, count: int, field: Any) -> Any:
    if variables := variables_of(field, rows):
        return xr.Dataset({name: composite(labels, rows, count, v) for name, v in variables.items()})
    given = samples_like(field, rows)
    labels = np.append(labels, -1)[match_rows(given.rows, rows)]
    sums, counts = totals(given, labels, count)
    with np.errstate(invalid="ignore"):
        return as_composite(sums / counts, given.columns, field, labels)


def as_composite(means: Floats, columns: Layout, field: Any, labels: Integers) -> Any:
    out = columns.array(means, getattr(field, "name", None), ("regime",))
    out.attrs = dict(getattr(field, "attrs", {}))
    return _with_sizes(derived(out), labels, len(means))


def _with_sizes(means: Any, labels: Integers, count: int) -> Any:
    return means.assign_coords(rows=("regime", np.bincount(labels + 1, minlength=count + 1)[1:]))


def totals(given: Samples, labels: Integers, count: int) -> Floats:
    """By regime and column, the sum of the values that are present, and their number."""

    def add_up(slab: Any, rows: Any, _: Any) -> tuple[None, Floats]:
        weights, missing = (labels[rows] == np.arange(count)[:, None]).astype(float), np.isnan(slab)
        counts = np.broadcast_to(weights.sum(axis=1)[:, None], (count, slab.shape[1]))
        if missing.any():
            slab, counts = np.where(missing, 0, slab), counts - weights @ missing
        return None, np.stack([weights @ slab, counts]).T

    return np.asarray(given.slabs().fold(add_up)[1].T)
