"""Missing data: which rows are analysed, and how their numbers map to the caller's."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property, partial
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from .._types import Integers
from .layout import Layout
from .samples import Samples

# Both affect the answer.
_FEW_ROWS = 0.01  # no column is dropped to save a smaller part of the rows than this
_FEWEST_COLUMNS = 3  # nor so many that fewer than these, or than half, remain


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

    Columns that are always missing are dropped, then a few that would cost many rows,
    and then the rows with a missing value.
    """
    missing = np.isnan(values)
    kept, complete = _choose(missing.sum(axis=0), missing.sum(axis=1), lambda: missing)
    rows = CompleteRows(complete)
    return rows.take(values if kept.all() else values[:, kept]), rows, kept


def complete_variables(given: Samples, by_column: Any, by_row: Any) -> tuple[CompleteRows, NDArray[np.bool_]]:
    """The same policy for each variable apart, so that none is dropped for the sake of the others.

    It starts from the numbers of missing values, in each column and in each row of each variable.
    """

    def missing(span: slice) -> Any:
        return np.isnan(given.matrix(given.data.dtype)[:, span])

    for name, _, span in given.columns.variables():
        if (by_column[span] == len(by_row)).all():
            raise ValueError(f"{name} has no values; drop it, or give it the times of the other variables")
    spans = enumerate(given.columns.spans())
    kept, complete = zip(
        *(_choose(by_column[s], by_row[:, k], partial(missing, s)) for k, s in spans), strict=True
    )
    if not (shared := np.all(complete, axis=0)).any():
        raise ValueError("no time has values for all the variables; stamp their days alike, or drop one")
    return CompleteRows(shared), np.concatenate(kept)


def _choose(
    by_column: Any, by_row: Any, missing: Callable[[], Any]
) -> tuple[NDArray[np.bool_], NDArray[np.bool_]]:
    kept = by_column < len(by_row)
    complete, empty = by_row == (~kept).sum(), by_row == len(kept)
    if np.mean(~complete & ~empty) > _FEW_ROWS:
        kept, complete = _least_loss(missing(), by_column, int(kept.sum()))
    if not kept.any() or not complete.any():
        raise ValueError(
            "every row has a missing value; drop the columns or cells that are often missing "
            "(for a field, choose a level or sector above the ground), or fill them"
        )
    return kept, complete


def _least_loss(missing: Any, gaps: Integers, most: int) -> tuple[NDArray[np.bool_], NDArray[np.bool_]]:
    """The columns with the fewest gaps, as many as make columns * rows**2 greatest, and their complete rows.

    Rows count twice over because neighbouring cells and levels largely repeat each other.
    """
    rank = np.argsort(np.argsort(gaps, kind="stable")).astype(np.int32)
    reach = np.asarray(np.where(missing, rank, np.int32(most)).min(axis=1))  # each row's complete columns
    counts = np.arange(most, max(min(most, _FEWEST_COLUMNS), (most + 1) // 2) - 1, -1)
    rows = len(reach) - np.searchsorted(np.sort(reach), counts)
    best = counts[np.argmax(counts * rows.astype(float) ** 2)]
    return rank < best, reach >= best
