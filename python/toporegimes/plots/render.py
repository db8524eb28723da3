"""Drawing a Panel with matplotlib. The explorer's marks.js does the same with plotly."""

import textwrap
from typing import Any

import numpy as np
from matplotlib import rcParams
from matplotlib.axes import Axes
from matplotlib.cm import ScalarMappable
from matplotlib.colors import BoundaryNorm, ListedColormap
from matplotlib.lines import Line2D
from matplotlib.patches import Patch, PathPatch
from matplotlib.path import Path
from matplotlib.transforms import ScaledTranslation

from .._export.palette import INK, SLATE, WHITE, legible_on
from .._export.panels.marks import Area, Axis, Cells, Contours, Dots, Key, Line, Mark, Panel, Text, pieces
from .style import literal, one_axes

_SYMBOLS: dict[str, dict[str, Any]] = {
    "dot": {"marker": "o", "markeredgewidth": 0},
    "ring": {"marker": "o", "markerfacecolor": "none"},
    "star": {"marker": "*"},
    "triangle": {"marker": "^"},
    "cross": {"marker": "X", "markeredgecolor": WHITE, "markeredgewidth": 0.8},
}
_DASHES = {"solid": "-", "dash": "--", "dot": ":"}
_LETTER = 0.55  # the width of a letter, as a part of the font's size
_SMALL = 0.833  # matplotlib's "small"
_VECTOR = 2000  # more dots than this are kept as an image in a PDF
_LISTED = 24  # the most entries in a legend


def draw(panel: Panel, given: Any = None, size: tuple[float, float] = (6.4, 4.8)) -> Axes:
    """Draw on the given axes, or on new ones. Flat axes show the first two of three dimensions."""
    ax = one_axes(given, solid=len(panel.axes) == 3, size=size)
    if ax.name == "3d":
        ax.computed_zorder = False  # features are drawn over the cloud, wherever they lie
        ax.set_box_aspect(None, zoom=0.88)
        ax.locator_params(nbins=4)
        ax.view_init(18, -65)
    draw_marks(ax, panel.marks)
    width, height = _room(ax)
    for name, axis in zip("xyz" if ax.name == "3d" else "xy", panel.axes, strict=False):
        _set_axis(ax, name, axis, height if name == "y" else width)
    if panel.aspect:
        ax.set_aspect(panel.aspect)
    if not panel.framed:
        ax.set_axis_off()
    elif ax.name == "rectilinear" and not any(isinstance(mark, Cells | Contours) for mark in panel.marks):
        ax.spines[["top", "right"]].set_visible(False)
    draw_heading(ax, panel)
    _legend(ax, panel.marks, width)
    return ax  # type: ignore[no-any-return]


def draw_side_by_side(panels: list[Panel], figure: Any) -> list[Axes]:
    """A panel of a fixed shape is narrower than the rest."""
    grid = figure.add_gridspec(1, len(panels), width_ratios=[0.6 if panel.aspect else 1 for panel in panels])
    return [
        draw(panel, figure.add_subplot(grid[k], projection="3d" if panel.axes[2:] else None))
        for k, panel in enumerate(panels)
    ]


def draw_marks(ax: Any, marks: list[Mark], **place: Any) -> None:
    """`place` may give the transform in which the marks lie."""
    count = 3 if ax.name == "3d" else 2

    def columns(points: Any) -> Any:
        return np.pad(points, [(0, 0), (0, 1)]).T[:count]

    for order, mark in enumerate(marks):
        common = place | {"zorder": 1 + order / len(marks)}
        match mark:
            case Dots():
                ax.plot(
                    *columns(mark.points), rasterized=len(mark.points) > _VECTOR, **_style(mark), **common
                )
            case Line():
                ax.plot(*columns(mark.points), **_style(mark), **common)
            case Area() if count == 2:
                outlines = [Path(np.vstack([p, p[:1]]), closed=True) for p in pieces(mark.points)]
                ax.add_patch(PathPatch(Path.make_compound_path(*outlines), **_style(mark), **common))
            case Text():
                style = {"color": mark.colour, "fontsize": "small", "ha": "center", "va": "center"}
                ax.text(
                    *columns(mark.point[None])[:, 0],
                    literal(mark.text),
                    bbox=_box(mark.ground),
                    **style,
                    **common,
                )
            case Cells():
                scale = {"cmap": ListedColormap(mark.colours), "vmin": -0.5, "vmax": len(mark.colours) - 0.5}
                ax.imshow(np.ma.masked_less(mark.codes, 0), aspect="auto", interpolation="none", **scale)
            case Contours():
                values = np.ma.masked_invalid(mark.values)
                ax.contourf(mark.x, mark.y, values, mark.key.levels, colors=mark.key.colours, **common)
                ax.scatter(*mark.stipple.T, mark.stipple_size**2, INK, linewidths=0, **common)


