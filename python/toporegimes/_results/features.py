"""Significant components and loops, with the evidence for them."""

from dataclasses import dataclass
from typing import Any

from .._engine.answers import Feature, Phase
from .._types import Floats
from .slice import Component, Loop


@dataclass(frozen=True, eq=False, kw_only=True)
class Evidence:
    view: Floats | None
    threshold: float
    thresholds: tuple[float, float]
    p_value: float
    dip: float
    depth: float


@dataclass(frozen=True, eq=False, repr=False)
class RegimeComponent(Component, Evidence):
    """A significant peak of the density. Its `members` are its core.

    Attributes
    ----------
    view : ndarray of shape (1 or 2, d), or None
        Where it shows best: ``bifiltration.points @ view.T``, or the full space.
    lifespan : float
        The width of the gap round it there, among the densest `threshold` % of the rows.
    thresholds : (float, float)
        The range of such percentages over which it stands apart.
    p_value : float
        It allows for every view and threshold that was searched.
    dip, depth : float
        The fall in density from its peak to its pass: in standard errors, and as a part of the peak.
    """


@dataclass(frozen=True, eq=False, repr=False)
class RegimeLoop(Loop, Evidence):
    """A significant Loop, with the attributes of a RegimeComponent. Its dip is from its rim to its hole.

    Its `cycle` is in the direction of rising phase, which is that of travel if there is one.

    Attributes
    ----------
    turns : float
        How often the record goes round it. This and the rest are NaN where the flow does not go round.
    period : float
        The time steps for each turn. No step across a gap or between members counts.
    period_interval : (float, float)
        It holds the true period 95 % of the time.
    """

    turns: float
    period: float
    period_interval: tuple[float, float]


def described(features: list[Feature], phases: list[Phase]) -> tuple[list[RegimeComponent], list[RegimeLoop]]:
    def evidence(f: Feature) -> dict[str, Any]:
        same = {name: getattr(f, name) for name in ("view", "threshold", "p_value", "dip", "depth")}
        return same | {"thresholds": (f.first, f.last)}

    components = [RegimeComponent(f.birth, f.death, f.rows, **evidence(f)) for f in features if not f.cycles]
    return components, [
        RegimeLoop(f.birth, f.death, f.cycles, p.turns, p.period, (p.shortest, p.longest), **evidence(f))
        for f, p in zip(features[len(components) :], phases, strict=True)
    ]
