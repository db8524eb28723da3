"""A text file as rows in time and columns of numbers."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np
import pandas as pd
import xarray as xr

from ..._data.evidence import Column
from ..._data.frames import member_column, split_as, why_left_out
from ..._data.times import Time
from ..columns import column_places
from ..fills import declared_codes, table_codes
from .cells import is_number, typed
from .grid import COMMENT, Grid, read_grid
from .months import MonthTable, month_table, unfold
from .roles import detect_time, given_time, why_not_data

Choice = str | int | Sequence[str | int]


@dataclass(frozen=True)
class TextOptions:
    """What a user may say about a text table. `toporegimes.read` describes the fields."""

    columns: Sequence[str | int] | None = None
    time: Choice | None = None
    decimal: str | None = None
    dayfirst: bool | None = None

    def __post_init__(self) -> None:
        if self.decimal not in (None, ".", ","):
            raise ValueError(f"decimal is {self.decimal!r}; give '.' or ','")

    @property
    def timeless(self) -> bool:
        return self.time is not None and np.ravel(self.time).tolist() == ["none"]


def read_text(path: Path, options: TextOptions) -> xr.DataArray:
    """Read a table. Its attribute `left_out` says what was not taken as data, and why."""
    try:
        grid = read_grid(path)
        columns = typed(grid.cells, grid.names, options.decimal)
        codes = _codes(grid)
        table = None if options.timeless else month_table(columns, chosen=options.columns is not None)
        if table is None:
            array, notes = _by_row(grid, columns, codes, options)
        else:
            array, notes = _by_month(grid, columns, codes, options, table)
    except ValueError as error:
        raise ValueError(f"{path}: {error}") from None
    if footer := [n for n, line in grid.below.items() if not COMMENT.match(line)]:
        notes.append(f"line {footer[0]}{' onwards' * (len(footer) > 1)} (a footer)")
    return array.rename(path.stem).assign_attrs({"left_out": "; ".join(notes)} if notes else {})


def _codes(grid: Grid) -> set[float]:
    """The codes for missing values that the notes declare, or that stand alone under the table."""
    alone = [line for line in list(grid.below.values())[:1] if is_number(line) and "," not in line]
    stated = {float(line) for line in alone if float(line) < 0 or line.strip().startswith("99")}
    return stated | declared_codes([*grid.above.values(), *grid.below.values()])


def _pick(columns: list[Column], wanted: Choice) -> list[Column]:
    return [columns[k] for k in column_places([_name(column) for column in columns], wanted)]


def _name(column: Column) -> str:
    return column.name or f"column_{column.place}"


def _by_row(
    grid: Grid, columns: list[Column], codes: set[float], options: TextOptions
) -> tuple[xr.DataArray, list[str]]:
    if grid.among:
        line, text = next(iter(grid.among.items()))
        raise ValueError(
            f"line {line}, {text.strip()[:40]!r}, is not a row like the rest; keep one table a file"
        )
    chosen = [] if options.columns is None else _pick(columns, options.columns)
    if text_column := next((column for column in chosen if not column.numeric), None):
        raise ValueError(f"{text_column}, holds text or dates; choose columns of numbers")
    free = [column for column in columns if column not in chosen]
    if options.time is None:
        time = detect_time(free, options.dayfirst)
    else:
        time = None if options.timeless else given_time(_pick(columns, options.time), options.dayfirst)
    member = member_column(free, time)
    if time is not None and member is None and time.repeats:
        raise ValueError(
            f"times repeat, first at {time.columns[0].cell(pd.Index(time.ticks).duplicated())}; name all the "
            "columns of the time, or none (time= in toporegimes.read, or --time), or call the column that "
            "tells the series apart 'member'"
        )
    reasons = {}
    for column in free:
        reason = why_left_out(column, time, member)
        reason = reason or ("not chosen" if chosen else why_not_data(_blanked(column, codes), time))
        if reason:
            reasons[column] = reason
    return _array(chosen or [c for c in free if c not in reasons], codes, time, member, reasons)


def _by_month(
    grid: Grid, columns: list[Column], codes: set[float], options: TextOptions, table: MonthTable
) -> tuple[xr.DataArray, list[str]]:
    dating = [column for column in (table.year, table.day) if column]
    if options.time is not None and _pick(columns, options.time) != dating:
        raise ValueError(
            f"this is a table of years by months, whose time is {table.year}; name that, or none"
        )
    time, series = unfold(table, grid)
    if len(series) > 1 and options.columns is None:
        listed = ", ".join(f"{column.place} ({column.name})" for column in series)
        raise ValueError(
            f"each year occurs in several series, {listed}; choose (columns= in toporegimes.read, or --columns)"
        )
    chosen = series if options.columns is None else _pick(series, options.columns)
    reasons = {
        c: "the time" if c in dating else "not a month" for c in columns if c not in table.months.values()
    }
    array, notes = _array(chosen, codes, time, None, reasons)
    return array, notes + [f"series {c.place}, {c.name} (not chosen)" for c in series if c not in chosen]


def _blanked(column: Column, codes: set[float]) -> Column:
    coded = table_codes(column.numbers, codes)
    return replace(column, values=column.values.mask(coded)) if coded.any() else column


def _array(
    kept: list[Column],
    codes: set[float],
    time: Time | None,
    member: Column | None,
    reasons: dict[Column, str],
) -> tuple[xr.DataArray, list[str]]:
    """The columns that were kept, with their rows in order, and the clauses on what was not."""
    values = np.array([column.numbers for column in kept]).T
    _, dim, coords, notes = split_as(np.atleast_2d(values), time, member, reasons)
    coded = np.column_stack([table_codes(column.numbers, codes) for column in kept])
    for code, count in zip(*np.unique(values[coded], return_counts=True), strict=True):
        notes.append(f"{count} value{'s' * (int(count) > 1)} of {code:g} (a code for missing)")
    uses = Counter(map(_name, kept))
    names = [_name(c) if uses[_name(c)] == 1 else f"{c.name}_{c.place}" for c in kept]
    array = xr.DataArray(np.where(coded, np.nan, values), coords | {"variable": names}, (dim, "variable"))
    return array.sortby(["member", dim] if "member" in coords else dim), notes
