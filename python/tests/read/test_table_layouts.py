"""Mocks of the layouts of public index files, and tables written at random, read back."""

from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import toporegimes as tr

X = np.random.default_rng(0).normal(0, 1, (800, 3)).round(2)
DAYS = pd.date_range("1999-06-01", periods=800)
MONTHS = pd.date_range("1991-01-01", periods=180, freq="MS")
HOURS = pd.date_range("1999-12-20", periods=200, freq="6h")
YEARS = pd.date_range("1900", periods=100, freq="YS")
NAMES = [f"{month:%b}" for month in MONTHS[:12]]
SEASONS = [("DJFMAMJJASONDJ")[k : k + 3] for k in range(12)]


def read(text, encoding="utf-8", **options):
    Path("x.txt").write_bytes(text.encode(encoding))
    return tr.read("x.txt", **options)


def rows(times, line, values=X):
    """A line for each time t, with its number n from 0, its season s and its values a, b and c."""
    return "".join(
        line.format(t=t, n=n, s=SEASONS[t.month - 1], a=a, b=b, c=c) + "\n"
        for n, (t, (a, b, c)) in enumerate(zip(times, values, strict=False))
    )


def years(cell="{:7.2f}", lead="{:5d}", end="", values=X[:180, 0]):
    """A line for each year. Its `end` may show the year's mean."""
    twelves = [values[k : k + 12] for k in range(0, len(values), 12)]
    return "".join(
        lead.format(1991 + k) + "".join(map(cell.format, year)) + end.format(year.mean()) + "\n"
        for k, year in enumerate(twelves)
    )


def check(got, times, values):
    np.testing.assert_array_equal(got["time"], times)
    np.testing.assert_array_equal(got, np.reshape(values, (len(values), -1))[: len(times)])


