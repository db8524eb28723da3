import itertools

import numpy as np
import pandas as pd
import pytest
import xarray as xr
from clouds import TRANSITIONS, blobs, planted_field

import toporegimes as tr


def analyse(field):
    return tr.find_regimes(tr.climate.anomalies(field), eofs=3, surrogates=39)


@pytest.mark.parametrize("calendar", ["standard", "noleap", "360_day"])
def test_planted_regimes_are_recovered(calendar):
    field, states, patterns = planted_field(calendar)
    r = analyse(field)
    assert len(r.components) == r.count == 3
    planted = np.array([np.bincount(states[c.members]).argmax() for c in r.components])
    for composite in (r.composite(tr.climate.anomalies(field)), r.composite()):
        for found, k in zip(composite.values, planted, strict=True):
            assert np.corrcoef(found.ravel(), patterns[k].ravel())[0, 1] > 0.95
    want, counts = TRANSITIONS[np.ix_(planted, planted)], r.transitions(counts=True)
    error = np.sqrt(want * (1 - want) / counts.sum("next").values[:, None])
    # A mislabelled day looks like two transitions, and no rule labels every day right.
    mislabelled = np.mean(planted[r.labels] != states)
    assert mislabelled < 0.02
    assert (abs(r.transitions() - want) < 3 * error + mislabelled).all()
    assert counts.sum() == len(states) - 40
    assert r.occurrence("winter").sizes == {"winter": 40, "regime": 3}
    assert not analyse(planted_field(calendar, separation=0)[0]).significant


def test_a_model_is_labelled_and_compared_on_another_grid_convention():
    reanalysis, model = planted_field(years=20), planted_field("360_day", years=20, seed=1)
    other = model[0].rename(lat="latitude").assign_coords(lon=model[0].lon % 360).sortby(["latitude", "lon"])
    r, m = analyse(reanalysis[0]), analyse(other)
    planted = [
        np.array([np.bincount(d[1][c.members]).argmax() for c in x.components])
        for x, d in ((r, reanalysis), (m, model))
    ]
    assert np.mean(planted[0][r.predict(tr.climate.anomalies(other))] == model[1]) > 0.9
    table = tr.compare(r, m)
    assert np.array_equal(planted[1][table.match], planted[0])
    assert (table.correlation > 0.95).all()
    shares = [np.bincount(d[1])[planted[0]] / len(d[1]) for d in (reanalysis, model)]
    np.testing.assert_allclose(table.difference, shares[1] - shares[0], atol=0.02)
    with pytest.raises(ValueError, match="interp_like"):
        r.predict(other.isel(lon=slice(1, None)))


def test_masked_cells_and_missing_days():
    field = planted_field(years=15)[0]
    field[:, 0, :3], field[[10, 11], 5, 5] = np.nan, np.nan
    r = analyse(field.chunk(time=200))
    assert (r.missing, r.labels[[10, 11]].values.tolist()) == (2, [-1, -1])
    assert r.transitions(counts=True).sum() == len(field) - 15 - 3
    for maps in (r.patterns, r.composite(), r.composite(field)):
        assert np.array_equal(maps.isnull().any(maps.dims[0]), field.isnull().all("time"))
    longer = xr.concat(
        [
            field.assign_coords(time=field.time + np.timedelta64(12, "h"))[::-1],
            field[:1].assign_coords(time=[np.datetime64("1900-01-01", "ns")]),
        ],
        "time",
    )
    np.testing.assert_allclose(r.composite(longer)[1], field[(r.labels == 1).values].mean("time"))


