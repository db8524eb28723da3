"""What the name and the values of a table's column say about it."""

import re
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

# These affect the answer: they say when values alone show a time.
_CHANCE = 10  # fewer values than this could be in order by chance
_NEARLY_ALL = 0.95  # of the steps; a few rows may be out of place
_REGULAR = 0.75  # of the steps; the hours 0, 6, 12 and 18 wrap round at every fourth
_ROUNDING = 0.35  # of a step; a day is 0.002 or 0.003 of a year
_CALENDAR_ENDS = (12, 18, 21, 23, 24, 30, 31, 52, 53, 360, 365, 366)


@dataclass(frozen=True, eq=False)
class Column:
    """A column, placed from 1. Its name is empty if it has none."""

    place: int
    name: str
    values: Any

    def __str__(self) -> str:
        return f"column {self.place}, {self.name}" if self.name else f"column {self.place}"

    def cell(self, marked: Any) -> str:
        """The first of the marked cells, for a message."""
        row = int(np.argmax(marked))
        value = self.values.iloc[row]
        shown = "a blank" if pd.isna(value) else repr(f"{value:.15g}" if self.numeric else str(value))
        where = f"on line {self.values.index[row]}" if self.values.index.name == "line" else f"in row {row}"
        return f"{shown} {where} ({self})"

    def called(self, pattern: str) -> bool:
        """Whether the whole name matches, in lower case and with _ between its words."""
        return bool(re.fullmatch(pattern, self._key))

    @cached_property
    def _key(self) -> str:
        return re.sub(r"[\W_]+", "_", self.name.lower()).strip("_")

    @cached_property
    def numeric(self) -> bool:
        return self.values.dtype.kind in "biuf"

    @cached_property
    def numbers(self) -> Any:
        """The values as floats. All are NaN if they are not numbers."""
        if not self.numeric:
            return np.full(len(self.values), np.nan)
        return self.values.to_numpy(float, na_value=np.nan)

    @cached_property
    def present(self) -> Any:
        return self.numbers[np.isfinite(self.numbers)]

    @cached_property
    def distinct(self) -> int:
        return len(np.unique(self.present)) if self.numeric else int(self.values.nunique())

    @cached_property
    def whole(self) -> bool:
        return self.present.size > 0 and not (self.present % 1).any()

    @cached_property
    def changes(self) -> Any:
        """The steps from row to row, other than zero."""
        steps = np.diff(self.present)
        return steps[steps != 0]

    @cached_property
    def ordered(self) -> bool:
        return in_order(self.present)

    @property
    def advances(self) -> bool:
        """It is in order, and chance cannot explain that."""
        return self.distinct >= _CHANCE and self.ordered

    @property
    def even(self) -> bool:
        """Most changes are of one size, up to rounding."""
        steps, slack = self.changes, 0 if self.whole else _ROUNDING
        return steps.size > 0 and bool(np.isclose(steps, np.median(steps), slack, 0).mean() >= _REGULAR)

    @property
    def cycles(self) -> bool:
        """It counts months, days, weeks or hours, and starts again."""
        counts = self.whole and self.changes.size >= _CHANCE and self.even
        wraps = counts and self.changes.min() < 0 < self.changes.max()
        return wraps and self.present.min() >= 0 and self.present.max() in _CALENDAR_ENDS


def columns_of(frame: Any) -> list[Column]:
    return [
        Column(
            place,
            "" if name is None else str(name),
            values.infer_objects() if values.dtype == object else values,
        )
        for place, (name, values) in enumerate(frame.items(), 1)
    ]


def in_order(values: Any) -> bool:
    """Whether the values rise, or fall. They may repeat, or start again for each member of an ensemble."""

    def one_way(values: Any, share: float) -> bool:
        rises, falls = (values[1:] > values[:-1]).sum(), (values[1:] < values[:-1]).sum()
        return bool(max(rises, falls) >= share * (rises + falls) > 0)

    return one_way(values, _REGULAR) and one_way(pd.unique(values), _NEARLY_ALL)
