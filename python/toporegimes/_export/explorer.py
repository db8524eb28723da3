"""The explorer: one page that works offline."""

import base64
import html
import os
from typing import Any

import numpy as np

from .._results.regimes import Regimes
from .._results.slice import Slice
from .._types import Integers, require
from . import report, verdict
from .atomic import replacing
from .palette import COLOURS, GREY, thin
from .panels import as_maps, colour_range, longest, own_sizes, quantity, sighted, splits

_POINTS = 20_000  # of the cloud
_PER_FEATURE = 300  # points that are added so that a small component still shows


def write_page(r: Regimes, path: str | os.PathLike[str], composite: Any, title: str) -> None:
    script = require("plotly.offline", "explorer").get_plotlyjs()
    data = _cloud(r) | {
        "bars": _bars(r),
        "composites": None if composite is None else _composites(composite),
        "colours": COLOURS,
        "grey": GREY,
    }
    page = report.template("explorer.html").render(
        title=title,
        verdict=verdict.headline(r),
        table=verdict.table(r),
        basis=verdict.basis(r),
        plotly=script,
        data=data,
    )
    with replacing(path) as draft:
        draft.write_text(page, encoding="utf-8")


def _text(value: object) -> str:
    """Plotly reads tags in its labels, so a user's own are escaped."""
    return html.escape(str(value), quote=False)


def _numbers(values: Any) -> Any:
    array = np.asarray(values, float)
    return np.where(np.isfinite(array), array, None).tolist()  # type: ignore[call-overload]


def _shown(r: Regimes, i: int, s: Slice) -> tuple[list[Any], list[Any], list[bool]]:
    """A slice's listed components and loops that outlive the noise, and which of them are significant."""
    components = [c for c in splits(s) if c.lifespan > r.noise[i, 0]]
    loops = [loop for loop in s.loops if loop.lifespan > r.noise[i, 1]]
    deaths = [{bar.death for bar in seen if bar.slice == i} for seen in r.found.sightings]
    passed = [c.death in deaths[0] for c in components] + [loop.death in deaths[1] for loop in loops]
    return (
        s.components[: bool(components)] + components,
        loops,
        [any(passed[: len(components)])] * bool(components) + passed,
    )


def _cloud(r: Regimes) -> dict[str, Any]:
    b = r.bifiltration
    shown = [_shown(r, i, s) for i, s in enumerate(b)]
    drawn = np.zeros(len(b.points), bool)
    drawn[thin(b.ranking, _POINTS)] = True
    for components, _, _ in shown:
        for c in components[1:]:
            drawn[thin(c.members, _PER_FEATURE * 10 // max(10, len(b)) + 1)] = True
    rows = b.ranking[drawn[b.ranking]]  # densest first, so a slice is a prefix
    points = np.pad(b.points[:, :3], [(0, 0), (0, max(0, 3 - b.points.shape[1]))])

    def coordinates(of: Integers) -> Any:
        return [[float(f"{x:.5g}") for x in column] for column in points[of].T.tolist()]

    slices = []
    for threshold, s, (components, loops, passed) in zip(b.thresholds, b, shown, strict=True):
        owner = np.zeros(len(b.points), np.uint8)
        for k, c in enumerate(components[:255], 1):
            owner[c.members] = k
        names = [f"component of {size} rows" for size in own_sizes(components)]
        names += [f"loop living {loop.lifespan:.2f}" for loop in loops]
        names = [name + ("" if ok else " (not significant)") for name, ok in zip(names, passed, strict=True)]
        slices.append(
            {
                "threshold": threshold,
                "rows": len(s.rows),
                "owners": base64.b64encode(owner[rows[: drawn[s.rows].sum()]].tobytes()).decode(),
                "components": names[: len(components)],
                "loops": [
                    {"name": name, "parts": [coordinates(np.append(p, p[0])) for p in loop.parts]}
                    for name, loop in zip(names[len(components) :], loops, strict=True)
                ],
            }
        )
    first = (r.components or r.loops or [None])[0]
    return {
        "axes": [_text(name) for name in (*b.projection.axes(), "", "")[:3]],
        "points": coordinates(rows),
        "dates": _dates(r, rows),
        "slices": slices,
        "start": len(b) - 1
        if first is None
        else int(np.abs(np.subtract(b.thresholds, first.threshold)).argmin()),
    }


def _dates(r: Regimes, rows: Integers) -> list[str]:
    layout, parts = r.bifiltration.layout, []
    for dim, places in zip(layout.dims, np.unravel_index(rows, layout.shape), strict=True):
        values: Any = layout.coords[dim].values[places] if dim in layout.coords else places
        if values.dtype.kind == "M" or hasattr(values[0], "year"):
            stamps = (
                np.datetime_as_string(values, "m")
                if values.dtype.kind == "M"
                else [t.isoformat()[:16] for t in values]
            )
            parts.append([str(stamp).replace("T00:00", "").replace("T", " ") for stamp in stamps])
        else:
            parts.append(
                [f"{dim} {value:g}" if isinstance(value, float) else f"{dim} {value}" for value in values]
            )
    return [_text(", ".join(row)) for row in zip(*parts, strict=True)]


def _bars(r: Regimes) -> dict[str, Any]:
    return {
        "kinds": [[name, _numbers(np.reshape(p, (-1, 2)).T)] for name, p in longest(r.bifiltration).items()],
        "noise": _numbers(r.noise.T),
        "significant": _numbers(sighted(r, r.found.sightings[0] + r.found.sightings[1])),
    }


def _composites(composite: Any) -> dict[str, Any]:
    panels = as_maps(composite)
    panels = panels.isel({d: slice(None, None, 1 + panels.sizes[d] // 200) for d in panels.dims[1:]})
    ticks = [panels[d].values for d in panels.dims[1:]]
    return {
        "name": _text(quantity(panels)),
        "rows": panels["rows"].values.tolist(),
        "axes": [_text(d) for d in panels.dims[1:]],
        "ticks": [_numbers(t) if panels.ndim == 3 else [_text(x) for x in t] for t in ticks],
        "values": _numbers(panels.values.astype(np.float32)),
        "range": _numbers(colour_range(panels)),
    }
