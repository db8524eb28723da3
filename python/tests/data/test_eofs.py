"""`eofs=` and `climate.eofs` are one routine, whatever the data's shape."""

from concurrent.futures import ThreadPoolExecutor
from functools import partial

import dask
import numpy as np
import pytest
import xarray as xr
from distributed import Client
from threadpoolctl import threadpool_info, threadpool_limits

import toporegimes as tr


@pytest.mark.parametrize(("times", "width"), [(500, 5), (500, 400), (500, 401), (60, 401)])
def test_a_zonal_field_is_weighted_at_any_width(times, width):
    lat = np.linspace(0, 85, width)
    values = np.random.default_rng(0).normal(size=(times, width))
    field = xr.DataArray(values, {"lat": lat}, ("time", "lat"))
    _, strengths, vectors = np.linalg.svd(
        (values - values.mean(axis=0)) * np.cos(np.deg2rad(lat)) ** 0.5, False
    )
    found = tr.climate.eofs(field, 3)
    np.testing.assert_allclose(abs(found.patterns.values @ vectors[:3].T), np.eye(3), atol=1e-9)
    np.testing.assert_allclose(found.variance_fraction, strengths[:3] ** 2 / (strengths**2).sum())
    xr.testing.assert_identical(tr.bifiltration(field, eofs=3, thresholds=10).patterns, found.patterns)


def test_equal_rows_get_equal_scores():
    rows = np.random.default_rng(0).normal(size=(7, 33))
    assert len(np.unique(tr.climate.eofs(np.tile(rows, (41, 1)), 5).pcs, axis=0)) == 7


