"""Error bars on a partition's statistics, by leaving out one block at a time: the jackknife.

Each statistic is a ratio of two counts, which add up over blocks, so one pass over the
rows serves every resample. Errors are taken on a scale where they are nearly normal and
do not depend on the value: the arcsine of a share's root, and the logarithm of a length.
"""

from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np
import xarray as xr
from scipy.special import stdtrit

from .._data.layout import Layout
from .._types import Floats, Integers
from .blocks import blocks, effective
from .spells import linked


class Scale(NamedTuple):
    onto: Callable[[Floats], Floats]
    back: Callable[[Floats], Floats]


_SHARE = Scale(lambda p: np.arcsin(np.sqrt(p)), lambda a: np.sin(np.clip(a, 0, np.pi / 2)) ** 2)
_LENGTH = Scale(np.log, lambda a: np.exp(np.maximum(a, 0)))


class Estimate(NamedTuple):
    """A statistic of each regime. The variance is on `scale`."""

    value: Floats
    variance: Floats
    freedom: Floats  # its degrees of freedom
    scale: Scale


def estimates(labels: Integers, rows: Layout, count: int, block: Any) -> tuple[dict[str, Estimate], str]:
    """Occurrence, residence and persistence, and what was resampled."""
    numbers, resampled = blocks(labels, rows, block)
    cells, size = numbers * count + labels, (numbers.max() + 1) * count

    def tally(chosen: Any) -> Integers:
        return np.bincount(cells[chosen], minlength=size).reshape(-1, count)

    follows = linked(labels, rows)
    stays = follows & (labels == np.roll(labels, 1))
    starts = (labels >= 0) & ~stays
    # A spell belongs wholly to the block in which it starts, and a step to that which it leaves.
    spell_cells = cells[starts][np.cumsum(starts)[labels >= 0] - 1]
    present, lengths = tally(labels >= 0), np.bincount(spell_cells, minlength=size).reshape(-1, count)
    return {
        "occurrence": _jackknife(present, present.sum(axis=1, keepdims=True).repeat(count, 1), _SHARE),
        "residence": _jackknife(lengths, tally(starts), _LENGTH),
        "persistence": _jackknife(tally(np.roll(stays, -1)), tally(np.roll(follows, -1)), _SHARE),
    }, resampled


def _jackknife(above: Integers, below: Integers, scale: Scale) -> Estimate:
    """The ratio of two sums over blocks. Its variance is NaN for a regime that only one block informs."""
    top, bottom, count = above.sum(axis=0), below.sum(axis=0), len(above)
    with np.errstate(invalid="ignore", divide="ignore"):
        value = top / bottom
        variance = (count - 1) * scale.onto((top - above) / (bottom - below)).var(axis=0)
        if scale is _SHARE:
            # What never happened shows no spread, yet may have been missed: count each block as one trial.
            variance = np.where(value % 1 == 0, 0.25 / effective(below), variance)
    return Estimate(value, variance, np.maximum(effective(below) - 1, 1), scale)


def intervals(labels: Integers, rows: Layout, count: int, level: float, block: Any) -> xr.Dataset:
    if not 0 < level < 1:
        raise ValueError(f"level is {level}; give a fraction between 0 and 1, such as 0.95")
    found, resampled = estimates(labels, rows, count, block)

    def bounds(e: Estimate) -> Floats:
        reach = stdtrit(e.freedom, (1 + level) / 2) * np.sqrt(e.variance)
        return e.scale.back(e.scale.onto(e.value)[:, None] + np.outer(reach, [-1, 1]))

    return xr.Dataset(
        {name: (("regime", "bound"), bounds(e)) for name, e in found.items()},
        {"bound": ["low", "high"]},
        {"level": level, "resampled": resampled},
    )
