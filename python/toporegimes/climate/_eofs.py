"""Area-weighted empirical orthogonal functions."""

from dataclasses import dataclass, field
from typing import Any

import numpy as np
import xarray as xr

from .._data.eofs import decompose
from .._data.layout import Layout
from .._data.projection import Projection
from .._data.samples import samples
from .._data.variables import noting
from .._types import Floats, Immutable, whole


@dataclass(frozen=True, eq=False)
class EOFs(Immutable):
    """The leading modes of a field.

    Attributes
    ----------
    patterns : DataArray, or Dataset for several variables
        Unit eigenvectors of the area-weighted covariance, each with its largest
        loading positive, and NaN in cells that are left out.
    pcs : DataArray
        The principal components, unscaled; NaN at times with a missing cell.
    variance_fraction : DataArray
    """

    projection: Projection = field(repr=False)
    scores: Floats = field(repr=False)
    variance_fraction: xr.DataArray
    _rows: Layout = field(repr=False)

    @property
    def patterns(self) -> Any:
        return self.projection.patterns()

    @property
    def pcs(self) -> xr.DataArray:
        return noting(self._label(self.scores, self._rows), self.projection.left_out())

    def project(
        self, new: Any, *, sample_dim: str | None = None, member_dim: str | None = None
    ) -> xr.DataArray:
        """Return the principal components of new data on the same grid."""
        given = samples(new, sample_dim, member_dim)
        return self._label(self.projection.apply(given), given.rows)

    def _label(self, scores: Floats, rows: Layout) -> xr.DataArray:
        return (
            rows.array(scores.T, "pcs", ("mode",))
            .assign_coords(mode=self.variance_fraction["mode"].values)
            .transpose(..., "mode")
        )


def eofs(field: Any, k: int, *, sample_dim: str | None = None, member_dim: str | None = None) -> EOFs:
    """Find the `k` leading EOFs, with each cell weighted by the root of its area.

    The variables of a Dataset, which may be fields on any grids and indices, are each
    scaled to a total variance of one, and share their EOFs.

    Ensemble members are pooled. Cells that are always masked or would cost many times,
    and then times with a missing cell, are left out; `pcs.attrs["left_out"]` counts the cells.
    """
    given, k = samples(field, sample_dim, member_dim), whole("k", k, 1)
    projection, scores, shares = decompose(given, k)
    fractions = xr.DataArray(shares, {"mode": np.arange(1, k + 1)}, name="variance_fraction")
    return EOFs(projection, scores, fractions, given.rows)
