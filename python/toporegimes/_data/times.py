"""Finding the columns of a table that hold its time."""

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from . import dates
from .evidence import Column
from .layout import MEMBER_NAMES

PARTS = {
    "year": r"years?|yr|yy|yyyy|(season|water)_year|(year|yr)_(ad|ce)|age_(ad|ce)",
    "month": r"months?|mon?|mm|mn|mth",
    "day": r"days?|dd|dy|da",
    "day_of_year": r"doy|day_?of_?year|[jy]day|julian_?day|days?",
    "hour": r"hours?|hr|hh|hhmm|time|utc|(hour|time)_utc",
    "minute": r"minutes?|min|mm|mn|mi",
}
AGE = r"(?!.*(err|sd|sigma|unc|min|max))((.*_)?age(_.*|ka|bp)?|(.*_)?(cal|yrs?|years?)?_?(bp|b2k)(_.*)?|(.*_)?(kyr|ka))"
_DATE = (
    r"(.*_)?(date|datum|datetime|timestamp)(_.*)?|(.*_)?time(_.*)?|y+m+(d+(h+m*)?)?|ymd|year_?month|period"
)
TIME = rf"{_DATE}|t|(time_?)?step|m?jd|dec(imal)?_?(year|yr|date)|{PARTS['year']}|months?|days?|weeks?|hours?|{AGE}"
_RECENT = (1500, 2500)  # numbers are taken for years, with no name to say so, only in this range


class Time(NamedTuple):
    """Each row's date or plain number, and the columns that gave it."""

    ticks: Any
    columns: tuple[Column, ...]

    @property
    def repeats(self) -> bool:
        """More than the odd row is there twice."""
        return bool(pd.Index(self.ticks).duplicated().mean() > 0.1)


def find_time(columns: Sequence[Column], dayfirst: bool | None = None) -> Time | None:
    """The time that names and values both show. Text that spells dates needs no name."""
    named = _named_parts(columns)

    def candidates() -> Iterator[Time | None]:
        yield from (dates_in(c, dayfirst) for c in columns if not c.numeric or c.called(TIME))
        time = from_parts(named)
        if time is not None and (len(time.columns) > 1 or (time.columns[0].ordered and tells_apart(time))):
            yield time

    def tells_apart(time: Time) -> bool:
        return has_members(columns) or not time.repeats

    dated = finest(with_clock(t, named.get("hour"), named.get("minute")) for t in candidates() if t)
    plain = [c for c in columns if c.called(TIME) and _runs_on(c)]
    plain.sort(key=lambda column: not column.called(f"{_DATE}|{AGE}"))
    return dated or next(filter(tells_apart, map(from_number, plain)), None)


def finest(times: Iterable[Time]) -> Time | None:
    """The first time that tells the rows apart, or else the one that comes nearest."""
    seen = []
    for time in times:
        if not time.repeats:
            return time
        seen.append(time)
    return max(seen, key=lambda time: len(pd.unique(time.ticks)), default=None)


def _runs_on(column: Column) -> bool:
    """A name such as `t` needs more support from the values than `date` does."""
    return column.advances or (column.called(_DATE) and column.ordered)


def has_members(columns: Sequence[Column]) -> bool:
    return any(column.called("|".join(MEMBER_NAMES)) for column in columns)


def _named_parts(columns: Sequence[Column]) -> dict[str, Column]:
    """The column for each part of a date. Of two, `month` comes before `mm`, which may then be the minute."""
    named: dict[str, Column] = {}
    for part, pattern in PARTS.items():
        fitting = [
            column
            for column in columns
            if (column.called(pattern) or not column.numeric) and column not in named.values()
            if part_values(column, part) is not None
        ]
        if fitting:
            named[part] = min(fitting, key=lambda column: not column.called(part))
    return named


def dates_in(column: Column, dayfirst: bool | None = None, *, named: bool = True) -> Time | None:
    """The dates of a column that holds whole dates, in any spelling."""
    if isinstance(column.values.dtype, pd.PeriodDtype):
        found = column.values.dt.to_timestamp()
    elif column.values.dtype.kind in "mM":
        found = column.values if column.values.dtype.kind == "M" else None
    elif column.numeric:
        found = dates.digit_dates(column, named=named)
    else:
        found = dates.text_dates(column, dayfirst)
    return None if found is None else Time(pd.Index(found), (column,))


