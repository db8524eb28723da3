"""Plots of gridded values: composites, and Betti numbers over the plane."""

import importlib
from dataclasses import replace
from typing import Any

import matplotlib
import numpy as np
import xarray as xr
from matplotlib.axes import Axes
from numpy.typing import NDArray

from .._export.palette import SLATE
from .._export.panels.coasts import has_cartopy
from .._export.panels.composites import composites as describe
from .._export.panels.globe import RADIUS, Chart
from .._export.panels.marks import Line, Mark, pieces
from .._export.panels.rows import Row
from .render import draw, draw_heading, draw_key, draw_marks
from .style import literal, many_axes, new_figure, one_axes

_PANEL, _KEY, _HEADING = (
    3.1,
    1,
    0.75,
)  # inches: the widths of a panel and a colour bar, and the height of the rest


def composites(
    composite: xr.DataArray | xr.Dataset, *, marked: xr.DataArray | xr.Dataset | None = None, axes: Any = None
) -> NDArray[Any]:
    """Draw each regime's mean: as a map, a section, a profile or bars, as the data calls for.

    Parameters
    ----------
    composite : DataArray or Dataset
        From `composite` or `phase_composite`. Each variable and level gets a row of
        panels on one scale. Columns whose units may differ get a panel each.
    marked : DataArray or Dataset of bool, optional
        Where to stipple.
    axes : optional
        They may have any cartopy projection. By default one is chosen to suit the sector.
    """
    rows = describe(composite, marked, plain=axes is not None or not has_cartopy())
    if axes is None:
        widest = max(len(row.panels) for row in rows)
        columns = 2 if (widest, len(rows)) == (4, 1) else columns_for(widest)
        heights = [height_of(row, columns, _PANEL) for row in rows]
        figure = new_figure(_PANEL * columns + _KEY, sum(heights))
        parts = (
            figure.subfigures(len(rows), squeeze=False, height_ratios=heights)[:, 0] if rows[1:] else [figure]
        )
        return np.array(
            [ax for row, part in zip(rows, parts, strict=True) for ax in draw_row(row, part, columns)]
        )
    count = sum(len(row.panels) for row in rows)
    if rows[0].panels[0].colour == "" and 0 < np.size(axes) < count:
        axes = _divided(
            np.ravel(axes), count
        )  # one may have been given for each regime, and not for each column
    axes = list(many_axes(axes, count))
    left = iter(axes)
    for row in rows:
        _fill(row, [next(left) for _ in row.panels], own=False)
    return np.array(axes)


def columns_for(count: int) -> int:
    """Up to five panels side by side, and otherwise even lines of up to four."""
    return count if count <= 5 else -(-count // -(-count // 4))


def height_of(row: Row, columns: int, width: float) -> float:
    """In inches, given the width of a panel."""
    return -(-len(row.panels) // columns) * (0.95 * width * row.shape + _HEADING) + 0.2 * bool(row.caption)


def draw_row(row: Row, figure: Any, columns: int) -> list[Any]:
    projection = _projection(row.chart) if row.chart and has_cartopy() else None
    count = len(row.panels)
    grid = figure.add_gridspec(-(-count // columns), columns)
    first = max(columns - count, 0) // 2
    axes = [figure.add_subplot(grid[first + k], projection=projection) for k in range(count)]
    _fill(row, axes, own=True)
    for k, (ax, panel) in enumerate(zip(axes, row.panels, strict=True)):
        if k % columns and panel.colour:  # they share the axis
            ax.set_ylabel("")
            ax.tick_params(labelleft=False)
    if row.caption:
        figure.supxlabel(row.caption, fontsize="small", color=SLATE)
    return axes


def _fill(row: Row, axes: list[Any], *, own: bool) -> None:
    for panel, ax in zip(row.panels, axes, strict=True):
        if own or not hasattr(ax, "coastlines"):
            draw(panel, ax)
        else:  # the caller's projection, which has its own frame and limits
            draw_marks(ax, _unbroken(panel.marks), transform=_projection(row.chart or Chart(0, None)))
            draw_heading(ax, panel)
    if key := row.panels[0].key:
        draw_key(axes, key)


def _unbroken(marks: list[Mark]) -> list[Mark]:
    """Cartopy cannot project a line with gaps."""
    lines = [replace(mark, points=p) for mark in marks if isinstance(mark, Line) for p in pieces(mark.points)]
    return [*(mark for mark in marks if not isinstance(mark, Line)), *lines]


def _divided(axes: Any, count: int) -> list[Any]:
    each = -(-count // len(axes))
    for ax in axes:
        ax.set_axis_off()
    return [axes[k // each].inset_axes([0, 1 - (k % each + 0.6) / each, 1, 0.5 / each]) for k in range(count)]


def _projection(chart: Chart) -> Any:
    """Cartopy's name for a chart, so that callers can add to the map."""
    crs = importlib.import_module("cartopy.crs")
    if chart.latitude is None:
        return crs.PlateCarree(chart.origin)
    sphere = crs.Globe(ellipse=None, semimajor_axis=RADIUS, semiminor_axis=RADIUS)
    return crs.LambertAzimuthalEqualArea(chart.longitude, chart.latitude, globe=sphere)


def betti(counts: xr.DataArray, *, ax: Axes | None = None, most: int = 6) -> Axes:
    """Draw the result of `Bifiltration.betti` as a heat map. Counts from `most` up share a colour."""
    axes = one_axes(ax)
    most = max(1, min(most, int(counts.max())))
    shades = matplotlib.colormaps["viridis"].resampled(most + 1)
    grid = counts.transpose("distance", "threshold")
    mesh = axes.pcolormesh(grid["threshold"], grid["distance"], grid, cmap=shades, vmin=-0.5, vmax=most + 0.5)
    bar = axes.figure.colorbar(mesh, ax=axes, label=literal(counts.name))
    bar.set_ticks(
        range(most + 1), labels=[*map(str, range(most)), f"{most}{'+' * (int(counts.max()) > most)}"]
    )
    axes.set(xlabel="densest rows kept (%)", ylabel="distance")
    return axes  # type: ignore[no-any-return]
