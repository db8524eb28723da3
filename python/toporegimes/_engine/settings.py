"""The settings of the method and of the test, and their limits."""

from dataclasses import dataclass
from typing import Literal

import numpy as np
from numpy.typing import ArrayLike

from .._types import Immutable, Integers
from .rankings import Density

NULLS = ("phase", "ar1", "gaussian", "paper")


def limit(name: Literal["rows", "columns", "thresholds", "top"]) -> int:
    """The most that Go accepts."""
    return {"rows": 2**24, "columns": 2**22, "thresholds": 10_000, "top": 1000}[name]


def least_component(rows: int) -> int:
    """The fewest members with which a component of a slice is tested."""
    return max(4, -(-rows // 100))


@dataclass(frozen=True, eq=False)
class Method(Immutable):
    """The resolved settings of a bifiltration."""

    density: Density  # values, if it is those, are for the complete rows only
    thresholds: tuple[float, ...]
    normalize: bool
    eofs: int | None
    reverse: bool
    top: int
    gaps: Integers  # among the complete rows, those that do not follow on from the one before
    member_starts: Integers


@dataclass(frozen=True)
class Test:
    """The resolved settings of a test."""

    __test__ = False
    null: str
    surrogates: int
    alpha: float
    seed: int


def percentages(thresholds: ArrayLike) -> tuple[float, ...]:
    """Thresholds in ascending order, each once."""
    most = limit("thresholds")
    if isinstance(thresholds, range) and len(thresholds) > most:
        thresholds = thresholds[: most + 1]  # enough to be refused
    values = np.unique(np.asarray(thresholds, float))
    if not 1 <= values.size <= most or not (values[0] > 0 and values[-1] <= 100):
        raise ValueError(f"thresholds must be 1 to {most} percentages, above 0 and at most 100")
    if values.size > 1 and values[-1] <= 1:
        raise ValueError("thresholds are percentages, not fractions; multiply them by 100")
    return tuple(values.tolist())
