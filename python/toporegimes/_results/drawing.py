"""The figures and the explorer of a verdict."""

from __future__ import annotations

import os
from typing import TYPE_CHECKING, Any

from numpy.typing import NDArray

from .. import _export, plots
from .partition import Partition

if TYPE_CHECKING:
    from matplotlib.axes import Axes


class Drawing(Partition):
    """Methods of Regimes. `self` is untyped, since naming that class here would make an import circle."""

    def plot(self: Any, ax: Axes | None = None) -> Axes:
        """Draw the bifiltration with its noise levels, and ring what is significant."""
        return plots.bars.draw_bifiltration(self.bifiltration, ax, self)

    def plot_regimes(self: Any, ax: Axes | None = None) -> Axes:
        """Draw the cloud with its significant components and loops."""
        return plots.clouds.draw_regimes(self, ax)

    def plot_composites(self: Any, field: Any = None, *, core: bool = False, **options: Any) -> NDArray[Any]:
        """As `Partition.plot_composites`, over all the rows of each regime or its `core` only."""
        return Partition.plot_composites(self._cores() if core else self, field, **options)

    def to_html(
        self: Any, path: str | os.PathLike[str], *, field: Any = None, title: str = "Regimes"
    ) -> None:
        """Write an explorer: one page that works offline. It maps composites of `field`, or of the EOFs."""
        drawable = field is not None or len(self.bifiltration.projection.columns.dims) <= 2
        _export.explorer.write_page(
            self, path, self.composite(field) if self.significant and drawable else None, title
        )
