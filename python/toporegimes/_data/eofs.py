"""The one EOF routine, behind both `eofs=` and `climate.eofs`.

The data is never copied whole. A first pass finds the missing values, the means and the
spreads. Later passes centre and weight each slab as it comes. They work on the side
of the matrix that a slab holds whole: exactly if that side is short, and otherwise by
`spectrum.leading`, whose starting block comes from the first pass too.
"""

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from .._types import Floats
from .complete import CompleteRows, complete_variables
from .layout import Layout
from .moments import Moments, between, moments, norm, pooled
from .projection import Projection
from .samples import Samples
from .slabs import Slabs
from .spectrum import Effort, Modes, leading

_IN_MEMORY = 2**25  # values; a lazy field no larger than this is read once, not on every pass
_EXACT = 1300  # the longest side that is decomposed exactly
_NEGLIGIBLE = {"d": 1e-14, "f": 1e-12}  # by precision: the part of the first mode's variance that is rounding

# In memory a pass is cheap, so blocks are narrow. On disk they are as wide as memory allows.
_SPARE = 10  # the fewest vectors beyond those that are wanted
_WIDE = 96  # vectors in a block on disk, unless they would be more than
_BLOCK = 2**23  # values
_CHEAP_PASSES, _DEAR_PASSES = Effort(4e-3, 6), Effort(7e-3, 2)


def decompose(given: Samples, count: int) -> tuple[Projection, Floats, Floats]:
    """The weighted projection on the leading EOFs, every row's scores, and each mode's share of the variance."""
    rows, columns = given.rows.size, given.columns.size
    data = np.asarray(given.data) if rows * columns <= _IN_MEMORY else given.data
    slabs = Slabs.of(data, len(given.rows.dims), by_columns=rows < columns)
    side, width = slabs.shape[not slabs.by_columns], _width(slabs, count)
    exact = side <= max(_EXACT, 3 * width)
    single = not exact and np.can_cast(data.dtype, np.float32)
    dtype: Any = np.dtype(np.float32 if single else np.float64)
    probe = None if exact else np.random.default_rng(0).standard_normal((side, width), dtype)
    spread, complete, kept, image = _survey(given, slabs, dtype, probe)
    weights = _weights(given.columns, kept, spread.length, len(complete.numbers))
    if not (total := norm((spread.length * weights)[kept])):
        raise ValueError("every column is constant, so there are no EOFs; pass data that varies")
    matrix = _Centred(slabs, complete, kept, spread.mean, weights / total, dtype)

    if exact:
        modes = matrix.exactly(min(count, side))
    else:
        wide = slabs.lazy and width >= _WIDE // 2
        modes = leading(matrix.multiply, matrix.start(image), count, _DEAR_PASSES if wide else _CHEAP_PASSES)
    if count > (rank := int((modes.values > _NEGLIGIBLE[dtype.char] * modes.values[0]).sum())):
        raise ValueError(f"eofs is {count}, but must be from 1 to {rank}, the number of independent patterns")
    basis, scores = modes.vectors, modes.once
    if slabs.by_columns:
        basis, triangle = np.linalg.qr(modes.once)
        scores = modes.twice @ np.linalg.inv(triangle)
    signs = np.sign(basis[np.abs(basis).argmax(axis=0), np.arange(count)])
    basis = basis * signs
    scores = total * (scores * signs if slabs.lazy else matrix.scores(basis))
    scores[~complete.mask] = np.nan
    fitted = spread.mean[kept], weights[kept], np.ascontiguousarray(basis[kept].T), np.ones(count)
    return Projection(given.columns, kept, *fitted), scores, modes.values