def test_hadgem_states_respect_their_gaps(shared):
    states = tr.read(shared / "data/HadGEM3_GJR_K3_states.nc")
    winter = np.cumsum([0] + [(b - a).days > 1 for a, b in itertools.pairwise(states.time.values)])
    assert winter[-1] == 57
    runs = [
        (key[1], len(list(run))) for key, run in itertools.groupby(zip(winter, states.values, strict=True))
    ]
    spells = tr.residence_times(states)
    assert list(zip(spells.label.values, spells.length.values, strict=True)) == runs
    same = winter[1:] == winter[:-1]
    want = pd.crosstab(states.values[:-1][same], states.values[1:][same])
    assert np.array_equal(
        tr.transitions(states, counts=True).sel(regime=want.index.values, next=want.columns.values), want
    )


def test_nothing_is_counted_across_members():
    labels = xr.DataArray([[0, 0, 0], [0, 1, 1]], dims=("member", "time"))
    assert tr.transitions(labels, counts=True).values.tolist() == [[2, 1], [0, 1]]
    assert tr.residence_times(labels).length.values.tolist() == [3, 1, 2]
    assert tr.residence_times([0, 1, 1, 0]).censored.values.tolist() == [True, False, True]


def test_occurrence_and_prediction_for_a_table():
    frame = pd.DataFrame(blobs()[0], pd.date_range("2000-01-01", periods=900), ["a", "b"])
    r = tr.find_regimes(frame, surrogates=19)
    np.testing.assert_allclose(
        r.occurrence("month"), pd.crosstab(frame.index.month, r.labels, normalize="index")
    )
    np.testing.assert_allclose(r.occurrence(), r.labels.value_counts(normalize=True).sort_index())
    assert r.predict(frame[["b", "a"]]).equals(r.labels)
    assert r.predict([[np.nan, 0]]).tolist() == [-1]


def test_labelled_arguments_are_matched_by_their_labels():
    days = pd.date_range("2000-01-01", periods=900)
    frame = pd.DataFrame(blobs()[0], days, ["index", "b"])
    r, phase = tr.find_regimes(frame, surrogates=19), pd.Series(np.where(days.year == 2000, "x", "y"), days)
    assert r.occurrence(phase[::-1]).identical(r.occurrence(phase))
    assert np.array_equal(tr.bifiltration(frame, density=frame.b[::-1]).density, frame.b)
    assert len(r.predict(pd.DataFrame({"index": np.arange(11), "b": 0.0}))) == 11
    with pytest.raises(ValueError, match="resample"):
        r.composite(frame.resample("MS").mean())
    with pytest.raises(ValueError, match="anomalies"):
        r.predict(frame + 5000)

    hours = frame.set_axis(pd.date_range("2000-03-20", periods=900, freq="h", tz="America/New_York"))
    r = tr.find_regimes(hours, surrogates=19)
    assert r.composite(hours.tz_convert("UTC")).identical(r.composite(hours))
    assert r.transitions(counts=True).sum() == 899

    runs = xr.DataArray(blobs()[0].reshape(3, 300, 2), dims=("init", "step", "k"))
    r = tr.find_regimes(runs, sample_dim="step", member_dim="init", surrogates=19)
    assert r.predict(runs).equals(r.labels)
    assert r.composite(runs).shape == (3, 2)
    assert r.occurrence(runs[..., 0].T > 1).identical(r.occurrence(runs[..., 0] > 1))


def test_gaps_are_seen_in_other_indexes():
    days = pd.date_range("2000-01-20", periods=20)
    labels = xr.DataArray(np.zeros((3, 20)), {"member": [1, 2, 3], "time": days})
    for stacked in (labels.to_series(), labels.stack(sample=["member", "time"])):
        assert tr.transitions(stacked, counts=True).sum() == 57
    assert tr.transitions(pd.Series(0, days.strftime("%Y%m%d").astype(int)), counts=True).sum() == 19


def test_a_lazy_field_has_the_same_composite():
    x = xr.DataArray(blobs()[0], dims=("time", "k"))
    r, field = tr.find_regimes(x, surrogates=19), x.where(x < 8)
    want = field.groupby(r.labels).mean()
    for given in (field, field.chunk(time=70, k=1)):
        np.testing.assert_allclose(r.composite(given), want)
