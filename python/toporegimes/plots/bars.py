"""Plots of lifespans: the bifiltration, the diagram and the barcode."""

from typing import Any

import numpy as np
from matplotlib.axes import Axes

from .._export.panels import longest, sighted
from .._results.bifiltration import Bifiltration
from .._results.regimes import Regimes
from .._results.slice import Slice
from .style import COMPONENT, LOOP, one_axes

_MARKS: dict[str, dict[str, Any]] = {
    "component": {"marker": "o", "color": COMPONENT},
    "component of up to 3 rows": {"marker": "*", "color": COMPONENT, "alpha": 0.6},
    "loop": {"marker": "^", "color": LOOP},
}


def draw_bifiltration(b: Bifiltration, given: Axes | None, r: Regimes | None = None) -> Axes:
    ax, kinds, thresholds = one_axes(given, size=(7.6, 5)), longest(b), np.array(b.thresholds)
    nudge = 0.09 * np.diff(thresholds, prepend=0).min()  # components to the left, loops to the right
    top = 1.12 * max((lifespan for points in kinds.values() for _, lifespan in points), default=1)
    if r is not None:
        top = max(top, 1.12 * float(np.median(r.noise[np.isfinite(r.noise)].tolist() or [0])))
    for name, points in kinds.items():
        x, y = np.reshape(points, (-1, 2)).T
        ax.plot(x + (nudge if name == "loop" else -nudge), y, linestyle="", label=name, **_MARKS[name])
    ax.plot(thresholds - nudge, np.full(len(b), top), linestyle="", **_MARKS["component"])
    if r is not None:
        _draw_test(ax, r, nudge, top)
    ticks = [tick for tick in ax.yaxis.get_major_locator().tick_values(0, top) if 0 <= tick < 0.94 * top]
    ax.set_yticks([*ticks, top], [*(f"{tick:g}" for tick in ticks), "∞"])
    if len(b) <= 12:
        ax.set_xticks(thresholds)
    ax.set(xlabel=f"{'least dense' if b.method.reverse else 'densest'} rows kept (%)", ylabel="lifespan")
    ax.set_ylim(0, 1.04 * top)
    ax.legend(loc="upper center", bbox_to_anchor=(0.5, -0.12), ncols=3, frameon=False, fontsize="small")
    return ax  # type: ignore[no-any-return]


def _draw_test(ax: Any, r: Regimes, nudge: float, top: float) -> None:
    thresholds = np.array(r.bifiltration.thresholds)
    x: list[float] = []
    y: list[float] = []
    counted = "4 rows" if r.test.null == "paper" else "1 %"
    for degree, (name, colour, style) in enumerate(
        [(f"components of {counted} or more", COMPONENT, "--"), ("loops", LOOP, ":")]
    ):
        ax.plot(thresholds, r.noise[:, degree], style, color=colour, label=f"noise: {name}", zorder=1)
        where, lifespans = sighted(r, r.found.sightings[degree])
        at = where + nudge * (2 * degree - 1), np.minimum(lifespans, top)
        ax.plot(*at, linestyle="", **_MARKS[("component", "loop")[degree]])  # it may not be among the longest
        x, y = x + at[0].tolist(), y + at[1].tolist()
    ax.plot(x, y, "o", markersize=13, markerfacecolor="none", color="black", label="significant")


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
    for bars, colour in ((s.h0[:count], COMPONENT), (s.h1[:count], LOOP)):
        ax.hlines(row + np.arange(len(bars)), bars[:, 0], np.minimum(bars[:, 1], end), colour, linewidth=3)
        middles.append(row + len(bars) / 2)
        row += len(bars) + 2
    ax.plot(end, 0, ">", color=COMPONENT)  # the component that never dies
    ax.set_yticks(middles, ["components", "loops"], rotation=90, va="center")
    ax.set(xlabel="distance", ylim=(row, -2))
    return ax  # type: ignore[no-any-return]
