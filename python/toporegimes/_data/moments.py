"""Each column's count, mean and spread, from slabs that are seen once."""

from typing import Any, NamedTuple

import numpy as np

from .._types import Floats

_SAFE = 1e-25, 1e25  # sums of squares between these neither vanished nor overflowed, even in float32


class Moments(NamedTuple):
    """Of the values that are present. The mean is not finite if one of them is not."""

    present: Floats
    mean: Floats
    length: Floats  # the root of the sum of squared departures


@np.errstate(invalid="ignore", over="ignore")
def moments(slab: Any, dtype: Any) -> tuple[Moments, Any]:
    """The moments, and the departures from the mean in a given precision, with zeros for what is missing."""
    size = len(slab)
    if not size:
        return Moments(*np.zeros((3, slab.shape[1]))), slab
    # Sums from the first row keep the digits of data that lies far from zero.
    departures = np.subtract(slab, slab[0], dtype=dtype, order="C")
    shift = np.full(size, 1 / size, dtype) @ departures
    departures -= shift
    squares = np.einsum("ij,ij->j", departures, departures).astype(float)
    found = Moments(np.full(len(shift), float(size)), slab[0] + shift.astype(float), np.sqrt(squares))
    if (odd := ~((squares > _SAFE[0]) & (squares < _SAFE[1]))).any():
        found.present[odd], found.mean[odd], found.length[odd] = 0, 0, 0
        odd &= ~np.isnan(slab).all(axis=0)
        np.copyto(departures, 0, where=found.present == 0)
        own, departures[:, odd] = _carefully(slab[:, odd].astype(float))
        found.present[odd], found.mean[odd], found.length[odd] = own
    return found, departures


def _carefully(values: Floats) -> tuple[Moments, Floats]:
    """For columns that have gaps, are constant, or are in extreme units."""
    present, origin = ~np.isnan(values), np.fmax.reduce(values)
    departures = np.where(present, values - origin, 0)
    unit, counts = np.abs(departures).max(axis=0).clip(np.finfo(float).tiny), present.sum(axis=0)
    departures /= unit
    shift = departures.sum(axis=0) / counts
    departures = (departures - shift) * present
    return Moments(
        counts, origin + unit * shift, unit * np.linalg.norm(departures, axis=0)
    ), unit * departures


def between(a: Moments, b: Moments) -> Floats:
    """What the difference between two slabs' means adds to the departures, as if it were one more row."""
    return np.asarray((b.mean - a.mean) * np.sqrt(a.present * b.present / (a.present + b.present).clip(1)))


@np.errstate(invalid="ignore", over="ignore")
def pooled(a: Moments, b: Moments) -> Moments:
    """Chan, Golub and LeVeque's update."""
    present = a.present + b.present
    mean = a.mean + (b.mean - a.mean) * (b.present / present.clip(1))
    return Moments(present, mean, np.hypot(np.hypot(a.length, b.length), between(a, b)))


def norm(values: Floats) -> float:
    """The Euclidean length, without overflow."""
    return float(np.hypot.reduce(values, initial=0))
