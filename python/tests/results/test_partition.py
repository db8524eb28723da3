"""Partitions from given labels."""

import dataclasses
import json
import pickle

import numpy as np
import pandas as pd
import pytest
import xarray as xr
from clouds import blobs, planted_field

import toporegimes as tr

WORDS = ["NAO+", "NAO+", "blocked", None, "blocked", "NAO+"]
DAYS = pd.date_range("2000-01-01", periods=6)


@pytest.mark.parametrize(
    "labels",
    [
        WORDS,
        pd.Series(WORDS, DAYS),
        pd.Series(WORDS, DAYS, "category").to_frame(),
        pd.DataFrame({"day": DAYS, "type": WORDS}),
        xr.DataArray([(word or "").ljust(9).encode() for word in WORDS], {"time": DAYS}),
        xr.Dataset({"state": ("time", np.array(WORDS, object))}, {"time": DAYS}),
        xr.DataArray([3, 3, 7, -1, 7, 3], attrs={"flag_values": [3, 7], "flag_meanings": "NAO+ blocked"}),
    ],
)
def test_words_name_the_regimes_in_any_container(labels):
    p = tr.partition(labels)
    assert np.asarray(p.labels).tolist() == [word or "" for word in WORDS]
    assert p.occurrence().to_series().to_dict() == {"NAO+": 0.6, "blocked": 0.4}
    assert p.transitions(counts=True).sel(regime="blocked").values.tolist() == [1, 0]
    assert p.residence_times().label.values.tolist() == ["NAO+", "blocked", "blocked", "NAO+"]
    assert tr.partition(p.labels).occurrence().identical(p.occurrence())


@pytest.mark.parametrize(
    ("labels", "names", "regimes", "shown"),
    [
        ([0, 2, 2], None, (0, 1, 2), [0, 2, 2]),
        ([1, 2, np.nan], None, (1, 2), [1, 2, -1]),
        (np.ma.masked_equal([1, 2, 9], 9), None, (1, 2), [1, 2, -1]),
        (pd.Series([True, False, None], dtype="boolean"), None, (0, 1), [1, 0, -1]),
        ([1, 2, 2], ["a", "b"], ("a", "b"), ["a", "b", "b"]),
        ([1, 2, 2], ["a", "b", "c"], ("a", "b", "c"), ["b", "c", "c"]),
        ([1, 1], (0, 1, 2), (0, 1, 2), [1, 1]),
        ([5, 9], {9: "z", 5: "y"}, ("y", "z"), ["y", "z"]),
        (["a", "b"], ["b", "c", "a"], ("b", "c", "a"), ["a", "b"]),
        (["a", "b"], {"b": "x", "a": "y"}, ("x", "y"), ["y", "x"]),
        (pd.Categorical(["a", "b"], ["b", "c", "a"]), None, ("b", "c", "a"), ["a", "b"]),
    ],
)
def test_numbers_and_names(labels, names, regimes, shown):
    p = tr.partition(labels, names=names)
    assert (p.names, p.labels.tolist()) == (regimes, shown)


@pytest.mark.parametrize(
    ("labels", "names", "message"),
    [
        ([0.5, 1], None, "whole number"),
        ([0, np.inf], None, "whole number"),
        (np.zeros((4, 2)), None, "for each time"),
        (DAYS, None, "one word"),
        ([0, 1, 2], ["a", "b"], "name of its own"),
        ([0, 1], ["a", "a"], "name of its own"),
        (["a", "b"], ["a", "c"], "name of its own"),
    ],
)
def test_bad_labels_are_refused(labels, names, message):
    with pytest.raises(ValueError, match=message):
        tr.partition(labels, names=names)


def test_labels_alone_need_a_field_and_cannot_predict():
    p = tr.partition(WORDS)
    assert p.composite(np.arange(6.0)).values.ravel().tolist() == [2, 3]
    with pytest.raises(ValueError, match="give a field"):
        p.composite()
    with pytest.raises(ValueError, match="cannot label"):
        p.predict([1.0])


def test_a_verdict_is_a_partition_and_can_be_named():
    x = blobs()[0]
    r = tr.find_regimes(x, surrogates=19)
    named = tr.partition(r, names=["a", "b", "c"])
    assert tr.partition(r) is r
    assert named.predict(x).tolist() == ["abc"[k] for k in r.labels]
    assert "NOT SIGNIFICANT" not in repr(named)
    assert repr(dataclasses.replace(named, significant=False)).startswith("NOT SIGNIFICANT")


