import copy

import numpy as np
import pandas as pd
import pytest
import xarray as xr
from clouds import cloud

import toporegimes as tr

X = np.round(100 * cloud(np.random.default_rng(0), "ring", 200, 3))


def spoil(value):
    x = X.copy()
    x[7, 1] = value
    return x


@pytest.mark.parametrize(("n", "bars"), [(1, []), (2, [1]), (3, [2, 1])])
def test_tiny_clouds(n, bars):
    s = tr.persistence(np.array([[0, 0], [1, 0], [3, 0]])[:n])
    assert s.h0.tolist() == [[0, death] for death in [np.inf, *bars]]
    assert s.h1.shape == (0, 2)


@pytest.mark.parametrize(
    ("call", "cause"),
    [
        (lambda: tr.persistence(spoil(np.nan)), "row 7, column 1 is NaN"),
        (lambda: tr.persistence(spoil(np.inf)), "infinity"),
        (lambda: tr.persistence(np.empty((0, 3))), "no points"),
        (lambda: tr.persistence(np.zeros((2, 2, 2))), "shape"),
        (lambda: tr.persistence([["a", "b"]]), "real numbers"),
        (lambda: tr.persistence(X + 0j), "real numbers"),
        (lambda: tr.persistence(np.ma.masked_equal(X, X[3, 0])), "NaN"),
        (lambda: tr.persistence(X, entry=[1]), "one value a row"),
        (lambda: tr.persistence(X, entry=-np.ones(200)), "from 0"),
        (lambda: tr.persistence(X, top=1001), "top"),
        (lambda: tr.persistence(X, workers=0), "workers"),
        (lambda: tr.persistence(np.broadcast_to(0.0, (2**24 + 1, 3))), "limit"),
        (lambda: tr.persistence(np.broadcast_to(0.0, (3, 2**22 + 1))), "limit"),
        (lambda: tr.bifiltration(np.vstack([[np.nan] * 3, spoil(np.inf)])), "row 8, column 1 is infinity"),
        (lambda: tr.bifiltration(pd.DataFrame(X).assign(flat=0.1)), r"column 3 \(flat\) is constant"),
        (lambda: tr.bifiltration(np.column_stack([X, X[:, 0] - X[:, 1]])), "column 3 is collinear"),
        (lambda: tr.bifiltration(X[:1]), "too few rows"),
        (lambda: tr.bifiltration(X[:3]), "too few rows"),
        (lambda: tr.bifiltration(X.T), "transpose"),
        (lambda: tr.bifiltration(X.T, density="dtm"), "transpose"),
        (lambda: tr.bifiltration(np.tile(X, 20)), "dtm"),
        (lambda: tr.bifiltration(X * np.nan), "missing"),
        (lambda: tr.bifiltration(X, density="knn"), "choose from"),
        (lambda: tr.bifiltration(X, thresholds=[0, 50]), "thresholds"),
        (lambda: tr.bifiltration(X, thresholds=range(10**12)), "thresholds"),
        (lambda: tr.bifiltration(X, eofs=4), "from 1 to 3"),
        (lambda: tr.bifiltration(xr.DataArray(X, dims=("a", "b"))), "sample_dim"),
        (lambda: tr.find_regimes(X, surrogates=10), "at least 19"),
        (lambda: tr.find_regimes(X, surrogates=10**9), "surrogates"),
        (lambda: tr.find_regimes(X, density=X[:, 0]), "function"),
        (lambda: tr.systems.lorenz96(100, method="euler", step=0.001), "blew up"),
    ],
)
def test_bad_input_names_its_cause(call, cause):
    with pytest.raises(ValueError, match=cause):
        call()


def memory_mapped():
    np.save("x.npy", X)
    return np.load("x.npy", mmap_mode="r")


