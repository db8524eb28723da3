"""How often find_regimes raises a false alarm, and how often it finds what is there.

    python bench/calibration.py [--log FILE] [--only PATTERN]

Every draw is logged as it ends, so the study resumes where it stopped. It prints
the tables of docs/significance.md. Data seeds count up from 0 within each case;
the dip rule was fixed on other draws.
"""

import argparse
import json
import re
import zlib
from collections import defaultdict
from functools import partial
from pathlib import Path

import numpy as np

import toporegimes as tr

ROWS, SURROGATES, COLUMNS = 1000, 19, (2, 3, 6)


def white(rng, d):
    return rng.normal(size=(ROWS, d))


def red(rng, d):
    x = white(rng, d)
    for i in range(1, ROWS):
        x[i] = 0.9 * x[i - 1] + np.sqrt(1 - 0.9**2) * x[i]
    return x


def rounded(rng, d, columns, steps):
    x = white(rng, d)
    x[:, :columns] = np.round(steps * x[:, :columns]) / steps
    return x


def mixture(rng, d, separation):
    x = white(rng, d)
    x[:, 0] += separation * rng.integers(2, size=ROWS)
    return x


def ring(rng, d, radius):
    x, angle = white(rng, d), rng.uniform(0, 2 * np.pi, ROWS)
    x[:, :2] += radius * np.column_stack([np.cos(angle), np.sin(angle)])
    return x


NOISE = {
    "white": (200, white),
    "red, AR(1) 0.9": (200, red),
    "cross-correlated": (200, lambda rng, d: white(rng, d) @ rng.normal(size=(d, d))),
    "uniform cube": (100, lambda rng, d: rng.uniform(size=(ROWS, d))),
    "Student's t(5)": (100, lambda rng, d: rng.standard_t(5, (ROWS, d))),
    "gamma(2)": (100, lambda rng, d: rng.gamma(2, size=(ROWS, d))),
    "one column rounded to 1/3": (100, partial(rounded, columns=1, steps=3)),
    "one column rounded to 1": (100, partial(rounded, columns=1, steps=1)),
    "two columns rounded to 1/8": (100, partial(rounded, columns=2, steps=8)),
}
SIGNAL = {f"two Gaussians {s} apart": (60, partial(mixture, separation=s)) for s in (2, 3, 4, 5, 6)}
SIGNAL |= {f"ring of radius {r}": (60, partial(ring, radius=r)) for r in (1.5, 2, 3, 4, 6)}


def run(log, only):
    done = [json.loads(line) for line in log.read_text().splitlines()] if log.exists() else []
    seen = {(d["case"], d["seed"]) for d in done}
    for case, (draws, make) in (NOISE | SIGNAL).items():
        for seed in range(draws * bool(re.search(only, case))):
            if (case, seed) not in seen:
                d = COLUMNS[seed % len(COLUMNS)]
                data = make(np.random.default_rng([zlib.crc32(case.encode()), seed]), d)
                r = tr.find_regimes(data, surrogates=SURROGATES, seed=seed)
                done.append(
                    {
                        "case": case,
                        "seed": seed,
                        "d": d,
                        "components": len(r.components),
                        "loops": len(r.loops),
                    }
                )
                with log.open("a") as file:
                    print(json.dumps(done[-1]), file=file)
    return done


def report(done, cases, heading, hit):
    print(f"\n| data | draws | {heading} | " + " | ".join(f"{d} columns" for d in COLUMNS) + " |")
    print("|---" * (3 + len(COLUMNS)) + "|")
    by_case = defaultdict(list)
    for draw in done:
        by_case[draw["case"]].append(draw)
    for case in (case for case in cases if by_case[case]):
        draws = by_case[case]
        parts = [[hit(draw) for draw in draws if draw["d"] == d] for d in COLUMNS]
        cells = " | ".join(f"{sum(part)}/{len(part)}" for part in parts)
        print(f"| {case} | {len(draws)} | {100 * np.mean([hit(draw) for draw in draws]):.1f} % | {cells} |")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--log", type=Path, default=Path("out/calibration.jsonl"))
    parser.add_argument("--only", default="")
    args = parser.parse_args()
    args.log.parent.mkdir(parents=True, exist_ok=True)
    results = run(args.log, args.only)
    report(results, NOISE, "false alarms", lambda draw: draw["components"] + draw["loops"] > 0)
    report(
        results, SIGNAL, "found", lambda draw: draw["loops" if "ring" in draw["case"] else "components"] > 0
    )
