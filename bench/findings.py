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
        x = tr.systems.lorenz63(seed=seed)
        r = tr.find_regimes(x)
        b, same = r.bifiltration, np.mean(r.labels.values == (x.values[:, 0] > 0))
        first = next(s.threshold for s in b if s.loops[0].lifespan > 0.1)
        at_90 = np.round([loop.lifespan for loop in b[90].loops[:3]], 2)
        print(
            f"seed {seed}: {verdict(r)}; labels follow the sign of x in {max(same, 1 - same):.1%}; "
            f"first loop above 0.1 at {first:g} %; at 90 % {at_90}"
        )


def lorenz96(data):
    for seed in range(3):
        r = tr.find_regimes(tr.systems.lorenz96(seed=seed), eofs=4, **QUICK)
        b = r.bifiltration
        gaps = np.round(b[10].h0[1:4, 1], 2)
        print(
            f"seed {seed}: {verdict(r)}; gaps at 10 % {gaps}; loop at 20-90 % {loops(b, range(20, 91, 10), 0)}"
        )


def charney_devore(data):
    for seed in range(3):
        x, middle = tr.systems.charney_devore(seed=seed), range(50, 91, 10)
        r = tr.find_regimes(x, eofs=3, density="bins", **QUICK)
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
    for options in ({}, {"null": "ar1"}, {"null": "gaussian"}, {"null": "paper"}, {"seed": 1}, {"seed": 2}):
        r = tr.find_regimes(x, **options)
        print(f"{options}: {verdict(r)}; {jets(r, x)}; p = {max(c.p_value for c in r.components):.2g}")
    for ranking in (tr.KDE(), tr.DTM(), tr.Bins()):
        r = tr.find_regimes(x, density=ranking, views=False, **QUICK)
        print(
            f"full space, {ranking}: {verdict(r)}; {jets(r, x)}; longest loop {loops(r.bifiltration, range(10, 101, 10), 0)}"
        )


def nothing(data):
    pcs = tr.read(data / "era_pcs.nc")
    mjo = tr.read(data / "rmm.74toRealtime.txt", columns=["RMM1", "RMM2"])
    gaussians = {f"Gaussian, seed {seed}": tr.systems.gaussian(seed=seed) for seed in range(5)}
    for name, x in ({f"{k} PCs": pcs[:, :k] for k in (3, 4, 10)} | {"MJO": mjo} | gaussians).items():
        print(f"{name}:", tr.find_regimes(x).to_dict()["verdict"])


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
