"""The ways in which one column spells a date: as text, as digits, or as a decimal year."""

import re
from collections.abc import Mapping
from typing import Any

import numpy as np
import pandas as pd

from .evidence import Column, in_order
from .layout import usual_step

_NAMES = "january february march april may june july august september october november december"
MONTH_NAMES = {name[:end]: month for month, name in enumerate(_NAMES.split(), 1) for end in (3, 4, None)}
# A running season stands for its middle month, and a pair for its second: DJF, DJ and DECJAN are January.
MONTHS = MONTH_NAMES | {
    "".join(name[:letters] for name in (_NAMES.split() * 2)[first : first + count]): (first + 1) % 12 + 1
    for first in range(12)
    for count, letters in ((3, 1), (2, 1), (2, 3))
}
_MONTH = "(?:{})[a-z]*".format("|".join(name[:3] for name in _NAMES.split()))
CLOCK = r"(\d\d?):(\d\d)(?::(\d\d(?:\.\d+)?))? ?([ap]m)? ?(?:z|utc|gmt|([+-]\d\d):?(\d\d)?)?"
_DAY = (
    r"\d{1,4}(?:-\d\d?-|/\d\d?/|\.\d\d?\.| \d\d? )\d{1,4}|\d{4}[-/m]\d\d?|\d\d?[-/]\d{4}|\d{8}(?=[t ]\d\d)"
    rf"|(?:\d{{1,4}}\W*)?{_MONTH}\W*\d{{1,4}}(?:\W+\d{{2,4}})?|\d{{2,4}}\W*{_MONTH}"
)
DATE = re.compile(rf"(?P<day>{_DAY})(?:[t_, ]+(?P<clock>\d\d?[:\dz].*|\d\d))?", re.IGNORECASE)
_LETTERS = {
    "y": "year",
    "m": "month",
    "d": "day",
    "j": "day_of_year",
    "h": "hour",
    "n": "minute",
    "s": "second",
}
_LAYOUTS = "yyyymm yyyymmdd yyyymmddhh yyyymmddhhnn yyyymmddhhnnss yyyyjjj ddmmyyyy mmddyyyy yymmdd yymm"
_SECONDS = {"hour": 3600, "minute": 60, "second": 1}
RANGES = {
    "year": (0, 9999),
    "month": (1, 12),
    "day": (1, 31),
    "day_of_year": (1, 366),
    "hour": (0, 24),
    "minute": (0, 59),
    "second": (0, 59),
}
MOSTLY = 0.9  # if this share of a column are dates, the rest are faults in it


def compose(parts: Mapping[str, Any]) -> Any:
    """Dates from a year and any finer parts, with NaT where there is no such date."""
    valid = np.logical_and.reduce([(v >= RANGES[p][0]) & (v <= RANGES[p][1]) for p, v in parts.items()])
    whole = {part: np.where(valid, values, 1).astype(np.int64) for part, values in parts.items()}
    months = (12 * (whole["year"] - 1970) + whole.get("month", 1) - 1).astype("M8[M]")
    days = months.astype("M8[D]") + (whole.get("day", whole.get("day_of_year", 1)) - 1)
    period = "M8[Y]" if "day_of_year" in parts else "M8[M]"
    valid &= days.astype(period) == months.astype(period)
    seconds = sum(whole.get(part, 0) * length for part, length in _SECONDS.items())
    return np.where(valid, days.astype("M8[s]") + seconds, np.datetime64("NaT", "s")).astype("M8[us]")


def checked(dates: Any, column: Column) -> Any:
    if (bad := pd.isna(dates)).any():
        raise ValueError(
            f"{column.cell(bad)} gives no date in the standard calendar; correct it, or use NetCDF for another calendar"
        )
    return dates


