"""Labels for new data."""

from typing import Any

import numpy as np

from .._data.samples import samples_like
from .._engine import calls
from .._engine.job import Runner
from .._types import Integers
from .cloud import RankedCloud


def predict(b: RankedCloud, fitted: Integers, data: Any, runner: Runner, **dims: str | None) -> Any:
    """Give each new row the label of the nearest fitted row."""
    names = b.projection.columns.names() if b.projection.columns.kind == "pandas" else []
    given = samples_like(data, b.layout, names, **dims)
    points = b.projection.apply(given)
    labels, complete = np.full(len(points), -1), ~np.isnan(points).any(axis=1)
    if fitted.max() >= 0 and complete.any():
        known, fitted = map(b.complete.take, (b.points, fitted))
        outside = ((points < known.min(axis=0)) | (points > known.max(axis=0))).any(axis=1)[complete]
        if len(outside) >= 20 and outside.mean() > 0.9:
            raise ValueError(
                "nearly all the new data lies outside the fitted data; give it the same units, and "
                "take its anomalies (climate.anomalies) if the fitted data was anomalies"
            )
        labels[complete] = fitted[calls.nearest(runner, known, points[complete])]
    return given.rows.label(labels, "regime")
