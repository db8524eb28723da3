from pathlib import Path

import numpy as np
import pandas as pd
import pytest
import xarray as xr

import toporegimes as tr

DAYS = pd.date_range("2001-01-01", periods=40)
VALUES = np.random.default_rng(0).normal(0, 500, (40, 2)).round(2)


def table(sep=",", decimal=".", date="%Y-%m-%d", header=("date", "a", "b"), number="{}"):
    rows = [
        [d.strftime(date), *(number.format(v).replace(".", decimal) for v in x)]
        for d, x in zip(DAYS, VALUES, strict=True)
    ]
    return "".join(sep.join(row) + "\n" for row in [header, *rows] if row)


def read(text, **options):
    Path("x.txt").write_bytes(text.encode() if isinstance(text, str) else text)
    return tr.read("x.txt", **options)


@pytest.mark.parametrize(
    "text",
    [
        table(),
        table(";", ","),
        table("\t", ","),
        table("   "),
        table(", "),
        table(",", ",", number='"{}"'),
        table(number='"{:,}"'),
        table(number="{:.6E}"),
        table().replace("\n", "\r\n"),
        "\ufeff" + table(),
        "Winter jets, 2001\n\n" + table(),
        "Winter jets;;\n;;\n" + table(";", ",").replace("\n", "\n;;\n"),
        "# a comment, with 2 numbers, 3\n" + table() + "\nSource: a model\n",
        table().replace("b\n", "b\n,m,m\n", 1),
        table().replace("\n", ",\n"),
        table(header=("DATE", "a", "b"), date="%d.%m.%Y"),
        *(
            table(date=d)
            for d in ["%m/%d/%Y", "%d/%m/%Y", "%Y/%m/%d %H:%M", "%d-%b-%Y", "%Y%m%d", "%d %B %Y"]
        ),
        table(date='"%b %d, %Y"'),
        table(date="%Y,%m,%d", header=("Year", "Month", "Day", "a", "b")),
        pd.DataFrame({"when": DAYS, "a": VALUES[:, 0], "note": "x y", "b": VALUES[:, 1]}).to_csv(),
        pd.DataFrame(VALUES, DAYS, ["a", "b"])[::-1].to_csv(),
    ],
    ids=range(26),
)
def test_text_as_people_save_it(text):
    got = read(text)
    assert np.array_equal(got, VALUES)
    assert list(got.indexes["time"]) == list(DAYS)
    assert got["variable"].values.tolist() == ["a", "b"]


def test_text_without_names_or_dates():
    np.savetxt("plain.txt", VALUES)
    for text in (
        Path("plain.txt").read_text(),
        pd.DataFrame(VALUES).to_csv(),
        pd.DataFrame(VALUES).to_csv(index=False),
    ):
        assert np.array_equal(read(text), VALUES)
    assert np.array_equal(read(table(header=())), VALUES)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("", "no column of numbers"),
        (bytes(range(256)) * 4, "format is not known"),
        (table().replace(str(VALUES[5, 0]), "1.2.3"), "'1.2.3' on line 7"),
        (table().replace(f",{VALUES[5, 0]}", ""), "line 7 has 2 fields"),
        (table().replace(str(VALUES[0, 0]), "#DIV/0!"), "'#DIV/0!' on line 2"),
        ("a,b\noops,1.5\n" + "1.5,2\n" * 4, "'oops' on line 2"),
        (table() + table(), "times repeat.*line 43"),
        (table().replace("01-20", "13-45"), "2001-13-45"),
        ("date,a\n01/02/2001,1.5\n02/02/2001,2.5\n03/02/2001,1.0\n", "day or the month first"),
        ("a;b\n1,234;2,345\n3,456;1,111\n", "decimal comma or a thousands"),
        ("a\n1,5\n2,25\n3,75\n", "one name over two fields"),
    ],
    ids=range(11),
)
def test_unclear_text_names_its_cause(text, cause):
    with pytest.raises(ValueError, match=cause):
        read(text)


def test_serial_dates_keep_their_gaps():
    got = read("date,a\n36896,1\n36897,1\n36898,0\n37200,1\n")
    assert got.indexes["time"].strftime("%F").tolist() == [
        "2001-01-05",
        "2001-01-06",
        "2001-01-07",
        "2001-11-05",
    ]
    assert tr.transitions(got, counts=True).sum() == 2


