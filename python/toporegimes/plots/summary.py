"""The summary sheet."""

from dataclasses import replace
from itertools import count
from string import ascii_lowercase
from typing import Any

import matplotlib
from matplotlib.figure import Figure

from .._export.palette import SLATE
from .._export.panels.coasts import has_cartopy
from .._export.panels.marks import Panel
from .._export.panels.rows import Row
from .._export.sheet import Means, Sheet
from .._results.partition import Partition
from .maps import columns_for, draw_row, height_of
from .render import draw_side_by_side, wrapped
from .style import new_figure

_WIDTH, _LINE = 10, 4.1  # inches: of the sheet, and the height of a line of panels
_LOOPS = 2  # the most whose phases are shown
_FEWEST_COLUMNS = 3  # so that one or two composites are not blown up


def draw_summary(p: Partition, means: Means) -> Figure:
    sheet = Sheet.of(p, means, plain=not has_cartopy())
    top = [*sheet.evidence, *(sheet.transitions or sheet.lifespans)]
    bands: list[Any] = [
        band for band in (top, *sheet.composites, sheet.history, *sheet.phases[:_LOOPS]) if band
    ]
    heights = [_height(band) for band in bands]
    headline, basis = wrapped(sheet.headline, 95), wrapped(sheet.basis, 165)
    letters = (f"({ascii_lowercase[k % 26]})" for k in count())
    with matplotlib.rc_context({"font.size": 9}):
        figure = new_figure(_WIDTH, sum(heights) + 0.3 * len(f"{headline}\n{basis}".splitlines()))
        figure.suptitle(headline, fontsize=12, fontweight="bold")
        figure.supxlabel(basis, fontsize="small", color=SLATE)
        parts = figure.subfigures(len(bands), squeeze=False, height_ratios=heights)[:, 0]
        for band, part in zip(bands, parts, strict=True):
            if isinstance(band, Row):
                part.suptitle(wrapped(f"{next(letters)} {band.title}", 110), fontsize="large")
                draw_row(band, part, _columns(band))
            else:
                draw_side_by_side(
                    [replace(panel, title=f"{next(letters)} {panel.title}") for panel in band], part
                )
    return figure  # type: ignore[no-any-return]


def _columns(row: Row) -> int:
    return 3 if len(row.panels) == 1 else columns_for(len(row.panels))


def _height(band: Row | list[Panel]) -> float:
    if not isinstance(band, Row):
        return _LINE
    return 0.3 + height_of(band, _columns(band), (_WIDTH - 1) / max(_columns(band), _FEWEST_COLUMNS))
