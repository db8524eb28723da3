"""Regimes in time: when they occurred, how often, and what followed what."""

from dataclasses import replace

import numpy as np

from ..._results.partition import Partition
from ..._types import Floats, Integers
from ..palette import INK, PALE, colour, legible_on, shades
from .calendar import Calendar, calendar, ticks_within, unit
from .marks import Area, Axis, Cells, Dots, Line, Mark, Panel, Text, band, extent, joined
from .names import shares, with_shares

_NORMAL_95 = 1.96
_LANE = 1.25  # the height of a regime's lane, in which shares take 1
_GREYS = 12
_NUMBERED = 12  # the most regimes whose transitions are written out


def timeline(p: Partition) -> Panel:
    _check(p)
    page = calendar(p.layout)
    colours, rows = tuple(map(colour, range(p.count))), page.grid(np.arange(p.layout.size))
    cells = Cells(page.grid(p.row_labels), colours, tuple(with_shares(p)), rows)
    lines, columns = cells.codes.shape
    axes = replace(page.across, limits=(-0.5, columns - 0.5)), replace(page.down, limits=(lines - 0.5, -0.5))
    return Panel(f"The regime of each {unit(p.layout)}", axes, [cells])


def yearly_shares(p: Partition, page: Calendar) -> tuple[Floats, Floats]:
    """The periods, and by period and regime the share with the ends of its 95 % interval.

    The interval is Wilson's, for as many independent rows as a period is worth.
    """
    labelled = p.row_labels >= 0
    periods, places = np.unique(page.periods[labelled], return_inverse=True)
    tally = np.bincount(places * p.count + p.row_labels[labelled], minlength=len(periods) * p.count)
    tally = tally.reshape(len(periods), p.count)
    sizes, grid = tally.sum(axis=1, keepdims=True), page.grid(p.row_labels)
    length = min(grid.shape[1], sizes.max())
    worth = np.maximum(sizes / [_memory(grid, k, length) for k in range(p.count)], 1)
    share, slack = tally / sizes, _NORMAL_95**2 / worth
    middle, reach = share + slack / 2, np.sqrt(slack * share * (1 - share) + slack**2 / 4)
    return periods, np.stack([share, (middle - reach) / (1 + slack), (middle + reach) / (1 + slack)], -1)


def _memory(grid: Integers, regime: int, length: int) -> float:
    """How many rows are worth one independent row, in a stretch of some length.

    It sums the autocorrelation of being in the regime, along lines, up to its first zero.
    """
    present = grid >= 0
    departures = np.where(present, (grid == regime) - np.mean(grid[present] == regime), 0)
    products, pairs = (
        np.fft.irfft((np.abs(np.fft.rfft(x, 2 * grid.shape[1])) ** 2).sum(axis=0))[:length]
        for x in (departures, present)
    )
    covariances = products / np.maximum(pairs, 1)
    lags = np.arange(1, np.argmax(np.append(covariances, 0) <= 1e-12))
    return float(1 + 2 * np.sum((1 - lags / length) * covariances[lags] / covariances[0]))


def occurrence(p: Partition) -> Panel:
    """A lane for each regime, the first at the top."""
    _check(p)
    page = calendar(p.layout)
    periods, found = yearly_shares(p, page)
    top = np.ceil(found.max() * 10 - 1e-9) / 10
    half = np.diff(periods).min() / 2 if len(periods) > 1 else 0.5
    across = extent(np.array([periods[0] - half, periods[-1] + half]), 0.01)
    marks: list[Mark] = []
    ticks: dict[float, str] = {}
    means = []
    for k, (name, mean) in enumerate(zip(with_shares(p), shares(p), strict=True)):
        floor = _LANE * (p.count - 1 - k)
        share, low, high = floor + found[:, k].T / top
        boxes = joined(band([x - half, x + half], a, b) for x, a, b in zip(periods, low, high, strict=True))
        marks += [
            Line(np.array([[across[0], floor], [across[1], floor]]), PALE, width=0.8),
            Area(boxes, colour(k), opacity=0.3),
            Dots(
                np.column_stack([periods, share]),
                colour(k),
                name,
                size=np.clip(40 / len(periods) ** 0.5, 2.5, 6),
            ),
        ]
        means.append([[x, floor + mean / top] for x in across])
        ticks |= {
            floor + part: f"{100 * part * top:g}" for part in ((0, 0.5, 1) if p.count <= 4 else (0, 0.5))
        }
    marks.append(Line(joined(means), INK, "whole record", "dash", 0.8))
    up = Axis(
        f"share of {unit(p.layout)}s (%)",
        (-0.05, _LANE * p.count - 0.15),
        ticks if p.count <= _NUMBERED else {},
    )
    named = {tick: f"{tick:g}" for tick in ticks_within(periods[0], periods[-1])}
    note = "Shading: 95% intervals that allow for persistence."
    return Panel("How often each regime occurred", (Axis(page.period, across, named), up), marks, note)


def transitions(p: Partition) -> Panel:
    """Staying is in the regime's colour. Leaving is in greys, on a scale of its own since it is rarer."""
    _check(p)
    chances, stays = p.transitions().values, np.eye(p.count, dtype=bool)
    leaving = np.where(stays, 0, np.nan_to_num(chances))
    greys = np.round((_GREYS - 1) * leaving / (leaving.max() or 1)).astype(int)
    codes = np.where(stays, _GREYS + np.arange(p.count), greys)
    colours = (*shades("Greys", _GREYS, 0, 0.7), *map(colour, range(p.count)))
    marks: list[Mark] = [Cells(codes, colours)]
    ticks: dict[float, str] | None = None
    if p.count <= _NUMBERED:
        ticks = {k: str(name) for k, name in enumerate(p.names)}
        for (i, j), chance in np.ndenumerate(chances):
            text = "-" if np.isnan(chance) else f"{100 * chance:.{int(p.count <= 5 or chance < 0.0995)}f}"
            marks.append(Text(np.array([j, i]), text, legible_on(colours[codes[i, j]])))
    step, last = unit(p.layout), p.count - 0.5
    axes = Axis(f"regime of the next {step}", (-0.5, last), ticks), Axis("regime now", (last, -0.5), ticks)
    return Panel(
        "Chance of each transition (%)", axes, marks, "From left to right they sum to 100.", aspect=1
    )


def _check(p: Partition) -> None:
    if not (p.row_labels >= 0).any():
        raise ValueError("there are no regimes to draw in time; check `significant` first")
