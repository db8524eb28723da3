"""The rows of a record laid out as a page: a line for each season or year, and a column for each day."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import xarray as xr

from ..._data.layout import Layout, are_dates, time_steps, usual_step
from ..._types import Floats, Integers
from ..palette import thin
from .marks import Axis, extent, round_values

_MONTHS = ("Jan", "Feb", "Mar", "Apr", "May", "Jun", "Jul", "Aug", "Sep", "Oct", "Nov", "Dec")
_MONTH_STARTS = np.cumsum([0, 31, 28, 31, 30, 31, 30, 31, 31, 30, 31, 30])
_UNITS = {"hour": (0.04, 0.043), "day": (0.99, 1.01), "month": (28, 31), "year": (360, 366)}  # steps, in days
_ONE_LINE = 300  # a record without seasons is wrapped if it is longer
_PERIODS = 10  # into which such a record is cut, for its occurrence
_EMPTIEST = 30  # the most cells for each row; dates that would leave more are too uneven for a calendar


@dataclass(frozen=True)
class Calendar:
    lines: Integers  # of each row
    columns: Integers
    periods: Floats  # each row's year, or else its part of the record
    period: str  # what those are
    across: Axis
    down: Axis

    def grid(self, values: Integers) -> Integers:
        """One value a row on the page, with -1 where there is no row."""
        page = np.full((self.lines.max() + 1, self.columns.max() + 1), -1)
        page[self.lines, self.columns] = values
        return page


def unit(rows: Layout) -> str:
    """What one row is: a day, a month and so on."""
    if rows.ticks is None or not are_dates(rows.ticks):
        return "row"
    step = _step(rows.ticks)
    return next((name for name, (least, most) in _UNITS.items() if least <= step <= most), "time step")


def stamps(rows: Layout, chosen: Integers) -> list[str]:
    """When some rows are, and in which member."""
    parts = []
    for dim, places in zip(rows.dims, np.unravel_index(chosen, rows.shape), strict=True):
        own = rows.ticks if dim == rows.dims[-1] else rows.coords[dim].values if dim in rows.coords else None
        if own is None:
            parts.append([f"{dim} {place}" for place in places])
        elif own.dtype.kind == "m":
            parts.append([f"{dim} {days:g} days" for days in own[places] / np.timedelta64(1, "D")])
        elif are_dates(own):
            step = _step(own)
            form = "yyyy-mm" if step >= 28 else "yyyy-mm-dd" if step > 0.9 else "yyyy-mm-dd hh:mm"
            parts.append([str(time).replace("T", " ")[: len(form)] for time in own[places]])
        else:
            parts.append(
                [f"{dim} {v:.10g}" if isinstance(v, float) else f"{dim} {v}" for v in own[places].tolist()]
            )
    return [", ".join(row) for row in zip(*parts, strict=True)]


def along_record(rows: Layout, count: int) -> Axis:
    """An axis on which the first rows lie at 0, 1, 2..., with no room for gaps."""
    marked, name = thin(np.arange(count), 5), rows.dims[-1]
    ticks = [stamp.removeprefix(f"{name} ") for stamp in stamps(rows, marked)]
    return Axis(name, extent(marked, 0.02), dict(zip(marked.tolist(), ticks, strict=True)))


def calendar(rows: Layout) -> Calendar:
    if rows.forecast:
        return _by_lead(rows)
    dated = rows.ticks is not None and are_dates(rows.ticks) and rows.ticks.dtype.kind != "m"
    return (_by_season(rows) if dated else None) or _wrapped(rows, dated)


def _step(times: Any) -> float:
    return usual_step(np.asarray(time_steps(np.unique(times))))


def _by_season(rows: Layout) -> Calendar | None:
    """None if the rows are a year or more apart, or very unevenly spaced."""
    step, dates = _step(rows.ticks), xr.DataArray(rows.ticks).dt
    if not 0 < step < _UNITS["year"][0]:
        return None
    months = dates.month.values - 1
    present = np.unique(months)
    first = present[np.argmax(np.diff(present, prepend=present[-1] - 12))]  # the month after the longest gap
    straddles = bool(present[0] < first)
    years = dates.year.values + (months >= first) * straddles  # a winter has the year of its January
    if step >= _UNITS["month"][0]:
        columns = (months - first) % 12 // round(step / 30.4)
    else:
        elapsed = np.append(0, np.cumsum(np.asarray(time_steps(np.asarray(rows.ticks)))))
        nominal = (_MONTH_STARTS[months] - _MONTH_STARTS[first]) % 365 + dates.day.values - 1
        _, firsts, season = np.unique(years, return_index=True, return_inverse=True)
        days = (nominal + dates.hour.values / 24)[firsts][season] + elapsed - elapsed[firsts][season]
        columns = np.floor(days / step + 1e-6).astype(int)
    columns, span, members = columns - columns.min(), int(np.ptp(years)) + 1, rows.members()
    if (columns.max() + 1) * span * (members.max() + 1) > _EMPTIEST * rows.size:
        return None
    starts = columns - (dates.day.values - 1) / step * (step < _UNITS["month"][0])
    ticks = {float(np.median(starts[months == m])): _MONTHS[m] for m in present}
    period = "winter (the year of its January)" if straddles else "year"
    named = {year - years.min(): f"{year:.0f}" for year in ticks_within(years.min(), years.max())}
    years, columns = np.resize(years, rows.size), np.resize(columns, rows.size)
    down = _members(rows, span, f"{years.min()} to {years.max()}") or Axis(period, ticks=named)
    return Calendar(members * span + years - years.min(), columns, years, period, Axis(ticks=ticks), down)


def _wrapped(rows: Layout, dated: bool) -> Calendar:
    """Rows in their order, like the words on a page."""
    members, places = rows.members(), np.zeros(rows.size, int)
    for own in rows.by_member()[1]:
        places[own] = np.arange(len(own))
    length, name, times = int(places.max()) + 1, "row", places
    if dated and _step(rows.ticks) >= _UNITS["year"][0]:
        name, times = "year", np.resize(xr.DataArray(rows.ticks).dt.year.values, rows.size)
    elif rows.ticks is not None and rows.ticks.dtype.kind in "iuf":
        name, times = rows.dims[-1], np.resize(rows.ticks, rows.size)
    at = times[np.unique(places, return_index=True)[1]]  # the time of each place
    parts = min(_PERIODS, length)
    periods = at[((places * parts // length + 0.5) * length / parts).astype(int)]
    period = f"{name}, in {parts} equal parts"
    if length <= _ONE_LINE:
        across = Axis(
            name, ticks={int(np.abs(at - t).argmin()): f"{t:g}" for t in ticks_within(at.min(), at.max())}
        )
        return Calendar(members, places, periods, period, across, _members(rows, 1) or Axis(ticks={}))
    width = int(round_values(0, 2 * np.sqrt(length), 1)[-1])
    span = -(-length // width)
    starts = Axis(
        f"{name} at the start of the line",
        ticks={i: f"{at[int(i) * width]:g}" for i in ticks_within(0, span - 1)},
    )
    lines = members * span + places // width
    return Calendar(
        lines, places % width, periods, period, Axis("steps along the line"), _members(rows, span) or starts
    )


def _by_lead(rows: Layout) -> Calendar:
    """A line for each forecast."""
    lines, starts = rows.members(), rows.shape[-2] if len(rows.dims) > 2 else rows.size // rows.shape[-1]
    across = Axis(f"lead, in {unit(rows)}s from the first")
    down = Axis("forecast", ticks={line: f"{line:g}" for line in ticks_within(0, lines.max())})
    return Calendar(
        lines, np.arange(rows.size) % rows.shape[-1], (lines % starts).astype(float), "start", across, down
    )


def _members(rows: Layout, span: int, years: str = "") -> Axis | None:
    """The axis on which each member takes `span` lines, if there are several."""
    names, runs = rows.by_member()
    ticks = {
        (k + 0.5) * span - 0.5: str(names[k] if names else k) for k in thin(np.arange(len(runs)), 12).tolist()
    }
    return Axis(f"member, each {years}" if years else "member", ticks=ticks) if len(runs) > 1 else None


def ticks_within(least: float, most: float) -> list[float]:
    """Whole numbers, if the ends are."""
    ticks = round_values(least, most if most > least else least + 1, 7).tolist()
    return [t for t in ticks if least <= t <= most and (t % 1 == 0 or least % 1 or most % 1)]