def planted(strengths, rows=500, columns=720, noise=1.0):
    """A float32 field far from zero, with modes of given strengths over a flat floor of noise."""
    rng = np.random.default_rng(0)
    patterns = np.linalg.qr(rng.normal(size=(columns, len(strengths))))[0]
    values = (rng.normal(size=(rows, len(strengths))) * strengths) @ patterns.T
    values = 5500 + values + noise * rng.normal(size=values.shape)
    coords = {"time": xr.date_range("2000", periods=rows), "lat": np.linspace(0, 80, columns // 20)}
    return xr.DataArray(values.astype(np.float32).reshape(rows, -1, 20), coords, ("time", "lat", "lon"))


def by_svd(field):
    """The patterns and the variance fractions of a field's complete cells."""
    matrix = field.astype(float) - field.astype(float).mean("time")
    matrix = (matrix * np.cos(np.deg2rad(field.lat)) ** 0.5).values.reshape(len(field), -1)
    matrix = np.nan_to_num(matrix) / np.nanmax(np.abs(matrix))
    _, strengths, vectors = np.linalg.svd(matrix, False)
    return vectors, strengths**2 / (strengths**2).sum()


def matches(found, vectors):
    patterns = found.patterns.fillna(0).values.reshape(len(found.patterns), -1)
    return np.abs((patterns * vectors[: len(patterns)]).sum(axis=1))


@pytest.fixture
def large(monkeypatch):
    """Treat small fields as large ones are."""
    for name, value in {
        "eofs._EXACT": 0,
        "eofs._IN_MEMORY": 0,
        "slabs._IN_CACHE": 0,
        "slabs._READ": 9000,
    }.items():
        monkeypatch.setattr(f"toporegimes._data.{name}", value)


STORED = {"memory": None, "maps": {"time": 10}, "tiles": {"lat": 4, "lon": 5, "time": 300}}
SPECTRA = {
    "falling": 100 * np.arange(1, 200) ** -0.75,
    "steep": 30 * 5.0 ** np.arange(5)[::-1],
    "just above the noise": [50, 30, 10, 3, 2],
}


def stored(field, how):
    return field.chunk(STORED[how]) if STORED[how] else field


@pytest.mark.parametrize("how", STORED)
@pytest.mark.parametrize("spectrum", SPECTRA)
def test_a_large_field_gets_the_exact_patterns(large, spectrum, how):
    field = planted(SPECTRA[spectrum])
    found, (vectors, shares) = tr.climate.eofs(stored(field, how), 5), by_svd(field)
    assert matches(found, vectors).min() > 0.9999
    np.testing.assert_allclose(found.variance_fraction, shares[:5], rtol=1e-3)
    np.testing.assert_allclose(
        found.project(stored(field, how)), found.pcs, atol=1e-5 * float(found.pcs.max())
    )


@pytest.mark.parametrize("how", STORED)
@pytest.mark.parametrize("unit", [1e-30, 1, 1e30])
def test_a_large_field_may_have_masks_gaps_and_any_units(large, how, unit):
    field = planted(SPECTRA["falling"], rows=800) * np.float32(unit)
    field[:, :3, :7], field[100:170], field[5, 20, 3] = np.nan, np.nan, np.nan
    left_out = [5, *range(100, 170)]
    found = tr.climate.eofs(stored(field, how), 4)
    assert matches(found, by_svd(field.drop_isel(time=left_out))[0]).min() > 0.9999
    assert np.flatnonzero(found.pcs.isnull().any("mode")).tolist() == left_out
    assert found.patterns.isnull().sum() == 4 * 21


@pytest.mark.parametrize("how", STORED)
def test_a_large_field_of_few_patterns_says_how_many(large, how):
    maps = np.random.default_rng(0).integers(100, size=(3, 36, 20))
    field = planted([1]).copy(data=maps[np.arange(500) % 3].astype(np.float32))
    with pytest.raises(ValueError, match="from 1 to 2"):
        tr.climate.eofs(stored(field, how), 3)
    assert how != "memory" or len(np.unique(tr.climate.eofs(field, 2).pcs, axis=0)) == 3


@pytest.mark.parametrize("how", STORED)
def test_the_threads_do_not_change_the_result(large, how):
    field, found = stored(planted(SPECTRA["falling"]), how), []
    for threads in (1, 2):
        with threadpool_limits(threads, "blas"):
            found.append(tr.climate.eofs(field, 3).pcs)
            assert {pool["num_threads"] for pool in threadpool_info() if pool["user_api"] == "blas"} == {
                threads
            }
    xr.testing.assert_identical(*found)


@pytest.mark.parametrize("how", ["maps", "tiles"])
def test_anomalies_and_eofs_read_a_field_four_times(large, how):
    field, read = stored(planted(SPECTRA["falling"]), how), []
    counted = field.data.map_blocks(lambda block: read.append(block.size) or block, meta=field.data._meta)
    anomalies = tr.climate.anomalies(field.copy(data=counted))
    assert not read
    found = tr.climate.eofs(anomalies, 5)
    assert sum(read) == 4 * field.size
    anomalies.compute()  # the cycle is not fitted again
    assert sum(read) == 5 * field.size
    assert matches(found, by_svd(tr.climate.anomalies(field.compute()))[0]).min() > 0.9999


def test_lazy_anomalies_of_a_selection():
    def prepared(field):
        return tr.climate.anomalies(tr.climate.season(tr.climate.sector(field, lat=(20, 60)), "DJF"))

    field = planted(SPECTRA["falling"])
    xr.testing.assert_allclose(prepared(field.chunk(time=40, lat=7)), prepared(field), atol=1e-4)


def test_lazy_anomalies_work_under_any_scheduler(large):
    field = planted(SPECTRA["steep"])
    want = tr.climate.eofs(tr.climate.anomalies(field), 2)
    cluster = partial(Client, processes=False, n_workers=1, threads_per_worker=1, dashboard_address=None)
    with ThreadPoolExecutor(1) as pool:
        for scheduler in (partial(dask.config.set, scheduler=pool), cluster):
            with scheduler():
                found = tr.climate.eofs(tr.climate.anomalies(field.chunk(time=250).persist()), 2)
            xr.testing.assert_allclose(found.patterns, want.patterns, atol=1e-4)
