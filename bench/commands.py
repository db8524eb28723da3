"""What `toporegimes analyse` adds to the library call, and what its features cost.

    python bench/commands.py [--cpu]

It fails if the command, on a small table, takes over 1.5 times as long as a script that
imports xarray and matplotlib and gets the same verdict; or if ten times the rows make a
feature over 30 times slower. --cpu counts processor time, for a busy machine.
"""

import os
import subprocess
import sys
import tempfile
import time
from functools import partial

import numpy as np
import pandas as pd
from scipy.signal import lfilter

import toporegimes as tr

USUAL = 3600  # days
OVERHEAD, GROWTH = 1.5, 30
IMPORTS = "import xarray, matplotlib.pyplot"


def clock():
    return time.process_time() + sum(os.times()[2:4]) if "--cpu" in sys.argv else time.perf_counter()


def seconds(call):
    start = clock()
    call()
    return clock() - start


def best(call):
    """Quick calls are repeated."""
    times = [seconds(call)]
    while sum(times) < 0.3:
        times.append(seconds(call))
    return min(times)


def python(*arguments):
    subprocess.run([sys.executable, *arguments], check=True, capture_output=True)


def daily(values):
    return pd.DataFrame(values, pd.date_range("1900-01-01", periods=len(values), name="time")).add_prefix("x")


def two_regimes(rows, rng):
    values = lfilter([0.6], [1, -0.8], rng.normal(size=(rows, 3)), axis=0)
    values[:, 0] += 5 * (np.cumsum(rng.random(rows) < 0.1) % 2)
    return daily(values)


def cycle(rows, rng):
    angle = np.cumsum(rng.normal(2 * np.pi / 45, 0.05, rows))
    return daily(np.column_stack([np.cos(angle), np.sin(angle)]) + rng.normal(0, 0.15, (rows, 2)))


def overhead():
    two_regimes(USUAL, np.random.default_rng(0)).to_csv("small.csv")
    script = f"{IMPORTS}, toporegimes as tr; print(tr.find_regimes(tr.read('small.csv')))"
    calls = {
        "`analyse`": partial(python, "-m", "toporegimes", "analyse", "small.csv", "--overwrite"),
        "a script that only prints the verdict": partial(python, "-c", script),
        "importing xarray and matplotlib": partial(python, "-c", IMPORTS),
        "the verdict, with everything imported": lambda: tr.find_regimes(tr.read("small.csv")),
    }
    times = np.min([[seconds(call) for call in calls.values()] for _ in range(3)], axis=0)
    print(f"| {USUAL:,} days by 3 columns | seconds |\n|---|---|")
    for name, taken in zip(calls, times, strict=True):
        print(f"| {name} | {taken:.2f} |")
    command, plain, imports, verdict = times
    print(
        f"\n`analyse` takes {command / plain:.2f} times the script, "
        f"and {command / (imports + verdict):.2f} times the last two rows together.\n",
        flush=True,
    )
    return [f"analyse takes over {OVERHEAD} times the script"] * bool(command > OVERHEAD * plain)


def features(rows):
    rng = np.random.default_rng(rows)
    table, ring = two_regimes(rows, rng), cycle(rows, rng)
    table.to_csv("table.csv")
    data, r = tr.read("table.csv"), tr.find_regimes(ring, surrogates=19)
    p, q = (tr.kmeans(x, 4, surrogates=0) for x in (table, two_regimes(rows, rng)))
    lagged = tr.embed(ring["x0"], 3, 11)
    calls = {
        "`read`, a table": partial(tr.read, "table.csv"),
        "`lowpass`": partial(tr.climate.lowpass, data, 10),
        "`regress_out`": partial(tr.climate.regress_out, data, ring),
        "`embed`": partial(tr.embed, ring["x0"], 3, 11),
        "the verdict on an embedded cycle, 19 surrogates": partial(tr.find_regimes, lagged, surrogates=19),
        "the verdict on a ring, with its phase": partial(tr.find_regimes, ring),
        "`predict_phase`": partial(r.predict_phase, ring),
        "`phase_composite`": partial(r.phase_composite, data),
        "`kmeans`": partial(tr.kmeans, table, 4),
        "`intervals`": p.intervals,
        "`difference`": partial(tr.difference, p, q),
    }
    return {name: best(call) for name, call in calls.items()}


def growth():
    usual, tenfold = features(USUAL), features(10 * USUAL)
    print(f"| step | {USUAL:,} days | {10 * USUAL:,} days |\n|---|---|---|")
    for name in usual:
        print(f"| {name} | {1000 * usual[name]:,.1f} ms | {1000 * tenfold[name]:,.1f} ms |")
    return [f"{name} grows over {GROWTH} times" for name in usual if tenfold[name] > GROWTH * usual[name]]


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        os.chdir(folder)
        misses = overhead() + growth()
    sys.exit("\n".join(f"MISSED: {miss}" for miss in misses) or None)
