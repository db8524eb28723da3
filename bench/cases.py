"""What bench/speed.py measures: the data, the contenders and the targets."""

import subprocess
import tempfile
import time
from dataclasses import dataclass, field
from functools import partial

import numpy as np

import toporegimes as tr

THRESHOLDS = range(10, 101, 10)
RELEASE = "release 0.1"  # a rival of this name runs on that commit


def gaussian(n, d):
    return np.random.default_rng(n + d).normal(size=(n, d))


def scaled(x, eofs=None):
    return np.array(
        tr.bifiltration(np.asarray(x), eofs=eofs, density=np.zeros(len(x)), thresholds=1e-6).points
    )


def jetlat(shared):
    return scaled(tr.datasets.jetlat(shared / "data/jetlat"))


def densest_half(x):
    return x[tr.bifiltration(x, thresholds=50)[50].rows]


def lorenz63(n=20_000):
    return scaled(tr.systems.lorenz63(n, seed=11))


def charney_devore(n=20_000):
    return scaled(tr.systems.charney_devore(n, seed=11), 3)


def curve(n, period, harmonics):
    t = 2 * np.pi * np.arange(n) / period
    return np.column_stack([np.cos(t), np.sin(t), np.sin(2 * t)][:harmonics])


def three_regimes(n, d):
    x = gaussian(n, d)
    x[:, :2] += np.array([[0, 0], [5, 0], [0, 5]])[np.random.default_rng(5).integers(3, size=n)]
    return x @ np.linalg.qr(gaussian(d, d))[0]


def torus(n):
    u, v = np.random.default_rng(5).uniform(0, 2 * np.pi, (2, n))
    return np.column_stack([(2 + np.cos(v)) * np.cos(u), (2 + np.cos(v)) * np.sin(u), np.sin(v)])


def with_rows(x, share, value):
    x[: int(share * len(x))] = value(x[: int(share * len(x))])
    return x


def wave(n, d):
    phase = np.random.default_rng(5).uniform(0, 2 * np.pi, (n, 1))
    return np.cos(phase + np.linspace(0, 2 * np.pi, d)) + 0.3 * gaussian(n, d)


def delays(n):
    x = tr.systems.lorenz63(n + 20, seed=11).values[:, 0]
    return scaled(np.column_stack([x[2 * k : 2 * k + n] for k in range(10)]))


# Contenders import what they need and return the call to be timed.


def persistence(x, **options):
    return partial(tr.persistence, x, **options)


def bifiltration(x, **options):
    return partial(tr.bifiltration, x, **options)


def verdict(x):
    return partial(tr.find_regimes, x)


def verdict_scaled_up(x):
    """Release 0.1 bifilters the data twice, and each surrogate once. It is timed with 19 of its 99."""

    def run():
        start = time.perf_counter()
        tr.find_regimes(x, surrogates=19)
        run.seconds = (time.perf_counter() - start) * (2 + 99) / (2 + 19)

    return run


def ranking(x, density):
    return partial(tr.bifiltration, x, density=density, thresholds=1e-6)


