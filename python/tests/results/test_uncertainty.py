"""Error bars and tests. bench/partitions.py measures their calibration with more draws."""

import numpy as np
import pandas as pd
import pytest
import xarray as xr
from clouds import blobs, winters
from scipy import signal, stats

import toporegimes as tr

TIME = winters(30, "noleap")


def chain(rng, shares=(0.5, 0.3, 0.2), years=30):
    """Winters of 90 days, on each of which the regime is drawn afresh one time in five."""
    drawn = np.maximum.accumulate((rng.random((years, 90)) < 0.2) * np.arange(90), axis=1)
    labels = np.take_along_axis(rng.choice(len(shares), (years, 90), p=shares), drawn, axis=1)
    return xr.DataArray(labels.ravel(), {"time": TIME[: 90 * years]})


def red(rng, cells):
    values = signal.lfilter([1], [1, -0.9], rng.normal(size=(len(TIME), cells)), axis=0)
    return xr.DataArray(values, {"time": TIME}, ("time", "cell"))


def test_intervals_are_those_of_leaving_out_each_winter():
    labels = chain(np.random.default_rng(0), years=8)
    labels[100:103] = -1

    def statistics(labels):
        p = tr.partition(labels)
        occurrence, persistence = np.arcsin(np.sqrt([p.occurrence(), np.diag(p.transitions())]))
        return np.array([occurrence, np.log(p.residence_times()["mean"]), persistence])

    left = [statistics(labels[np.arange(720) // 90 != year]) for year in range(8)]
    ends = tr.partition(labels).intervals(0.9)
    scaled = np.array(
        [np.arcsin(ends.occurrence**0.5), np.log(ends.residence), np.arcsin(ends.persistence**0.5)]
    )
    np.testing.assert_allclose(scaled.mean(axis=2), statistics(labels))
    t = np.diff(scaled)[..., 0] / 2 / np.sqrt(7 * np.var(left, axis=0))
    np.testing.assert_allclose(t[0], stats.t.ppf(0.95, 7), rtol=1e-3)
    assert (t >= stats.t.ppf(0.95, 7)).all()
    assert (t < stats.t.ppf(0.95, 3)).all()  # a rare regime rests on fewer winters


def test_intervals_cover_the_truth():
    rng, shares = np.random.default_rng(1), np.array([0.5, 0.3, 0.2])
    ends = np.array([tr.partition(chain(rng)).intervals().occurrence for _ in range(100)])
    assert 0.9 < np.mean((ends[..., 0] < shares) & (shares < ends[..., 1])) < 0.99


def test_blocks_are_the_largest_of_which_there_are_enough():
    rng = np.random.default_rng(2)
    labels = chain(rng)
    ensemble = xr.concat([chain(rng, years=3) for _ in range(12)], "member")
    daily = pd.Series(labels.values, pd.date_range("2000-07-01", periods=2700))[:2556]
    for given, block, resampled in [
        (labels, None, "30 seasons"),
        (labels[rng.random(2700) < 0.8], None, "30 seasons"),
        (ensemble, None, "12 members"),
        (ensemble[:2], None, "6 seasons"),
        (daily, None, "7 years"),
        (labels.values, None, "25 blocks of 108 rows"),
        (labels, 900, "3 blocks of 900 rows"),
        (ensemble, "winter", "3 groups by winter"),
    ]:
        assert tr.partition(given).intervals(block=block).attrs["resampled"] == resampled
    with pytest.raises(ValueError, match="one block"):
        tr.partition(labels).intervals(block=5000)
    with pytest.raises(ValueError, match="fraction"):
        tr.partition(labels).intervals(95)


def test_a_regime_that_never_occurs_is_not_ruled_out():
    ends = tr.partition(chain(np.random.default_rng(3)), names=list("abcd")).intervals().sel(regime="d")
    assert 0 == ends.occurrence[0] < ends.occurrence[1] < 0.05
    assert ends.residence.isnull().all()


def test_difference_finds_a_shift_and_little_else():
    rng = np.random.default_rng(4)
    before, after = chain(rng), chain(rng, (0.3, 0.3, 0.4))
    change = tr.difference(before, after)
    np.testing.assert_allclose(change.occurrence, (np.bincount(after) - np.bincount(before)) / 2700)
    assert (change.occurrence_p < 0.01).values.tolist() == [True, False, True]
    unchanged = xr.concat([tr.difference(chain(rng), chain(rng, years=15)) for _ in range(60)], "draw")
    for name in ("occurrence", "residence", "persistence"):
        assert 0.4 < unchanged[f"{name}_p"].mean() < 0.6
        assert (unchanged[f"{name}_p"] < 0.05).mean() < 0.1


def test_difference_pairs_regimes_by_name_or_by_pattern():
    labels = chain(np.random.default_rng(5))
    words = labels.copy(data=np.array(["a", "b", "c"])[labels])
    assert not tr.difference(words, tr.partition(words, names=["c", "a", "b"])).occurrence.any()
    assert tr.difference(words.where(words != "a", "b"), words).occurrence.sel(regime="a") > 0.4
    with pytest.raises(ValueError, match="call them alike"):
        tr.difference(labels, labels + 1)
    (x, truth), (y, other) = blobs(), blobs(centres=((0, 7), (7, 0), (0, 0)), seed=1)
    p, q, two = (tr.kmeans(z, k, starts=3, surrogates=0) for z, k in ((x, 3), (y, 3), (y[other != 1], 2)))
    np.testing.assert_allclose(
        tr.difference(p, q).occurrence, (np.bincount(other)[::-1] - np.bincount(truth)) / 900, atol=0.005
    )
    assert tr.difference(p, two).occurrence.isnull().values.tolist() == [False, True, False]
    assert tr.difference(two, p).occurrence.notnull().values.tolist() == [True, True]


def test_composites_are_marked_where_the_regimes_matter():
    rng = np.random.default_rng(6)
    labels, field = chain(rng), red(rng, 40)
    field[:, :5] += 3 * (labels == 1)
    field[:, 5], field[:, 6], field[::3, [0, 7]] = np.nan, 0.1, np.nan
    p = tr.partition(labels)
    tested = p.composite_test(field[200:])
    assert tested.composite.equals(p.composite(field[200:]))
    assert tested.significant[1, :5].all()
    assert tested.significant[:, 5:].sum() <= 2
    assert not tested.significant[:, 5:7].any()
    found = tested.p_value.notnull().values
    assert np.array_equal(
        tested.significant.values[found], stats.false_discovery_control(tested.p_value.values[found]) <= 0.05
    )
    lazily = p.composite_test(field[200:].chunk(time=700))
    xr.testing.assert_allclose(lazily.drop_isel(cell=6), tested.drop_isel(cell=6))


def test_unrelated_red_noise_has_even_p_values():
    rng = np.random.default_rng(7)
    tested = tr.partition(chain(rng)).composite_test(red(rng, 500))
    assert 0.02 < (tested.p_value < 0.05).mean() < 0.07
