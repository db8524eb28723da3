"""What a file's columns are. Unlike a DataFrame's, they may be known by their values alone."""

import contextlib
import itertools
from collections.abc import Iterator, Sequence

import pandas as pd

from ..._data.dates import likeliest, with_century
from ..._data.evidence import Column, in_order
from ..._data.times import (
    Time,
    dates_in,
    find_time,
    finest,
    from_number,
    from_parts,
    part_values,
    repeats_date,
    with_clock,
)

_STATION = r"(.*_)?(id|station|stn|wmo|site)(_.*)?|(sta|sou)id|i{5}|lat(itude)?|lon(gitude)?|elev(ation)?|alt(itude)?"
_FLAG = r"(.*_)?(q[cn]?_.*|qc|qn|.?flags?|quality|status)(_.*)?"
_DEPTH = r".*depth.*|top|bottom|sample(_.*)?"
_PERIOD = r"seas(on)?|quarter|pentad|dekad|week"
_PENTADS = 73  # a count within the year that goes further is one of days
_SETTLE = "name the time (time= in toporegimes.read, or --time) or the data (columns=, or --columns)"


def detect_time(columns: Sequence[Column], dayfirst: bool | None) -> Time | None:
    """The dates that names show, or else values; failing those, a time in plain numbers."""
    named = find_time(columns, dayfirst)
    dated = [named] if named is not None and named.ticks.dtype.kind == "M" else []
    if found := finest(itertools.chain(dated, _by_values(columns, dayfirst))):
        return found
    first = next((column for column in columns if column.numeric and column.distinct > 1), None)
    if named is None and first is not None and first.advances and (first.even or not first.name):
        time = from_number(first)
        numbers_rows = time.ticks.dtype.kind == "i" and time.ticks[0] <= 1 and not first.name
        return None if time.repeats or numbers_rows else time
    return named


def _by_values(columns: Sequence[Column], dayfirst: bool | None) -> Iterator[Time]:
    """Each column, or run of neighbouring columns, that gives dates in order."""
    used: set[Column] = set()
    for k, column in enumerate(columns):
        if column in used or (column.numeric and not column.whole):
            continue
        times = [dates_in(column, dayfirst, named=False)]
        if part_values(column, "year") is not None and not column.cycles:
            times += [
                _year_first(column, columns[k + 1 : k + 3]),
                _year_last(column, columns[:k][-2:], dayfirst),
            ]
        for time in filter(None, times):
            if (pd.DatetimeIndex(time.ticks).day > 1).any():
                last = max(part.place for part in time.columns)
                time = _clocked(time, [c for c in columns if c.place > last])
            if in_order(pd.Index(time.ticks).to_numpy()):
                used.update(time.columns)
                yield time


def _year_first(year: Column, rest: Sequence[Column]) -> Time | None:
    """A year with a month and perhaps a day, or with a day of the year, if they run on together."""
    part = "day_of_year" if rest and rest[0].present.max(initial=0) > _PENTADS else "month"
    if not rest or rest[0].called(_PERIOD) or (values := part_values(rest[0], part)) is None:
        return None
    together = Column(year.place, "", pd.Series(400 * with_century(year.numbers) + values))
    if year.present.min() >= 1000:
        runs_on = together.ordered or together.distinct == 1
    else:  # small numbers need more to show that they are years, and no count of the rows
        runs_on = together.advances and year.distinct < together.distinct
    if not runs_on:
        return None
    time = from_parts(dict(zip(("year", part, "day"), (year, *rest), strict=False)))
    return time if time is not None and len(time.columns) > 1 else None


def _year_last(year: Column, before: Sequence[Column], dayfirst: bool | None) -> Time | None:
    """A year after its month, or after its day and month in either order."""
    orders = [order for order, leads in ((before[::-1], True), (before, False)) if dayfirst in (None, leads)]
    times: list[Time] = []
    for order in orders:
        with contextlib.suppress(ValueError):  # a day and a month the wrong way round
            times += filter(None, [_year_first(year, order)])
    times = [time for time in times if len(time.columns) == max(len(t.columns) for t in times)]
    if not times:
        return None
    return Time(likeliest([time.ticks for time in times], before[0]), times[0].columns)


def _clocked(time: Time, following: Sequence[Column]) -> Time:
    hour, minute, *_ = *following, None, None
    return with_clock(time, hour, minute)


def given_time(columns: Sequence[Column], dayfirst: bool | None) -> Time:
    """The time in the columns that the user names: one, or a date's parts from the longest to the shortest."""
    first, *rest = columns
    time = find_time(columns, dayfirst)
    if time is not None and len(time.columns) == len(columns):
        return time
    time = dates_in(first, dayfirst)
    if time is None and not rest and first.numeric:
        return from_number(first)
    if time is None and rest:
        parts = dict(zip(("year", "month", "day"), columns, strict=False))
        time = from_parts(parts | {"day_of_year": rest[0]})
    if time is not None:
        time = _clocked(time, columns[len(time.columns) :])
    unused = [column for column in columns if time is None or column not in time.columns]
    if time is None or unused:
        raise ValueError(
            f"{unused[0]}, does not fit as a time; name one column, or year, month, day and hour in that order"
        )
    return time


def why_not_data(column: Column, time: Time | None) -> str | None:
    """The reason to leave out a file's numeric column, if there is one. One that may be a time or data is refused."""
    rows = len(column.values)
    if column.distinct <= 1 < rows:
        return "constant" if column.distinct else "empty"
    if column.called(_STATION) and column.changes.size < rows / 10:
        return "names the station"
    if column.called(_FLAG) and column.whole and column.distinct <= 10:
        return "a flag"
    if column.cycles or _counts_periods(column) or repeats_date(column, time):
        return "follows the calendar"
    if column.advances and (column.even or column.called(_DEPTH) or _keeps_pace(column, time)):
        return "advances with the rows"
    if column.advances:
        raise ValueError(f"{column}, advances with the rows, so it could be a time or data; {_SETTLE}")
    return None


def _counts_periods(column: Column) -> bool:
    """It numbers the seasons or weeks, or holds each of a few successive years for many rows."""
    if not column.whole or not column.even:
        return False
    lingers = column.changes.size < column.present.size / 3
    years = lingers and column.present.min() >= 1000 and set(column.changes) in ({1}, {-1})
    return bool(years) or column.called(_PERIOD)


def _keeps_pace(column: Column, time: Time | None) -> bool:
    """It is the time over again, in other units."""
    if time is None:
        return False
    ticks = pd.Series(pd.Index(time.ticks).to_numpy().astype(float))
    return bool(abs(ticks.corr(pd.Series(column.numbers))) > 0.9999)
