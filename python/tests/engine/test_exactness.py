"""Every bar against Gudhi's."""

from ctypes import c_int64

import gudhi
import numpy as np
import pytest
from clouds import SHAPES, cloud
from oracle import assert_same, by_gudhi
from scipy.sparse.csgraph import connected_components
from scipy.spatial.distance import cdist
from scipy.stats import gaussian_kde

import toporegimes as tr
from toporegimes._engine import abi
from toporegimes._engine.job import Runner

BUDGETS = {"quotient": 1, "mixture": 60, "edge by edge": 2**31 - 1}


def forced(points, budget, entry=None):
    """The bars when a loop may take so many steps edge by edge, by a starter that the header leaves out."""
    starter = abi.library().tr_private_persistence
    starter.argtypes, starter.restype = (*abi.SIGNATURES["tr_persistence"], c_int64), c_int64
    options = abi.Options(entry=abi.array(() if entry is None else entry))
    with Runner().run("private_persistence", abi.matrix(points), options, budget) as job:
        return [job.columns(f"h{degree}_birth", f"h{degree}_death") for degree in (0, 1)]


@pytest.mark.parametrize("sloped", [False, True])
@pytest.mark.parametrize("shape", SHAPES)
def test_small_clouds(shape, sloped):
    rng = np.random.default_rng([SHAPES.index(shape), sloped])
    for i in range(350):
        points = cloud(rng, shape, rng.integers(1, 120 if i % 50 == 0 else 40), rng.integers(1, 11))
        entry = None
        if sloped:  # a random line through a ranking, half the time with ties
            rank = np.argsort(np.argsort(np.abs(points).sum(axis=1))) / len(points)
            entry = np.maximum(rng.uniform(-0.5, 0.5) + rng.uniform(0, 3) * rank, 0).round(1 if i % 2 else 15)
            entry *= np.abs(points).max() > 1e-3
        want = by_gudhi(points, entry)
        for budget in BUDGETS.values():
            assert_same(forced(points, budget, entry), want)


@pytest.mark.parametrize("budget", BUDGETS.values(), ids=BUDGETS)
def test_clouds_that_broke_the_pruning(shared, budget):
    files = sorted((shared / "cases").glob("*.txt"))
    assert files
    for points in map(np.loadtxt, files):
        assert_same(forced(points, budget), by_gudhi(points))


def test_jetlat(jetlat, shared):
    b, exact = tr.bifiltration(jetlat), np.load(shared / "data/jetlat/exact_barcodes.npz")
    for p in {int(name[3:]) for name in exact}:
        assert_same([b[p].h0, b[p].h1], [exact[f"h0_{p}"], exact[f"h1_{p}"]])
    central, northern = b[10].components[:2]
    assert (central.size, northern.size) == (873, 108)
    assert northern.lifespan == pytest.approx(0.8441549156, abs=1e-10)
    assert [round(float(jetlat[c.members, 0].mean())) for c in (central, northern)] == [46, 57]
    assert max(s.loops[0].lifespan for s in b) < 0.23


def test_each_lorenz_loop_goes_round_one_wing():
    x = tr.systems.lorenz63()
    loops = tr.bifiltration(x)[90].loops

    def winding(loop, side):
        turn = (x.values[loop.cycle, 0] - side * np.sqrt(72)) + 1j * (x.values[loop.cycle, 2] - 27)
        return abs(round(np.angle(turn / np.roll(turn, 1)).sum() / (2 * np.pi)))

    assert sorted([winding(loop, -1), winding(loop, 1)] for loop in loops[:2]) == [[0, 1], [1, 0]]
    assert loops[1].lifespan > 0.6 > 0.1 > loops[2].lifespan


def test_members_are_the_component_just_before_it_merges():
    points = cloud(np.random.default_rng(0), "duplicates", 300, 2)
    s = tr.persistence(points, top=40)
    for c, size in zip(s.components[1:], s.h0_sizes[1:], strict=False):
        parts = connected_components(cdist(points, points) < c.death * (1 - 1e-12))[1]
        assert c.members.tolist() == np.flatnonzero(parts == parts[c.members[0]]).tolist()
        assert c.size == size


@pytest.mark.parametrize("shape", SHAPES)
def test_large_clouds_by_symmetry(shape):
    rng = np.random.default_rng(1)
    points = cloud(rng, shape, 8000, 3)
    s, mirrored = tr.persistence(points), tr.persistence(-2 * rng.permutation(points))
    assert_same([s.h0, s.h1], [mirrored.h0 / 2, mirrored.h1 / 2])


def test_results_do_not_depend_on_workers():
    one, two = (tr.bifiltration(tr.systems.charney_devore(6000), eofs=3, workers=w) for w in (1, 2))
    assert one.to_dataset().identical(two.to_dataset())


def test_lines_are_stable():
    rng = np.random.default_rng(2)
    for e in (0.001, 0.01, 0.1):
        points, entry = cloud(rng, "ring", 400, 3), rng.uniform(0.1, 1, 400)
        push = rng.normal(size=points.shape)
        moved = points + e * push / np.linalg.norm(push, axis=1, keepdims=True)
        a, b = (
            tr.persistence(points, entry=entry),
            tr.persistence(moved, entry=entry + rng.uniform(-e, e, 400)),
        )
        assert 0 < max(gudhi.bottleneck_distance(a.h0, b.h0), gudhi.bottleneck_distance(a.h1, b.h1)) <= 2 * e


def test_density_alone_through_the_c_interface():
    x = np.random.default_rng(0).normal(size=(500, 3))
    with Runner().run("density", abi.matrix(x), abi.Method()) as job:
        np.testing.assert_allclose(job.floats("density"), gaussian_kde(x.T)(x.T), rtol=1e-9)
