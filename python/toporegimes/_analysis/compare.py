"""Matching the regimes of two results."""

from typing import Any

import numpy as np
import pandas as pd
import xarray as xr
from scipy.optimize import linear_sum_assignment

from .._data.grid import area_weights
from .._data.projection import Projection
from .._data.rows import match_rows
from .._results.composites import mean_departures
from .._results.labels import partition
from .._results.partition import Partition
from .._types import Floats

_RELATED = (
    0.3  # the least correlation in time, of the best pair, that shows two sets of labels to share a record
)


def compare(reference: Any, other: Any, *, by: str | None = None) -> xr.Dataset:
    """Match each regime of `reference` with one of `other`, so that their correlations have the greatest sum.

    Parameters
    ----------
    reference, other : Partition, or labels as for `partition`
    by : {"pattern", "time", "name"}, optional
        "pattern" suits two records, such as a model and a reanalysis. It correlates
        the regimes' `composite()`: uncentred, as for anomalies, and area-weighted;
        without EOFs, each column is in units of the reference's scale.
        Several variables count equally, whatever their units in each record.
        "time" suits two methods on one record. It correlates being in one regime
        with being in the other, over the times that both label.
        "name" suits labels from `predict`: it pairs regimes that are called alike.
        The default is "pattern" unless one side has only labels; then it is "time"
        if the two sets of labels are related in time, and "name" if not.

    Returns
    -------
    Dataset
        For each `regime` of the reference: its `match` in the other, or -1 (among
        words, ""); their `correlation`; the `occurrence` of each, and the
        `difference`, other less reference. `correlations` has every pair. By time,
        `counts` has the rows that each pair shares, and `agreement` is the part of
        all the shared rows that lies in matched pairs. The attribute `by` says
        which way was taken.

    Examples
    --------
    >>> table = compare([0, 0, 1, 1], ["wet", "wet", "wet", "dry"])
    >>> table["match"].values.tolist(), float(table["agreement"])
    (['wet', 'dry'], 0.75)
    """
    p, q = partition(reference), partition(other)
    if not (p.count and q.count):
        which = "other result" if p.count else "reference"
        raise ValueError(f"the {which} has no regimes to match; use predict to label one with the other's")
    if by not in (None, "pattern", "time", "name"):
        raise ValueError(f"by is {by!r}; choose 'pattern', 'time' or 'name'")
    if by == "pattern" or (by is None and p.projection and q.projection):
        by, table = "pattern", _pattern_correlations(p, q)
    else:
        counts = _shared_rows(p, q)
        table = _time_correlations(counts)
        by = by or ("time" if (table >= _RELATED).any() else "name")
        if by == "time" and not counts.any():
            raise ValueError("no time has a regime in both sets of labels; give them the same times")

    if by == "name":
        require_alike(p, q)
        match = pd.Index(q.names).get_indexer(p.names)
    else:
        matched, partners = linear_sum_assignment(np.nan_to_num(table), maximize=True)
        match = np.full(p.count, -1)
        match[matched] = partners
    own, others = p.occurrence().values, np.append(q.occurrence().values, np.nan)[match]
    pairs = ("regime", "other_regime")
    out = xr.Dataset(
        {
            "match": ("regime", q.named(match)),
            "correlation": ("regime", np.where(match < 0, np.nan, table[np.arange(p.count), match])),
            "occurrence": ("regime", own),
            "other_occurrence": ("regime", others),
            "difference": ("regime", others - own),
            "correlations": (pairs, table),
        },
        {"regime": list(p.names), "other_regime": list(q.names)},
        {"by": by},
    )
    if by != "time":
        return out
    return out.assign(counts=(pairs, counts), agreement=counts[matched, partners].sum() / counts.sum())


def require_alike(p: Partition, q: Partition) -> None:
    """Regimes can be paired by name only if one side's are all among the other's."""
    if not ({*p.names} <= {*q.names} or {*q.names} <= {*p.names}):
        raise ValueError(
            f"the regimes {list(p.names)} are not the regimes {list(q.names)}; call them alike "
            "with partition(labels, names=...), or label one record with the other's predict"
        )


@np.errstate(invalid="ignore")
def _pattern_correlations(p: Partition, q: Partition) -> Floats:
    if p.projection is None or q.projection is None:
        raise ValueError("labels alone have no patterns; compare them with by='time'")
    places = p.projection.match(q.projection.columns)
    ours, theirs = _departures(p), _departures(q)[:, places]
    weights = _weights(p.projection)
    # Several variables are each put on their own record's scale, so that their units need not agree.
    ours, theirs = (
        ours * weights,
        theirs * (_weights(q.projection)[places] if p.projection.columns.parts else weights),
    )
    shared = ~np.isnan(ours[0] + theirs[0])
    ours, theirs = ours[:, shared], theirs[:, shared]
    return np.asarray(ours @ theirs.T / np.outer(*(np.linalg.norm(x, axis=1) for x in (ours, theirs))))


def _departures(p: Any) -> Floats:
    return mean_departures(p.row_labels, p.count, p.points, p.projection)


def _weights(projection: Projection) -> Floats:
    if projection.basis is not None:
        return projection.spread(projection.weights)
    weights = area_weights(projection.columns, projection.kept)
    return weights / projection.spread(projection.scale) if len(projection.columns.dims) < 2 else weights


def _shared_rows(p: Partition, q: Partition) -> Any:
    """How many times fall in each pair of regimes."""
    try:
        ours = np.append(p.row_labels, -1)[match_rows(q.layout, p.layout)]
    except ValueError:  # two different records
        ours = np.full(q.layout.size, -1)
    both = (ours >= 0) & (q.row_labels >= 0)
    return np.bincount((ours * q.count + q.row_labels)[both], minlength=p.count * q.count).reshape(
        p.count, -1
    )


@np.errstate(invalid="ignore", divide="ignore")
def _time_correlations(counts: Any) -> Floats:
    joint = counts / counts.sum()
    ours, theirs = joint.sum(axis=1), joint.sum(axis=0)
    spreads = np.outer(ours * (1 - ours), theirs * (1 - theirs))
    return np.asarray((joint - np.outer(ours, theirs)) / np.sqrt(spreads))
