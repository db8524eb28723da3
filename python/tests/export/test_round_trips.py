"""A result comes back from a file or a pickle as it went in, whatever labelled its input."""

import copy
import datetime
import pickle
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
import xarray as xr
from clouds import blobs

import toporegimes as tr

N = 300
X = blobs(N)[0]
DAYS = pd.date_range("2000-01-01", periods=N)
pytestmark = pytest.mark.filterwarnings("ignore:Unable to decode time axis")  # of xarray alone, on far dates
SHUFFLED = np.random.default_rng(0).permutation(N)


def reopened(data):
    b = tr.bifiltration(data, thresholds=50)
    b.to_netcdf("b.nc")
    xr.load_dataset("b.nc")  # xarray alone reads it
    return b, tr.open("b.nc")


INDEXES = {
    "unsorted": pd.Index(SHUFFLED, name="station"),
    "repeated": pd.Index(SHUFFLED // 2),
    "stepped": pd.RangeIndex(5, 5 + 2 * N, 2, name=0),
    "fractions": pd.Index(SHUFFLED / 7),
    "nullable": pd.Index([None, *SHUFFLED[1:]], dtype="Int64"),
    "text": pd.Index([f"é {k}" for k in SHUFFLED]),
    "text with a hole": pd.Index([np.nan, *(f"é {k}" for k in SHUFFLED[1:])]),
    "mixed": pd.Index(["first", ("a", 1), *range(N - 2)]),
    "categories": pd.CategoricalIndex([f"k{k}" for k in SHUFFLED]),
    "intervals": pd.interval_range(0, N),
    "days": DAYS.rename("date"),
    "dates as text": DAYS.strftime("%Y-%m-%d"),
    "date objects": pd.Index(DAYS.date),
    "compact dates": pd.Index(DAYS.strftime("%Y%m%d").astype(int)),
    "far dates": pd.date_range("2500-01-01", periods=N, unit="s"),
    "months": pd.period_range("1950-01", periods=N, freq="M"),
    "lead times": pd.timedelta_range(0, periods=N, freq="h"),
    "no leap days": xr.date_range("2000-01-01", periods=N, calendar="noleap"),
    "zone": pd.date_range("2000-10-20", periods=N, freq="h", tz="Europe/Berlin"),
    "offset": DAYS.tz_localize(datetime.timezone(datetime.timedelta(hours=-3))),
    "members": pd.MultiIndex.from_product([list("xyz"), DAYS[:100]], names=["member", "time"]),
}


@pytest.mark.parametrize("case", INDEXES)
def test_a_tables_index_is_kept(case):
    b, again = reopened(pd.DataFrame(X, INDEXES[case], ["a", "b"]))
    pd.testing.assert_series_equal(again.density, b.density)
    assert again.density.index.equals(INDEXES[case])


def test_labels_align_with_a_table_whose_dates_are_a_column():
    table = pd.DataFrame({"date": DAYS, "a": X[:, 0], "b": X[:, 1]}).drop(index=range(50, 60))
    r = tr.find_regimes(table, surrogates=19)
    r.to_netcdf("r.nc")
    again = tr.open("r.nc")
    assert r.count == 3
    assert table.assign(regime=again.labels).regime.tolist() == r.labels.tolist()
    assert again.transitions(counts=True).sum() == len(table) - 2


def test_a_timedelta_index_shows_its_gaps():
    hours = pd.to_timedelta([0, 1, 2, 10, 11], "h")
    assert tr.transitions(pd.Series([0, 0, 0, 1, 1], hours), counts=True).values.tolist() == [[2, 0], [0, 1]]


STEPS = np.arange(N)
COORDINATES = {
    "months since": {"time": ("time", STEPS, {"units": "months since 1960-01-01"})},
    "days since": {"time": ("time", STEPS, {"units": "days since 1960-01-01", "calendar": "noleap"})},
    "days": {"time": ("time", STEPS, {"units": "days"})},
    "packing": {"time": ("time", STEPS, {"scale_factor": 2, "_FillValue": 3, "missing_value": 4})},
    "dates with units": {"time": ("time", DAYS, {"units": "days since 1900-01-01", "calendar": "standard"})},
    "standard cftime": {"time": xr.date_range("2000-01-01", periods=N, use_cftime=True)},
    "far dates": {"time": pd.date_range("1200-01-01", periods=N, unit="s")},
    "lead times": {"time": DAYS, "lead": ("time", pd.to_timedelta(STEPS, "h"))},
    "attributes": {
        "time": ("time", DAYS, {"on": True, "none": None, "a/b": {"k": [1]}, "NAME": "x", "big": 2**70})
    },
    "objects": {
        "time": DAYS,
        "note": ("time", np.array([None, "a", 1] * 100, object)),
        "wet": ("time", STEPS > 9),
    },
    "names": {
        name: ("time", STEPS + k)
        for k, name in enumerate(["a/b", "a_b", " c ", "axis", "data_axis", "scale_count"])
    },
}


@pytest.mark.parametrize("case", COORDINATES)
def test_coordinates_are_kept(case):
    b, again = reopened(xr.DataArray(X, COORDINATES[case], ("time", "k")))
    for restored in (again, tr.open(b.to_dataset())):
        xr.testing.assert_identical(restored.density, b.density)
        assert restored.density.time.dtype == b.density.time.dtype


def test_a_file_without_notes_opens_with_times_that_cannot_be_decoded():
    saved = xr.load_dataset(Path(__file__).with_name("format1.nc"), decode_times=False)
    saved.time.attrs = {"units": "months since 1960-01-01"}
    saved.to_netcdf("r.nc")
    xr.testing.assert_identical(tr.open("r.nc").labels.time, saved.time)


@pytest.mark.parametrize("clone", [copy.deepcopy, lambda r: pickle.loads(pickle.dumps(r, 4))])
def test_a_copy_is_read_only(clone):
    r = clone(tr.find_regimes(X, surrogates=19, eofs=2))
    b = r.bifiltration
    arrays = [r.labels, r.core, r.noise, r.components[0].members, b.points, b.ranking, b.density]
    arrays += [b.projection.basis, b.method.gaps, b[90].h1, b[90].rows, b[90].loops[0].cycle]
    assert not any(array.flags.writeable for array in arrays)
