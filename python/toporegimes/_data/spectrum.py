"""The leading eigenvectors of C = M'M, where the matrix M can only be passed over.

This is block Lanczos in Davidson's form. One pass multiplies a block of vectors by M and
by C. The best vectors within all the blocks so far (Ritz vectors) are found, and what
C does to them outside that space (their residuals) is the next block. A residual
divided by its eigenvalue's lead over the rest estimates the vector's error, so the
search stops as soon as it can. A wide block costs more arithmetic and needs fewer passes.
"""

from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np

from .._types import Floats

_SEPARATED = 0.05  # the part by which an eigenvalue must exceed the next; it affects the answer
_MOST_PASSES = 100  # separated eigenvalues need under 30
_REMEMBERED = 200  # vectors, or two blocks if that is more; it affects memory and speed
_ROUNDING = 1e-6  # the relative error of a product in single precision
_INDEPENDENT = 1e-12  # of a block's greatest squared length; a shorter direction is rounding error


class Effort(NamedTuple):
    tolerance: float  # the angle within which a vector counts as found
    patience: int  # the passes after which only vectors with separated eigenvalues must be found


class Modes(NamedTuple):
    values: Floats
    vectors: Floats  # one a column
    once: Floats  # M @ vectors
    twice: Floats  # C @ vectors


def leading(multiply: Callable[[Any], tuple[Any, Any]], start: Any, count: int, effort: Effort) -> Modes:
    """Search from the block `start`, in its precision. `multiply(block)` gives M @ block and C @ block."""
    rng, width = np.random.default_rng(1), start.shape[1]
    vectors, twice, once, block = start[:, :0], start[:, :0], None, start
    for passes in range(1, _MOST_PASSES + 1):
        block = _orthonormal(block[:, : len(block) - vectors.shape[1]], vectors, rng)
        near, far = multiply(block)
        vectors, twice = np.hstack([vectors, block]), np.hstack([twice, far])
        once = near if once is None else np.hstack([once, near])
        values, turn = (part[..., ::-1] for part in np.linalg.eigh(_gram(once)))
        turn = turn.astype(start.dtype)
        block = twice @ turn[:, :width]
        block -= vectors @ (vectors.T @ block)
        residuals = np.sqrt(np.diag(_gram(block[:, :count])))
        if vectors.shape[1] == len(vectors) or _settled(values, residuals, width, passes, effort):
            break
        if len(values) + width > max(_REMEMBERED, 2 * width):
            best = turn[:, : max(_REMEMBERED // 2, width)]
            vectors, once, twice = vectors @ best, once @ best, twice @ best
    else:
        raise ValueError("the EOFs did not converge; ask for fewer, or convert the data to float64")
    return Modes(values[:count], *((part @ turn[:, :count]).astype(float) for part in (vectors, once, twice)))


def _settled(values: Floats, residuals: Floats, width: int, passes: int, effort: Effort) -> bool:
    count = len(residuals)
    wanted, rest = values[:count], values[(count + width) // 2]
    rounding = _ROUNDING * np.sqrt(np.abs(values[0] * wanted))
    found = residuals <= np.maximum(effort.tolerance * (wanted - rest), rounding)
    # An eigenvalue is part of the crowd if no gap sets it, or any later one, apart from the next.
    apart = wanted - values[1 : count + 1] >= _SEPARATED * wanted
    crowded = ~np.logical_or.accumulate(apart[::-1])[::-1] | (wanted < _INDEPENDENT * values[0])
    return bool((found | (crowded & (passes >= effort.patience))).all())


def _gram(block: Any) -> Floats:
    double = block.astype(float, copy=False)
    return np.asarray(double.T @ double)


def _orthonormal(block: Any, known: Any, rng: np.random.Generator) -> Any:
    """An orthonormal block at right angles to the known vectors. Random directions replace any that it lacks."""
    while True:
        block = block - known @ (known.T @ block)
        gram = _gram(block)
        lengths = np.sqrt(np.diag(gram)).clip(np.sqrt(np.finfo(block.dtype).tiny))
        values, turn = np.linalg.eigh(gram / lengths / lengths[:, None])
        good = values > _INDEPENDENT * max(values[-1], 1)
        block = block @ (turn[:, good] / np.sqrt(values[good]) / lengths[:, None]).astype(block.dtype)
        if values[0] > 0.5 and (np.abs(lengths - 1) < 0.5).all():  # so this round lost no precision
            return block
        if not good.all():
            block = np.hstack([block, rng.standard_normal((len(block), (~good).sum()), block.dtype)])
