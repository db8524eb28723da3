"""The parts of a record that are taken to be independent of each other, for error bars."""

import contextlib
from numbers import Number
from typing import Any

import numpy as np

from .._data.layout import Layout, time_steps, usual_step
from .._types import Integers, whole
from .spells import groups

# All of these affect the answer.
_FEWEST_MEMBERS, _FEWEST_SEASONS = 10, 5  # with fewer, smaller blocks are sought
_BLOCKS = 25  # cut from an unbroken record: enough for a steady variance, and so as long as can be
_SPELLS = 10  # the least length of a block that is not a season or member, in mean spells
_BREAK_STEPS, _BREAK_DAYS = 4, 28  # a gap ends a season if it is longer than both


def blocks(labels: Integers, rows: Layout, block: Any) -> tuple[Integers, str]:
    """Each row's block, numbered from 0 or -1 where it has no regime, and what the blocks are."""
    rows.check_order(forward=True)
    labelled = labels >= 0
    if not labelled.any():
        raise ValueError("there are no regimes to resample; check `significant` first")
    if block is None:
        keys, kind = _chosen(labels, rows)
    elif isinstance(block, Number):
        keys, kind = np.arange(rows.size) // whole("block", block, 1), f"blocks of {block} rows"
    else:
        name, keys = groups(rows, block)
        kind = f"groups by {name}"
    numbers = np.full(rows.size, -1)
    numbers[labelled] = np.unique(keys[labelled], return_inverse=True)[1]
    if numbers.max() < 1:
        raise ValueError("all the labelled rows fall in one block; give a longer record, or a shorter block=")
    return numbers, f"{numbers.max() + 1} {kind}"


def effective(sizes: Any) -> Any:
    """How many equal blocks those of these sizes, along the first axis, are worth."""
    return sizes.sum(axis=0) ** 2 / np.maximum((sizes**2).sum(axis=0), 1)


def _chosen(labels: Integers, rows: Layout) -> tuple[Integers, str]:
    """The largest natural blocks of which there are enough, or else long runs of rows."""
    labelled, members = labels >= 0, rows.members()

    def enough(keys: Integers, fewest: int) -> bool:
        return bool(round(effective(np.bincount(keys[labelled]))) >= fewest)

    def within_members(starts: Any) -> Integers:
        return np.cumsum(np.resize(starts, rows.size) | (np.diff(members, prepend=0) != 0))

    if rows.forecast and (starts := _start_numbers(rows)).max() > 0:
        # Forecasts from one date, or from near ones, share their weather.
        count = min(starts.max() + 1, _BLOCKS)
        return starts * count // (starts.max() + 1), "groups of start dates"
    if enough(members, _FEWEST_MEMBERS):
        return members, "members"
    if enough(seasons := within_members(_season_starts(rows)), _FEWEST_SEASONS):
        return seasons, "seasons"
    size = int(labelled.sum())
    least = _SPELLS * size / (1 + np.count_nonzero(np.diff(labels[labelled])))
    with contextlib.suppress(ValueError):  # the rows may have no dates
        years = within_members(np.diff(groups(rows, "winter")[1], prepend=0) != 0)
        if enough(years, _FEWEST_SEASONS) and size / years[-1] >= least:
            return years, "years"
    count = int(np.clip(size / least, 2, _BLOCKS))
    return (np.cumsum(labelled) - 1) * count // size, f"blocks of {size // count} rows"


def _start_numbers(rows: Layout) -> Integers:
    """For each row of a forecast, the rank of its start date."""
    times = rows.times()
    firsts = np.zeros(rows.size) if times is None else times[:: rows.shape[-1]].repeat(rows.shape[-1])
    return np.unique(firsts, return_inverse=True)[1]


def _season_starts(rows: Layout) -> Any:
    """Along the last dimension, whether each time comes after a long gap."""
    if rows.ticks is None or (steps := time_steps(rows.ticks)) is None:
        return np.zeros(1, bool)
    dated = rows.ticks.dtype.kind not in "iuf"
    return np.append(False, steps > max(_BREAK_STEPS * usual_step(steps), _BREAK_DAYS * dated))
