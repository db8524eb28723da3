"""Plots of any partition: its evidence, and its regimes in time."""

from matplotlib.axes import Axes

from .._export.panels import evidence, history
from .._results.partition import Partition
from .render import draw, draw_side_by_side
from .style import new_figure


def draw_evidence(p: Partition, given: Axes | None) -> Axes:
    panels = evidence.evidence(p, evidence.views(p))
    if given is not None or len(panels) == 1:
        return draw(panels[0], given, (6.4, 4.4 if panels[0].axes[1].label == evidence.DENSITY else 5.6))
    return draw_side_by_side(panels, new_figure(11, 5.2))[0]


def draw_timeline(p: Partition, given: Axes | None) -> Axes:
    return draw(history.timeline(p), given, (7.2, 5.2))


def draw_occurrence(p: Partition, given: Axes | None) -> Axes:
    return draw(history.occurrence(p), given, (7.2, min(2.4 + 0.8 * p.count, 10)))


def draw_transitions(p: Partition, given: Axes | None) -> Axes:
    side = min(3 + 0.3 * p.count, 7)
    return draw(history.transitions(p), given, (side, side))
