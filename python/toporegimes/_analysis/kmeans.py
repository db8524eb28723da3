"""The classical recipe: k-means, with its variance ratio set against surrogates.

Two searches run. The regimes come from a thorough one, of many starts on every row.
The test compares a quick one, which tries its starts on a sample of the rows and
carries only the best through them all. The data and each surrogate get exactly that
same quick search, so the p-value is calibrated however close it comes to the optimum.
"""

import contextlib
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from functools import partial
from typing import Any, NamedTuple

import numpy as np
from joblib import cpu_count  # type: ignore[import-untyped]
from sklearn.cluster import KMeans

from .._data.blas import one_blas_thread, thread_pools
from .._data.complete import complete_part
from .._data.eofs import decompose, variable_spreads
from .._data.grid import area_weights
from .._data.projection import Projection
from .._data.samples import Samples, samples
from .._engine import calls, rankings
from .._engine.job import Executor, Runner
from .._engine.settings import NULLS, Method, Test, limit
from .._results.kmeans import KMeansPartition
from .._results.partition import MOST_REGIMES
from .._types import Floats, Integers, whole

# These three set the quick search. They affect its speed and the test's power, but not its calibration.
_QUICK_STARTS = 5
_SAMPLE_A_REGIME = 250  # rows
_QUICK_TOLERANCE = 1e-3
_POLE = 1e-8  # the weight of a cell with no area, so that its scale is finite
_BATCH = 10  # the surrogates of one task, which share the work of fitting the null


class Fit(NamedTuple):
    within: float  # the sum of squared distances to the centres
    centres: Floats


def kmeans(
    data: Any,
    k: int,
    *,
    eofs: int | None = None,
    normalize: bool = False,
    starts: int = 30,
    surrogates: int = 99,
    null: str = "phase",
    seed: int = 0,
    sample_dim: str | None = None,
    member_dim: str | None = None,
    executor: Executor | None = None,
    workers: int | None = None,
    progress: bool | None = None,
) -> KMeansPartition:
    """Divide the rows into `k` regimes by k-means, numbered by falling size.

    k-means divides any cloud, even one with a single peak. Its p-value says whether
    the data clusters better than Gaussian noise does; `find_regimes` says whether
    there are separate peaks.

    Parameters
    ----------
    data : array-like, DataFrame, DataArray or Dataset
        One row a sample, in order of time. Rows with a missing value are left out.
    k : int
    eofs : int, optional
        Cluster this many principal components, area-weighted for a gridded field.
    normalize : bool
        Whether to scale each column or component to unit variance. The classical
        recipe does not; do so for columns in different units. The variables of a
        Dataset that has a field are weighted equally in any case.
    starts : int
        How many random starts to take the best of.
    surrogates : int
        How many to draw for the p-value; 0 skips the test.
    null : {"phase", "ar1", "gaussian"}
    seed, sample_dim, member_dim, executor, workers, progress
        As for `find_regimes`.

    Examples
    --------
    >>> skewed = np.random.default_rng(0).gamma(2, size=(2000, 2))  # with only one peak
    >>> p = kmeans(skewed, 3, surrogates=19)
    >>> p.count, p.p_value
    (3, 0.05)
    """
    k, starts = whole("k", k, 2, MOST_REGIMES), whole("starts", starts, 1, limit("draws"))
    nulls = [name for name in NULLS if name != "paper"]
    if null not in nulls:
        raise ValueError(f"null is {null!r}; choose from {', '.join(nulls)}")
    surrogates, seed = whole("surrogates", surrogates, 0, limit("draws")), whole("seed", seed, 0)
    given = samples(data, sample_dim, member_dim)
    if surrogates:
        given.rows.check_order()
    projection, points = _project(given, eofs, bool(normalize))
    x, complete, _ = complete_part(points)
    if (distinct := len(np.unique(x, axis=0))) <= k:
        raise ValueError(f"k is {k}, but must be less than the number of different rows, which is {distinct}")
    unit = np.abs(x).max()
    x = x / unit  # so that squares neither overflow nor vanish

    # Of these settings, a surrogate depends only on the scaling, the breaks, the null and the seed.
    test = Test(null, 99, 0.05, seed)
    method = Method(rankings.KDE(), (100.0,), False, None, False, 0, *complete.breaks(given.rows))
    with _spreading(Runner(workers, None, progress), executor) as spread:
        fits = spread(partial(_start, x, k, seed), range(starts), "k-means")
        batches = [range(surrogates)[i : i + _BATCH] for i in range(0, surrogates, _BATCH)]
        noise = np.concatenate([[], *spread(partial(_surrogates, x, k, method, test), batches, "surrogates")])
        quick = _quick(x, k, seed)
        best = _fit(x, k, init=min([*fits, quick], key=lambda fit: fit.within).centres, tol=0)
    p_value = (1 + np.sum(noise >= _ratio(x, quick))) / (1 + len(noise)) if len(noise) else np.nan
    labels, centres = _by_falling_size(calls.nearest(Runner(workers), best.centres, x), best.centres)
    return KMeansPartition(
        row_labels=complete.spread(labels, -1),
        layout=given.rows,
        names=tuple(range(k)),
        points=points,
        projection=projection,
        centres=centres * unit,
        variance_ratio=_ratio(x, best),
        p_value=float(p_value),
        noise=noise,
        starts=starts,
        null=null,
        seed=seed,
    )


