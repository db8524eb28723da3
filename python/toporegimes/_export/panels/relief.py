"""The density of rows on a line or a plane, and its passes. It is for the eye: the test has its own."""

from dataclasses import dataclass
from typing import Self

import numpy as np
from scipy.ndimage import gaussian_filter
from scipy.sparse.csgraph import minimum_spanning_tree
from scipy.spatial import KDTree

from ..._types import Floats, Integers
from ..palette import thin

_CELLS = {1: 500, 2: 140}  # along each axis, by the number of axes
_OF_A_REGIME = 0.45  # the widest kernel, as a part of the deviation of the narrowest regime
_ROUNDED = 8  # a column with fewer distinct values has states, and not steps of rounding
_OWNERS = 50_000  # the most rows by which cells are given to regimes


@dataclass(frozen=True)
class Relief:
    places: Floats  # of the cells, with the axes last
    heights: Floats  # the share of rows in a unit of length or area
    owners: Integers  # the regime of the row nearest to each cell
    counts: Floats  # of the rows in each

    @classmethod
    def of(cls, places: Floats, regimes: Integers, *, peaked: bool = True, sharpness: float = 1) -> Self:
        """Smooth with a kernel that has the shape of a regime, and is narrower than any if they are `peaked`."""
        count, axes = places.shape
        centre, groups = places.mean(axis=0), [regimes * peaked == k for k in np.unique(regimes * peaked)]
        spread = _unrounded(places) - centre
        within = np.vstack([spread[rows] - spread[rows].mean(axis=0) for rows in groups])
        shape = np.linalg.cholesky(within.T @ within / count + np.diag(1e-3 * spread.var(axis=0) + 1e-300))
        white, exact = (np.linalg.solve(shape, x.T).T for x in (spread, places - centre))
        overall = np.prod(white.std(axis=0)) ** (1 / axes) or 1
        narrowest = min(np.sqrt(white[rows].var(axis=0).mean()) for rows in groups)
        widest = overall * np.clip(1.2 * count ** (-1 / (4 + axes)), 0.15, 0.4) / sharpness
        width = np.clip(_OF_A_REGIME * narrowest, 0.03 * overall, widest) if groups[1:] else widest

        edges = np.linspace(white.min(axis=0) - 3 * width, white.max(axis=0) + 3 * width, _CELLS[axes] + 1).T
        steps = edges[:, 1] - edges[:, 0]
        counts = np.histogramdd(white, list(edges))[0]
        heights = gaussian_filter(counts, width / steps, mode="constant") / (
            count * np.prod(steps * np.diag(shape))
        )
        cells = np.stack(np.meshgrid(*(edges[:, 1:] - steps[:, None] / 2), indexing="ij"), -1)
        some = thin(np.arange(count), _OWNERS)
        owners = regimes[some][KDTree(exact[some]).query(cells)[1]]
        return cls(cells @ shape.T + centre, heights, owners, counts)

    def peak(self, regime: int) -> tuple[Floats, float]:
        """The place and height of a regime's densest cell."""
        cell = np.unravel_index(np.argmax(self.heights * (self.owners == regime)), self.heights.shape)
        return self.places[cell], float(self.heights[cell])

    def passes(self) -> tuple[Floats, Floats]:
        """The places and heights of the highest ways between regimes, as few as join them all."""
        heights, owners = self.heights.ravel(), self.owners.ravel()
        numbers = np.arange(heights.size).reshape(self.heights.shape)
        here, there = (
            np.concatenate([np.delete(numbers, end, axis).ravel() for axis in range(numbers.ndim)])
            for end in (-1, 0)
        )
        borders = np.flatnonzero(owners[here] != owners[there])
        # Where nothing lies between two regimes, the middle of the border is taken.
        places = self.places.reshape(heights.size, -1)
        peaks = np.array([self.peak(k)[0] for k in range(owners.max() + 1)])
        middles = (peaks[owners[here[borders]]] + peaks[owners[there[borders]]]) / 2
        astray = np.linalg.norm((places[here[borders]] - middles) / places.std(axis=0), axis=1)
        borders = borders[np.lexsort((astray, -heights[here[borders]]))]
        ranks = np.zeros((len(peaks), len(peaks)))
        for rank, border in reversed(list(enumerate(borders, 1))):
            ranks[tuple(sorted(owners[[here[border], there[border]]]))] = rank
        cells = here[borders[minimum_spanning_tree(ranks).data.astype(int) - 1]]
        return places[cells], heights[cells]

    def contours(self, shares: tuple[float, ...]) -> list[Floats]:
        """The lines that enclose some shares of the rows."""
        from contourpy import contour_generator

        falling = np.argsort(-self.heights, axis=None)
        enclosed = np.cumsum(self.counts.flat[falling]) / self.counts.sum()
        levels = self.heights.flat[falling[np.searchsorted(enclosed, shares)]]
        generator = contour_generator(self.places[..., 0], self.places[..., 1], self.heights)
        return [np.asarray(line) for level in levels for line in generator.lines(level)]


def _unrounded(places: Floats) -> Floats:
    """Spread values over their step of rounding, which would show as teeth."""
    distinct = [np.unique(column) for column in places.T]
    steps = [np.median(np.diff(values)) if len(values) >= _ROUNDED else 0 for values in distinct]
    return places + np.random.default_rng(0).uniform(-0.5, 0.5, places.shape) * steps
