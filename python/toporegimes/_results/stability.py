"""How often each regime recurs when the record is redrawn in blocks."""

from functools import partial

import numpy as np
import xarray as xr

from .._engine import calls
from .._engine.answers import Verdict
from .._engine.job import Executor, Runner
from .._engine.settings import limit
from .._types import whole
from .cloud import RankedCloud
from .noise import as_ranked


def stability(
    b: RankedCloud,
    found: Verdict,
    draws: int,
    block: int | None,
    seed: int,
    executor: Executor | None,
    runner: Runner,
) -> xr.DataArray:
    draws, counts = whole("draws", draws, 1, limit("draws")), np.zeros(0)
    if found.features:
        complete = b.complete
        found = found.renumbered(complete.from_callers)._replace(labels=complete.take(found.labels))
        block, seed = None if block is None else whole("block", block, 1), whole("seed", seed, 0)
        task = partial(
            calls.recurrences,
            points=complete.take(b.points),
            method=as_ranked(b),  # each row keeps the density that a function gave it
            found=found,
            block=block,
            seed=seed,
        )
        counts = np.sum(runner.draw(executor, task, draws, "bootstrap"), axis=0)
    return xr.DataArray(counts / draws, {"regime": np.arange(len(counts))}, name="stability")
