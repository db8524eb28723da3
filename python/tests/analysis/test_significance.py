import dataclasses
import json
import pickle
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
import xarray as xr
from clouds import blobs, cloud

import toporegimes as tr


def test_jetlat_has_the_papers_two_components_in_the_full_space(jetlat):
    r = tr.find_regimes(jetlat, views=False, surrogates=19)
    assert ([c.size for c in r.components], r.loops) == ([873, 108], [])
    assert (r.components[1].threshold, r.components[1].view) == (10, None)
    assert "2 separate components." in str(r)
    assert "<td>108</td>" in r._repr_html_()


def test_lorenz63_has_two_loops_and_its_labels_are_the_wings():
    x = tr.systems.lorenz63()
    r = tr.find_regimes(x)
    assert (len(r.components), len(r.loops)) == (0, 2)
    assert all(loop.view is None and loop.thresholds[0] < loop.thresholds[1] for loop in r.loops)
    agreement = np.mean(r.labels.values == (x.values[:, 0] > 0))
    assert max(agreement, 1 - agreement) > 0.9


def test_the_wings_recur():
    r = tr.find_regimes(tr.systems.lorenz63(5000), surrogates=19)
    assert r.stability(draws=6).values.min() > 0.5


def test_lorenz96_has_four_components_and_a_loop():
    r = tr.find_regimes(tr.systems.lorenz96(), eofs=4, surrogates=19)
    assert (len(r.components), len(r.loops)) == (4, 1)
    assert r.loops[0].lifespan > 1


def test_charney_devore_has_distinct_loops():
    r = tr.find_regimes(tr.systems.charney_devore(), eofs=3, density="bins", surrogates=19)
    assert len(r.loops) >= 2
    assert len({(loop.birth, loop.death) for loop in r.loops}) == len(r.loops)


@pytest.mark.parametrize("null", ["phase", "ar1", "gaussian"])
def test_blobs_are_found_and_labelled(null):
    x, truth = blobs()
    r = tr.find_regimes(x, null=null, surrogates=19)
    assert len(r.components) == 3
    members = np.concatenate([c.members for c in r.components])
    assert len(set(members)) == len(members) == (r.core >= 0).sum()
    assert np.mean(np.array([truth[c.members[0]] for c in r.components])[r.labels] == truth) > 0.98
    assert np.array_equal(r.predict(x), r.labels)
    assert json.loads(json.dumps(r.to_dict()))["components"][2]["regime"] == 2


def test_separated_clusters_in_wide_data():
    rng = np.random.default_rng(0)
    x = rng.normal(size=(400, 100)) + np.outer(rng.integers(2, size=400), np.full(100, 3))
    assert len(tr.find_regimes(x, density=tr.DTM(20), surrogates=19).components) == 2


def test_the_papers_test_pools_every_cell():
    r = tr.find_regimes(cloud(np.random.default_rng(0), "ring", 800, 2), null="paper")
    assert (r.test.surrogates, len(r.loops), np.unique(r.noise).size) == (10, 1, 1)


def test_a_ranking_function_is_applied_to_surrogates_too():
    x = blobs(400)[0]

    def kde(points):
        return tr.bifiltration(points, normalize=False, thresholds=1).density

    own, built_in = (tr.find_regimes(x, density=d, surrogates=19) for d in (kde, "kde"))
    assert np.array_equal(own.noise, built_in.noise)
    assert np.array_equal(own.labels, built_in.labels)


def test_the_verdict_depends_on_the_seed_alone():
    from distributed import Client, LocalCluster

    x = np.stack([blobs(400, seed=seed)[0] for seed in (1, 2)])
    ensemble = xr.DataArray(x, {"member": ["a", "b"]}, ("member", "time", "mode"))
    want = tr.find_regimes(ensemble, surrogates=19, workers=1)
    assert want.labels.dims == ("member", "time")
    assert not np.array_equal(want.noise, tr.find_regimes(ensemble, surrogates=19, seed=1).noise)
    alone = tr.find_regimes(ensemble.sel(member="b"), surrogates=19)
    cluster = LocalCluster(n_workers=2, threads_per_worker=1, dashboard_address=None, host="127.0.0.1")
    with ThreadPoolExecutor(3) as threads, cluster, Client(cluster) as client:
        for executor in (None, threads, client):
            r = tr.find_regimes(ensemble, surrogates=19, workers=2, executor=executor)
            assert pickle.loads(pickle.dumps(r)).to_dataset().identical(want.to_dataset())
            assert r.stability(draws=8, executor=executor).identical(want.stability(draws=8))
            each = tr.find_regimes(ensemble, surrogates=19, by_member=True, executor=executor)
            assert each["b"].to_dataset().identical(alone.to_dataset())


@pytest.mark.parametrize("views", [True, False])
@pytest.mark.parametrize(
    "x", [blobs()[0], cloud(np.random.default_rng(0), "ring", 600, 2)], ids=["blobs", "ring"]
)
def test_stability_counts_the_draws_that_beat_the_noise(x, views):
    r = tr.find_regimes(x, surrogates=19, views=views)
    assert r.count == len(r.stability(draws=1)) > 0
    assert (r.stability(draws=20) > 0.9).all()
    strict = r.found._replace(levels=100 * r.noise, bar=100.0)
    assert (dataclasses.replace(r, found=strict).stability(draws=5) == 0).all()


def test_progress_is_shown_when_asked(capsys):
    tr.find_regimes(blobs(3000)[0], surrogates=19, progress=True)
    assert "surrogates" in capsys.readouterr().err


def test_a_split_behind_many_outliers_is_found_and_recurs():
    x = blobs(12_000, (np.zeros(6), [9, 0, 0, 0, 0, 0]))[0]
    r = tr.find_regimes(x, thresholds=100, surrogates=4, alpha=0.2, views=False)
    assert np.flatnonzero(r.bifiltration[100].h0_sizes > 1000)[1] > 1000
    assert len(r.components) == 2
    assert (r.stability(draws=2) == 1).all()


def test_surrogates_are_bifiltered_only_when_the_views_leave_something_open():
    ranked = []

    def nearness(points):
        ranked.append(points)
        return -np.linalg.norm(points, axis=1)

    r = tr.find_regimes(blobs()[0], density=nearness, surrogates=19)
    assert (len(r.components), len(ranked)) == (3, 1)
    assert r.noise.shape == (10, 2)
    assert len(ranked) == 20


def test_levels_worked_out_later_are_those_that_the_test_would_use():
    x = blobs()[0]
    later, used = (tr.find_regimes(x, surrogates=19, views=views) for views in (True, False))
    assert later.found.levels is None
    assert np.array_equal(tr.open(later.to_dataset()).noise, used.found.levels)


def test_an_unknown_option_is_named():
    with pytest.raises(TypeError, match="no option 'eof'"):
        tr.find_regimes(blobs()[0], eof=2)
