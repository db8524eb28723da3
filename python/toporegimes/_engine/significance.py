"""The calls of the significance test and the bootstrap."""

import ctypes
from typing import Any

import numpy as np

from .._types import Floats, Integers, join, lengths
from . import abi
from .answers import Sighting, Verdict, pack_loops, unpack_loops
from .job import Job, Runner
from .settings import NULLS, Method, Test


def check_test(test: Test) -> None:
    """Refuse a hopeless test now, and not after the real work."""
    message = ctypes.create_string_buffer(1000)
    if abi.library().tr_check_test(_test(test), message, len(message)) != abi.OK:
        raise ValueError(message.value.decode())


def noise(runner: Runner, points: Floats, method: Method, test: Test, numbers: range) -> Floats:
    """The longest lifespans of some surrogates of the points."""
    arguments = abi.matrix(points), method.struct(), _test(test), numbers.start, len(numbers)
    with runner.run("noise", *arguments, title="surrogates") as job:
        return job.columns("h0_longest", "h1_longest")


def longest(runner: Runner, points: Floats, method: Method, test: Test) -> Floats:
    """The longest lifespans of the points themselves."""
    with runner.run("longest", abi.matrix(points), method.struct(), _test(test)) as job:
        return job.columns("h0_longest", "h1_longest")


def surrogate(runner: Runner, points: Floats, method: Method, test: Test, number: int) -> Floats:
    with runner.run("surrogate", abi.matrix(points), method.struct(), _test(test), number) as job:
        return job.floats("points").reshape(points.shape)


def verdict(
    runner: Runner, points: Floats, density: Floats, method: Method, test: Test, noise: Floats
) -> Verdict:
    settings = method.struct()
    settings.values = abi.array(density)
    with runner.run("verdict", abi.matrix(points), settings, _test(test), *map(abi.array, noise.T)) as job:
        spans = job.integers("feature_first").tolist(), job.integers("feature_last").tolist()
        features = list(zip(_sightings(job, "feature"), *spans, strict=True))
        return Verdict(
            job.columns("h0_level", "h1_level"),
            _by_degree(_sightings(job, "sighting"), job.integers("sighting_degree")),
            _by_degree(features, job.integers("feature_degree")),
            job.lists("members", "member_counts"),
            unpack_loops(job.integers),
            job.integers("core"),
            job.integers("labels"),
        )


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
    rows = pack_loops(found.loops) | {"members": join(found.members), "member_counts": lengths(found.members)}
    rows["loop_slices"] = np.array([bar.slice for bar, _, _ in found.features[1]], np.int64)
    regimes = abi.Regimes(**{name: abi.array(values, np.int64) for name, values in rows.items()})
    regimes.h0_level, regimes.h1_level = map(abi.array, found.levels.T)
    arguments = abi.matrix(points), method.struct(), regimes, block or 0, seed, numbers.start, len(numbers)
    with runner.run("recurrences", *arguments, title="bootstrap") as job:
        return job.integers("recurrences")


def _sightings(job: Job, table: str) -> list[Sighting]:
    measures = job.columns(*(f"{table}_{name}" for name in Sighting._fields[1:])).tolist()
    return [Sighting(int(i), *row) for i, row in zip(job.integers(f"{table}_slice"), measures, strict=True)]


def _by_degree(rows: list[Any], degrees: Integers) -> list[list[Any]]:
    return [[rows[i] for i in np.flatnonzero(degrees == degree)] for degree in (0, 1)]


def _test(test: Test) -> Any:
    return abi.Test(**vars(test) | {"null": NULLS.index(test.null)})
