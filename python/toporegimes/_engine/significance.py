"""The calls of the significance test and the bootstrap."""

import contextlib
import ctypes
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from .._types import Floats, Integers
from . import abi
from .answers import (
    WHOLE,
    Candidate,
    Feature,
    Note,
    Sighting,
    Slices,
    Verdict,
    as_axes,
    by_degree,
    pack_table,
    read_phases,
    read_slices,
    unpack_table,
)
from .job import Job, Runner
from .settings import GRAINS, NULLS, Method, Test

_BATCH = 2**21  # the values of as many surrogates as are drawn at once


def check_test(test: Test) -> None:
    """Refuse a hopeless test now, and not after the real work."""
    message = ctypes.create_string_buffer(1000)
    if abi.library().tr_check_test(_test(test), message, len(message)) != abi.OK:
        raise ValueError(message.value.decode())


def noise(runner: Runner, points: Floats, method: Method, test: Test, numbers: range) -> Floats:
    """The longest lifespans of some surrogates of the points."""
    arguments = abi.matrix(points), *_settings(method, test), numbers.start, len(numbers)
    with runner.run("noise", *arguments, title="lifespans") as job:
        return job.columns("h0_longest", "h1_longest")


def longest(runner: Runner, points: Floats, method: Method, test: Test) -> Floats:
    """The longest lifespans of the points themselves."""
    with runner.run("longest", abi.matrix(points), *_settings(method, test)) as job:
        return job.columns("h0_longest", "h1_longest")


def surrogates(
    runner: Runner, points: Floats, method: Method, test: Test, numbers: range
) -> Iterator[Floats]:
    size = max(1, _BATCH // points.size)
    for batch in (numbers[i : i + size] for i in range(0, len(numbers), size)):
        arguments = abi.matrix(points), *_settings(method, test), batch.start, len(batch)
        with runner.run("surrogates", *arguments) as job:
            drawn = job.floats("points").reshape(-1, *points.shape)
        yield from drawn


def levels(runner: Runner, points: Floats, method: Method, test: Test, noise: Floats) -> Floats:
    """The lifespans to beat, by threshold and degree, given those of all the surrogates."""
    with runner.run("levels", abi.matrix(points), *_settings(method, test), *map(abi.array, noise.T)) as job:
        return job.columns("h0_level", "h1_level")


@dataclass(frozen=True)
class Examination:
    """The first half of a test, while its job is open."""

    runner: Runner
    job: Job
    table: Floats  # in which notes are placed
    shape: tuple[int, ...]

    def slices(self) -> tuple[Slices, Floats, Floats]:
        return read_slices(self.job, self.shape)

    def needs_noise(self) -> bool:
        return bool(self.job.integers("needs_noise")[0])

    def verdict(self, noise: Floats, names: Sequence[str]) -> Verdict:
        """End the test. The names are those of the table's columns."""
        with self.runner.run("verdict", self.job.handle, *map(abi.array, noise.T)) as job:

            def table(kind: Any) -> list[Any]:
                def read(name: str) -> Any:
                    return (job.integers if name in WHOLE else job.floats)(f"{kind.__name__.lower()}_{name}")

                return unpack_table(read, kind, self.shape[1])

            notes = (job.integers(f"note_{name}").tolist() for name in ("kind", "column", "row", "rows"))
            return Verdict(
                table(Feature),
                read_phases(job),
                table(Candidate),
                by_degree(table(Sighting), job.integers("sighting_degree")),
                [
                    Note(GRAINS[k], names[j], float(self.table[i, j]), n)
                    for k, j, i, n in zip(*notes, strict=True)
                ],
                job.integers("core"),
                job.integers("labels"),
                as_axes(job.floats("label_axes"), self.shape[1]),
                job.columns("h0_level", "h1_level") if noise.size else None,
                *job.columns("bar", "gaussian_p", "sensitivity")[0].tolist(),
            )


@contextlib.contextmanager
def examination(
    runner: Runner, values: Floats, method: Method, test: Test, origin: tuple[Floats, Floats] | None
) -> Iterator[Examination]:
    """Run the method and test the views. The origin is a table, and the loadings that made the values of it."""
    made = {"table": abi.matrix(origin[0]), "loadings": abi.matrix(origin[1])} if origin else {}
    settings = _settings(method, test, **made)
    with runner.run("examine", abi.matrix(values), *settings, title="surrogates") as job:
        yield Examination(runner, job, origin[0] if origin else values, values.shape)


def recurrences(
    runner: Runner,
    numbers: range,
    *,
    points: Floats,
    method: Method,
    found: Verdict,
    block: int | None,
    seed: int,
) -> Integers:
    """For each regime, in how many of some bootstrap draws it recurs."""
    table = pack_table(found.features, Feature) | {"labels": found.labels}
    regimes = abi.Regimes(bar=found.bar, views=abi.array(table["views"]))
    for name in table.keys() & {*WHOLE, "labels"}:
        setattr(regimes, name, abi.array(table[name], np.int64))
    if found.levels is not None:
        regimes.h0_level, regimes.h1_level = map(abi.array, found.levels.T)
    arguments = abi.matrix(points), method.struct(), regimes, block or 0, seed, numbers.start, len(numbers)
    with runner.run("recurrences", *arguments, title="bootstrap") as job:
        return job.integers("recurrences")


def _settings(method: Method, test: Test, **fields: Any) -> tuple[Any, Any]:
    """As tr_method and tr_test."""
    if e := method.embedding:
        fields |= {"embedding": abi.matrix(e.table), "times": abi.array(e.times, np.int64)}
        fields |= {"lags": e.lags, "step": e.step}
    return method.struct(), _test(test, **fields)


def _test(test: Test, **fields: Any) -> Any:
    fields |= {name: getattr(test, name) for name in ("surrogates", "alpha", "seed")}
    return abi.Test(null=NULLS.index(test.null), no_views=not test.views, **fields)
