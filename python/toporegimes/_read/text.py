"""Delimited text, as people really save it."""

import csv
import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
import xarray as xr

from .._data.frames import DATE, split_table
from .columns import column_places

_SEPARATORS = ("\t", ";", "|", ",", " ")
_MISSING = {"", "na", "n/a", "#n/a", "nan", "null", "none", "-", "--", ".", "?", "missing", "nat", "<na>"}
_NUMBER = r"[+-]?(\d+{0}?\d*|{0}\d+|[1-9]\d{{0,2}}({1}\d{{3}})+({0}\d*)?)([ed][+-]?\d+)?|[+-]?inf(inity)?"
_POINT, _COMMA = re.compile(_NUMBER.format(r"\.", "[, ']")), re.compile(_NUMBER.format(",", "[. ']"))
_UNIT = re.compile(r"[(\[].*|-|m|K|%|h?Pa|gpm|deg.*|m ?/ ?s|m ?s-1|°.*")
_TIDY = str.maketrans({"\N{MINUS SIGN}": "-", "\N{NO-BREAK SPACE}": " ", "\N{NARROW NO-BREAK SPACE}": " "})


@dataclass(frozen=True)
class TextOptions:
    """What a user may say about a text table. `toporegimes.read` describes the fields."""

    columns: Sequence[str | int] | None = None
    time: str | int | Sequence[str | int] | None = None
    decimal: str | None = None
    dayfirst: bool | None = None

    def __post_init__(self) -> None:
        if self.decimal not in (None, ".", ","):
            raise ValueError(f"decimal is {self.decimal!r}; give '.' or ','")


def read_text(path: Path, options: TextOptions) -> xr.DataArray:
    columns, dayfirst = options.columns, options.dayfirst
    frame = read_table(path, options.decimal)
    chosen = None if columns is None else frame.iloc[:, column_places(list(frame.columns), columns)]
    values, dim, coords, _ = split_table(frame, dayfirst, () if chosen is None else list(chosen.columns))
    if chosen is not None:
        values = chosen
        for name, column in values.items():
            if column.dtype.kind != "f":
                raise ValueError(f"column {name!r} of {path} holds text or dates; choose columns of numbers")
    array = xr.DataArray(
        values.to_numpy(float), coords | {"variable": list(values.columns)}, (dim, "variable"), path.stem
    )
    if "member" in coords:
        return array.sortby(["member", dim])
    return array.sortby(dim) if dim == "time" and array.indexes[dim].is_unique else array


