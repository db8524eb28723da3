"""The rows that the page holds, from which it draws any slice on any axes."""

from typing import Any

import numpy as np

from ..._results.partition import Partition
from ..._results.regimes import Regimes
from ..._types import Floats, Integers, join
from ..palette import GREY, colour, thin
from ..panels import frames, slices
from ..panels.calendar import unit
from ..panels.names import with_shares
from ..views import column_of
from .encoding import encode_mark, numbers

_MOST, _FEWEST = 30_000, 1000  # rows
_VALUES = 1_000_000  # of all the columns, unless that leaves too few rows
_OF_A_REGIME = 200  # rows that are added so that a rare one still shows


def listed_rows(p: Partition) -> Integers:
    """For a verdict they are in the order of its ranking, so that each slice is a prefix."""
    order = p.bifiltration.ranking if isinstance(p, Regimes) else np.flatnonzero(p.row_labels >= 0)
    most = int(np.clip(_VALUES // (1 if p.points is None else p.points.shape[1]), _FEWEST, _MOST))
    rare = [thin(np.flatnonzero(p.row_labels == k), _OF_A_REGIME) for k in range(p.count)]
    cycles = [part for loop in p.loops for part in loop.parts] if isinstance(p, Regimes) else []
    return order[np.isin(order, join([thin(order, most), *rare, *cycles]))]


def cloud(p: Partition, frame: Floats, rows: Integers) -> dict[str, Any]:
    """It opens on the axes of `frame`. The choices are every column, and any mixture in that frame."""
    assert p.points is not None and p.projection is not None
    count, frame = p.points.shape[1], frames.widened(frame)
    mixed = [axis for axis in frame if column_of(axis) is None]
    whole = slices.Cloud.framed(np.vstack([np.eye(count), *mixed]), p.points, p.projection)
    places = iter(range(count, count + len(mixed)))
    chosen = [next(places) if (j := column_of(axis)) is None else j for axis in frame]
    if isinstance(p, Regimes):
        whole = whole.plus(p.bifiltration.row_density, "density")
    whole = whole.plus(np.arange(len(p.points)), f"{unit(p.layout)} of the record")
    kinds = [whole.dots(rows[:0], colour(k), name) for k, name in enumerate(with_shares(p))]
    return {
        "axes": [vars(axis) for axis in whole.axes],
        "values": [numbers(values) for values in whole.places[rows].T],
        "chosen": chosen if chosen[1:] else [*chosen, 1],
        "regimes": p.row_labels[rows].tolist(),
        "dots": [encode_mark(dots) for dots in kinds or [whole.dots(rows[:0], GREY)]],
        "slices": _slices(p, whole, rows)
        if isinstance(p, Regimes)
        else [_slice("All the data", p, rows, None)],
        "start": slices.telling_slice(p) if isinstance(p, Regimes) else 0,
    }


def _slices(r: Regimes, whole: slices.Cloud, rows: Integers) -> list[dict[str, Any]]:
    b = r.bifiltration
    ranks = np.flatnonzero(np.isin(b.ranking, rows))
    return [
        _slice(slices.heading(b, threshold), r, ranks[ranks < len(s.rows)], len(s.rows))
        | {
            "threshold": threshold,
            "loops": [encode_mark(line) for line in slices.loop_lines(r, whole, threshold)],
        }
        for threshold, s in zip(b.thresholds, b, strict=True)
    ]


def _slice(title: str, p: Partition, drawn: Integers, size: int | None) -> dict[str, Any]:
    size = size or int((p.row_labels >= 0).sum())
    note = f"{size} {unit(p.layout)}s" + f", of which {len(drawn)} are drawn" * (len(drawn) < size)
    return {"title": title, "note": f"{note}.", "count": len(drawn), "loops": []}
