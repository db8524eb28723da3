import numpy as np
import pandas as pd
import pytest
import xarray as xr
from clouds import winters
from fields import forecasts, heights
from scipy.signal import lfilter

import toporegimes as tr
from toporegimes._export.panels.calendar import calendar
from toporegimes._export.panels.history import yearly_shares


def labelled(times, seed=0):
    return xr.DataArray(np.random.default_rng(seed).integers(3, size=len(times)), {"time": times})


def page(labels):
    ax = tr.partition(labels).plot_timeline()
    return ax.images[0].get_array().filled(-1), ax


@pytest.mark.parametrize("name", ["standard", "noleap", "360_day"])
def test_a_winter_is_one_line_from_december(name):
    labels = labelled(winters(6, name))
    cells, ax = page(labels)
    assert len(cells) == 6
    assert np.array_equal(cells[2, :88], labels.sel(time=slice("1972-12-01", None))[:88])
    assert ax.get_yticklabels()[0].get_text() == "1971"
    assert [t.get_text() for t in sorted(ax.get_xticklabels(), key=lambda t: t.get_position())] == [
        "Dec",
        "Jan",
        "Feb",
    ]


@pytest.mark.parametrize(
    ("frequency", "count", "shape"),
    [("MS", 60, (6, 12)), ("D", 400, (2, 365)), ("6h", 100, (1, 100)), ("YS", 40, (1, 40))],
)
def test_every_row_has_a_cell_of_its_own_in_order(frequency, count, shape):
    labels = labelled(pd.date_range("2001-03-01", periods=count, freq=frequency))
    cells = page(labels)[0]
    assert np.array_equal(cells[cells >= 0], labels)
    assert cells.shape == shape


def test_gaps_members_forecasts_and_plain_rows_keep_every_label():
    gappy = labelled(winters(5)).drop_isel(time=range(100, 300))
    ensemble = xr.concat([gappy, 2 - gappy], pd.Index(["r1", "r2"], name="member"))
    forecast = (forecasts(heights()).isel(latitude=3, longitude=2, drop=True) > 5500).astype(int)
    for labels in (gappy, ensemble, forecast, np.arange(1000) % 3):
        cells = page(labels)[0]
        assert np.array_equal(cells[cells >= 0], np.ravel(labels))
        tr.partition(labels).plot_summary().canvas.draw()
    assert (page(gappy)[0][2] == -1).all()


def test_yearly_shares_are_those_of_occurrence_and_their_intervals_cover():
    times = winters(600, "noleap")
    red = lfilter([1], [1, -0.85], np.random.default_rng(0).normal(size=len(times)))
    p = tr.partition(xr.DataArray(np.digitize(red, np.quantile(red, [0.2, 0.6])), {"time": times}))
    years, found = yearly_shares(p, calendar(p.layout))
    assert np.array_equal(years, p.occurrence("winter")["winter"])
    assert np.allclose(found[..., 0], p.occurrence("winter"))
    covered = ((found[..., 1] <= [0.2, 0.4, 0.4]) & (found[..., 2] >= [0.2, 0.4, 0.4])).mean(axis=0)
    assert ((covered > 0.92) & (covered < 0.99)).all(), covered


def test_transitions_are_written_from_row_to_column():
    ax = tr.partition(["a", "a", "a", "a", "$b", "$b"], names=["a", "$b"]).plot_transitions()
    written = {text.get_position(): text.get_text() for text in ax.texts}
    assert (written[1, 0], written[0, 1]) == ("25.0", "0.0")
    ax.figure.canvas.draw()


def test_no_regimes_have_no_timeline():
    r = tr.find_regimes(np.random.default_rng(0).normal(size=(200, 2)), surrogates=19)
    with pytest.raises(ValueError, match="significant"):
        r.plot_timeline()
