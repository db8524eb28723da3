"""Several variables in one Dataset."""

import numpy as np
import pytest
import xarray as xr
from fields import heights

import toporegimes as tr
from toporegimes import climate


def joint(n=1500, seed=0):
    """Two fields and an index, and two states that lie across the diagonal of the fields' amplitudes.

    Each amplitude alone has one peak: what the states share is far wider than their distance.
    """
    rng, time = np.random.default_rng(seed), xr.date_range("2000-01-01", periods=n)
    states = np.cumsum(rng.random(n) < 0.1) % 2
    shared, apart = 4 * rng.normal(size=n), 2 * states - 1 + 0.25 * rng.normal(size=n)

    def field(amplitude, units, **grid):
        y, x = np.meshgrid(*(np.linspace(0.3, 2.8, len(axis)) for axis in grid.values()), indexing="ij")
        values = np.multiply.outer(amplitude, np.sin(y) * np.cos(x)) + rng.normal(0, 0.1, (n, *y.shape))
        return xr.DataArray(values, {"time": time, **grid}, attrs={"units": units})

    z = field(shared + apart, "m", lat=np.arange(20.0, 81, 10), lon=np.arange(-80.0, 41, 20))
    p = field(shared - apart, "hPa", lat2=np.arange(25.0, 80, 18), lon2=np.arange(-70.0, 41, 35))
    index = xr.DataArray(shared + rng.normal(size=n), {"time": time})
    return xr.Dataset({"z": z, "p": p, "index": index}), states


def rescaled(data, **factors):
    return data.assign(
        {name: data[name].copy(data=(data[name].values + 7) * f) for name, f in factors.items()}
    )


def agreement(labels, states):
    return max(np.mean(labels == states), np.mean(labels == 1 - states))


@pytest.fixture(scope="module")
def data():
    return joint()[0]


@pytest.fixture(scope="module")
def fitted(data):
    return tr.kmeans(data, 3, eofs=3, surrogates=0, starts=3)


def test_regimes_of_two_variables_together_are_found_in_any_units():
    data, states = joint()
    for name in "zp":
        assert not tr.find_regimes(data[name], eofs=2, surrogates=19).significant
    for factor in (1, 1e-9, 1e6):
        r = tr.find_regimes(rescaled(data[["z", "p"]], p=factor), eofs=2, surrogates=19)
        assert r.count == 2
        assert agreement(r.labels.values, states) > 0.99
    assert "49 grid cells of z and 16 grid cells of p" in " ".join(repr(r).split())
    assert set(r.patterns) == set(r.composite()) == {"z", "p"}
    xr.testing.assert_identical(tr.open(r.to_dataset()).composite(), r.composite())


@pytest.mark.parametrize("lazy", [False, True])
def test_combined_eofs_are_those_of_the_standardised_variables(data, lazy, monkeypatch):
    monkeypatch.setattr("toporegimes._data.eofs._IN_MEMORY", 0)
    weighted = [data.z * np.cos(np.deg2rad(data.lat)) ** 0.5, data.p * np.cos(np.deg2rad(data.lat2)) ** 0.5]
    blocks = [(v - v.mean("time")).values.reshape(len(v), -1) for v in [*weighted, data["index"]]]
    matrix = np.hstack([block / block.var(axis=0).sum() ** 0.5 for block in blocks])
    _, strengths, vectors = np.linalg.svd(matrix, False)
    given = rescaled(data, z=1e-200, p=1e200)
    found = climate.eofs(given.assign(z=given.z.chunk(time=400, lat=3)) if lazy else given, 3)
    patterns = np.hstack([v.values.reshape(3, -1) for v in found.patterns.values()])
    np.testing.assert_allclose(abs(patterns @ vectors[:3].T), np.eye(3), atol=1e-9)
    np.testing.assert_allclose(found.variance_fraction, strengths[:3] ** 2 / (strengths**2).sum())
    np.testing.assert_allclose(found.pcs, matrix @ patterns.T, atol=1e-9)
    xr.testing.assert_allclose(found.project(given), found.pcs)
    assert [v.dims for v in found.patterns.values()] == [
        ("mode", "lat", "lon"),
        ("mode", "lat2", "lon2"),
        ("mode",),
    ]


def test_grids_may_be_padded_to_their_union(data):
    padded = xr.merge([data.z, data.p.rename(lat2="lat", lon2="lon")], join="outer")
    np.testing.assert_allclose(climate.eofs(padded, 2).pcs, climate.eofs(data[["z", "p"]], 2).pcs, atol=1e-9)


