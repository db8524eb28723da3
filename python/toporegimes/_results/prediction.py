"""Labels for new data."""

from typing import Any

import numpy as np

from .._engine import calls
from .._engine.job import Runner
from .._types import Integers
from .cloud import RankedCloud
from .placing import place


def predict(b: RankedCloud, fitted: Integers, data: Any, runner: Runner, **dims: str | None) -> Any:
    """Give each new row the label of the nearest fitted row."""
    rows, points = place(data, b.projection, b.layout, b.points, **dims)
    labels, complete = np.full(len(points), -1), ~np.isnan(points).any(axis=1)
    if fitted.max() >= 0 and complete.any():
        known, fitted = map(b.complete.take, (b.points, fitted))
        labels[complete] = fitted[calls.nearest(runner, known, points[complete])]
    return rows.label(labels, "regime")
