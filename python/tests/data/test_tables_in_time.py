"""Ensembles in long form, and times with a zone."""

import numpy as np
import pandas as pd
import pytest
import xarray as xr
from clouds import blobs

import toporegimes as tr

COORDS = {"member": [1, 2, 3], "time": pd.date_range("2000-01-01", periods=300), "k": ["a", "b"]}
RUNS = xr.DataArray(blobs()[0].reshape(3, 300, 2), COORDS)
TABLE = RUNS.to_dataset("k").to_dataframe(["member", "time"]).reset_index()
STACKED = RUNS.stack(s=["member", "time"])


def find(data, **options):
    return tr.find_regimes(data, surrogates=19, **options)


def read(*tables):
    for i, table in enumerate(tables):
        table.to_csv(f"{i}.csv", index=False)
    return tr.read(*(f"{i}.csv" for i in range(len(tables))))


FORMS = {
    "columns": lambda: TABLE,
    "index levels": lambda: TABLE.set_index(["member", "time"]),
    "no dates": lambda: TABLE.drop(columns="time"),
    "named runs": lambda: TABLE.assign(member=TABLE.member.map("r{}".format)).rename(
        columns={"member": "Run"}
    ),
    "stacked": lambda: STACKED,
    "a file by date": lambda: read(TABLE.sort_values("time")),
    "files by period": lambda: read(TABLE[TABLE.time.dt.month > 4], TABLE[TABLE.time.dt.month <= 4]),
}


@pytest.mark.parametrize("form", FORMS)
def test_a_long_form_gives_the_result_of_a_member_dimension(form):
    want, data = find(RUNS), FORMS[form]()
    r = tr.open(find(data).to_dataset())
    np.testing.assert_allclose(r.noise, want.noise, rtol=1e-9)
    np.testing.assert_allclose(r.composite(data), want.composite(RUNS))
    assert r.transitions(counts=True).identical(want.transitions(counts=True))
    assert "pooling 3 members" in repr(r)
    assert form == "no dates" or r.occurrence("month").equals(want.occurrence("month"))
    last = list(find(data, by_member=True).values())[2]
    np.testing.assert_allclose(last.noise, find(RUNS[2]).noise, rtol=1e-9)


def test_composites_match_members_by_name():
    want = find(RUNS).composite(RUNS)
    for r in (find(RUNS), find(TABLE)):
        for field in (
            RUNS[::-1],
            TABLE.sample(frac=1, random_state=0),
            STACKED.roll(s=300, roll_coords=True),
        ):
            np.testing.assert_allclose(r.composite(field), want)
        assert r.composite(RUNS[1:2]).rows.sum() == 300


def test_files_of_several_members_are_pooled():
    more = TABLE.assign(member=TABLE.member + 3)
    assert read(TABLE, more).member.values.tolist() == np.repeat(range(1, 7), 300).tolist()
    with pytest.raises(ValueError, match="a member twice"):
        read(TABLE, TABLE)
    RUNS[:2].rename("z").to_netcdf("a.nc")
    RUNS[2:].rename("z").to_netcdf("b.nc")
    assert tr.read("a.nc", "b.nc").equals(RUNS)


@pytest.mark.parametrize(
    ("table", "message"),
    [
        (TABLE[10:].sort_values("time"), "sort the data by member"),
        (TABLE[:300].sample(frac=1, random_state=0), "sort the data by time"),
        (TABLE.assign(member=TABLE.member.where(TABLE.index != 5)), "no 'member'"),
    ],
)
def test_rows_that_cannot_be_followed_are_refused(table, message):
    with pytest.raises(ValueError, match=message):
        find(table)


def test_a_count_called_number_is_data():
    table = TABLE[:300].assign(number=np.random.default_rng(0).poisson(30, 300))
    for data in (pd.concat([table[:100], table[99:]]), table.drop(columns="time").sort_values("number")):
        assert tr.bifiltration(data).points.shape[1] == 3


def test_labelled_values_are_matched_after_reopening():
    table = TABLE.drop(columns="member").assign(time=pd.date_range("2000", periods=900, tz="Europe/Oslo"))
    by = (table.set_index("time").a > 3)[::-1]
    want = find(table).occurrence(by[::-1].to_numpy())
    for r in (find(table), find(table.set_index("time")), tr.open(find(table).to_dataset())):
        for values in (by, xr.DataArray(by)):
            np.testing.assert_array_equal(r.occurrence(values), want)


def test_days_in_a_zone_stay_those_days():
    table = TABLE.assign(time=TABLE.time.dt.tz_localize("Europe/Oslo"))
    r = find(table)
    assert r.occurrence("month").equals(find(TABLE).occurrence("month"))
    assert read(table).time[0] == TABLE.time[0]
    assert r.composite(table.assign(time=table.time.dt.tz_convert("UTC"))).equals(r.composite(table))
