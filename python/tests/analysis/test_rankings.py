import numpy as np
import pandas as pd
import pytest
from scipy.integrate import solve_ivp
from scipy.spatial import cKDTree
from scipy.stats import gaussian_kde

import toporegimes as tr

RNG = np.random.default_rng(0)
X = RNG.gamma(3, size=(1500, 5)) @ RNG.normal(size=(5, 5))


@pytest.mark.parametrize("bandwidth", ["scott", "silverman", 0.05])
@pytest.mark.parametrize("d", [1, 3, 5])
def test_kde_equals_scipys(d, bandwidth):
    b = tr.bifiltration(X[:, :d], density=tr.KDE(bandwidth), thresholds=10)
    np.testing.assert_allclose(b.density, gaussian_kde(b.points.T, bandwidth)(b.points.T), rtol=1e-9)


@pytest.mark.parametrize("d", [1, 2, 3, 4])
@pytest.mark.parametrize("tail", [2, 100])
def test_gridded_kde_is_within_its_stated_error(d, tail):
    x = np.random.default_rng(d).standard_t(tail, (45_000, d))
    x[:9000] = 0.01 * x[:9000] + 2  # outliers beside a heavy clump are the hardest case
    quick, exact = (tr.bifiltration(x, density=tr.KDE(exact=e), thresholds=0.1) for e in (False, True))
    assert (quick.density_approximate, exact.density_approximate) == (True, False)
    np.testing.assert_allclose(quick.density, exact.density, rtol=1e-3)
    for size in range(4500, 45_001, 4500):
        assert len(np.setdiff1d(quick.ranking[:size], exact.ranking[:size])) < size / 1000


def test_dtm_on_narrow_and_wide_data():
    for x in (X, RNG.normal(size=(150, 600))):
        b = tr.bifiltration(x, density="dtm", thresholds=50)
        distances = cKDTree(b.points).query(b.points, 100)[0]
        np.testing.assert_allclose(b.density, -np.sqrt((distances**2).mean(axis=1)))


def test_bins_count_and_break_ties_by_dtm():
    b = tr.bifiltration(X[:, :3], density=tr.Bins(12), thresholds=50)
    counts, edges = np.histogramdd(b.points, 12)
    cells = tuple(
        np.searchsorted(e[1:-1], column, "right") for e, column in zip(edges, b.points.T, strict=True)
    )
    assert np.array_equal(b.density, counts[cells])
    dtm = tr.bifiltration(X[:, :3], density=tr.DTM(20), thresholds=50).density
    assert np.array_equal(b.ranking, np.lexsort([-dtm, -b.density]))


def test_speed_never_spans_a_gap():
    days = pd.to_datetime(
        ["2000-01-01", "2000-01-02", "2000-01-03", "2000-03-01", "2000-03-02", "2000-07-01"]
    )
    b = tr.bifiltration(pd.Series([0.0, 1, 4, 50, 55, 9], days), density="speed", normalize=False)
    assert b.density.tolist() == [-1, -2, -3, -5, -5, -np.inf]


def test_own_rankings_reverse_and_thresholds():
    values = np.round(X[:1000, 0])
    b = tr.bifiltration(X[:1000], density=values, thresholds=[33.35, 1.1], reverse=True)
    assert [len(s.rows) for s in b] == [11, 334]
    assert np.array_equal(b[33.35].rows, np.argsort(values, kind="stable")[:334])
    by_function = tr.bifiltration(X, density=lambda points: points[:, 1], eofs=2)
    assert np.array_equal(by_function.density, by_function.points[:, 1])
    with pytest.raises(KeyError, match=r"1\.1, 33\.35"):
        b[50]


def test_eofs_are_scaled_principal_components():
    b = tr.bifiltration(X, eofs=2, thresholds=10)
    vectors = np.linalg.svd(X - X.mean(axis=0), full_matrices=False)[2][:2]
    vectors *= np.sign(vectors[[0, 1], np.abs(vectors).argmax(axis=1)])[:, None]
    pcs = (X - X.mean(axis=0)) @ vectors.T
    np.testing.assert_allclose(b.points, pcs / pcs.std(axis=0), atol=1e-10)


def test_lorenz63_follows_its_equations():
    def flow(_, v):
        return [10 * (v[1] - v[0]), v[0] * (28 - v[2]) - v[1], v[0] * v[1] - 8 / 3 * v[2]]

    for method, tolerance in (("rk4", 1e-4), ("euler", 0.05)):
        x = tr.systems.lorenz63(20, method=method, seed=3)
        want = solve_ivp(flow, (0, 1), x.values[0], t_eval=x.time.values, rtol=1e-11, atol=1e-11).y.T
        np.testing.assert_allclose(x, want, atol=tolerance)
    assert not np.allclose(tr.systems.lorenz63(20, seed=1), tr.systems.lorenz63(20, seed=2))


def test_the_other_systems_have_their_known_statistics():
    variances = np.linalg.eigvalsh(np.cov(tr.systems.charney_devore().values.T))
    assert variances[3:].sum() / variances.sum() == pytest.approx(0.976, abs=0.01)
    assert float(tr.systems.lorenz96(50, F=0.5, h=0, spin_up=60).mean()) == pytest.approx(0.5, abs=1e-3)
    assert float(tr.systems.gaussian().std()) == pytest.approx(1, abs=0.02)
