"""Which columns of a table are coordinates, and which only say where a row is."""

import datetime
import re
import warnings
from collections.abc import Collection
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
import xarray as xr

from .layout import MEMBER_NAMES

_PARTS = {
    "year": "year yr yyyy years",
    "month": "month mon mm months",
    "day": "day dd days",
    "hour": "hour hr hh",
    "minute": "minute",
}
_PART_OF = {spelling: part for part, spellings in _PARTS.items() for spelling in spellings.split()}
_TIME = re.compile(r"(.*[_ ])?(date|datum|datetime|time|timestamp|yyyymmdd|yyyymmddhh)([_ ]?\(.*\))?")
_INDEX = re.compile(r"unnamed: \d+|index|id|row|level_0|doy|dayofyear|day_of_year|season_year|")
DATE = re.compile(
    r"\d{1,4}([-/. ])\s*(\d{1,2}|[a-z]{3,9})\1\s*\d{1,4}\b.*|[a-z]{3,9}\.? \d+,? \d{4}.*|\d{4}-\d\d"
)


class Split(NamedTuple):
    """A table sorted into its coordinates and the labels of its rows."""

    values: Any
    dim: str
    coords: dict[str, xr.Variable]
    left_out: list[str]  # clauses such as "column 3, flag (text)"


def split_table(frame: Any, dayfirst: bool | None = None, known: Collection[str] = ()) -> Split:
    """Return the columns that are coordinates, a name for the rows, and their labels.

    The labels are the best times that the table has, and its members if it has several.
    Columns with `known` names are coordinates, whatever they look like.
    """
    levels = frame.index.to_frame(index=False)
    if frame.index.nlevels > 1 or _is_compact_date(frame.index):
        _, times = _sort_columns(levels, dayfirst, ())
        frame = frame.set_axis(pd.RangeIndex(len(frame)) if times is None else pd.Index(times))
    keep, times = _sort_columns(frame, dayfirst, known)
    index = frame.index.to_timestamp() if isinstance(frame.index, pd.PeriodIndex) else frame.index
    if times is None and index.dtype.kind not in "biufmM":
        times = _dates(index.name, index.to_series(), dayfirst)
    if index.dtype.kind not in "biufmM" or (index.dtype.kind != "M" and not index.is_monotonic_increasing):
        index = pd.RangeIndex(len(frame))
    ticks = pd.Index(index if times is None or index.dtype.kind == "M" else times)
    dim = "time" if ticks.dtype.kind == "M" else "row"
    coords = _time_coords(dim, ticks)
    for i, (name, column) in enumerate([*frame.items(), *levels.items()]):
        if str(name) not in known and _is_member(name, column, ticks):
            keep = [k for k in keep if k != i]
            if column.nunique() > 1:
                coords.setdefault("member", xr.Variable(dim, _member_names(name, column)))
    if not keep:
        raise ValueError(
            f"none of the columns {list(frame.columns)} holds numbers other than dates or indices"
        )
    left_out = [
        f"column {k + 1}, {name} (not a measurement)" for k, name in enumerate(frame) if k not in keep
    ]
    return Split(frame.iloc[:, keep], dim, coords, left_out)


def _time_coords(dim: str, ticks: Any) -> dict[str, xr.Variable]:
    """Times with no zone: days are those of the zone, and anything finer is in UTC. `utc` has the instants."""
    if (zone := getattr(ticks, "tz", None)) is None:
        return {dim: xr.Variable(dim, ticks.to_numpy())}
    name = zone_name(zone)
    utc, local = ticks.tz_convert(None), ticks.tz_localize(None)
    plain = local if local.unique().normalize().is_unique else utc
    return {dim: xr.Variable(dim, plain.to_numpy()), "utc": xr.Variable(dim, utc.to_numpy(), {"zone": name})}


def zone_name(zone: Any) -> str:
    """A name from which pandas rebuilds a zone of zoneinfo, pytz or a fixed offset. Any other becomes UTC."""
    name = getattr(zone, "key", None) or getattr(zone, "zone", None)
    return name or str(datetime.timezone(zone.utcoffset(None) or datetime.timedelta()))


def _is_member(name: Any, column: Any, ticks: Any) -> bool:
    """It is named as one. If a measurement could have that name, it must also tell repeated times apart."""
    key = str(name).strip().lower()
    if key not in MEMBER_NAMES or (column.dtype.kind == "f" and (column % 1).any()):
        return False
    if key not in ("number", "run") or column.nunique() == 1:
        return True
    pairs = pd.MultiIndex.from_arrays([ticks, column])
    return bool(ticks.duplicated().mean() > 0.1 and pairs.duplicated().mean() < 0.001)


def _member_names(name: Any, column: Any) -> Any:
    if column.isna().any():
        raise ValueError(f"some rows have no {name!r}; give each row its member, or drop those rows")
    return np.array((column.astype("int64") if column.dtype.kind == "f" else column).tolist())


