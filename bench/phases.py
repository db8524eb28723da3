"""The speed and accuracy of phases beside DREiMac, and the false alarms of embedded noise.

    python bench/phases.py [--only PATTERN] [--seed N] [--cpu] [--pictures FOLDER]

It prints the figures of docs/cycles.md, and fails if one misses its target. With
--pictures it draws that page's pictures instead.
"""

import argparse
import re
import sys
import time
import warnings
from pathlib import Path

import matplotlib.pyplot as plt
import numpy as np

import toporegimes as tr

sys.path.insert(0, str(Path(__file__).parents[1] / "python/tests"))
from cycles import CURVES, agreement, curve, red

ROWS, LANDMARKS, EVERY = 20_000, 300, 20


def timed(call, *arguments, repeats=3):
    """The result, and the least seconds."""
    seconds = []
    for _ in range(repeats):
        start = clock()
        result = call(*arguments)
        seconds.append(clock() - start)
        if seconds[-1] > 2:
            break
    return result, min(seconds)


def dreimac(rng):
    from dreimac import CircularCoords

    def theirs(x):
        with warnings.catch_warnings(action="ignore"):
            return CircularCoords(x, LANDMARKS).get_coordinates()

    routes = {
        "every row": lambda x: tr.persistence(x, top=1).phase(),
        f"every {EVERY}th row": lambda x: tr.persistence(x[::EVERY], top=1).predict_phase(x),
    }
    theirs(curve("ring", np.arange(500.0), rng))  # compiling is not timed
    for name in CURVES:
        angle = rng.uniform(0, 2 * np.pi, ROWS)
        x = curve(name, angle, rng)
        reference, slow = timed(theirs, x)
        least = agreement(reference, angle)
        for route, ours in routes.items():
            phase, fast = timed(ours, x)
            case = f"{name}, loop found on {route}"
            yield f"{case}: resultant (DREiMac {least:.4f})", agreement(phase, angle), max(least, 0.98), 1
            yield f"{case}: times faster ({slow:.2f} s, {fast:.3f} s)", slow / fast, 10, np.inf


def million(rng):
    b, slow = timed(tr.bifiltration, tr.systems.lorenz63(1_000_000, seed=int(rng.integers(2**31))))
    _, fast = timed(lambda: [b[80].phase(k) for k in (0, 1)], repeats=1)
    yield f"both wings over the bifiltration ({fast:.1f} s, {slow:.1f} s)", fast / slow, 0, 0.5


def false_alarms(rng):
    for lags, step in ((2, 6), (3, 1), (3, 6), (6, 2)):
        draws = (tr.embed(red(rng, 800, memory), lags, step) for memory in [0.5, 0.8, 0.9, 0.97] * 15)
        loops = [bool(tr.find_regimes(x, seed=i).loops) for i, x in enumerate(draws)]
        yield f"a loop in red noise, {lags} lags {step} apart, {len(loops)} draws", np.mean(loops), 0, 0.05


def pictures(folder):
    u = tr.datasets.qbo(Path(__file__).parents[2] / "shared/data")
    r = tr.find_regimes(u)
    figure, axes = plt.subplot_mosaic(
        "AB;CC", figsize=(10.5, 6.6), height_ratios=[2, 1], layout="constrained"
    )
    r.plot_phase(ax=axes["A"])
    r.phase_composite(u, bins=16).plot(x="phase", yincrease=False, ax=axes["B"])
    axes["B"].set_title("the mean wind at each phase")
    r.plot_phase_series(ax=axes["C"])
    alone = tr.find_regimes(tr.embed(u.sel(pressure=30), lags=3, step=7)).plot_phase().figure
    for name, drawn in (("qbo", figure), ("qbo_embedded", alone)):
        drawn.savefig(folder / f"{name}.png", dpi=75)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--only", default="")
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--cpu", action="store_true", help="time the processor, for a busy machine")
    parser.add_argument("--pictures", type=Path)
    args, missed = parser.parse_args(), False
    if args.pictures:
        sys.exit(pictures(args.pictures))
    clock = time.process_time if args.cpu else time.perf_counter
    for number, study in enumerate((dreimac, million, false_alarms)):
        if re.search(args.only, study.__name__):
            for name, value, low, high in study(np.random.default_rng([args.seed, number])):
                missed |= not low <= value <= high
                mark = "" if low <= value <= high else f"  MISSED: {low:.4g} to {high:g}"
                print(f"{study.__name__}: {name}: {value:.4g}{mark}", flush=True)
    sys.exit(missed)