def _project(given: Samples, eofs: int | None, normalize: bool) -> tuple[Projection, Floats]:
    """The projection, and every row's centred coordinates."""
    if eofs is None:
        values, complete, kept = complete_part(given.values())
        if np.isinf(values).any():
            raise ValueError("the data holds infinity; mask those values or fill them")
        mean, ones = values.mean(axis=0), np.ones(values.shape[1])
        projection = Projection(given.columns, kept, mean, ones, None, ones)
        points = complete.spread(values - mean, np.nan)
    else:
        projection, points, _ = decompose(given, whole("eofs", eofs, 1))
    if not (normalize or (eofs is None and given.columns.parts)):
        return projection, points
    largest = np.nanmax(np.abs(points), axis=0).clip(np.finfo(float).tiny)
    scale = largest * np.nanstd(points / largest, axis=0)
    if not normalize:  # several variables, weighted as for their EOFs
        weights = area_weights(given.columns, projection.kept).clip(_POLE)
        totals = variable_spreads(given.columns, np.nan_to_num(projection.spread(scale)) * weights)
        scale = (totals / weights)[projection.kept]
    scale[scale == 0] = 1
    return replace(projection, scale=scale), points / scale


@contextlib.contextmanager
def _spreading(runner: Runner, executor: Executor | None) -> Iterator[Callable[..., list[Any]]]:
    """Spread tasks over the executor or over threads, which use the cores better than one fit can."""
    count = cpu_count() if runner.workers is None else whole("workers", runner.workers, 1)
    # scikit-learn limits BLAS during a fit. Fits that overlap would restore each other's limits, and not the user's.
    with one_blas_thread("sklearn"), ThreadPoolExecutor(count) as threads:
        yield partial(replace(runner, workers=1).spread, threads if executor is None else executor)


def _fit(x: Floats, k: int, **options: Any) -> Fit:
    # On one thread, sums are taken in one order, so the result does not depend on the cores.
    with thread_pools("sklearn").limit(limits=1, user_api="openmp"):
        model = KMeans(k, **{"n_init": 1, "max_iter": 1000} | options).fit(x)
    return Fit(model.inertia_, model.cluster_centers_)


def _start(x: Floats, k: int, seed: int, runner: Runner, number: int) -> Fit:
    return _fit(x, k, random_state=np.random.default_rng([seed, 1, number]).integers(2**32))


def _quick(x: Floats, k: int, seed: int) -> Fit:
    rng = np.random.default_rng([seed, 0])
    sample = rng.choice(x, min(len(x), _SAMPLE_A_REGIME * k), replace=False)
    if len(np.unique(sample @ rng.normal(size=x.shape[1]))) < k:  # nearly all the rows are repeats
        sample = x
    rough = _fit(sample, k, n_init=_QUICK_STARTS, tol=_QUICK_TOLERANCE, random_state=rng.integers(2**32))
    return _fit(x, k, init=rough.centres, tol=_QUICK_TOLERANCE)


def _surrogates(x: Floats, k: int, method: Method, test: Test, runner: Runner, numbers: range) -> list[float]:
    return [
        _ratio(drawn, _quick(drawn, k, test.seed))
        for drawn in calls.surrogates(runner, x, method, test, numbers)
    ]


def _ratio(x: Floats, fit: Fit) -> float:
    return float(len(x) * x.var(axis=0).sum() / fit.within - 1) if fit.within else np.inf


def _by_falling_size(labels: Integers, centres: Floats) -> tuple[Integers, Floats]:
    order = np.argsort(-np.bincount(labels, minlength=len(centres)), kind="stable")
    return np.argsort(order)[labels], centres[order]
