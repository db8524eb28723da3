"""Plots of a loop's phase: on the cloud, and against time."""

from textwrap import fill
from typing import Any

import numpy as np
import xarray as xr
from matplotlib.axes import Axes
from numpy.typing import NDArray

from .._data.layout import Layout, are_dates
from .._export.cycles import period_text
from .._export.palette import GREY, INK, UNTESTED, thin
from .._export.views import name_view
from .._results.regimes import Regimes
from .._types import Floats
from .style import literal, one_axes

_MOST = 30_000  # rows that are drawn
_TICKS = np.linspace(0, 2 * np.pi, 5)
_TICK_NAMES = ("0", "π/2", "π", "3π/2", "2π")
_ARROWS = 4
_LABEL = 44  # characters in a line


def _title(r: Regimes, loop: int) -> str:
    period = period_text(r, loop)
    return literal(f"loop {loop}: {f'period {period}' if period else 'no period'}")


def _plane(r: Regimes, loop: int) -> Floats:
    """Two axes over the points that show a loop: its view, or else those along which it swings once a turn."""
    b, view = r.bifiltration, r.loops[loop].view
    if view is not None or b.points.shape[1] == 2:
        return np.eye(2) if view is None else view
    rows = thin(b.ranking, _MOST)
    angles = r.row_phase(loop)[rows]
    harmonics = np.column_stack([np.cos(angles), np.sin(angles), np.ones(len(rows))])
    axes, triangle = np.linalg.qr(np.linalg.lstsq(harmonics, b.points[rows], rcond=None)[0][:2].T)
    return np.asarray((axes * np.copysign(1, np.diag(triangle))).T)


def draw_cloud(r: Regimes, loop: int, given: Axes | None) -> Axes:
    b, angles, plane = r.bifiltration, r.row_phase(loop), _plane(r, loop)
    ax, rows = one_axes(given, size=(6.2, 5)), thin(b.ranking, _MOST)[::-1]
    # The cyclic colours pass through white, so each dot has an edge.
    size = np.clip(600 / np.sqrt(len(rows)), 4, 22)
    style = {"s": size, "edgecolors": GREY, "linewidths": size / 60, "rasterized": True}
    dots = ax.scatter(
        *(b.points[rows] @ plane.T).T, c=angles[rows], cmap="twilight", vmin=0, vmax=2 * np.pi, **style
    )
    ax.figure.colorbar(dots, ax=ax, label="phase").set_ticks(_TICKS, labels=_TICK_NAMES)
    if not np.isnan(r.loops[loop].period):
        _arrows(ax, b.points[rows] @ plane.T, angles[rows])
    x, y = (literal(fill(name_view(axis[None], b.projection.axes()), _LABEL)) for axis in plane)
    ax.set(xlabel=x, ylabel=y, title=_title(r, loop))
    return ax  # type: ignore[no-any-return]


def _arrows(ax: Any, places: Floats, angles: Floats) -> None:
    """The direction of travel, from the middle of some narrow sectors of the phase to that of the next."""
    sectors = np.floor(angles / (2 * np.pi) * 4 * _ARROWS)
    for k in range(0, 4 * _ARROWS, 4):
        if (tail := places[sectors == k]).size and (head := places[sectors == k + 1]).size:
            arrow = {"arrowstyle": "-|>", "color": INK, "linewidth": 2.5, "mutation_scale": 20}
            ax.annotate("", np.median(head, axis=0), np.median(tail, axis=0), arrowprops=arrow)


def _times(rows: Layout) -> tuple[NDArray[Any], str]:
    """Each row's time as matplotlib can draw it, and its name."""
    times = rows.times()
    if times is None or not (are_dates(times) or times.dtype.kind in "iuf"):
        return np.arange(rows.size) % rows.shape[-1], "row"
    if times.dtype.kind == "m":
        return times / np.timedelta64(1, "D"), "days"
    if times.dtype == object:  # a model's calendar
        return xr.DataArray(times).dt.decimal_year.values, "year"
    return times, "time" if are_dates(times) else rows.dims[-1]


def draw_series(r: Regimes, loop: int, given: Axes | None) -> Axes:
    angles, (times, name), members = r.row_phase(loop), _times(r.layout), r.layout.members()
    ax, rows = one_axes(given, size=(9, 3)), thin(np.arange(len(angles)), _MOST)
    shades = np.take(UNTESTED, members[rows], mode="wrap")
    ax.scatter(
        times[rows], angles[rows], np.clip(5000 / len(rows), 1, 12), shades, linewidths=0, rasterized=True
    )
    ax.set(xlabel=literal(name), ylabel="phase", ylim=(0, 2 * np.pi), title=_title(r, loop))
    ax.set_yticks(_TICKS, _TICK_NAMES)
    ax.margins(x=0.01)
    return ax  # type: ignore[no-any-return]
