import dask
import numpy as np
import pandas as pd
import pytest
import xarray as xr
from eofs.standard import Eof

import toporegimes as tr
from toporegimes import climate


@pytest.mark.parametrize("lon", [np.arange(0, 361, 20), np.arange(-180, 180, 20)])
@pytest.mark.parametrize("box", [(-80, 40), (280, 40), (280, 400)])
def test_sector_across_greenwich(lon, box):
    field = xr.DataArray(np.tile(lon % 360, (3, 1)), {"latitude": [60, 40, 20], "longitude": lon})
    cut = climate.sector(field, lat=(60, 30), lon=box)
    assert cut.longitude.values.tolist() == list(range(-80, 41, 20))
    assert cut.latitude.values.tolist() == [40, 60]
    assert (cut == cut.longitude % 360).all()


@pytest.mark.parametrize("calendar", ["standard", "noleap", "360_day", "all_leap", "julian"])
@pytest.mark.parametrize("months", ["DJF", range(1, 13)])
def test_anomalies_leave_only_the_noise(calendar, months):
    time = xr.DataArray(xr.date_range("1980-01-01", periods=8000, calendar=calendar), dims="time")
    noise = xr.DataArray(np.random.default_rng(0).normal(size=(8000, 2)), {"time": time, "lat": [0, 10]})
    angle = 2 * np.pi * noise.time.dt.dayofyear / noise.time.dt.days_in_year
    field = (
        noise
        + 5e4
        + 10 * np.cos(angle)
        + 3 * np.sin(2 * angle)
        + xr.DataArray(np.linspace(0, 5, 8000), dims="time")
    )
    field[::3, 1] = np.nan
    field, noise = climate.season(field, months), climate.season(noise, months)
    found = climate.anomalies(field, detrend=True)
    assert (found - noise).std() < 0.1 < 1 < (climate.anomalies(field) - noise).std()
    assert found.isnull().equals(field.isnull())
    with dask.config.set(scheduler=lambda *a, **k: pytest.fail("it was computed")):
        lazy = climate.anomalies(field.chunk(time=500, lat=1), detrend=True)
    xr.testing.assert_allclose(lazy, found, atol=1e-7)


def test_eofs_match_the_eofs_package(shared):
    z = tr.read(shared / "data/hgt_djf.nc")
    found = climate.eofs(z, 4)
    weights = np.sqrt(np.cos(np.deg2rad(z.latitude.values.astype(float))).clip(0))[:, None]
    solver = Eof(z.values[:, 0], weights=weights)
    signs = np.sign((solver.eofs(neofs=4) * found.patterns.values).sum(axis=(1, 2)))
    np.testing.assert_allclose(found.patterns, signs[:, None, None] * solver.eofs(neofs=4), atol=1e-9)
    np.testing.assert_allclose(found.pcs, signs * solver.pcs(npcs=4), atol=1e-6)
    np.testing.assert_allclose(found.variance_fraction, solver.varianceFraction(4))
    xr.testing.assert_allclose(found.project(z.chunk(time=9)), found.pcs)
    xr.testing.assert_allclose(tr.bifiltration(z, eofs=4).patterns, found.patterns)


@pytest.mark.parametrize("exact", [0, 10_000])
def test_a_field_too_large_to_load_gives_the_same_eofs(shared, monkeypatch, exact):
    z = tr.read(shared / "data/hgt_djf.nc")
    want = climate.eofs(z, 3)
    monkeypatch.setattr("toporegimes._data.eofs._IN_MEMORY", 0)
    monkeypatch.setattr("toporegimes._data.eofs._EXACT", exact)
    found = climate.eofs(z.chunk(time=20), 3)
    xr.testing.assert_allclose(found.patterns, want.patterns, atol=1e-5)
    xr.testing.assert_allclose(found.variance_fraction, want.variance_fraction, atol=1e-5)


def wind(centres, days):
    lat = xr.DataArray(np.arange(80.0, 9, -1), dims="lat")
    jet = 10 * np.exp(-(((lat - xr.DataArray(centres, dims="time")) / 8) ** 2))
    easterly = -30 * np.exp(-(((lat - 18) / 2) ** 2))
    return (jet + easterly).assign_coords(time=days, lat=lat).expand_dims(lon=[300.0, 330], plev=[85000.0])


@pytest.mark.parametrize("method", ["woollings", "parker"])
def test_the_jet_is_found_and_not_smoothed_across_a_gap(method):
    days = pd.date_range("2000-01-01", periods=40).append(pd.date_range("2001-01-01", periods=40))
    u = wind([40] * 40 + [60] * 40, days)
    jet = climate.jet_latitude(u.chunk(time=10), method=method)
    assert jet.latitude.chunks
    assert jet.latitude.values.tolist() == [40] * 40 + [60] * 40
    np.testing.assert_allclose(jet.speed, 10)
    assert climate.jet_latitude(-abs(u), method=method).latitude.isnull().all()


def test_the_filters_pass_slow_changes_and_stop_fast_ones():
    days = pd.date_range("2000-01-01", periods=300)
    slow, fast = (np.sin(2 * np.pi * np.arange(300) / period) for period in (40, 4.5))
    u = wind([50] * 300, days) * xr.DataArray(1 + 0.2 * slow + 0.2 * fast, dims="time")
    np.testing.assert_allclose(climate.jet_latitude(u).speed[30:-30], 10 + 2 * slow[30:-30], atol=0.03)
    running = pd.Series(10 + 2 * slow + 2 * fast).rolling(9, center=True).mean()
    np.testing.assert_allclose(climate.jet_latitude(u, method="parker").speed[4:-4], running[4:-4])


def test_the_jet_in_a_model_file(shared):
    u = tr.read(shared / "data/ua_day_UKESM1.nc")
    box = u.sel(plev=85000, lat=slice(15, 75)).where((u.lon >= 300) | (u.lon == 0), drop=True)
    profile = box.astype(float).mean("lon").mean("time")  # five days lie within one running mean
    jet = climate.jet_latitude(u, method="parker")
    assert (jet.latitude == profile.idxmax()).all()
    np.testing.assert_allclose(jet.speed, float(profile.max()))
    with pytest.raises(ValueError, match="850, 700"):
        climate.level(u, 123)
