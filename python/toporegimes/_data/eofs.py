"""The one EOF routine, behind both `eofs=` and `climate.eofs`."""

from typing import Any

import numpy as np

from .._types import Floats, require
from .complete import complete_part
from .projection import Projection
from .samples import Samples

_IN_MEMORY = 2**25  # values; a lazy field no larger than this is read once, not on every pass
_EXACT = 1300  # with more rows and more columns than this, the decomposition is randomised, with a fixed seed
_NEGLIGIBLE = 1e-14  # a mode with less than this part of the first one's variance is rounding error


def decompose(given: Samples, count: int) -> tuple[Projection, Floats, Floats]:
    """The area-weighted projection on the leading EOFs, every row's scores, and each mode's share of the variance."""
    small = given.rows.size * given.columns.size <= _IN_MEMORY
    values, complete, kept = complete_part(given.values() if small else given.matrix())
    if len(complete.numbers) < 2:
        raise ValueError(
            "there are too few rows for EOFs; rows are samples, so transpose the data if need be"
        )
    weights = np.ones(kept.sum())
    if given.columns.coords:  # a plain array has no latitudes, and needs no xarray
        from .grid import area_weights

        weights = area_weights(given.columns)[kept]
    origin = np.asarray(values[0])  # sums from here keep the digits of data that lies far from zero
    with np.errstate(invalid="ignore", over="ignore"):
        centred = values - origin
        shift = np.asarray(centred.mean(axis=0))
    if not np.isfinite(shift).all():
        raise ValueError("the data holds infinity; mask those values or fill them")
    centred -= shift
    centred *= weights
    lazy = hasattr(centred, "dask")
    exact = (centred.shape[1] if lazy else min(centred.shape)) <= _EXACT
    basis, shares = (_exact if exact else _randomised)(centred, min(count, *centred.shape))
    if count > (rank := int((shares > _NEGLIGIBLE * shares[0]).sum())):
        raise ValueError(f"eofs is {count}, but must be from 1 to {rank}, the number of independent patterns")
    basis *= np.sign(basis[np.arange(count), np.abs(basis).argmax(axis=1)])[:, None]
    # Unlike BLAS, einsum treats every row alike, so that equal rows get equal scores.
    scores = np.asarray(centred @ basis.T if lazy else np.einsum("ij,kj->ik", centred, basis))
    projection = Projection(given.columns, kept, origin + shift, weights, basis, np.ones(count))
    return projection, complete.spread(scores, np.nan), shares


def _exact(centred: Any, count: int) -> tuple[Floats, Floats]:
    """From the products of the columns or, if there are fewer, of the rows."""
    if not (largest := max(float(centred.max()), -float(centred.min()))):
        raise ValueError("every column is constant, so there are no EOFs; pass data that varies")
    unit = centred / largest  # so that the products neither overflow nor vanish
    wide = len(unit) < unit.shape[1] and not hasattr(unit, "dask")
    variances, vectors = np.linalg.eigh(np.asarray(unit @ unit.T if wide else unit.T @ unit))
    leading = vectors[:, ::-1][:, :count]
    basis = np.linalg.qr(unit.T @ leading)[0] if wide else leading
    return basis.T.copy(), variances[::-1][:count] / variances.sum()


def _randomised(centred: Any, count: int) -> tuple[Floats, Floats]:
    import xarray as xr

    passes = {"n_power_iter": 4, "iterator": "QR"} if hasattr(centred, "dask") else {"n_iter": 10}
    solver = {"solver": "randomized", "solver_kwargs": {"n_oversamples": 20, **passes}, "random_state": 0}
    model = require("xeofs", "climate").single.EOF(count, center=False, check_nans=False, **solver)
    model.fit(xr.DataArray(centred, {"time": range(len(centred)), "cell": range(centred.shape[1])}), "time")
    return np.array(model.components().transpose("mode", "cell")), model.explained_variance_ratio().values