def _sort_columns(frame: Any, dayfirst: bool | None, known: Collection[str]) -> tuple[list[int], Any]:
    keep, parts, times, counter = [], {}, None, None
    for i, (name, column) in enumerate(frame.items()):
        key = str(name).strip().lower()
        if column.dtype == object:
            column = column.infer_objects()
        if column.dtype.kind not in "biuf":
            _refuse_spoilt_numbers(name, column)
            times = _dates(name, column, dayfirst) if times is None else times
        elif str(name) in known:
            keep.append(i)
        elif key in _PART_OF and (column.dropna() % 1 == 0).all():
            parts[_PART_OF[key]] = column
        elif _is_compact_date(column):
            times = pd.to_datetime(column.astype("int64").astype(str).str.ljust(10, "0"), format="%Y%m%d%H")
        elif not _is_index(key, column):
            keep.append(i)
        elif (key == "t" or _TIME.fullmatch(key)) and column.is_monotonic_increasing:
            counter = column  # times as plain numbers, such as a spreadsheet's, still show the gaps
    if {"year", "month"} <= parts.keys() and times is None:
        times = pd.to_datetime(pd.DataFrame({"day": 1} | parts), errors="coerce")
        if times.isna().any():
            row = {part: column[times.isna()].iloc[0].item() for part, column in parts.items()}
            raise ValueError(f"{row} is no date in the standard calendar; correct it, or use a NetCDF file")
    return keep, counter if times is None else times


def _is_index(key: str, column: Any) -> bool:
    """It is named as one, or counts up in whole and mostly equal steps."""
    steps = np.diff(column.to_numpy(float, na_value=np.nan))
    rising = len(steps) > 0 and bool((steps > 0).all())
    counts = rising or not (steps % 1).any()
    if (
        (_INDEX.fullmatch(key) and counts)
        or ((key == "t" or _TIME.fullmatch(key)) and rising)
        or key in ("date", "time")
    ):
        return True
    return rising and len(steps) >= 9 and not (steps % 1).any() and np.mean(steps == steps.min()) > 0.8


def _is_compact_date(column: Any) -> bool:
    """Numbers such as 19790101 or 1979010112."""
    if column.dtype.kind not in "iuf":
        return False
    values = np.asarray(column.astype(float))
    if not (len(values) and ((values >= 1e7) & (values < 3e9)).all() and (values % 1 == 0).all()):
        return False
    days = np.where(values > 1e9, values // 100, values).astype("int64").astype(str)
    return bool(pd.to_datetime(days, format="%Y%m%d", errors="coerce").notna().all())


def _refuse_spoilt_numbers(name: Any, column: Any) -> None:
    """Dropping a column of numbers as text, for one stray word, would change the result unseen."""
    if column.dtype.kind == "O" and not isinstance(column.dtype, pd.CategoricalDtype | pd.PeriodDtype):
        sample = column.dropna().iloc[:1000].astype(str)
        if pd.to_numeric(sample, errors="coerce").notna().mean() > 0.5:
            raise ValueError(
                f"column {name!r} holds numbers as text; convert it with pandas.to_numeric, or drop it"
            )


def _dates(name: Any, column: Any, dayfirst: bool | None) -> Any:
    """The column as dates, or None if it is some other text."""
    if column.dtype.kind == "M":
        return column
    text = column.astype(str).str.strip()
    if (
        column.dtype.kind == "m"
        or not len(text)
        or text.iloc[:100].str.lower().str.fullmatch(DATE).mean() <= 0.5
    ):
        return None
    # Daily data keeps its own days, whatever its offset from UTC.
    if text.drop_duplicates().str[:10].is_unique:
        text = text.str.replace(r"(?<=:\d\d)\s?(Z|[+-]\d\d:?\d\d)$", "", regex=True)
    readings, first = [], text.dropna().iloc[0]
    year_leads = first[:4].isdigit()
    for day_leads in (False,) if year_leads else (True, False) if dayfirst is None else (dayfirst,):
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")
            style = pd.tseries.api.guess_datetime_format(first, dayfirst=day_leads) or "mixed"
            for attempt in (style, "mixed") if year_leads else (style,):
                dates = pd.to_datetime(text, format=attempt, dayfirst=day_leads, errors="coerce", utc=True)
                if dates.notna().all():
                    break
        readings.append(dates)
    whole = [dates for dates in readings if dates.notna().all()]
    if not whole:
        bad = text[max(readings, key=lambda dates: dates.notna().sum()).isna()].iloc[0]
        raise ValueError(f"{bad!r} in column {name!r} is no date in the standard calendar; correct it")
    if len(whole) == 2 and not whole[0].equals(whole[1]):
        raise ValueError(
            f"dates such as {first!r} in column {name!r} could have the day or the month first; "
            "say which (dayfirst= in toporegimes.read, or --date-order), or write them as YYYY-MM-DD"
        )
    return whole[0].dt.tz_localize(None)
