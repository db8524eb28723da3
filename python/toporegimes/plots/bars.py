"""Plots of lifespans: the bifiltration, the diagram and the barcode."""

from typing import Any

import numpy as np
from matplotlib.axes import Axes

from .._export.palette import GREY, INK
from .._export.panels import lifespans
from .._results.bifiltration import Bifiltration
from .._results.regimes import Regimes
from .._results.slice import Slice
from .render import draw
from .style import one_axes

_MARKS: dict[str, dict[str, Any]] = {
    "component": {"marker": "o", "color": INK},
    "loop": {"marker": "^", "color": GREY},
}


def draw_bifiltration(b: Bifiltration, given: Axes | None) -> Axes:
    return draw(lifespans.unjudged(b), given, (7.2, 5))


def draw_test(r: Regimes, given: Axes | None) -> Axes:
    return draw(lifespans.judged(r), given, (7.2, 5.4))


def draw_diagram(s: Slice, given: Axes | None) -> Axes:
    ax, both = one_axes(given, size=(5, 5)), np.vstack([s.h0, s.h1])
    least, most = min(both.min(), 0), both[np.isfinite(both)].max()
    top = most + (0.1 * (most - least) or 1)
    ax.plot([least, top], [least, top], color="grey", linewidth=0.8)
    ax.axhline(top, color="grey", linewidth=0.8, linestyle="--")
    ax.annotate("∞", (top, top), ha="left", va="center", xytext=(4, 5), textcoords="offset points")
    for bars, name in ((s.h0, "component"), (s.h1, "loop")):
        shown = np.minimum(bars[:20_000], top)
        ax.plot(*shown.T, linestyle="", markersize=4, alpha=0.7, label=f"{name}s", **_MARKS[name])
    ax.set(xlabel="birth", ylabel="death", aspect="equal")
    ax.legend(loc="lower right")
    return ax  # type: ignore[no-any-return]


def draw_barcode(s: Slice, given: Axes | None, count: int) -> Axes:
    ax, both = one_axes(given), np.vstack([s.h0[:count], s.h1[:count]])
    end, row, middles = 1.1 * both[np.isfinite(both)].max(initial=0) or 1, 0, []
    for bars, colour in ((s.h0[:count], INK), (s.h1[:count], GREY)):
        ax.hlines(row + np.arange(len(bars)), bars[:, 0], np.minimum(bars[:, 1], end), colour, linewidth=3)
        middles.append(row + len(bars) / 2)
        row += len(bars) + 2
    ax.plot(end, 0, ">", color=INK)  # the component that never dies
    ax.set_yticks(middles, ["components", "loops"], rotation=90, va="center")
    ax.set(xlabel="distance", ylim=(row, -2))
    return ax  # type: ignore[no-any-return]
