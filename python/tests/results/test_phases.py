"""A verdict's loops have phases, periods and composites."""

import json
import pickle
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
import xarray as xr
from cycles import agreement, curve, flow, steps, winding

import toporegimes as tr


def words(r):
    return " ".join(str(r).split())


@pytest.fixture(scope="module")
def ring():
    x, angle = flow(600, 23.7, np.random.default_rng(0))
    x = pd.DataFrame(x, pd.date_range("2000-01-01", periods=600), ["a", "b"])
    x.iloc[[7, 300]] = np.nan
    return x, angle, tr.find_regimes(x)


@pytest.mark.parametrize("name", ["ring", "ellipse"])
@pytest.mark.parametrize("bunching", [0, 0.5])
def test_the_phase_of_unordered_rows_is_true_and_has_no_period(name, bunching):
    rng = np.random.default_rng(1)
    angle = rng.uniform(0, 2 * np.pi, 1500)
    angle += bunching * np.sin(angle)
    r = tr.find_regimes(curve(name, angle, rng))
    assert len(r.loops) == 1
    assert agreement(r.phase(), angle) >= 0.98
    assert np.isnan([r.loops[0].period, r.loops[0].turns, *r.loops[0].period_interval]).all()
    assert "The flow does not go round the loop, so it has no period" in words(r)
    assert json.loads(json.dumps(r.to_dict(), allow_nan=False))["loops"][0]["period"] is None


@pytest.mark.parametrize("name", ["trefoil", "bent"])
def test_a_knotted_or_bent_cycle_has_its_true_phase_and_period(name):
    x, angle = flow(600, 31.3, np.random.default_rng(1), name)
    r = tr.find_regimes(x)
    assert agreement(r.phase(), angle) >= 0.98
    assert [loop.period for loop in r.loops] == pytest.approx([31.3], rel=0.01)


def test_the_two_longest_loops_of_a_torus_have_independent_phases():
    rng = np.random.default_rng(1)
    u, v = rng.uniform(0, 2 * np.pi, (2, 1200))
    r = tr.find_regimes(np.c_[curve("ring", u, rng, 0.05), curve("ring", v, rng, 0.05)])
    assert agreement(r.phase(0), r.phase(1)) < 0.1
    for loop in (0, 1):  # each is a true coordinate of the torus
        assert max(agreement(r.phase(loop), j * u + k * v) for j in range(3) for k in range(-2, 3)) >= 0.98


def test_the_phase_is_labelled_and_starts_where_the_first_column_peaks(ring):
    x, angle, r = ring
    phase, (loop,) = r.phase(), r.loops
    assert phase.index.equals(x.index)
    assert phase.isna().equals(x["a"].isna())
    assert 0 <= phase.min() < phase.max() < 2 * np.pi
    assert np.cos(phase - angle).mean() > 0.98
    assert loop.period_interval[0] < 23.7 < loop.period_interval[1] < loop.period_interval[0] + 1
    assert loop.turns * loop.period == pytest.approx(599 - 4)  # a missing row breaks two steps
    assert "with a period of 23.7 days" in words(r)
    assert not r.row_phase().flags.writeable


@pytest.mark.parametrize("sense", [1, -1])
def test_the_cycle_is_in_the_direction_of_travel(sense):
    x, angle = flow(600, sense * 23.7, np.random.default_rng(2))
    r = tr.find_regimes(x)
    assert winding(angle, r.loops[0].cycle) == sense
    assert winding(r.phase(), r.loops[0].cycle) == 1
    assert steps(r.phase()).mean() == pytest.approx(1 / 23.7, rel=0.01)


def test_a_loop_has_a_phase_beside_components():
    rng = np.random.default_rng(3)
    x, angle = flow(1500, 31.3, rng)
    x = np.c_[rng.normal(size=(1500, 3)), x, rng.normal(size=1500) + 6 * rng.integers(2, size=1500)]
    r = tr.find_regimes(x)
    assert (len(r.components), len(r.loops)) == (2, 1)
    assert agreement(r.phase(), angle) >= 0.98
    assert np.array_equal(r.predict_phase(x), r.phase())
    assert r.plot_phase().collections[0].get_offsets().shape == (1500, 2)


def test_no_turn_is_counted_between_members():
    rng = np.random.default_rng(4)
    angle = 2 * np.pi * (np.arange(30) / 40 + rng.random((40, 1)))
    x = xr.DataArray(curve("ring", angle.ravel(), rng).reshape(40, 30, 2), dims=("member", "time", "x"))
    r = tr.find_regimes(x)
    assert r.phase().dims == ("member", "time")
    assert r.loops[0].turns == pytest.approx(40 * 29 / 40, rel=0.02)