def read_table(path: Path, decimal: str | None = None) -> Any:
    """Read a table into a DataFrame of numbers and text, or say which line is at fault."""
    try:
        text = path.read_text(encoding="utf-8-sig")
    except UnicodeDecodeError:
        raise ValueError(f"{path} is not NetCDF, .npy or UTF-8 text; save it as one of those") from None
    lines = [
        (n, line) for n, line in enumerate(text.translate(_TIDY).split("\n"), 1) if line.strip(' \t;,|"')
    ]
    body = [(n, line) for n, line in lines if not line.lstrip().startswith("#")]
    sample = [line for _, line in body[len(body) // 2 :][:200]]
    separator = max(_SEPARATORS, key=lambda s: _plausibility(_split(sample, s)))
    rows = _split([line for _, line in body], separator)
    width = Counter(map(len, rows[len(rows) // 2 :][:200])).most_common(1)[0][0] if rows else 0
    typical = [row for row in rows[len(rows) // 2 :][:200] if len(row) == width]
    numeric = [k for k in range(width) if _mostly_numbers([row[k] for row in typical])]
    if not numeric:
        raise ValueError(f"{path} has no column of numbers; give a table with one row for each time")

    dated = [k for k in range(width) if DATE.fullmatch(typical[0][k].strip().lower())][:1]

    def is_data(row: list[str]) -> bool:
        """Whether a line at the top or bottom is data, even if faulty, and not a title or a total."""
        cells = [row[k] for k in numeric if k < len(row) and row[k].strip().lower() not in _MISSING]
        if any(k < len(row) and row[k].strip() and not re.search(r"\d", row[k]) for k in dated):
            return False
        if len(row) != width and not all(_is_number(cell) or DATE.fullmatch(cell.lower()) for cell in row):
            return False
        if any(k < len(row) and DATE.fullmatch(row[k].strip().lower()) for k in dated):
            return True
        return _mostly_numbers(cells) or (row is not rows[0] and any(map(_is_number, cells)) and not dated)

    first = next((i for i, row in enumerate(rows) if is_data(row)), None)
    if first is None:
        raise ValueError(f"{path} has no row of numbers; give a table with one row for each time")
    last = next(i for i in reversed(range(len(rows))) if is_data(rows[i]))
    numbering = [[str(k) for k in range(w)] for w in (width - 1, width) if w > 1]  # pandas' default header
    first += first < last and [cell.strip() for cell in rows[first] if cell.strip()] in numbering
    above = [line.lstrip("# ") for n, line in lines if n < body[first][0]]
    numbers, rows = [n for n, _ in body[first : last + 1]], rows[first : last + 1]
    for number, row in zip(numbers, rows, strict=True):
        if len(row) != width:
            if len(row) <= numeric[-1] or any(map(_is_number, row[width:])):
                raise ValueError(
                    f"line {number} of {path} has {len(row)} fields, but most have {width}; correct it"
                )
            row[:] = [*row, *[""] * width][:width]
    names = _names(above, separator, width, numeric[-1] + 1)
    if above and names is None and separator == "," and len(_split(above[-1:], ",")[0]) == 1 < width == 2:
        raise ValueError(f"{path} has one name over two fields; name both, or use decimal points, not commas")
    cells = pd.DataFrame(rows, numbers, dtype=object)
    table = {k: cells[k].str.strip() for k in range(width) if k not in numeric}
    table |= _numbers({k: cells[k] for k in numeric}, decimal, path)
    frame = pd.DataFrame({k: table[k] for k in range(width)}).reset_index(drop=True)
    return frame.set_axis(names or [f"column_{k + 1}" for k in range(width)], axis=1)


def _split(lines: list[str], separator: str) -> list[list[str]]:
    if separator == " ":
        lines = [line.strip().expandtabs() for line in lines]
    return [
        next(csv.reader([line], delimiter=separator, skipinitialspace=True))
        if '"' in line
        else line.split(None if separator == " " else separator)
        for line in lines
    ]


def _is_number(cell: str) -> bool:
    cell = cell.strip().lower()
    return bool(_POINT.fullmatch(cell) or _COMMA.fullmatch(cell))


def _mostly_numbers(cells: list[str]) -> bool:
    present = [cell for cell in cells if cell.strip().lower() not in _MISSING]
    return 2 * sum(map(_is_number, present)) > len(present)


def _plausibility(rows: list[list[str]]) -> tuple[bool, float]:
    """A separator is right if it splits the lines, and leaves no number inside a longer cell."""
    cells = [cell.strip().lower() for row in rows for cell in row]
    if not any(map(_is_number, cells)):
        return False, 0
    fused = (
        re.search(r"\d[\s;|,]+[+-]?\.?\d|[;|\t]", c) and not (_is_number(c) or DATE.fullmatch(c))
        for c in cells
    )
    return len(cells) > len(rows), -sum(map(bool, fused)) / len(rows)


def _names(above: list[str], separator: str, width: int, least: int) -> list[str] | None:
    """The header: the nearest line above the data with a name for each column, other than a line of units."""
    found = None
    for line in reversed(above):
        cells = [cell.strip() for cell in _split([line], separator)[0]]
        if separator == " " and "," in line:  # a list of names over aligned columns
            cells = [(cell.split() or [""])[0].rstrip(".") for cell in line.split(",")]
        elif len(cells) == width - 1 and least == width > 2:  # R leaves its row names unnamed
            cells.insert(0, "")
        if least <= len(cells) <= width + 1 and all(cells[1:least]):
            found = [*cells, *[""] * width][:width]
            if not any(map(_UNIT.fullmatch, cells)):
                break
        elif found:
            break
    return found


def _numbers(columns: dict[int, Any], decimal: str | None, path: Path) -> dict[int, Any]:
    """Parse the numeric columns, with one decimal mark for the whole file."""
    if decimal is None:
        cells = [cell.strip().lower() for column in columns.values() for cell in column.iloc[:2000]]
        point = [c for c in cells if _POINT.fullmatch(c) and not _COMMA.fullmatch(c)]
        comma = [c for c in cells if _COMMA.fullmatch(c) and not _POINT.fullmatch(c)]
        unclear = [c for c in cells if "," in c]
        if unclear and not point and not comma:
            raise ValueError(
                f"{unclear[0].strip()!r} in {path} could have a decimal comma or a thousands separator; "
                "say which mark is decimal (decimal= in toporegimes.read, or --decimal)"
            )
        decimal = "," if len(comma) > len(point) else "."
    pattern, grouping = (_COMMA, ".") if decimal == "," else (_POINT, ",")
    plain = str.maketrans({decimal: ".", "d": "e", grouping: None, " ": None, "'": None})

    def parse(line: int, cell: str) -> float:
        if pattern.fullmatch(text := cell.strip().lower()):
            return float(text.translate(plain))
        if text in _MISSING:
            return np.nan
        raise ValueError(
            f"{cell.strip()!r} on line {line} of {path} is not a number like the rest; correct it"
        )

    def convert(column: Any) -> Any:
        if decimal == ".":
            try:
                return column.astype(float)
            except ValueError:
                pass  # some cell needs a closer look
        return pd.Series([parse(*item) for item in column.items()], column.index, float)

    return {k: convert(column) for k, column in columns.items()}
