import numpy as np
import pytest
from fields import heights

import toporegimes as tr


def test_levels_that_start_late_do_not_cost_half_the_record(shared):
    b = tr.bifiltration(tr.read(shared / "data/qbo_radiosonde.nc"), eofs=2, thresholds=50)
    assert b.missing <= 48
    b.to_netcdf("b.nc")
    assert "pressure 90, 80, 60, 45, 35, 25, 12 (often or always missing)" in str(tr.open("b.nc"))


@pytest.mark.parametrize("lazy", [False, True])
def test_a_gappy_cell_goes_but_a_rare_gap_costs_its_row(lazy, monkeypatch):
    z = heights()
    z[::3, 2, 2], z[4, 3, 3], z[7] = np.nan, np.nan, np.nan
    clean = z.copy()
    clean[:, 2, 2] = np.nan
    monkeypatch.setattr("toporegimes._data.eofs._IN_MEMORY", 0)
    found = tr.climate.eofs(z.chunk(time=100) if lazy else z, 2)
    assert np.flatnonzero(found.pcs.isnull().any("mode")).tolist() == [4, 7]
    np.testing.assert_allclose(found.pcs, tr.climate.eofs(clean, 2).pcs, atol=1e-7)
    assert found.pcs.left_out == "1 of 49 grid cells (often or always missing)"


def test_a_small_table_keeps_its_columns():
    x = np.random.default_rng(0).normal(size=(200, 3))
    x[:120, 1] = np.nan
    assert tr.bifiltration(x, thresholds=50).missing == 120
