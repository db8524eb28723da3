import sys
import tracemalloc
import zipfile
from pathlib import Path

import netCDF4
import numpy as np
import pandas as pd
import pytest
import xarray as xr
from fields import curvilinear, forecasts, heights

import toporegimes as tr

Z = heights(120)
MONTHS = pd.date_range("1991-01-01", periods=120, freq="MS")


def read(data, encoding=None, **options):
    data.to_netcdf("x.nc", encoding=encoding)
    return tr.read("x.nc", **options)


def months_of(data):
    times = data[data.dims[0]].dt
    return (12 * times.year + times.month - 1).values.tolist()


@pytest.mark.parametrize(
    ("name", "year", "count"),
    [
        ("date_variable_beside_series", 1991, 240),
        ("stamp_at_month_end", 2001, 120),
        ("months_since", 1960, 120),
        ("time_origin_zero", 0, 120),
        ("date_as_integer", 1991, 120),
    ],
)
def test_the_shared_monthly_files(shared, name, year, count):
    path = shared / f"cases/files/{name}.nc"
    got, plain = tr.read(path), xr.load_dataset(path, decode_times=False)
    assert months_of(got) == list(range(12 * year, 12 * year + count))
    assert np.array_equal(got, plain[got.name])
    b = tr.bifiltration(got, eofs=2 if got.ndim > 1 else None, thresholds=50)
    b.to_netcdf("b.nc")
    assert f"{year:04}-01 to {year + count // 12 - 1:04}-12" in str(tr.open("b.nc"))


def test_the_other_shared_files(shared):
    folder = shared / "cases/files"
    assert (tr.climate.eofs(tr.read(folder / "lat_in_metres.nc"), 2).projection.weights == 1).all()
    assert np.array_equal(
        tr.read(folder / "expver.nc"), xr.load_dataset(folder / "expver.nc").z.sum("expver")
    )
    bent = tr.read(folder / "curvilinear.nc")
    np.testing.assert_allclose(
        tr.climate.eofs(bent, 2).projection.weights ** 2, np.cos(np.deg2rad(bent.latitude)).values.ravel()
    )
    box = tr.climate.sector(bent, lat=(44, 74), lon=(-40, 10))
    assert box.latitude.values[box[0].notnull()].tolist() == [44, 45, 58, 59, 60, 73, 74]
    grib = tr.read(folder / "small.grib")
    assert (grib.shape, float(grib.isobaricInhPa), str(grib.time.values[0])[:13]) == (
        (30, 4, 5),
        500,
        "2001-01-01T12",
    )
    assert np.array_equal(grib, xr.load_dataset(folder / "small.grib", engine="cfgrib", indexpath="").gh)
    with pytest.raises(ValueError, match="zip archive; unpack"):
        tr.read(folder / "zip_named_nc.nc")
    b = tr.bifiltration(tr.read(folder / "one_gappy_cell.nc"), eofs=2, thresholds=50)
    assert (b.missing, b.projection.kept.sum()) == (0, 19)
    assert "Left out: 1 of 20 grid cells" in str(b)


@pytest.mark.parametrize(
    ("values", "attrs"),
    [
        (np.arange(120) + 0.5, {"units": "months since 1991-01-01", "calendar": "360"}),
        (np.arange(120) + 6, {"units": "months since 1990-7"}),
        ((MONTHS - MONTHS[0]).days, {"units": "Days Since 1991/01/01"}),
        ((MONTHS - MONTHS[0]).days, {"units": "days since 19910101"}),
        (np.arange(120) / 12, {"units": "years since 1991-01-01"}),
        (MONTHS.strftime("%Y%m%d").astype(float) + 0.5, {"units": "day as %Y%m%d.%f"}),
        (MONTHS.strftime("%Y%m").astype(float), {"units": "month as %Y%m.%f"}),
        *((MONTHS.strftime(style).astype(int), {}) for style in ("%Y%m", "%Y%m%d", "%Y%m%d%H")),
    ],
)
def test_time_axes(values, attrs):
    got = read(Z.assign_coords(time=("time", values, attrs)).rename(time="T"))
    assert months_of(got) == list(range(12 * 1991, 12 * 2001))
    assert tr.residence_times(0 * got[:, 0, 0]).spells.values.tolist() == [1]


def test_an_absolute_axis_has_no_gaps_between_months():
    days = pd.date_range("2000-01-01", periods=366).strftime("%Y%m%d").astype(float)
    got = read(xr.DataArray(np.zeros(366), {"time": ("time", days, {"units": "day as %Y%m%d.%f"})}, name="x"))
    assert (int(tr.residence_times(got).spells[0]), tr.climate.season(got).size) == (1, 91)


