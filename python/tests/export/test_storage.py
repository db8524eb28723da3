import dataclasses
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
import xarray as xr
from clouds import blobs, cloud, planted_field

import toporegimes as tr

FIXTURE = Path(__file__).parent / "format1.nc"


def inputs():
    x = blobs(500)[0]
    x[3] = np.nan
    field = planted_field("360_day", years=10)[0]
    field[:, 0, 0] = np.nan
    days = pd.date_range("2000-01-01", periods=500)
    return {
        "array": (x, {}),
        "loop": (cloud(np.random.default_rng(0), "ring", 500, 3), {"density": tr.DTM(10)}),
        "nothing": (np.random.default_rng(0).normal(size=300), {"top": 0}),
        "table": (pd.DataFrame(x, days, ["a/b", "ü"]), {"density": lambda p: -abs(p).min(axis=1)}),
        "clashing names": (xr.DataArray(x, {"threshold": days, "axis": [1, 2]}), {"eofs": 2}),
        "members": (xr.DataArray(x.reshape(2, 250, 2), {"member": ["a", "b"]}, ("member", "time", "k")), {}),
        "field": (field, {"eofs": 3}),
    }


@pytest.mark.parametrize("case", inputs())
def test_a_result_reopens_whole(case):
    data, options = inputs()[case]
    r = tr.find_regimes(data, surrogates=19, **options)
    r.to_netcdf("r.nc")
    again = tr.open("r.nc")
    assert again.to_dataset().identical(r.to_dataset())
    assert str(again) == str(r)
    assert type(again.labels) is type(r.labels)
    assert np.array_equal(again.predict(data), r.labels)
    assert again.transitions().identical(r.transitions())
    assert again.stability(draws=2).identical(r.stability(draws=2))
    assert len(again.plot().lines) == len(r.plot().lines)
    assert np.array_equal(xr.load_dataset("r.nc").labels, r.labels)
    r.bifiltration.to_netcdf("b.nc")
    assert str(tr.open("b.nc")) == str(r.bifiltration)


def test_format_1_still_opens():
    r = tr.open(FIXTURE)
    assert (len(r.components), len(r.loops), r.missing) == (2, 1, 1)
    assert r.labels.time.dt.calendar == "noleap"
    assert r.patterns.dims == ("mode", "variable")
    assert r.predict([[0, 1, 0], [6, 0, 0]]).tolist() == [0, 1]
    saved = xr.load_dataset(FIXTURE)
    now = r.to_dataset()
    for name in saved.data_vars:
        assert name.startswith("regime_") or now[name].identical(saved[name]), name
    features, at = [*r.components, *r.loops], saved.threshold.values
    for f, (i, *measures, first, last) in zip(features, saved.regime_features.values.tolist(), strict=True):
        assert [f.birth, f.death, f.p_value, f.dip] == measures
        assert (f.threshold, *f.thresholds, f.view) == (*at[[int(i), int(first), int(last)]], None)
    assert np.array_equal(np.concatenate([c.members for c in r.components]), saved.regime_members)
    assert np.array_equal(r.loops[0].cycle, saved.regime_cycles)
    assert np.array_equal(now.sighting_death, saved.regime_sightings.sel(measure="death"))
    assert np.array_equal(r.noise, saved.levels)
    assert (r.test.views, r.candidates.significant.tolist()) == (False, [True] * 3)
    assert str(r).startswith("Regimes found: 2 separate components and 1 loop.")
    assert tr.open(now).to_dataset().identical(now)


def test_format_2_still_opens():
    r = tr.open(FIXTURE.with_name("format2.nc"))
    assert ([c.size for c in r.components], len(r.candidates), r.missing) == ([235, 164], 6, 1)
    assert [f.view.shape for f in (*r.components, *r.loops)] == [(1, 5), (1, 5), (2, 5)]
    assert r.loops[0].period == pytest.approx(19.2598443)
    assert r.phase().notna().sum() == 399
    assert r.predict([[0, 0, 0, 0, 0], [0, 0, 8, 0, 0]]).tolist() == [0, 1]
    assert "the rounding of state" in str(r)


def test_other_files_are_refused():
    saved = xr.load_dataset(FIXTURE)
    for changed, cause in [
        (saved.assign_attrs(toporegimes_format=3), "upgrade"),
        (saved.drop_attrs(), "not a toporegimes result"),
        (saved.drop_vars("h1"), "lacks 'h1'"),
    ]:
        with pytest.raises(ValueError, match=cause):
            tr.open(changed)


def test_a_failed_write_leaves_the_old_file(monkeypatch):
    r = tr.open(FIXTURE)
    Path("r.nc").write_text("earlier")

    def fail(self, store):
        store.set_dimension("half", 1)
        raise OSError("disk full")

    monkeypatch.setattr(xr.Dataset, "dump_to_store", fail)
    with pytest.raises(OSError, match="disk full"):
        r.to_netcdf("r.nc")
    assert [(p.name, p.read_text()) for p in Path().iterdir()] == [("r.nc", "earlier")]


def test_results_are_immutable():
    r = tr.open(FIXTURE)
    with pytest.raises(dataclasses.FrozenInstanceError):
        r.loops = []
    with pytest.raises(ValueError, match="read-only"):
        r.components[0].members[0] = 1


@pytest.mark.parametrize(
    ("zone", "step"), [("Europe/Berlin", "D"), ("America/New_York", "h"), ("+05:30", "h")]
)
def test_a_time_zone_is_kept(tmp_path, zone, step):
    times = pd.date_range("2000-10-20", periods=500, freq=step, tz=zone, name="time")
    r = tr.find_regimes(pd.DataFrame(blobs(500)[0], times, ["a", "b"]), surrogates=19)
    r.to_netcdf(tmp_path / "r.nc")
    index = tr.open(tmp_path / "r.nc").labels.index
    assert index.tz == times.tz
    assert (index == times).all()