YMD = "{t.year:4d}{t.month:3d}{t.day:3d}"
LAYOUTS = {  # the times, the text above, a line, the text below, and the names
    "daily index": (DAYS, "", YMD + "{a:7.3f}", "", ["column_4"]),
    "with a zero hour": (DAYS, "", YMD + " 0 {a} {b}", "", ["column_5", "column_6"]),
    "day first": (DAYS, "", "{t.day} {t.month} {t.year} {a}", "", ["column_4"]),
    "month first": (DAYS, "", "{t.month},{t.day},{t.year},{a}", "", ["column_4"]),
    "two-digit years": (DAYS, "", "{t:%y %m %d} {a}", "", ["column_4"]),
    "a station first": (DAYS, "", "260 " + YMD + " {a}", "", ["column_5"]),
    "touching dates": (DAYS, "", "{t.year:4d}{t.month:2d}{t.day:2d}{a:6.2f}", "", ["column_4"]),
    "day of the year": (DAYS, "-END HEADER-\nYEAR,DOY,T2M\n", "{t.year},{t.day_of_year},{a}", "", ["T2M"]),
    "unnamed day of the year": (DAYS, "", "{t.year} {t.day_of_year} {a}", "", ["column_3"]),
    "German": (DAYS, "Jahr;Monat;Tag;Wert\n", "{t.year};{t.month};{t.day};{a}", "", ["Wert"]),
    "spelt out": (DAYS, "", "{t:%d %b %Y} {a}", "", ["column_4"]),
    "short dates": (DAYS, "Date,x\n", "{t.month}/{t.day}/{t:%y},{a}", "", ["x"]),
    "short dates with hyphens": (DAYS, "Date x\n", "{t:%d-%m-%y} {a}", "", ["x"]),
    "digits, day first": (DAYS, "date,x\n", "{t:%d%m%Y},{a}", "", ["x"]),
    "hours": (HOURS, "", YMD + " {t.hour} {a} {b}", "", ["column_5", "column_6"]),
    "a date and an hour": (HOURS, "# STN,YYYYMMDD,HH, T\n#\n", " 260,{t:%Y%m%d},{t.hour}, {a}", "", ["T"]),
    "a date and a clock": (HOURS, "Date,Time,x\n", "{t:%d/%m/%Y,%I:%M %p},{a}", "", ["x"]),
    "spaced clock": (HOURS, "time x\n", "{t:%Y-%m-%d %H:%M:%S} {a}", "", ["x"]),
    "basic ISO": (HOURS, "time,x\n", "{t:%Y%m%dT%H%M%SZ},{a}", "", ["x"]),
    "buoy": (
        HOURS,
        "#YY  MM DD hh mm WSPD GST\n#yr  mo dy hr mn m/s  m/s\n",
        "{t:%Y %m %d %H %M} {a} {b}",
        "",
        ["WSPD", "GST"],
    ),
    "names listed over aligned columns": (
        DAYS,
        " Values up to now\n year, month, day, P1, P2.  Missing Value= 1.E36 or 999\n",
        YMD + " {a:8.3f} {b:8.3f}  Final_value:_OLR",
        "",
        ["P1", "P2"],
    ),
    "a station export": (
        DAYS,
        '"STATION","NAME","LATITUDE","DATE","TMAX","TMAX_ATTRIBUTES"\n',
        '"US001","A PARK, NY US","40.77","{t:%Y-%m-%d}","{a}",",,W,2400"',
        "",
        ["TMAX"],
    ),
    "a weather service": (
        DAYS,
        "STATIONS_ID;MESS_DATUM;QN_3;  FX; TMK;eor\n",
        "   44;{t:%Y%m%d};{t.quarter:4d};{a:6.2f};{b:6.2f};eor",
        "",
        ["FX", "TMK"],
    ),
    "weekly, under group names": (
        DAYS[::7],
        " Weekly data starts on 1Jun1999\n\n           Box1+2\n Week          SST SSTA\n",
        " {t:%d%b%Y}    {a:5.2f}{b:5.2f}",
        "",
        ["SST", "SSTA"],
    ),
    "monthly": (MONTHS, "", "{t.year} {t.month} {a} {b}", "", ["column_3", "column_4"]),
    "month names": (MONTHS, "Year,Month,x\n", "{t.year},{t:%B},{a}", "", ["x"]),
    "month and year": (MONTHS, "when,x\n", "{t:%m/%Y},{a}", "", ["x"]),
    "year M month": (MONTHS, "when,x\n", "{t:%YM%m},{a}", "", ["x"]),
    "year point month": (MONTHS, "", "{t:%Y.%m} {a}", "", ["column_2"]),
    "firsts of months": (MONTHS, "Date,x\n", "{t.month}/1/{t.year},{a}", "", ["x"]),
    "unnamed YYMM": (MONTHS, "", "{t:%y%m} {a}", "", ["column_2"]),
    "unnamed seasons": (MONTHS, "", "{s} {t.year} {a}", "", ["column_3"]),
    "a title over two columns": (MONTHS, "An index, 1991-2005\nDate,Value\n", "{t:%Y%m},{a}", "", ["Value"]),
    "levels as names": (MONTHS, "year,month,70,50\n", "{t.year},{t.month},{a},{b}", "", ["70", "50"]),
    "a row number": (MONTHS, "n year month x\n", "{n} {t.year} {t.month} {a}", "", ["x"]),
    "names of two words": (
        MONTHS,
        "column 1: Year (yy)\ncolumn 2: Month (mm)\n\nyyyy mm Nino 3.4 Expl. Var.\n",
        "{t.year} {t.month:2d}{a:6.2f}{b:6.2f}",
        "",
        ["Nino 3.4", "Expl. Var."],
    ),
    "footnotes and units": (
        MONTHS,
        "Somewhere\nLocation 5078E 1767N 25m amsl\n   yyyy  mm   tmax    rain\n              degC      mm\n",
        "   {t.year}{t.month:4d}{a:7.2f}*{b:7.2f}#  Provisional",
        "Site closed\n",
        ["tmax", "rain"],
    ),
    "yearly": (YEARS, "", "{t.year} {a}", "", ["column_2"]),
    "yearly with a mean": (YEARS, "Year,x,y\n", "{t.year},{a},{b}", "Mean,0.1,0.2\n", ["x", "y"]),
}


