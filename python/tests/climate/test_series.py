"""Filtering, and regressing out."""

import numpy as np
import pandas as pd
import pytest
import xarray as xr
from clouds import winters

from toporegimes import climate


@pytest.mark.parametrize(("step", "calendar"), [("1D", "standard"), ("6h", "360_day")])
def test_lowpass_keeps_slow_waves_halves_the_cut_off_and_removes_fast_ones(step, calendar):
    time = xr.date_range("2000-01-01", periods=1200, freq=step, calendar=calendar)
    days = np.arange(1200) * (pd.Timedelta(step) / pd.Timedelta("1D"))
    waves = xr.DataArray(np.cos(2 * np.pi * days[:, None] / [30, 10, 5]), {"time": time}, ("time", "wave"))
    np.testing.assert_allclose(climate.lowpass(waves)[200:-200], (waves * [1, 0.5, 0])[200:-200], atol=0.02)


def test_lowpass_never_reaches_across_a_gap_or_a_member():
    time = winters(3, "noleap")
    steps = xr.DataArray(
        np.arange(6, dtype="f4").repeat(90).reshape(2, -1),
        {"time": time},
        ("member", "time"),
        "z",
        {"units": "m"},
    )
    steps[0, 40:44] = np.nan
    for field in (steps, steps.T, steps.chunk(time=50)):
        smooth = climate.lowpass(field)
        assert (smooth.dtype, smooth.units, bool(smooth.chunks)) == (steps.dtype, "m", bool(field.chunks))
        xr.testing.assert_allclose(smooth, field, atol=1e-5)
    both = xr.Dataset({"z": steps, "index": steps[1].drop_attrs(), "mask": ("x", [1, 0])})
    xr.testing.assert_allclose(climate.lowpass(both), both, atol=1e-5)
    with pytest.raises(ValueError, match="two of the data's steps"):
        climate.lowpass(steps, days=2)
    with pytest.raises(ValueError, match="sort the data"):
        climate.lowpass(steps[:, ::-1])


def residuals(y, *indices):
    design = np.column_stack([np.ones(len(y)), *indices])
    good = ~np.isnan(design.sum(axis=1) + y)
    return y - design @ np.linalg.lstsq(design[good], y[good], rcond=None)[0] + y[good].mean()


def test_regress_out_matches_times_and_fits_what_is_present(monkeypatch):
    monkeypatch.setattr(climate._series, "_PIECE", 700)
    rng, days = np.random.default_rng(0), pd.date_range("2000-01-01", periods=200)
    index = pd.DataFrame(rng.normal(size=(200, 2)) * [1, 1e9], days + pd.Timedelta(hours=9), ["a", "b"])
    index.iloc[60, 0] = np.nan
    values = 50 + rng.normal(size=(2, 150, 3)) + index.b.values[50:, None] / 1e9
    values[0, :40, 1], values[:, :, 2] = np.nan, np.nan
    field = xr.DataArray(values, {"time": days[50:]}, ("member", "time", "x"), attrs={"units": "m"})
    want = field.copy()
    want[:, :, :2] = np.apply_along_axis(residuals, 1, values[:, :, :2], *index.values[50:].T)
    for data in (field, field.chunk(time=40), field.transpose("x", "time", "member")):
        left = climate.regress_out(data, index)
        xr.testing.assert_allclose(left, want.transpose(*data.dims))
        assert (left.units, bool(left.chunks)) == ("m", bool(data.chunks))
    xr.testing.assert_allclose(climate.regress_out(field.to_dataset(name="z"), index).z, want)
    with pytest.raises(ValueError, match="the data's time matches none in the index"):
        climate.regress_out(field, index[:50])


def test_regress_out_returns_the_kind_that_it_was_given():
    x, index = np.random.default_rng(1).normal(size=(2, 50))
    want = residuals(x, index)
    table = pd.DataFrame({"date": pd.date_range("2000-01-01", periods=50), "x": x})
    pd.testing.assert_frame_equal(climate.regress_out(table, index), table.assign(x=want))
    pd.testing.assert_series_equal(climate.regress_out(table.x, index), pd.Series(want, name="x"))
    np.testing.assert_allclose(climate.regress_out(x, np.column_stack([index, 2 * index, 0 * index])), want)
