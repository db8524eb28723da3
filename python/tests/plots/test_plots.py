import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
import pytest
from clouds import blobs, cloud

import toporegimes as tr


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
    axes += [b.cluster_tree().plot(), tr.plots.betti(b.betti(0))]
    axes += [draw() for s in (b[50], line) for draw in (s.plot, s.plot_diagram, s.plot_barcode)]
    for ax in axes:
        assert ax.has_data()
        ax.figure.canvas.draw()


def test_the_bifiltration_plot_has_the_papers_marks():
    r = tr.find_regimes(cloud(np.random.default_rng(0), "ring", 500, 2), surrogates=19, views=False)
    given = plt.subplots()[1]
    assert r.plot(given) is given
    lines = {line.get_label(): line for line in given.lines}
    assert [lines[k].get_marker() for k in ("component", "component of up to 3 rows", "loop")] == [
        "o",
        "*",
        "^",
    ]
    assert r.loops[0].lifespan in set(lines["loop"].get_ydata()) & set(lines["significant"].get_ydata())
    assert np.array_equal(lines["noise: loops"].get_ydata(), r.noise[:, 1])


def test_a_single_point_can_be_drawn():
    s = tr.persistence([[1, 2]])
    assert all(draw().has_data() for draw in (s.plot, s.plot_diagram, s.plot_barcode))