@pytest.mark.parametrize("layout", LAYOUTS)
def test_a_row_for_each_time(layout):
    times, above, line, below, names = LAYOUTS[layout]
    got = read(above + rows(times, line) + below)
    assert got["variable"].values.tolist() == names
    check(got, times, X[:, : len(names)])


HEADER = "YEAR" + "".join(f"{name.upper():>7}" for name in NAMES) + "\n"
MONTH_TABLES = {
    "a range, a code and notes": " 1991 2005\n"
    + years()
    + "  -99.9\n An index\n from 1991 to 2005\n 5N-5S\n",
    "no name for the year": "     " + " ".join(NAMES) + "\n" + years(),
    "the year's mean": years(end="{:7.2f}"),
    "comments": "# index [1] from a model\n# file :: a.nc\n" + years("{:15.7E}"),
    "touching": HEADER + years("{:5.2f}", "{:4d}"),
    "seasons": "Year " + " ".join(SEASONS) + "\n" + years(),
    "pairs of months": "YEAR " + " ".join(NAMES[k - 1] + NAMES[k] for k in range(12)) + "\n" + years(),
    "numbered": "year," + ",".join(map(str, range(1, 13))) + "\n" + years(",{}", "{}"),
    "German": "Jahr;Jan;Feb;Mrz;Apr;Mai;Jun;Jul;Aug;Sep;Okt;Nov;Dez\n" + years(";{}", "{}").replace(".", ","),
    "means after": "Title\nYear," + ",".join(NAMES) + ",J-D,DJF\n" + years(",{}", "{}", ",{:.2f},***"),
    "marked years": HEADER + years(lead="{:4d}  ").replace("2004  ", "2004**") + "** from another source\n",
    "a header repeated": HEADER + years().replace(" 2000", HEADER + " 2000"),
}


@pytest.mark.parametrize("layout", MONTH_TABLES)
def test_a_row_for_each_year(layout):
    check(read(MONTH_TABLES[layout]), MONTHS, X[:, 0])


@pytest.mark.parametrize(("cell", "lead"), [("{:7.2f}", "{:5d}"), (" {}", "{}"), (",{}", "{}")])
@pytest.mark.parametrize("over", [1, 5, 11])
def test_a_year_that_is_not_over(cell, lead, over):
    got = read(years(cell, lead, values=X[: 168 + over, 0]))
    check(got, MONTHS, np.where(np.arange(800) < 168 + over, X[:, 0], np.nan))


def test_several_month_tables_in_a_file_are_chosen_from():
    text = f"WINDS\n ANOMALY\n\n{HEADER}{years()}\nWINDS\n STANDARDIZED  DATA\n{HEADER}{years(values=X[:180, 1])}"
    with pytest.raises(ValueError, match=r"1 \(ANOMALY\), 2 \(STANDARDIZED DATA\).*--columns"):
        read(text)
    check(read(text, columns=[2]), MONTHS, X[:, 1])
    coverage = years("{:7d}", values=np.arange(180) % 50 + 20).splitlines(True)
    alternating = "".join(map("".join, zip(years(end="{:7.2f}").splitlines(True), coverage, strict=True)))
    check(read(alternating, columns=[1]), MONTHS, X[:, 0])


def test_a_row_for_each_day_of_the_month():
    days = pd.date_range("2000", "2001-12-31")
    table = pd.Series(X[: len(days), 0], [days.year, days.day, days.month]).unstack(fill_value=-999)
    check(read(table.to_csv(header=False, sep=" ")), days, X[:, 0])


@pytest.mark.parametrize("text", ["0 1\n5 3\n2 7\n", "nan nan\n0.5 1.5\n2.5 0.5\n"])
def test_a_first_row_is_not_lost_as_a_header(text):
    np.testing.assert_array_equal(read(text), np.loadtxt(text.splitlines()))


def test_one_season_of_months():
    table = pd.DataFrame(X[:15], pd.Index(range(1991, 2006), name="Year"), NAMES[5:8])
    check(read(table.to_csv()), MONTHS[MONTHS.month.isin([6, 7, 8])], X.ravel())


