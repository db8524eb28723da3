"""Tables of fixed width, whose cells may be blank or touch."""

import re
from itertools import pairwise
from typing import Any

import numpy as np

Span = tuple[int, int]

_DATED = (  # what has hyphens that are no minus signs
    r"(?<!\S)(?:\d{4}-[01]?\d-\d\d?(?![\d.])|(?:\d\d?-\d\d?-\d\d(?:\d\d)?|\d{4}-\d\d(?:\d\d)?)(?!\S))"
    r"|:\d\d(?:\.\d+)?-\d\d:?\d\d(?![\d.])"
)
_JOINT = re.compile(rf"(?P<date>{_DATED})|(?<=[\d.*Z])(?=-\.?\d)|(?<=\d)(?=\*\*)")
_MAY_TOUCH = re.compile(r"[\d.*Z]-|\*")
_TWO_POINTS = re.compile(r"(?<!\S)(?!\d+\.\d\d?\.\d\d(\d\d)?(?!\S))\S*\.\d+\.\d")  # and not 31.01.2001


def touch(line: str) -> bool:
    """Whether two decimal numbers run together, with no sign between them."""
    return bool(_TWO_POINTS.search(line))


def parted(line: str) -> str:
    """The line with a space before each minus sign, or run of stars, that touches the number before it."""
    return _JOINT.sub(lambda match: match["date"] or " ", line) if _MAY_TOUCH.search(line) else line


def fields(lines: list[str]) -> list[Span] | None:
    """Where each column starts and ends, or None if the lines are not aligned."""
    lines = [re.sub(_DATED, lambda date: "0" * len(date[0]), line) for line in lines]
    width = max(map(len, lines)) + 1
    letters = np.array([line.ljust(width) for line in lines]).view("U1").reshape(len(lines), width)
    edges = np.flatnonzero(np.diff((letters != " ").any(axis=0), prepend=False)).tolist()
    spans = []
    for start, end in zip(edges[::2], edges[1::2], strict=True):
        cells = {line[start:end] for line in lines}
        if not any(len(parted(c).split()) > 1 or touch(c) for c in cells if not re.search("[a-zA-Z]{2}", c)):
            spans.append((start, end))
        elif ends := _ends(letters[:, start : end + 1]):
            spans += pairwise([start, *(start + k for k in ends)])
        else:
            return None
    return spans


def _ends(letters: Any) -> list[int] | None:
    """Numbers that touch are set to the right, so a field ends wherever a number does in any line."""
    before, after = letters[:, :-1], letters[:, 1:]
    stops = ((before != " ") & (after == " ")) | (np.char.isdigit(before) & (after == "-"))
    ends: list[int] = (np.flatnonzero(stops.any(axis=0)) + 1).tolist()
    points = np.flatnonzero((letters == ".").any(axis=0))
    for start, end in pairwise([0, *ends]):
        inside = points[(points >= start) & (points < end)]
        if len(inside) > 1:  # numbers that touch in every line have as many decimals as the last of them
            if not (letters[:, inside] == ".").all() or np.diff(inside).min() <= end - inside[-1]:
                return None
            ends = sorted(ends + (inside[:-1] + end - inside[-1]).tolist())
    return ends if all(b - a > 1 for a, b in pairwise(ends)) else None
