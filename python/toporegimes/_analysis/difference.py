"""Whether regimes' statistics differ between two records."""

from typing import Any

import numpy as np
import pandas as pd
import xarray as xr
from scipy.special import stdtr

from .._results.labels import partition
from .._results.partition import Partition
from .._results.uncertainty import Estimate, estimates
from .._types import Floats, Integers
from .compare import compare, require_alike


def difference(reference: Any, other: Any, *, block: Any = None) -> xr.Dataset:
    """Test whether regimes differ between two independent records: two periods, or a model and observations.

    It is best to label both records with one set of regimes, by `predict`; they are
    then paired by name. Regimes that were found apart are paired by `compare`, and
    the test takes the two sets as given.

    Parameters
    ----------
    reference, other : Partition, or labels as for `partition`
    block : optional
        What to resample in each; see `Partition.intervals`.

    Returns
    -------
    Dataset
        For each `regime`, the change in `occurrence`, `residence` and `persistence`,
        other less reference, and the two-sided p-value of each, as `occurrence_p`
        and so on. Each p-value stands alone: of twenty, one falls under 0.05 by chance.

    Examples
    --------
    >>> rng = np.random.default_rng(0)
    >>> change = difference(rng.random(4000) < 0.3, rng.random(4000) < 0.4).sel(regime=1)
    >>> round(float(change.occurrence), 1), bool(change.occurrence_p < 0.01)
    (0.1, True)
    """
    p, q = partition(reference), partition(other)
    if not (p.count and q.count):
        raise ValueError("one record has no regimes; use predict to label it with the other's")
    names, partners = _paired(p, q)
    count = max(len(names), *partners + 1)
    ours, theirs = (
        estimates(np.append(places, -1)[r.row_labels], r.layout, count, block)
        for r, places in ((p, pd.Index(names).get_indexer(p.names)), (q, partners))
    )
    out = xr.Dataset(coords={"regime": list(names)}, attrs={"resampled": f"{ours[1]} and {theirs[1]}"})
    paired = np.isin(np.arange(len(names)), partners) | (q.points is None or p.points is None)
    for name, before in ours[0].items():
        after = theirs[0][name]
        for key, values in ((name, after.value - before.value), (f"{name}_p", _welch(before, after))):
            out[key] = "regime", np.where(paired, values[: len(names)], np.nan)
    return out


def _paired(p: Partition, q: Partition) -> tuple[tuple[Any, ...], Integers]:
    """The regimes to report, and the place among them of each of q's. One with no partner comes after them."""
    if p.points is not None and q.points is not None:
        partners = pd.Index(compare(p, q)["match"].values).get_indexer_for(q.names)
        return p.names, np.where(partners < 0, p.count, partners)
    require_alike(p, q)
    names = q.names if q.count > p.count else p.names
    return names, pd.Index(names).get_indexer(q.names)


def _welch(a: Estimate, b: Estimate) -> Floats:
    """The p-value of Welch's t test, which lets the two variances differ."""
    change, variance = b.scale.onto(b.value) - a.scale.onto(a.value), a.variance + b.variance
    with np.errstate(invalid="ignore", divide="ignore"):
        freedom = variance**2 / (a.variance**2 / a.freedom + b.variance**2 / b.freedom)
        p = 2 * stdtr(freedom, -np.abs(change) / np.sqrt(variance))
    return np.asarray(np.where(variance == 0, change == 0, p))