def draw_heading(ax: Any, panel: Panel) -> None:
    """The title, with the note beneath it."""
    width, size = _room(ax)[0], rcParams["font.size"]
    note = wrapped(panel.note, width / _SMALL)
    if note:
        where = {"xycoords": "axes fraction", "xytext": (0, 4), "textcoords": "offset points"}
        ax.annotate(note, (0.5, 1), ha="center", va="bottom", fontsize="small", color=SLATE, **where)
    ink = legible_on(panel.colour) if panel.colour else INK
    pad = 8 + 1.35 * _SMALL * size * len(note.splitlines())
    style: dict[str, Any] = {
        "fontsize": "medium" if panel.colour else "large",
        "color": ink,
        "bbox": _box(panel.colour),
    }
    Axes.set_title(ax, wrapped(panel.title, width), pad=pad, y=1, **style)  # 3-D axes would lower it


def draw_key(axes: list[Any], key: Key) -> None:
    scale = ScalarMappable(BoundaryNorm(key.levels, len(key.colours)), ListedColormap(key.colours))
    length = axes[0].figure.bbox.height / axes[0].figure.dpi * 72 / (_LETTER * rcParams["font.size"])
    label = wrapped(key.label, 0.75 * length)
    axes[0].figure.colorbar(scale, ax=axes, label=label, ticks=key.ticks, shrink=0.8, fraction=0.05, pad=0.02)


def wrapped(text: str, letters: float) -> str:
    return literal(textwrap.fill(text, max(int(letters), 16), break_on_hyphens=False))


def _room(ax: Any) -> tuple[float, float]:
    """How many letters fit along each side."""
    points = ax.get_position(original=True).size * ax.figure.bbox.size * 72 / ax.figure.dpi
    width, height = points / (_LETTER * rcParams["font.size"])
    return width, height


def _set_axis(ax: Any, name: str, axis: Axis, letters: float) -> None:
    ax.set(**{f"{name}label": wrapped(axis.label, letters * (0.6 if ax.name == "3d" else 1))})
    if axis.ticks is not None:
        crowded = (
            name == "x" and len(axis.ticks) * max(map(len, axis.ticks.values()), default=0) > 1.1 * letters
        )
        slant = {"rotation": 45, "ha": "right", "rotation_mode": "anchor"} if crowded else {}
        getattr(ax, f"set_{name}ticks")(list(axis.ticks))
        getattr(ax, f"set_{name}ticklabels")([wrapped(text, 20) for text in axis.ticks.values()], **slant)
    if axis.limits:
        ax.set(**{f"{name}lim": axis.limits})


def _box(ground: str) -> dict[str, Any] | None:
    return {"boxstyle": "round,pad=0.25", "facecolor": ground, "edgecolor": WHITE} if ground else None


def _style(mark: Dots | Line | Area) -> dict[str, Any]:
    common = {"color": mark.colour, "label": literal(mark.label)}
    if isinstance(mark, Dots):
        return (
            common | _SYMBOLS[mark.symbol] | {"linestyle": "", "markersize": mark.size, "alpha": mark.opacity}
        )
    if isinstance(mark, Line):
        return common | {"linestyle": _DASHES[mark.dash], "linewidth": mark.width}
    return common | {"alpha": mark.opacity, "linewidth": 0}


def _legend(ax: Any, marks: list[Mark], letters: float) -> None:
    """Beneath the axes, where it hides no data."""
    handles: list[Any] = []
    for mark in marks:
        if isinstance(mark, Cells):
            handles += [
                Patch(color=c, label=literal(name))
                for c, name in zip(mark.colours, mark.labels, strict=False)
            ]
        elif isinstance(mark, Area) and mark.label:
            handles.append(Patch(**_style(mark)))
        elif isinstance(mark, Dots | Line) and mark.label:
            clear: dict[str, Any] = (
                {"markersize": max(mark.size, 7), "alpha": 1} if isinstance(mark, Dots) else {}
            )
            handles.append(Line2D([], [], **_style(mark) | clear))
    if not 0 < len(handles) <= _LISTED:
        return
    labels = [textwrap.fill(handle.get_label(), max(int(letters), 16)) for handle in handles]
    lines = -(-len(handles) // max(1, int(1.1 * letters / _SMALL / (max(map(len, labels)) + 5))))
    slanted = max((len(t.get_text()) for t in ax.get_xticklabels() if t.get_rotation()), default=0)
    drop = 0.5 if ax.name == "3d" else 1.9 + 0.35 * slanted + 1.3 * len(ax.get_xlabel().splitlines())
    below = ax.transAxes + ScaledTranslation(0, -drop * rcParams["font.size"] / 72, ax.figure.dpi_scale_trans)
    where = {"loc": "upper center", "bbox_to_anchor": (0.5, 0), "bbox_transform": below, "borderaxespad": 0}
    spacing = {"columnspacing": 1, "handlelength": 1.5, "handletextpad": 0.4}
    ax.legend(
        handles, labels, ncols=-(-len(handles) // lines), frameon=False, fontsize="small", **where, **spacing
    )
