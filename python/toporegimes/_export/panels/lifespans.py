"""How long the components and loops of each slice live."""

from typing import Any

import numpy as np

from ..._engine.settings import least_component
from ..._results.bifiltration import Bifiltration
from ..._results.regimes import Regimes
from ..._types import Floats
from ..palette import GREY, INK, SLATE, colour
from ..views import listed, name_view
from .marks import Axis, Dots, Line, Mark, Panel, extent, round_values
from .slices import kept

_SHOWN = 5  # bars of each degree at each threshold, as in the paper
_PAPER_SIZE = 4  # the least component that the paper counts
_KINDS: tuple[tuple[str, Any], ...] = (("component", "dot"), ("loop", "triangle"))  # with their symbols


def unjudged(b: Bifiltration) -> Panel:
    """The paper's figure."""
    shown = max(_SHOWN, b.method.top)
    sizes = np.concatenate([s.h0_sizes[1:shown] for s in b])
    splits, loops = _points(b, 0, [s.h0[1:shown] for s in b]), _points(b, 1, [s.h1[:shown] for s in b])
    top = 1.12 * (np.vstack([splits, loops])[:, 1].max(initial=0) or 1)
    lasting = _points(b, 0, [np.array([[0, top]])] * len(b))
    marks: list[Mark] = [
        Dots(np.vstack([splits[sizes >= _PAPER_SIZE], lasting]), INK, "component"),
        Dots(splits[sizes < _PAPER_SIZE], GREY, "component of up to 3 rows", "star"),
        Dots(loops, SLATE, "loop", "triangle"),
    ]
    return Panel("", (_across(b), Axis("lifespan", (0, 1.04 * top), _ticks(0.94 * top) | {top: "∞"})), marks)


def judged(r: Regimes) -> Panel:
    """The bars that the test weighs, with its noise levels if it needed them, and what it found."""
    b, levels = r.bifiltration, _levels(r)
    marks: list[Mark] = []
    rings, refused, heights = [], [], []
    for degree, (kind, symbol) in enumerate(_KINDS):
        seen = [
            [(bar.birth, bar.death) for bar in r.found.sightings[degree] if bar.slice == i]
            for i in range(len(b))
        ]
        bars = [_tested(r, i, degree, seen[i]) for i in range(len(b))]
        points = _points(b, degree, bars)
        marks.append(Dots(points, (SLATE, GREY)[degree], kind, symbol))
        rings.append(_points(b, degree, seen))
        heights += points[:, 1].tolist()
        if levels is not None:
            line = np.column_stack([b.thresholds, np.where(np.isfinite(levels), levels, np.nan)[:, degree]])
            marks.append(Line(line, (SLATE, GREY)[degree], f"noise: {kind}s", "dot" if degree else "dash"))
            heights.append(np.median(np.nan_to_num(line[:, 1])))
            above = [
                [x for x in bars[i] if x[1] - x[0] > levels[i, degree] and x not in seen[i]]
                for i in range(len(b))
            ]
            refused.append(_points(b, degree, above))
    if len(ringed := np.vstack(rings)):
        marks.append(Dots(ringed, INK, "significant", "ring", 13))
    if sum(map(len, refused)):
        marks.append(Dots(np.vstack(refused), INK, "outlives noise, but fails the other checks", "cross", 9))
    top = 1.1 * (max(heights, default=0) or 1)
    reported, strips = _reported(r, top)
    ticks = _ticks(top) | ({float(np.mean(strips)): "in a view"} if strips else {})
    up = Axis("lifespan", (0, max([top, *strips]) + 0.04 * top), ticks)
    return Panel("How long components and loops live", (_across(b), up), marks + reported, _reading(r))


def _levels(r: Regimes) -> Floats | None:
    """The noise levels, if the test used them. A ranking of the user's own is saved with levels in any case."""
    own = callable(density := r.bifiltration.method.density) or isinstance(density, np.ndarray)
    weighed = any(candidate.view is None for candidate in r.found.candidates)
    return r.found.levels if weighed or not own else None


def _tested(r: Regimes, i: int, degree: int, seen: list[tuple[float, float]]) -> list[tuple[float, float]]:
    """A slice's longest bars that are large enough to count, with any other that is significant."""
    s = r.bifiltration[r.bifiltration.thresholds[i]]
    least = _PAPER_SIZE if r.test.null == "paper" else least_component(len(s.rows))
    bars = s.h1 if degree else s.h0[1:][s.h0_sizes[1:] >= least]
    return sorted({*map(tuple, bars[: max(_SHOWN, r.bifiltration.method.top)].tolist()), *seen})


def _reported(r: Regimes, top: float) -> tuple[list[Mark], list[float]]:
    """Each regime in its colour, and the heights of those that belong to no slice, which go above `top`."""
    marks: list[Mark] = []
    strips: list[float] = []
    names = [f"regime {k}" for k in range(len(r.components))] + [f"loop {k}" for k in range(len(r.loops))]
    for k, (f, name) in enumerate(zip(r.found.features, names, strict=True)):
        if f.view is not None:
            strips.append(top * (1.06 + len(strips) * min(0.04, 0.5 / len(names))))
            marks.append(
                Line(np.array([[f.first, strips[-1]], [f.last, strips[-1]]]), colour(k), name, width=4)
            )
            continue
        degree = int(bool(f.cycles))
        point = [f.threshold + _nudge(r.bifiltration, degree), min(f.death - f.birth, top)]
        # The two sides of a split share one bar, so the later is drawn inside the earlier.
        sharing = sum((g.slice, g.death) == (f.slice, f.death) for g in r.found.features[:k])
        marks.append(Dots(np.array([point]), colour(k), name, _KINDS[degree][1], 10 / (1 + sharing)))
    return marks, strips


def _reading(r: Regimes) -> str:
    names = r.bifiltration.projection.axes()
    views = list(dict.fromkeys(name_view(f.view, names) for f in r.found.features if f.view is not None))
    notes = []
    if views:
        notes.append(f"The evidence for the bars at the top lies {listed(views)}, not in these lifespans.")
    if _levels(r) is None and any(r.found.sightings):
        notes.append("The evidence for what is ringed is its dip in density.")
    if _levels(r) is None:
        notes.append("The verdict needed no noise level.")
    if not r.significant:
        notes.append("Nothing is significant.")
    small = "fewer than 4 rows" if r.test.null == "paper" else "under 1% of the rows"
    return " ".join([*notes, f"Components with {small} are neither tested nor drawn."])


def _nudge(b: Bifiltration, degree: int) -> float:
    """Components go to the left of their threshold, and loops to the right."""
    return float(0.09 * np.diff(b.thresholds, prepend=0).min() * (2 * degree - 1))


def _points(b: Bifiltration, degree: int, bars: list[Any]) -> Floats:
    """The threshold and lifespan of each bar, given the births and deaths in each slice."""
    nudge = _nudge(b, degree)
    pairs = [
        (t + nudge, death - birth) for t, own in zip(b.thresholds, bars, strict=True) for birth, death in own
    ]
    return np.reshape(pairs, (-1, 2))


def _across(b: Bifiltration) -> Axis:
    ticks = {t: f"{t:g}" for t in b.thresholds} if len(b) <= 12 else None
    return Axis(
        f"{kept(b)} part of the data kept (%)", extent(np.array([0, *b.thresholds, 100]), 0.04), ticks
    )


def _ticks(top: float) -> dict[float, str]:
    return {tick: f"{tick:g}" for tick in round_values(0, top, 6).tolist() if tick <= top}
