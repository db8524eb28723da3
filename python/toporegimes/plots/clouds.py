"""Plots of the points themselves."""

from typing import Any

import numpy as np
from matplotlib.axes import Axes
from numpy.typing import ArrayLike, NDArray

from .._export.palette import shades, thin
from .._export.panels import evidence, slices
from .._export.panels.marks import Key, Mark, Panel, extent, round_values
from .._results.bifiltration import Bifiltration
from .._results.regimes import Regimes
from .._results.slice import Slice
from .render import draw, draw_key
from .style import many_axes

_SIZE = (6.4, 5.6)


def draw_slice(s: Slice, given: Axes | None, components: int | None, loops: int | None) -> Axes:
    names = s.axis_names or [f"column {k}" for k in range(s.coordinates.shape[1])]
    # A slice of a bifiltration has the coordinates in which distances were measured.
    labels = [name if s.threshold is None else f"{name}, as scaled" for name in names]
    cloud = slices.Cloud.of(s.coordinates, labels).beside(np.arange(len(s.coordinates)), "row")
    title = "" if s.threshold is None else f"{s.threshold:g}% of the data"
    return draw(slices.untested_slice(s, cloud, title, slices.notable([s]), components, loops), given, _SIZE)


def draw_density(b: Bifiltration, given: Axes | None) -> Axes:
    cloud, levels = slices.ranked_cloud(b), round_values(*extent(b.row_density, 0), 16)
    key = Key("density", levels, shades("viridis", len(levels) - 1))
    layers = np.digitize(b.row_density[b.ranking], levels[1:-1])
    # Layers of rising density keep the dense core in view.
    marks: list[Mark] = [
        cloud.dots(b.ranking[layers == k], shade, opacity=1) for k, shade in enumerate(key.colours)
    ]
    ax = draw(Panel("", cloud.axes, marks), given, _SIZE)
    draw_key([ax], key)
    return ax


def draw_slices(b: Bifiltration, thresholds: ArrayLike | None, axes: Any) -> NDArray[Any]:
    cloud, least = slices.ranked_cloud(b), slices.notable(list(b))
    chosen = _chosen(b, thresholds)
    return _draw_all([slices.untested_slice(b[t], cloud, slices.heading(b, t), least) for t in chosen], axes)


def draw_judged_slices(r: Regimes, thresholds: ArrayLike | None, axes: Any) -> NDArray[Any]:
    b = r.bifiltration
    cloud, chosen = slices.ranked_cloud(b, evidence.views(r)[-1]), _chosen(b, thresholds)
    if thresholds is None:  # one of them is to be where the regimes show best
        telling = b.thresholds[slices.telling_slice(r)]
        chosen[int(np.abs(np.subtract(chosen, telling)).argmin())] = telling
    return _draw_all([slices.judged_slice(r, cloud, t) for t in chosen], axes)


def _chosen(b: Bifiltration, thresholds: ArrayLike | None) -> list[float]:
    return list(
        np.take(b.thresholds, thin(np.arange(len(b)), 4)) if thresholds is None else np.ravel(thresholds)
    )


def _draw_all(panels: list[Panel], axes: Any) -> NDArray[Any]:
    axes = many_axes(axes, len(panels), solid=len(panels[0].axes) == 3)
    return np.array(list(map(draw, panels, axes)))
