"""The persistence of one cloud."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any, TypeVar

import numpy as np
from numpy.typing import ArrayLike

from . import _abi
from ._job import Arrays, Runner
from ._samples import samples
from ._types import Floats, Integers, frozen, whole

if TYPE_CHECKING:
    from matplotlib.axes import Axes

Cuttable = TypeVar("Cuttable", Integers, list[Integers])


@dataclass(frozen=True, eq=False)
class Bar:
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

    @property
    def cycle(self) -> Integers:
        return self.parts[0]

    @property
    def is_shortest(self) -> bool:
        return len(self.parts) == 1

    def __repr__(self) -> str:
        return f"Loop(birth={self.birth:.4g}, death={self.death:.4g}, rows={len(self.cycle)})"


@dataclass(frozen=True, eq=False)
class Slice:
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
    _view: Floats = field(repr=False)  # the leading coordinates of every input row, for plots
    _axes: tuple[str, ...] = field(repr=False)
    threshold: float | None = None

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
        from .plots import clouds

        return clouds.draw_slice(self, ax, components, loops)

    def plot_diagram(self, ax: Axes | None = None) -> Axes:
        """Draw the persistence diagram: death against birth."""
        from .plots import bars

        return bars.draw_diagram(self, ax)

    def plot_barcode(self, ax: Axes | None = None, *, top: int = 20) -> Axes:
        """Draw the `top` longest bars of each degree."""
        from .plots import bars

        return bars.draw_barcode(self, ax, top)


def persistence(
    points: Any,
    *,
    top: int = 5,
    entry: ArrayLike | None = None,
    sample_dim: str | None = None,
    workers: int | None = None,
    max_memory: int | str | None = None,
    progress: bool | None = None,
) -> Slice:
    """Compute the exact persistence of one cloud, as given: no scaling, no density.

    Parameters
    ----------
    points : array-like, DataFrame, DataArray or Dataset
        One row a sample, with no missing value.
    top : int
        How many components get their members, and how many loops a cycle.
    entry : array-like, optional
        The scale at which each row enters. An edge then enters once it is within
        the scale and both its ends are in, and the later-born component dies.
    sample_dim : str, optional
        The dimension of an xarray input that holds the samples.
    workers : int, optional
        How many cores to use. By default, all that the process may.
    max_memory : int or str, optional
        Bytes, or a size such as "4GB". By default, what the system allows.
    progress : bool, optional
        Whether to show a bar. By default, on long work in a terminal or notebook.

    Examples
    --------
    >>> square = [[0, 0], [0, 1], [1, 1], [1, 0]]
    >>> persistence(square).h1
    array([[1.        , 1.41421356]])
    """
    given = samples(points, sample_dim)
    values = given.values()
    times = (
        None
        if entry is None
        else _abi.array(one_a_row("entry", given.rows.align(entry, "entry"), len(values)))
    )
    runner = Runner(workers, max_memory, progress)
    with runner.run("persistence", _abi.matrix(values), times, whole("top", top), 0) as job:
        bars = read_bars(job)
    axes = tuple(given.columns.names()[:3]) if given.columns.coords else ()
    return Slice(*bars, frozen(np.arange(len(values))), frozen(values[:, :3].copy()), axes)


def one_a_row(name: str, values: Any, rows: int) -> Floats:
    array: Floats = np.ma.filled(np.ma.asanyarray(values, float), np.nan)
    if array.size != rows:
        raise ValueError(f"{name} has {array.size} values for {rows} rows; give one value a row")
    return np.asarray(array).ravel()


def read_bars(
    source: Arrays, part: int = 0, rows: Integers | None = None
) -> tuple[Floats, Floats, Integers, list[Component], list[Loop]]:
    """Read the leading fields of a Slice. `rows` maps Go's row numbers to the caller's."""
    h0, h1 = source.floats("h0", part).reshape(-1, 2), source.floats("h1", part).reshape(-1, 2)
    sizes, members = source.integers("h0_sizes", part), renumber(source.integers("members", part), rows)
    components = [Component(*h0[i].tolist(), m) for i, m in enumerate(cut(members, sizes))]  # type: ignore[call-arg]
    loops = [Loop(*h1[i].tolist(), p) for i, p in enumerate(read_parts(source, part, rows))]  # type: ignore[call-arg]
    return h0, h1, sizes, components, loops


def read_parts(source: Arrays, part: int, rows: Integers | None) -> list[list[Integers]]:
    cycles = cut(renumber(source.integers("cycles", part), rows), source.integers("cycle_lengths", part))
    return cut(cycles, source.integers("loop_parts", part))


def pack_parts(loops: Sequence[Loop]) -> dict[str, Integers]:
    """The inverse of read_parts."""
    cycles = [cycle for loop in loops for cycle in loop.parts]
    return {
        "cycles": join(cycles),
        "cycle_lengths": np.array([len(cycle) for cycle in cycles], np.int64),
        "loop_parts": np.array([len(loop.parts) for loop in loops], np.int64),
    }


def own_sizes(components: Sequence[Component]) -> list[int]:
    """The size of each component, less the rows of later ones that nest in it."""
    rows = join([c.members for c in reversed(components)])
    owners = np.repeat(np.arange(len(components))[::-1], [c.size for c in reversed(components)])
    return np.bincount(owners[np.unique(rows, return_index=True)[1]], minlength=len(components)).tolist()  # type: ignore[no-any-return]


def renumber(numbers: Integers, rows: Integers | None) -> Integers:
    return numbers if rows is None else frozen(rows[numbers])


def cut(values: Cuttable, lengths: Integers) -> list[Cuttable]:
    """Split values into consecutive pieces, for as long as they last."""
    pieces, start = [], 0
    for length in lengths:
        if start == len(values):
            break
        pieces.append(values[start : (start := start + int(length))])
    return pieces


def join(pieces: Sequence[Integers]) -> Integers:
    return np.concatenate([np.empty(0, np.int64), *pieces])
