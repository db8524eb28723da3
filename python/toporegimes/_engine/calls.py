"""One typed function for each job of capi/toporegimes.h, on plain arrays."""

from collections.abc import Sequence

from .._types import Floats, Integers, whole
from . import abi
from .answers import Bars, Slices, read_bars, read_slices
from .job import Runner
from .settings import Method
from .significance import check_test, examination, levels, longest, noise, recurrences, surrogates

__all__ = [
    "check_test",
    "examination",
    "levels",
    "longest",
    "noise",
    "recurrences",
    "surrogates",
]  # with those below


def persistence(runner: Runner, points: Floats, entry: Floats | None, top: int) -> Bars:
    options = abi.Options(top=whole("top", top), entry=abi.array(() if entry is None else entry))
    with runner.run("persistence", abi.matrix(points), options) as job:
        return read_bars(job, 0)


def clusters(runner: Runner, points: Floats, distance: float) -> Integers:
    """A component number for each row, when edges of up to a distance are in."""
    with runner.run("clusters", abi.matrix(points), distance) as job:
        return job.integers("clusters")


def bifiltration(runner: Runner, values: Floats, method: Method) -> tuple[Slices, Floats, Floats]:
    """The slices, and the mean and scale by which the values became their points."""
    with runner.run("bifiltration", abi.matrix(values), method.struct()) as job:
        return read_slices(job, values.shape)


def project(runner: Runner, values: Floats, method: Method) -> Floats:
    """The points alone."""
    with runner.run("project", abi.matrix(values), method.struct()) as job:
        return job.floats("points").reshape(values.shape)


def simulate(runner: Runner, name: str, parameters: Sequence[float], rows: int, **run: float) -> Floats:
    """Sample a system. `run` holds the fields of tr_run; noise takes only the seed."""
    arguments = [abi.Run(samples=rows, **run), *parameters]
    with runner.run(name, *([rows, *parameters, run["seed"]] if name == "gaussian" else arguments)) as job:
        return job.floats("points").reshape(rows, -1)


def nearest(runner: Runner, points: Floats, queries: Floats) -> Integers:
    with runner.run("nearest", abi.matrix(points), abi.matrix(queries)) as job:
        return job.integers("nearest")
