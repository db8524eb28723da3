"""How often find_regimes finds what is there, and how often it raises a false alarm.

    python bench/calibration.py [--only PATTERN] [--jobs N]

It prints the tables of docs/significance.md, and fails if a target is missed. Every draw is
logged as it ends, in a file that is named for the code that made it, so a study resumes
where it stopped and never reprints the results of other code. The rule was shaped on other seeds.
"""

import argparse
import hashlib
import json
import multiprocessing
import re
import sys
import warnings
import zlib
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd
import xarray as xr
from scipy import optimize

import toporegimes as tr

ROOT = Path(__file__).parents[1]
sys.path.append(str(ROOT / "python/tests"))
import families  # noqa: E402

ROWS, ALPHA, SIGNAL_DRAWS, NULL_DRAWS = 1000, 0.05, 40, 100
PEER_DRAWS = {"scoreboard": 20, "noise": 10}
SEEDS = 2028  # change it once the rule has been changed with these draws in sight


@dataclass
class Case:
    table: str
    row: str
    column: str
    family: object  # it takes a generator, and returns data or a Planted
    draws: int
    options: dict = field(default_factory=dict)

    @property
    def name(self):
        return f"{self.table}: {self.row}, {self.column}"


def in_winters(x):
    days = pd.date_range("1950-12-01", periods=5 * len(x))
    return xr.DataArray(x, {"time": days[days.month.isin([12, 1, 2])][: len(x)]}, ("time", "mode"))


