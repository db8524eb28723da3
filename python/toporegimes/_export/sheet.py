"""All the panels of one result. The summary figure and the explorer are both drawn from this."""

import contextlib
from dataclasses import dataclass
from typing import Any, NamedTuple, Self

import xarray as xr

from .._results.composite_test import means_and_marks
from .._results.partition import Partition
from .._results.regimes import Regimes
from .._types import Floats
from . import partitions, verdict
from .panels import evidence, history, lifespans, phases
from .panels.composites import Row, composites
from .panels.marks import Panel
from .panels.slices import Cloud


class Means(NamedTuple):
    """A composite or None, and where it is significant if it was tested."""

    values: Any
    marked: Any = None


def regime_means(p: Partition, field: Any, fdr: float | None) -> Means:
    if fdr is None:
        return Means(_with_units(p, field, p.composite(field)))
    means, marked = means_and_marks(p.composite_test(field, fdr=fdr))
    return Means(
        means.rename(getattr(field, "name", None)) if isinstance(means, xr.DataArray) else means, marked
    )


def _with_units(p: Partition, field: Any, means: Any) -> Any:
    """The anomalies of the analysed data are in its units."""
    units = p.projection.columns.attrs.get("units") if field is None and p.projection else None
    return means.assign_attrs(units=units) if units else means


def telling_means(p: Partition, field: Any, fdr: float | None) -> Means:
    """By regime, if there is anything to average; but by phase for a lone loop, whose mean is the climate."""
    if not p.count or (field is None and p.points is None):
        return Means(None)
    if isinstance(p, Regimes) and p.count == 1 and phases.phased(p):
        return Means(_with_units(p, field, p.phase_composite(field, phases.BINS)))
    return regime_means(p, field, fdr)


@dataclass(frozen=True)
class Sheet:
    """A list is empty where the result has no such thing."""

    headline: str
    basis: str
    frames: list[Floats]  # of the evidence
    evidence: list[Panel]
    lifespans: list[Panel]
    composites: list[Row]
    history: list[Panel]  # the timeline and the occurrence
    transitions: list[Panel]
    phases: list[list[Panel]]  # for each loop, in the cloud and in time

    @classmethod
    def of(cls, p: Partition, means: Means, *, plain: bool = False) -> Self:
        frames = [] if p.points is None else evidence.views(p)
        shown = evidence.evidence(p, frames) if frames else []
        rows = composites(*means, plain=plain) if means.values is not None else []
        in_time, steps = [], []
        if p.count > isinstance(p, Regimes):  # a lone loop holds every row
            in_time = [history.timeline(p), history.occurrence(p)]
            with contextlib.suppress(ValueError):  # rows that are out of order have no transitions
                steps = [history.transitions(p)]
        if not isinstance(p, Regimes):
            return cls(
                partitions.heading(p), partitions.basis(p), frames, shown, [], rows, in_time, steps, []
            )
        cloud = Cloud.framed(frames[-1], p.bifiltration.points, p.bifiltration.projection)
        cycles = [[phases.in_cloud(p, k, cloud), phases.in_time(p, k)] for k in phases.phased(p)]
        return cls(
            verdict.headline(p),
            verdict.basis(p),
            frames,
            shown,
            [lifespans.judged(p)],
            rows,
            in_time,
            steps,
            cycles,
        )
