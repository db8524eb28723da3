"""The settings of the method and of the test, and their limits."""

from dataclasses import dataclass
from functools import cache
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from .._types import Floats, Immutable, Integers
from . import abi
from .rankings import Density, abi_fields

NULLS = ("phase", "ar1", "gaussian", "paper")
REASONS = ("significant", "no_dip", "like_noise", "few_turns", "shadow", "between_regimes", "too_small")
GRAINS = ("rounded", "point_mass", "wild")


@cache
def limit(name: str) -> int:
    """A bound that Go sets: "rows" names the header's TR_BOUND_ROWS, and so on."""
    if (bound := int(abi.library().tr_bound(name.encode()))) < 0:
        raise KeyError(name)
    return bound


def least_component(rows: int) -> int:
    """The fewest members with which a component of a slice is tested."""
    return int(abi.library().tr_least_size(rows))


@dataclass(frozen=True, eq=False)
class Embedding(Immutable):
    """The delay coordinates that the data is, or whose EOFs it is. tr_test describes the fields."""

    table: Floats
    lags: int
    step: int
    times: Integers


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
    embedding: Embedding | None = None  # only a test looks for one

    @property
    def breaks(self) -> tuple[Integers, Integers]:
        return self.gaps, self.member_starts

    def struct(self) -> Any:
        """As tr_method. The EOFs are left out: the values are principal components already."""
        return abi.Method(
            **abi_fields(self.density),
            values=abi.array(self.density if isinstance(self.density, np.ndarray) else ()),
            thresholds=abi.array(self.thresholds),
            unscaled=not self.normalize,
            reverse=self.reverse,
            top=self.top,
            gaps=abi.array(self.gaps, np.int64),
            member_starts=abi.array(self.member_starts, np.int64),
        )


@dataclass(frozen=True)
class Test:
    """The resolved settings of a test."""

    __test__ = False
    null: str
    surrogates: int
    alpha: float
    seed: int
    views: bool = True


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
