"""Made-up files in the layouts in which climate data is published, against numbers read independently."""

import re
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import toporegimes as tr

TABLES = Path(__file__).parent / "tables"


def plain(name, *columns, **options):
    return np.genfromtxt(TABLES / name, usecols=columns, ndmin=2, **{"skip_header": 1} | options)


def csv(name, *columns, **options):
    return plain(name, *columns, delimiter=",", **options)


def months(start, n):
    return pd.date_range(start, periods=n, freq="MS")


def days(n):
    return pd.date_range("2001", periods=n)


def blank(values, code):
    return np.where(values == code, np.nan, values)


def by_month():
    return blank(csv("year_by_month_header.csv", *range(1, 13)).reshape(-1, 1), -99.99)


WEEKS = pd.date_range("2001-01-03", periods=240, freq="7D")
CASES = {
    "iso_T_dates.csv": (days(90), "u v", lambda f: csv(f, 1, 2)[::-1]),
    "ymd_no_header.txt": (days(1100), "column_4", lambda f: plain(f, 3, skip_header=0)),
    "year_mo_dy.csv": (days(1100), "value", lambda f: csv(f, 3)),
    "year_by_month_no_header.txt": (months("1981", 360), "value", lambda f: by_month()),
    "year_by_month_header.csv": (months("1981", 360), "value", lambda f: by_month()),
    "year_by_month_range_line.txt": (months("1981", 360), "value", lambda f: by_month()),
    "decimal_year_no_header.txt": (months("1991", 240), "column_2", lambda f: plain(f, 1)),
    "fill_minus_9_9.csv": (months("1951", 600), "value", lambda f: blank(csv(f, 1), -9.9)),
    "comment_as_header.txt": (
        range(40),
        "column_1 column_2 column_3 column_4",
        lambda f: plain(f, 0, 1, 2, 3),
    ),
    "repeated_names.txt": (months("1991", 240), "WEST ANOM_4 EAST ANOM_6", lambda f: plain(f, 2, 3, 4, 5)),
    "ddmonyyyy.csv": (WEEKS, "a b", lambda f: csv(f, 1, 2)),
    "excel_mon_yy.csv": (months("1991", 240), "a b", lambda f: csv(f, 1, 2)),
    "yyyymm.csv": (months("1991", 240), "a b", lambda f: csv(f, 1, 2)),
    "season_and_year.txt": (months("1991", 240), "a b", lambda f: plain(f, 2, 3)),
    "fixed_width_fused_minus.txt": (WEEKS, "T dT", lambda f: plain(f, 1, 2, delimiter=(10, 9, 4))),
    "fixed_width_optional_flags.txt": (
        months("1991", 240),
        "70hPaN 50hPaN",
        lambda f: plain(f, 1, 3, delimiter=(10, 6, 2, 5)),
    ),
    "station_ids_and_flag.txt": (days(400), "TG", lambda f: blank(csv(f, 3, skip_header=3), -9999)),
    "total_row_year_month.csv": (months("1991", 24), "a", lambda f: csv(f, 2)[:-1]),
    "windows_1252.csv": (days(60), "T (°C),p", lambda f: csv(f, 1, 2, encoding="cp1252")),
    "excel_unicode_text.txt": (days(60), "a b", lambda f: plain(f, 1, 2, encoding="utf-16")),
    "core_age_depth.txt": (plain("core_age_depth.txt", 1).ravel(), "d18O", lambda f: plain(f, 2)),
    "core_short_first_rows.txt": (
        plain("core_age_depth.txt", 1).ravel(),
        "d18O Temp",
        lambda f: plain(f, 2, 3, delimiter=(6, 9, 9, 8)),
    ),
}


@pytest.mark.parametrize("name", CASES)
def test_a_published_layout_gives_its_times_names_and_numbers(name):
    times, names, values = CASES[name]
    got = tr.read(TABLES / name)
    np.testing.assert_array_equal(got[got.dims[0]], times)
    assert got["variable"].values.tolist() == names.split("," if "," in names else " ")
    np.testing.assert_array_equal(got, values(name))


@pytest.mark.parametrize(
    ("name", "rows"),
    [
        ("year_by_month_range_line.txt", range(357, 360)),
        ("fill_minus_9_9.csv", range(24)),
        ("core_short_first_rows.txt", range(4)),
    ],
)
def test_the_missing_rows(name, rows):
    assert np.flatnonzero(tr.read(TABLES / name).isnull().any("variable")).tolist() == list(rows)


@pytest.mark.parametrize("name", ["year_by_month_range_line.txt", "fixed_width_optional_flags.txt"])
def test_a_layout_gives_the_result_of_a_clean_file(name):
    times, _, values = CASES[name]
    pd.DataFrame(values(name), times).add_prefix("x").to_csv("clean.csv")
    got, want = (tr.find_regimes(tr.read(file), surrogates=19) for file in (TABLES / name, "clean.csv"))
    np.testing.assert_array_equal(got.noise, want.noise)
    assert got.labels.equals(want.labels)


def test_what_was_left_out_is_said():
    assert tr.read(TABLES / "station_ids_and_flag.txt").left_out.split("; ") == [
        "column 1, STAID (constant)",
        "column 2, SOUID (names the station)",
        "column 3, DATE (the time)",
        "column 5, Q_TG (a flag)",
        "1 value of -9999 (a code for missing)",
    ]
    assert tr.read(TABLES / "total_row_year_month.csv").left_out.endswith("line 26 (a footer)")


def test_a_repeated_name_is_refused_and_its_position_is_not():
    with pytest.raises(ValueError, match=re.escape("'ANOM' is ambiguous, since columns 4 and 6")):
        tr.read(TABLES / "repeated_names.txt", columns=["ANOM"])
    got = tr.read(TABLES / "repeated_names.txt", columns=[6])
    np.testing.assert_array_equal(got, plain("repeated_names.txt", 5))


def test_ages_are_not_taken_to_run_forward():
    warm = tr.read(TABLES / "core_age_depth.txt") > -35
    with pytest.raises(ValueError, match="ages"):
        tr.transitions(warm)
    assert tr.transitions(warm[::-1].drop_vars("row")).shape == (2, 2)
