"""Which columns of a table are coordinates, and which only say where a row is."""

import datetime
from collections.abc import Collection, Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
import xarray as xr

from .evidence import Column, columns_of
from .times import AGE, Time, dates_in, find_time, has_members, tells_time

_INDEX = r"unnamed_\d+|index|idx|id|row|level_0"


class Split(NamedTuple):
    """A table sorted into its coordinates and the labels of its rows."""

    values: Any
    dim: str
    coords: dict[str, xr.Variable]
    left_out: list[str]  # clauses such as "column 3, flag (text)"


def split_table(frame: Any, known: Collection[str] = ()) -> Split:
    """Sort a DataFrame. A numeric column is left out only if its name and its values agree on why.

    Columns with `known` names are coordinates, whatever they look like.
    """
    if frame.empty:
        raise ValueError(f"there are no points ({len(frame)} rows, {frame.shape[1]} columns); pass some")
    columns, levels = columns_of(frame), columns_of(frame.index.to_frame(False, frame.index.names))
    free = [column for column in columns if column.name not in known or not column.numeric]
    for column in free:
        _refuse_spoilt_numbers(column)
    time = find_time(levels) if len(levels) > 1 else dates_in(levels[0], named=False)
    time = time or find_time(free)
    member = member_column([*free, *levels], time)
    reasons = {column: reason for column in free if (reason := why_left_out(column, time, member))}
    index = frame.index
    if time is None and index.dtype.kind in "iufm" and index.is_monotonic_increasing:
        time = Time(index, ())
    kept = [column.place - 1 for column in columns if column not in reasons]
    return split_as(frame.iloc[:, kept], time, member, reasons)


def split_as(values: Any, time: Time | None, member: Column | None, reasons: Mapping[Column, str]) -> Split:
    """Label the rows of the columns that were kept."""
    left_out = [f"{column} ({reasons[column]})" for column in sorted(reasons, key=lambda c: c.place)]
    if not values.shape[1]:
        raise ValueError(
            f"no column holds numbers to analyse: {'; '.join(left_out[:30])}; give a table with some, "
            "or for a file name them (columns= in toporegimes.read, or --columns)"
        )
    ticks = pd.RangeIndex(len(values)) if time is None else pd.Index(time.ticks)
    dim = "time" if ticks.dtype.kind == "M" else "row"
    coords = _time_coords(dim, ticks)
    if dim == "row" and time is not None and time.columns:
        source = time.columns[0]
        coords[dim].attrs["long_name"] = source.name or str(source)
        if source.called(AGE):
            coords[dim].attrs["positive"] = "past"
    if member is not None and member.distinct > 1:
        coords["member"] = xr.Variable(dim, _member_names(member))
    return Split(values, dim, coords, left_out)


def why_left_out(column: Column, time: Time | None, member: Column | None) -> str | None:
    """The reason for which any table's column is no coordinate, if there is one."""
    if time is not None and column in time.columns:
        return "the time"
    if column is member:
        return "the member"
    if not column.numeric:
        return "text" if column.values.dtype.kind == "O" else "not numbers"
    if tells_time(column, time):
        return "also a time"
    if column.called(_INDEX) and column.whole and (column.distinct == len(column.values) or column.advances):
        return "an index"
    return None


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


def member_column(columns: Sequence[Column], time: Time | None) -> Column | None:
    """The column that is named as the members, and whose values divide the rows as members would."""

    def divides(column: Column) -> bool:
        if column.numeric and not column.whole:
            return False
        if column.distinct == 1:
            return True
        if time is not None and time.repeats:
            return bool(pd.MultiIndex.from_arrays([time.ticks, column.values]).duplicated().mean() < 0.001)
        if column.called("number|run"):  # a measurement could have these names
            return False
        sizes = column.values.value_counts()
        in_blocks = column.changes.size < column.distinct <= len(column.values) / 2
        return not column.numeric or in_blocks or sizes.min() == sizes.max() > 1

    return next((column for column in columns if has_members([column]) and divides(column)), None)


def _member_names(column: Column) -> Any:
    if column.values.isna().any():
        raise ValueError(f"some rows have no {column.name!r}; give each row its member, or drop those rows")
    return np.array((column.values.astype("int64") if column.numeric else column.values).tolist())


def _refuse_spoilt_numbers(column: Column) -> None:
    """Dropping a column of numbers as text, for one stray word, would change the result unseen."""
    dtype = column.values.dtype
    if dtype.kind == "O" and not isinstance(dtype, pd.CategoricalDtype | pd.PeriodDtype):
        sample = column.values.dropna().iloc[:1000].astype(str)
        if pd.to_numeric(sample, errors="coerce").notna().mean() > 0.5:
            raise ValueError(
                f"column {column.name!r} holds numbers as text; convert it with pandas.to_numeric, or drop it"
            )
