"""Panels, and the marks that they are made of. All text is plain, and all places are in the axes' units."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any, Literal

import numpy as np

from ..._types import Floats, Integers
from ..palette import INK


@dataclass(frozen=True)
class Axis:
    label: str = ""
    limits: tuple[float, float] | None = None  # from left to right, or from bottom to top
    ticks: dict[float, str] | None = None


@dataclass(frozen=True)
class Key:
    """A colour bar: one colour between each level and the next."""

    label: str
    levels: Floats
    colours: tuple[str, ...]

    @property
    def ticks(self) -> Floats:
        """Every other level, with the middle one."""
        return self.levels[len(self.levels) // 2 % 2 :: 2]


@dataclass(frozen=True)
class Dots:
    points: Floats  # one a row
    colour: str
    label: str = ""
    symbol: Literal["dot", "ring", "star", "triangle", "cross"] = "dot"
    size: float = 6
    opacity: float = 1


@dataclass(frozen=True)
class Line:
    points: Floats  # a row of NaN lifts the pen
    colour: str
    label: str = ""
    dash: Literal["solid", "dash", "dot"] = "solid"
    width: float = 1.5


@dataclass(frozen=True)
class Area:
    points: Floats  # its outline; a row of NaN starts another
    colour: str
    label: str = ""
    opacity: float = 1


@dataclass(frozen=True)
class Text:
    point: Floats
    text: str
    colour: str = INK
    ground: str = ""  # the colour of a box behind it


@dataclass(frozen=True)
class Cells:
    """Unit squares, centred on (column, line) of `codes`."""

    codes: Integers  # places in `colours`, or -1 for none
    colours: tuple[str, ...]
    labels: tuple[str, ...] = ()  # of the colours
    rows: Integers | None = None  # the row of the data that each stands for, or -1


@dataclass(frozen=True)
class Contours:
    """Filled contours on a mesh, which may be bent."""

    x: Floats
    y: Floats
    values: Floats
    key: Key
    stipple: Floats  # the places that are significant
    stipple_size: float


Mark = Dots | Line | Area | Text | Cells | Contours


@dataclass(frozen=True)
class Panel:
    title: str
    axes: tuple[Axis, ...]  # two, or three
    marks: list[Mark]  # from the back to the front
    note: str = ""  # how to read it
    colour: str = ""  # of the one regime that it is about
    key: Key | None = None
    aspect: float | None = None  # the length of a unit up, over that of a unit across
    framed: bool = True


def joined(pieces: Iterable[Any], axes: int = 2) -> Floats:
    """Several lines or outlines as one."""
    gap = np.full((1, axes), np.nan)
    return np.vstack([gap[:0], *(part for piece in pieces for part in (piece, gap))])


def pieces(points: Floats) -> list[Floats]:
    """The inverse of `joined`."""
    return [points[start:end] for start, end in runs(~np.isnan(points[:, 0]))]


def runs(chosen: Any) -> Integers:
    """The start and end of each stretch of true values."""
    return np.flatnonzero(np.diff(chosen, prepend=False, append=False)).reshape(-1, 2)


def band(x: Any, low: Any, high: Any) -> Floats:
    """The outline of all that lies between two curves."""
    x, low, high = np.broadcast_arrays(x, low, high)
    return np.column_stack([np.append(x, x[::-1]), np.append(high, low[::-1])])


def round_values(least: float, most: float, count: int) -> Floats:
    """Up to `count` steps of a round size that cover a range."""
    from matplotlib.ticker import MaxNLocator

    return np.asarray(MaxNLocator(count, steps=[1, 2, 2.5, 5, 10]).tick_values(least, most))


def extent(values: Any, margin: float = 0.05) -> tuple[float, float]:
    """Limits that leave some room round values."""
    finite = np.asarray(values, float)[np.isfinite(values)]
    least, most = (finite.min(), finite.max()) if finite.size else (0, 0)
    room = margin * (most - least) if most > least else 1
    return float(least - room), float(most + room)
