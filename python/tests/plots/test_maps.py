import socket

import cartopy
import cartopy.crs as ccrs
import matplotlib.pyplot as plt
import numpy as np
import pytest
import xarray as xr
from fields import cells, curvilinear
from matplotlib.colors import to_hex

import toporegimes as tr
from toporegimes._export.panels.coasts import coastlines

pytestmark = pytest.mark.filterwarnings("ignore:the maps have no coastlines")


@pytest.fixture(autouse=True)
def _offline(monkeypatch):
    monkeypatch.setattr(socket, "socket", lambda *_, **__: pytest.fail("a map used the network"))


def bump(lon, lat, at):
    """1 at a place, falling to -1 far from it."""
    lon, lat, (x, y) = np.radians(lon), np.radians(lat), np.radians(at)
    near = np.sin(lat) * np.sin(y) + np.cos(lat) * np.cos(y) * np.cos(lon - x)
    return 2 * np.exp(25 * (near - 1)) - 1


def gridded(lon, lat, at=(-20, 50)):
    values = bump(*np.meshgrid(lon, lat), at)
    coords = {"regime": [0, 1], "lat": lat, "lon": lon, "rows": ("regime", [30, 10])}
    return xr.DataArray([values, -values], coords, ("regime", "lat", "lon"), "z", {"units": "m"})


def rotated():
    x, y = np.meshgrid(np.linspace(-28, 18, 30), np.linspace(-23, 21, 30))
    lon, lat, _ = ccrs.PlateCarree().transform_points(ccrs.RotatedPole(-162, 39.25), x, y).transpose(2, 0, 1)
    coords = {
        "regime": [0],
        "rlat": y[:, 0],
        "rlon": x[0],
        "lat": (("rlat", "rlon"), lat),
        "lon": (("rlat", "rlon"), lon),
    }
    return xr.DataArray([bump(lon, lat, (10, 55))], coords, ("regime", "rlat", "rlon"))


def filled_at(ax, lon, lat):
    """The middle of the contour band at a place on Earth, or None if it is blank."""
    place = (
        ax.projection.transform_point(lon, lat, ccrs.PlateCarree())
        if hasattr(ax, "projection")
        else (lon, lat)
    )
    contours, found = ax.collections[0], None
    for path, value in zip(contours.get_paths(), contours.layers, strict=True):
        rings = [type(path)(ring) for ring in path.to_polygons()]
        found = value if sum(ring.contains_point(place) for ring in rings) % 2 else found
    return found


ATLANTIC = np.r_[280:351:5, 0:41:5], np.arange(80, 19, -5)
GLOBAL = np.arange(0, 360, 5), np.arange(-90, 91, 5)
GRIDS = {
    "across Greenwich": (gridded(*ATLANTIC), (-20, 50), (30, 30)),
    "sorted across Greenwich": (gridded(*ATLANTIC).sortby("lon"), (-20, 50), (30, 30)),
    "across the date line": (
        gridded(np.r_[-180:-79:5, 120:180:5], np.arange(-30, 31, 5), (185, 0)),
        (185, 0),
        (130, 20),
    ),
    "hemisphere": (gridded(GLOBAL[0], np.arange(20, 91, 5), (-2, 60)), (-2, 60), (170, 40)),
    "global": (gridded(*GLOBAL, (357, -40)), (357, -40), (170, 40)),
    "rotated pole": (rotated(), (10, 55), (-5, 30)),
    "curvilinear and global": (
        curvilinear(gridded((GLOBAL[0] + 80) % 360, GLOBAL[1][1:-1])),
        (-20, 50),
        (170, -40),
    ),
    "unstructured": (cells(gridded(*ATLANTIC)), (-20, 50), (30, 30)),
}


@pytest.mark.parametrize("with_cartopy", [True, False])
@pytest.mark.parametrize("name", GRIDS)
def test_a_field_lands_where_it_belongs(name, with_cartopy, monkeypatch):
    field, high, low = GRIDS[name]
    if not with_cartopy:
        monkeypatch.setattr("importlib.util.find_spec", lambda _: None)
    ax = tr.plots.composites(field)[0]
    assert hasattr(ax, "coastlines") == with_cartopy
    if not with_cartopy:
        high, low = (((lon - ax.get_xlim()[0]) % 360 + ax.get_xlim()[0], lat) for lon, lat in (high, low))
    assert filled_at(ax, *high) > 0.7 and filled_at(ax, *low) < -0.7