def _width(slabs: Slabs, count: int) -> int:
    return max(count + max(_SPARE, count // 2), min(_WIDE, _BLOCK // max(slabs.shape)) * slabs.lazy)


def _survey(
    given: Samples, slabs: Slabs, dtype: Any, probe: Any
) -> tuple[Moments, CompleteRows, NDArray[np.bool_], Any]:
    """The moments of the complete rows, those rows, the kept columns, and a probe's image under C, unweighted."""
    spans = given.columns.spans()
    variable = np.repeat(np.arange(len(spans)), [span.stop - span.start for span in spans])

    @np.errstate(invalid="ignore", over="ignore")
    def look(slab: Any, _: Any, columns: Any) -> tuple[Any, Any]:
        (found, x), gaps = moments(slab, dtype), np.zeros((len(slab), len(spans)))
        if (found.present < len(slab)).any():
            missing, own = np.isnan(slab), variable[columns]
            for k in np.unique(own):
                gaps[:, k] = np.count_nonzero(missing & (own == k), axis=1)
        if slabs.by_columns:
            return (gaps, None if probe is None else x @ (x.T @ probe)), found
        return gaps, (found, None if probe is None else x.T @ (x @ probe))

    @np.errstate(invalid="ignore", over="ignore")
    def add(a: Any, b: Any) -> Any:
        image = None if probe is None else a[1] + b[1]
        if slabs.by_columns:
            return a[0] + b[0], image
        if image is not None:  # each slab was centred on its own mean
            step = between(a[0], b[0]).astype(dtype)
            image += np.outer(step, step @ probe)
        return pooled(a[0], b[0]), image

    by_row, by_column = slabs.fold(look, add)
    (gaps, image), found = (by_row, by_column) if slabs.by_columns else ((by_row, by_column[1]), by_column[0])
    spread = Moments(*found)
    complete, kept = complete_variables(given, given.rows.size - spread.present, gaps)
    if len(complete.numbers) < 2:
        raise ValueError(
            "there are too few rows for EOFs; rows are samples, so transpose the data if need be"
        )
    if (spread.present[kept] > len(complete.numbers)).any():  # some rows are left out only in part
        _, found = slabs.fold(
            lambda slab, rows, _: (None, moments(slab[complete.mask[rows]], dtype)[0]), pooled
        )
        spread = Moments(*found)
    if not np.isfinite(spread.mean[kept]).all():
        raise ValueError("the data holds infinity; mask those values or fill them")
    return spread, complete, kept, image


def _weights(columns: Layout, kept: NDArray[np.bool_], lengths: Floats, rows: int) -> Floats:
    """By area and, among several variables, so that each has a total variance of one."""
    weights = kept.astype(float)
    if columns.coords or columns.parts:  # a plain array has no latitudes, and needs no xarray
        from .grid import area_weights

        weights *= area_weights(columns, kept)
    if columns.parts:
        weights /= variable_spreads(columns, np.where(kept, lengths, 0) * weights / np.sqrt(rows))
    return weights


def variable_spreads(columns: Layout, spreads: Floats) -> Floats:
    """For each column, the root of its variable's total variance, from each column's standard deviation."""
    totals = [norm(spreads[span]) for span in columns.spans()]
    if constant := [name for name, total in zip(columns.parts, totals, strict=True) if not total]:
        raise ValueError(f"{constant[0]} is constant, so it cannot be weighted like the others; drop it")
    return np.repeat(totals, [part.size for part in columns.parts.values()])


@dataclass(frozen=True)
class _Centred:
    """The centred and weighted data, with zeros for what is left out. M is it or, by columns, its transpose."""

    slabs: Slabs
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
        if not self.slabs.by_columns:
            image = image * (self.weights / self.weights.max()).astype(self.dtype)[:, None]
        largest = np.abs(image).max()
        return image / largest if 0 < largest < np.inf else np.zeros_like(image)

    def multiply(self, block: Any) -> tuple[Any, Any]:
        """M @ block, and M' times that. Weighting the thin factors spares a sweep over each slab."""
        weights = self.weights.astype(self.dtype)[:, None]
        weighted = block if self.slabs.by_columns else block * weights

        def products(slab: Any, rows: Any, columns: Any) -> tuple[Any, Any]:
            x = self._departures(slab, rows, columns)
            if self.slabs.by_columns:
                once = x.T @ block * weights[columns]
                return x @ (once * weights[columns]), once
            once = x @ weighted
            return once, x.T @ once

        by_row, by_column = self.slabs.fold(products)
        return (by_column, by_row) if self.slabs.by_columns else (by_row, by_column * weights)

    def exactly(self, count: int) -> Modes:
        def gram(slab: Any, rows: Any, columns: Any) -> tuple[Any, Any]:
            x = self._departures(slab, rows, columns)
            x *= self.weights[columns]
            return (x @ x.T, None) if self.slabs.by_columns else (None, x.T @ x)

        values, vectors = np.linalg.eigh(self.slabs.fold(gram)[not self.slabs.by_columns])
        values, vectors = values[::-1][:count], np.ascontiguousarray(vectors[:, ::-1][:, :count])
        return Modes(values, vectors, *self.multiply(vectors))

    def scores(self, basis: Floats) -> Floats:
        loadings = np.ascontiguousarray((basis.T * self.weights), self.dtype)

        def project(slab: Any, rows: Any, columns: Any) -> tuple[Any, None]:
            # Unlike BLAS, einsum treats every row alike, so that equal rows get equal scores.
            return np.einsum("ij,kj->ik", self._departures(slab, rows, columns), loadings[:, columns]), None

        return np.asarray(self.slabs.fold(project)[0], float)
