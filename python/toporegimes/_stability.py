"""How often each regime recurs when the record is redrawn in blocks."""

from __future__ import annotations

from dataclasses import replace
from functools import partial
from typing import TYPE_CHECKING

import numpy as np
import xarray as xr

from . import _abi
from ._job import Executor, Runner
from ._method import Method
from ._slice import join, pack_parts
from ._types import Floats, Integers, whole

if TYPE_CHECKING:
    from ._regimes import Regimes


def stability(
    r: Regimes, draws: int, block: int | None, seed: int, executor: Executor | None, runner: Runner
) -> xr.DataArray:
    draws, b = whole("draws", draws, 1, 100_000), r.bifiltration
    counts = np.zeros(0)
    if r.significant:
        points, rows = b._complete()
        method = b.method
        if callable(method.density):  # each row keeps the density that it had
            method = replace(method, density=b._density if rows is None else b._density[rows])
        regimes = pack_parts(r.loops) | {
            "members": join([c.members for c in r.components]),
            "member_counts": np.array([c.size for c in r.components], np.int64),
            "loop_slices": np.array([b.thresholds.index(loop.threshold) for loop in r.loops], np.int64),
        }
        if rows is not None:
            regimes |= {name: np.searchsorted(rows, regimes[name]) for name in ("members", "cycles")}
        length = 0 if block is None else whole("block", block, 1)
        task = partial(_recurrences, points, method, r.noise, regimes, length, whole("seed", seed, 0))
        counts = np.sum(runner.draw(executor, task, draws, "bootstrap"), axis=0)
    return xr.DataArray(counts / draws, {"regime": np.arange(r.count)}, name="stability")


def _recurrences(
    points: Floats,
    method: Method,
    levels: Floats,
    regimes: dict[str, Integers],
    block: int,
    seed: int,
    runner: Runner,
    numbers: range,
) -> Integers:
    struct = _abi.Regimes(
        _abi.array(levels), **{name: _abi.array(v, np.int64) for name, v in regimes.items()}
    )
    arguments = _abi.matrix(points), method.struct(), struct, block, seed, numbers.start, len(numbers)
    with runner.run("recurrences", *arguments, title="bootstrap") as job:
        return job.integers("recurrences")