def test_nothing_is_drawn_where_there_is_no_data():
    ax = tr.plots.composites(GRIDS["sorted across Greenwich"][0], axes=plt.subplots(1, 2)[1])[0]
    assert ax.get_xlim() == (-80, 40)
    ax = tr.plots.composites(gridded(np.r_[0:41:5, 120:161:5], ATLANTIC[1]))[0]
    assert filled_at(ax, 80, 50) is None and filled_at(ax, 140, 50) < 0


def test_a_map_has_units_shares_and_stippling_on_any_projection():
    field = gridded(*ATLANTIC)
    given = plt.subplots(1, 2, subplot_kw={"projection": ccrs.Orthographic(-20, 60)})[1]
    for axes in (None, given):
        ax = tr.plots.composites(field, marked=field > 0.5, axes=axes)[0]
        ax.figure.canvas.draw()
        assert (ax.get_title(), ax.figure.axes[-1].get_ylabel()) == ("regime 0 (75%)", "z (m)")
        assert len(ax.collections[1].get_offsets()) == (field[0] > 0.5).sum()


def test_coastlines_are_drawn_in_their_place():
    if not len(coastlines(fine=False)):
        pytest.skip("cartopy's data is absent; make test installs it")
    ax = tr.plots.composites(gridded(*ATLANTIC))[0]
    coast = next(line for line in ax.lines if to_hex(line.get_color()) == "#222222").get_xydata()

    def kilometres(lon, lat):
        return (
            np.nanmin(np.hypot(*(coast - ax.projection.transform_point(lon, lat, ccrs.PlateCarree())).T))
            / 1000
        )

    assert kilometres(-43.9, 59.8) < 100 and kilometres(-35, 40) > 1000  # Cape Farewell, and the open sea


def test_without_their_data_coastlines_are_left_out_with_a_remedy(monkeypatch, tmp_path):
    for key in ("pre_existing_data_dir", "data_dir"):
        monkeypatch.setitem(cartopy.config, key, tmp_path)
    with pytest.warns(UserWarning, match="cartopy_offlinedata"):
        tr.plots.composites(gridded(*ATLANTIC))[0].figure.canvas.draw()


def test_levels_are_profiles_with_the_ground_at_the_bottom():
    level = ("level", [1000e2, 100e2, 500e2], {"units": "Pa"})
    ax = tr.plots.composites(
        xr.DataArray([[1.0, 30, 20]], {"regime": [0], "level": level}, ("regime", "level"))
    )[0]
    x, y = ax.lines[-2].get_data()
    assert x.tolist() == [1, 20, 30] and (np.diff(y) > 0).all() and not ax.yaxis_inverted()
    assert [t.get_text() for t in ax.get_yticklabels()] == ["1000", "500", "100"]


def test_each_variable_and_level_has_a_row_and_a_scale():
    z = gridded(*ATLANTIC)
    both = xr.Dataset({"z": z.expand_dims(plev=[500, 250]), "t": (z / 100).assign_attrs(units="K")})
    axes = tr.plots.composites(both, marked=both > 0)
    keys = [ax.get_ylabel() for ax in axes[0].figure.figure.axes if ax not in list(axes)]
    assert len(axes) == 6 and sorted(keys) == ["t (K)", "z, 250 hPa (m)", "z, 500 hPa (m)"]


def test_blank_and_constant_fields_draw():
    z = gridded(*ATLANTIC)
    for field in (z.where(z.regime == 0), z * np.nan, z * 0, z.isel(lat=[0]), z.isel(lat=[0, 1], lon=[0, 1])):
        tr.plots.composites(field)[0].figure.canvas.draw()


def test_a_slight_anomaly_looks_slight():
    x = np.random.default_rng(0).normal(size=(400, 2)) * [1, 50] + np.repeat([[0, 0], [900, 0]], 200, axis=0)
    low, high = tr.kmeans(x, 2, starts=1, surrogates=0).plot_composites()[1].get_ylim()
    assert low < -45 and high > 45


def test_unlike_units_never_share_an_axis():
    coords = {"regime": [0, 1], "variable": ["t", "z", "u"], "units": ("variable", ["K", "m", "m/s"])}
    table = xr.DataArray([[1.0, 500, 3], [-1, -500, -3]], coords, ("regime", "variable"))
    assert [ax.get_ylabel() for ax in tr.plots.composites(table)] == ["mean (K)", "mean (m)", "mean (m/s)"]
    for axes in (None, plt.subplots(1, 2)[1]):
        drawn = tr.plots.composites(table.drop_vars("units"), axes=axes)
        assert [ax.get_title() for ax in drawn] == ["t", "z", "u"]
    assert len(tr.plots.composites(table.drop_vars("units").assign_attrs(units="K"))) == 2
