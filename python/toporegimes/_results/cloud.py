"""The ranked points that a bifiltration slices."""

from dataclasses import dataclass, field

import numpy as np

from .._data.complete import CompleteRows
from .._data.layout import Layout
from .._data.projection import Projection
from .._engine.settings import Method
from .._types import Floats, Immutable, Integers


@dataclass(frozen=True, eq=False)
class RankedCloud(Immutable):
    """What is known of the rows, apart from their persistence. `Bifiltration` describes the fields."""

    points: Floats
    ranking: Integers
    method: Method
    projection: Projection
    density_approximate: bool
    row_density: Floats = field(repr=False)  # `density` as a plain array
    layout: Layout = field(repr=False)  # of the input's rows

    @property
    def complete(self) -> CompleteRows:
        return CompleteRows(np.bincount(self.ranking, minlength=len(self.points)) > 0)