@pytest.mark.parametrize(
    "make",
    [
        lambda: X.astype(np.float32),
        lambda: X.astype(np.int16),
        lambda: X.astype(">f8"),
        lambda: np.asfortranarray(X),
        lambda: np.repeat(X, 2, axis=1)[:, ::2],
        lambda: np.frombuffer(b"x" + X.tobytes(), offset=1).reshape(X.shape),
        lambda: np.ma.masked_array(X),
        memory_mapped,
        X.copy,
        X.tolist,
        lambda: pd.DataFrame(X),
        lambda: xr.DataArray(X.T, dims=("mode", "time")),
        lambda: xr.Dataset({name: ("time", X[:, k]) for k, name in enumerate("abc")}),
        lambda: xr.DataArray(X, dims=("time", "mode")).chunk(time=50),
    ],
)
def test_every_kind_of_array_gives_the_same_and_is_unchanged(make):
    data = make()
    before = copy.deepcopy(data)
    assert np.array_equal(tr.persistence(data).h1, tr.persistence(X).h1)
    for normalize in (True, False):
        assert np.array_equal(*(tr.bifiltration(x, normalize=normalize)[70].h1 for x in (data, X)))
    assert data.equals(before) if hasattr(data, "equals") else np.array_equal(data, before)


@pytest.mark.parametrize(("scale", "shift"), [(1e-150, 0), (1e150, 0), (1e-300, 0), (1, 1e8)])
def test_scales_and_shifts(scale, shift):
    angle = 2 * np.pi * np.arange(60) / 60
    circle = scale * np.column_stack([np.cos(angle), np.sin(angle)]) + shift
    np.testing.assert_allclose(
        tr.persistence(circle).h1 / scale, [[2 * np.sin(np.pi / 60), np.sqrt(3)]], 1e-6
    )
    for options in ({}, {"normalize": False}, {"eofs": 2}, {"density": tr.DTM(9), "normalize": False}):
        moved, plain = (tr.bifiltration(x, **options) for x in (X * scale + shift, X))
        assert moved[70].loops[0].lifespan / (1 if moved.method.normalize else scale) == pytest.approx(
            plain[70].loops[0].lifespan
        )


def test_labelled_input_gives_labelled_output():
    days = pd.date_range("2000-01-01", periods=200)
    frame = pd.DataFrame(X, days, ["a", "b", "c"])
    want = tr.bifiltration(X).density
    pd.testing.assert_series_equal(tr.bifiltration(frame).density, pd.Series(want, days, name="density"))
    extras = frame.reset_index(names="date").assign(note="text", year=days.year, id=np.arange(200))
    assert np.array_equal(tr.bifiltration(extras).density, want)
    density = tr.bifiltration(xr.DataArray(X, {"day": days, "mode": [1, 2, 3]})).density
    assert density.indexes["day"].equals(days)


def test_missing_rows_are_left_out_and_rows_stay_the_callers():
    holes = np.insert(np.insert(X, [0, 50, 50], [1, np.nan, 2], axis=0), 1, np.nan, axis=1)
    b, clean, rows = tr.bifiltration(holes), tr.bifiltration(X), np.delete(np.arange(203), [0, 51, 52])
    assert b.missing == 3
    assert np.isnan(b.density[[0, 51, 52]]).all()
    assert np.array_equal(b[80].rows, rows[clean[80].rows])
    assert np.array_equal(b[80].loops[0].cycle, rows[clean[80].loops[0].cycle])
    assert np.array_equal(b[30].components[1].members, rows[clean[30].components[1].members])


def test_persistence_inside_apply_ufunc():
    stack = xr.DataArray([X, 2 * X], dims=("member", "time", "mode")).chunk(member=1)
    lifespans = xr.apply_ufunc(
        lambda x: tr.persistence(x).loops[0].lifespan,
        stack,
        input_core_dims=[["time", "mode"]],
        vectorize=True,
        dask="parallelized",
        output_dtypes=[float],
    )
    assert lifespans.values.tolist() == [k * tr.persistence(X).loops[0].lifespan for k in (1, 2)]
