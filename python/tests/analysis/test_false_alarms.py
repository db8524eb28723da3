"""The verdict invents nothing. bench/calibration.py measures the rates; these would catch a bad one."""

import families
import numpy as np
import pandas as pd
import pytest
import xarray as xr

import toporegimes as tr

# Of 80 draws, more than 9 alarm with a chance of 0.7 % at a true rate of 5 %, and of 97 % at a rate of 20 %.
DRAWS, MOST = 80, 9


def verdicts(family, draws, rows=1000, columns=2, **options):
    for seed in range(draws):
        x = family(np.random.default_rng([1, seed]), rows, columns)
        yield tr.find_regimes(getattr(x, "x", x), surrogates=19, seed=seed, workers=1, **options)


@pytest.mark.parametrize(("name", "columns"), [("red", 2), ("cube", 2), ("cube", 6), ("Student's t", 2)])
def test_noise_is_rarely_significant(name, columns):
    results = list(verdicts(families.NULLS[name], DRAWS, 500, columns))
    assert sum(r.significant for r in results) <= MOST
    assert all(r.significant or (r.labels == -1).all() for r in results)
    not_gaussian = sum(r.gaussian_p <= 0.05 for r in results)
    assert not_gaussian <= MOST if name == "red" else not_gaussian > DRAWS - MOST


def test_the_full_space_alone_is_rarely_significant():
    assert sum(r.significant for r in verdicts(families.NULLS["cube"], DRAWS, 300, views=False)) <= MOST


@pytest.mark.parametrize("views", [True, False])
def test_an_even_ring_has_no_components(views):
    results = list(verdicts(families.OTHER_SIGNALS["even ring of radius 6"][0], 12, views=views))
    assert all(len(r.loops) == 1 for r in results)
    assert sum(bool(r.components) for r in results) <= 2


@pytest.mark.parametrize("name", families.DISCRETE)
def test_rounding_and_point_masses_are_no_regimes(name):
    assert sum(r.significant for r in verdicts(families.DISCRETE[name], 6)) <= 1


def test_rounding_is_seen_through_eofs():
    results = list(verdicts(lambda rng, n, d: families.whole(rng, n, d, 1.5), 6, columns=3, eofs=2))
    assert sum(r.significant for r in results) <= 1
    assert "rounding of column 0, column 1 and column 2" in " ".join(str(results[0]).split())


def test_rounding_is_seen_through_anomalies():
    days = pd.date_range("1980-01-01", periods=20 * 365)
    latitude = 2.5 * np.round(np.random.default_rng(0).normal(18, 2, len(days)))
    winters = tr.climate.season(xr.DataArray(latitude, {"time": days}), "DJF")
    assert not tr.find_regimes(tr.climate.anomalies(winters)).significant


@pytest.mark.parametrize(
    ("family", "options"),
    [
        (families.NULLS["Student's t"], {"reverse": True}),
        (families.OTHER_NULLS["log-normal and red"], {"density": "speed"}),
        (families.OTHER_NULLS["seasonal variance"], {"density": "speed"}),
    ],
)
def test_rankings_that_are_no_density_need_a_dip_too(family, options):
    assert sum(r.significant for r in verdicts(family, 10, views=False, **options)) <= 2


def test_a_bend_seen_from_the_side_is_a_near_miss():
    rng = np.random.default_rng(0)
    r = tr.find_regimes(8 * families.circle(rng.random(3000) / 2) + rng.normal(size=(3000, 2)), surrogates=19)
    assert not r.significant
    assert "seen from the side" in r.candidates.reason[0]


def test_the_ends_of_a_thin_ellipse_are_no_components():
    rng = np.random.default_rng(0)
    series = np.sin(np.cumsum(rng.normal(0.2, 0.02, 3000))) + 0.05 * rng.normal(size=3000)
    r = tr.find_regimes(tr.embed(series, lags=3, step=3), surrogates=19)
    assert (len(r.components), len(r.loops), r.found.levels) == (0, 1, None)
