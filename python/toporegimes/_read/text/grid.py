"""Finding the table in a text file, and cutting it into cells."""

import io
import math
import re
from collections import Counter, defaultdict
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import charset_normalizer
import pandas as pd

from ..._data.dates import DATE
from . import aligned
from .cells import is_missing, is_number, spread
from .header import column_names, split

Lines = dict[int, str]  # by their numbers in the file

_ENCODINGS = ["utf_8", "utf_16", "cp1252"]  # the first that can decode the file is right
_SEPARATORS = ("\t", ";", "|", ",", " ")
_TIDY = str.maketrans("\N{MINUS SIGN}\N{NO-BREAK SPACE}\N{NARROW NO-BREAK SPACE}\r", "-  \n", "\0\x1a\ufeff")
_QUOTED = re.compile(r'(?<![^,;|\t\n])"(?:[^"]|"")*"(?![^,;|\t\n])')
COMMENT = re.compile(r"\s*(%|#(?!N/A|[A-Z/0]+[!?]))")  # and not a spreadsheet's #DIV/0!
_FOOTNOTE = re.compile(r"(?<=\d)(\*\*?|#)(?!\S)|\s# .*")
_SUMMARY = re.compile(r"(grand )?(totals?|sum|mean|average|avg|std|min|max)\b.*", re.IGNORECASE)
_YEAR_AND_MONTHS = 13


@dataclass(frozen=True)
class Grid:
    """A table's cells as text, indexed by line, and the lines around and among them."""

    cells: Any
    names: list[str]
    above: Lines
    among: Lines
    below: Lines


@dataclass(frozen=True)
class _Shape:
    """What the table's usual row is like."""

    separator: str
    width: int
    numeric: list[int]
    dated: list[int]

    @classmethod
    def of(cls, lines: list[str]) -> "_Shape":
        """The usual lines are those of the pattern with most numbers and fewest words, however long the notes are."""
        lines = spread(lines)
        patterns = [re.sub(r"[^0,;|\t]+", " ", re.sub(r"[\d.]*\d", "0", line)).strip() for line in lines]
        weights: defaultdict[str, float] = defaultdict(float)
        for line, pattern in zip(lines, patterns, strict=True):
            digits, letters = len(re.findall(r"\d", line)), len(re.findall(r"[^\W\d]", line))
            weights[pattern] += pattern.count("0") * (digits / (1 + digits + letters)) ** 2
        usual = max(weights, key=weights.__getitem__, default="")
        sample = [line for line, pattern in zip(lines, patterns, strict=True) if pattern == usual][-200:]
        separator = max(_SEPARATORS, key=lambda s: _plausibility([_cut(line, s) for line in sample]))
        rows = [_cut(line, separator) for line in sample]
        width = Counter(map(len, rows)).most_common(1)[0][0] if rows else 0
        columns = list(zip(*(row for row in rows if len(row) == width), strict=True))
        numeric, dated = (
            [k for k, cells in enumerate(columns) if 2 * sum(bool(test(c)) for c in cells) >= len(cells)]
            for test in (is_number, DATE.fullmatch)
        )
        if not numeric:
            raise ValueError("there is no column of numbers; give a table with one row for each time")
        return cls(separator, width, numeric, dated[:1])

    def is_data(self, line: str, *, under_header: bool = False) -> bool:
        """Whether a line is a row of the table, even if a faulty one."""
        row = _cut(line, self.separator)
        cells = [row[k] for k in self.numeric if k < len(row) and not is_missing(row[k])]
        date = next((row[k] for k in self.dated if k < len(row)), "")
        if DATE.fullmatch(date) or all(cell.lower() in ("nan", "na") for cell in row):
            return True
        if not cells or len(row) == 1 < self.width or _SUMMARY.fullmatch(row[0]):
            return False
        if not re.search(r"[^\W\d]", line):
            return True
        if len(row) != self.width:
            return all(map(is_number, cells)) and all(is_number(c) or is_missing(c) for c in row[:2])
        if is_number(cells[0]) and (not date or date[0].isdigit()):
            return 2 * sum(map(is_number, cells)) >= len(cells)
        # A word and then numbers is a header such as "year, 70, 50", unless the header has been.
        return under_header and is_number(cells[-1]) and all(map(is_number, cells[1:]))


def read_grid(path: Path) -> Grid:
    lines = _lines(path)
    body = {n: line for n, line in lines.items() if not COMMENT.match(line)}
    shape = _Shape.of(list(body.values()))
    if shape.separator == " ":
        body = {n: _unmarked(line) for n, line in body.items()}
    first, last = _extent(body, shape)
    above = {n: line for n, line in lines.items() if n < first}
    inside = {n: line for n, line in body.items() if first <= n <= last}
    headers = {line.strip() for line in above.values()}
    among = {n: line for n, line in inside.items() if line.strip() in headers or _is_title(line, shape)}
    cells, spans = _cells({n: line for n, line in inside.items() if n not in among}, shape)
    width = cells.shape[1]
    least = max(k for k in cells if any(map(is_number, spread(cells[k].to_numpy())))) + 1
    names = column_names(list(above.values()), shape.separator, width, least, spans)
    if names in ([str(k) for k in range(width)], ["", *map(str, range(width - 1))]):  # pandas' default
        names = [""] * width
    halves = (
        shape.separator == "," and width == 2 and all(cells[k].str.fullmatch(r"-?\d+").all() for k in cells)
    )
    if halves and above and "," not in above[max(above)]:
        raise ValueError("there is one name over two fields; name both, or use decimal points, not commas")
    among = {n: line for n, line in among.items() if line.strip() not in headers}
    return Grid(cells, names, above, among, {n: line for n, line in lines.items() if n > last})


