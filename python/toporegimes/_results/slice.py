"""The persistence of one cloud."""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any, Self

import numpy as np

from .. import plots
from .._data.complete import CompleteRows
from .._data.samples import samples
from .._engine.answers import Bars
from .._engine.job import Runner
from .._engine.phases import Loops
from .._types import Floats, Immutable, Integers, whole

if TYPE_CHECKING:
    from matplotlib.axes import Axes


@dataclass(frozen=True, eq=False)
class Bar(Immutable):
    birth: float
    death: float

    @property
    def lifespan(self) -> float:
        return self.death - self.birth


@dataclass(frozen=True, eq=False)
class Component(Bar):
    """A connected component: `birth`, `death`, `lifespan`, `members` and `size`.

    `members` are its rows, ascending, just before it merges into another. Those of
    the component that never dies are its side of the last merge.
    """

    members: Integers

    @property
    def size(self) -> int:
        return len(self.members)

    def __repr__(self) -> str:
        return f"Component(size={self.size}, lifespan={self.lifespan:.4g})"


@dataclass(frozen=True, eq=False)
class Loop(Bar):
    """A loop: `birth`, `death`, `lifespan`, `cycle`, `parts` and `is_shortest`.

    `cycle` is an ordered array of rows through the birth edge; the last joins the
    first. `parts` are the cycles whose sum represents the bar, nearly always just
    `cycle`. Then `is_shortest` holds: no valid walk through that edge is shorter.
    """

    parts: list[Integers]

    def __post_init__(self) -> None:
        for part in self.parts:
            part.setflags(write=False)

    @property
    def cycle(self) -> Integers:
        return self.parts[0]

    @property
    def is_shortest(self) -> bool:
        return len(self.parts) == 1

    def __repr__(self) -> str:
        return f"Loop(birth={self.birth:.4g}, death={self.death:.4g}, rows={len(self.cycle)})"


def loop_number(loop: int, count: int) -> int:
    """Check that there is such a loop."""
    if not 0 <= (number := whole("loop", loop)) < count:
        choice = f"choose from 0 to {count - 1}" if count else "this result has no loop, and so no phase"
        raise ValueError(f"there is no loop {number}; {choice}")
    return number


@dataclass(frozen=True, eq=False)
class Slice(Immutable):
    """The exact Vietoris-Rips persistence of a set of rows.

    Attributes
    ----------
    h0, h1 : ndarray of shape (k, 2)
        Births and deaths of components and loops, as edge lengths, longest first.
    h0_sizes : ndarray
        The number of members of each bar in `h0`.
    components, loops : list of Component, list of Loop
        The `top` longest bars in full.
    rows : ndarray
        The rows of the input that it covers, densest first.
    threshold : float or None
        The percentage of rows kept, for a slice of a bifiltration.
    """

    h0: Floats
    h1: Floats
    h0_sizes: Integers
    components: list[Component]
    loops: list[Loop]
    rows: Integers
    points: Floats = field(repr=False)  # of every input row; NaN for one that was left out
    breaks: tuple[Integers, Integers] = field(repr=False)  # as a Method's gaps and member_starts
    axis_names: tuple[str, ...] = field(repr=False)  # of the coordinates
    threshold: float | None = None
    entry: Floats | None = field(default=None, repr=False)  # by input row

    @classmethod
    def of(cls, bars: Bars, numbering: CompleteRows, *fields: Any, **named: Any) -> Self:
        """Build one from Go's bars, and the fields from `rows` on."""
        members, cycles = numbering.to_callers([bars.members, bars.loops])
        components = [
            Component(b, d, m) for (b, d), m in zip(bars.h0[: len(members)].tolist(), members, strict=True)
        ]
        loops = [
            Loop(b, d, parts) for (b, d), parts in zip(bars.h1[: len(cycles)].tolist(), cycles, strict=True)
        ]
        return cls(bars.h0, bars.h1, bars.h0_sizes, components, loops, *fields, **named)

    @property
    def coordinates(self) -> Floats:
        """The leading columns of the points, for plots."""
        return self.points[:, :3]

    def phase(self, loop: int = 0, *, workers: int | None = None) -> Floats:
        """Where each of `rows` is on one of `loops`, in radians; see `Regimes.phase`.

        Examples
        --------
        >>> import toporegimes as tr
        >>> angle = np.random.default_rng(0).uniform(0, 2 * np.pi, 200)
        >>> phase = tr.persistence(np.c_[np.cos(angle), np.sin(angle)]).phase(0)
        >>> bool(np.cos(phase - angle).mean() > 0.99)
        True
        """
        angles, complete = self._angles(loop, None, workers)
        return angles[complete.from_callers(self.rows)]  # type: ignore[no-any-return]

    def predict_phase(self, points: Any, loop: int = 0, *, workers: int | None = None) -> Any:
        """The phase of any points in the slice's own coordinates, such as all of a bifiltration's `points`."""
        given = samples(points)
        values, angles = given.values(), np.full(given.rows.size, np.nan)
        if (known := ~np.isnan(values).any(axis=1)).any():
            angles[known], _ = self._angles(loop, values[known], workers)
        return given.rows.label(angles, "phase")

    def _angles(self, loop: int, fresh: Floats | None, workers: int | None) -> tuple[Floats, CompleteRows]:
        loop, complete = loop_number(loop, len(self.loops)), CompleteRows(~np.isnan(self.points[:, 0]))
        cycles, rows = complete.from_callers([[one.parts for one in self.loops], [self.rows]])
        deaths, entry = (
            [one.death for one in self.loops],
            None if self.entry is None else complete.take(self.entry),
        )
        loops = Loops(complete.take(self.points), self.breaks, deaths, cycles, rows, entry=entry)
        return loops.phase(Runner(workers), loop, fresh).checked().angles, complete

    def __repr__(self) -> str:
        where = "" if self.threshold is None else f" (the densest {self.threshold:g} %)"
        components = ", ".join(f"{c.lifespan:.3g} ({c.size} rows)" for c in self.components)
        loops = ", ".join(f"{loop.lifespan:.3g}" for loop in self.loops)
        return (
            f"{type(self).__name__} of {len(self.rows)} rows{where}\n"
            f"  {len(self.h0)} components{components and ', living ' + components}\n"
            f"  {len(self.h1)} loops{loops and ', living ' + loops}"
        )

    def plot(
        self, ax: Axes | None = None, *, components: int | None = None, loops: int | None = None
    ) -> Axes:
        """Draw the rows, in 3-D if they have three columns or more.

        `components` and `loops` say how many of the longest to colour. By default,
        those that live at least a third as long as the longest, leaving out
        components with under 1 % of the rows.
        """
        return plots.clouds.draw_slice(self, ax, components, loops)

    def plot_diagram(self, ax: Axes | None = None) -> Axes:
        """Draw the persistence diagram: death against birth."""
        return plots.bars.draw_diagram(self, ax)

    def plot_barcode(self, ax: Axes | None = None, *, top: int = 20) -> Axes:
        """Draw the `top` longest bars of each degree."""
        return plots.bars.draw_barcode(self, ax, top)
