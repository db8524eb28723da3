"""Tables with a row for each year and a column for each month."""

import re
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from ..._data.dates import MONTHS, compose
from ..._data.evidence import Column
from ..._data.times import PARTS, Time, from_parts, part_values
from .grid import Grid

_MOST_LEADING = 4  # columns before January: a station, an element, the year and a day
_MOST_SERIES = 4  # a year that occurs more often than this has rows for something else


class MonthTable(NamedTuple):
    """The columns of such a table. With `day`, there is a row for each day of the month."""

    year: Column
    day: Column | None
    months: list[Column]

    @property
    def series(self) -> Any:
        """For each row, how often its year has come before: a file may hold several such tables."""
        keys = pd.DataFrame({c.place: c.values for c in (self.year, self.day) if c})
        return keys.groupby(list(keys)).cumcount()


def month_table(columns: list[Column], *, chosen: bool) -> MonthTable | None:
    """The table's parts, if its header or else its shape shows it to be one.

    Columns that the user has `chosen` are the file's own, unless there are several series to choose from.
    """
    for start in range(1, min(len(columns) - 11, _MOST_LEADING + 1)):
        before, months, after = columns[:start], columns[start : start + 12], columns[start + 12 :]
        day = before.pop() if start > 1 and before[-1].cycles and before[-1].present.max() == 31 else None
        year = next((c for c in before if c.called(PARTS["year"])), before[-1])
        if part_values(year, "year") is None or not all(c.numeric for c in months):
            continue
        table = MonthTable(year, day, months)
        if chosen and table.series.max() == 0:
            return None
        if _named_as_months(months) or (len(before) == 1 and _shaped_as_months(table, after)):
            return table
    return None


def _named_as_months(months: list[Column]) -> bool:
    names = [column.name.lower() for column in months]
    numbers = [MONTHS.get(name) for name in names]
    if None not in numbers and numbers[0] != 1:
        raise ValueError(
            f"the months start with {months[0].name}, so the year of each is not clear; put January first, "
            "or take them as separate columns (columns= in toporegimes.read, or --columns)"
        )
    return (
        numbers == list(range(1, 13))
        or "".join(name[:1] for name in names)[1:] == "fmamjjasond"  # in most European languages
        or [re.sub(r"^(m|mon|month)?_?0?", "", name) for name in names] == [str(k) for k in range(1, 13)]
    )


def _shaped_as_months(table: MonthTable, after: list[Column]) -> bool:
    """Successive years and twelve unnamed columns, with nothing after them but perhaps the year's mean or sum."""
    year, series = table.year, table.series
    if any(column.name for column in table.months) or len(after) > 1 or year.present.min() < 1000:
        return False
    steps = np.abs(np.diff(np.unique(year.present)))
    numbered = series.max() > 0 and table.months[0].whole and table.months[0].distinct <= 12
    if not steps.size or np.median(steps) != 1 or series.max() >= _MOST_SERIES or numbered:
        return False
    if not after:
        return True
    mean = pd.concat([column.values for column in table.months], axis=1).mean(axis=1)
    pairs = pd.DataFrame({"mean": mean, "stated": after[0].numbers})[series == 0]
    return bool(pairs.corr("spearman").iloc[0, 1] > 0.8)


def unfold(table: MonthTable, grid: Grid) -> tuple[Time, list[Column]]:
    """The dates, and a column for each series."""
    time = from_parts({"year": table.year})
    assert time is not None
    parts = {
        "year": np.repeat(pd.DatetimeIndex(time.ticks).year, 12),
        "month": np.tile(range(1, 13), len(time.ticks)),
    }
    dates = compose(parts | ({"day": np.repeat(table.day.numbers, 12)} if table.day else {}))
    values = np.column_stack([column.numbers for column in table.months]).ravel()
    series = table.series
    long = pd.DataFrame({"date": dates, "series": np.repeat(series.to_numpy(), 12), "value": values})
    wide = long.dropna(subset="date").pivot(index="date", columns="series", values="value")
    names = ["value"] if series.max() == 0 else [_title(grid, series.eq(k).idxmax(), k) for k in wide]
    return Time(wide.index, ()), [Column(k + 1, name, wide[k]) for k, name in enumerate(names)]


def _title(grid: Grid, line: int, series: int) -> str:
    """The last words above the series that starts on a line, other than the header."""
    before = grid.cells.index[grid.cells.index < line]
    notes = [text for n, text in (grid.above | grid.among).items() if max(before, default=0) < n < line]
    titles = [" ".join(text.split()) for text in notes if not any(grid.names) or grid.names[2] not in text]
    return titles[-1] if titles else f"series_{series + 1}"
