"""Panels as JSON, cut down to what a browser draws quickly."""

from dataclasses import replace
from typing import Any

import numpy as np

from ..._types import Floats, Integers
from ..palette import INK, thin
from ..panels.marks import Area, Cells, Contours, Dots, Mark, Panel, joined

_DOTS, _FEWEST = 5000, 200  # in a panel, and in a mark that has more
_CELLS = 150_000  # of a timeline
_MESH = 160  # places along each side of a map
_DIGITS = 4  # that tell the values on an axis apart


def encode(panel: Panel, listed: Integers) -> dict[str, Any]:
    """`listed` are the rows that the page knows, and cells refer to them by their place in it."""
    total = sum(len(mark.points) for mark in panel.marks if isinstance(mark, Dots))
    marks = [simple for mark in panel.marks for simple in _simplified(mark, _DOTS / max(total, 1))]
    key = panel.key
    return vars(panel) | {
        "axes": [vars(axis) | {"ticks": _pairs(axis.ticks)} for axis in panel.axes],
        "marks": [_cells(mark, listed) if isinstance(mark, Cells) else encode_mark(mark) for mark in marks],
        "key": key and vars(key) | {"levels": key.levels.tolist(), "ticks": key.ticks.tolist()},
    }


def encode_mark(mark: Mark) -> dict[str, Any]:
    """Points go by axis, as plotly takes them."""
    fields: dict[str, Any] = {"kind": type(mark).__name__} | vars(mark)
    if "points" in fields:
        return fields | {"points": [numbers(axis) for axis in fields["points"].T]}
    return fields | {"point": fields["point"].tolist()}


def numbers(values: Floats) -> list[float | None]:
    """Rounded, with None for a gap."""
    finite = np.isfinite(values)
    spread = np.ptp(np.quantile(values[finite], [0.01, 0.99])) if finite.any() else 0
    rounded = np.round(values, _DIGITS - int(np.floor(np.log10(spread)))) if spread else values
    return np.where(finite, rounded, None).tolist()  # type: ignore[call-overload,no-any-return]


def _pairs(ticks: dict[float, str] | None) -> list[tuple[float, str]] | None:
    return None if ticks is None else [(float(place), text) for place, text in ticks.items()]


def _simplified(mark: Mark, kept: float) -> list[Mark]:
    if isinstance(mark, Dots):
        some = thin(np.arange(len(mark.points)), max(_FEWEST, int(kept * len(mark.points))))
        return [replace(mark, points=mark.points[some])]
    if isinstance(mark, Contours):
        return [*_bands(mark), Dots(mark.stipple, INK, size=1.4 * mark.stipple_size)]
    return [mark]


def _bands(mark: Contours) -> list[Mark]:
    """Plotly cannot contour a bent mesh, so it is given the outlines that matplotlib would fill."""
    from contourpy import contour_generator

    some = np.ix_(*(thin(np.arange(size), _MESH) for size in mark.values.shape))
    values = np.ma.masked_invalid(mark.values[some])
    generator: Any = contour_generator(mark.x[some], mark.y[some], values, fill_type="OuterOffset")
    bands: list[Mark] = []
    for low, high, shade in zip(mark.key.levels, mark.key.levels[1:], mark.key.colours, strict=False):
        polygons = zip(*generator.filled(low, high), strict=True)
        outlines = joined(ring for points, starts in polygons for ring in np.split(points, starts[1:-1]))
        bands += [Area(outlines, shade, f"{low:g} to {high:g}")] * bool(len(outlines))
    return bands


def _cells(mark: Cells, listed: Integers) -> dict[str, Any]:
    """A long record keeps every `step`th line and column."""
    lines, columns = mark.codes.shape
    down = -(-lines // int(_CELLS**0.5))
    across = -(-(lines // down * columns) // _CELLS)
    fields = vars(mark) | {
        "kind": "Cells",
        "codes": mark.codes[::down, ::across].tolist(),
        "step": [across, down],
    }
    if mark.rows is None:
        return fields
    places = np.full(mark.rows.max() + listed.max() + 2, -1)  # the last stands for no row
    places[listed] = np.arange(len(listed))
    return fields | {"rows": places[mark.rows[::down, ::across]].tolist()}
