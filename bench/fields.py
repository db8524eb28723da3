"""Anomalies and EOFs of large fields, beside xarray with xeofs and scikit-learn's randomized_svd.

    python bench/fields.py [--shrink N] [file] [memory] [chunks] [large]

It prints the figures of docs/fields.md, and fails if a target is missed. It needs 5 GB of
disk and 8 GB of memory. `--shrink` divides the days and the latitudes by N, for a trial.
"""

import argparse
import os
import subprocess
import sys
import tempfile
import time
from functools import partial
from pathlib import Path

import netCDF4
import numpy as np
import xarray as xr
from scipy.sparse.linalg import svds
from sklearn.utils.extmath import randomized_svd

import toporegimes as tr

MODES = 10
# The child reports its own peak and its reads, which count what comes from the page cache too.
CHILD = """
import re, sys
from toporegimes.cli import main
status = main(sys.argv[1:])
text = open("/proc/self/status").read() + open("/proc/self/io").read()
print(*(re.search(key + r":\\s*(\\d+)", text)[1] for key in ("VmHWM", "rchar")))
sys.exit(status)
"""


def write(path, days, lats, lons, modes=400, **storage):
    """Daily heights with a seasonal cycle, three regimes, and modes whose variance falls as a power of their rank."""
    rng, lat, lon = np.random.default_rng(0), np.linspace(20, 80, lats), np.linspace(-80, 40, lons)
    waves = [np.sin(np.outer(np.arange(1, 21), np.linspace(0, np.pi, n))) for n in (lats, lons)]
    order = np.argsort(np.add.outer(np.arange(20) ** 2, np.arange(20) ** 2), axis=None, kind="stable")
    patterns = np.einsum("ay,bx->abyx", *waves, dtype="f", casting="unsafe").reshape(400, -1)[order[:modes]]
    pcs = rng.normal(size=(days, modes))
    angle = 2 * np.pi / 3 * np.cumsum(rng.choice(3, days, p=[0.9, 0.05, 0.05]))
    pcs[:, :2] = 0.4 * pcs[:, :2] + 1.4 * np.column_stack([np.cos(angle), np.sin(angle)])
    pcs = (100 * pcs * np.arange(1, modes + 1) ** -0.75).astype("f")
    cycle = (5500 + 150 * np.cos(2 * np.pi * np.arange(days) / 365.25)).astype("f")
    noise = rng.normal(0, 5, 2**24 + lats * lons).astype("f")  # each day takes a stretch of it
    with netCDF4.Dataset(path, "w") as file:
        for name, values in {"time": np.arange(days), "lat": lat, "lon": lon}.items():
            file.createDimension(name, len(values))
            file.createVariable(name, "f8", name)[:] = values
        file["time"].units = "days since 1980-01-01"
        z = file.createVariable("z", "f4", ("time", "lat", "lon"), **storage)
        step = max(200, storage.get("chunksizes", [0])[0])
        for start in range(0, days, step):
            maps = pcs[start : start + step] @ patterns + cycle[start : start + step, None]
            for day in maps:
                day += noise[rng.integers(2**24) :][: len(day)]
            z[start : start + step] = maps.reshape(-1, lats, lons)


def race(*calls, rounds=2):
    """Each call's best time by the clock and its last result. They take turns."""
    best, results = np.full((len(calls), 2), np.inf), [None] * len(calls)
    for _ in range(rounds):
        for k, call in enumerate(calls):
            start = np.array([time.perf_counter(), time.process_time()])
            results[k] = call()
            best[k] = np.minimum(best[k], (time.perf_counter(), time.process_time()) - start)
    for call, (clock, processor) in zip(calls, best, strict=True):
        print(f"  {call.__name__}: {clock:.2f} s ({processor:.2f} s of processor time)")
    return best[:, 0], results


def meets(what, figure, least=-np.inf, most=np.inf):
    met = least <= figure <= most
    target = f"at least {least:g}" if least > -np.inf else f"at most {most:g}"
    print(f"{what}: {figure:.7g}, target {target}{'' if met else ', MISSED'}", flush=True)
    return met


def weighted(anomalies):
    """The centred and weighted matrix, whose right singular vectors are the EOFs."""
    weights = np.sqrt(np.cos(np.deg2rad(anomalies.lat))).astype("f")
    matrix = (anomalies * weights).values.reshape(len(anomalies), -1)
    return matrix - matrix.mean(axis=0, dtype=float).astype("f")


