"""Where each row is on a loop: in the cloud, and in time."""

import numpy as np

from ..._results.regimes import Regimes
from ..._types import Integers
from ..cycles import period_text
from ..palette import INK, PALE, phase_colours
from .calendar import along_record, unit
from .marks import Axis, Line, Mark, Panel
from .names import phase_name
from .slices import Cloud

BINS = 8
_TURNS, _STEPS = 15, 3000  # the most that are drawn against time


def phased(r: Regimes) -> list[int]:
    """The loops that have a phase."""
    return [k for k, phase in enumerate(r.found.phases) if not phase.problem]


def _by_phase(r: Regimes, loop: int, cloud: Cloud, rows: Integers) -> list[Mark]:
    """Rows in the colours of the bins of `phase_composite`, or in grey if they are on another loop."""
    own = r.row_labels[rows] == loop if not r.components else r.row_labels[rows] >= 0
    bins = np.where(own, np.round(r.row_phase(loop)[rows] * BINS / (2 * np.pi)) % BINS, -1)
    shades = enumerate(phase_colours(BINS))
    others = cloud.dots(rows[~own], PALE, "nearer another loop" * (len(r.loops) > 1 and not r.components))
    return [
        others,
        *(cloud.dots(rows[bins == k], shade, phase_name(2 * np.pi * k / BINS), 0.9) for k, shade in shades),
    ]


def cycle(r: Regimes, loop: int, cloud: Cloud) -> list[Panel]:
    """The phase in the cloud and, if the flow goes round, in time."""
    return [_in_cloud(r, loop, cloud), *([_in_time(r, loop)] if period_text(r, loop) else [])]


def _in_cloud(r: Regimes, loop: int, cloud: Cloud) -> Panel:
    marks = [*_by_phase(r, loop, cloud, cloud.in_sight()), Line(cloud.cycle(r.loops[loop]), INK, width=1)]
    period = period_text(r, loop)
    note = f"One turn takes {period}." if period else "The flow does not go round it, so it has no period."
    return Panel(f"Phase round loop {loop}", cloud.axes, marks, note)


def _in_time(r: Regimes, loop: int) -> Panel:
    """The start of a long record, so that single turns can be seen."""
    shown = int(min(_TURNS * r.loops[loop].period, r.layout.size, _STEPS))
    rows = np.arange(shown)
    up = Axis("phase", (-0.2, 6.5), {angle: phase_name(angle) for angle in np.linspace(0, 2 * np.pi, 5)})
    cloud = Cloud(np.column_stack([rows, r.row_phase(loop)[rows]]), (along_record(r.layout, shown), up))
    note = f"The first {shown} of {r.layout.size} {unit(r.layout)}s." * (shown < r.layout.size)
    return Panel(f"Phase of loop {loop} in time", cloud.axes, _by_phase(r, loop, cloud, rows), note)
