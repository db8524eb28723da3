"""The rows themselves: a cloud, or its densest part, with its regimes."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Self

import numpy as np

from ..._data.projection import Projection
from ..._engine.settings import least_component
from ..._results.bifiltration import Bifiltration
from ..._results.partition import Partition
from ..._results.regimes import Regimes
from ..._results.slice import Component, Loop, Slice
from ..._types import Floats, Integers, join
from ..palette import GREY, INK, UNTESTED, colour, thin
from ..provenance import plural
from . import frames
from .marks import Axis, Dots, Line, Mark, Panel, extent, joined
from .names import loop_colour, with_shares

_MOST = 20_000  # dots in a panel
_FEWEST = 200  # dots of a regime, however small its share
_NOTABLE = 1 / 3  # of the longest lifespan: an untested feature that lives as long is picked out
_SHOWING = 0.3  # a regime shows in a slice that holds this part of it
_FENCE = 0.002  # the share of rows at each end of an axis that may be wild values


@dataclass(frozen=True)
class Cloud:
    """Every row's place on two or three axes, whose limits leave out only wild values."""

    places: Floats
    axes: tuple[Axis, ...]

    @classmethod
    def of(cls, places: Floats, labels: Sequence[str]) -> Self:
        return cls(places, tuple(Axis(label, _tame(x)) for label, x in zip(labels, places.T, strict=True)))

    @classmethod
    def framed(cls, frame: Floats, points: Floats, projection: Projection) -> Self:
        return cls.of(frames.places(frame, points, projection), frames.labels(frame, projection))

    def plus(self, values: Any, label: str) -> "Cloud":
        return Cloud(np.column_stack([self.places, values]), (*self.axes, Axis(label, extent(values))))

    def beside(self, values: Any, label: str) -> "Cloud":
        """A single axis gets a second."""
        return self if self.axes[1:] else self.plus(values, label)

    def in_sight(self) -> Integers:
        least, most = np.array([axis.limits for axis in self.axes]).T
        return np.flatnonzero(((self.places >= least) & (self.places <= most)).all(axis=1))

    def dots(self, rows: Integers, shade: str, label: str = "", opacity: float = 0.6) -> Dots:
        drawn = thin(rows, max(_FEWEST, len(rows) * _MOST // len(self.places)))
        size = float(np.clip(220 / np.sqrt(len(self.places)), 2, 7))
        return Dots(self.places[drawn], shade, label, size=size, opacity=opacity)

    def regimes(self, p: Partition, rows: Integers, opacity: float = 0.6) -> list[Mark]:
        """Some rows, each in the colour of its regime."""
        of = p.row_labels[rows]
        marks: list[Mark] = [self.dots(rows[of < 0], GREY, opacity=opacity)] * bool((of < 0).any())
        return marks + [
            self.dots(rows[of == k], colour(k), name, opacity) for k, name in enumerate(with_shares(p))
        ]

    def cycle(self, loop: Loop) -> Floats:
        return joined((self.places[np.append(part, part[0])] for part in loop.parts), len(self.axes))


def _tame(values: Floats) -> tuple[float, float]:
    low, high = np.nanquantile(values, [_FENCE, 1 - _FENCE])
    return extent(values[(values >= 2 * low - high) & (values <= 2 * high - low)] if low < high else values)


def ranked_cloud(b: Bifiltration, frame: Floats | None = None) -> Cloud:
    """In a frame or else the first three columns. A single column is drawn against its density."""
    frame = frames.leading(b.points, 3) if frame is None else frames.widened(frame)
    return Cloud.framed(frame, b.points, b.projection).beside(b.row_density, "density")


def kept(b: Bifiltration) -> str:
    return "least dense" if b.method.reverse else "densest"


def heading(b: Bifiltration, threshold: float) -> str:
    return f"The {kept(b)} {threshold:g}% of the data"


def _is_seen(r: Regimes, loop: int, threshold: float) -> bool:
    """Whether a loop is significant at a threshold. One that was found in a view belongs to no slice."""
    first, last = r.loops[loop].thresholds
    return r.loops[loop].view is not None or first <= threshold <= last


def telling_slice(r: Regimes) -> int:
    """The place of the tightest slice that shows as many of the regimes as any does, and holds the cycles."""
    sizes = np.bincount(r.row_labels + 1, minlength=r.count + 1)[1:]

    def showing(threshold: float, s: Slice) -> tuple[int, bool]:
        held = np.bincount(r.row_labels[s.rows] + 1, minlength=r.count + 1)[1:] >= _SHOWING * sizes
        seen = sum(_is_seen(r, k, threshold) for k in range(len(r.loops)))
        return int(held.sum()) + seen, all(loop.threshold <= threshold for loop in r.loops)

    b = r.bifiltration
    scores = list(map(showing, b.thresholds, b))
    return scores.index(max(scores)) if r.significant else len(b) - 1


def loop_lines(r: Regimes, cloud: Cloud, threshold: float) -> list[Line]:
    """Every significant loop. One that does not show at this threshold is dotted."""
    return [
        Line(cloud.cycle(loop), loop_colour(r, k), f"loop {k}", width=2.2)
        if _is_seen(r, k, threshold)
        else Line(cloud.cycle(loop), loop_colour(r, k), f"loop {k}, seen at {loop.threshold:g}%", "dot", 1)
        for k, loop in enumerate(r.loops)
    ]


def judged_slice(r: Regimes, cloud: Cloud, threshold: float) -> Panel:
    """A slice with all that the verdict found, and nothing that it did not."""
    dots = cloud.regimes(r, r.bifiltration[threshold].rows, 0.25 if r.loops else 0.6)
    return Panel(heading(r.bifiltration, threshold), cloud.axes, [*dots, *loop_lines(r, cloud, threshold)])


def _splits(s: Slice) -> list[Component]:
    """The listed components, after the main one, that are large enough to be tested."""
    return [c for c in s.components[1:] if c.size >= least_component(len(s.rows))]


def notable(slices: Sequence[Slice]) -> float:
    return _NOTABLE * max((f.lifespan for s in slices for f in (*_splits(s), *s.loops)), default=0)


def untested_slice(
    s: Slice, cloud: Cloud, title: str, least: float, components: int | None = None, loops: int | None = None
) -> Panel:
    """A slice with its longest-lived features: so many, or else those that live for `least`."""
    lasting = [c for c in _splits(s) if c.lifespan >= least]
    pieces = s.components[: bool(lasting)] + lasting if components is None else s.components[:components]
    cycles = [loop for loop in s.loops if loop.lifespan >= least] if loops is None else s.loops[:loops]
    marks: list[Mark] = [
        cloud.dots(np.setdiff1d(s.rows, join([c.members for c in pieces])), GREY, opacity=0.4)
    ]
    for k, c in enumerate(pieces):
        own = np.setdiff1d(c.members, join([later.members for later in pieces[k + 1 :]]))
        marks.append(
            cloud.dots(own, UNTESTED[k % len(UNTESTED)], f"component {k}: {plural(len(own), 'row')}")
        )
    for k, loop in enumerate(cycles):
        label = f"loop {k}: lives {loop.lifespan:.2f}"
        marks.append(Line(cloud.cycle(loop), INK, label, ("solid", "dash", "dot")[k % 3], 1.8))
    note = "The longest-lived features, untested: noise has some too." * bool(pieces or cycles)
    return Panel(title, cloud.axes, marks, note)
