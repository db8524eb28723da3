"""The paper's findings over several seeds, and its robustness checks.

    python bench/findings.py DATA_FOLDER [SECTION ...]

It prints the measurements behind docs/paper.md. DATA_FOLDER holds jetlat/,
era_pcs.nc and rmm.74toRealtime.txt.
"""

import sys
from pathlib import Path

import numpy as np

import toporegimes as tr

QUICK = {"surrogates": 19}


def loops(b, thresholds, k):
    """The range of the k-th longest loop over some thresholds."""
    spans = [np.diff(b[p].h1[k]).item() for p in thresholds]
    return f"{min(spans):.2f}-{max(spans):.2f}"


def verdict(r):
    return f"{len(r.components)} components, {len(r.loops)} loops"


def jets(r, x):
    return [
        f"{c.size} days near {float(x[c.members, 0].mean()):.0f}N at {c.threshold:g} %" for c in r.components
    ]


def lorenz63(data):
    for seed in range(10):
        r = tr.find_regimes(tr.systems.lorenz63(seed=seed))
        b = r.bifiltration
        first = next(s.threshold for s in b if s.loops[0].lifespan > 0.1)
        at_90 = np.round([loop.lifespan for loop in b[90].loops[:3]], 2)
        print(f"seed {seed}: {verdict(r)}; first loop above 0.1 at {first:g} %; at 90 % {at_90}")


def lorenz96(data):
    for seed in range(5):
        r = tr.find_regimes(tr.systems.lorenz96(seed=seed), eofs=4, **(QUICK if seed else {}))
        b = r.bifiltration
        gaps = np.round(b[10].h0[1:5, 1], 2)
        print(
            f"seed {seed}: {verdict(r)}; gaps at 10 % {gaps}; loop at 20-90 % {loops(b, range(20, 91, 10), 0)}"
        )


def charney_devore(data):
    for seed in range(5):
        x, middle = tr.systems.charney_devore(seed=seed), range(50, 91, 10)
        r = tr.find_regimes(x, eofs=3, density="bins")
        explained = float(np.sum(r.bifiltration.projection.scale**2) / x.var("time").sum())
        print(
            f"seed {seed}: {verdict(r)}; three EOFs explain {explained:.1%}; at 50-90 %, first and second loops:"
        )
        cases = {
            "bins": r.bifiltration,
            "kde": tr.bifiltration(x, eofs=3),
            "6-D": tr.bifiltration(x, density="bins"),
        }
        print(
            "   ",
            "; ".join(f"{name} {loops(b, middle, 0)}, {loops(b, middle, 1)}" for name, b in cases.items()),
        )


def jetlat(data):
    x = tr.datasets.jetlat(data / "jetlat")
    scott = len(x) ** (-1 / 7)
    rankings = [
        tr.KDE(),
        tr.KDE("silverman"),
        *(tr.KDE(f * scott) for f in (0.5, 0.75, 1.25, 1.5)),
        tr.Bins(),
        tr.DTM(),
    ]
    for ranking in rankings:
        r = tr.find_regimes(x, density=ranking)
        print(
            f"{ranking}: {verdict(r)}; {jets(r, x)}; longest loop {loops(r.bifiltration, range(10, 101, 10), 0)}"
        )
    for p in (10, 40):
        for c in r.bifiltration[p].components[1:3]:
            where, level = float(x[c.members, 0].mean()), r.noise[p // 10 - 1, 0]
            print(
                f"    dtm at {p} %: {c.size} days near {where:.0f}N, gap {c.lifespan:.3f}, noise level {level:.3f}"
            )
    for null in ("ar1", "gaussian", "paper"):
        r = tr.find_regimes(x, null=null)
        print(f"null {null}: {verdict(r)}; {jets(r, x)}; noise level at 10 % {r.noise[0, 0]:.2f}")


def nothing(data):
    pcs = tr.read(data / "era_pcs.nc")
    mjo = tr.read(data / "rmm.74toRealtime.txt", columns=["RMM1", "RMM2"])
    print("3 PCs:", verdict(tr.find_regimes(pcs[:, :3])))
    print("4 PCs:", verdict(tr.find_regimes(pcs[:, :4])))
    print("10 PCs:", verdict(tr.find_regimes(pcs, **QUICK)))
    print("MJO:", verdict(tr.find_regimes(mjo)))
    for seed in range(5):
        print(f"Gaussian, seed {seed}:", verdict(tr.find_regimes(tr.systems.gaussian(seed=seed), **QUICK)))


def bins(data):
    for name, options in (("lorenz63", {}), ("lorenz96", {"eofs": 4})):
        r = tr.find_regimes(getattr(tr.systems, name)(), density="bins", **options, **QUICK)
        print(
            f"{name} by bins: {verdict(r)}; longest loops {[round(loop.lifespan, 2) for loop in r.loops[:3]]}"
        )


if __name__ == "__main__":
    for section in (jetlat, nothing, lorenz63, lorenz96, charney_devore, bins):
        if section.__name__ in sys.argv[2:] or not sys.argv[2:]:
            print(f"\n{section.__name__}", flush=True)
            section(Path(sys.argv[1]))
