"""`eofs=` and `climate.eofs` are one routine, whatever the data's shape."""

import numpy as np
import pytest
import xarray as xr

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
