"""Products with the centred and weighted data, which is never formed whole."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from .._types import Floats
from .complete import CompleteRows
from .slabs import Slabs
from .spectrum import Modes


@dataclass(frozen=True)
class Centred:
    """The centred and weighted data, with zeros for what is left out. M is it or, by columns, its transpose."""

    by_columns: bool
    complete: CompleteRows
    kept: NDArray[np.bool_]
    mean: Floats
    weights: Floats
    dtype: Any

    @np.errstate(invalid="ignore")
    def _departures(self, slab: Any, rows: Any, columns: Any) -> Any:
        out = np.subtract(slab, self.mean[columns].astype(self.dtype), dtype=self.dtype, order="C")
        if not (kept := self.kept[columns]).all():
            np.copyto(out, 0, where=~kept)
        out[~self.complete.mask[rows]] = 0
        return out

    @np.errstate(invalid="ignore", over="ignore")
    def start(self, image: Any) -> Any:
        """The first block. In extreme units the image has vanished or overflowed, and the search starts at random."""
        if not self.by_columns:
            image = image * (self.weights / self.weights.max()).astype(self.dtype)[:, None]
        largest = np.abs(image).max()
        return image / largest if 0 < largest < np.inf else np.zeros_like(image)

    def multiply(self, slabs: Slabs, block: Any) -> tuple[Any, Any]:
        """M @ block, and M' times that. Weighting the thin factors spares a sweep over each slab."""
        weights = self.weights.astype(self.dtype)[:, None]
        weighted = block if self.by_columns else block * weights

        def products(slab: Any, rows: Any, columns: Any) -> tuple[Any, Any]:
            x = self._departures(slab, rows, columns)
            if self.by_columns:
                once = x.T @ block * weights[columns]
                return x @ (once * weights[columns]), once
            once = x @ weighted
            return once, x.T @ once

        by_row, by_column = slabs.fold(products)
        return (by_column, by_row) if self.by_columns else (by_row, by_column * weights)

    def exactly(self, slabs: Slabs, count: int) -> Modes:
        def gram(slab: Any, rows: Any, columns: Any) -> tuple[Any, Any]:
            x = self._departures(slab, rows, columns)
            x *= self.weights[columns]
            return (x @ x.T, None) if self.by_columns else (None, x.T @ x)

        values, vectors = np.linalg.eigh(slabs.fold(gram)[not self.by_columns])
        values, vectors = values[::-1][:count], np.ascontiguousarray(vectors[:, ::-1][:, :count])
        return Modes(values, vectors, *self.multiply(slabs, vectors))

    def scores(self, slabs: Slabs, basis: Floats) -> Floats:
        loadings = np.ascontiguousarray((basis.T * self.weights), self.dtype)

        def project(slab: Any, rows: Any, columns: Any) -> tuple[Any, None]:
            # Unlike BLAS, einsum treats every row alike, so that equal rows get equal scores.
            return np.einsum("ij,kj->ik", self._departures(slab, rows, columns), loadings[:, columns]), None

        return np.asarray(slabs.fold(project)[0], float)