def _lines(path: Path) -> Lines:
    """The lines that hold anything. A quoted cell that runs over several is kept in one."""
    readings = charset_normalizer.from_path(path, cp_isolation=_ENCODINGS, threshold=math.inf)
    decoded = min(readings, key=lambda reading: _ENCODINGS.index(reading.encoding), default=None)
    if decoded is None or re.search("[\1-\6]", text := str(decoded)):
        raise ValueError("the format is not known; save it as NetCDF, or as CSV in UTF-8")
    text = text.replace("\r\n", "\n").translate(_TIDY)
    text = _QUOTED.sub(lambda cell: cell[0].replace("\n", "\v"), text) if '"' in text else text
    lines, number = {}, 1
    for line in text.split("\n"):
        if line.strip(' \t;,|"'):
            lines[number] = line
        number += 1 + line.count("\v")
    return lines


def _unmarked(line: str) -> str:
    """A spaced line without its footnote marks and comment, and with all else where it was."""
    return _FOOTNOTE.sub(lambda mark: " " * len(mark[0]), line.expandtabs())


def _cut(line: str, separator: str) -> list[str]:
    if separator == " ":
        line = aligned.parted(_unmarked(line))
    return split(line, separator)


def _plausibility(rows: list[list[str]]) -> tuple[bool, float]:
    """A separator is right if it splits the lines, and leaves no number inside a longer cell."""
    cells = [cell for row in rows for cell in row]
    if not any(map(is_number, cells)):
        return False, 0
    fused = (
        re.search(r"\d[\s;|,]+[+-]?\.?\d|[;|\t]|^,|,$", c) and not (is_number(c) or DATE.fullmatch(c))
        for c in cells
    )
    return len(cells) > len(rows), -sum(map(bool, fused)) / len(rows)


def _extent(body: Lines, shape: _Shape) -> tuple[int, int]:
    """The first and last line of data."""
    numbers, lines = list(body), list(body.values())

    def is_data(i: int) -> bool:
        names = sum(map(bool, _cut(lines[i - 1], shape.separator))) if i else 0
        return shape.is_data(lines[i], under_header=names == shape.width)

    first = next(filter(is_data, range(len(lines))), None)
    if first is None:
        raise ValueError("there is no row of numbers; give a table with one row for each time")
    last = next((i for i in range(len(lines) - 1, first, -1) if shape.is_data(lines[i])), first)
    if first < last and _is_numeric_heading(lines[first], lines[first + 1], shape):
        first = next(i for i in range(first + 1, last + 1) if i == last or is_data(i))
    return numbers[first], numbers[last]


def _is_numeric_heading(line: str, following: str, shape: _Shape) -> bool:
    """The span of years over a table of months, or the names 0, 1, 2 that pandas writes by default."""
    row = _cut(line, shape.separator)
    cells = [cell for cell in row if cell]
    if shape.width >= _YEAR_AND_MONTHS and len(cells) == 2 and all(map(str.isdigit, cells)):
        return True
    numbered = len(cells) > 1 and cells == [str(k) for k in range(len(cells))]
    return numbered and (not row[0] or "." in following)  # among whole numbers, it is a row like any other


def _is_title(line: str, shape: _Shape) -> bool:
    """Words between the rows. One word in a table of one column is a faulty cell instead."""
    return (
        shape.width > 1
        and bool(re.match(r"\W*[a-zA-Z]{2}", line))
        and not shape.is_data(line, under_header=True)
    )


def _cells(lines: Lines, shape: _Shape) -> tuple[Any, list[aligned.Span] | None]:
    """The cells, and where the columns are if they are aligned."""
    spaced, raw = shape.separator == " ", list(lines.values())
    texts = [aligned.parted(line).strip() for line in raw] if spaced else raw
    sizes = pd.Series([len(split(line, shape.separator)) for line in texts], list(lines))
    options = {"header": None, "dtype": object, "na_filter": False}
    cells = pd.read_csv(
        io.StringIO("\n".join(texts)),
        sep=shape.separator,
        names=range(sizes.max()),
        skipinitialspace=True,
        **options,
    ).set_axis(sizes.index.rename("line"))
    # Words after the numbers, such as "provisional", may come and go.
    faulty = (sizes <= shape.numeric[-1]) | cells.iloc[:, shape.width :].map(is_number).any(axis=1)
    if spaced:
        touching = any(map(aligned.touch, spread(texts)))
        shifted = sizes.nunique() > 1 and len(shape.numeric) + len(shape.dated) <= shape.numeric[-1]
        if (faulty.any() or touching or shifted) and (spans := aligned.fields(raw)):
            fixed = pd.read_fwf(io.StringIO("\n".join(raw)), colspecs=spans, **options)
            return fixed.set_axis(cells.index), spans
    if shape.width >= _YEAR_AND_MONTHS and sizes.iloc[-1] < shape.width:  # the year is not over
        faulty.iloc[-1] = False
    if faulty.any():
        line = faulty.idxmax()
        raise ValueError(f"line {line} has {sizes[line]} fields, but most have {shape.width}; correct it")
    spans = aligned.fields(spread(raw)) if spaced else None
    return cells.iloc[:, : shape.width], spans if spans and len(spans) == shape.width else None
