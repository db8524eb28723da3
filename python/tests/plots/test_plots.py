import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
import pytest
from clouds import blobs, cloud
from fields import heights
from matplotlib.colors import to_hex

import toporegimes as tr
from toporegimes._export.palette import COLOURS, colour


@pytest.mark.parametrize("d", [1, 2, 3, 5])
def test_every_plot_draws_and_keeps_names_as_text(d):
    x = blobs(400, (np.zeros(d), np.full(d, 9)))[0]
    r = tr.find_regimes(pd.DataFrame(x).rename(columns={0: r"$\bad{$"}), surrogates=19)
    b = r.bifiltration
    line = b.line(start=(0, 0), end=(100, 1))
    axes = [
        r.plot(),
        r.plot_regimes(),
        b.plot(),
        b.plot_density(),
        b.plot_slices()[3],
        r.plot_composites()[0],
    ]
    axes += [
        r.plot_timeline(),
        r.plot_occurrence(),
        r.plot_transitions(),
        r.plot_slices()[0],
        r.plot_summary().axes[0],
    ]
    axes += [b.cluster_tree().plot(), tr.plots.betti(b.betti(0))]
    axes += [draw() for s in (b[50], line) for draw in (s.plot, s.plot_diagram, s.plot_barcode)]
    for ax in axes:
        assert ax.has_data()
        ax.figure.canvas.draw()


def marks(ax):
    return {line.get_label(): line for line in ax.lines}


def test_the_bifiltration_plot_has_the_papers_marks():
    given = plt.subplots()[1]
    assert tr.bifiltration(blobs()[0]).plot(given) is given
    assert [marks(given)[k].get_marker() for k in ("component", "component of up to 3 rows", "loop")] == [
        "o",
        "*",
        "^",
    ]


def test_the_lifespan_plot_rings_what_is_significant():
    r = tr.find_regimes(cloud(np.random.default_rng(0), "ring", 500, 2), surrogates=19, views=False)
    lines = marks(r.plot())
    for label in ("loop", "significant", "loop 0"):
        assert r.loops[0].lifespan in lines[label].get_ydata()
    assert np.array_equal(lines["noise: loops"].get_ydata(), r.noise[:, 1])


def test_with_no_regimes_the_lifespan_plot_has_only_components_that_count():
    r = tr.find_regimes(cloud(np.random.default_rng(0), "noise", 2000, 3), surrogates=19)
    lines, s = marks(r.plot()), r.bifiltration[100]
    assert not r.significant and "significant" not in lines
    x, y = lines["component"].get_data()
    assert sorted(y[x > 95]) == sorted(s.h0[1:, 1][s.h0_sizes[1:] >= 20][:5])
    assert s.h0[1, 1] > y[x > 95].max()  # an outlier lives longer


def test_no_figure_computes_noise_levels_that_the_verdict_did_not_need():
    r = tr.find_regimes(pd.DataFrame(blobs(centres=[[0], [8]])[0], columns=["u"]), surrogates=19)
    ax = r.plot()
    r.plot_summary(), r.plot_slices(), r.to_html("page.html")
    assert r.found.levels is None and "noise" not in vars(r)
    assert "lies along u" in ax.texts[0].get_text().replace("\n", " ")
    assert not any(label.startswith("noise") for label in marks(ax))


def test_a_regime_has_one_colour_which_nothing_else_uses():
    r = tr.find_regimes(blobs()[0], surrogates=19)
    own = {f"regime {k}": colour(k) for k in range(3)}
    for ax in (r.plot(), r.plot_regimes(), r.plot_timeline(), r.plot_occurrence(), *r.plot_slices()):
        entries = {h.get_label()[:8]: h for h in ax.get_legend().legend_handles}
        shades = {
            name: to_hex(h.get_color() if hasattr(h, "get_color") else h.get_facecolor()).upper()
            for name, h in entries.items()
        }
        assert {name: shade for name, shade in shades.items() if shade in COLOURS} == own
    b = r.bifiltration
    for ax in (b.plot(), b[50].plot(), b[50].plot_diagram(), *b.plot_slices()):
        assert not {to_hex(line.get_color()).upper() for line in ax.lines} & set(COLOURS)
    assert len({colour(k) for k in range(1000)}) == 1000


def test_slices_have_every_significant_loop_and_no_other():
    r = tr.find_regimes(cloud(np.random.default_rng(0), "ring", 500, 2), surrogates=19)
    for ax in r.plot_slices([10, 50, 100]):
        assert [label[:6] for label in marks(ax) if label.startswith("loop")] == ["loop 0"]


def test_the_summary_has_the_panels_that_a_result_allows():
    def titles(p):
        return " ".join(ax.get_title().replace("\n", " ") for ax in p.plot_summary().axes)

    x, truth = blobs()
    assert all(
        word in titles(tr.kmeans(x, 3, surrogates=0))
        for word in ("k-means", "transition", "column 1", "each row")
    )
    assert "How often" in titles(tr.partition(np.array(["a", "b", "c"])[truth]))
    angle = 2 * np.pi * np.arange(600) / 23.7
    ring = np.c_[np.cos(angle), np.sin(angle)] + np.random.default_rng(0).normal(0, 0.1, (600, 2))
    cycle = titles(tr.find_regimes(ring, surrogates=19))
    assert "Phase round loop 0" in cycle and "transition" not in cycle


def test_the_composite_of_a_core_has_the_share_of_its_regime():
    r = tr.find_regimes(heights(), eofs=2, surrogates=19)
    titles = [ax.get_title() for ax in r.plot_composites(core=True)]
    assert titles == [f"regime {k} ({share:.0%})" for k, share in enumerate(r.occurrence().values)]


def test_a_single_point_can_be_drawn():
    s = tr.persistence([[1, 2]])
    assert all(draw().has_data() for draw in (s.plot, s.plot_diagram, s.plot_barcode))
