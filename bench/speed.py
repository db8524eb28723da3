"""Time and memory through the Python API, beside the peers.

    python bench/speed.py --shared ../shared [PATTERN]

It prints the table of docs/performance.md, and fails if a target is missed. Each
contender runs in a fresh process, under caps on time and memory. They take turns for
three rounds, so that a busy machine slows all alike; one that takes over 25 s runs once.
Its time is the best of its runs, after imports, and its memory is the greatest rise of
the peak during a process's first run.
"""

import argparse
import json
import os
import re
import resource
import signal
import subprocess
import sys
import tempfile
import time
import warnings
from pathlib import Path

import numpy as np
import release
from cases import RELEASE, cases

MEMORY_CAP, SLOW = 16 * 10**9, 25
TOO_SLOW, TOO_LARGE = "past its time cap", "out of memory"


def megabytes(key):
    return int(re.search(rf"{key}:\s*(\d+)", Path("/proc/self/status").read_text())[1]) / 1000


def measure(call, cap=0):
    """The best time of a call, and the memory that it adds."""
    Path("/proc/self/clear_refs").write_text("5")  # resets the peak
    before, times, added = megabytes("VmRSS"), [], None
    while sum(times) < 1.5 or (len(times) < 2 and sum(times) < 6):
        signal.alarm(cap)
        start = time.perf_counter()
        call()
        times.append(getattr(call, "seconds", time.perf_counter() - start))  # a program may time itself
        signal.alarm(0)
        children = resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss / 1000 * hasattr(call, "seconds")
        added = max(megabytes("VmHWM") - before, children) if added is None else added
    return min(times), added


def contend(case, name, file):
    resource.setrlimit(resource.RLIMIT_AS, (MEMORY_CAP, MEMORY_CAP))
    warnings.simplefilter("ignore")
    call = (case.rivals.get(name) or case.ours)(np.load(file))
    result = measure(call, case.cap if name in case.rivals else 0)
    getattr(call, "check", lambda: None)()
    print(json.dumps(result))


def spawn(title, name, folder):
    # Some systems pin an old BLAS kernel, which would slow the peers.
    env = {key: value for key, value in os.environ.items() if not key.startswith("OPENBLAS_")}
    env |= release.environment(folder) if name == RELEASE else {}
    command = [sys.executable, __file__, *sys.argv[1:], "--child", title, name, folder]
    done = subprocess.run(command, capture_output=True, text=True, env=env)
    if done.returncode == -signal.SIGALRM:
        return TOO_SLOW
    if done.returncode == -signal.SIGKILL or re.search("MemoryError|bad_alloc", done.stderr):
        return TOO_LARGE
    if done.returncode:
        sys.exit(f"{title}, {name}:\n{done.stderr}")
    return json.loads(done.stdout.splitlines()[-1])


def race(title, case, folder, slow, rounds):
    """Each contender's time and memory, or why it failed. `slow` keeps what runs only once."""
    results = {name: [] for name in ["ours", *case.rivals]}
    for _ in range(rounds):
        for name, runs in results.items():
            key = case.data, case.rivals.get(name, case.ours)
            runs.append(slow[key] if key in slow else spawn(title, name, folder))
            if isinstance(runs[-1], str) or runs[-1][0] > SLOW:
                slow[key] = runs[-1]
    finished = {
        name: np.array([run for run in runs if not isinstance(run, str)]) for name, runs in results.items()
    }
    return {
        name: (r[:, 0].min(), r[:, 1].max()) if len(r) else results[name][0] for name, r in finished.items()
    }


def show(result):
    if isinstance(result, str):
        return result
    return (
        f"{result[0]:.3g} s, {result[1]:.0f} MB"
        if result[0] >= 1
        else f"{1000 * result[0]:.3g} ms, {result[1]:.0f} MB"
    )


def report(title, case, ours, rivals):
    # A rival that ran out of memory has no time, so it sets no ratio.
    times = [case.cap if r == TOO_SLOW else r[0] for r in rivals.values() if r != TOO_LARGE]
    ratio = float(min(times, default=np.inf) / ours[0])
    met = ratio >= case.ratio and ours[1] < case.megabytes
    if title.startswith("growth"):
        met &= all(ours[1] <= 11 * result[1] for result in rivals.values())
    if case.ratio >= 1:
        digits = 2 - (ratio > 10) - (ratio > 100)
        got, target = (
            f"{'over ' * bool(case.cap == min(times, default=0))}{ratio:,.{digits}f}x faster",
            f"{case.ratio:g}x",
        )
    else:
        got, target = f"{1 / ratio:.3g}x the time", f"at most {1 / case.ratio:g}x"
    target += f"; {case.megabytes:g} MB" * bool(np.isfinite(case.megabytes))
    others = "; ".join(f"{name} {show(result)}" for name, result in rivals.items())
    print(
        f"| {title} | {show(ours)} | {others} | {got} | {target}{'' if met else ' **missed**'} |", flush=True
    )
    return met


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("pattern", nargs="?", default="")
    parser.add_argument("--shared", type=Path, required=True, help="the folder with data/ and sketch/")
    parser.add_argument("--rounds", type=int, default=3)
    parser.add_argument("--child", nargs=3, help=argparse.SUPPRESS)
    args = parser.parse_args()
    if args.child:
        title, name, folder = args.child
        return contend(cases(args.shared, f"{folder}/sketch")[title], name, f"{folder}/data.npy")
    if not args.shared.is_dir():
        return print(f"skipped: the data and the sketch in {args.shared} are absent")
    met, slow = [], {}
    with tempfile.TemporaryDirectory() as folder:
        subprocess.run(
            ["go", "build", "-C", args.shared / "sketch", "-o", f"{folder}/sketch", "."], check=True
        )
        release.build(release.FIRST, folder)
        print("| work | toporegimes | beside | ratio | target |\n|---|---|---|---|---|")
        for title, case in cases(args.shared, None).items():
            if re.search(args.pattern, title):
                np.save(f"{folder}/data.npy", case.data())
                results = race(title, case, folder, slow, args.rounds)
                met.append(report(title, case, results.pop("ours"), results))
    return 0 if all(met) else f"{met.count(False)} of {len(met)} targets were missed"


if __name__ == "__main__":
    sys.exit(main())
