import json
import sys
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from clouds import blobs, planted_field

import toporegimes as tr
from toporegimes.cli import main

QUICK = ["--surrogates", "19"]


def test_a_field_is_analysed_and_earlier_results_are_kept(capsys):
    field = planted_field("noleap", years=20)[0]
    field.expand_dims(plev=[50000, 85000]).to_netcdf("z.nc")
    command = [
        "analyse",
        "z.nc",
        "--level",
        "500",
        "--sector",
        "-80",
        "40",
        "25",
        "80",
        "--season",
        "djf",
        *QUICK,
    ]
    assert main([*command, "--eofs", "3", "--out", "out", "--json"]) == 0
    assert len(json.loads(capsys.readouterr().out)["components"]) == 3
    names = {
        "result.nc",
        "labels.csv",
        "explorer.html",
        "bifiltration.png",
        "regimes.png",
        "slices.png",
        "composites.png",
        "summary.png",
    }
    assert {p.name for p in Path("out").iterdir()} == names
    labels = pd.read_csv("out/labels.csv")
    assert labels.time[0].startswith("1970-12-01")
    assert np.array_equal(labels.regime, tr.open("out/result.nc").labels)

    np.save("noise.npy", np.random.default_rng(0).normal(size=(300, 2)))
    before = Path("out/result.nc").read_bytes()
    assert main(["analyse", "noise.npy", "--out", "out", *QUICK]) == 1
    assert "--overwrite" in capsys.readouterr().err
    assert Path("out/result.nc").read_bytes() == before
    assert main(["analyse", "noise.npy", "--out", "out", "--overwrite", *QUICK]) == 0
    assert "No regimes" in capsys.readouterr().out
    assert not Path("out/composites.png").exists()


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["absent.csv"], "No such file"),
        (["x.csv", "--columns", "nope"], "no column 'nope'"),
        (["x.csv", "--season", "DJF"], "no dates"),
        (["x.csv", "--level", "500"], "no pressure"),
        (["x.csv", "--surrogates", "3"], "at least 19"),
        (["x.csv", "--out", "x.csv"], "not a folder"),
        (["x.csv", "--max-memory", "1kB"], "memory"),
        (["z.nc"], "--eofs"),
        (["z.nc", "--variable", "u"], "it has z"),
        (["z.nc", "--sector", "100", "120", "0", "90"], "covers"),
        (["z.nc", "x.csv"], "do not share"),
        (["broken.nc"], "broken.nc"),
        (["x.csv", "--lowpass", "10"], "--lowpass: "),
        (["z.nc", "--eofs", "2", "--lowpass", "1"], "more than two"),
        (["z.nc", "--eofs", "2", "--regress-out", "z.nc"], "holds a field"),
        (["x.csv", "--regress-out", "absent.csv"], "absent.csv: No such file"),
        (["x.csv", "--embed", "3", "60"], "121 consecutive rows"),
        (["z.nc", "--embed", "--density", "dtm"], "663 columns"),
        (["z.nc", "--kmeans", "3"], "--eofs"),
        # These are refused before the file is looked for.
        (["absent.csv", "--kmeans", "1"], "at least 2"),
        (["absent.csv", "--kmeans", "3", "--no-views", "--alpha", "0.05"], "--no-views or --alpha"),
        (["absent.csv", "--kmeans", "3", "--null", "paper"], "--null paper"),
        (["absent.csv", "--embed", "--null", "paper"], "does not embed"),
        (["absent.csv", "--embed", "3", "0"], "STEP, at least 1"),
        (["absent.csv", "--embed", "3", "1", "1"], "LAGS"),
        (["absent.csv", "--detrend", "--no-anomalies"], "leave out either"),
        (["absent.csv", "--alpha", "0.001"], "at least 999"),
    ],
)
def test_a_mistake_gives_one_line(arguments, cause, capsys):
    pd.DataFrame(blobs(100)[0], columns=["a", "b"]).to_csv("x.csv")
    planted_field(years=1)[0].to_netcdf("z.nc")
    Path("broken.nc").write_bytes(Path("z.nc").read_bytes()[:500])
    assert main(["analyse", *arguments]) == 1
    out, err = capsys.readouterr()
    assert (out, err.count("\n")) == ("", 1)
    assert cause in err
    assert not list(Path().glob("toporegimes-*"))


def test_the_demo(shared, capsys):
    assert main(["demo", "jetlat", "--data", str(shared / "data/jetlat"), *QUICK]) == 0
    assert "3 separate components, along jet_latitude" in capsys.readouterr().out
    assert Path("toporegimes-jetlat/bifiltration.png").stat().st_size > 10_000


def test_a_missing_extra_says_what_to_install(monkeypatch):
    monkeypatch.setitem(sys.modules, "netCDF4", None)
    with pytest.raises(ImportError, match=r"\[netcdf\]"):
        tr.open("result.nc")
