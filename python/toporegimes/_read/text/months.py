"""Tables with a row for each year and a column for each month."""

import re
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from ..._data.dates import MONTH_NAMES, MONTHS, compose
from ..._data.evidence import Column
from ..._data.times import PARTS, Time, full_years, part_values
from .grid import Grid

_MOST_LEADING = 4  # columns before January: a station, an element, the year and a day
_INITIALS = "fmamjjasond"  # of February to December, in most European languages
_AGREEMENT = 0.8  # the rank correlation that shows a column to be the mean of the months
_MOST_SERIES = 4  # a year that occurs more often than this has rows for something else


class MonthTable(NamedTuple):
    """The columns of such a table. With `day`, there is a row for each day of the month."""

    year: Column
    day: Column | None
    months: dict[int, Column]  # by their numbers

    @property
    def series(self) -> Any:
        """For each row, how often its year has come before: a file may hold several such tables."""
        keys = pd.DataFrame({c.place: c.values for c in (self.year, self.day) if c})
        return keys.groupby(list(keys)).cumcount()


def month_table(columns: list[Column], *, chosen: bool) -> MonthTable | None:
    """The table's parts, if its header or else its shape shows it to be one.

    Columns that the user has `chosen` are the file's own, unless there are several series to choose from.
    """
    table = _by_places(columns) or _by_names(columns)
    if table is None or (chosen and table.series.max() == 0):
        return None
    if list(table.months) not in (sorted(table.months), sorted(table.months, reverse=True)):
        raise ValueError(
            f"the months start with {next(iter(table.months.values())).name}, so the year of each is not clear; "
            "put January first, or take them as separate columns (columns= in toporegimes.read, or --columns)"
        )
    return table


def _by_names(columns: list[Column]) -> MonthTable | None:
    """Twelve columns or, of one season, at least three, that are named as months or running seasons."""
    for spellings, least in ((MONTH_NAMES, 3), (MONTHS, 12)):
        named = [c for c in columns if c.name.lower() in spellings and c.numeric]
        months = {spellings[c.name.lower()]: c for c in named}
        if len(named) == len(months) >= least:
            return _with_year([c for c in columns if c not in named], months)
    return None


def _by_places(columns: list[Column]) -> MonthTable | None:
    """Twelve neighbouring columns that have the months' initials or numbers, or no names and the right shape."""
    for start in range(1, min(len(columns) - 11, _MOST_LEADING + 1)):
        before, months, after = columns[:start], columns[start : start + 12], columns[start + 12 :]
        table = _with_year(before, dict(enumerate(months, 1)))
        if table is None or not all(column.numeric for column in months):
            continue
        names = [column.name.lower() for column in months]
        lettered = "".join(name[:1] for name in names[1:]) == _INITIALS
        lettered &= MONTHS.get(names[0], 1) == 1  # JFM is February
        numbered = [re.sub(r"^(month|mon|m)?_?0?", "", name) for name in names] == list(
            map(str, table.months)
        )
        bare = not any(names) and start == 1 + bool(table.day)
        if lettered or numbered or (bare and _has_the_shape(table, after)):
            return table
    return None


def _with_year(others: list[Column], months: dict[int, Column]) -> MonthTable | None:
    day = next((c for c in others[1:_MOST_LEADING] if c.cycles and c.present.max() == 31), None)
    year = next((c for c in others if c.called(PARTS["year"])), next(iter(others), None))
    if year is None or part_values(year, "year") is None:
        return None
    return MonthTable(year, day, months)


def _has_the_shape(table: MonthTable, after: list[Column]) -> bool:
    """Successive years, and after December nothing but perhaps the year's mean or sum."""
    series, january, steps = table.series, table.months[1], np.diff(np.unique(table.year.present))
    successive = table.year.present.min() >= 1000 and steps.size and np.median(steps) == 1
    counts_rows = series.max() > 0 and january.whole and january.distinct <= 12
    if len(after) > 1 or not successive or series.max() >= _MOST_SERIES or counts_rows:
        return False
    if not after:
        return True
    mean = pd.concat([column.values for column in table.months.values()], axis=1).mean(axis=1)
    pairs = pd.DataFrame({"mean": mean, "stated": after[0].numbers})[series == 0]
    return bool(pairs.corr("spearman").iloc[0, 1] > _AGREEMENT)


def unfold(table: MonthTable, grid: Grid) -> tuple[Time, list[Column]]:
    """The dates, and a column for each series."""
    series = table.series
    rows = pd.DataFrame({month: column.values for month, column in table.months.items()})
    rows = rows.assign(year=full_years(table.year), day=table.day.values if table.day else 1, series=series)
    cells = rows.melt(["year", "day", "series"], var_name="month")
    cells["date"] = compose({part: cells[part].to_numpy(float) for part in ("year", "month", "day")})
    wide = cells.dropna(subset="date").pivot(index="date", columns="series", values="value")  # no 30 February
    names = ["value"] if series.max() == 0 else [_title(grid, series.eq(k).idxmax(), k) for k in wide]
    return Time(wide.index, ()), [Column(k + 1, name, wide[k]) for k, name in enumerate(names)]


def _title(grid: Grid, line: int, series: int) -> str:
    """The last words above the series that starts on a line, other than the header."""
    before = grid.cells.index[grid.cells.index < line]
    notes = [text for n, text in (grid.above | grid.among).items() if max(before, default=0) < n < line]
    titles = [" ".join(text.split()) for text in notes if not any(grid.names) or grid.names[2] not in text]
    return titles[-1] if titles else f"series_{series + 1}"
