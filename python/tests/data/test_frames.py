"""A DataFrame's numeric column is left out only if its name and its values agree on why."""

import numpy as np
import pandas as pd
import pytest

import toporegimes as tr
from toporegimes._data.frames import split_table

RNG = np.random.default_rng(0)
DAYS = pd.date_range("2000-11-01", periods=200)
BASE = pd.DataFrame(RNG.normal(size=(200, 2)), columns=["a", "b"])
DATED = BASE.assign(year=DAYS.year, month=DAYS.month, day=DAYS.day)
MEASUREMENTS = {
    "mm": RNG.integers(0, 40, 200),
    "dd": RNG.integers(0, 360, 200),
    "days": RNG.integers(1, 28, 200),
    "month": RNG.normal(size=200),
    "years": RNG.integers(20, 90, 200),
    "index": RNG.integers(0, 9, 200),
    "time": RNG.gamma(2, size=200),
    "t": RNG.integers(-5, 25, 200),
    "age": RNG.gamma(2, size=200),
    "ensemble": RNG.integers(0, 30, 200),
    "x": np.arange(200),
    "mass": 20000101 + np.arange(200) % 28,
    0: np.arange(200),
}


@pytest.mark.parametrize("name", MEASUREMENTS)
@pytest.mark.parametrize("table", [BASE, BASE.set_axis(DAYS), DATED], ids=["plain", "indexed", "dated"])
def test_a_name_alone_or_values_alone_leave_nothing_out(table, name):
    table = pd.concat([table, pd.Series(MEASUREMENTS[name], table.index, name=name)], axis=1)
    assert split_table(table).values.columns.tolist() == ["a", "b", name]


def test_rain_and_wind_direction_are_analysed():
    table = BASE.assign(mm=MEASUREMENTS["mm"], dd=MEASUREMENTS["dd"])
    np.testing.assert_array_equal(tr.bifiltration(table).density, tr.bifiltration(table.values).density)


def test_persistence_keeps_a_column_that_counts():
    table = pd.DataFrame({"x": range(20), "y": RNG.normal(size=20)})
    np.testing.assert_array_equal(tr.persistence(table).h0, tr.persistence(table.values).h0)


@pytest.mark.parametrize(
    "columns",
    [
        {"yyyy": DAYS.year, "mm": DAYS.month, "dd": DAYS.day},
        {"year": DAYS.year, "doy": DAYS.day_of_year},
        {"date": DAYS.strftime("%Y%m%d").astype(int)},
        {"when": DAYS.strftime("%Y-%m-%dT%H:%MZ")},
        {"when": DAYS.date},
        {"when": DAYS.to_period(), "month": DAYS.month, "Unnamed: 0": range(200)},
    ],
    ids=range(6),
)
def test_name_and_values_together_show_a_date(columns):
    for rows in (np.arange(200), RNG.permutation(200)):
        got = split_table(BASE.assign(**columns).iloc[rows])
        assert got.values.columns.tolist() == ["a", "b"]
        np.testing.assert_array_equal(got.coords["time"], DAYS[rows])


def test_each_column_left_out_has_its_reason():
    table = BASE.assign(date=DAYS, year=DAYS.year, id=range(200), member=1, note="calm")
    assert split_table(table).left_out == [
        "column 3, date (the time)",
        "column 4, year (also a time)",
        "column 5, id (an index)",
        "column 6, member (the member)",
        "column 7, note (text)",
    ]
