"""The method: scale, rank, and take the persistence of each slice."""

from __future__ import annotations

import os
import re
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _abi, _rankings
from ._job import Arrays, Runner
from ._layout import Layout
from ._method import Method, breaks, percentages
from ._projection import Projection, complete_part
from ._samples import Samples, samples
from ._slice import Slice, one_a_row, read_bars, renumber
from ._types import Floats, Integers, frozen, whole

if TYPE_CHECKING:
    import xarray as xr
    from matplotlib.axes import Axes

    from ._plane import Line
    from ._tree import ClusterTree

_MAX_TABLE_COLUMNS = 400  # the EOFs of anything wider are found as those of a field


@dataclass(frozen=True, eq=False)
class Bifiltration:
    """The persistence of the densest P % of the rows, for each threshold P.

    ``b[80]`` is the Slice at 80 %, and iterating gives every slice in turn.

    Attributes
    ----------
    thresholds : tuple of float
    density : ndarray, Series or DataArray
        One value a row, larger for denser; NaN for a row that was left out.
    points : ndarray of shape (n, d)
        The coordinates in which distances were measured.
    ranking : ndarray
        The rows in the order in which slices take them.
    missing : int
        How many rows were left out for a missing value.
    density_approximate : bool
        Whether the kernel density was summed on a grid. Persistence is always exact.
    patterns : DataArray or None
        The EOFs, if `eofs` was given.
    method, projection
        The resolved settings, and the map from data to `points`.
    """

    points: Floats
    ranking: Integers
    method: Method
    projection: Projection
    density_approximate: bool
    _slices: tuple[Slice, ...] = field(repr=False)
    _density: Floats = field(repr=False)
    _rows: Layout = field(repr=False)

    @property
    def thresholds(self) -> tuple[float, ...]:
        return self.method.thresholds

    @property
    def density(self) -> Any:
        return self._rows.label(self._density, "density")

    @property
    def missing(self) -> int:
        return len(self.points) - len(self.ranking)

    @property
    def patterns(self) -> xr.DataArray | None:
        return self.projection.patterns()

    def __getitem__(self, threshold: float) -> Slice:
        nearest = int(np.argmin(np.abs(np.subtract(self.thresholds, threshold))))
        if not abs(self.thresholds[nearest] - threshold) < 1e-9:
            known = ", ".join(f"{p:g}" for p in self.thresholds[:20])
            raise KeyError(f"there is no slice at {threshold} %; the thresholds are {known}")
        return self._slices[nearest]

    def __iter__(self) -> Iterator[Slice]:
        return iter(self._slices)

    def __len__(self) -> int:
        return len(self._slices)

    def __repr__(self) -> str:
        from ._report import describe_bifiltration

        return describe_bifiltration(self)

    def _complete(self) -> tuple[Floats, Integers | None]:
        """The points that were analysed, and their rows if that is not all of them."""
        if not self.missing:
            return self.points, None
        rows = np.sort(self.ranking)
        return self.points[rows], rows

    def plot(self, ax: Axes | None = None) -> Axes:
        """Draw the paper's figure: the longest lifespans against the threshold."""
        from .plots import bars

        return bars.draw_bifiltration(self, ax)

    def plot_density(self, ax: Axes | None = None) -> Axes:
        """Draw the cloud, coloured by density."""
        from .plots import clouds

        return clouds.draw_density(self, ax)

    def plot_slices(self, thresholds: ArrayLike | None = None, *, axes: Any = None) -> NDArray[Any]:
        """Draw a panel for each of some slices, by default four, and return the axes."""
        from .plots import clouds

        return clouds.draw_panels(self, thresholds, axes)

    def line(
        self,
        *,
        start: tuple[float, float],
        end: tuple[float, float],
        top: int = 5,
        workers: int | None = None,
        max_memory: int | str | None = None,
        progress: bool | None = None,
    ) -> Line:
        """Compute the exact Slice along a line of positive slope.

        `start` and `end` are (threshold, distance) pairs, and the line extends past
        both. Each row enters at the distance where the line reaches its threshold.
        """
        from ._plane import line

        return line(self, start, end, top, Runner(workers, max_memory, progress))

    def betti(
        self,
        dim: int,
        *,
        thresholds: ArrayLike = range(1, 101),
        distances: ArrayLike | None = None,
        min_lifespan: float = 0,
        min_size: int = 1,
        workers: int | None = None,
        max_memory: int | str | None = None,
        progress: bool | None = None,
    ) -> xr.DataArray:
        """Count the components (`dim` 0) or loops (1) at each threshold and distance.

        Only bars that live at least `min_lifespan` count, and only components that
        die with at least `min_size` members. `distances` defaults to 200 that cover
        all of them. `toporegimes.plots.betti` draws the result.
        """
        from ._plane import betti

        runner = Runner(workers, max_memory, progress)
        return betti(self, dim, percentages(thresholds), distances, min_lifespan, min_size, runner)

    def cluster_tree(self, *, distance: float | None = None, min_size: int | None = None) -> ClusterTree:
        """Follow how components split as the threshold tightens, at one distance.

        Components of fewer than `min_size` rows are left out: by default 0.5 % of
        the rows, and at least 4. `distance` defaults to 1.5 times that at which the
        median slice has made 97 % of its merges.
        """
        from ._tree import cluster_tree

        return cluster_tree(self, distance, min_size)

    def to_dataset(self) -> xr.Dataset:
        """Return the whole result as plain variables and attributes."""
        from ._storage import to_dataset

        return to_dataset(self)

    def to_netcdf(self, path: str | os.PathLike[str]) -> None:
        """Save the result, atomically, for `toporegimes.open` or xarray alone."""
        from ._storage import save

        save(self.to_dataset(), path)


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
    given = samples(data, sample_dim, member_dim)
    levels, top = percentages(thresholds), whole("top", top, 0, 1000)
    eofs = None if eofs is None else whole("eofs", eofs, 1)
    if isinstance(density, type):
        density = density()
    if isinstance(density, str):
        density = _rankings.by_name(density)

    values, projection = _reduce(given, eofs)
    complete, kept = complete_part(values)
    rows = None if complete.all() else np.flatnonzero(complete)
    if rows is not None or not kept.all():
        values = values[np.ix_(complete, kept)]
    if not (isinstance(density, _rankings.Ranking) or callable(density)):
        density = frozen(
            one_a_row("the density", given.rows.align(density, "the density"), len(complete))[complete]
        )
    method = Method(density, levels, bool(normalize), eofs, bool(reverse), top, *breaks(given.rows, complete))

    runner, matrix = Runner(workers, max_memory, progress), _abi.matrix(values)
    remaining = 0 if projection else eofs or 0
    try:
        points = None
        if callable(density):
            with runner.run("project", matrix, method.struct(eofs=remaining)) as job:
                points = job.floats("points").reshape(len(values), -1)
        with runner.run("bifiltration", matrix, method.struct(points, eofs=remaining)) as job:
            scale = job.floats("scale")
            if projection:
                projection = replace(projection, scale=scale)
            else:
                basis = job.floats("basis").reshape(eofs, -1) if eofs else None
                projection = Projection(
                    given.columns, kept, job.floats("mean"), np.ones(kept.sum()), basis, scale
                )
            return read_bifiltration(job, method, projection, given.rows, rows)
    except ValueError as error:
        if callable(density) and points is not None:
            raise
        raise ValueError(_in_callers_terms(str(error), given, complete, kept)) from None