def with_century(years: Any) -> Any:
    """Years of two digits run on through a new century, and end as late as the present allows."""
    if not np.nanmax(years, initial=0) < 100:
        return years
    steps = np.diff(pd.Series(years).ffill().bfill().to_numpy(), prepend=np.nan)
    years = years + 100 * (np.cumsum(steps < -50) - np.cumsum(steps > 50))
    return years + 100 * ((pd.Timestamp.now().year + 1 - np.nanmax(years, initial=0)) // 100)


def text_dates(column: Column, dayfirst: bool | None) -> Any:
    """The dates of a column of text, or None if it holds something else."""
    text = column.values.astype(object).fillna("").astype(str).str.strip()
    sample = text[text != ""].iloc[:100]
    if not 2 * sum(bool(DATE.fullmatch(cell)) for cell in sample) > len(sample):
        return None
    if text.str[:10].nunique() == text.nunique():  # daily data keeps its own days, whatever its offset
        text = text.str.replace(r"(:\d\d(?:\.\d+)?) ?[+-]\d\d:?(?:\d\d)?$", r"\1", regex=True)
    if re.match(r"\d{4}-\d\d-|\d{8}", sample.iloc[0]):
        dates = pd.to_datetime(text, format="ISO8601", errors="coerce", utc=True).dt.tz_localize(None)
        if dates.notna().all():
            return dates.to_numpy("M8[us]")
    pieces = text.str.lower().str.extract(f"^{DATE.pattern}$")
    readings = _readings(pieces["day"], dayfirst)
    best = min(readings, key=lambda dates: np.isnat(dates).sum())
    if np.isnat(best).mean() > 0.5 and not column.called(".*dat(e|um).*"):
        return None  # such as the winters 1950-51, 1951-52
    checked(best, column)
    days = likeliest([dates for dates in readings if not np.isnat(dates).any()], column)
    return checked(days + clock_times(pieces["clock"].fillna("0:00")), column)


def _readings(days: Any, dayfirst: bool | None) -> list[Any]:
    """The dates in each order of year, month and day that the spelling allows."""
    words = days.str.extract(r"(\d{1,4}|[a-z]{3,})(?:m(?=\d)|\W*)(\d{1,4}|[a-z]+)\W*(\d+)?").dropna(
        axis=1, how="all"
    )
    named = [k for k in words if words[k].isin(MONTHS).any()]
    long = [k for k in words if (words[k].str.fullmatch(r"\d{4}").eq(True)).mean() > 0.5]
    numbers = [
        pd.to_numeric(words[k].map(MONTHS) if k in named else words[k], errors="coerce") for k in words
    ]
    orders = ["ym", "my"] if len(numbers) == 2 else ["dmy", "mdy", "ymd"]
    orders = [
        o for o in orders if all(o[k] == "m" for k in named) and all(o[k] == "y" for k in long)
    ] or orders
    if dayfirst is not None and (told := "dmy" if dayfirst else "mdy") in orders:
        orders = [told]
    readings = []
    for order in orders:
        parts = {_LETTERS[letter]: n.to_numpy(float) for letter, n in zip(order, numbers, strict=True)}
        readings.append(compose(parts if long else parts | {"year": with_century(parts["year"])}))
    return readings


def likeliest(readings: list[Any], column: Column) -> Any:
    """Of several valid readings, the only one that is in order, or the only one with no gaps."""

    def monotonic(dates: Any) -> bool:
        return len(np.unique(np.sign(np.diff(pd.unique(dates)).astype(float)))) == 1

    def unbroken(dates: Any) -> bool:
        steps = np.diff(np.unique(dates)).astype(float)
        return bool((steps <= 1.5 * usual_step(steps)).all())

    for test in (monotonic, unbroken):
        readings = [dates for dates in readings if test(dates)] or readings
    if any((dates != readings[0]).any() for dates in readings):
        raise ValueError(
            f"dates such as {column.cell(True)} could have the day or the month first; "
            "say which (dayfirst= in toporegimes.read, or --date-order), or write them as YYYY-MM-DD"
        )
    return readings[0]


def clock_times(text: Any) -> Any:
    """The time since midnight UTC of text such as 06, 6:30 pm or 18:30+01:00; otherwise NaT."""
    text = text.str.strip().str.lower().str.replace(r"^(\d\d)(z?)$", r"\1:00\2", regex=True)
    pieces = text.str.extract(f"^{CLOCK}$")
    hour, minute, second, shift, odd = (pieces[k].astype(float) for k in (0, 1, 2, 4, 5))
    hour = hour.where(pieces[3].isna(), hour % 12 + 12 * (pieces[3] == "pm"))
    offset = (60 * shift + np.copysign(odd.fillna(0), shift)).fillna(0)
    return pd.to_timedelta(60 * (60 * hour + minute - offset) + second.fillna(0), "s").to_numpy("m8[us]")


def digit_dates(column: Column, *, named: bool) -> Any:
    """The dates of numbers such as 199101 or 1991010112, or None. Unless `named` a date, they must be in order."""
    if not column.whole or column.present.min() < 0:
        return None
    digits, found = len(str(int(column.present.max()))), []
    stated = [layout for layout in _LAYOUTS.split() if column.called(layout)]
    for layout in stated or [layout for layout in _LAYOUTS.split() if len(layout) == digits]:
        parts, rest = {}, column.numbers
        for letter in dict.fromkeys(reversed(layout)):
            rest, parts[_LETTERS[letter]] = np.divmod(rest, 10 ** layout.count(letter))
        dates = compose(parts | {"year": with_century(parts["year"])})
        valid = ~np.isnat(dates) & (bool(stated) | (dates < np.datetime64("3000")))
        ordered = in_order(dates[valid])
        # A short number is a date by chance too easily: 2001 to 2012 would be the months of 2020.
        sure = (named or ordered) if "yyyy" in layout else (ordered and column.distinct > 12)
        if stated or (sure and valid.mean() >= (MOSTLY if "yyyy" in layout else 1)):
            if layout.startswith("y"):  # the usual order is believed before the others
                return checked(dates, column)
            found.append(dates)
    whole = [dates for dates in found if not np.isnat(dates).any()]
    return likeliest(whole or [checked(found[0], column)], column) if found else None


def decimal_dates(years: Any) -> Any:
    """The month or day in which each decimal year falls, if the steps are that long, or else its minute."""
    whole, share = np.divmod(years, 1)
    hundredths = np.round(100 * share, 6)
    if np.isin(hundredths, range(1, 13)).all():  # 1991.01 to 1991.12
        return compose({"year": whole, "month": hundredths})
    start, end = (compose({"year": whole + k}) for k in (0, 1))
    exact = start + (end - start) * share
    # A stamp is at the start or the middle of its period, less a little for rounding.
    months = np.floor(12 * years + 0.25)
    monthly = compose({"year": months // 12, "month": months % 12 + 1})
    daily = (exact + np.timedelta64(6, "h")).astype("M8[D]")
    steps = np.diff(np.unique(years))
    for dates, fits in ((monthly, usual_step(steps) > 0.07), (daily, True)):
        if fits and len(np.unique(dates)) == len(steps) + 1:
            return dates.astype("M8[us]")
    return pd.DatetimeIndex(exact).round("min").to_numpy()
