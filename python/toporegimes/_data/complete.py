"""Missing data: which rows are analysed, and how their numbers map to the caller's."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from .._types import Integers
from .layout import Layout


@dataclass(frozen=True, eq=False)
class CompleteRows:
    """The rows with no missing value, which are the only ones that Go sees and numbers."""

    mask: NDArray[np.bool_]

    @classmethod
    def every(cls, count: int) -> Self:
        """The map for rows that are numbered as the caller's already."""
        return cls(np.ones(count, bool))

    @cached_property
    def numbers(self) -> Integers:
        """The caller's number for each."""
        return np.flatnonzero(self.mask)

    @cached_property
    def all(self) -> bool:
        return bool(self.mask.all())

    def take(self, values: Any) -> Any:
        """Of values for all the rows, those for the complete ones."""
        return values if self.all else values[self.mask]

    def spread(self, values: NDArray[Any], blank: float) -> NDArray[Any]:
        """The inverse of `take`."""
        if self.all:
            return values
        full = np.full((len(self.mask), *values.shape[1:]), blank, values.dtype)
        full[self.mask] = values
        return full

    def to_callers(self, rows: Any) -> Any:
        """Renumber an array of complete rows, or nested lists of them."""
        if self.all:
            return rows
        return [self.to_callers(part) for part in rows] if isinstance(rows, list) else self.numbers[rows]

    def from_callers(self, rows: Any) -> Any:
        """The inverse of `to_callers`."""
        if isinstance(rows, list):
            return [self.from_callers(part) for part in rows]
        return np.searchsorted(self.numbers, rows)

    def breaks(self, layout: Layout) -> tuple[Integers, Integers]:
        """The gaps and the starts of members, numbered among the complete rows."""
        follows = layout.follows() & np.roll(self.mask, 1)
        return np.flatnonzero(~follows[self.mask]), np.flatnonzero(np.diff(layout.members()[self.mask])) + 1


def complete_part(values: Any) -> tuple[Any, CompleteRows, NDArray[np.bool_]]:
    """The values that are analysed, with their rows and columns: the policy for missing data.

    Columns that are always missing are dropped, and then rows with a missing value.
    """
    missing = np.isnan(values)
    absent, counts = missing.all(axis=0), missing.sum(axis=1)
    if hasattr(values, "dask"):
        import dask

        absent, counts = dask.compute(absent, counts)  # in one pass
    complete = counts == absent.sum()
    if absent.all() or not complete.any():
        raise ValueError(
            "every row has a missing value; drop the columns or cells that are often missing "
            "(for a field, choose a level or sector above the ground), or fill them"
        )
    rows = CompleteRows(complete)
    return rows.take(values[:, ~absent] if absent.any() else values), rows, ~absent
