"""Each option gives what the library's call gives."""

import json
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
import xarray as xr
from clouds import blobs, planted_field

import toporegimes as tr
from toporegimes._results.regimes import Regimes
from toporegimes.cli import main
from toporegimes.cli.arguments import build_parser
from toporegimes.cli.preparing import prepare


def analyse(command):
    assert main(["analyse", *command.split(), "--surrogates", "19", "--out", "out"]) == 0
    return pd.read_csv("out/labels.csv"), {path.name for path in Path("out").iterdir()}


def prepared(command):
    return prepare(build_parser().parse_args(["analyse", *command.split()]))


def save_table(name, start="2000-01-01", freq="D", **columns):
    frame = pd.DataFrame(columns)
    frame.set_index(pd.date_range(start, periods=len(frame), freq=freq, name="time")).to_csv(name)


def test_kmeans_writes_the_same_outputs(capsys):
    x = blobs(300)[0]
    save_table("x.csv", a=x[:, 0], b=x[:, 1])
    labels, files = analyse("x.csv --kmeans 3 --json")
    expected = tr.kmeans(x, 3, surrogates=19)
    assert json.loads(capsys.readouterr().out)["variance_ratio"] == pytest.approx(expected.variance_ratio)
    assert list(labels) == ["time", "regime"]
    assert np.array_equal(labels.regime, expected.labels)
    assert np.array_equal(tr.open("out/result.nc").labels, expected.labels)
    assert files == {
        "result.nc",
        "labels.csv",
        "explorer.html",
        "summary.png",
        "regimes.png",
        "composites.png",
    }


def test_an_embedded_series_gets_a_phase(capsys):
    angle = 2 * np.pi * np.arange(500) / 27.7
    save_table("u.csv", freq="MS", u=np.cos(angle) + np.random.default_rng(0).normal(0, 0.1, 500))
    Path("out").mkdir()
    for name in ("phase_3.png", "mine.png"):
        Path("out", name).touch()
    labels, files = analyse("u.csv --embed 3 7 --overwrite")
    assert "period of 27.7 months" in " ".join(capsys.readouterr().out.split())
    assert labels.time[0] == "2001-03-01"
    assert abs(np.exp(1j * (labels.phase - angle[14:])).mean()) > 0.98
    assert {"phase.png", "phase_series.png", "composites.png", "mine.png"} <= files
    assert "phase_3.png" not in files


def test_a_field_is_embedded_as_principal_components_and_so_are_its_surrogates():
    planted_field(years=4, separation=12)[0].to_netcdf("z.nc")
    _, files = analyse("z.nc --eofs 2 --embed 2")
    b = tr.open("out/result.nc").bifiltration
    assert list(b.projection.axes()) == ["mode 1 lag 0", "mode 2 lag 0", "mode 1 lag 1", "mode 2 lag 1"]
    assert b.method.embedding.lags == 2
    assert "composites.png" in files


def test_embedded_columns_are_named_for_what_they_hold():
    save_table("x.csv", a=[3, 1, 4, 1, 5, 9], b=[2.5, 7, 1, 8, 2, 8])
    first = prepared("x.csv --embed 2 3").data[0].to_series().to_dict()
    assert first == {"a lag 0": 1, "b lag 0": 8, "a lag 3": 3, "b lag 3": 2.5}


def test_advice_names_options_and_no_more_surrogates_are_drawn(capsys, monkeypatch):
    monkeypatch.setattr(Regimes, "noise", property(lambda _: pytest.fail("the verdict did not need this")))
    np.save("x.npy", np.random.default_rng(0).gamma(2, size=(400, 2)))
    analyse("x.npy")
    for text in (" ".join(capsys.readouterr().out.split()), Path("out/explorer.html").read_text("utf-8")):
        assert "describe the shape with --kmeans K" in text
    r = tr.open("out/result.nc")
    assert r.found.levels is None
    assert "tr.kmeans" in repr(r)


def test_views_can_be_left_out(capsys):
    np.save("x.npy", np.random.default_rng(0).normal(size=(200, 2)))
    analyse("x.npy --no-views --json")
    found = json.loads(capsys.readouterr().out)
    assert not found["test"]["views"]
    assert "leave out --no-views" in found["advice"][-1]


def test_the_filter_comes_before_the_season_is_cut():
    days = np.arange(1100)
    save_table("x.csv", a=np.sin(days / 20) + np.cos(days * 2.0))
    data = prepared("x.csv --lowpass 10 --season JJA").data
    slow = np.sin((data.time - np.datetime64("2000-01-01")).dt.days.values / 20)
    assert set(data.time.dt.month.values) == {6, 7, 8}
    assert np.abs(data.values.ravel() - slow).max() < 0.01  # at the ends of each summer too


def test_regressing_out_brings_back_neither_fast_periods_nor_the_seasonal_cycle():
    days = np.arange(3000)
    own, shared = np.sin(days / 7), np.sin(days / 11)
    save_table("x.csv", a=own + 2 * shared)
    save_table("index.csv", speed=shared + np.cos(days * 2.0) + 3 * np.cos(2 * np.pi * days / 365.25))
    data, _, notes, _ = prepared("x.csv --regress-out index.csv --lowpass 10 --anomalies")
    assert np.abs(data.values.ravel() - own)[30:-30].max() < 0.1
    assert notes[-1] == "Regressed out 1 column of index.csv"


def test_several_variables_are_analysed_together():
    z, truth, _ = planted_field(years=4, separation=12)
    levels = xr.DataArray([1.0, 0], {"plev": [50000, 85000]})
    xr.Dataset({"z": z * levels, "p": 100 * z, "other": z}).to_netcdf("both.nc")
    labels, files = analyse("both.nc --variable z,p --level 500 --sector -70 30 25 80 --eofs 3 --kmeans 3")
    assert pd.crosstab(labels.regime, truth).max().sum() > 0.9 * len(truth)
    assert list(tr.open("out/result.nc").patterns) == ["z", "p"]
    assert "composites.png" in files