def test_partitions_are_saved_whole_and_drawn():
    field, states, _ = planted_field("360_day", years=6)
    field[7, 0, 0] = np.nan
    fitted = tr.partition(tr.kmeans(field, 3, eofs=2, starts=2, surrogates=3), names=["$a$", "b b", "é"])
    given = tr.partition(field.time.copy(data=states + 1))
    untested = tr.kmeans(pd.DataFrame(blobs()[0], columns=["regime", "noise"]), 2, starts=1, surrogates=0)
    for p in (fitted, given, untested, dataclasses.replace(given, significant=False)):
        p.to_netcdf("p.nc")
        for again in (tr.open("p.nc"), pickle.loads(pickle.dumps(p))):
            assert (type(again), repr(again), again.names) == (type(p), repr(p), p.names)
            assert again.labels.equals(p.labels)
            assert again.to_dataset().identical(p.to_dataset())
        assert json.loads(json.dumps(p.to_dict(), allow_nan=False))["regimes"][0]["regime"] == p.names[0]
    assert tr.open(fitted.to_dataset()).predict(field).identical(fitted.labels)
    assert fitted.plot_composites()[1].get_title().startswith("b b")
    dots = given.plot_composites(field, fdr=0.2)[0].collections[1].get_offsets()
    assert len(dots) == given.composite_test(field, fdr=0.2).significant[0].sum()


def test_compare_pairs_by_time_or_else_by_name():
    rng = np.random.default_rng(0)
    days, states = pd.date_range("2000-01-01", periods=900), rng.integers(3, size=900)
    ours = pd.Series(states, days)
    theirs = pd.Series(np.array(["c", "a", "b"])[states], days + pd.Timedelta(hours=9))[100:]
    theirs.iloc[:80] = "d"
    table = tr.compare(ours, theirs)
    assert (table.attrs["by"], table.match.values.tolist()) == ("time", ["c", "a", "b"])
    assert table.agreement == 0.9
    assert table.correlation[0] == pytest.approx(np.corrcoef(states[100:] == 0, theirs == "c")[0, 1])
    for model in (pd.Series(rng.integers(3, size=900), days), rng.integers(3, size=50)):
        assert tr.compare(ours, model).match.values.tolist() == [0, 1, 2]
    with pytest.raises(ValueError, match="call them alike"):
        tr.compare(ours, theirs.values)
    with pytest.raises(ValueError, match="no patterns"):
        tr.compare(ours, theirs, by="pattern")


def test_a_forecast_gives_each_regime_a_probability_by_lead_time():
    x, _ = blobs()
    fitted = tr.kmeans(xr.DataArray(x, dims=("time", "pc")), 3, starts=3, surrogates=0)
    p = tr.partition(fitted, names=["a", "b", "c"])
    values = np.random.default_rng(0).normal(0, 0.3, (12, 6, 4, 2))
    values[:3, :, 2:, 0] += 7  # a quarter of the members go over to b
    starts = pd.date_range("2000-01-09", periods=6, freq="7D")
    coords = {"time": starts, "step": pd.to_timedelta(range(4), "D")}
    forecast = xr.DataArray(values, coords, ("number", "time", "step", "pc"))
    q = tr.partition(p.predict(forecast), names=p.names)
    assert q.occurrence("step").values.tolist() == [[1, 0, 0]] * 2 + [[0.75, 0.25, 0]] * 2
    assert q.occurrence("month").sel(regime="b").values.tolist() == [6 / 14 / 4, 6 / 10 / 4]
    assert q.transitions(counts=True).sum() == 12 * 6 * 3
    assert q.intervals().attrs["resampled"] == "6 groups of start dates"
    np.testing.assert_allclose(q.composite(forecast)[:2], [[0, 0], [7, 0]], atol=0.2)
    assert tr.open(q.to_dataset()).labels.identical(q.labels)
    observed = xr.DataArray(np.arange(90.0), {"time": pd.date_range("2000-01-01", periods=90)})
    with pytest.raises(ValueError, match="members"):
        q.composite(observed)
    with pytest.raises(ValueError, match="matches none"):
        tr.climate.regress_out(forecast, observed)