def test_series_with_their_dates_in_variables():
    series = {"a": Z[:, 1, 1].values, "year": MONTHS.year, "month": MONTHS.month, "b": Z[:, 2, 2].values}
    got = read(xr.Dataset({name: ("n", values) for name, values in series.items()}))
    assert got["variable"].values.tolist() == ["a", "b"]
    assert (got.n.values == MONTHS.values).all()


def test_time_names_the_dimension():
    odd = Z.drop_vars("time").rename(time="record")
    with pytest.raises(ValueError, match="--time"):
        read(odd)
    assert tr.bifiltration(read(odd, time="record"), eofs=2, thresholds=50).density.dims == ("record",)


def test_cesm_means_belong_to_the_month_that_they_cover():
    ends = xr.date_range("2000-01-01", periods=37, freq="MS", calendar="noleap")
    cesm = xr.Dataset(
        {
            "Z3": (("time", "ncol"), np.outer(ends[:-1].month, [1.0, 1, 1])),
            "time_bnds": (("time", "nbnd"), np.c_[ends[:-1], ends[1:]]),
            "date": ("time", ends[1:].strftime("%Y%m%d").astype(int)),
            "co2vmr": ("time", np.linspace(3e-4, 4e-4, 36)),
            "lat": ("ncol", [10.0, 20, 30], {"units": "degrees_north"}),
            "area": ("ncol", [1.0, 4, 2]),
        },
        {"time": ("time", ends[1:], {"bounds": "time_bnds"})},
    )
    got = read(cesm, {"time": {"units": "days since 2000-01-01"}})
    for winter in (tr.climate.season(got), tr.climate.season(cesm).Z3):
        assert np.unique(winter).tolist() == [1, 2, 12]
    assert got.left_out == "date (dates or flags); co2vmr (series beside the field)"
    weights = tr.climate.eofs(got, 1).projection.weights
    np.testing.assert_allclose(weights / weights[0], [1, 2, 2**0.5])


def test_wrf():
    lon, lat = (np.broadcast_to(a, Z.shape) for a in np.meshgrid(Z.lon, Z.lat))
    dims = ("Time", "south_north", "west_east")
    wrf = xr.Dataset(
        {
            "PSFC": (dims, Z.values),
            "Times": ("Time", Z.time.dt.strftime("%Y-%m-%d_%H:%M:%S").values.astype("S")),
        },
        {"XLAT": (dims, lat, {"units": "degree_north"}), "XLONG": (dims, lon, {"units": "degree_east"})},
    )
    got = read(wrf)
    assert (got.Time.values == Z.time.values).all()
    np.testing.assert_allclose(tr.climate.eofs(got, 2).pcs, tr.climate.eofs(Z, 2).pcs)


def test_era5_versions_are_merged():
    both = xr.concat([Z[:100], Z[100:]], pd.Index([1, 5], name="expver"), join="outer")
    xr.testing.assert_equal(read(both), Z)
    xr.testing.assert_equal(tr.climate.eofs(both, 2).pcs, tr.climate.eofs(Z, 2).pcs)


@pytest.mark.parametrize(
    ("attrs", "packed"),
    [
        ({"valid_range": np.array([4000, 7000], "f4")}, False),
        ({"valid_min": 4000.0}, False),
        ({"valid_range": np.array([-15000, 15000], "i2")}, True),
        ({"valid_range": np.array([4000, 7000], "f4")}, True),
    ],
)
def test_values_outside_the_valid_range_are_missing(attrs, packed):
    bad = Z.assign_attrs(attrs).copy()
    bad[5:8, 2, 2] = 3000
    packing = {"dtype": "i2", "scale_factor": 0.1, "add_offset": 5500.0, "_FillValue": 32766}
    got = read(bad, {"z": packing if packed else {}})
    xr.testing.assert_allclose(got, bad.where(bad > 3000), atol=0.06)


def test_the_valid_range_of_a_field_that_stays_on_disk(monkeypatch):
    monkeypatch.setattr("toporegimes._read.gridded._ON_DISK", 0)
    monkeypatch.setattr("toporegimes._read.gridded._BLOCK", 1000)
    bad = curvilinear(Z).assign_attrs(valid_min=4000.0).copy()
    bad[[5, 100], 2, 2] = 3000
    got = read(bad)
    assert got.chunks
    xr.testing.assert_equal(got, bad.where(bad > 3000))


def test_packed_values_that_were_never_written_are_missing():
    with netCDF4.Dataset("p.nc", "w") as file:
        file.createDimension("time", 10)
        z = file.createVariable("z", "i2", ("time",))
        z.scale_factor, z.add_offset = 0.1, 5500.0
        z[:8] = np.arange(8) + 5500.0
    np.testing.assert_allclose(tr.read("p.nc"), [*range(5500, 5508), np.nan, np.nan])