def test_valid_utf_8_is_never_taken_for_another_encoding():
    check(
        read("date,x\n" + rows(DAYS[:40], "{t:%d%b%Y},{a}").replace("-", "\N{MINUS SIGN}")),
        DAYS[:40],
        X[:, 0],
    )


def test_twelve_named_series_are_not_months():
    table = pd.DataFrame(X.reshape(-1, 12)[:100], pd.Index(YEARS.year, name="year")).add_prefix("pc")
    check(read(table.to_csv()), YEARS, table.values)
    check(read(table.to_csv(header=False), columns=range(2, 14)), YEARS, table.values)


def test_blank_cells_flags_and_a_change_of_station():
    winds = (100 * X[:180]).round()
    lines = [
        f"{91700 if n < 70 else 48698} {t:%y%m} "
        + "".join(f"{w:5.0f} {n % 3 if (n + k) % 7 == 0 else ' '}" for k, w in enumerate(row[: 2 + (n > 35)]))
        for n, (t, row) in enumerate(zip(MONTHS, winds, strict=True))
    ]
    got = read("Monthly winds (0.1 m/s)\n\nIIIII YYMM  70hPaN 50hPaN 10hPaN\n" + "\n".join(lines))
    winds[:36, 2] = np.nan
    check(got, MONTHS, winds)


def test_numbers_that_touch_with_no_sign():
    pressures = (1000 + 10 * X).round(1)
    check(read(rows(DAYS, "{t:%Y%m%d} {a:6.1f}{b:6.1f}", pressures)), DAYS, pressures[:, :2])
    high = (pressures + 100).round(1)
    check(read(rows(DAYS, "{t:%Y%m%d} {a:6.1f}{b:6.1f}", high)), DAYS, high[:, :2])


@pytest.mark.parametrize(
    ("above", "code", "below"),
    [
        ("", "-99.000", ""),
        ("", "*******", ""),
        ("", "  -9.99", ""),
        ("", "    ---", ""),
        ("# missing value: -2.5\n", "   -2.5", ""),
        ("", "  -1.50", " -1.5\nA note\n"),
    ],
)
def test_codes_for_missing_values(above, code, below):
    values = np.abs(X)
    text = rows(DAYS, YMD + "{a:7.3f}", values).replace(
        f"1999  6 11{values[10, 0]:7.3f}", f"1999  6 11{code}"
    )
    values[10] = np.nan
    check(read(above + text + below), DAYS, values[:, 0])


def test_values_like_codes_are_kept_where_they_are_plausible():
    values = np.column_stack([8 * X[:, 0], np.abs(10 * X[:, 1]), 1000 + 9 * X[:, 2]]).round(1)
    values[[5, 50, 500], 0], values[7, 1], values[9, 2] = -9.9, 99, 999
    check(read(rows(DAYS, "{t:%F},{a},{b},{c}", values)), DAYS, values)


def test_ages_under_long_notes():
    ages = np.cumsum(np.abs(X[:30, 2]) + 0.1).round(2)
    notes = "".join(f"Note {k}: the core was cut in 1993 and kept cold.\n" for k in range(100))
    body = "".join(f"{k / 2 + 1:9.2f}{age:14.2f}{X[k, 0]:13.2f}\n" for k, age in enumerate(ages))
    got = read(notes + "Depth (m)   Age (yr BP)  d18O (permil)\n" + body)
    assert got.row.values.tolist() == ages.tolist()
    assert got.row.long_name == "Age (yr BP)"
    np.testing.assert_array_equal(got, X[:30, :1])


def test_a_calendar_with_no_years_is_not_data():
    got = read("p q x\n" + rows(DAYS, "{t.month} {t.day} {a}"))
    np.testing.assert_array_equal(got, X[:, :1])
    assert got.left_out == "column 1, p (follows the calendar); column 2, q (follows the calendar)"


@pytest.mark.parametrize(("header", "periods"), [("", 73), ("year week x\n", 52), ("year season x\n", 4)])
def test_numbered_periods_are_neither_months_nor_data(header, periods):
    got = read(header + "".join(f"{1990 + n // periods} {n % periods + 1} {X[n, 0]}\n" for n in range(200)))
    np.testing.assert_array_equal(got, X[:200, :1])
    assert got.dims[0] == "row"


