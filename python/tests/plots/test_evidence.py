import itertools

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
import pytest
from clouds import blobs, cloud
from scipy.stats import norm

import toporegimes as tr


def line(ax, label):
    return next(line for line in ax.lines if line.get_label() == label)


def test_regimes_along_a_column_are_a_curve_in_its_own_units():
    rng = np.random.default_rng(0)
    kelvin = np.round(280 + 8 * rng.integers(2, size=6000) + 2 * rng.normal(size=6000))
    frame = pd.DataFrame({"a": rng.normal(size=6000), "T": kelvin, "b": rng.normal(size=6000)})
    ax = tr.find_regimes(frame, surrogates=19).plot_regimes()
    x, y = ax.lines[-1].get_data()
    assert ax.get_xlabel() == "T"
    assert np.abs(y - (norm.pdf(x, 280, 2) + norm.pdf(x, 288, 2)) / 2).max() < 0.012  # and so no teeth
    assert line(ax, "pass between peaks").get_xdata() == pytest.approx([284], abs=0.8)
    assert len(ax.patches) == 2


def test_regimes_in_a_plane_have_a_pass_between_neighbours():
    r = tr.find_regimes(blobs(3000, ((0, 0), (5, 0), (0, 5)))[0] * [1, 100], surrogates=19)
    passes = line(r.plot_regimes(), "pass between peaks").get_xydata() / [1, 100]
    assert np.abs(passes[np.argsort(passes[:, 0])] - [[0, 2.5], [2.5, 0]]).max() < 0.8


def test_three_dimensions_are_for_when_no_plane_will_do():
    corners = 9 * np.array(list(itertools.product([0, 1], repeat=3)))
    rng = np.random.default_rng(0)
    cube, flat = (
        c[rng.integers(len(c), size=2400)] + rng.normal(size=(2400, 3)) for c in (corners, corners[::2])
    )
    r = tr.find_regimes(cube, surrogates=19)
    assert (r.count, r.plot_regimes().name) == (8, "3d")
    assert r.plot_regimes(plt.subplots()[1]).has_data()
    r = tr.find_regimes(flat, surrogates=19)
    r.plot_regimes(plt.figure().add_subplot(projection="3d")).figure.canvas.draw()
    assert r.plot_regimes().name == "rectilinear"


def test_a_loop_is_drawn_in_the_columns_that_hold_it():
    x = cloud(np.random.default_rng(0), "ring", 800, 4)[:, ::-1]
    ax = tr.find_regimes(x, surrogates=19).plot_regimes()
    assert "column 2" in ax.get_xlabel() and "column 3" in ax.get_ylabel()
    assert len(line(ax, "loop 0").get_xdata()) > 10


def test_with_no_regimes_the_best_near_miss_is_shown_in_grey():
    r = tr.find_regimes(blobs(300, ((0, 0), (2.2, 0)))[0], surrogates=19)
    ax = r.plot_regimes()
    assert not r.significant and ax.get_title() == "No regimes: the best near miss"
    assert f"p = {r.candidates.p[0]:.2g}" in ax.texts[0].get_text().replace("\n", " ")
    peak = int(r.candidates.index[r.candidates.kind == "component"][0])
    assert r.near_miss(peak).plot_regimes().get_title().startswith("Not significant")


def test_a_wild_value_is_left_off_the_scale_and_counted():
    x = blobs(2000, [[0], [8]])[0]
    x[5] = 1e4
    ax = tr.find_regimes(x, surrogates=19).plot_regimes()
    assert ax.get_xlim()[1] < 20 and "Off the scale: 1 value" in ax.texts[-1].get_text()


def test_labels_alone_have_no_evidence():
    with pytest.raises(ValueError, match="plot_timeline"):
        tr.partition([0, 1, 1]).plot_regimes()
