"""Awkward shapes beside Gaussians of their size, and wide Gaussians beside an earlier commit.

    python bench/shapes.py [PATTERN] [--base COMMIT]

It prints a table, and fails if a target is missed. Each run is a default bifiltration on
one worker, in a fresh process. Its time is CPU time, and its memory the process's peak.
The two sides take turns, and each gets its best time. Without --base it skips the widths.
"""

import argparse
import json
import os
import re
import resource
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import numpy as np
import release
from scipy.ndimage import gaussian_filter1d

import toporegimes as tr

MOST_TIMES, MOST_MEGABYTES, CAP_SECONDS = 10, 1000, 90
WIDTHS = {(100_000, 6): 3, (10_000, 10): 2, (10_000, 20): 2}  # how many times faster than c9b38ae


def circle(turns):
    return np.column_stack([np.cos(2 * np.pi * turns), np.sin(2 * np.pi * turns)])


def shapes():
    """Each shape's rows, and its columns as a function of the row numbers."""

    def noise(t, columns):
        return np.random.default_rng(0).normal(size=(len(t), columns))

    def turns(t, count):
        return np.random.default_rng(1).random((count, len(t)))

    def bent(t):
        u, basis = turns(t, 1)[0], np.linalg.qr(noise(range(20), 4))[0]
        return [np.c_[circle(u), 1.2 * circle(2 * u)] @ basis.T + 0.05 * noise(t, 20)]

    def sphere(t):
        return [noise(t, 3) / np.linalg.norm(noise(t, 3), axis=1, keepdims=True)]

    n, year = 20_000, 365.25
    return {
        "curve: three harmonics": (n, lambda t: [circle(t * j / (20 * np.pi)) / j for j in (1, 2, 3)]),
        "curve: annual cycle": (36_525, lambda t: [circle(t / year), circle(2 * t / year)[:, 1]]),
        "curve: Lissajous": (n, lambda t: [np.sin(t * k / 100 + i) for i, k in enumerate((2, 3, 5))]),
        "curve: bent ring in 20 columns": (n, bent),
        "smooth: 3 columns": (n, lambda t: [gaussian_filter1d(noise(t, 3), 48, axis=0)]),
        "smooth: 8 columns": (n, lambda t: [gaussian_filter1d(noise(t, 8), 48, axis=0)]),
        "sheets: a flag and 1 column": (n, lambda t: [t % 2, noise(t, 1)]),
        "sheets: a flag and 2 columns": (50_000, lambda t: [t % 2, noise(t, 2)]),
        "sheets: a flag and 5 columns": (n, lambda t: [t % 2, noise(t, 5)]),
        "sheets: 3 flags and 2 columns": (n, lambda t: [*(turns(t, 3) < 0.5), noise(t, 2)]),
        "sheets: rain, zero half the time": (n, lambda t: [np.maximum(noise(t, 3), 0)]),
        "lattice: 12 flags": (n, lambda t: [noise(t, 12) > 0]),
        "lattice: one decimal": (n, lambda t: [noise(t, 3).round(1)]),
        "surface: sphere": (n, sphere),
        "torus: 2 angles": (n, lambda t: [circle(u) for u in turns(t, 2)]),
        "torus: 3 angles": (10_000, lambda t: [circle(u) for u in turns(t, 3)]),
        "torus: two periods": (n, lambda t: [circle(t / 63.1), circle(t * 5**0.5 / 63.1)]),
        "calendar: month number": (n, lambda t: [t // 30 % 12, noise(t, 2)]),
        "calendar: month as an angle": (n, lambda t: [circle(t % 12 / 12), noise(t, 2)]),
        "calendar: day as an angle": (n, lambda t: [circle(t / year), noise(t, 1)]),
        "calendar: day and trend": (n, lambda t: [circle(t / year), t]),
        "calendar: hour and day": (n, lambda t: [circle(t / 24), circle(t / 24 / year)]),
    }


def child(file):
    resource.setrlimit(resource.RLIMIT_CPU, (CAP_SECONDS, CAP_SECONDS))
    x, start = np.load(file), time.process_time()
    tr.bifiltration(x, workers=1, max_memory="3500MB")
    peak = re.search(r"VmHWM:\s*(\d+)", Path("/proc/self/status").read_text())[1]
    print(json.dumps([time.process_time() - start, int(peak) / 1000]))


def race(folder, rounds, *sides):
    """The best seconds and most megabytes of each side: its data, and the environment to add."""
    runs = []
    for x, env in sides * rounds:
        np.save(folder / "data.npy", x)
        command = [sys.executable, __file__, "--child", folder / "data.npy"]
        done = subprocess.run(command, stdout=subprocess.PIPE, env=os.environ | env)
        runs.append([np.inf, np.inf] if done.returncode else json.loads(done.stdout))
    runs = np.reshape(runs, (rounds, len(sides), 2))
    return zip(runs[..., 0].min(axis=0), runs[..., 1].max(axis=0), strict=True)


def report(title, ours, other, ratio, met):
    """Print a row, and return whether it met its target."""
    cells = [
        title,
        f"{ours[0]:.2f} s, {ours[1]:.0f} MB",
        f"{other[0]:.2f} s",
        ratio + " **missed**" * (not met),
    ]
    print(f"| {' | '.join(cells)} |", flush=True)
    return met


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("pattern", nargs="?", default="")
    parser.add_argument("--base", help="the commit to which the widths are compared")
    parser.add_argument("--rounds", type=int, default=2)
    parser.add_argument("--child", help=argparse.SUPPRESS)
    args = parser.parse_args()
    if args.child:
        return child(args.child)
    met, normal = [], np.random.default_rng(2).standard_normal
    print("| data | toporegimes | beside | ratio |\n|---|---|---|---|")
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        for title, (rows, columns) in shapes().items():
            if re.search(args.pattern, title):
                x = np.column_stack(columns(np.arange(rows))).astype(float)
                ours, gaussian = race(folder, args.rounds, (x, {}), (normal(x.shape), {}))
                times = ours[0] / gaussian[0]
                good = times <= MOST_TIMES and ours[1] < MOST_MEGABYTES
                met.append(
                    report(f"{title}, {rows:,} rows", ours, gaussian, f"{times:.1f}x a Gaussian", good)
                )
        base = args.base and release.build(args.base, folder)
        for shape, target in WIDTHS.items():
            if base and re.search(args.pattern, title := f"width: {shape[0]:,} x {shape[1]}"):
                x = normal(shape)
                ours, before = race(folder, args.rounds, (x, {}), (x, base))
                faster = before[0] / ours[0]
                met.append(report(title, ours, before, f"{faster:.1f}x faster", target <= faster < np.inf))
    return 0 if all(met) else f"{len(met) - sum(met)} of {len(met)} targets were missed"


if __name__ == "__main__":
    sys.exit(main())
