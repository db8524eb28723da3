"""New data in the coordinates of a fitted result."""

from typing import Any

import numpy as np

from .._data.layout import Layout
from .._data.projection import Projection
from .._data.samples import samples_like
from .._types import Floats


def place(
    data: Any, projection: Projection, rows: Layout, fitted: Floats, **dims: str | None
) -> tuple[Layout, Floats]:
    """The new rows, and their points: NaN for a row with a missing value."""
    names = projection.columns.names() if projection.columns.kind == "pandas" else []
    given = samples_like(data, rows, names, **dims)
    points = projection.apply(given)
    known = points[~np.isnan(points).any(axis=1)]
    outside = ((known < np.nanmin(fitted, axis=0)) | (known > np.nanmax(fitted, axis=0))).any(axis=1)
    if len(outside) >= 20 and outside.mean() > 0.9:
        raise ValueError(
            "nearly all the new data lies outside the fitted data; give it the same units, and "
            "take its anomalies (climate.anomalies) if the fitted data was anomalies"
        )
    return given.rows, points