def test_whole_numbers_that_are_data_stay():
    counts = np.random.default_rng(1).integers([1000, 1, 1], [1030, 13, 29], (800, 3))
    counts[:, 2] = np.arange(800) // 5 % 8 + 1  # the phase of an oscillation
    np.testing.assert_array_equal(read(rows(DAYS, "{a} {b} {c}", counts)), counts)
    check(read(rows(MONTHS, "{t.year} {t.month} {b} {c}", counts)), MONTHS, counts[:, 1:])


RISING = "x,q\n" + "".join(
    f"{a},{q:.2f}\n" for a, q in zip(X[:, 0], np.cumsum(X[:, 1] ** 2 + 0.1), strict=True)
)
TWICE = "date,site,x\n" + rows(DAYS, "{t:%F},A,{a}") + rows(DAYS, "{t:%F},B,{b}")


@pytest.mark.parametrize(
    ("text", "cause", "options", "shape"),
    [
        (RISING, "column 2, q, advances.*--time", {"time": "q"}, (800, 1)),
        (RISING, "--columns", {"columns": ["x", "q"]}, (800, 2)),
        (TWICE, "times repeat.*line 802.*--time", {"time": "none"}, (1600, 1)),
        ("d,x\n" + rows(DAYS[:9], "{t:%d/%m/%Y},{a}"), "--date-order", {"dayfirst": True}, (9, 1)),
        (rows(DAYS[:9], "{t.day} {t.month} {t.year} {a}"), "--date-order", {"dayfirst": True}, (9, 1)),
        (
            f"Year {' '.join(NAMES[6:] + NAMES[:6])}\n{years()}",
            "start with Jul",
            {"columns": ["Jul"]},
            (15, 1),
        ),
    ],
    ids=range(6),
)
def test_two_readings_are_refused_and_the_option_named_settles_them(text, cause, options, shape):
    with pytest.raises(ValueError, match=cause):
        read(text)
    assert read(text, **options).shape == shape


def test_the_time_can_be_named():
    text = "h,x,d,m,y,issued\n" + rows(HOURS, "{t.hour},{a},{t.day},{t.month},{t.year},2020-01-01")
    for time in (["y", "m", "d", "h"], [5, 4, 3, 1]):
        check(read(text, time=time), HOURS, X[:, 0])
    with pytest.raises(ValueError, match="column 2, x, does not fit"):
        read(text, time=["y", "x"])


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (rows(DAYS, YMD + " {a}").replace("2000  2 29", "2000  2 30"), r"'30' on line 274 \(column 3\)"),
        ("date,x\n" + rows(DAYS, "{t:%Y%m%d},{a}").replace("20000229", "20001329"), "'20001329' on line 275"),
        (
            rows(DAYS, "{t:%F} {a}").replace("2000-01-01", "Second part\n2000-01-01"),
            "line 215, 'Second part'",
        ),
        (rows(DAYS, "{t:%F} {a} {b}").replace(f" {X[3, 0]} ", " ", 1), "line 4 has 2 fields"),
        ("date,x\nsoon,0.5\n" + rows(DAYS, "{t:%F},{a}"), "'soon' on line 2"),
        ("x,y\n#DIV/0!,0.5\n" + rows(DAYS, "{a},{b}"), "'#DIV/0!' on line 2"),
        ("x,y\n" + rows(DAYS, "{a},({b})", np.abs(X)), r"on line 2 \(column 2, y\) is not a number"),
    ],
    ids=range(7),
)
def test_a_faulty_row_is_named(text, cause):
    with pytest.raises(ValueError, match=cause):
        read(text)


def decimal_year(t, middle):
    return f"{t.year + (t.month - 1 + middle) / 12:.3f}"


