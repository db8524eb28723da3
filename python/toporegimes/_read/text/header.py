"""The names of a table's columns."""

import csv
import re

from .aligned import Span

_UNIT = re.compile(r"[(\[].*|-|[ck]?m|K|%|h?Pa|mb|gpm|deg.*|m ?/ ?s|m ?s-1|°.*|.*\^.*|per ?mil|‰")
_UNIT_OR_NAME = re.compile(r"mm|days|hours|units?")
_PROSE = re.compile(r"the|of|and|for|from|in|is|are|with|by|to|[Tt]his|[Tt]hese|.*:")
_WORD = re.compile(r"\S+(?:(?<=\.) \S+)?(?: [\d.]+(?!\S))?(?: ?(?:\([^)]*\)|\[[^]]*\]))?")  # "Nino 3.4 (K)"


def split(line: str, separator: str) -> list[str]:
    """The cells of one line."""
    if '"' not in line:
        return [cell.strip() for cell in line.split(None if separator == " " else separator)]
    return [
        cell.strip()
        for cell in next(csv.reader([line.strip(" ")], delimiter=separator, skipinitialspace=True))
    ]


def column_names(
    above: list[str], separator: str, width: int, least: int, spans: list[Span] | None
) -> list[str]:
    """The names in the last line above the data, passing over units. At least `least` columns need one.

    `spans` says where the columns are, if they are aligned. A column with no name gets an empty one.
    """
    found: list[str] = []
    for line in reversed([line for line in above if re.search(r"\w|%", line)]):
        text = re.sub(r"^\s*[#%!]+", lambda mark: " " * len(mark[0]), line)
        names = _fitted(text, separator, width, least)
        if names is None and spans and text == line:
            names = _by_position(line, spans)
        cells = [cell for cell in names or split(text, separator) if cell]
        if separator == " " and any(map(_PROSE.fullmatch, cells)):
            break
        found = names or found
        units = [cell for cell in cells if _UNIT.fullmatch(cell)]
        mostly = 2 * (len(units) + sum(bool(_UNIT_OR_NAME.fullmatch(cell)) for cell in cells)) > len(cells)
        if not (mostly or (names and units)):
            break
    return [*found, *[""] * width][:width]


def _fitted(line: str, separator: str, width: int, least: int) -> list[str] | None:
    """The line's names, if some way of cutting it gives one for each column."""
    cuts = [split(line, separator)]
    if separator == " " and "," in line:  # a list of names over aligned columns
        *names, last = (cell.strip() for cell in line.split(","))
        cuts = [[*names, re.split(r"\.? ", last)[0]]] if not any(" " in name for name in names) else []
    elif separator == " ":
        cuts = [re.split(r"\s{2,}", line.strip().replace('"', "")), *cuts, _WORD.findall(line)]
    for names in cuts:
        if least <= len(names) <= width + (separator != " ") and all(names[1:least]):
            return names
    if least == width > 2:  # R's row names, and the years beside twelve months, go unnamed
        return next((["", *names] for names in cuts if len(names) == width - 1 and all(names)), None)
    return None


def _by_position(line: str, spans: list[Span]) -> list[str] | None:
    """Each word names the first column under it. A second column under the same word is that one's flag."""
    names = [""] * len(spans)
    for word in _WORD.finditer(line):
        under = [k for k, (start, end) in enumerate(spans) if start < word.end() and word.start() < end]
        if not under or names[under[0]] or any(spans[k][1] - spans[k][0] > 2 for k in under[1:]):
            return None
        for k in under:
            names[k] = word[0] if k == under[0] else f"{word[0]} flag"
    return names if all(names) else None
