import numpy as np
import pytest
import xarray as xr
from fields import cells, curvilinear, heights

import toporegimes as tr
from toporegimes import climate
from toporegimes.cli import main

Z = heights()


def areas(shape, dims, **coords):
    field = xr.DataArray(np.random.default_rng(0).normal(size=(5, *shape)), coords, ("time", *dims))
    return relative(climate.eofs(field, 1).projection.weights.reshape(shape) ** 2)


def relative(values):
    return values / np.max(values)


@pytest.mark.parametrize("positions", ["lat", "lat and lon", "cut"])
def test_a_reduced_grid_weighs_each_ring_by_its_area(positions):
    rings = np.arange(21.0, 86, 2)
    counts = 20 + 4 * np.arange(len(rings))[::-1]
    lat, lon = np.repeat(rings, counts), np.concatenate([360 * np.arange(n) / n for n in counts])
    true, keep = (
        np.cos(np.deg2rad(lat)) / np.repeat(counts, counts),
        lon < (130 if positions == "cut" else 360),
    )
    coords = {"latitude": ("values", lat[keep])} | (
        {} if positions == "lat" else {"longitude": ("values", lon[keep])}
    )
    np.testing.assert_allclose(areas((int(keep.sum()),), ["values"], **coords), relative(true[keep]))


@pytest.mark.parametrize(("named", "pole"), [(True, 39.25), (False, 39.25), (False, 5)])
def test_a_rotated_grid_is_weighted_by_its_own_latitude(named, pole):
    rlat = np.linspace(-23, 22, 30)
    y, x = np.deg2rad(np.meshgrid(rlat, np.linspace(-28, 18, 30), indexing="ij"))
    c, s = np.cos(np.deg2rad(pole)), np.sin(np.deg2rad(pole))
    lat = np.arcsin(s * np.sin(y) + c * np.cos(y) * np.cos(x))
    lon = np.arctan2(np.cos(y) * np.sin(x), s * np.cos(y) * np.cos(x) - c * np.sin(y))
    coords = {"lat": (("y", "x"), np.rad2deg(lat)), "lon": (("y", "x"), np.rad2deg(lon) % 360)}
    coords |= {"y": ("y", rlat, {"standard_name": "grid_latitude", "units": "degrees"})} if named else {}
    np.testing.assert_allclose(areas((30, 30), "yx", **coords), relative(np.cos(y)), 1e-9 if named else 0.05)


def test_areas_come_from_bounds():
    edges = np.array([0.0, 10, 15, 50, 90])
    lat, true = (
        ("lat", (edges[1:] + edges[:-1]) / 2, {"bounds": "lat_bnds"}),
        np.diff(np.sin(np.deg2rad(edges))),
    )
    uneven = xr.Dataset(
        {"z": (Z.dims, Z.values[:, :4, :2]), "lat_bnds": (("lat", "b"), np.c_[edges[:-1], edges[1:]])},
        {"lat": lat, "lon": ("lon", [0.0, 10], {"bounds": "lon_bnds"})},
    ).assign(lon_bnds=(("lon", "b"), [[355, 5], [5, 15]]))
    np.testing.assert_allclose(relative(climate.eofs(uneven, 1).projection.weights[::2] ** 2), relative(true))

    def radians(name, values):
        return (
            "cell",
            np.deg2rad(values),
            {"standard_name": name, "units": "radian", "bounds": f"{name}_bnds"},
        )

    icon = xr.Dataset(  # an eighth of the sphere, and a third of that
        {
            "z": (("time", "cell"), Z.values[:, 3, 2:4]),
            "latitude_bnds": (("cell", "v"), np.deg2rad([[0, 0, 90], [0, 0, 90]])),
            "longitude_bnds": (("cell", "v"), np.deg2rad([[0, 90, 0], [90, 120, 0]])),
        },
        {"clat": radians("latitude", [35, 30]), "clon": radians("longitude", [45, 105])},
    )
    np.testing.assert_allclose(relative(climate.eofs(icon, 1).projection.weights ** 2), [1, 1 / 3])


def by_units(field):
    lat, lon = (
        field[name].assign_attrs(units=units) for name, units in (("lat", "degreeN"), ("lon", "degreeE"))
    )
    return field.assign_coords(lat=lat, lon=lon).rename(lat="Y", lon="X")


@pytest.mark.parametrize("layout", [cells, curvilinear, by_units])
def test_every_layout_gives_the_regular_grids_result(layout):
    box = {"lat": (30, 70), "lon": (300, 20)}
    want, got = (climate.eofs(climate.sector(field, **box), 2) for field in (Z, layout(Z)))
    np.testing.assert_allclose(got.pcs, want.pcs)
    np.testing.assert_allclose(got.project(layout(Z)), want.pcs)
    assert "left_out" not in got.pcs.attrs
    with pytest.warns(UserWarning, match="only part"):
        part = climate.sector(layout(Z), lat=(30, 70), lon=(-60, 120))
    assert "Left out: part of the sector" in str(
        tr.bifiltration(climate.anomalies(part), eofs=2, thresholds=50)
    )
    with pytest.raises(ValueError, match="covers latitude 20 to 80"):
        climate.sector(layout(Z), lat=(-40, 0))


def test_the_command_removes_the_cycle_from_a_list_of_cells(capsys):
    z = heights(1461)
    angle = 2 * np.pi * z.time.dt.dayofyear / 365.25
    cells((z - (100 + 2 * z.lat) * np.cos(angle) + z.lon * np.sin(angle)).rename("z")).to_netcdf("cells.nc")
    assert main(["analyse", "cells.nc", "--eofs", "2", "--surrogates", "19"]) == 0
    assert "seasonal cycle" in capsys.readouterr().err
    assert tr.open("toporegimes-cells/result.nc").count == 3


@pytest.mark.parametrize(("units", "hpa"), [("kPa", 10), ("Pascals", 0.01), ("millibars", 1), ("bar", 1000)])
def test_pressure_in_any_unit(units, hpa):
    field = xr.DataArray([1, 2], {"p": ("p", np.array([850, 500]) / hpa, {"units": units})})
    assert (climate.level(field, 500), climate.level(field, 500).p) == (2, 500)


@pytest.mark.parametrize(
    ("values", "attrs"),
    [
        ([50, 100], {"long_name": "model_level_number", "units": "1"}),
        ([50, 100], {"standard_name": "atmosphere_hybrid_sigma_pressure_coordinate", "units": "hPa"}),
        ([50, 100], {"units": "m"}),
        ([99, 100], {}),
    ],
)
def test_a_model_level_is_never_a_pressure(values, attrs):
    with pytest.raises(ValueError, match="no pressure"):
        climate.level(xr.DataArray([1, 2], {"level": ("level", values, attrs)}), 100)
