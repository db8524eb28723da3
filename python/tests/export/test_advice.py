"""The answer explains itself."""

import json

import families
import numpy as np
import pandas as pd
import pytest

import toporegimes as tr


def said(r):
    return " ".join(str(r).split())


@pytest.fixture(scope="module")
def faint():
    planted = families.peaks(np.random.default_rng(0), 1000, 2, count=2, apart=2.7)
    return tr.find_regimes(pd.DataFrame(planted.x, columns=["index <A>", "b"]))


def test_gaussian_noise_is_called_that():
    r = tr.find_regimes(families.noise(np.random.default_rng(0), 1000, 3, 0.5))
    assert r.gaussian_p > 0.05
    assert said(r).startswith("No regimes: not distinguishable from Gaussian noise")
    assert f"a dip of about {r.sensitivity:.0%}" in said(r)
    assert "least that" not in said(r)


@pytest.mark.parametrize("count", [3, 4, 10])
def test_the_heights_have_one_peak_but_are_not_gaussian(shared, count):
    r = tr.find_regimes(tr.read(shared / "data/era_pcs.nc")[:, :count], surrogates=19)
    assert said(r).startswith("No regimes: one peak, but not Gaussian (p = 0.05).")
    assert "p = 0.05 is the least that 19 surrogates allow" in said(r)
    assert "tr.kmeans" in said(r)


def test_a_near_miss_is_named_with_its_reason(faint):
    best = faint.candidates.iloc[0]
    assert (best.kind, best.significant) == ("component", False)
    assert "index <A>" in best["view"]
    assert 0.3 < best.share < 0.7
    assert f"a second peak {best['view']}" in said(faint)
    assert best.reason in said(faint)
    assert "index &lt;A&gt;" in faint._repr_html_()
    assert json.loads(json.dumps(faint.to_dict(), allow_nan=False))["candidates"][0]["p"] == best.p


def test_a_near_miss_can_be_made_a_partition(faint):
    p = tr.open(faint.near_miss(0).to_dataset())
    assert p.significant is False
    assert "NOT SIGNIFICANT" in str(p)
    assert p.occurrence().values[1] == pytest.approx(faint.candidates.share[0])
    assert np.array_equal(p.label_axes, faint.found.candidates[0].view)
    with pytest.raises(ValueError, match="choose from"):
        faint.near_miss(99)


def test_the_explanation_is_saved(faint):
    faint.to_netcdf("r.nc")
    r = tr.open("r.nc")
    assert (str(r), r.gaussian_p, r.sensitivity) == (str(faint), faint.gaussian_p, faint.sensitivity)
    assert r.candidates.equals(faint.candidates)


@pytest.mark.parametrize(("period", "turns"), [(100, None), (125, "8.0"), (330, "3.0")])
def test_a_cycle_needs_ten_turns(period, turns):
    r = tr.find_regimes(families.ring(np.random.default_rng(0), 1000, 2, radius=10, period=period).x)
    assert (len(r.components), len(r.loops)) == (0, turns is None)
    assert turns is None or f"goes round it only {turns} times" in said(r)


def test_the_full_space_counts_the_turns_too():
    x = families.ring(np.random.default_rng(0), 1000, 2, radius=10, period=1000 / 6).x
    r = tr.find_regimes(x, views=False, null="gaussian", surrogates=19)
    assert "goes round it only 6.0 times" in said(r)


def test_a_longer_or_whiter_record_is_more_sensitive():
    rng = np.random.default_rng(0)
    long, short, red = (
        tr.find_regimes(families.noise(rng, n, 2, memory), surrogates=19).sensitivity
        for n, memory in [(5000, 0), (500, 0), (500, 0.9)]
    )
    assert 0 < long < short < red <= 1


def test_point_masses_and_wild_values_are_named():
    rng = np.random.default_rng(0)
    table = pd.DataFrame({"rain": families.rain(rng, 1000, 1)[:, 0], "t": rng.normal(size=1000)})
    table.loc[7, "t"] = -999
    text = said(tr.find_regimes(table, surrogates=19))
    assert f"point masses (rain = 0 in {(table.rain == 0).sum()} rows)" in text
    assert "wild values (1 in t, such as -999)" in text
