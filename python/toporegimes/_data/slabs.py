"""One pass over a matrix, in memory or on disk, a slab of whole rows or whole columns at a time.

The slabs and the order of their sums depend only on the data's shape and chunks,
so the result is the same for any number of threads.
"""

import itertools
import math
import operator
from collections.abc import Callable
from concurrent.futures import Executor, ThreadPoolExecutor
from dataclasses import dataclass
from functools import reduce
from typing import Any, NamedTuple, Self

import numpy as np

from .blas import one_blas_thread

# These affect memory and speed.
_IN_CACHE = 2**21  # values in a slab of an array in memory
_THICK = 64  # its fewest rows or columns, so that what it adds to a sum is small beside it
_READ = 2**22  # values in a slab of a lazy array, if its chunks allow; or up to three times that, to be thick
_READERS = 4  # the most lazy slabs in memory at once; half as many if they are thickened

_ALL = slice(None)
Work = Callable[[Any, Any, Any], tuple[Any, Any]]


class _Partial(NamedTuple):
    own: list[tuple[Any, Any]]  # places along the side that is cut, and the results there
    shared: Any  # along the other side, summed so far


@dataclass(frozen=True)
class Slabs:
    """A numpy or dask array whose first `split` dimensions are its rows."""

    data: Any
    split: int
    by_columns: bool  # whether a slab holds whole columns, rather than whole rows

    @classmethod
    def of(cls, data: Any, split: int, *, by_columns: bool = False) -> Self:
        """Cut an array in memory as asked, and a lazy one whichever way its chunks lie."""
        if not hasattr(data, "dask"):
            return cls(data.reshape(math.prod(data.shape[:split]), -1), 1, by_columns)
        parts = np.divide(data.chunksize, data.shape)
        of_rows, of_columns = data.size * parts[:split].prod(), data.size * parts[split:].prod()
        by_columns = bool(of_rows > 3 * _READ and of_rows > of_columns)
        cut = range(split, data.ndim) if by_columns else range(split)
        side = math.prod(data.shape[:split] if by_columns else data.shape[split:])
        wanted = np.clip(2 * _THICK * side, _READ, 3 * _READ)
        times = max(1, int(wanted // (of_columns if by_columns else of_rows)))
        chunks: dict[int, Any] = {axis: -1 for axis in range(data.ndim) if axis not in cut}
        sizes = data.chunks[axis := max(cut, key=data.numblocks.__getitem__)]
        chunks[axis] = tuple(sum(sizes[i : i + times]) for i in range(0, len(sizes), times))
        return cls(data.rechunk(chunks), split, by_columns)

    @property
    def lazy(self) -> bool:
        return hasattr(self.data, "dask")

    @property
    def shape(self) -> tuple[int, int]:
        return math.prod(self.data.shape[: self.split]), math.prod(self.data.shape[self.split :])

    def fold(
        self, work: Work, add: Callable[[Any, Any], Any] = operator.add, nested: bool = False
    ) -> tuple[Any, Any]:
        """Gather `work(slab, rows, columns)`, which returns one result by row and one by column.

        `rows` and `columns` index the slab's place, and `work` must not write to the slab.
        Results along the side that is cut are arrays, or tuples of them, with that side
        first, and are put in their places. The others are combined by `add`. Either may be None.
        `nested` says that the caller is itself a dask task.
        """
        by_columns, (rows, columns) = self.by_columns, self.shape  # so that tasks do not carry the array

        def visit(slab: Any, place: Any) -> _Partial:
            if by_columns:
                shared, own = work(slab.reshape(rows, -1), _ALL, place)
            else:
                own, shared = work(slab.reshape(-1, columns), place, _ALL)
            return _Partial([(place, own)], shared)

        def merge(a: _Partial, b: _Partial) -> _Partial:
            return _Partial(a.own + b.own, None if a.shared is None else add(a.shared, b.shared))

        found = self._on_disk(visit, merge, nested) if self.lazy else self._in_memory(visit, merge)
        places, results = zip(*found.own, strict=True)
        own = _placed(places, results, self.shape[self.by_columns])
        return (found.shared, own) if self.by_columns else (own, found.shared)

    def _in_memory(self, visit: Callable[..., _Partial], merge: Callable[..., _Partial]) -> _Partial:
        step = max(_THICK, _IN_CACHE // self.shape[not self.by_columns])
        places = [slice(i, i + step) for i in range(0, self.shape[self.by_columns], step)]
        if len(places) == 1:
            return visit(self.data, _ALL)
        slabs = (self.data[:, place] if self.by_columns else self.data[place] for place in places)
        with one_blas_thread() as threads, ThreadPoolExecutor(threads) as pool:
            return reduce(merge, pool.map(visit, slabs, places))

    def _on_disk(
        self, visit: Callable[..., _Partial], merge: Callable[..., _Partial], nested: bool
    ) -> _Partial:
        """One graph for the whole pass, so that whatever the slabs share is computed once."""
        from dask.delayed import delayed

        cut = slice(self.split, None) if self.by_columns else slice(self.split)
        numbers = np.arange(self.shape[self.by_columns]).reshape(self.data.shape[cut])
        ranges = [np.split(np.arange(sum(sizes)), np.cumsum(sizes)[:-1]) for sizes in self.data.chunks[cut]]
        places = (numbers[np.ix_(*box)].ravel() for box in itertools.product(*ranges))
        visiting, merging = delayed(visit, pure=False), delayed(merge, pure=False)
        tasks = [*map(visiting, self.data.to_delayed().flat, places)]
        while len(tasks) > 1:
            tasks = [*map(merging, tasks[::2], tasks[1::2]), *tasks[len(tasks) // 2 * 2 :]]
        readers = _READERS if math.prod(self.data.chunksize) <= 2 * _READ else _READERS // 2
        with one_blas_thread() as threads:
            return _Partial(*tasks[0].compute(**_scheduling(min(threads, readers), nested)))


def _scheduling(threads: int, nested: bool) -> dict[str, Any]:
    import dask

    if dask.config.get("pool", None) or isinstance(dask.config.get("scheduler", None), Executor):
        return {"scheduler": "synchronous"} if nested else {}  # the user's pool may have no thread to spare
    return {"num_workers": dask.config.get("num_workers", None) or threads}


def _placed(places: tuple[Any, ...], results: tuple[Any, ...], size: int) -> Any:
    first = results[0]
    if first is None or len(results) == 1:
        return first
    if isinstance(first, tuple):
        return tuple(_placed(places, each, size) for each in zip(*results, strict=True))
    whole = np.empty((size, *first.shape[1:]), first.dtype)
    for place, result in zip(places, results, strict=True):
        whole[place] = result
    return whole
