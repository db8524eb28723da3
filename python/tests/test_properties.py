"""Hypothesis drives the public API and the table reader."""

import contextlib
from pathlib import Path

import numpy as np
import pandas as pd
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays
from oracle import assert_same, by_gudhi

import toporegimes as tr

SHAPES = st.tuples(st.integers(0, 30), st.integers(1, 4))
TAME = st.integers(-3, 3).map(float) | st.floats(-10, 10, width=32)
RANKINGS = st.sampled_from(["kde", "bins", "speed", tr.DTM(3), tr.KDE(0.01)])


@given(arrays(float, SHAPES.filter(lambda shape: shape[0]), elements=TAME, fill=st.nothing()))
def test_persistence_equals_gudhis(points):
    s = tr.persistence(points)
    assert_same([s.h0, s.h1], by_gudhi(points))


@given(
    arrays(float, SHAPES, elements=TAME, fill=st.nothing()) | arrays(float, SHAPES),
    st.fixed_dictionaries(
        {"density": RANKINGS, "null": st.sampled_from(["phase", "ar1", "gaussian", "paper"])},
        optional={
            "thresholds": st.lists(st.floats(0, 100), max_size=3),
            "normalize": st.booleans(),
            "reverse": st.booleans(),
            "eofs": st.integers(0, 4),
            "top": st.integers(0, 3),
        },
    ),
)
def test_any_input_gives_a_verdict_or_a_value_error(data, options):
    try:
        r = tr.find_regimes(data, surrogates=4, alpha=0.4, **options)
    except ValueError:
        return
    assert len(r.components) != 1
    assert ((r.labels >= 0).sum() == len(data) - r.missing) if r.significant else (r.labels == -1).all()
    assert str(tr.open(r.to_dataset())) == str(r)


@given(
    arrays(
        float,
        st.tuples(st.integers(3, 12), st.integers(1, 4)),
        fill=st.nothing(),
        elements=st.floats(-90, 90).map(lambda x: round(x, 2)),
    ).filter(lambda values: np.ptp(values, axis=0).all()),  # a constant column is left out
    st.sampled_from([(",", "."), (";", ","), (";", "."), ("\t", ","), (" ", "."), ("|", ".")]),
    st.sampled_from(["", "Some title\n", "\ufeff", "\n\n", "# made in 2020\n"]),
    st.sampled_from(["\n", "\r\n", "\n\n"]),
)
def test_a_table_is_read_back_or_refused(values, marks, lead, ending):
    frame = pd.DataFrame(values, pd.date_range("1999-12-25", periods=len(values), name="date")).add_prefix(
        "pc"
    )
    text = frame.to_csv(sep=marks[0], decimal=marks[1], float_format="%.2f", lineterminator=ending)
    Path("table.csv").write_bytes((lead + text).encode())
    got = tr.read("table.csv")
    assert np.array_equal(got, values)
    assert list(got.indexes["time"]) == list(frame.index)


@given(
    st.lists(
        st.sampled_from([*'0129,;.\n\n\t -"#/e', "date", "year", "month", "2001-01-02", "nan", "inf"]),
        max_size=40,
    )
)
def test_any_text_gives_numbers_or_a_value_error(pieces):
    Path("table.csv").write_text("".join(pieces))
    with contextlib.suppress(ValueError):
        assert tr.read("table.csv").dtype == float