SPELLINGS = {  # the step, the header, and the cells of a time
    "ISO": ("6h", ["time"], lambda t: [f"{t:%Y-%m-%dT%H:%M:%S}Z"]),
    "ISO with an offset": ("6h", ["time"], lambda t: [f"{t + pd.Timedelta('330min'):%Y-%m-%dT%H:%M}+05:30"]),
    "hours": ("6h", ["YEAR", "MO", "DY", "HR"], lambda t: [t.year, t.month, t.day, t.hour]),
    "YYYYMMDDHH": ("6h", ["date"], lambda t: [f"{t:%Y%m%d%H}"]),
    "days": ("D", ["yr", "mon", "day"], lambda t: [t.year, t.month, t.day]),
    "YYYYMMDD": ("D", ["DATE"], lambda t: [f"{t:%Y%m%d}"]),
    "decimal days": (
        "D",
        ["time"],
        lambda t: [f"{t.year + (t.day_of_year - 0.5) / (365 + t.is_leap_year):.4f}"],
    ),
    "DDMONYYYY": ("7D", ["Week"], lambda t: [f"{t:%d%b%Y}".upper()]),
    "months": ("MS", ["year", "month"], lambda t: [t.year, t.month]),
    "YYYYMM": ("MS", ["month"], lambda t: [f"{t:%Y%m}"]),
    "starts of months": ("MS", ["year"], lambda t: [decimal_year(t, 0)]),
    "middles of months": ("MS", ["time"], lambda t: [decimal_year(t, 0.5)]),
    "seasons": ("MS", ["SEAS", "YR"], lambda t: [SEASONS[t.month - 1], t.year]),
}


def write(draw, header, lines):
    """The text of a table, in a drawn style, and its encoding."""
    separator = draw(st.sampled_from([",", ";", "\t", " ", "aligned"]))
    lines = [[str(cell) for cell in line] for line in [header] * draw(st.booleans()) + lines]
    if separator == "aligned":  # negative numbers fill their fields, and touch the cell before
        widths = [max(len(c) + (c[0] != "-") for c in column) for column in zip(*lines, strict=True)]
        lines, separator = [list(map(str.rjust, line, widths)) for line in lines], ""
    above = draw(st.sampled_from(["", "# made at 20 °C, in 2020\n", "Index of the winds\n\n"]))
    below = draw(st.sampled_from(["", "\nSource: a model, version 2\n"]))
    text = above + "".join(separator.join(line) + "\n" for line in lines) + below
    text = text.replace("\n", draw(st.sampled_from(["\n", "\r\n"])))
    return text, draw(st.sampled_from(["utf-8", "utf-8-sig", "utf-16", "cp1252"]))


def values_of(draw, shape):
    rng = np.random.default_rng(draw(st.integers(0, 1000)))
    values = rng.normal(0, draw(st.sampled_from([1, 8])), shape).round(2)
    values[rng.random(shape) < draw(st.sampled_from([0, 0.05]))] = np.nan
    return values, [[f"{v:.2f}" for v in row] for row in np.nan_to_num(values, nan=-999.9)]


@pytest.mark.parametrize("spelling", SPELLINGS)
@settings(max_examples=settings().max_examples // 4)
@given(st.data())
def test_any_table_of_rows_is_read_back(spelling, data):
    step, header, spell = SPELLINGS[spelling]
    start = data.draw(st.dates(pd.Timestamp("1700").date(), pd.Timestamp("2200").date()))
    times = pd.date_range(start, periods=data.draw(st.integers(40, 90)), freq=step)
    values, cells = values_of(data.draw, (len(times), data.draw(st.integers(1, 4))))
    lines = [[*spell(t), *row] for t, row in zip(times, cells, strict=True)][
        :: data.draw(st.sampled_from([1, -1]))
    ]
    check(read(*write(data.draw, header + list("uvwx")[: values.shape[1]], lines)), times, values)


@given(st.data())
def test_any_table_of_years_is_read_back(data):
    first, count = data.draw(st.integers(1700, 2100)), data.draw(st.integers(3, 30))
    values, cells = values_of(data.draw, (count, 12))
    lines = [[first + k, *row] for k, row in enumerate(cells)]
    got = read(*write(data.draw, ["Year", *NAMES], lines))
    check(got, pd.date_range(str(first), periods=12 * count, freq="MS"), values.ravel())
