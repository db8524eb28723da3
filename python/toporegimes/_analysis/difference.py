"""Whether regimes' statistics differ between two records."""

from typing import Any

import numpy as np
import xarray as xr
from scipy.special import stdtr

from .._results.labels import partition
from .._results.partition import Partition
from .._results.uncertainty import Estimate, estimates
from .._types import Floats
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
        and so on; and its `match` in the other, with NaN throughout if it has none.
        Each p-value stands alone: of twenty, one falls under 0.05 by chance.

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
    if p.projection and q.projection:
        names, match = list(p.names), compare(p, q)["match"].values.tolist()
    else:
        require_alike(p, q)
        names = match = list(max(p.names, q.names, key=len))
    (before, ours), (after, theirs) = _estimates(p, names, block), _estimates(q, match, block)
    out = xr.Dataset(coords={"regime": names}, attrs={"resampled": f"{ours} and {theirs}"})
    for name, a in before.items():
        out[name] = "regime", (after[name].value - a.value)[:-1]
        out[f"{name}_p"] = "regime", _welch(a, after[name])[:-1]
    matched = xr.DataArray([name not in (-1, "") for name in match], dims="regime")
    return out.where(matched).assign(match=("regime", match))


def _estimates(p: Partition, names: list[Any], block: Any) -> tuple[dict[str, Estimate], str]:
    """For each of the names, and last for all the other regimes together."""
    places = [names.index(name) if name in names else len(names) for name in p.names]
    return estimates(np.array([*places, -1])[p.row_labels], p.layout, len(names) + 1, block)


def _welch(a: Estimate, b: Estimate) -> Floats:
    """The p-value of Welch's t test, which lets the two variances differ."""
    change, variance = b.scale.onto(b.value) - a.scale.onto(a.value), a.variance + b.variance
    with np.errstate(invalid="ignore", divide="ignore"):
        freedom = variance**2 / (a.variance**2 / a.freedom + b.variance**2 / b.freedom)
        p = 2 * stdtr(freedom, -np.abs(change) / np.sqrt(variance))
    return np.asarray(np.where(variance == 0, change == 0, p))
