"""What Go's calls return. Rows are numbered among those that it was given."""

from collections.abc import Callable, Sequence
from functools import partial
from itertools import pairwise
from typing import Any, NamedTuple, Self

import numpy as np

from .._types import Floats, Integers, cut, join, lengths
from .job import Job

# The columns of tables that hold integers.
WHOLE = {"slice", "degree", "reason", "rows", "row_counts", "view_sizes", "cycles", "cycle_lengths", "parts"}


class Bars(NamedTuple):
    """The persistence of one cloud, with the rows of its top components and the cycles of its top loops."""

    h0: Floats
    h1: Floats
    h0_sizes: Integers
    members: list[Integers]
    loops: list[list[Integers]]


class Slices(NamedTuple):
    """Slice i is the first sizes[i] rows of the ranking."""

    points: Floats
    density: Floats
    approximate: bool
    ranking: Integers
    sizes: Integers
    bars: list[Bars]


class Sighting(NamedTuple):
    """A significant bar of one slice."""

    slice: int
    birth: float
    death: float
    p_value: float
    dip: float


class Feature(NamedTuple):
    """A regime. It is a loop if it has cycles."""

    slice: int  # -1 in a view
    birth: float
    death: float
    p_value: float
    dip: float
    depth: float
    threshold: float
    first: float
    last: float
    view: Floats | None
    rows: Integers  # a component's core, or the rows among which a loop was found
    cycles: list[Integers]


class Candidate(NamedTuple):
    """A peak or a hole that was tested."""

    degree: int
    reason: int  # a place in REASONS
    share: float
    dip: float
    depth: float
    p_value: float
    turns: float
    view: Floats | None
    rows: Integers  # those of a near miss


class Note(NamedTuple):
    """Something in a column that the test did not take for regimes."""

    kind: str  # one of GRAINS
    column: str
    value: float
    rows: int


class Phase(NamedTuple):
    """A loop as a coordinate. The first four are NaN unless the flow goes round it."""

    turns: float
    period: float  # in time steps
    shortest: float
    longest: float
    p_value: float  # of its going round; NaN if there are too few steps to tell
    angles: Floats  # by row; empty if there is a problem
    problem: str

    def checked(self) -> Self:
        if self.problem:
            raise ValueError(self.problem)
        return self

    def spread(self, over_rows: Callable[[Floats, float], Floats]) -> Self:
        return self if self.problem else self._replace(angles=over_rows(self.angles, np.nan))


PHASE_MEASURES = Phase._fields[:-2]


class Verdict(NamedTuple):
    features: list[Feature]
    phases: list[Phase]  # by loop
    candidates: list[Candidate]
    sightings: list[list[Sighting]]  # by degree
    notes: list[Note]
    core: Integers
    labels: Integers
    label_axes: Floats | None
    levels: Floats | None  # None if the lifespans of surrogates were not needed
    bar: float
    gaussian_p: float
    sensitivity: float

    def renumbered(self, renumber: Callable[[Any], Any]) -> Self:
        features = [f._replace(rows=renumber(f.rows), cycles=renumber(f.cycles)) for f in self.features]
        candidates = [c._replace(rows=renumber(c.rows)) for c in self.candidates]
        return self._replace(features=features, candidates=candidates)


def unpack_table(read: Callable[[str], Any], kind: Any, columns: int = 0) -> list[Any]:
    """Read the rows of a table, whose results are named for the fields of their kind."""

    def lists(values: Any, sizes: str) -> list[Any]:
        ends = np.cumsum(read(sizes)).tolist()
        return [values[start:end] for start, end in pairwise([0, *ends])]

    def field(name: str) -> list[Any]:
        if name == "view":
            return [as_axes(weights, columns) for weights in lists(read("views"), "view_sizes")]
        if name == "cycles":
            return lists(lists(read("cycles"), "cycle_lengths"), "parts")
        return lists(read("rows"), "row_counts") if name == "rows" else list(read(name).tolist())

    return [kind(*row) for row in zip(*map(field, kind._fields), strict=True)]


def pack_table(rows: Sequence[Any], kind: Any) -> dict[str, Any]:
    """The inverse of `unpack_table`."""
    out: dict[str, Any] = {}
    for place, name in enumerate(kind._fields):
        values = [row[place] for row in rows]
        if name == "view":
            out["views"], out["view_sizes"] = pack_views(values)
        elif name == "cycles":
            out |= pack_loops(values)
            out["parts"] = out.pop("loop_parts")
        elif name == "rows":
            out |= {"rows": join(values), "row_counts": lengths(values)}
        else:
            out[name] = np.array(values, np.int64 if name in WHOLE else np.float64)
    return out


def pack_views(views: Sequence[Floats | None]) -> tuple[Floats, Integers]:
    """Their weights end to end, and how many each has."""
    weights = [np.ravel(() if view is None else view) for view in views]
    return np.concatenate([[], *weights]), lengths(weights)


def by_degree(rows: list[Any], degrees: Integers) -> list[list[Any]]:
    return [[rows[i] for i in np.flatnonzero(degrees == degree)] for degree in (0, 1)]


def as_axes(weights: Floats, columns: int) -> Floats | None:
    return weights.reshape(-1, columns) if weights.size else None


def read_slices(job: Job, shape: tuple[int, ...]) -> tuple[Slices, Floats, Floats]:
    """A job's slices, and the mean and scale by which the values became their points."""
    sizes = job.integers("sizes")
    ranked = job.floats("density"), bool(job.integers("approximate")[0]), job.integers("ranking")
    bars = [read_bars(job, i) for i in range(len(sizes))]
    return (
        Slices(job.floats("points").reshape(shape), *ranked, sizes, bars),
        job.floats("mean"),
        job.floats("scale"),
    )


def read_bars(job: Job, part: int) -> Bars:
    return Bars(
        job.columns("h0_birth", "h0_death", part=part),
        job.columns("h1_birth", "h1_death", part=part),
        job.integers("h0_sizes", part),
        job.lists("members", "member_counts", part),
        unpack_loops(partial(job.integers, part=part)),
    )


def read_phases(job: Job) -> list[Phase]:
    measures = job.columns(*(f"phase_{name}" for name in PHASE_MEASURES)).tolist()
    return [
        Phase._make([*row, job.floats("phase_angles", k), job.text("phase_problem", k)])
        for k, row in enumerate(measures)
    ]


def unpack_loops(read: Callable[[str], Integers]) -> list[list[Integers]]:
    return cut(cut(read("cycles"), read("cycle_lengths")), read("loop_parts"))


def pack_loops(loops: Sequence[list[Integers]]) -> dict[str, Integers]:
    cycles = [cycle for parts in loops for cycle in parts]
    return {"cycles": join(cycles), "cycle_lengths": lengths(cycles), "loop_parts": lengths(loops)}
