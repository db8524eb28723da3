"""Area-weighted empirical orthogonal functions, through xeofs."""

from dataclasses import dataclass, field
from typing import Any

import numpy as np
import xarray as xr

from .._layout import Layout
from .._projection import Projection, complete_part
from .._samples import Samples, samples
from .._types import Floats, require, whole
from ._grid import area_weights

_IN_MEMORY = 2**25  # values; a lazy field no larger than this is read once, not on every pass
_EXACT = 2e9  # operations; a larger decomposition is randomised, with a fixed seed


@dataclass(frozen=True, eq=False)
class EOFs:
    """The leading modes of a field.

    Attributes
    ----------
    patterns : DataArray
        Unit eigenvectors of the area-weighted covariance, each with its largest
        loading positive, and NaN in cells that are always masked.
    pcs : DataArray
        The principal components, unscaled; NaN at times with a missing cell.
    variance_fraction : DataArray
    """

    projection: Projection = field(repr=False)
    scores: Floats = field(repr=False)
    variance_fraction: xr.DataArray
    _rows: Layout = field(repr=False)

    @property
    def patterns(self) -> xr.DataArray:
        return self.projection.unflatten(self.projection.basis, "mode").assign_coords(self._modes)  # type: ignore[arg-type]

    @property
    def pcs(self) -> xr.DataArray:
        return self._label(self.scores, self._rows)

    @property
    def _modes(self) -> dict[str, Any]:
        return {"mode": self.variance_fraction["mode"].values}

    def project(
        self, new: Any, *, sample_dim: str | None = None, member_dim: str | None = None
    ) -> xr.DataArray:
        """Return the principal components of new data on the same grid."""
        given = samples(new, sample_dim, member_dim)
        return self._label(self.projection.apply(given), given.rows)

    def _label(self, scores: Floats, rows: Layout) -> xr.DataArray:
        return rows.array(scores.T, "pcs", ("mode",)).assign_coords(self._modes).transpose(..., "mode")


def eofs(field: Any, k: int, *, sample_dim: str | None = None, member_dim: str | None = None) -> EOFs:
    """Find the `k` leading EOFs, with each cell weighted by the root of the cosine of its latitude.

    Ensemble members are pooled. Cells that are always masked, and then times with a
    missing cell, are left out.
    """
    return decompose(samples(field, sample_dim, member_dim), whole("k", k, 1))


def decompose(given: Samples, count: int) -> EOFs:
    xeofs = require("xeofs", "climate")
    values = given.values() if given.rows.size * given.columns.size <= _IN_MEMORY else given.matrix()
    complete, kept = complete_part(values)
    if count > (most := min(complete.sum() - 1, kept.sum())):
        raise ValueError(
            f"eofs is {count}, but {complete.sum()} times of {kept.sum()} cells have at most {most}"
        )
    values = values if complete.all() else values[complete]
    values = values if kept.all() else values[:, kept]
    mean, weights = np.asarray(values.mean(axis=0)), area_weights(given.columns)[kept]
    if not np.isfinite(mean).all():
        raise ValueError("the field holds infinity; mask those values or fill them")
    centred = (values - mean) * weights

    if hasattr(centred, "dask"):
        options = {
            "solver": "randomized",
            "solver_kwargs": {"n_power_iter": 4, "n_oversamples": 20, "iterator": "QR"},
        }
    elif centred.size * min(centred.shape) <= _EXACT:
        options = {"solver": "full", "solver_kwargs": {"full_matrices": False}}
    else:
        options = {"solver": "randomized", "solver_kwargs": {"n_iter": 10, "n_oversamples": 20}}
    model = xeofs.single.EOF(count, center=False, check_nans=False, random_state=0, **options)
    matrix = xr.DataArray(centred, {"time": np.arange(len(centred)), "cell": np.arange(len(mean))})
    model.fit(matrix, "time")
    fractions = model.explained_variance_ratio()
    if not fractions.values[-1] > 1e-14:
        raise ValueError(f"the field has fewer than {count} independent patterns; ask for fewer EOFs")

    basis = np.array(model.components().transpose("mode", "cell"))
    basis *= np.sign(basis[np.arange(count), np.abs(basis).argmax(axis=1)])[:, None]
    scores = np.full((given.rows.size, count), np.nan)
    scores[complete] = np.asarray(centred @ basis.T)
    fractions = xr.DataArray(fractions.values, {"mode": np.arange(1, count + 1)}, name="variance_fraction")
    return EOFs(
        Projection(given.columns, kept, mean, weights, basis, np.ones(count)), scores, fractions, given.rows
    )