def recipe(x, max_edge=5.0, thinned=True):
    import gudhi
    from scipy.stats import gaussian_kde

    def run():
        order = np.argsort(-gaussian_kde(x.T)(x.T))
        for p in THRESHOLDS:
            points = x[order[: -(-p * len(x) // 100)]]
            if thinned:
                points = gudhi.subsampling.sparsify_point_set(points=points, min_squared_dist=0.05**2)
            rips = gudhi.RipsComplex(points=points, max_edge_length=max_edge, sparse=0.7)
            rips.create_simplex_tree(2).persistence(min_persistence=0.15)

    return run


def gudhi(x):
    from gudhi.sklearn import RipsPersistence

    return lambda: RipsPersistence([0, 1], homology_coeff_field=2).fit_transform([x])


def ripser(x):
    from ripser import ripser

    return partial(ripser, x)


def giotto(x, collapse):
    from gph import ripser_parallel

    return partial(ripser_parallel, x, n_threads=2, collapse_edges=collapse)


def sketch(x, program):
    """It also checks our barcode against the sketch's, outside the time."""
    source = tempfile.TemporaryFile()  # noqa: SIM115
    x.tofile(source)

    def run():
        source.seek(0)
        done = subprocess.run(
            [program, "-dim", str(x.shape[1])], stdin=source, capture_output=True, check=True
        )
        run.output, run.seconds = done.stdout, float(done.stderr.split(b"total=")[1].split()[0])

    def check():
        rows, s = np.array(run.output.split(), float).reshape(-1, 3), tr.persistence(x, top=0)
        theirs, ours = rows[rows[:, 0] == 1, 1:], s.h1
        theirs = theirs[theirs[:, 1] > theirs[:, 0]]
        np.testing.assert_array_equal(ours[np.lexsort(ours.T)], theirs[np.lexsort(theirs.T)])
        np.testing.assert_array_equal(
            np.sort(s.h0[1:, 1]), np.sort(rows[(rows[:, 0] == 0) & (rows[:, 2] > 0), 2])
        )

    run.check = check
    return run


def scipy_kde(x):
    from scipy.stats import gaussian_kde

    return lambda: gaussian_kde(x.T)(x.T)


def scipy_dtm(x):
    from scipy.spatial import cKDTree

    return lambda: np.sqrt((cKDTree(x).query(x, 100, workers=2)[0] ** 2).mean(axis=1))


LINES = [((0, 0), (100, 0.5)), ((0, 0), (100, 1.0)), ((10, 0.2), (100, 1.0)), ((40, 0.2), (50, 0.4))]


def line(x, which=0):
    start, end = LINES[which]
    return partial(tr.bifiltration(x, thresholds=1).line, start=start, end=end)


def multipers(x):
    import multipers as mp
    from scipy.spatial.distance import pdist

    ours = line(x)()

    def run():
        tree, ends = (
            mp.SimplexTreeMulti(num_parameters=2, dtype=np.float64),
            np.array(np.triu_indices(len(x), 1)),
        )
        tree.insert_batch(np.arange(len(x))[None], np.column_stack([0 * ours.entry, ours.entry]))
        tree.insert_batch(ends, np.column_stack([pdist(x), ours.entry[ends].max(axis=0)]))
        tree.collapse_edges(-2)
        tree.expansion(2)
        run.bars = mp.Slicer(tree, dtype=np.float64).persistence_on_line([0.0, 0.0], [1.0, 1.0], full=False)[
            1
        ]

    def check():
        spans = np.sort(np.diff(np.asarray(run.bars, float).reshape(-1, 2)).ravel())[::-1]
        np.testing.assert_allclose(spans[: len(ours.h1)], np.diff(ours.h1).ravel(), atol=1e-5)

    run.check = check
    return run


@dataclass
class Case:
    """`ratio` is the least that a rival's time over ours may be; below 1, it is how much slower we may be."""

    data: object
    ours: object
    rivals: dict = field(default_factory=dict)
    ratio: float = 1
    megabytes: float = np.inf
    cap: float = 60  # seconds for each rival


def cases(shared, sketch_program):
    jet, by_sketch = partial(jetlat, shared), {"sketch": partial(sketch, program=sketch_program)}
    peers = {"Gudhi": gudhi, "ripser": ripser, "giotto-ph": partial(giotto, collapse=False)}
    peers["giotto-ph, collapsing"] = partial(giotto, collapse=True)
    jet_recipe = {"recipe": partial(recipe, max_edge=3.5, thinned=False)}

    def on_gaussian(contender, n=None):
        return {
            "Gaussian" if n is None else f"{n:,} rows": lambda x: contender(gaussian(n or len(x), x.shape[1]))
        }

    table = {
        "JetLat, bifiltration": Case(jet, bifiltration, jet_recipe, 600, 150, 300),
        "JetLat, find_regimes": Case(jet, verdict, jet_recipe, 50, cap=300),
        "Lorenz 63, bifiltration": Case(lorenz63, bifiltration, {"recipe": recipe}, 25),
        "densest half of JetLat": Case(lambda: densest_half(jet()), persistence, peers, 1500, cap=40),
    }
    verdicts = {
        "4 PCs": (lambda: tr.read(shared / "data/era_pcs.nc").values[:, :4], 10),
        "10 PCs": (lambda: tr.read(shared / "data/era_pcs.nc").values, 10),
        "three regimes in 10,000 x 20": (partial(three_regimes, 10_000, 20), 10),
        "Lorenz 63": (lorenz63, 3),
    }
    for name, (data, ratio) in verdicts.items():
        table[f"{name}, find_regimes"] = Case(data, verdict, {RELEASE: verdict_scaled_up}, ratio, cap=300)
    table["three regimes in 100,000 x 3, find_regimes"] = Case(
        partial(three_regimes, 100_000, 3), verdict, {"one bifiltration": bifiltration}, 1 / 25
    )
    five = {
        "JetLat": jet,
        "Gaussian": partial(gaussian, 10_000, 3),
        "Lorenz 63": lorenz63,
        "Charney-DeVore": charney_devore,
        "Lorenz 96": lambda: scaled(tr.systems.lorenz96(seed=11), 4),
    }
    table |= {f"{name}, persistence": Case(data, persistence, by_sketch, 6) for name, data in five.items()}
    table["10,000 x 10"] = Case(partial(gaussian, 10_000, 10), persistence, by_sketch, 20)
    for n, d, ratio in [(2000, 50, 3), (2000, 500, 3), (300, 3, 3), (500, 10_000, 1), (50, 3, 1)]:
        table[f"{n:,} x {d:,}"] = Case(partial(gaussian, n, d), persistence, peers, ratio)
    table["a noisy travelling wave, 2,000 x 200"] = Case(partial(wave, 2000, 200), persistence, peers, cap=10)
    table["10,000-gon"] = Case(partial(curve, 10_000, 10_000, 2), persistence, by_sketch, 6, 300)
    for d in (3, 10):
        kde = partial(ranking, density="kde")
        table[f"KDE, 20,000 x {d}"] = Case(partial(gaussian, 20_000, d), kde, {"SciPy": scipy_kde}, 20)
    dtm = partial(ranking, density="dtm")
    table["DTM, 100,000 x 3"] = Case(partial(gaussian, 100_000, 3), dtm, {"SciPy": scipy_dtm}, 2)
    for name, data in {"Gaussian": partial(gaussian, d=3), "Lorenz 63": lorenz63}.items():
        table[f"{name}, 1,000,000, bifiltration"] = Case(
            partial(data, 10**6), bifiltration, by_sketch, 1, 2000, 300
        )
    bins = partial(bifiltration, density="bins")
    table["Charney-DeVore, 200,000, bins"] = Case(
        partial(charney_devore, 200_000), bins, on_gaussian(bins), 1 / 5
    )
    n = 50_000
    shapes = {
        "torus": partial(torus, n),
        "repeating orbit": partial(curve, n, 100, 3),
        "integers": lambda: np.round(10 * gaussian(n, 3)),
        "25 % equal rows": lambda: with_rows(gaussian(n, 3), 0.25, lambda x: 0.5),
        "clump in a halo": lambda: with_rows(gaussian(n, 3), 0.5, lambda x: x / 1000),
        "10-D delay embedding": partial(delays, n),
    }
    table |= {
        f"50,000: {name}": Case(data, persistence, on_gaussian(persistence), 1 / 10, 1000)
        for name, data in shapes.items()
    }
    for d in (2, 3, 4):
        for rows in (10**5, 10**6):
            smaller = on_gaussian(bifiltration, rows // 10)
            table[f"growth to {rows:,} x {d}"] = Case(
                partial(gaussian, rows, d), bifiltration, smaller, 1 / 15
            )
    for name, contender in {"one cloud": persistence, "bifiltration": bifiltration}.items():
        one_core = {"one core": partial(contender, workers=1)}
        table[f"two cores, {name}"] = Case(partial(gaussian, 300_000, 3), contender, one_core, 1.7)
    for name, data in {"JetLat": jet, "Lorenz 63": lorenz63}.items():
        for k, (start, end) in enumerate(LINES):
            table[f"{name}, line {start} to {end}"] = Case(
                data, partial(line, which=k), {"plain": persistence}, 1 / 3
            )
        hundred = partial(bifiltration, thresholds=range(1, 101))
        table[f"{name}, 100 thresholds"] = Case(data, hundred, {"ten": bifiltration}, 1 / 5)
    for rows in (1500,):
        table[f"line, {rows:,} of JetLat"] = Case(
            lambda r=rows: scaled(jet()[:r]), line, {"multipers": multipers}, 20
        )
    return table
