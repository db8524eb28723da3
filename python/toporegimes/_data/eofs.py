"""The one EOF routine, behind both `eofs=` and `climate.eofs`.

The data is never copied whole. A first pass finds the missing values, the means and the
spreads. Later passes centre and weight each slab as it comes. They work on the side
of the matrix that a slab holds whole: exactly if that side is short, and otherwise by
`spectrum.leading`, whose starting block comes from the first pass too.
"""

from functools import partial
from typing import Any

import numpy as np
from numpy.typing import NDArray

from .._types import Floats
from .blas import one_blas_thread
from .centred import Centred
from .layout import Layout
from .moments import norm
from .projection import Projection
from .samples import Samples
from .slabs import Slabs
from .spectrum import Effort, leading
from .survey import survey

_IN_MEMORY = 2**25  # values; a lazy field no larger than this is read once, not on every pass
_EXACT = 1300  # the longest side that is decomposed exactly
_NEGLIGIBLE = {"d": 1e-14, "f": 1e-12}  # by precision: the part of the first mode's variance that is rounding

# In memory a pass is cheap, so blocks are narrow. On disk they are as wide as memory allows.
_SPARE = 10  # the fewest vectors beyond those that are wanted
_WIDE = 64  # vectors in a block on disk, unless they would be more than
_BLOCK = 2**23  # values
_CHEAP_PASSES, _DEAR_PASSES = Effort(4e-3, 6), Effort(7e-3, 2)


@one_blas_thread()  # slabs are shared among threads instead, so that the result does not depend on their number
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
    spread, complete, kept, image = survey(given, slabs, dtype, probe)
    weights = _weights(given.columns, kept, spread.length, len(complete.numbers))
    if not (total := norm((spread.length * weights)[kept])):
        raise ValueError("every column is constant, so there are no EOFs; pass data that varies")
    matrix = Centred(slabs.by_columns, complete, kept, spread.mean, weights / total, dtype)

    if exact:
        modes = matrix.exactly(slabs, min(count, side))
    else:
        wide = slabs.lazy and width >= _WIDE // 2
        modes = leading(
            partial(matrix.multiply, slabs),
            matrix.start(image),
            count,
            _DEAR_PASSES if wide else _CHEAP_PASSES,
        )
    if count > (rank := int((modes.values > _NEGLIGIBLE[dtype.char] * modes.values[0]).sum())):
        raise ValueError(f"eofs is {count}, but must be from 1 to {rank}, the number of independent patterns")
    basis, scores = modes.vectors, modes.once
    if slabs.by_columns:
        basis, triangle = np.linalg.qr(modes.once)
        scores = modes.twice @ np.linalg.inv(triangle)
    signs = np.sign(basis[np.abs(basis).argmax(axis=0), np.arange(count)])
    basis = basis * signs
    scores = total * (scores * signs if slabs.lazy else matrix.scores(slabs, basis))
    scores[~complete.mask] = np.nan
    fitted = spread.mean[kept], weights[kept], np.ascontiguousarray(basis[kept].T), np.ones(count)
    return Projection(given.columns, kept, *fitted), scores, modes.values


def _width(slabs: Slabs, count: int) -> int:
    return max(count + max(_SPARE, count // 2), min(_WIDE, _BLOCK // max(slabs.shape)) * slabs.lazy)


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