def test_a_gappy_index_costs_rows_and_is_not_dropped(data):
    found = climate.eofs(data.assign(index=data["index"][500:]), 2)
    assert found.pcs[:500].isnull().all()
    np.testing.assert_allclose(
        found.pcs[500:], climate.eofs(data.isel(time=slice(500, None)), 2).pcs, atol=1e-9
    )


@pytest.mark.parametrize(("index", "cause"), [(1.0, "index is constant"), (np.nan, "index has no values")])
def test_a_useless_variable_is_named(data, index, cause):
    with pytest.raises(ValueError, match=cause):
        climate.eofs(data.assign(index=xr.full_like(data["index"], index)), 2)


def test_composites_and_their_test_are_each_variables_own(data, fitted):
    means, tested, rebuilt = fitted.composite(data), fitted.composite_test(data), fitted.composite()
    for name, variable in data.items():
        xr.testing.assert_allclose(
            means[name], variable.groupby(fitted.labels).mean().assign_coords(rows=means.rows)
        )
        xr.testing.assert_equal(
            tested[f"{name}_p_value"], fitted.composite_test(variable).p_value.assign_coords(rows=means.rows)
        )
        np.testing.assert_allclose(rebuilt[name], means[name] - variable.mean("time"), atol=0.05)
    assert (means.p.units, rebuilt.p.units) == ("hPa", "hPa")


def test_new_data_is_matched_by_variable_cell_and_unit(data, fitted):
    new = data[["index", "p", "z"]].isel(lat=slice(None, None, -1)).assign(extra=data.z)
    new["p"] = (100 * new.p).assign_attrs(units="Pa")
    xr.testing.assert_equal(fitted.predict(new), fitted.labels)
    with pytest.raises(ValueError, match="lacks p, index"):
        fitted.predict(data.z)
    alone = tr.kmeans(data.p, 2, eofs=2, surrogates=0, starts=1)
    xr.testing.assert_equal(alone.predict(data), alone.labels)


@pytest.mark.parametrize("eofs", [None, 3])
def test_neither_kmeans_nor_compare_depends_on_units(data, eofs):
    p, q = (
        tr.kmeans(d, 3, eofs=eofs, surrogates=0, starts=3) for d in (data, rescaled(data, p=1e5, index=1e-4))
    )
    xr.testing.assert_equal(p.labels, q.labels)
    np.testing.assert_allclose(tr.compare(p, q).correlation, 1)


def test_a_saved_result_reopens_whole(data, fitted, tmp_path):
    fitted.to_netcdf(tmp_path / "p.nc")
    again = tr.open(tmp_path / "p.nc")
    xr.testing.assert_identical(again.patterns, fitted.patterns)
    xr.testing.assert_identical(again.composite(), fitted.composite())
    xr.testing.assert_equal(again.predict(data), fitted.labels)


def test_pcs_and_an_index(data):
    mixed = xr.Dataset({"pcs": climate.eofs(data.z, 2).pcs, "index": data["index"]})
    b = tr.bifiltration(mixed, thresholds=10)
    assert b.projection.axes() == ("pcs mode 1", "pcs mode 2", "index")
    np.testing.assert_allclose(
        b.points, tr.bifiltration(np.column_stack([*mixed.values()]), thresholds=10).points
    )
    with pytest.raises(ValueError, match=r"\(index\) is constant"):
        tr.bifiltration(mixed.assign(index=0 * mixed["index"]))
    assert tr.bifiltration(mixed, eofs=2, thresholds=10).patterns.pcs.dims == ("mode", "data_mode")


def test_an_index_serves_every_member(data):
    members = xr.concat([data.z, 2 * data.z], "member").assign_coords(member=["a", "b"])
    ensemble = xr.Dataset({"index": data["index"], "z": members})
    found = climate.eofs(ensemble, 2).pcs
    xr.testing.assert_allclose(
        found, climate.eofs(ensemble.assign(index=data["index"].broadcast_like(members.member)), 2).pcs
    )
    p = tr.kmeans(ensemble, 2, eofs=2, surrogates=0, starts=1)
    np.testing.assert_allclose(
        p.composite(ensemble)["index"], p.composite()["index"] + data["index"].mean(), atol=0.1
    )


def test_each_variable_is_prepared_on_its_own_grid(data):
    def prepared(field):
        return climate.anomalies(climate.season(climate.sector(field, lat=(35, 70), lon=(300, 20)), "DJF"))

    for name in "zp":
        xr.testing.assert_identical(prepared(data)[name], prepared(data[name]))


def test_a_models_log_is_no_index():
    z = heights(100)
    found = climate.eofs(xr.Dataset({"z": z, "co2vmr": ("time", np.linspace(3e-4, 4e-4, 100))}), 2)
    xr.testing.assert_identical(found.patterns, climate.eofs(z, 2).patterns)
    assert "co2vmr" in found.pcs.left_out
