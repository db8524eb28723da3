"""Delay coordinates, and the surrogates that they are tested against."""

import numpy as np
import pandas as pd
import pytest
import xarray as xr
from clouds import winters
from cycles import red

import toporegimes as tr
from toporegimes._engine import calls
from toporegimes._engine.job import Runner


def embedding(data, **options):
    e = tr.find_regimes(data, surrogates=19, **options).bifiltration.method.embedding
    return e and (e.lags, e.step)


def test_each_block_is_the_columns_a_step_earlier():
    x = np.arange(20.0).reshape(10, 2)
    assert np.array_equal(tr.embed(x, 3, 2), np.c_[x[4:], x[2:-2], x[:-4]])
    x[5, 0] = np.nan
    missing = np.isnan(tr.embed(x, 3, 2))
    assert missing[[1, 3, 5], ::2].all()
    assert missing.sum() == 9


def test_nothing_reaches_across_a_gap_or_a_member():
    time = winters(3, "noleap")
    days = (time - time[0]).days.values + np.array([[0], [5000]])
    x = xr.DataArray(
        days, {"member": ["a", "b"], "time": time, "level": 30}, ("member", "time"), "u", {"units": "m"}
    )
    e = tr.embed(x, 3, 5)
    assert e.sizes == {"member": 2, "time": 3 * 80, "lag": 3}
    assert (e == x.sel(time=e.time) - e.lag).all()
    assert (e.name, e.attrs, int(e.level)) == ("u", {"units": "m"}, 30)


def test_a_table_keeps_its_dates_and_members():
    dates = pd.date_range("2000-01-01", periods=12).delete(5)
    frame = pd.DataFrame(
        {"date": dates.append(dates), "run": ["a"] * 11 + ["b"] * 11, "u": np.sin(np.arange(22))}
    )
    e = tr.embed(frame, 2, 2)
    rows = np.array([2, 3, 4, 7, 8, 9, 10, 13, 14, 15, 18, 19, 20, 21])
    assert list(e) == ["member", "u lag 0", "u lag 2"]
    assert e.index.tolist() == frame["date"][rows].tolist()
    assert np.array_equal(e.iloc[:, 1:], np.c_[np.sin(rows), np.sin(rows - 2)])
    zoned = pd.Series(np.sin(np.arange(11)), dates.tz_localize("Asia/Tokyo"))
    assert tr.embed(zoned, 2, 2).index.equals(zoned.index[rows[:7]])


def test_what_cannot_be_embedded_is_refused():
    with pytest.raises(
        ValueError, match="need 11 consecutive rows, but the longest run without a gap has 10"
    ):
        tr.embed(np.arange(10), 3, 5)
    with pytest.raises(ValueError, match="step is 0"):
        tr.embed(np.arange(10), 3, 0)
    with pytest.raises(ValueError, match="out of order"):
        tr.embed(pd.Series(np.arange(10.0), pd.date_range("2000", periods=10)[::-1]))
    with pytest.raises(ValueError, match="called lag already"):
        tr.embed(tr.embed(xr.DataArray(np.arange(10.0), dims="time")))


def test_the_test_recognises_every_kind_of_embedded_data():
    rng, time = np.random.default_rng(0), winters(4)
    x = red(rng, len(time), 0.8).round(1)
    gappy = np.where(rng.random(len(x)) < 0.03, np.nan, x)
    field = xr.DataArray(rng.normal(size=(2, len(x), 3)), {"time": time}, ("member", "time", "cell"))
    for data in (x, gappy, np.maximum(x - 1, 0), pd.Series(x, time), field):
        assert embedding(tr.embed(data, 4, 3)) == (4, 3)
    assert embedding(tr.embed(field, 4, 3), eofs=2) == (4, 3)
    assert embedding(np.c_[x[:-4], x[2:-2], x[4:]]) == (3, -2)
    assert embedding(field) is embedding(rng.integers(2, size=(300, 2))) is None
    assert embedding(np.c_[x, x], density="dtm") is None


@pytest.mark.parametrize("null", ["phase", "ar1", "gaussian"])
def test_the_surrogates_are_embedded_series(null):
    x = red(np.random.default_rng(1), 2000, 0.9)
    x[700] = np.nan
    r = tr.find_regimes(tr.embed(x, 3, 4), null=null, surrogates=19, normalize=False)
    b = r.bifiltration
    (drawn,) = calls.surrogates(Runner(), b.complete.take(b.points), b.method, r.test, range(1))
    drawn = b.complete.spread(drawn, np.nan)
    assert np.nanstd(drawn[4:, 1:] - drawn[:-4, :-1], axis=0).max() < 1e-6
    memory = pd.Series(drawn[:, 0]).autocorr()
    assert memory == pytest.approx(0 if null == "gaussian" else 0.9, abs=0.06)


def test_a_reopened_result_draws_the_same_surrogates():
    r = tr.find_regimes(tr.embed(red(np.random.default_rng(2), 300, 0.8), 6, 2), eofs=2, surrogates=19)
    r.to_netcdf("r.nc")
    again = tr.open("r.nc")
    assert "drawn for the series and then embedded (6 lags, 2 apart)" in " ".join(str(again).split())
    assert np.array_equal(again.noise, r.noise)


def test_embedded_red_noise_seldom_has_a_loop():
    rng = np.random.default_rng(3)
    draws = (tr.embed(red(rng, 500, memory), 3, step) for memory in (0.7, 0.95) for step in [1, 6] * 5)
    assert np.mean([bool(tr.find_regimes(x).loops) for x in draws]) <= 0.05


def test_lags_that_are_too_close_are_given_a_better_step():
    rng = np.random.default_rng(4)
    x = np.sin(2 * np.pi * np.arange(2000) / 98) + rng.normal(0, 0.3, 2000)
    assert "To look for one, embed with step=25." in " ".join(str(tr.find_regimes(tr.embed(x))).split())
    assert tr.find_regimes(tr.embed(x, step=25)).loops[0].period == pytest.approx(98, rel=0.01)
