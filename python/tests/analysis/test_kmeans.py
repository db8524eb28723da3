"""The classical recipe."""

from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context

import numpy as np
import pytest
from clouds import blobs, planted_field
from scipy.spatial.distance import cdist

import toporegimes as tr


def test_the_published_regimes_are_found(shared):
    p = tr.kmeans(tr.datasets.era20c_pcs(shared / "data"), 4, eofs=4, surrogates=19)
    assert tr.compare(p, tr.read(shared / "data/ERA20C_kmeans4_states.nc")).agreement > 0.98
    np.testing.assert_allclose(p.occurrence(), [0.30, 0.25, 0.24, 0.21], atol=0.01)
    assert p.p_value == 0.05
    assert "departure from Gaussian noise, and not separate peaks" in " ".join(repr(p).split())


def test_rows_take_the_nearest_centre_and_centres_are_means():
    x = np.random.default_rng(0).gamma(2, size=(600, 3)) * [3, 2, 1] + 100
    x[5, 1] = np.nan
    p = tr.kmeans(x, 4, starts=5, surrogates=0)
    good, new = p.labels >= 0, np.nan_to_num(x, nan=101) + 0.3
    means = np.array([x[p.labels == k].mean(axis=0) for k in range(4)])
    assert np.flatnonzero(~good).tolist() == [5]
    assert np.array_equal(p.predict(x), p.labels)
    assert np.array_equal(p.predict(new), cdist(new, means).argmin(axis=1))
    assert (np.diff(p.occurrence()) <= 0).all()
    np.testing.assert_allclose(p.composite(), means - x[good].mean(axis=0))
    fitted = means[p.labels[good]]
    assert p.variance_ratio == pytest.approx(fitted.var(axis=0).sum() / (x[good] - fitted).var(axis=0).sum())
    assert np.isnan(p.p_value)


def test_columns_are_unscaled_unless_asked():
    x, truth = blobs(centres=((0, 0), (0, 9)))
    agreement = [
        tr.compare(truth, tr.kmeans(x * [50, 1], 2, normalize=scaled, surrogates=0), by="time").agreement
        for scaled in (False, True)
    ]
    assert agreement[0] < 0.6 < 0.99 < agreement[1]


@pytest.mark.parametrize(("unit", "normalize"), [(1e-200, False), (1e200, False), ([1e200, 1e-200], True)])
def test_units_do_not_matter(unit, normalize):
    x = blobs(300)[0]
    p, q = (tr.kmeans(y, 3, normalize=normalize, starts=2, surrogates=3) for y in (x, x * unit))
    assert np.array_equal(p.labels, q.labels)
    np.testing.assert_allclose(p.noise, q.noise)


def test_planted_patterns_are_found_and_match_the_verdict():
    field, states, _ = planted_field(years=15)
    field = tr.climate.anomalies(field)
    p = tr.kmeans(field, 3, eofs=2, starts=5, surrogates=0)
    assert tr.compare(p, states).agreement > 0.97
    assert (tr.compare(p, tr.find_regimes(field, eofs=2, surrogates=19)).correlation > 0.98).all()


def test_gaussian_noise_has_even_p_values():
    rng = np.random.default_rng(1)
    p = [tr.kmeans(rng.normal(size=(150, 2)), 2, starts=1, surrogates=3, seed=i).p_value for i in range(60)]
    assert 0.52 < np.mean(p) < 0.73  # 0.625, give or take three standard errors


def test_the_result_does_not_depend_on_where_it_runs():
    x, options = blobs(300)[0], {"starts": 3, "surrogates": 4, "null": "ar1"}
    want = tr.kmeans(x, 4, workers=1, **options).to_dataset()
    with ProcessPoolExecutor(1, get_context("spawn")) as pool:
        for where in ({"workers": 3}, {"executor": pool}):
            assert tr.kmeans(x, 4, **where, **options).to_dataset().identical(want)


@pytest.mark.parametrize(
    ("data", "options", "message"),
    [
        ([1, 2, 3], {"k": 1}, "at least 2"),
        ([1, 1, 2, 2], {"k": 3}, "different rows, which is 2"),
        ([1, 2, 3, np.inf], {"k": 2}, "infinity"),
        ([1, 2, 3, 4], {"k": 2, "null": "paper"}, "choose from"),
    ],
)
def test_hopeless_input_is_refused(data, options, message):
    with pytest.raises(ValueError, match=message):
        tr.kmeans(data, **options)
