"""The classical regimes."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from .._types import Floats, Integers
from .partition import Partition


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class KMeansPartition(Partition):
    """A Partition by k-means, in which each row belongs to the nearest centre.

    Attributes
    ----------
    centres : ndarray of shape (count, d)
        In the coordinates of `points`. `composite()` gives them in the data's own.
    variance_ratio : float
        The variance between the regimes, divided by the variance within them.
    p_value : float
        The chance that Gaussian noise clusters as well; NaN without surrogates.
        It shows a departure from such noise, and not that there are separate peaks.
    noise : ndarray of shape (surrogates,)
        The variance ratio of each surrogate.
    starts, null, seed
        The resolved settings.
    """

    centres: Floats
    variance_ratio: float
    p_value: float
    noise: Floats
    starts: int
    null: str
    seed: int
    origin: str = "by k-means"

    def _landmarks(self, points: Floats) -> tuple[Floats, Integers]:
        return self.centres, np.arange(self.count)
