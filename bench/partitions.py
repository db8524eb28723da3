"""The calibration and speed of k-means and of the error bars.

    python bench/partitions.py [--only PATTERN] [--seed N] [--data FOLDER]

It prints the figures of docs/partitions.md, and fails if one misses its target. The
rules were shaped with --seed 1, and the docs report the default, 0.
"""

import argparse
import re
import sys
import time
from pathlib import Path

import numpy as np
import pandas as pd
import xarray as xr
from scipy.signal import lfilter
from sklearn.cluster import KMeans

import toporegimes as tr

DAYS = 90
SHARES = np.array([0.3, 0.25, 0.25, 0.2])


def chain(shares, memory=0.85):
    """Each day the regime is drawn afresh from `shares`, unless memory keeps it."""
    return memory * np.eye(len(shares)) + (1 - memory) * shares


def simulate(rng, shares, winters, days=DAYS):
    """Independent winters of the chain, each from its stationary start."""
    fresh = rng.choice(len(shares), (winters, days), p=shares)
    drawn = np.maximum.accumulate((rng.random((winters, days)) > 0.85) * np.arange(days), axis=1)
    return np.take_along_axis(fresh, drawn, axis=1).ravel()


def dated(values, days=DAYS):
    starts = pd.to_datetime([f"{1900 + year}-12-01" for year in range(len(values) // days)]).values
    times = (starts[:, None] + np.arange(days) * np.timedelta64(1, "D")).ravel()
    return xr.DataArray(values, {"time": times}, ("time", "cell")[: values.ndim])


def red(rng, rows, columns, memory=0.85):
    return lfilter([1], [1, -memory], rng.normal(size=(rows + 100, columns)), axis=0)[100:]


def era(rng, data):
    p = tr.kmeans(tr.datasets.era20c_pcs(data)[:, :4], 4)
    theirs = tr.read(data / "ERA20C_kmeans4_states.nc")
    yield "agreement with the published labels", float(tr.compare(p, theirs)["agreement"]), 0.98, 1
    for k, (share, near) in enumerate(zip(p.occurrence().values, (0.3, 0.25, 0.24, 0.21), strict=True)):
        yield f"share of regime {k}", share, near - 0.01, near + 0.01
    yield "p", p.p_value, 0.01, 0.01


def false_alarms(rng, data):
    """With 19 surrogates, p is 0.05 when the data beats them all. The bounds are 2.5 standard errors."""
    for name, rows, draws, low, high in (("900", 900, 300, 0.018, 0.082), ("4500", 4500, 120, 0, 0.1)):
        noises = (dated(red(rng, rows, 4) * [2, 1.6, 1.3, 1]) for _ in range(draws))
        p = [tr.kmeans(x, 4, starts=1, surrogates=19, seed=i).p_value for i, x in enumerate(noises)]
        yield (
            f"p <= 0.05 on red noise of {name} rows, {draws} draws",
            np.mean(np.less_equal(p, 0.05)),
            low,
            high,
        )


def coverage(rng, data):
    for name, winters, days in (("50 winters", 50, DAYS), ("10 winters", 10, DAYS), ("one run", 1, 4500)):
        stay = np.diag(chain(SHARES))
        seen = days / (
            1 + (days - 1) * (1 - stay)
        )  # the mean spell, when both ends of a winter cut some short
        hits = []
        for _ in range(500):
            ends = tr.partition(dated(simulate(rng, SHARES, winters, days), days)).intervals()
            low, high = ends.to_dataarray().values.transpose(2, 0, 1)
            hits.append((low <= [SHARES, seen, stay]) & (high >= [SHARES, seen, stay]))
        for statistic, rate in zip(ends, np.mean(hits, axis=(0, 2)), strict=True):
            yield f"{statistic}, {name}", rate, 0.92, 0.98


def differences(rng, data):
    def p_values(shares, winters):
        pairs = (
            [dated(simulate(rng, *side)) for side in ((SHARES, 50), (shares, winters))] for _ in range(500)
        )
        return xr.concat([tr.difference(*pair) for pair in pairs], "draw").drop_vars("regime")

    for winters in (50, 10):
        found = p_values(SHARES, winters)
        for name in ("occurrence", "residence", "persistence"):
            yield (
                f"{name} unchanged, 50 and {winters} winters",
                float((found[f"{name}_p"] < 0.05).mean()),
                0,
                0.07,
            )
    found = p_values(np.array([0.4, 0.25, 0.25, 0.1]), 50)["occurrence_p"]
    yield "found 30 % rising to 40 %", float((found[:, 0] < 0.05).mean()), 0.8, 1
    yield "found 20 % falling to 10 %", float((found[:, 3] < 0.05).mean()), 0.8, 1


def composites(rng, data):
    for name, winters, offset in (("40 winters", 40, 0), ("10 winters", 10, 0), ("40 unlike winters", 40, 2)):
        marked = []
        for _ in range(200):
            field = red(rng, winters * DAYS, 200) + offset * rng.normal(size=(winters, 200)).repeat(DAYS, 0)
            p = tr.partition(dated(simulate(rng, SHARES, winters)))
            marked.append(bool(p.composite_test(dated(field))["significant"].any()))
        yield f"red noise marked anywhere, {name}", np.mean(marked), 0, 0.1


def plain_loop(x, rng):
    """What a user would write: ten starts on the data, and on each of 99 phase-randomised copies."""
    spectrum, inertias = np.fft.rfft(x, axis=0), [KMeans(4, n_init=10).fit(x).inertia_]
    for _ in range(99):
        turned = spectrum * np.exp(2j * np.pi * rng.random((len(spectrum), 1)))
        inertias.append(KMeans(4, n_init=10).fit(np.fft.irfft(turned, len(x), axis=0)).inertia_)
    return inertias


def timed(call):
    """Seconds on the clock, and of the processor."""
    start = np.array([time.perf_counter(), time.process_time()])
    call()
    return np.array([time.perf_counter(), time.process_time()]) - start


def speed(rng, data):
    tr.kmeans(red(rng, 100, 2), 2, surrogates=1).intervals()  # imports are not timed
    for name, x in (("red noise", red(rng, 10_000, 10)), ("ERA20C", tr.datasets.era20c_pcs(data).values)):
        ours, theirs = timed(lambda x=x: tr.kmeans(x, 4)), timed(lambda x=x: plain_loop(x, rng))
        for clock, a, b in zip(("clock", "processor"), ours, theirs, strict=True):
            yield f"loop over kmeans, {name}, {clock} ({b:.1f} s, {a:.1f} s)", b / a, 2, np.inf
    x = tr.datasets.jetlat(data)
    ours, theirs = timed(tr.kmeans(x, 3, surrogates=0).intervals)[0], timed(lambda: tr.bifiltration(x))[0]
    yield f"bifiltration over intervals ({theirs:.3f} s, {ours:.3f} s)", theirs / ours, 1, np.inf


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--only", default="")
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--data", type=Path, default=Path(__file__).parents[2] / "shared/data")
    args, missed = parser.parse_args(), False
    for number, study in enumerate((era, false_alarms, coverage, differences, composites, speed)):
        if re.search(args.only, study.__name__):
            for name, value, low, high in study(np.random.default_rng([args.seed, number]), args.data):
                missed |= not low <= value <= high
                mark = "" if low <= value <= high else f"  MISSED: {low:g} to {high:g}"
                print(f"{study.__name__}: {name}: {value:.3f}{mark}", flush=True)
    sys.exit(missed)
