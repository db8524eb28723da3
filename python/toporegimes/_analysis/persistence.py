"""The persistence of one cloud, as it is given."""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from .._data.complete import CompleteRows
from .._data.samples import one_a_row, samples
from .._engine import calls
from .._engine.job import Runner
from .._results.slice import Slice


def persistence(
    points: Any,
    *,
    top: int = 5,
    entry: ArrayLike | None = None,
    sample_dim: str | None = None,
    workers: int | None = None,
    max_memory: int | str | None = None,
    progress: bool | None = None,
) -> Slice:
    """Compute the exact persistence of one cloud, as given: no scaling, no density.

    Parameters
    ----------
    points : array-like, DataFrame, DataArray or Dataset
        One row a sample, with no missing value.
    top : int
        How many components get their members, and how many loops a cycle.
    entry : array-like, optional
        The scale at which each row enters. An edge then enters once it is within
        the scale and both its ends are in, and the later-born component dies.
    sample_dim : str, optional
        The dimension of an xarray input that holds the samples.
    workers : int, optional
        How many cores to use. By default, all that the process may.
    max_memory : int or str, optional
        Bytes, or a size such as "4GB". By default, what the system allows.
    progress : bool, optional
        Whether to show a bar. By default, on long work in a terminal or notebook.

    Examples
    --------
    >>> square = [[0, 0], [0, 1], [1, 1], [1, 0]]
    >>> persistence(square).h1
    array([[1.        , 1.41421356]])
    """
    given = samples(points, sample_dim)
    values = given.values()
    times = None if entry is None else one_a_row("entry", given.rows.align(entry, "entry"), len(values))
    bars = calls.persistence(Runner(workers, max_memory, progress), values, times, top)
    axes = tuple(given.columns.names()[:3]) if given.columns.coords or given.columns.parts else ()
    every, entry = CompleteRows.every(len(values)), None if times is None else times.copy()
    return Slice.of(
        bars, every, np.arange(len(values)), values.copy(), every.breaks(given.rows), axes, entry=entry
    )
