"""A verdict's loops as coordinates: phases, and composites round the cycle."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from .. import plots
from .._engine.answers import Phase, Verdict
from .._engine.job import Runner
from .._engine.phases import Loops
from .._types import Floats, whole
from .bifiltration import Bifiltration
from .partition import MOST_REGIMES, Partition
from .slice import loop_number

if TYPE_CHECKING:
    from matplotlib.axes import Axes


def loops_of(found: Verdict, b: Bifiltration) -> Loops:
    """The loops of a verdict that has the caller's row numbers, as Go was given them."""
    complete = b.complete
    loops = [f for f in found.renumbered(complete.from_callers).features if f.cycles]
    fields: list[Any] = [[getattr(f, name) for f in loops] for name in ("death", "cycles", "rows", "view")]
    return Loops(complete.take(b.points), b.method.breaks, *fields)


class Phases(Partition):
    """The methods of Regimes that follow its loops."""

    bifiltration: Bifiltration
    found: Verdict

    def _phase(self, loop: int) -> Phase:
        return self.found.phases[loop_number(loop, len(self.found.phases))].checked()

    def row_phase(self, loop: int = 0) -> Floats:
        """`phase` as a plain array."""
        return self._phase(loop).angles

    def phase(self, loop: int = 0) -> Any:
        """Where each row is on a loop: radians from 0 to under 2 pi, labelled like `labels`.

        The phase goes once round this loop and round no other. If the flow goes round, it
        rises with time and evenly on average. Zero is where the first column peaks, or
        for a loop in a view its first axis. A row with a missing value has NaN.

        Examples
        --------
        >>> import toporegimes as tr
        >>> angle = 2 * np.pi * np.arange(600) / 23.7
        >>> noise = np.random.default_rng(0).normal(0, 0.1, (600, 2))
        >>> r = tr.find_regimes(np.c_[np.cos(angle), np.sin(angle)] + noise)
        >>> round(r.loops[0].period, 1), bool(np.cos(r.phase() - angle).mean() > 0.99)
        (23.7, True)
        """
        return self.layout.label(self.row_phase(loop), "phase")

    def phase_composite(self, field: Any = None, bins: int = 8, loop: int = 0) -> Any:
        """Average a field over each of `bins` equal parts of a loop's phase.

        The coordinate `phase` has their middles, from 0, and `rows` their sizes.
        The field is as for `composite`; with none, it is the analysed data's anomaly.
        """
        bins, angles = whole("bins", bins, 2, MOST_REGIMES), self.row_phase(loop)
        width = 2 * np.pi / bins
        parts = Partition(
            row_labels=np.nan_to_num(np.round(angles / width) % bins, nan=-1).astype(np.int64),
            layout=self.layout,
            names=tuple(range(bins)),
            points=self.points,
            projection=self.projection,
        )
        middles = ("phase", width * np.arange(bins), {"units": "radians"})
        return parts.composite(field).rename(regime="phase").assign_coords(phase=middles)

    def predict_phase(
        self,
        data: Any,
        loop: int = 0,
        *,
        sample_dim: str | None = None,
        member_dim: str | None = None,
        workers: int | None = None,
    ) -> Any:
        """The phase of new data, which is matched and scaled as for `predict`."""
        from .placing import place

        b, _ = self.bifiltration, self._phase(loop)
        rows, points = place(
            data, b.projection, b.layout, b.points, sample_dim=sample_dim, member_dim=member_dim
        )
        angles, complete = np.full(len(points), np.nan), ~np.isnan(points).any(axis=1)
        if complete.any():
            angles[complete] = loops_of(self.found, b).phase(Runner(workers), loop, points[complete]).angles
        return rows.label(angles, "phase")

    def plot_phase(self: Any, loop: int = 0, ax: Axes | None = None) -> Axes:
        """Draw the cloud coloured by phase, in a plane that shows the loop. Arrows follow the flow."""
        return plots.phases.draw_cloud(self, loop, ax)

    def plot_phase_series(self: Any, loop: int = 0, ax: Axes | None = None) -> Axes:
        """Draw the phase against time, with a colour for each member."""
        return plots.phases.draw_series(self, loop, ax)

    def plot_phase_composites(
        self, field: Any = None, bins: int = 8, loop: int = 0, *, axes: Any = None
    ) -> NDArray[Any]:
        """Draw `phase_composite`, and return the axes: one for each phase or, for a table, each column."""
        return plots.composites(self.phase_composite(field, bins, loop), axes=axes)
