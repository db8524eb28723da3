"""Matching the regimes of two results."""

import numpy as np
import xarray as xr

from .._data.grid import area_weights
from .._results.regimes import Regimes
from .._types import require


def compare(reference: Regimes, other: Regimes) -> xr.Dataset:
    """Match each regime of `reference` with one of `other`, such as a model's with reanalysis.

    A regime's pattern is its `composite()`: its mean anomaly, rebuilt from the EOFs
    if there are any. Regimes are paired so that the patterns' correlations have the
    greatest sum. The correlation is uncentred, as for anomalies, and area-weighted;
    without EOFs, each column is in units of the reference's scale.

    Returns
    -------
    Dataset
        For each `regime` of the reference: its `match` in the other, or -1; their
        pattern `correlation`; the `occurrence` of each, and the `difference`, other
        less reference. `correlations` has every pair.
    """
    if not (reference.significant and other.significant):
        which = "other result" if reference.significant else "reference"
        raise ValueError(f"the {which} has no regimes to match; use predict to label one with the other's")
    projection = reference.bifiltration.projection
    ours, theirs = (r.composite().values.reshape(r.count, -1) for r in (reference, other))
    theirs = theirs[:, projection.match(other.bifiltration.projection.columns)]
    weights = area_weights(projection.columns)
    if projection.basis is None and len(projection.columns.dims) < 2:
        weights[projection.kept] /= projection.scale
    shared = ~np.isnan(ours[0] + theirs[0])
    ours, theirs = ((p * weights)[:, shared] for p in (ours, theirs))
    table = ours @ theirs.T / np.outer(np.linalg.norm(ours, axis=1), np.linalg.norm(theirs, axis=1))

    matched, partners = require("scipy.optimize", "climate").linear_sum_assignment(np.nan_to_num(table), True)
    match = np.full(reference.count, -1)
    match[matched] = partners
    own, others = reference.occurrence().values, np.where(match < 0, np.nan, other.occurrence().values[match])
    by_regime = {
        "match": match,
        "correlation": np.where(match < 0, np.nan, table[np.arange(len(match)), match]),
        "occurrence": own,
        "other_occurrence": others,
        "difference": others - own,
    }
    return xr.Dataset(
        {name: ("regime", values) for name, values in by_regime.items()}
        | {"correlations": (("regime", "other_regime"), table)},
        {"regime": np.arange(reference.count), "other_regime": np.arange(other.count)},
    )
