"""The plane of threshold and distance: sloped lines through it, and Betti numbers over it."""

from __future__ import annotations

from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import ArrayLike

from .._engine import calls
from .._engine.job import Runner
from .._engine.settings import Method
from .._types import Floats
from .cloud import RankedCloud
from .slice import Slice

if TYPE_CHECKING:
    import xarray as xr

_BATCH = 2**24  # the rows, summed over slices, whose bars are held at once


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class Line(Slice):
    """The Slice along a line of positive slope. Its bars are in units of distance.

    Attributes
    ----------
    h0_thresholds, h1_thresholds : ndarray of shape (k, 2)
        The threshold, from 0 to 100, at each birth and death.
    entry : ndarray
        The distance at which each row of the input enters; NaN if it was left out.
    start, end : (threshold, distance)
    """

    start: tuple[float, float]
    end: tuple[float, float]
    entry: Floats

    def threshold_at(self, distance: ArrayLike) -> Floats:
        """The threshold that the line has reached at some distance."""
        (p0, r0), (p1, r1) = self.start, self.end
        return np.asarray(np.clip(p0 + (np.asarray(distance, float) - r0) * (p1 - p0) / (r1 - r0), 0, 100))

    @property
    def h0_thresholds(self) -> Floats:
        return self.threshold_at(self.h0)

    @property
    def h1_thresholds(self) -> Floats:
        return self.threshold_at(self.h1)


def line(
    b: RankedCloud, start: tuple[float, float], end: tuple[float, float], top: int, runner: Runner
) -> Line:
    ends = np.array([start, end], float)
    if ends.shape != (2, 2) or not np.isfinite(ends).all() or not np.prod(ends[1] - ends[0]) > 0:
        raise ValueError(
            f"the line from {start} to {end} has no positive slope; give two (threshold, distance) "
            "pairs, one greater in both, or take b[threshold] for a fixed threshold"
        )
    (p0, r0), (p1, r1) = ends.tolist()
    # Threshold P keeps ceil(P n / 100) rows, so the row with k before it is in once P exceeds 100 k / n.
    thresholds = 100 * np.arange(len(b.ranking)) / len(b.ranking)
    entry = np.full(len(b.points), np.nan)
    entry[b.ranking] = np.maximum((r0 * (p1 - thresholds) + r1 * (thresholds - p0)) / (p1 - p0), 0)
    complete = b.complete
    bars = calls.persistence(runner, complete.take(b.points), complete.take(entry), top)
    rows = b.ranking, b.points, b.method.breaks, b.projection.axes()[:3]
    return Line.of(bars, complete, *rows, start=(p0, r0), end=(p1, r1), entry=entry)


def betti(
    b: RankedCloud,
    dim: int,
    thresholds: tuple[float, ...],
    distances: ArrayLike | None,
    min_lifespan: float,
    min_size: int,
    runner: Runner,
) -> xr.DataArray:
    import xarray as xr

    if dim not in (0, 1):
        raise ValueError(f"dim is {dim!r}; give 0 for components or 1 for loops")
    ranked, ends = b.points[b.ranking], []
    step, none = max(1, _BATCH // len(ranked)), np.empty(0, np.int64)
    for batch in (thresholds[i : i + step] for i in range(0, len(thresholds), step)):
        method = Method(-np.arange(float(len(ranked))), batch, False, None, False, 0, none, none)
        for found in calls.bifiltration(runner, ranked, method)[0].bars:
            bars = found.h1 if dim else found.h0
            keep = bars[:, 1] - bars[:, 0] >= min_lifespan
            if dim == 0:
                keep &= (found.h0_sizes >= min_size) | np.isinf(bars[:, 1])
            ends.append(np.sort(bars[keep].T))
    if distances is None:
        last = max(deaths[np.isfinite(deaths)].max(initial=0) for _, deaths in ends)
        distances = np.linspace(0, 1.05 * last or 1, 200)
    grid = np.atleast_1d(np.asarray(distances, float))
    counts = [
        births.searchsorted(grid, "right") - deaths.searchsorted(grid, "right") for births, deaths in ends
    ]
    coords = {"threshold": list(thresholds), "distance": grid}
    return xr.DataArray(np.array(counts), coords, name="loops" if dim else "components")
