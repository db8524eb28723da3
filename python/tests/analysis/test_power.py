"""The verdict finds what is there, once, and labels it rightly."""

import families
import numpy as np
import pandas as pd
import pytest

import toporegimes as tr


def is_right(r, planted, share):
    if (len(r.components), len(r.loops)) != (planted.components, planted.loops):
        return False
    if planted.states is None:
        return True
    return pd.crosstab(r.labels, planted.states).max().sum() > share * len(r.labels)


@pytest.mark.parametrize("name", ["two, 4 apart, red", "three, 4 apart", "four, 4 apart", "ring of radius 3"])
def test_a_signal_that_is_hidden_in_twenty_columns_is_found(name):
    right = 0
    for seed in range(4):
        rng = np.random.default_rng([2, seed])
        planted = families.mixed(rng, families.SIGNALS[name](rng, 1000, 20), hidden=True)
        right += is_right(tr.find_regimes(planted.x, surrogates=19), planted, 0.9)
    assert right >= 3


@pytest.mark.parametrize("name", families.OTHER_SIGNALS)
def test_other_signals_are_found(name):
    family, columns = families.OTHER_SIGNALS[name]
    drawn = [family(np.random.default_rng([2, seed]), 1000, columns) for seed in range(4)]
    assert sum(is_right(tr.find_regimes(p.x, surrogates=19), p, 0.95) for p in drawn) >= 3


def test_the_headline_names_no_one_view_where_several_were_needed():
    r = tr.find_regimes(families.corners(np.random.default_rng(0), 1000, 3, apart=8).x, surrogates=19)
    assert str(r).startswith("Regimes found: 8 separate components, in several views.")


def test_new_rows_are_labelled_in_the_view():
    rng = np.random.default_rng(0)
    planted = families.mixed(rng, families.peaks(rng, 3000, 20, count=2, apart=6), hidden=True)
    r = tr.find_regimes(planted.x[:1000], surrogates=19)
    assert r.components[0].view.shape == (1, 20)
    assert np.array_equal(r.predict(planted.x[:1000]), r.labels)
    assert pd.crosstab(r.predict(planted.x[1000:]), planted.states[1000:]).max().sum() > 0.98 * 2000


def test_two_close_regimes_are_told_apart_beside_a_far_one():
    rng = np.random.default_rng(0)
    states = rng.integers(3, size=1500)
    x = np.array([0, 6, 200])[states] + rng.normal(size=1500)
    assert is_right(tr.find_regimes(x, surrogates=19), families.Planted(x, 3, 0, states), 0.98)


def test_one_wild_value_does_not_set_a_columns_scale():
    x = np.random.default_rng(0).normal(size=(500, 2))
    clean = np.delete(x, 250, axis=0).std(axis=0)[0]
    assert tr.bifiltration(families.with_value(x, -999)).projection.scale[0] == pytest.approx(clean)


@pytest.mark.parametrize("noise", [0, 7])
def test_jetlat_has_three_jets(jetlat, noise):
    x = pd.DataFrame(families.noise(np.random.default_rng(0), len(jetlat), noise, 0.9)).add_prefix("noise ")
    x[["jet_latitude", "pc1", "pc2"]] = jetlat.values
    r = tr.find_regimes(x)
    assert str(r).startswith("Regimes found: 3 separate components, along jet_latitude.")
    assert [x.jet_latitude[c.members].median() for c in r.components] == pytest.approx([46, 57, 36], abs=1)
    assert min(c.size for c in r.components) > 1500


@pytest.mark.parametrize("views", [True, False])
def test_the_labels_of_one_column_are_intervals(shared, views):
    latitude = pd.read_csv(shared / "data/ERA20C_indices.csv").jet_lat
    r = tr.find_regimes(latitude, views=views, surrogates=99 if views else 19)
    by_value = pd.DataFrame({"label": r.labels, "core": r.core}).groupby(latitude)
    assert (by_value.nunique() == 1).all(axis=None)  # so no tie is broken by the order in time
    labels = by_value.first().label
    assert labels[labels.diff() != 0].tolist() == [2, 0, 1]
    assert labels[[25, 32.5, 45, 60, 75]].tolist() == [2, 2, 0, 1, 1]


def test_the_qbo_is_one_loop(shared):
    winds = tr.read(shared / "data/qbo_radiosonde.nc", variable="u").sel(
        pressure=[70, 50, 40, 30, 20, 15, 10]
    )
    r = tr.find_regimes(winds)
    assert (len(r.components), len(r.loops)) == (0, 1)


def test_the_leading_component_is_a_view_among_many():
    rng = np.random.default_rng(0)
    planted = families.peaks(rng, 150, 40, count=2, apart=8)
    assert is_right(tr.find_regimes(planted.x, eofs=30, density=tr.DTM(20), surrogates=19), planted, 0.98)


@pytest.mark.parametrize("lumps", [0.3, 0.5, 0.7])
def test_a_lumpy_ring_is_never_lost(lumps):
    rng = np.random.default_rng(0)
    turns = rng.random(1200)
    x = 4 * families.circle(turns + lumps * np.sin(6 * np.pi * turns) / (6 * np.pi)) + rng.normal(
        size=(1200, 2)
    )
    assert tr.find_regimes(x, alpha=0.01).significant
