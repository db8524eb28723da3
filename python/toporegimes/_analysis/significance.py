"""The test: run the method on surrogates, and set the data against them."""

from functools import partial
from typing import Any, Literal, overload

import numpy as np

from .._data.samples import member_dimension, samples
from .._engine import calls, rankings
from .._engine.job import Executor, Runner
from .._engine.settings import NULLS, Method, Test
from .._results.regimes import Regimes
from .._types import Floats, whole
from .bifiltration import bifiltration, with_values


@overload
def find_regimes(data: Any, *, by_member: Literal[False] = False, **options: Any) -> Regimes: ...
@overload
def find_regimes(data: Any, *, by_member: Literal[True], **options: Any) -> dict[Any, Regimes]: ...
def find_regimes(
    data: Any,
    *,
    surrogates: int | None = None,
    null: str = "phase",
    alpha: float = 0.05,
    seed: int = 0,
    by_member: bool = False,
    executor: Executor | None = None,
    workers: int | None = None,
    max_memory: int | str | None = None,
    progress: bool | None = None,
    **options: Any,
) -> Regimes | dict[Any, Regimes]:
    """Say whether the data has regimes, which they are, and how sure that is.

    A regime is a component or loop of the bifiltration that outlives those of
    surrogate data, and across which the density really dips.

    Parameters
    ----------
    data : array-like, DataFrame, DataArray or Dataset
        One row a sample, in order of time.
    surrogates : int, optional
        How many to draw: by default 99, or 10 for the paper's test.
    null : {"phase", "ar1", "gaussian", "paper"}
        Noise with the data's spectra; a fitted VAR(1); white noise with the data's
        covariance; or the paper's pooled test, which is not calibrated.
    alpha : float
        The chance of any false alarm, over all thresholds and both degrees.
    seed : int
        The same seed gives the same verdict, however the work is spread.
    by_member : bool
        Analyse each ensemble member alone, and return a dict of the results.
    executor : concurrent.futures executor or dask.distributed client, optional
        Where to run the surrogates, or the members. Each task takes one core
        unless `workers` is given.
    workers, max_memory, progress
        As for `persistence`.
    **options
        Those of `bifiltration`, such as `density`, `eofs` and `thresholds`.

    Examples
    --------
    >>> from toporegimes import systems
    >>> find_regimes(systems.gaussian(1000), surrogates=19).significant
    False
    """
    if null not in NULLS:
        raise ValueError(f"null is {null!r}; choose from {', '.join(NULLS)}")
    count = (10 if null == "paper" else 99) if surrogates is None else whole("surrogates", surrogates)
    test = Test(null, count, float(alpha), whole("seed", seed, 0))
    density = options.get("density", "kde")
    if not (isinstance(density, str | rankings.Ranking) or callable(density)):
        raise ValueError(
            "the test must rank surrogates too, so density cannot be fixed values; give a function"
        )
    runner = Runner(workers, max_memory, progress)
    calls.check_test(test)
    if not by_member:
        return _find(test, options, executor, runner, data)
    names, members = _members(data, options.get("sample_dim"), options.pop("member_dim", None))
    results = runner.spread(executor, partial(_find, test, options, None), members, "members")
    return dict(zip(names, results, strict=True))


def _members(data: Any, sample_dim: str | None, member_dim: str | None) -> tuple[list[Any], list[Any]]:
    """The name and the data of each member."""
    if dim := member_dimension(data, member_dim) if hasattr(data, "dims") else None:
        return data[dim].values.tolist(), [data.isel({dim: i}) for i in range(data.sizes[dim])]
    rows = samples(data, sample_dim).rows
    names, places = rows.by_member()
    if names is None:
        raise ValueError(
            "by_member needs a member dimension, which member_dim= may name, or a column called member"
        )
    return names, [data.iloc[p] if rows.kind == "pandas" else data.isel({rows.dims[0]: p}) for p in places]


def _find(
    test: Test, options: dict[str, Any], executor: Executor | None, runner: Runner, data: Any
) -> Regimes:
    b = bifiltration(
        data, workers=runner.workers, max_memory=runner.max_memory, progress=runner.progress, **options
    )
    b.layout.check_order()
    complete = b.complete
    points = complete.take(b.points)
    task = partial(_noise, points, b.method, test)
    try:
        if callable(b.method.density) and executor is None:
            runs = runner.spread(None, task, [range(i, i + 1) for i in range(test.surrogates)], "surrogates")
        else:
            runs = runner.draw(executor, task, test.surrogates, "surrogates")
    except ValueError as error:
        raise ValueError(f"in a surrogate of the data, {error}") from error
    found = calls.verdict(runner, points, complete.take(b.row_density), b.method, test, np.concatenate(runs))
    return Regimes.of(found, complete, b, test)


def _noise(points: Floats, method: Method, test: Test, runner: Runner, numbers: range) -> Floats:
    """The longest lifespans of some surrogates."""
    if not callable(method.density):
        return calls.noise(runner, points, method, test, numbers)
    drawn = (calls.surrogate(runner, points, method, test, number) for number in numbers)
    return np.concatenate(
        [calls.longest(runner, x, with_values(method, method.density, x), test) for x in drawn]
    )