def in_members(family, rng):
    return xr.DataArray([family(rng, ROWS // 5, 3) for _ in range(5)], dims=("member", "time", "mode"))


def dip_between(apart):
    """That of two equal Gaussians, as a part of the peak density."""
    x = np.linspace(0, apart, 2000)
    density = np.exp(-((x - apart / 2) ** 2) / 2) + np.exp(-((x + apart / 2) ** 2) / 2)
    return 1 - density[0] / density.max()


def twice_the_sensitivity(n, d, memory, rng):
    dip = 2 * tr.find_regimes(families.noise(rng, n, d, memory), workers=1).sensitivity
    apart = optimize.brentq(lambda apart: dip_between(apart) - min(dip, 0.999), 2, 12)
    return families.mixed(rng, families.peaks(rng, n, d, count=2, apart=apart, memory=memory))


def cases():
    def sized(family, d, n=ROWS):
        return lambda rng: family(rng, n, d)

    def placed(family, d, hidden):
        return lambda rng: families.mixed(rng, family(rng, ROWS, d), hidden=hidden)

    for row, family in families.SIGNALS.items():
        for d, hidden in families.LAYOUTS:
            yield Case(
                "scoreboard", row, f"{d}{', hidden' * hidden}", placed(family, d, hidden), SIGNAL_DRAWS
            )
    for row, family in families.NULLS.items():
        for d in (2, 6, 20):
            yield Case("noise", row, f"{d} columns", sized(family, d), NULL_DRAWS)
    for row, family in families.DISCRETE.items():
        yield Case("discrete noise", row, "2 columns", sized(family, 2), NULL_DRAWS)
    yield Case(
        "discrete noise",
        "three in whole numbers, `eofs=2`",
        "2 columns",
        sized(partial(families.whole, spread=2), 3),
        NULL_DRAWS,
        {"eofs": 2},
    )
    for row, family in families.OTHER_NULLS.items():
        yield Case("other noise", row, "3 columns", sized(family, 3), NULL_DRAWS // 2)
    for row, (family, d) in families.OTHER_SIGNALS.items():
        yield Case("other signals", row, "", sized(family, d), SIGNAL_DRAWS)
    for n, d, memory in [(1000, 2, 0), (1000, 20, 0), (4000, 4, 0.8)]:
        row = f"{n:,} x {d}{', red' * bool(memory)}"
        yield Case(
            "twice the sensitivity", row, "", partial(twice_the_sensitivity, n, d, memory), SIGNAL_DRAWS
        )

    settings = {
        f"`{key}={value!r}`": {key: value}
        for key, value in [
            ("density", "bins"),
            ("density", "dtm"),
            ("density", "speed"),
            ("reverse", True),
            ("null", "ar1"),
            ("null", "gaussian"),
        ]
    }
    for column in ("red", "red cube"):
        family = families.NULLS[column]
        spots = {
            "200 rows": (sized(family, 3, 200), {}),
            "10,000 rows": (sized(family, 3, 10_000), {}),
            "30 winters": (lambda rng, family=family: in_winters(family(rng, 2700, 3)), {}),
            "5 members": (partial(in_members, family), {}),
            "`views=False`": (sized(family, 3), {"views": False, "surrogates": 19}),
        } | {row: (sized(family, 3), options) for row, options in settings.items()}
        for row, (draw, options) in spots.items():
            yield Case("other settings", row, column, draw, SIGNAL_DRAWS, options)


CASES = {case.name: case for case in cases()}


def peers(x):
    """Whether each peer finds more than one peak."""
    from diptest import diptest
    from sklearn.decomposition import PCA, FastICA
    from sklearn.mixture import GaussianMixture

    def dips(axes):
        return min(diptest(axis)[1] for axis in axes.T) <= ALPHA / axes.shape[1]

    with warnings.catch_warnings(action="ignore"):
        bic = [GaussianMixture(k, random_state=0).fit(x).bic(x) for k in range(1, 5)]
        return {
            "Hartigan's dip on each EOF": bool(dips(PCA().fit_transform(x))),
            "the same on FastICA's axes": bool(dips(FastICA(random_state=0).fit_transform(x))),
            "Gaussian mixtures by BIC": bool(np.argmin(bic) > 0),
        }


def agreement(labels, states):
    """The share of rows that are labelled rightly, once the regimes are matched."""
    counts = pd.crosstab(labels, states).to_numpy()
    return float(counts[optimize.linear_sum_assignment(-counts)].sum() / len(states))


def draw(task):
    name, seed = task
    case = CASES[name]
    planted = case.family(np.random.default_rng([SEEDS, zlib.crc32(name.encode()), seed]))
    if not isinstance(planted, families.Planted):
        planted = families.Planted(planted, 0, 0)
    r = tr.find_regimes(planted.x, seed=seed, workers=1, **case.options)
    found, truth = (len(r.components), len(r.loops)), (planted.components, planted.loops)
    out = {"case": name, "seed": seed, "found": r.significant, "exact": found == truth}
    out |= {"extra": found[0] > truth[0] or found[1] > truth[1], "not Gaussian": r.gaussian_p <= ALPHA}
    if planted.states is not None and r.components:
        out["labels"] = agreement(r.labels, planted.states)
    if seed < PEER_DRAWS.get(case.table, 0):
        out["peers"] = peers(planted.x)
    return out


def log_file():
    """Named for the library, the package and the families."""
    package = Path(tr.__file__).parent
    files = [
        *sorted(package.rglob("*.py")),
        package / "libtoporegimes.so",
        Path(families.__file__),
        Path(__file__),
    ]
    digest = hashlib.sha256(b"".join(file.read_bytes() for file in files)).hexdigest()
    return ROOT / f"out/calibration-{digest[:12]}.jsonl"


def study(pattern, jobs):
    log = log_file()
    log.parent.mkdir(exist_ok=True)
    log.touch()
    done = [json.loads(line) for line in log.read_text().splitlines()]
    wanted = {
        (name, seed) for name, case in CASES.items() if re.search(pattern, name) for seed in range(case.draws)
    }
    pending = sorted(wanted - {(d["case"], d["seed"]) for d in done}, key=lambda task: task[::-1])
    with multiprocessing.get_context("spawn").Pool(jobs) as pool, log.open("a") as file:
        for result in pool.imap_unordered(draw, pending):
            done.append(result)
            print(json.dumps(result), file=file, flush=True)
    draws = pd.json_normalize([d for d in done if (d["case"], d["seed"]) in wanted])
    return draws.assign(
        **{
            part: [getattr(CASES[name], part) for name in draws["case"]]
            for part in ("table", "row", "column")
        }
    )


def show(title, table):
    print(f"\n| {title} | {' | '.join(table.columns)} |\n{'|---' * (1 + table.shape[1])}|")
    for row, values in table.iterrows():
        print(f"| {row} | {' | '.join('' if np.isnan(v) else f'{100 * v:.0f}' for v in values)} |")


def grid(draws, value="found"):
    cases = [case for case in CASES.values() if case.name in set(draws["case"])]
    rows, columns = (list(dict.fromkeys(getattr(case, part) for case in cases)) for part in ("row", "column"))
    return draws.astype({value: float}).pivot_table(value, "row", "column").loc[rows, columns]


def report(draws):
    """Print the tables, in per cent of draws, and return each target's figure and whether it is met."""
    targets = {}
    for title, part in draws.groupby("table", sort=False):
        found = grid(part)
        if title == "scoreboard":
            show(title, pd.concat([found, found.mean().to_frame("mean").T]))
            hits = part[part["found"]]
            targets["mean power"] = part["found"].mean(), part["found"].mean() >= 0.8
            targets["worst layout"] = found.mean().min(), found.mean().min() >= 0.6
            targets["right counts, of the detections"] = hits["exact"].mean(), hits["exact"].mean() >= 0.85
            targets["rows labelled rightly, where the counts are"] = (
                hits["labels"][hits["exact"]].mean(),
                True,
            )
        elif title in ("other signals", "twice the sensitivity"):
            show(
                title,
                part.groupby("row", sort=False)[
                    part.columns.intersection(["found", "exact", "extra", "labels"])
                ]
                .mean()
                .astype(float),
            )
            targets[f"{title}: least found"] = found.min(axis=None), found.min(axis=None) >= 0.8
        else:
            show(title, found)
            targets[f"{title}: mean alarms"] = part["found"].mean(), part["found"].mean() <= 0.05
            targets[f"{title}: most alarms"] = found.max(axis=None), found.max(axis=None) <= 0.1
        if title in ("scoreboard", "other signals"):
            extra = grid(part, "extra").max(axis=None)
            targets[f"{title}: most false features"] = extra, extra <= 0.1
        if title == "noise":
            gaussian = part["not Gaussian"][part["row"].isin(["white", "red", "very red"])].mean()
            targets["Gaussian noise called not Gaussian"] = gaussian, 0.02 <= gaussian <= 0.08
    rivals = [name for name in draws if name.startswith("peers.")]
    if rivals and {"scoreboard", "noise"} <= set(draws["table"]):
        scores = {}
        for name in ["found", *rivals]:
            power, alarms = (grid(draws[draws["table"] == table], name) for table in ("scoreboard", "noise"))
            scores[name.removeprefix("peers.").replace("found", "toporegimes")] = {
                **power.mean(),
                "mean": power.mean(axis=None),
                "false alarms": alarms.mean(axis=None),
                "worst": alarms.max(axis=None),
            }
        show("test", pd.DataFrame(scores).T)
    print()
    for name, (figure, met) in targets.items():
        print(f"{name}: {figure:.1%}{'' if met else ' MISSED'}")
    return all(met for _, met in targets.values())


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--only", default="", help="a pattern for the cases, such as 'scoreboard|^noise'")
    parser.add_argument("--jobs", type=int, help="processes; by default one for each core")
    args = parser.parse_args()
    sys.exit(0 if report(study(args.only, args.jobs)) else "a target was missed")