@pytest.mark.parametrize(
    ("step", "calendar", "period", "says", "forced"),
    [
        ("MS", "standard", 12, "12.0 months", "seasonal"),
        ("5D", "360_day", 72, "360 days", "seasonal"),
        ("h", "standard", 24, "24.0 hours", "daily"),
        ("MS", "noleap", 14.3, "14.3 months", None),
        ("6h", "standard", 18.4, "4.60 days", None),
        ("YS", "noleap", 11.3, "11.3 years", None),
    ],
)
def test_the_period_is_in_the_data_s_units_and_a_forced_one_is_named(step, calendar, period, says, forced):
    rng, time = np.random.default_rng(5), xr.date_range("1900", periods=1200, freq=step, calendar=calendar)
    angle = 2 * np.pi * np.arange(1200) / period + rng.normal(0, 0.2, 1200)
    r = tr.find_regimes(xr.DataArray(curve("ring", angle, rng), {"time": time}, ("time", "x")))
    (loop,) = r.to_dict()["loops"]
    assert (loop["period"], loop["period_unit"]) == (
        pytest.approx(float(says.split()[0]), 0.01),
        says.split()[1],
    )
    assert loop["forced"] == forced
    assert f" {says.split()[1]} (95 % interval: " in words(r)
    assert loop["period_interval"][0] < float(says.split()[0]) < loop["period_interval"][1]
    assert (f"That is the {forced} cycle" in words(r)) == bool(forced)
    assert len(r.plot_phase_series().collections[0].get_offsets()) == 1200


def test_new_data_takes_the_same_phase(ring):
    x, _, r = ring
    assert r.predict_phase(x[["b", "a"]]).equals(r.phase())
    assert r.predict_phase([[1, 0], [0, 1], [np.nan, 0]])[1:] == pytest.approx(
        [np.pi / 2, np.nan], abs=0.1, nan_ok=True
    )


def test_a_composite_is_the_mean_over_each_part_of_the_phase(ring):
    x, _, r = ring
    parts = np.round(r.phase() / (np.pi / 3)) % 6
    composite = r.phase_composite(x, bins=6)
    assert composite["phase"].values == pytest.approx(np.arange(6) * np.pi / 3)
    assert composite.values == pytest.approx(x.groupby(parts).mean().values)
    assert composite["rows"].values.tolist() == parts.value_counts().sort_index().tolist()
    assert r.phase_composite(bins=6).values == pytest.approx(composite.values - x.mean().values)
    assert [len(ax.patches) for ax in r.plot_phase_composites(bins=6)] == [6, 6]


def test_phases_are_saved(ring):
    x, _, r = ring
    r.to_netcdf("r.nc")
    for again in (tr.open("r.nc"), pickle.loads(pickle.dumps(r))):
        assert again.phase().equals(r.phase())
        assert again.predict_phase(x).equals(r.phase())
        assert again.to_dict() == r.to_dict()
    assert np.array_equal(xr.load_dataset("r.nc")["phase_0"], r.phase(), equal_nan=True)


def test_format_1_gains_phases():
    r = tr.open(Path(__file__).parents[1] / "export/format1.nc")
    assert abs(winding(r.phase(), r.loops[0].cycle)) == 1
    assert int(r.phase().isnull().sum()) == r.missing == 1


def test_a_loop_that_is_not_there_is_refused(ring):
    for loop in (1, -1):
        with pytest.raises(ValueError, match=f"there is no loop {loop}; choose from 0 to 0"):
            ring[2].phase(loop)
    with pytest.raises(ValueError, match="bins is 1"):
        ring[2].phase_composite(bins=1)
    with pytest.raises(ValueError, match="this result has no loop"):
        tr.find_regimes(tr.systems.gaussian(200), surrogates=19).plot_phase()


def test_each_wing_of_lorenz_63_gains_a_turn_for_its_own_circuits_alone():
    x = tr.systems.lorenz63(5000)
    r, z = tr.find_regimes(x), x.values[:, 2]
    peaks = np.flatnonzero((z[1:-1] > z[:-2]) & (z[1:-1] >= z[2:])) + 1
    sides, wings = np.sign(x.values[peaks, 0]), []
    for k, loop in enumerate(r.loops):
        wings.append(wing := np.sign(x.values[loop.cycle, 0].mean()))
        gains = np.diff(np.append(0, np.cumsum(steps(r.phase(k))))[peaks])
        assert loop.turns == pytest.approx(np.sum(sides == wing), rel=0.05)
        assert gains[(sides[1:] == wing) & (sides[:-1] == wing)].mean() == pytest.approx(1, abs=0.05)
        assert gains[(sides[1:] != wing) & (sides[:-1] != wing)].mean() == pytest.approx(0, abs=0.05)
    assert sorted(wings) == [-1, 1]


def test_the_qbo_s_westerlies_descend(shared):
    u = tr.datasets.qbo(shared / "data")
    r = tr.find_regimes(u)
    assert len(r.loops) == 1
    assert 27 < r.loops[0].period < 29
    composite = r.phase_composite(u).sortby("pressure")
    assert len(r.plot_phase_composites(u)) == 8
    peaks = np.angle((composite * np.exp(1j * composite["phase"])).sum("phase"))
    assert (steps(peaks) > 0).all()


@pytest.mark.parametrize(("lags", "step"), [(2, 7), (3, 7), (4, 4)])
def test_one_level_of_the_qbo_has_the_same_period(shared, lags, step):
    r = tr.find_regimes(tr.embed(tr.datasets.qbo(shared / "data").sel(pressure=30), lags, step))
    assert len(r.loops) == 1
    assert 27 < r.loops[0].period < 29
