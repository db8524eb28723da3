"""The plane of threshold and distance: sloped lines through it, and Betti numbers over it."""

from __future__ import annotations

from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np
import xarray as xr
from numpy.typing import ArrayLike

from . import _abi, _rankings
from ._job import Runner
from ._slice import Slice, read_bars
from ._types import Floats, frozen, whole

if TYPE_CHECKING:
    from ._bifiltration import Bifiltration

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
    b: Bifiltration, start: tuple[float, float], end: tuple[float, float], top: int, runner: Runner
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
    points, rows = b._complete()
    times = _abi.array(entry if rows is None else entry[rows])
    with runner.run("persistence", _abi.matrix(points), times, whole("top", top), 0, title="line") as job:
        bars, like = read_bars(job, 0, rows), next(iter(b))
    return Line(*bars, b.ranking, like._view, like._axes, start=(p0, r0), end=(p1, r1), entry=frozen(entry))


def betti(
    b: Bifiltration,
    dim: int,
    thresholds: tuple[float, ...],
    distances: ArrayLike | None,
    min_lifespan: float,
    min_size: int,
    runner: Runner,
) -> xr.DataArray:
    if dim not in (0, 1):
        raise ValueError(f"dim is {dim!r}; give 0 for components or 1 for loops")
    ranked, ends = b.points[b.ranking], []
    order = {"values": _abi.array(-np.arange(len(ranked))), "unscaled": True, "density": _rankings.GIVEN}
    step = max(1, _BATCH // len(ranked))
    for batch in (thresholds[i : i + step] for i in range(0, len(thresholds), step)):
        method = _abi.Method(thresholds=_abi.array(batch), **order)
        with runner.run("bifiltration", _abi.matrix(ranked), method, title="Betti numbers") as job:
            for i in range(len(batch)):
                bars = job.floats(f"h{dim}", i).reshape(-1, 2)
                keep = bars[:, 1] - bars[:, 0] >= min_lifespan
                if dim == 0:
                    keep &= (job.integers("h0_sizes", i) >= min_size) | np.isinf(bars[:, 1])
                ends.append(np.sort(bars[keep].T))
    if distances is None:
        last = max(deaths[np.isfinite(deaths)].max(initial=0) for _, deaths in ends)
        distances = np.linspace(0, 1.05 * last or 1, 200)
    grid = np.atleast_1d(np.asarray(distances, float))
    counts = [
        births.searchsorted(grid, "right") - deaths.searchsorted(grid, "right") for births, deaths in ends
    ]
    coords = {"threshold": list(thresholds), "distance": grid}
    return xr.DataArray(np.array(counts), coords, name=("components", "loops")[dim])