class Usual:
    """The cases on 7,200 days of 121 by 241 cells."""

    def __init__(self, shrink):
        write("z.nc", 7200 // shrink, 121 // shrink, 241)
        self.anomalies = tr.climate.anomalies(tr.read("z.nc")).compute()
        self.matrix = weighted(self.anomalies)
        self.exact = svds(self.matrix.astype(float), MODES, tol=1e-5, random_state=0)[2][::-1]  # by ARPACK

    def match(self, patterns):
        return np.abs((np.reshape(patterns, (MODES, -1)) * self.exact).sum(axis=1)).min()

    def file(self):
        import xeofs

        def toporegimes():
            return tr.climate.eofs(tr.climate.anomalies(tr.read("z.nc")), MODES).patterns.values

        def xarray_and_xeofs():
            with xr.open_dataarray("z.nc") as z:
                by_day = z.load().groupby("time.dayofyear")
                model = xeofs.single.EOF(MODES, use_coslat=True, random_state=0)
                return model.fit(by_day - by_day.mean(), "time").components().values

        (ours, theirs), (patterns, _) = race(toporegimes, xarray_and_xeofs)
        return [
            meets("from a file, times faster than xarray and xeofs", theirs / ours, least=4),
            meets("from a file, the worst pattern's correlation", self.match(patterns), least=0.9999),
        ]

    def memory(self):
        def toporegimes():
            return tr.climate.eofs(self.anomalies, MODES).patterns.values

        def scikit_learn():
            return randomized_svd(self.matrix, MODES, random_state=0)[2]

        (ours, theirs), (patterns, others) = race(toporegimes, scikit_learn)
        print(f"  randomized_svd's worst correlation: {self.match(others):.7f}")
        return [
            meets("in memory, as a multiple of randomized_svd's time", ours / theirs, most=1.5),
            meets("in memory, the worst pattern's correlation", self.match(patterns), least=0.9999),
        ]


def chunks(shrink):
    """One pass over a compressed file whose chunks are long in time, as ERA5's are."""
    days = 720 // shrink
    write("tiles.nc", days, 120, 240, zlib=True, complevel=1, chunksizes=(days, 40, 80))

    def toporegimes():
        return tr.read("tiles.nc").sum().compute()

    def xarray():
        with xr.open_dataarray("tiles.nc", chunks={}) as z:
            return z.sum().compute()

    (ours, theirs), _ = race(toporegimes, xarray)
    return [meets("a compressed file, as a multiple of xarray's time", ours / theirs, most=1.5)]


def large(shrink):
    """The whole command on 4 GB of three modes and noise: anomalies, EOFs, the verdict, composites and figures."""
    write("large.nc", 9900 // shrink, 241 // shrink, 421, modes=3, chunksizes=(10, 241 // shrink, 421))
    command = [sys.executable, "-c", CHILD, "analyse", "large.nc", "--eofs", "3"]
    start = time.perf_counter()
    lines = subprocess.run(command, check=True, stdout=subprocess.PIPE, text=True).stdout.splitlines()
    seconds, (peak, read) = time.perf_counter() - start, map(int, lines[-1].split())
    print(f"  {lines[0]} ({sum(os.times()[2:4]):.0f} s of processor time)")
    return [
        meets("4 GB, seconds", seconds, most=30),
        meets("4 GB, peak memory in GB", peak * 1024 / 1e9, most=1.5),
        # To a tenth, since the count includes Python's own files.
        meets("4 GB, times read", np.floor(10 * read / Path("large.nc").stat().st_size) / 10, most=4),
    ]


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("cases", nargs="*", default=["file", "memory", "chunks", "large"])
    parser.add_argument("--shrink", type=int, default=1)
    args = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        os.chdir(folder)
        cases = {"chunks": partial(chunks, args.shrink), "large": partial(large, args.shrink)}
        if {"file", "memory"} & {*args.cases}:
            usual = Usual(args.shrink)
            cases |= {"file": usual.file, "memory": usual.memory}
        met = [each for name in args.cases for each in cases[name]()]
    return int(not all(met))


if __name__ == "__main__":
    sys.exit(main())