def part_values(column: Column, part: str) -> Any:
    """The column as that part of a date, or None if it cannot be. Months may be names, and hours a clock's."""
    values = column.numbers
    if not column.numeric:
        first = str(column.values.iloc[0]).strip().lower()
        if part == "month" and first in dates.MONTHS:
            values = column.values.astype(str).str.strip().str.lower().map(dates.MONTHS).to_numpy(float)
        elif part == "hour" and re.fullmatch(dates.CLOCK, first):
            values = dates.clock_times(column.values.astype(str)) / np.timedelta64(1, "h")
    elif not column.whole:
        return None
    elif part == "hour" and 100 <= column.present.max() <= 2400 and (column.present % 100 < 60).all():
        values = values // 100 + values % 100 / 60
    least, most = dates.RANGES[part]
    return values if ((values >= least) & (values <= most)).mean() >= dates.MOSTLY else None


def _refines(time: Time, column: Column | None, part: str) -> Any:
    """A finer part's values, if they are needed to tell rows apart or only say when in the period it is."""
    values = None if column is None else part_values(column, part)
    if values is None:
        return None
    least, most = np.nanmin(values), np.nanmax(values)
    steady = least == most or (part == "day" and (least >= 28 or 14 <= least <= most <= 17))
    return values if steady or time.repeats else None


def from_parts(parts: Mapping[str, Column]) -> Time | None:
    """Dates from a column of years and as many of month and day as belong with it."""
    year = parts.get("year")
    if year is None or part_values(year, "year") is None:
        return None
    values = {"year": full_years(year)}
    time = Time(dates.compose(values), (year,))
    for path in (("month", "day"), ("day_of_year",)):
        for part in path:
            if (finer := _refines(time, parts.get(part), part)) is None:
                break
            values[part] = finer
            time = Time(dates.checked(dates.compose(values), parts[part]), (*time.columns, parts[part]))
        if len(values) > 1:
            break
    return time


def full_years(column: Column) -> Any:
    """A column's years, with their century unless they count from 1, as a model's do."""
    counted = column.present[0] == 1 and not column.called("yy")
    years = column.numbers if counted else dates.with_century(column.numbers)
    dates.checked(dates.compose({"year": years}), column)
    return years


def with_clock(time: Time, hour: Column | None, minute: Column | None) -> Time:
    """Add columns of hours and minutes to whole days."""
    ticks = pd.DatetimeIndex(time.ticks)
    if not ticks.is_normalized:
        return time
    for part, column, seconds in (("hour", hour, 3600), ("minute", minute, 60)):
        if column is None or column in time.columns or (values := _refines(time, column, part)) is None:
            break
        values = np.where((values >= 0) & (values <= dates.RANGES[part][1]), values, np.nan)
        ticks = ticks + pd.to_timedelta(np.round(values * seconds), "s").as_unit("us")
        time = Time(dates.checked(ticks, column), (*time.columns, column))
    return time


def from_number(column: Column) -> Time:
    """Years and a spreadsheet's serial days as dates. Any other time, such as an age, stays a number."""
    values = column.numbers
    if (blank := ~np.isfinite(values)).any():
        raise ValueError(f"{column.cell(blank)} is no time; correct it, or remove the row")
    least, most = (1, 9998) if column.called(rf"{PARTS['year']}|dec.*") else _RECENT
    counts = column.called(rf"{AGE}|t|.*step|days?|hours?")
    if not counts and least <= values.min() and values.max() <= most:
        return Time(dates.decimal_dates(values), (column,))
    # Days since 1960 or 1970 end below this range, and modified Julian days above it.
    if column.called("(.*_)?dat(e|um|etime)") and values.min() > 60 and 30_000 < values.max() < 50_000:
        days = np.datetime64("1899-12-30", "s") + np.round(values * 86400).astype("m8[s]")
        return Time(days.astype("M8[us]"), (column,))
    return Time(values.astype(np.int64) if column.whole else values, (column,))


def tells_time(column: Column, time: Time | None) -> bool:
    """Whether name and values both show a column to be a time, or part of one, beside the time in use."""
    if column.called(TIME) and _runs_on(column):
        return True
    parts = [p for p in PARTS if column.called(PARTS[p]) and part_values(column, p) is not None]
    if not parts or parts == ["minute"]:  # `mm` and `min` are more often rain and a minimum
        return bool(parts) and column.distinct > 1 and repeats_date(column, time)
    lingers = "month" in parts and column.changes.size < column.present.size / 10  # as in one season's days
    return column.even or column.distinct == 1 or lingers or repeats_date(column, time)


def repeats_date(column: Column, time: Time | None) -> bool:
    """Whether a column is the year, month, day, hour or minute of the dates."""
    if time is None or time.ticks.dtype.kind != "M" or not column.whole:
        return False
    ticks = pd.DatetimeIndex(time.ticks)
    return any(np.array_equal(column.numbers, getattr(ticks, part)) for part in PARTS)
