"""The lifespans of surrogates in the full space."""

from dataclasses import replace
from functools import partial

import numpy as np

from .._data.complete import CompleteRows
from .._data.layout import Layout
from .._data.samples import one_a_row
from .._engine import calls
from .._engine.job import Executor, Runner
from .._engine.settings import Method, Test
from .._types import Floats, Integers
from .cloud import RankedCloud


def lifespans(b: RankedCloud, test: Test, executor: Executor | None, runner: Runner) -> Floats:
    """The longest of each surrogate, by threshold and degree."""
    task = partial(_longest, b.complete.take(b.points), b.method, test)
    try:
        if callable(b.method.density) and executor is None:
            runs = runner.spread(None, task, [range(i, i + 1) for i in range(test.surrogates)], "lifespans")
        else:
            runs = runner.draw(executor, task, test.surrogates, "lifespans")
    except ValueError as error:
        raise ValueError(f"in a surrogate of the data, {error}") from error
    return np.concatenate(runs)


def levels(b: RankedCloud, test: Test) -> Floats:
    """The lifespans to beat, for a test that did not need them."""
    runner = Runner()
    return calls.levels(
        runner, b.complete.take(b.points), as_ranked(b), test, lifespans(b, test, None, runner)
    )


def clock(rows: Layout, complete: CompleteRows) -> Integers:
    """The time of each complete row, in steps. It jumps past any lag at a gap or a new member."""
    return np.asarray(
        complete.take(np.arange(rows.size) + 2 * rows.size * np.cumsum(~rows.follows())), np.int64
    )


def as_ranked(b: RankedCloud) -> Method:
    """The method, with the values that a ranking function gave in its place."""
    return (
        replace(b.method, density=b.complete.take(b.row_density)) if callable(b.method.density) else b.method
    )


def with_values(method: Method, points: Floats) -> Method:
    """Go cannot call a ranking function, so it is given the function's values."""
    assert callable(method.density)
    return replace(
        method, density=one_a_row("the density", method.density(points.copy()), len(points)).copy()
    )


def _longest(points: Floats, method: Method, test: Test, runner: Runner, numbers: range) -> Floats:
    if not callable(method.density):
        return calls.noise(runner, points, method, test, numbers)
    drawn = calls.surrogates(runner, points, method, test, numbers)
    return np.concatenate([calls.longest(runner, x, with_values(method, x), test) for x in drawn])
