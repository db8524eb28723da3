"""The settings of the method, as the C interface takes them."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _abi, _rankings
from ._layout import Layout
from ._slice import one_a_row
from ._types import Floats, Integers

MAX_THRESHOLDS = 10_000


@dataclass(frozen=True, eq=False)
class Method:
    """The resolved settings of a bifiltration."""

    density: _rankings.Density  # values, if it is those, are for the complete rows only
    thresholds: tuple[float, ...]
    normalize: bool
    eofs: int | None
    reverse: bool
    top: int
    gaps: Integers  # among the complete rows, those that do not follow on from the one before
    member_starts: Integers

    def struct(self, points: Floats | None = None, **changes: Any) -> _abi.Method:
        """As tr_method. A ranking function is called on `points`."""
        fields = _rankings.abi_fields(self.density) | {
            "thresholds": _abi.array(self.thresholds),
            "unscaled": not self.normalize,
            "reverse": self.reverse,
            "top": self.top,
            "gaps": _abi.array(self.gaps, np.int64),
            "members": _abi.array(self.member_starts, np.int64),
        }
        if isinstance(self.density, np.ndarray):
            fields["values"] = _abi.array(self.density)
        elif callable(self.density) and points is not None:
            fields["values"] = _abi.array(one_a_row("the density", self.density(points.copy()), len(points)))
        return _abi.Method(**fields | changes)


def breaks(rows: Layout, complete: NDArray[np.bool_]) -> tuple[Integers, Integers]:
    """The gaps and the starts of members, numbered among the complete rows."""
    follows = rows.follows() & np.roll(complete, 1)
    return np.flatnonzero(~follows[complete]), np.flatnonzero(np.diff(rows.members()[complete])) + 1


def percentages(thresholds: ArrayLike) -> tuple[float, ...]:
    """Thresholds in ascending order, each once."""
    if isinstance(thresholds, range) and len(thresholds) > MAX_THRESHOLDS:
        thresholds = thresholds[: MAX_THRESHOLDS + 1]  # enough to be refused
    values = np.unique(np.asarray(thresholds, float))
    if not 1 <= values.size <= MAX_THRESHOLDS or not (values[0] > 0 and values[-1] <= 100):
        raise ValueError(f"thresholds must be 1 to {MAX_THRESHOLDS} percentages, above 0 and at most 100")
    if values.size > 1 and values[-1] <= 1:
        raise ValueError("thresholds are percentages, not fractions; multiply them by 100")
    return tuple(values.tolist())
