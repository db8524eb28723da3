"""How often each regime recurs when the record is redrawn in blocks."""

from dataclasses import replace
from functools import partial

import numpy as np
import xarray as xr

from .._engine import calls
from .._engine.answers import Verdict
from .._engine.job import Executor, Runner
from .._types import whole
from .cloud import RankedCloud


def stability(
    b: RankedCloud,
    found: Verdict,
    draws: int,
    block: int | None,
    seed: int,
    executor: Executor | None,
    runner: Runner,
) -> xr.DataArray:
    draws, counts = whole("draws", draws, 1, 100_000), np.zeros(0)
    if found.members or found.loops:
        complete, method = b.complete, b.method
        if callable(method.density):  # each row keeps the density that it had
            method = replace(method, density=complete.take(b.row_density))
        found = found._replace(
            members=complete.from_callers(found.members), loops=complete.from_callers(found.loops)
        )
        block, seed = None if block is None else whole("block", block, 1), whole("seed", seed, 0)
        task = partial(
            calls.recurrences,
            points=complete.take(b.points),
            method=method,
            found=found,
            block=block,
            seed=seed,
        )
        counts = np.sum(runner.draw(executor, task, draws, "bootstrap"), axis=0)
    return xr.DataArray(counts / draws, {"regime": np.arange(len(counts))}, name="stability")