def _reduce(given: Samples, eofs: int | None) -> tuple[Floats, Projection | None]:
    """The values for Go: a field's principal components, or else the input itself."""
    if eofs and (len(given.columns.dims) > 1 or given.columns.size > _MAX_TABLE_COLUMNS):
        from .climate._eofs import decompose

        found = decompose(given, eofs)
        return found.scores, found.projection
    return given.values(), None


def _in_callers_terms(
    message: str, given: Samples, complete: NDArray[np.bool_], kept: NDArray[np.bool_]
) -> str:
    """Go numbers only the rows and columns that it was given."""

    def rename(match: re.Match[str]) -> str:
        number = int(np.flatnonzero(complete if match[1] == "row" else kept)[int(match[2])])
        name = given.columns.names()[number] if match[1] == "column" and given.columns.coords else ""
        return f"{match[1]} {number}" + (f" ({name})" if name and not name.startswith("column") else "")

    return re.sub(r"\b(row|column) (\d+)\b", rename, message)


def restore(values: NDArray[Any], rows: Integers | None, size: int, blank: float) -> NDArray[Any]:
    """Spread values for the complete rows over all the rows."""
    if rows is None:
        return values
    full = np.full((size, *values.shape[1:]), blank, values.dtype)
    full[rows] = values
    return frozen(full)


def read_bifiltration(
    source: Arrays, method: Method, projection: Projection, layout: Layout, rows: Integers | None
) -> Bifiltration:
    points = restore(source.floats("points").reshape(-1, len(projection.scale)), rows, layout.size, np.nan)
    density = restore(source.floats("density"), rows, layout.size, np.nan)
    ranking, view, axes = renumber(source.integers("ranking"), rows), points[:, :3], projection.axes()[:3]
    slices = tuple(
        Slice(*read_bars(source, i, rows), ranking[:size], view, axes, threshold)
        for i, (threshold, size) in enumerate(zip(method.thresholds, source.integers("sizes"), strict=True))
    )
    approximate = bool(source.integers("approximate")[0])
    return Bifiltration(points, ranking, method, projection, approximate, slices, density, layout)
