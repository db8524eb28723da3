import numpy as np
import pytest
import xarray as xr
from fields import curvilinear, forecasts, heights

import toporegimes as tr

Z = heights(80)


def read(files, **options):
    for name, data in files.items():
        data.to_netcdf(f"{name}.nc")
    return tr.read(*(f"{name}.nc" for name in files), **options)


@pytest.mark.parametrize(
    ("first", "second", "cause"),
    [
        (Z.rename("uwnd"), Z.rename("vwnd"), "different variables"),
        (Z[:40].assign_coords(plev=50000.0), Z[40:].assign_coords(plev=85000.0), "different levels"),
        (Z[:40], Z[40:].assign_attrs(units="dam"), "different units"),
        (Z[:40], Z[40:, 1:], "differ in lat"),
        (curvilinear(Z[:40]), curvilinear(Z[40:].assign_coords(lon=Z.lon + 5)), "differ in longitude"),
        (Z[:40], heights(40, start="2001", calendar="noleap"), "calendars"),
        (Z[:40], Z[40::5], "steps of 1 and 5"),
        (Z[:40], Z[39:], "overlap"),
        (Z, heights(80, 1, "2000-01-01 12:00"), "--join"),
        (*[Z.to_dataset().assign_attrs(variant_label="r1i1p1f1")] * 2, "one member twice"),
    ],
)
def test_unlike_files_are_refused(first, second, cause):
    with pytest.raises(ValueError, match=cause):
        read({"a": first, "b": second})


def test_spellings_and_rounding_do_not_keep_files_apart():
    z = Z.assign_coords(lat=Z.lat + 0.1)
    late = z[40:].assign_coords(lat=z.lat.astype("f4")).assign_attrs(units="gpm")
    assert np.array_equal(read({"b": late, "a": z[:40]}), z)


@pytest.mark.parametrize("mark", ["attribute", "coordinate", "name"])
def test_two_members_in_two_periods(mark):
    runs, files = [heights(80, seed) for seed in (1, 2)], {}
    for k, run in enumerate(runs):
        for period, experiment in enumerate(("historical", "ssp585")):
            part = (
                run[40 * period :][:40].to_dataset().assign_attrs(experiment_id=experiment * (mark != "name"))
            )
            part = part.assign_attrs(variant_label=f"r{k}") if mark == "attribute" else part
            part = part.assign_coords(realization=k) if mark == "coordinate" else part
            files[f"r{k}_200{period}" if mark == "name" else "abcd"[2 * k + period]] = part
    got = read(files)
    assert np.array_equal(got, runs)
    assert got[got.dims[0]].values.tolist() == ([0, 1] if mark == "coordinate" else ["r0", "r1"])


def test_join_settles_times_that_fall_between_each_other():
    noon = heights(80, 1, "2000-01-01 12:00")
    assert np.array_equal(read({"a": Z, "b": noon}, join="members"), [Z, noon])
    assert np.array_equal(read({"a": Z, "b": noon}, join="time")[1::2], noon)


def test_a_run_that_passes_2262():
    years = {
        y: heights(365, start=f"{y}-01-01", calendar="proleptic_gregorian", use_cftime=True)
        for y in (2270, 2250)
    }
    assert np.array_equal(
        tr.climate.season(read(years), range(1, 13)).time.dt.year, np.repeat([2250, 2270], 365)
    )


def test_a_file_for_each_time_or_start():
    xr.testing.assert_equal(read({k: Z[k] for k in range(4)}), Z[:4])
    runs = forecasts(Z, starts=4)
    runs = runs.assign_coords(valid_time=runs.time + runs.step)
    assert np.array_equal(read({k: runs[:, k] for k in range(4)}).transpose(*runs.dims), runs)
    assert np.array_equal(read({"control": runs[0], "perturbed": runs[1:]}), runs)


def test_files_that_are_packed_differently_can_be_saved_together():
    for k, part in enumerate((Z[:40], 3 * Z[40:])):
        packing = {
            "scale_factor": np.ptp(part.values) / 6e4,
            "add_offset": float(part.max() + part.min()) / 2,
        }
        part.to_netcdf(f"{k}.nc", encoding={"z": packing | {"dtype": "i2", "_FillValue": -32767}})
    joined = tr.read("0.nc", "1.nc")
    joined.to_netcdf("joined.nc")
    xr.testing.assert_equal(xr.load_dataarray("joined.nc"), joined)


def test_older_and_newer_era5_downloads_are_one_run():
    assert np.array_equal(
        read({"a": Z[:40], "b": Z[40:].rename(time="valid_time").assign_coords(number=0)}), Z
    )
