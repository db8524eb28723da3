"""The test: search the data for dips and long-lived features, and set them against noise."""

from dataclasses import replace
from functools import partial
from inspect import signature
from typing import Any, Literal, overload

import numpy as np

from .._data.samples import member_dimension, samples
from .._engine import calls, rankings
from .._engine.job import Executor, Runner
from .._engine.settings import NULLS, Embedding, Test, limit
from .._results.noise import clock, lifespans
from .._results.regimes import Regimes
from .._types import Floats, whole
from .bifiltration import Task, bifiltration, prepare
from .embedding import recognise

_DEFAULTS = {
    name: signature(bifiltration).parameters[name].default for name in [*signature(prepare).parameters][1:]
}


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
    views: bool = True,
    by_member: bool = False,
    executor: Executor | None = None,
    workers: int | None = None,
    max_memory: int | str | None = None,
    progress: bool | None = None,
    **options: Any,
) -> Regimes | dict[Any, Regimes]:
    """Say whether the data has regimes, which they are, and how sure that is.

    A regime is a peak of the density, or a ring round a hole, that sampling noise
    cannot explain. They are sought along lines and in planes, which are called views,
    and in the full space, as components and loops that outlive those of surrogates.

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
        The chance of any false alarm, over every view and threshold.
    seed : int
        The same seed gives the same verdict, however the work is spread.
    views : bool
        False reports only what the full space shows, as the paper does.
    by_member : bool
        Analyse each ensemble member alone, and return a dict of the results.
    executor : concurrent.futures executor or dask.distributed client, optional
        Where to run the members, or the full space's surrogates if they are needed.
        Each task takes one core unless `workers` is given.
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
    test = Test(null, count, float(alpha), whole("seed", seed, 0), bool(views) and null != "paper")
    if unknown := options.keys() - _DEFAULTS:
        raise TypeError(
            f"find_regimes has no option {min(unknown)!r}; see help(find_regimes) and help(bifiltration)"
        )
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
    task = prepare(data, **_DEFAULTS | options)
    task.given.rows.check_order()
    if test.null != "paper":
        task = replace(task, method=replace(task.method, embedding=_embedding(task)))
    method, origin = task.resolved(runner), _origin(task)
    with task.in_callers_terms(), calls.examination(runner, task.values, method, test, origin) as examined:
        b = task.result(*examined.slices())
        noise = lifespans(b, test, executor, runner) if examined.needs_noise() else np.empty((0, 2))
        names = replace(b.projection, basis=None).axes() if origin else b.projection.axes()
        return Regimes.of(examined.verdict(noise, names), b.complete, b, test)


def _embedding(task: Task) -> Embedding | None:
    """The delay coordinates that the data is, if it is any, before any EOFs were taken."""
    kept = task.eofs.kept if task.eofs else task.kept
    if kept.sum() > limit("embedding_columns"):
        return None
    table = task.complete.take(task.given.values())[:, kept] if task.eofs else task.values
    return recognise(table, clock(task.given.rows, task.complete))


def _origin(task: Task) -> tuple[Floats, Floats] | None:
    """The table behind principal components, with their loadings. Rounding shows there, and not in them."""
    eofs = task.eofs
    if eofs is None or eofs.basis is None or eofs.kept.sum() > limit("table_columns"):
        return None
    return task.complete.take(task.given.values())[:, eofs.kept], eofs.basis * eofs.weights