def test_a_stale_range_neither_masks_what_is_read_nor_what_is_saved():
    ranged = Z.assign_attrs(valid_range=np.array([4000, 7000], "f4"))
    assert read((ranged - 5500).assign_attrs(ranged.attrs)).notnull().all()
    anomalies = tr.climate.anomalies(ranged)
    composite = tr.partition((Z[:, 3, 2] > 5500).astype(int)).composite(anomalies.assign_attrs(ranged.attrs))
    for result in (anomalies, composite):
        result.to_netcdf("a.nc")
        with netCDF4.Dataset("a.nc") as file:
            assert not np.ma.is_masked(file["z"][:])


def test_listing_the_variables_loads_none():
    with netCDF4.Dataset("big.nc", "w") as file:
        for name, size in {"time": 1000, "lat": 181, "lon": 360}.items():
            file.createDimension(name, size)
        for name in "zt":
            file.createVariable(name, "f4", ("time", "lat", "lon"), zlib=True)
    tracemalloc.start()
    with pytest.raises(ValueError, match="several fields, z, t"):
        tr.read("big.nc")
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 50e6  # each has 260 MB


@pytest.mark.filterwarnings("ignore:Consolidated metadata")
def test_zarr(monkeypatch):
    Z.to_zarr("z.zarr")
    xr.testing.assert_identical(tr.read("z.zarr"), Z)
    monkeypatch.setitem(sys.modules, "zarr", None)
    with pytest.raises(ImportError, match=r"\[zarr\]"):
        tr.read("z.zarr")


def test_grib_forecasts():
    import eccodes

    runs = forecasts(Z, starts=3)
    keys = {
        "productDefinitionTemplateNumber": 1,
        "typeOfLevel": "isobaricInhPa",
        "level": 500,
        "shortName": "gh",
    }
    keys |= {"Ni": 7, "Nj": 7, "iDirectionIncrementInDegrees": 20, "jDirectionIncrementInDegrees": 10}
    for end, lat, lon in (("First", 80, 0), ("Last", 20, 120)):
        keys |= {f"latitudeOf{end}GridPointInDegrees": lat, f"longitudeOf{end}GridPointInDegrees": lon}
    with open("s2s.grib", "wb") as file:
        for member, start, day in np.ndindex(runs.shape[:3]):
            message = eccodes.codes_grib_new_from_samples("regular_ll_pl_grib2")
            for key, value in (
                keys | {"number": member, "dataDate": 20001101 + start, "step": 24 * day}
            ).items():
                eccodes.codes_set(message, key, value)
            eccodes.codes_set_values(message, runs.values[member, start, day].ravel())
            eccodes.codes_write(message, file)
            eccodes.codes_release(message)
    got = tr.read("s2s.grib", variable="gh")
    np.testing.assert_allclose(got, runs, atol=0.01)
    assert tr.bifiltration(got, eofs=2, thresholds=50).density.dims == ("number", "time", "step")
    assert [p.name for p in Path().iterdir()] == ["s2s.grib"]


def test_what_cannot_be_read_is_named():
    Path("a.grib").write_bytes(b"GRIB\0\0\0\2" + bytes(300) + b"7777")
    Path("a.zarr").mkdir()
    Path("a.zarr/zarr.json").write_text("{}")
    with zipfile.ZipFile("a.nc", "w") as archive:
        archive.writestr("data.nc", "")
    for name, cause in (("a.grib", "GRIB that cfgrib"), ("a.zarr", "Zarr"), ("a.nc", "zip archive")):
        with pytest.raises(ValueError, match=cause):
            tr.read(name)


@pytest.mark.parametrize(
    ("own", "blocks"), [((600, 2, 3), (600, 2, 3)), ((7, 7, 7), (70, 7, 7)), ((100, 3, 2), (100, 3, 7))]
)
def test_a_large_file_is_read_along_its_own_chunks(own, blocks, tmp_path, monkeypatch):
    monkeypatch.setattr("toporegimes._read.gridded._ON_DISK", 0)
    monkeypatch.setattr("toporegimes._read.gridded._BLOCK", 3500)
    heights().to_netcdf(tmp_path / "z.nc", encoding={"z": {"zlib": True, "chunksizes": own}})
    got = tr.read(tmp_path / "z.nc")
    assert got.data.chunksize == blocks
    np.testing.assert_array_equal(got, heights())


@pytest.mark.parametrize("months", [{"month": range(1, 13)}, {}])
def test_a_file_of_years_by_months_is_one_series(months, tmp_path):
    values = np.random.default_rng(0).normal(size=(5, 12))
    table = xr.DataArray(values, {"year": range(1991, 1996), **months}, ("year", "month"), name="nao")
    table.T.to_netcdf(tmp_path / "nao.nc")
    got = tr.read(tmp_path / "nao.nc")
    assert months_of(got) == list(range(12 * 1991, 12 * 1996))
    np.testing.assert_array_equal(got, values.ravel())
