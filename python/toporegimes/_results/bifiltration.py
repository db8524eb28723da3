"""The persistence of every slice of a ranked cloud."""

from __future__ import annotations

import os
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any, Self

import numpy as np
from numpy.typing import ArrayLike, NDArray

from .. import _export, plots
from .._data.complete import CompleteRows
from .._data.layout import Layout
from .._data.projection import Projection
from .._engine.answers import Slices
from .._engine.job import Runner
from .._engine.settings import Method, percentages
from .cloud import RankedCloud
from .plane import Line, betti, line
from .slice import Slice
from .tree import ClusterTree, cluster_tree

if TYPE_CHECKING:
    import xarray as xr
    from matplotlib.axes import Axes


@dataclass(frozen=True, eq=False)
class Bifiltration(RankedCloud):
    """The persistence of the densest P % of the rows, for each threshold P.

    ``b[80]`` is the Slice at 80 %, and iterating gives every slice in turn.

    Attributes
    ----------
    thresholds : tuple of float
    density : ndarray, Series or DataArray
        One value a row, larger for denser; NaN for a row that was left out.
    points : ndarray of shape (n, d)
        The coordinates in which distances were measured.
    ranking : ndarray
        The rows in the order in which slices take them.
    missing : int
        How many rows were left out for a missing value.
    density_approximate : bool
        Whether the kernel density was approximate, to within 1e-3. Persistence is always exact.
    patterns : DataArray or None
        The EOFs, if `eofs` was given.
    method, projection
        The resolved settings, and the map from data to `points`.
    """

    _slices: tuple[Slice, ...] = field(repr=False)

    @classmethod
    def of(
        cls, found: Slices, numbering: CompleteRows, method: Method, projection: Projection, layout: Layout
    ) -> Self:
        points, density = (numbering.spread(values, np.nan) for values in (found.points, found.density))
        ranking, axes = numbering.to_callers(found.ranking), projection.axes()[:3]
        slices = tuple(
            Slice.of(bars, numbering, ranking[:size], points, method.breaks, axes, threshold)
            for bars, size, threshold in zip(found.bars, found.sizes, method.thresholds, strict=True)
        )
        return cls(points, ranking, method, projection, found.approximate, density, layout, slices)

    @property
    def thresholds(self) -> tuple[float, ...]:
        return self.method.thresholds

    @property
    def density(self) -> Any:
        return self.layout.label(self.row_density, "density")

    @property
    def missing(self) -> int:
        return len(self.points) - len(self.ranking)

    @property
    def patterns(self) -> xr.DataArray | xr.Dataset | None:
        return self.projection.patterns()

    def __getitem__(self, threshold: float) -> Slice:
        nearest = int(np.argmin(np.abs(np.subtract(self.thresholds, threshold))))
        if not abs(self.thresholds[nearest] - threshold) < 1e-9:
            known = ", ".join(f"{p:g}" for p in self.thresholds[:20])
            raise KeyError(f"there is no slice at {threshold} %; the thresholds are {known}")
        return self._slices[nearest]

    def __iter__(self) -> Iterator[Slice]:
        return iter(self._slices)

    def __reversed__(self) -> Iterator[Slice]:
        return reversed(self._slices)

    def __len__(self) -> int:
        return len(self._slices)

    def __repr__(self) -> str:
        return _export.report.describe_bifiltration(self)

    def plot(self, ax: Axes | None = None) -> Axes:
        """Draw the paper's figure: the longest lifespans against the threshold."""
        return plots.bars.draw_bifiltration(self, ax)

    def plot_density(self, ax: Axes | None = None) -> Axes:
        """Draw the cloud, coloured by density."""
        return plots.clouds.draw_density(self, ax)

    def plot_slices(self, thresholds: ArrayLike | None = None, *, axes: Any = None) -> NDArray[Any]:
        """Draw a panel for each of some slices, by default four, and return the axes.

        Their features are untested. A verdict's `plot_slices` shows the significant ones.
        """
        return plots.clouds.draw_slices(self, thresholds, axes)

    def line(
        self,
        *,
        start: tuple[float, float],
        end: tuple[float, float],
        top: int = 5,
        workers: int | None = None,
        max_memory: int | str | None = None,
        progress: bool | None = None,
    ) -> Line:
        """Compute the exact Slice along a line of positive slope.

        `start` and `end` are (threshold, distance) pairs, and the line extends past
        both. Each row enters at the distance where the line reaches its threshold.
        """
        return line(self, start, end, top, Runner(workers, max_memory, progress))

    def betti(
        self,
        dim: int,
        *,
        thresholds: ArrayLike = range(1, 101),
        distances: ArrayLike | None = None,
        min_lifespan: float = 0,
        min_size: int = 1,
        workers: int | None = None,
        max_memory: int | str | None = None,
        progress: bool | None = None,
    ) -> xr.DataArray:
        """Count the components (`dim` 0) or loops (1) at each threshold and distance.

        Only bars that live at least `min_lifespan` count, and only components that
        die with at least `min_size` members. `distances` defaults to 200 that cover
        all of them. `toporegimes.plots.betti` draws the result.
        """
        runner = Runner(workers, max_memory, progress)
        return betti(self, dim, percentages(thresholds), distances, min_lifespan, min_size, runner)

    def cluster_tree(self, *, distance: float | None = None, min_size: int | None = None) -> ClusterTree:
        """Follow how components split as the threshold tightens, at one distance.

        Components of fewer than `min_size` rows are left out: by default 0.5 % of
        the rows, and at least 4. `distance` defaults to 1.5 times that at which the
        median slice has made 97 % of its merges.
        """
        return cluster_tree(self, self._slices, distance, min_size)

    def to_dataset(self) -> xr.Dataset:
        """Return the whole result as plain variables and attributes."""
        return _export.to_dataset(self)

    def to_netcdf(self, path: str | os.PathLike[str]) -> None:
        """Save the result, atomically, for `toporegimes.open` or xarray alone."""
        _export.save(self.to_dataset(), path)
