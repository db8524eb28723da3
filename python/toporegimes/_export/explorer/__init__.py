"""The explorer: one page that works offline. Its HTML, style and scripts are in templates/explorer."""

import os
from pathlib import Path
from typing import Any

from ..._results.partition import Partition
from ..._results.regimes import Regimes
from ..._types import require
from .. import advice
from ..atomic import replacing
from ..palette import colour
from ..panels.calendar import stamps, unit
from ..report import template
from ..sheet import Means, Sheet
from .cloud import cloud, listed_rows
from .encoding import encode
from .table import table


def write_page(
    p: Partition, path: str | os.PathLike[str], means: Any, title: str, marked: Any = None
) -> None:
    """`means` is a composite or None, and `marked` is where it is significant."""
    plotly = require("plotly.offline", "explorer").get_plotlyjs()
    sheet, rows, judged = Sheet.of(p, Means(means, marked)), listed_rows(p), isinstance(p, Regimes)
    groups = {
        "evidence": sheet.evidence,
        "history": [*sheet.history[1:], *sheet.transitions],
        "phases": [panel for pair in sheet.phases for panel in pair],
    } | {f"composites-{k}": row.panels for k, row in enumerate(sheet.composites)}
    data = {
        "name": Path(path).stem,
        "groups": {group: [encode(panel, rows) for panel in panels] for group, panels in groups.items()},
        "lifespans": next((encode(panel, rows) for panel in sheet.lifespans), None),
        "timeline": next((encode(panel, rows) for panel in sheet.history), None),
        "colours": [colour(k) for k in range(p.count + (len(p.loops) if isinstance(p, Regimes) else 0))],
        "stamps": stamps(p.layout, rows),
        "cloud": cloud(p, sheet.frames[-1], rows) if sheet.frames else None,
    }
    page = template("explorer/page.html").render(
        title=title,
        sheet=sheet,
        judged=judged,
        unit=unit(p.layout),
        table=table(p),
        advice=advice.paragraphs(p) if isinstance(p, Regimes) else [],
        plotly=plotly,
        data=data,
    )
    with replacing(path) as draft:
        draft.write_text(page, encoding="utf-8")
