"""All the panels of one result. The summary figure and the explorer are both drawn from this."""

import contextlib
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple, Self, TypeGuard

import numpy as np
import xarray as xr

from .._results.composite_test import means_and_marks
from .._results.partition import Partition
from .._results.regimes import Regimes
from .._types import Floats
from . import partitions, verdict
from .panels import evidence, history, lifespans, phases
from .panels.composites import composites
from .panels.marks import Panel
from .panels.rows import SHARE, SPREAD, Row
from .panels.slices import Cloud


class Means(NamedTuple):
    """A composite or None, and where it is significant if it was tested."""

    values: Any
    marked: Any = None


def regime_means(p: Partition, field: Any, fdr: float | None) -> Means:
    if fdr is None:
        return Means(_described(p, field, p.composite(field)))
    means, marked = means_and_marks(p.composite_test(field, fdr=fdr))
    return Means(
        means.rename(getattr(field, "name", None)) if isinstance(means, xr.DataArray) else means, marked
    )


def core_means(r: Regimes, cores: Partition, field: Any, fdr: float | None) -> Means:
    """The means of the cores, under the shares of the whole regimes."""
    means = regime_means(cores, field, fdr)
    return means._replace(values=means.values.assign_coords({SHARE: r.occurrence()}))


def _described(p: Partition, field: Any, means: Any) -> Any:
    """Give the anomalies of the analysed data its units and, in a table, each column's spread."""
    if field is not None or p.points is None or p.projection is None or isinstance(means, xr.Dataset):
        return means
    if p.projection.basis is None and means.ndim == 2:
        spread = p.projection.spread(np.nanstd(p.points, axis=0) * p.projection.scale)
        means = means.assign_coords({SPREAD: (means.dims[1], spread)})
    return means.assign_attrs(units=p.projection.columns.attrs.get("units", ""))


def _is_lone_loop(p: Partition) -> TypeGuard[Regimes]:
    """Such a regime holds every row, so that its mean and its history say nothing."""
    return isinstance(p, Regimes) and p.count == 1


def telling_means(p: Partition, field: Any, fdr: float | None) -> Means:
    """By regime, if there is anything to average; but by phase for a lone loop."""
    if not p.count or (field is None and p.points is None):
        return Means(None)
    if _is_lone_loop(p) and phases.phased(p):
        return Means(_described(p, field, p.phase_composite(field, phases.BINS)))
    return regime_means(p, field, fdr)


@dataclass
class Sheet:
    """A field is empty where the result has no such thing."""

    headline: str
    basis: str
    frames: Sequence[Floats] = ()  # of the evidence
    evidence: Sequence[Panel] = ()
    lifespans: Sequence[Panel] = ()
    composites: Sequence[Row] = ()
    history: Sequence[Panel] = ()  # the timeline and the occurrence
    transitions: Sequence[Panel] = ()
    phases: Sequence[list[Panel]] = ()  # by loop

    @classmethod
    def of(cls, p: Partition, means: Means, *, plain: bool = False) -> Self:
        """`plain` is as for `Map.of`."""
        if isinstance(p, Regimes):
            sheet = cls(verdict.headline(p), verdict.basis(p))
        else:
            sheet = cls(partitions.heading(p), partitions.basis(p))
        if p.points is not None:
            sheet.frames = evidence.views(p)
            sheet.evidence = evidence.evidence(p, sheet.frames)
        if means.values is not None:
            sheet.composites = composites(*means, plain=plain)
        if p.count and not _is_lone_loop(p):
            sheet.history = [history.timeline(p), history.occurrence(p)]
            with contextlib.suppress(ValueError):  # rows that are out of order have no transitions
                sheet.transitions = [history.transitions(p)]
        if isinstance(p, Regimes):
            cloud = Cloud.framed(sheet.frames[-1], p.bifiltration.points, p.bifiltration.projection)
            sheet.lifespans = [lifespans.judged(p)]
            sheet.phases = [phases.cycle(p, k, cloud) for k in phases.phased(p)]
        return sheet
