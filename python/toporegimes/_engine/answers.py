"""What Go's calls return. Rows are numbered among those that it was given."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

from .._types import Floats, Integers, cut, join, lengths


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


class Verdict(NamedTuple):
    """Sightings and features are listed by degree. A feature has its best bar, and its first and last slices."""

    levels: Floats
    sightings: list[list[Sighting]]
    features: list[list[tuple[Sighting, int, int]]]
    members: list[Integers]
    loops: list[list[Integers]]
    core: Integers
    labels: Integers


def unpack_sightings(table: Floats) -> list[Sighting]:
    return [Sighting(int(i), *measures) for i, *measures in table.reshape(-1, 5).tolist()]


def unpack_features(table: Floats) -> list[tuple[Sighting, int, int]]:
    return [(Sighting(int(i), *bar), int(j), int(k)) for i, *bar, j, k in table.reshape(-1, 7).tolist()]


def unpack_loops(read: Callable[[str], Integers]) -> list[list[Integers]]:
    return cut(cut(read("cycles"), read("cycle_lengths")), read("loop_parts"))


def pack_loops(loops: Sequence[list[Integers]]) -> dict[str, Integers]:
    cycles = [cycle for parts in loops for cycle in parts]
    return {"cycles": join(cycles), "cycle_lengths": lengths(cycles), "loop_parts": lengths(loops)}
