"""The figures that only a verdict has."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

from numpy.typing import ArrayLike, NDArray

from .. import _export, plots
from .partition import Partition

if TYPE_CHECKING:
    from matplotlib.axes import Axes


class Drawing(Partition):
    """Methods of Regimes. `self` is untyped, since naming that class here would make an import circle."""

    def plot(self: Any, ax: Axes | None = None) -> Axes:
        """Draw the lifespans that the test weighs and what it found, with any noise levels that it used."""
        return plots.bars.draw_test(self, ax)

    def plot_slices(self: Any, thresholds: ArrayLike | None = None, *, axes: Any = None) -> NDArray[Any]:
        """Draw the regimes in each of some slices, by default four, and return the axes."""
        return plots.clouds.draw_judged_slices(self, thresholds, axes)

    def plot_composites(
        self: Any,
        field: Any = None,
        *,
        core: bool = False,
        fdr: float | None = None,
        axes: ArrayLike | None = None,
    ) -> NDArray[Any]:
        """As `Partition.plot_composites`, over all the rows of each regime or its `core` only."""
        if not core:
            return Partition.plot_composites(self, field, fdr=fdr, axes=axes)
        means = _export.sheet.core_means(self, self._cores(), field, fdr)
        return plots.composites(means.values, marked=means.marked, axes=axes)
