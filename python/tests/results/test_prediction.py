import numpy as np
import pandas as pd
import pytest
import xarray as xr
from clouds import blobs
from fields import curvilinear, forecasts, heights

import toporegimes as tr
from toporegimes.cli import main

Z, NEW = heights(), heights(seed=1)


def fit(data, **options):
    return tr.find_regimes(data, surrogates=19, **options)


@pytest.fixture(scope="module")
def era(tmp_path_factory):
    path = tmp_path_factory.mktemp("era") / "r.nc"
    z = (9.80665 * Z).assign_attrs(units="m**2 s**-2", standard_name="geopotential").assign_coords(level=500)
    fit(z, eofs=2).to_netcdf(path)
    return tr.open(path)


def test_heights_are_converted_to_geopotential(era):
    want = era.predict((9.80665 * NEW).assign_attrs(units="m2/s2"))
    assert set(want.values) == {0, 1, 2}
    assert era.predict(NEW.assign_attrs(standard_name="geopotential_height")).equals(want)
    assert era.predict((NEW / 10).assign_attrs(units="dam").assign_coords(plev=5e4)).equals(want)
    with pytest.warns(UserWarning, match="already in the fitted units"):
        assert era.predict((9.80665 * NEW).assign_attrs(units="m")).equals(want)


def test_anomalies_in_hectopascals_and_pascals():
    anomalies = tr.climate.anomalies(Z)
    r = fit((100 * anomalies).assign_attrs(units="Pa"), eofs=2)
    assert r.predict(anomalies.assign_attrs(units="hPa")).equals(r.labels)
    with pytest.raises(ValueError, match="do not both name their units"):
        r.predict(anomalies.drop_attrs())


def test_plain_numbers_of_a_tenth_the_size_are_refused():
    x = np.random.default_rng(0).normal(size=(300, 3))
    p = tr.kmeans(x, 2, surrogates=0)
    with pytest.raises(ValueError, match="varies far less"):
        p.predict(x / 10)


@pytest.mark.parametrize(
    ("new", "cause"),
    [
        (NEW.assign_attrs(units="K"), "is in K"),
        (NEW.assign_coords(level=850), "level 850"),
        (NEW.assign_attrs(standard_name="sea_surface_height"), "standard_name"),
        (NEW.drop_attrs(), "same units"),
        (curvilinear(NEW.assign_coords(lon=NEW.lon + 1)), "lacks 49"),
    ],
)
def test_other_data_is_refused(era, new, cause):
    with pytest.raises(ValueError, match=cause):
        era.predict(new)


def test_columns_are_matched_one_to_one():
    x = blobs(300, [(0, 0), (9, 0)])[0]
    days = pd.date_range("2000", periods=300)
    close = xr.DataArray(x, {"time": days, "wavelength": [4e-7, 7e-7]})
    r = fit(close)
    assert r.count == 2
    assert r.predict(close[:, ::-1]).equals(r.labels)
    twice = pd.DataFrame(x, days, ["a", "a"])
    with pytest.raises(ValueError, match="one to one"):
        fit(twice).predict(twice.assign(z=1.5))


def test_a_fresh_draw_of_many_columns_is_labelled():
    rng = np.random.default_rng(0)
    truth = rng.integers(2, size=600)
    x = rng.normal(size=(600, 400)) + 3 * truth[:, None]
    labels = fit(x[:200], density=tr.DTM(20), thresholds=[60, 100]).predict(x[200:])
    assert np.array_equal(labels, truth[200:] ^ truth[200] ^ labels[0])


def lead_in_hours(runs):
    hours = (
        "L",
        24.0 * np.arange(runs.sizes["step"]),
        {"standard_name": "forecast_period", "units": "hours"},
    )
    members = ("M", runs.number.values, {"standard_name": "realization"})
    return runs.rename(number="M", time="S", step="L").assign_coords(L=hours, M=members)


@pytest.mark.parametrize(
    "layout", [lambda runs: runs, lead_in_hours, lambda runs: runs[:, :1], lambda runs: runs[:, 0]]
)
def test_a_forecast_keeps_its_dimensions(era, layout):
    runs = layout(forecasts(NEW))
    want = layout(
        forecasts(NEW.copy(data=np.broadcast_to(era.predict(NEW).values[:, None, None], NEW.shape)))
    )
    want, lead = want[..., 0, 0], runs.dims[-3]
    runs.to_netcdf("runs.nc")
    for given in (runs, tr.read("runs.nc"), runs.transpose(lead, ...)):
        labels = era.predict(given)
        assert labels.dims == want.dims
        assert np.array_equal(labels, want)
        shares = np.transpose([(want == k).mean(want.dims[:-1]) for k in range(3)])
        np.testing.assert_allclose(tr.partition(labels).occurrence(by=lead), shares)
        assert tr.transitions(labels, counts=True).sum() == want[..., 1:].size


def test_regimes_of_forecasts(capsys):
    runs = forecasts(heights(1800), members=3, starts=20)
    angle = 2 * np.pi * (runs.time + runs.step).dt.dayofyear / 365
    (runs + 10 * runs.latitude * np.cos(angle)).rename("gh").to_netcdf("s2s.nc")
    assert main(["analyse", "s2s.nc", "--eofs", "2", "--surrogates", "19"]) == 0
    assert "2000-11-01 to 2001-04-12, pooling 60 forecasts" in " ".join(capsys.readouterr().out.split())
    r = tr.open("toporegimes-s2s/result.nc")
    assert (r.count, r.labels.dims) == (3, ("number", "time", "step"))
    np.testing.assert_allclose(r.composite(runs)[1], runs.where(r.labels == 1).mean(r.labels.dims))
    winter = tr.climate.season(runs, "DJF")
    assert winter.count() == 3 * 49 * (runs.time + runs.step).dt.month.isin([12, 1, 2]).sum()
