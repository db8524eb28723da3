"""Tables, templates, and a bifiltration in words."""

from __future__ import annotations

from typing import TYPE_CHECKING

import numpy as np

from .._results.bifiltration import Bifiltration
from .provenance import describe_data

if TYPE_CHECKING:
    import jinja2


def tabulate(rows: list[list[str]], *, ragged: bool = False) -> str:
    """Set cells flush right, but for a ragged last column of words."""
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    if ragged and widths:
        widths[-1] = 0
    return "\n".join("  ".join(map(str.rjust, row, widths)).rstrip() for row in rows)


def describe_bifiltration(b: Bifiltration) -> str:
    table = [["densest %", "rows", "longest split", "its size", "longest loop", "second loop"]]
    for s in b:
        split = np.flatnonzero(s.h0_sizes[1:] > 3)[:1] + 1
        cells = [f"{s.h0[split[0], 1]:.3f}", str(s.h0_sizes[split[0]])] if split.size else ["-", "-"]
        loops = [f"{death - birth:.3f}" for birth, death in s.h1[:2]]
        table.append([f"{s.threshold:g}", str(len(s.rows)), *cells, *[*loops, "-", "-"][:2]])
    if len(table) > 26:
        table[13:-12] = [["..."] * 6]
    return f"Bifiltration of {describe_data(b)}\n{tabulate(table)}\nSplits of up to three rows are not shown."


def template(name: str) -> jinja2.Template:
    import jinja2

    return jinja2.Environment(
        loader=jinja2.PackageLoader("toporegimes._export"), autoescape=True
    ).get_template(name)
