"""The page's table of regimes, each of whose columns is explained."""

import contextlib
from typing import NamedTuple

import numpy as np

from ..._results.features import RegimeComponent, RegimeLoop
from ..._results.partition import Partition
from ..._results.regimes import Regimes
from ..cycles import period_text
from ..palette import colour
from ..panels.calendar import unit
from ..panels.names import percent, regime_name, shares
from ..views import name_view, place_component

_MEANINGS = {
    "what": "A peak is a state that the data favours. A loop is a path round states that it avoids.",
    "share": "The part of all the {unit}s that belong to it, with a 95% interval if the record allows one.",
    "{unit}s": "How many belong to it. Each goes to the peak that it lies under, or to the nearest loop or centre.",
    "mean spell": "For how many {unit}s it lasts, on average. A spell stops at a gap in the record.",
    "period": "The time for one turn, if the flow goes round.",
    "dip": "How far the density falls from the peak to its pass, or from a loop's rim to its hole.",
    "p": "The chance that noise would show as much, allowing for every view and threshold that was searched.",
}


class Table(NamedTuple):
    meanings: dict[str, str]  # by column
    lines: list[tuple[str, str, list[str]]]  # a name, its colour, and its cells


def table(p: Partition) -> Table:
    names, lines = [regime_name(name) for name in p.names], _in_time(p)
    if isinstance(p, Regimes):
        if p.components:
            names += [f"loop {k}" for k in range(len(p.loops))]
            lines += [{} for _ in p.loops]
        lines = [line | more for line, more in zip(lines, _evidence(p), strict=True)]
    columns = [column for column in _MEANINGS if any(line.get(column) for line in lines)]
    word = unit(p.layout)
    return Table(
        {column.format(unit=word): _MEANINGS[column].format(unit=word) for column in columns},
        [
            (names[k], colour(k), [line.get(column) or "-" for column in columns])
            for k, line in enumerate(lines)
        ],
    )


def _in_time(p: Partition) -> list[dict[str, str]]:
    lines = [
        {"share": percent(share), "{unit}s": str((p.row_labels == k).sum())}
        for k, share in enumerate(shares(p))
    ]
    if p.count > 1:
        with contextlib.suppress(ValueError):  # the rows may be out of order, or too few for intervals
            for line, spell in zip(lines, p.residence_times()["mean"].values, strict=True):
                line["mean spell"] = f"{spell:.1f}" * bool(np.isfinite(spell))
            for line, (low, high) in zip(lines, 100 * p.intervals()["occurrence"].values, strict=True):
                line["share"] += f" ({low:.0f} to {high:.0f})" * bool(np.isfinite(low))
    return lines


def _evidence(r: Regimes) -> list[dict[str, str]]:
    def tested(f: RegimeComponent | RegimeLoop) -> dict[str, str]:
        return {"dip": f"{f.depth:.0%}" * bool(f.depth > 0), "p": f"{f.p_value:.2g}"}

    b = r.bifiltration
    peaks = [tested(c) | {"what": f"a peak {place_component(c, b)}"} for c in r.components]
    return peaks + [
        tested(loop)
        | {"what": f"a loop {name_view(loop.view, b.projection.axes())}", "period": period_text(r, k)}
        for k, loop in enumerate(r.loops)
    ]
