"""The one job runner: it starts work in Go, waits where Ctrl-C can reach, and reads the result."""

import contextlib
import ctypes
import sys
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any, Protocol, TypeVar

import numpy as np
from numpy.typing import NDArray

from .._types import Floats, Integers, cut, whole
from . import abi, memory

T = TypeVar("T")
_POLL = 50  # milliseconds


class Executor(Protocol):
    """A concurrent.futures executor or a dask.distributed client."""

    def submit(self, function: Any, /, *arguments: Any) -> Any: ...


class DataError(ValueError):
    """A fault at a `row` or `column`, or both, numbered among those that Go was given."""

    template: str  # the message, with {row} and {column} where their numbers go
    row: int | None
    column: int | None


@dataclass(frozen=True)
class Job:
    """The results of an ended job. "h0_birth" names the header's TR_H0_BIRTH, and so on."""

    library: ctypes.CDLL
    handle: int

    def floats(self, name: str, part: int = 0) -> Floats:
        return self._read(self.library.tr_doubles, np.float64, name, part)

    def integers(self, name: str, part: int = 0) -> Integers:
        return self._read(self.library.tr_integers, np.int64, name, part)

    def text(self, name: str, part: int = 0) -> str:
        return self._read(self.library.tr_text, np.uint8, name, part)[:-1].tobytes().decode()

    def columns(self, *names: str, part: int = 0) -> Floats:
        return np.array([self.floats(name, part) for name in names]).T.copy()

    def lists(self, values: str, lengths: str, part: int = 0) -> list[Integers]:
        return cut(self.integers(values, part), self.integers(lengths, part))

    def _read(self, copy: Callable[..., int], dtype: type, name: str, part: int) -> NDArray[Any]:
        def fill(capacity: int) -> tuple[Any, int]:
            out: Any = np.empty(capacity, dtype)
            start = ctypes.byref(ctypes.c_char.from_buffer(out))
            if (length := copy(self.handle, name.encode(), part, start, capacity)) < 0:
                raise RuntimeError(f"the job has no result {name!r} for slice {part} (status {length})")
            return out, length

        out, length = fill(256)  # for a tiny job, a second call would cost as much as the work
        return np.asarray(out[:length] if length <= 256 else fill(length)[0])

    def error(self, status: int) -> Exception:
        message = self.text("error_message")
        if status == abi.MEMORY:
            return MemoryError(
                f"{message}; use fewer rows, columns (eofs=) or workers, or allow more memory "
                "(max_memory=, the batch job's limit, ulimit -v)"
            )
        if status != abi.INVALID:
            return RuntimeError(message)
        numbers = {"row": self.integers("error_row")[0], "column": self.integers("error_column")[0]}
        if not (place := {kind: int(number) for kind, number in numbers.items() if number >= 0}):
            return ValueError(message)
        error = DataError(message)
        error.row, error.column = place.get("row"), place.get("column")
        error.template = ", ".join(f"{kind} {{{kind}}}" for kind in place) + " " + self.text("error_problem")
        return error


@dataclass(frozen=True)
class Runner:
    """The resources that a user allows a call."""

    workers: int | None = None
    max_memory: int | str | None = None
    progress: bool | None = None

    @contextlib.contextmanager
    def run(self, starter: str, *arguments: Any, title: str = "") -> Iterator[Job]:
        """Run tr_<starter> to its end. The job's arrays can be read inside the block."""
        workers = 0 if self.workers is None else whole("workers", self.workers, 1)
        library = abi.library()
        size = arguments[0].rows * arguments[0].columns if isinstance(arguments[0], abi.Matrix) else 2**62
        limits = abi.Limits(workers=workers, max_memory=memory.budget(self.max_memory, size))
        handles: list[int] = []
        try:
            # Starting and recording are one step in C, so Ctrl-C cannot come between them.
            handles.extend(map(getattr(library, f"tr_{starter}"), *zip((limits, *arguments))))
            job = Job(library, handles[0])
            status = library.tr_wait(job.handle, _POLL, None, None)
            if status == abi.RUNNING:
                status = self._watch(job, title or starter)
            if status != abi.OK:
                raise job.error(status)
            yield job
        except ctypes.ArgumentError as error:
            raise TypeError(f"the settings of {title or starter} must be numbers ({error})") from None
        finally:
            for handle in handles:
                library.tr_close(handle)

    def _watch(self, job: Job, title: str) -> int:
        done, total = ctypes.c_int64(), ctypes.c_int64()
        with self._bar(title) as report:
            while (status := int(job.library.tr_wait(job.handle, _POLL, done, total))) == abi.RUNNING:
                report(done.value, total.value)
        return status

    @contextlib.contextmanager
    def _bar(self, title: str) -> Iterator[Callable[[int, int], None]]:
        watched = "ipykernel" in sys.modules or (sys.stderr is not None and sys.stderr.isatty())
        if not (watched if self.progress is None else self.progress):
            yield lambda done, total: None
            return
        from tqdm.auto import tqdm

        style = "{desc}: {percentage:3.0f}%|{bar}| {elapsed}<{remaining}"
        with tqdm(desc=title, total=1, delay=0 if self.progress else 1, leave=False, bar_format=style) as bar:

            def report(done: int, total: int) -> None:
                bar.total = max(total, 1)
                bar.update(done - bar.n)

            yield report

    def spread(
        self, executor: Executor | None, task: Callable[..., T], items: Sequence[Any], title: str
    ) -> list[T]:
        """Call task(runner, item) for each item, here or on an executor, and keep the order."""
        if executor is not None and not hasattr(executor, "submit"):
            raise TypeError("executor must be a concurrent.futures executor or a dask.distributed client")
        results: list[T] = []
        futures: list[Any] = []
        inner = Runner(self.workers or (1 if executor else None), self.max_memory, progress=False)
        with self._bar(title) as report:
            try:
                if executor is not None:
                    futures.extend(executor.submit(task, inner, item) for item in items)
                for i, item in enumerate(items):
                    results.append(futures[i].result() if futures else task(inner, item))
                    report(i + 1, len(items))
            finally:
                for future in futures[len(results) :]:
                    future.cancel()
        return results

    def draw(self, executor: Executor | None, task: Callable[..., T], count: int, title: str) -> list[T]:
        """Call task(runner, numbers) on ranges that cover count numbered draws."""
        if executor is None:
            return [task(self, range(count))]
        size = -(-count // 128)
        return self.spread(executor, task, [range(count)[i : i + size] for i in range(0, count, size)], title)
