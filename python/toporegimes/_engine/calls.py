"""One typed function for each job of capi/toporegimes.h, on plain arrays."""

from collections.abc import Sequence
from functools import partial

import numpy as np

from .._types import Floats, Integers, cut, join, lengths, whole
from . import abi
from .answers import Bars, Slices, Verdict, pack_loops, unpack_features, unpack_loops, unpack_sightings
from .job import Job, Runner
from .rankings import abi_fields
from .settings import NULLS, Method, Test

_SYSTEMS = ("gaussian", "lorenz63", "charney_devore", "lorenz96")


def persistence(runner: Runner, points: Floats, entry: Floats | None, top: int) -> Bars:
    times = None if entry is None else abi.array(entry)
    with runner.run("persistence", abi.matrix(points), times, whole("top", top), 0) as job:
        return _bars(job, 0)


def clusters(runner: Runner, points: Floats, distance: float) -> Integers:
    """A component number for each row, when edges of up to a distance are in."""
    with runner.run("clusters", abi.matrix(points), distance) as job:
        return job.integers("labels")


def bifiltration(runner: Runner, values: Floats, method: Method) -> tuple[Slices, Floats, Floats]:
    """The slices, and the mean and scale by which the values became their points."""
    with runner.run("bifiltration", abi.matrix(values), _method(method)) as job:
        sizes = job.integers("sizes")
        points, bars = job.floats("points").reshape(values.shape), [_bars(job, i) for i in range(len(sizes))]
        ranked = job.floats("density"), bool(job.integers("approximate")[0]), job.integers("ranking")
        return Slices(points, *ranked, sizes, bars), job.floats("mean"), job.floats("scale")


def project(runner: Runner, values: Floats, method: Method) -> Floats:
    """The points alone."""
    with runner.run("project", abi.matrix(values), _method(method)) as job:
        return job.floats("points").reshape(values.shape)


def simulate(
    runner: Runner,
    name: str,
    parameters: Sequence[float],
    rows: int,
    *,
    interval: float,
    step: float,
    spin_up: float,
    euler: bool,
    seed: int,
) -> Floats:
    system = abi.System(_SYSTEMS.index(name), tuple(parameters), rows, interval, step, spin_up, euler, seed)
    with runner.run("simulate", system, title=name) as job:
        return job.floats("points").reshape(rows, -1)


def check_test(test: Test) -> None:
    """Refuse a hopeless test now, and not after the real work."""
    with Runner().run("surrogate", abi.matrix(np.eye(2)), abi.Method(unscaled=True), _test(test), 0):
        pass


def noise(runner: Runner, points: Floats, method: Method, test: Test, numbers: range) -> Floats:
    """The longest lifespans of some surrogates of the points."""
    arguments = abi.matrix(points), _method(method), _test(test), numbers.start, len(numbers)
    with runner.run("noise", *arguments, title="surrogates") as job:
        return job.floats("noise")


def longest(runner: Runner, points: Floats, method: Method, test: Test) -> Floats:
    """The longest lifespans of the points themselves."""
    return noise(runner, points, method, test, range(0))


def surrogate(runner: Runner, points: Floats, method: Method, test: Test, number: int) -> Floats:
    with runner.run("surrogate", abi.matrix(points), _method(method), _test(test), number) as job:
        return job.floats("points").reshape(points.shape)


def verdict(
    runner: Runner, points: Floats, density: Floats, method: Method, test: Test, noise: Floats
) -> Verdict:
    settings = _method(method)
    settings.values = abi.array(density)
    with runner.run("verdict", abi.matrix(points), settings, _test(test), abi.array(noise)) as job:
        return Verdict(
            job.floats("levels").reshape(-1, 2),
            [unpack_sightings(job.floats("sightings", degree)) for degree in (0, 1)],
            [unpack_features(job.floats("features", degree)) for degree in (0, 1)],
            cut(job.integers("members"), job.integers("member_counts")),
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
    regimes = abi.Regimes(abi.array(found.levels), **{k: abi.array(v, np.int64) for k, v in rows.items()})
    arguments = abi.matrix(points), _method(method), regimes, block or 0, seed, numbers.start, len(numbers)
    with runner.run("recurrences", *arguments, title="bootstrap") as job:
        return job.integers("recurrences")


def nearest(runner: Runner, points: Floats, queries: Floats) -> Integers:
    with runner.run("nearest", abi.matrix(points), abi.matrix(queries)) as job:
        return job.integers("rows")


def _bars(job: Job, part: int) -> Bars:
    h0, h1 = (job.floats(name, part).reshape(-1, 2) for name in ("h0", "h1"))
    read = partial(job.integers, part=part)
    return Bars(h0, h1, sizes := read("h0_sizes"), cut(read("members"), sizes), unpack_loops(read))


def _method(method: Method) -> abi.Method:
    """The EOFs are left out: the values are principal components already."""
    fields = abi_fields(method.density)
    if isinstance(method.density, np.ndarray):
        fields["values"] = abi.array(method.density)
    fields |= {"unscaled": not method.normalize, "reverse": method.reverse, "top": method.top}
    gaps, members = (abi.array(rows, np.int64) for rows in (method.gaps, method.member_starts))
    return abi.Method(thresholds=abi.array(method.thresholds), gaps=gaps, members=members, **fields)


def _test(test: Test) -> abi.Test:
    return abi.Test(NULLS.index(test.null), test.surrogates, test.alpha, test.seed)