def test_options_settle_what_is_unclear():
    assert read("date,a\n01/02/2001,1.5\n02/02/2001,2.5\n", dayfirst=True).time.dt.month.values.tolist() == [
        2,
        2,
    ]
    assert read("a;b\n1,234;2,345\n3,456;1,111\n", decimal=",").values[0].tolist() == [1.234, 2.345]
    assert np.array_equal(read(table(), columns=["B", 2]), VALUES[:, ::-1])


def test_fill_values_are_missing_only_in_files_and_only_if_implausible():
    x = np.column_stack([np.linspace(-1, 1, 30) ** 3, np.linspace(989.5, 1020, 30)])
    x[3, 0], x[4, 0], x[5, 0], x[6, 1] = -999, 1e36, -9999, 999
    np.save("x.npy", x)
    xr.DataArray(x, dims=("time", "k"), name="v").to_netcdf("x.nc")
    for got in (
        tr.read("x.npy"),
        tr.read("x.nc"),
        read(pd.DataFrame(x, columns=["a", "b"]).to_csv(index=False), columns=["a", "b"]),
    ):
        assert np.argwhere(got.isnull().values).tolist() == [[3, 0], [4, 0], [5, 0]]
    assert tr.bifiltration(x, density=tr.DTM(3)).missing == 0


def test_fill_values_are_missing_in_a_field_that_stays_on_disk():
    x = np.random.default_rng(0).random((1700, 100, 100), np.float32)
    x[3, 0, 1], x[900, 5, 5], x[1699, 2, 2] = -999, 1e36, 9999
    xr.DataArray(x, dims=("time", "lat", "lon"), name="v").to_netcdf("x.nc")
    got = tr.read("x.nc")
    assert got.chunks
    assert np.argwhere(got.isnull().values).tolist() == [[3, 0, 1], [900, 5, 5], [1699, 2, 2]]


def test_files_are_joined_in_time_or_as_members(shared):
    members = tr.read(*sorted((shared / "data").glob("EC_Earth*.nc")))
    assert members.sizes == {"member": 2, "time": 5203, "pcnum": 4}
    assert not members.isnull().any()
    whole = tr.read(shared / "data/era_pcs.nc")
    whole[5000:].to_netcdf("late.nc")
    whole[:5000].to_netcdf("early.nc")
    assert np.array_equal(tr.read("late.nc", "early.nc"), whole)
    assert (~tr.bifiltration(whole[:, :2], thresholds=1).layout.follows()).sum() == 112


def test_the_shared_text_files(shared, jetlat):
    mjo = tr.read(shared / "data/rmm.74toRealtime.txt", columns=["RMM1", "RMM2"])
    assert mjo.isnull().any("variable").sum() == 290
    assert mjo.sel(time="1974-06-01").values.tolist() == [1.63447, 1.20304]
    indices = tr.read(shared / "data/ERA20C_indices.csv")
    assert indices["variable"].values[:2].tolist() == ["jet_lat", "jet_speed"]
    indices["time"] = indices.time.dt.floor("D")
    assert xr.corr(indices[:, 0].drop_vars("variable"), jetlat[:, 0].drop_vars("variable")) > 0.98
    gaussian = tr.read(shared / "data/gaussian_raw.txt")
    with pytest.raises(ValueError, match="transpose"):
        tr.bifiltration(gaussian)
    outliers = tr.bifiltration(gaussian.values.T)[100]
    assert outliers.h0[1:][outliers.h0_sizes[1:] > 3][0, 1] == pytest.approx(0.77, abs=0.01)


def test_the_shared_series_without_regimes(shared):
    pcs = tr.read(shared / "data/era_pcs.nc")
    mjo = tr.read(shared / "data/rmm.74toRealtime.txt", columns=["RMM1", "RMM2"])
    for data in (pcs[:, :3], pcs[:, :4], mjo):
        assert not tr.find_regimes(data, surrogates=19).significant


def test_files_that_do_not_fit_together_are_refused():
    whole = xr.DataArray(VALUES, {"time": DAYS, "k": [1, 2]}, name="z", attrs={"units": "m"})
    whole[:20].to_netcdf("a.nc")
    for second, cause in ((whole[20:].assign_attrs(units="dam"), "units"), (whole[19:], "overlap")):
        second.to_netcdf(f"{cause}.nc")
        with pytest.raises(ValueError, match=cause):
            tr.read("a.nc", f"{cause}.nc")


def test_daily_text_keeps_its_days_whatever_its_zone():
    got = read(pd.DataFrame(VALUES, DAYS.tz_localize("Europe/Berlin"), ["a", "b"]).to_csv())
    assert list(got.indexes["time"]) == list(DAYS)
