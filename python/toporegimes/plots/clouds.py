"""Plots of the points themselves, in their first three coordinates."""

from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from numpy.typing import ArrayLike, NDArray

from .._export.palette import GREY, colour, thin
from .._export.panels import own_sizes, splits
from .._results.bifiltration import Bifiltration
from .._results.regimes import Regimes
from .._results.slice import Component, Loop, Slice
from .._types import Floats, Integers
from .style import literal, many_axes, one_axes

_MOST = 30_000


def _frame(s: Slice, given: Axes | None) -> tuple[Any, Floats]:
    """Labelled axes, and the coordinates to draw on them. A single column is drawn against its row."""
    ax = one_axes(given, solid=s.coordinates.shape[1] == 3, size=(6.4, 5.6))
    view, names = s.coordinates, list(s.axis_names or (f"column {k}" for k in range(s.coordinates.shape[1])))
    if view.shape[1] == 1:
        view, names = np.column_stack([view, np.arange(len(view))]), [*names, "row"]
    if ax.name == "3d":
        view = np.pad(view, [(0, 0), (0, 3 - view.shape[1])])
        ax.computed_zorder = False  # features are drawn over the cloud, wherever they lie
        ax.set_box_aspect(None, zoom=0.9)
        ax.locator_params(nbins=5)
    for axis, name in zip("xyz" if ax.name == "3d" else "xy", names, strict=False):
        ax.set(**{f"{axis}label": literal(name)})
    return ax, view if ax.name == "3d" else view[:, :2]


def _dots(ax: Any, view: Floats, rows: Integers, shade: str, label: str | None, alpha: float) -> None:
    size = float(np.clip(110 / np.sqrt(max(len(rows), 1)), 1.5, 7))
    points = view[thin(rows, _MOST)].T
    ax.plot(*points, "o", color=shade, markersize=size, markeredgewidth=0, alpha=alpha, rasterized=True)
    if label:
        ax.plot(*points[:, :0], "o", color=shade, label=label)


def _features(
    ax: Any, view: Floats, rows: Integers, components: Sequence[Component], loops: Sequence[Loop], word: str
) -> None:
    taken = np.concatenate([rows[:0], *(c.members for c in components)])
    _dots(ax, view, np.setdiff1d(rows, taken), GREY, None, 0.35)
    for i, (c, size) in enumerate(zip(components, own_sizes(components), strict=True)):
        _dots(ax, view, c.members, colour(i), f"{word} {i}: {size} row{'s' * (size != 1)}", 0.7)
    for i, loop in enumerate(loops):
        for k, part in enumerate(loop.parts):
            label = None if k else f"loop {i}: lives {loop.lifespan:.2f}"
            ax.plot(
                *view[np.append(part, part[0])].T,
                color=colour(len(components) + i),
                linewidth=2.2,
                label=label,
            )
    if components or loops:
        ax.legend(loc="upper left", fontsize="small", framealpha=0.85)


def _notable(slices: Iterable[Slice]) -> float:
    """The lifespan from which a feature is worth colouring."""
    return max((f.lifespan for s in slices for f in (*splits(s), *s.loops)), default=0) / 3


def draw_slice(
    s: Slice, given: Axes | None, components: int | None, loops: int | None, least: float | None = None
) -> Axes:
    least = _notable([s]) if least is None else least
    lasting = [c for c in splits(s) if c.lifespan >= least]
    shown = s.components[:components] if components is not None else s.components[: bool(lasting)] + lasting
    cycles = s.loops[:loops] if loops is not None else [loop for loop in s.loops if loop.lifespan >= least]
    ax, view = _frame(s, given)
    _features(ax, view, s.rows, shown, cycles, "component")
    if s.threshold is not None:
        ax.set_title(f"{s.threshold:g} % of the rows")
    return ax  # type: ignore[no-any-return]


def draw_regimes(r: Regimes, given: Axes | None) -> Axes:
    ax, view = _frame(next(iter(r.bifiltration)), given)
    _features(ax, view, r.bifiltration.ranking, r.components, r.loops, "core of regime")
    return ax  # type: ignore[no-any-return]


def draw_density(b: Bifiltration, given: Axes | None) -> Axes:
    ax, view = _frame(next(iter(b)), given)
    rows = thin(b.ranking, _MOST)[::-1]
    # Layers of rising density keep the dense core in view; 3-D axes would bury it.
    values = b.row_density[rows]
    limits = {"vmin": values[np.isfinite(values)].min(), "vmax": values[np.isfinite(values)].max()}
    flat = {"depthshade": False} if ax.name == "3d" else {}
    for layer in np.array_split(rows, min(20, len(rows))):
        dots = ax.scatter(
            *view[layer].T, c=b.row_density[layer], s=4, linewidths=0, rasterized=True, **limits, **flat
        )
    ax.figure.colorbar(dots, ax=ax, label="density", shrink=0.7)
    return ax  # type: ignore[no-any-return]


def draw_panels(b: Bifiltration, thresholds: ArrayLike | None, axes: Any) -> NDArray[Any]:
    chosen = thin(np.arange(len(b)), 4)
    slices = [b[p] for p in (np.take(b.thresholds, chosen) if thresholds is None else np.ravel(thresholds))]
    axes = many_axes(axes, len(slices), solid=b.points.shape[1] > 2)
    for s, ax in zip(slices, axes, strict=True):
        draw_slice(s, ax, None, None, _notable(b))
        if b.points.shape[1] > 1:  # the panels share their limits, so the slices nest
            for axis, column in zip("xyz" if ax.name == "3d" else "xy", b.points.T, strict=False):
                ax.set(**{f"{axis}lim": (np.nanmin(column), np.nanmax(column))})
    return np.asarray(axes)
