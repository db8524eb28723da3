"""Cells of text as numbers."""

import re
from typing import Any

import numpy as np
import pandas as pd

from ..._data.evidence import Column

_MISSING = re.compile(r"|na|#?n/a|nan|null|none|-+|\*+|\.|\?|mm?|missing|nat|<na>")
_NUMBER = r"[+-]?(\d+{0}?\d*|{0}\d+|[1-9]\d{{0,2}}({1}\d{{3}})+({0}\d*)?)([ed][+-]?\d+)?|[+-]?inf(inity)?"
_POINT, _COMMA = re.compile(_NUMBER.format(r"\.", "[, ']")), re.compile(_NUMBER.format(",", "[. ']"))
_SAMPLE = 2000  # cells of a column that show its kind


def is_number(cell: str) -> bool:
    cell = cell.strip().lower()
    return bool(_POINT.fullmatch(cell) or _COMMA.fullmatch(cell))


def is_missing(cell: str) -> bool:
    return bool(_MISSING.fullmatch(cell.strip().lower()))


def spread(items: Any) -> Any:
    """A sample from all along a list or array."""
    return items[:: len(items) // _SAMPLE + 1]


def typed(cells: Any, names: list[str], decimal: str | None) -> list[Column]:
    """Each column as numbers or as text, with one decimal mark for the whole table."""
    columns = [Column(k + 1, name, cells[k]) for k, name in enumerate(names)]
    samples = {c: [cell.strip().lower() for cell in spread(c.values.unique())] for c in columns}
    numeric = {c: sample for c, sample in samples.items() if _holds_numbers(sample)}
    decimal = decimal or _decimal_mark([cell for sample in numeric.values() for cell in sample])
    return [
        Column(c.place, c.name, _numbers(c, decimal) if c in numeric else c.values.str.strip())
        for c in columns
    ]


def _holds_numbers(sample: list[str]) -> bool:
    """A column with a fair share of numbers is not text: the rest are faults, to be named."""
    present = [cell for cell in sample if not is_missing(cell)]
    numbers = [cell for cell in present if is_number(cell.strip("(-)"))]
    return 2 * len(numbers) >= len(present) or 5 * sum(not n.isdigit() for n in numbers) > len(present)


def _decimal_mark(cells: list[str]) -> str:
    unclear = next((cell for cell in cells if "," in cell and is_number(cell)), None)
    if unclear is None:
        return "."
    point = sum(bool(_POINT.fullmatch(c) and not _COMMA.fullmatch(c)) for c in cells)
    comma = sum(bool(_COMMA.fullmatch(c) and not _POINT.fullmatch(c)) for c in cells)
    if not point and not comma:
        raise ValueError(
            f"{unclear!r} could have a decimal comma or a thousands separator; "
            "say which mark is decimal (decimal= in toporegimes.read, or --decimal)"
        )
    return "," if comma > point else "."


def _numbers(column: Column, decimal: str) -> Any:
    if decimal == ".":
        try:
            return column.values.astype(float)
        except ValueError:
            pass  # some cell needs a closer look
    pattern, grouping = (_COMMA, ".") if decimal == "," else (_POINT, ",")
    plain = str.maketrans({decimal: ".", "d": "e", grouping: None, " ": None, "'": None})

    def parse(cell: str) -> float:
        if pattern.fullmatch(text := cell.strip().lower()):
            return float(text.translate(plain))
        if is_missing(text):
            return np.nan
        raise ValueError(f"{column.cell(column.values == cell)} is not a number like the rest; correct it")

    codes, distinct = pd.factorize(column.values)
    return pd.Series(np.array([parse(cell) for cell in distinct])[codes], column.values.index)
