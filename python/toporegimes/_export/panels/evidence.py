"""The view in which a result's regimes show best."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from ..._engine.answers import Candidate
from ..._results.features import Evidence
from ..._results.kmeans import KMeansPartition
from ..._results.partition import Partition
from ..._results.regimes import Regimes
from ..._types import Floats, Integers
from .. import advice
from ..palette import GREY, INK, PALE, SLATE, WHITE, colour, legible_on
from ..provenance import plural
from . import frames
from .marks import Area, Axis, Dots, Line, Mark, Panel, Text, band, joined, runs
from .names import loop_colour, with_shares
from .relief import Relief
from .slices import Cloud

_ENCLOSED = (0.25, 0.5, 0.75, 0.95)
_CONTOURS = "Contours enclose 25, 50, 75 and 95% of the data."
DENSITY = "probability density"
_PASS = "pass between peaks"
_FOR_HOLES = 2  # a kernel must be this much narrower for a hole to show


def views(p: Partition) -> list[Floats]:
    """The frame for a result. Loops have a second, if theirs would hide the components."""
    if p.points is None:
        raise ValueError(
            "these regimes have labels but no data of their own; use plot_timeline or plot_composites"
        )
    if not isinstance(p, Regimes):
        return [frames.for_regimes(p.points, p.row_labels, p.label_axes, solid=False)]
    if not p.significant:
        miss = _best_miss(p)
        if miss is None or (miss.degree and miss.view is None):
            return [frames.leading(p.points, 2)]
        return [frames.for_regimes(p.points, _split_at(p, miss), miss.view, solid=False)]
    found = [frames.for_loops(p.points, [f for f in p.found.features if f.cycles])] if p.loops else []
    if p.components and not (found and frames.parts(p.points, p.row_labels, found[0])):
        found.insert(0, frames.for_regimes(p.points, p.row_labels, p.label_axes, solid=True))
    return found


def evidence(p: Partition, chosen: list[Floats]) -> list[Panel]:
    """A panel for each of the frames from `views`."""
    assert p.points is not None and p.projection is not None
    clouds = [Cloud.framed(frame, p.points, p.projection) for frame in chosen]
    if not isinstance(p, Regimes):
        panels = [_regimes(p, clouds[0], _heading(p), passes=not isinstance(p, KMeansPartition))]
    elif not p.significant:
        panels = [_no_regimes(p, clouds[0])]
    elif not p.loops:
        panels = [_regimes(p, clouds[0], _judged("separate peak", p.components), passes=True)]
    else:
        peaks = _judged("separate peak", p.components) if p.components else ""
        panels = [*(_regimes(p, cloud, peaks, passes=True) for cloud in clouds[:-1]), _loops(p, clouds[-1])]
    return [_owning_up(panel, cloud) for panel, cloud in zip(panels, clouds, strict=True)]


def _judged(noun: str, features: Sequence[Evidence]) -> str:
    values = {f.p_value for f in features}
    return f"{plural(len(features), noun)} (p {'=' if len(values) == 1 else '≤'} {max(values):.2g})"


def _heading(p: Partition) -> str:
    return f"{'Not significant: ' * (p.significant is False)}{plural(p.count, 'regime')} {p.origin}"


def _owning_up(panel: Panel, cloud: Cloud) -> Panel:
    hidden = int(np.isfinite(cloud.places[:, 0]).sum()) - len(cloud.in_sight())
    return (
        replace(panel, note=f"{panel.note} Off the scale: {plural(hidden, 'value')}.".strip())
        if hidden
        else panel
    )


def _regimes(p: Partition, cloud: Cloud, title: str, *, passes: bool) -> Panel:
    rows = cloud.in_sight()
    present = np.unique(p.row_labels[rows])
    caution = "" if passes else "k-means divides any cloud, whether or not it has separate peaks."
    if len(cloud.axes) == 3:
        middles = [np.median(cloud.places[rows[p.row_labels[rows] == k]], axis=0) for k in present]
        tags = [_tag(p, k, middle) for k, middle in zip(present, middles, strict=True)]
        return Panel(title, cloud.axes, [*cloud.regimes(p, rows), *tags], "No plane shows them all apart.")
    # A kernel as narrow as the slices that k-means cuts would show peaks that are only noise.
    relief = Relief.of(cloud.places[rows], p.row_labels[rows], peaked=passes)
    if len(cloud.axes) == 1:
        marks: list[Mark] = [_under(relief, k, colour(k), name) for k, name in enumerate(with_shares(p))]
        tops = [(k, *relief.peak(k)) for k in present]
        marks += [_tag(p, k, np.append(place, top + 0.07 * relief.heights.max())) for k, place, top in tops]
        return _curve(title, cloud, relief, marks + _passes(relief) * passes, caution)
    marks = [*cloud.regimes(p, rows, 0.5), _contours(relief), *_passes(relief) * passes]
    for k in present:
        middle = relief.peak(k)[0] if passes else cloud.places[rows[p.row_labels[rows] == k]].mean(axis=0)
        marks.append(_tag(p, k, middle))
    return Panel(title, cloud.axes, marks, f"{_CONTOURS} {caution}".strip())


def _loops(r: Regimes, cloud: Cloud) -> Panel:
    rows = cloud.in_sight()
    marks, flat = cloud.regimes(r, rows, 0.35), len(cloud.axes) == 2
    if flat:
        marks.append(_contours(Relief.of(cloud.places[rows], 0 * rows, sharpness=_FOR_HOLES), GREY))
    for k, loop in enumerate(r.loops):
        marks.append(Line(cloud.cycle(loop), WHITE, width=4.5))
        marks.append(Line(cloud.cycle(loop), loop_colour(r, k), f"loop {k}", width=2.5))
    note = f"A line joins data points round each hole. {_CONTOURS if flat else 'No plane shows it open.'}"
    return Panel(_judged("loop", r.loops), cloud.axes, marks, note)


def _best_miss(r: Regimes) -> Candidate | None:
    return next((c for c in r.found.candidates if c.view is not None or c.rows.size), None)


def _split_at(r: Regimes, miss: Candidate | None) -> Integers:
    """1 for the rows of a peak that was nearly significant, and 0 for the other complete ones."""
    sides = np.where(r.bifiltration.complete.mask, 0, -1)
    if miss is not None and miss.degree == 0:
        sides[miss.rows] = 1
    return sides


def _no_regimes(r: Regimes, cloud: Cloud) -> Panel:
    """All in grey, since colour means a regime."""
    miss, rows = _best_miss(r), cloud.in_sight()
    sides = _split_at(r, miss)[rows]
    relief = Relief.of(cloud.places[rows], sides)
    title = "No regimes: the best near miss" if miss else "No regimes: the leading view"
    note = "No view has even a faint dip." * r.test.views
    if miss:
        note = f"The density dips by {miss.depth:.0%} (p = {miss.p_value:.2g}), but {advice.reason(miss)}."
    label, passes = "near miss, not significant" * bool(sides.any()), _passes(relief)
    if len(cloud.axes) == 1:
        return _curve(
            title, cloud, relief, [_under(relief, 0, PALE), _under(relief, 1, GREY, label), *passes], note
        )
    dots = [cloud.dots(rows[sides == 0], GREY, opacity=0.4), cloud.dots(rows[sides == 1], INK, label)]
    return Panel(title, cloud.axes, [*dots, _contours(relief), *passes], f"{note} {_CONTOURS}".strip())


def _curve(title: str, cloud: Cloud, relief: Relief, marks: list[Mark], note: str) -> Panel:
    curve = Line(np.column_stack([relief.places, relief.heights]), INK)
    up = Axis(DENSITY, (0, 1.15 * relief.heights.max()))
    return Panel(title, (cloud.axes[0], up), [*marks, curve], note)


def _under(relief: Relief, regime: int, shade: str, label: str = "") -> Area:
    """The stretches of a curve that a regime owns."""
    stretches = [slice(max(start - 1, 0), end) for start, end in runs(relief.owners == regime)]
    return Area(joined(band(relief.places[s, 0], 0, relief.heights[s]) for s in stretches), shade, label)


def _contours(relief: Relief, shade: str = SLATE) -> Line:
    return Line(joined(relief.contours(_ENCLOSED)), shade, width=0.8)


def _passes(relief: Relief) -> list[Mark]:
    places, heights = relief.passes()
    points = np.column_stack([places, heights])[:, :2]
    return [Dots(points, INK, _PASS, "cross", 10)] * bool(len(points))


def _tag(p: Partition, regime: int, place: Floats) -> Text:
    return Text(place, str(p.names[regime]), legible_on(colour(regime)), colour(regime))
