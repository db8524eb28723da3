"""The method: scale, rank, and take the persistence of each slice."""

import contextlib
from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from .._data.complete import CompleteRows, complete_part
from .._data.eofs import decompose
from .._data.layout import Layout
from .._data.projection import Projection
from .._data.samples import Samples, one_a_row, samples
from .._engine import calls, rankings
from .._engine.answers import Slices
from .._engine.job import DataError, Runner
from .._engine.settings import Method, limit, percentages
from .._results.bifiltration import Bifiltration
from .._results.noise import with_values
from .._types import Floats, whole


def bifiltration(
    data: Any,
    *,
    density: Any = "kde",
    thresholds: ArrayLike = range(10, 101, 10),
    normalize: bool = True,
    eofs: int | None = None,
    reverse: bool = False,
    top: int = 5,
    sample_dim: str | None = None,
    member_dim: str | None = None,
    workers: int | None = None,
    max_memory: int | str | None = None,
    progress: bool | None = None,
) -> Bifiltration:
    """Rank the rows by density and compute the exact persistence of the densest.

    Parameters
    ----------
    data : array-like, DataFrame, DataArray or Dataset
        One row a sample. Rows with a missing value are left out.
    density : "kde", "bins", "dtm", "speed", a ranking, a function or values
        KDE, Bins, DTM and Speed take settings. A function is given the scaled
        (n, d) points; it and plain values have one number a row, larger for denser.
    thresholds : sequence of float
        Threshold P keeps the ceil(P n / 100) densest rows; ties go by row order.
    normalize : bool
        Whether to scale each column to unit variance.
    eofs : int, optional
        Keep this many principal components first, area-weighted for a gridded field.
    reverse : bool
        Keep the least dense rows instead.
    top : int
        How many components of each slice get their members, and loops a cycle.
    sample_dim, member_dim : str, optional
        The dimensions of time and of ensemble members, where they are not detected.
        Members are pooled, and rows are numbered through one member after another.
    workers, max_memory, progress
        As for `persistence`.

    Examples
    --------
    >>> from toporegimes import systems
    >>> b = bifiltration(systems.lorenz63(5000))
    >>> [loop.lifespan > 0.4 for loop in b[90].loops]
    [True, True, False, False, False]
    """
    runner = Runner(workers, max_memory, progress)
    task = prepare(data, density, thresholds, normalize, eofs, reverse, top, sample_dim, member_dim)
    method = task.resolved(runner)
    with task.in_callers_terms():
        return task.result(*calls.bifiltration(runner, task.values, method))


@dataclass(frozen=True)
class Task:
    """Data and settings that are ready for Go."""

    given: Samples
    values: Floats  # the complete rows, of the kept columns or the principal components
    complete: CompleteRows
    kept: NDArray[np.bool_]
    method: Method
    eofs: Projection | None

    def resolved(self, runner: Runner) -> Method:
        """The method, with the values of a ranking function in its place."""
        if not callable(self.method.density):
            return self.method
        with self.in_callers_terms():
            points = calls.project(runner, self.values, self.method)
        return with_values(self.method, points)

    def result(self, found: Slices, mean: Floats, scale: Floats) -> Bifiltration:
        projection = self.eofs or Projection(
            self.given.columns, self.kept, mean, np.ones(len(mean)), None, scale
        )
        return Bifiltration.of(
            found, self.complete, self.method, replace(projection, scale=scale), self.given.rows
        )

    def in_callers_terms(self) -> contextlib.AbstractContextManager[None]:
        return _renumbering(self.complete, self.kept, None if self.eofs else self.given.columns)


def prepare(
    data: Any,
    density: Any,
    thresholds: ArrayLike,
    normalize: bool,
    eofs: int | None,
    reverse: bool,
    top: int,
    sample_dim: str | None,
    member_dim: str | None,
) -> Task:
    given = samples(data, sample_dim, member_dim)
    levels, top = percentages(thresholds), whole("top", top, 0, limit("top"))
    eofs = None if eofs is None else whole("eofs", eofs, 1)
    if isinstance(density, type):
        density = density()
    if isinstance(density, str):
        density = rankings.by_name(density)

    projection, scores, _ = decompose(given, eofs) if eofs else (None, given.values(), None)
    values, complete, kept = complete_part(scores)
    if not (isinstance(density, rankings.Ranking) or callable(density)):
        density = one_a_row("the density", given.rows.align(density, "the density"), len(scores))[
            complete.mask
        ]
    method = Method(density, levels, bool(normalize), eofs, bool(reverse), top, *complete.breaks(given.rows))
    return Task(given, values, complete, kept, method, projection)


@contextlib.contextmanager
def _renumbering(complete: CompleteRows, kept: NDArray[np.bool_], columns: Layout | None) -> Iterator[None]:
    """Name the place of a fault as the caller would: Go numbers only the rows and columns that it was given."""
    try:
        yield
    except DataError as error:
        row, number = complete.numbers[error.row or 0], np.flatnonzero(kept)[error.column or 0]
        name = columns.names()[number] if columns and (columns.coords or columns.parts) else ""
        column = f"{number} ({name})" if name and not name.startswith("column") else number
        raise ValueError(error.template.format(row=row, column=column)) from None
