"""Small fields in the layouts of real archives."""

import numpy as np
import pandas as pd
import xarray as xr


def heights(n=600, seed=0, start="2000-01-01", **calendar):
    """Daily heights in metres on a 7 by 7 grid, which jump between three patterns."""
    rng, lat, lon = np.random.default_rng(seed), np.arange(80.0, 19, -10), np.arange(-80.0, 41, 20)
    states = np.cumsum(rng.choice(3, n, p=[0.9, 0.05, 0.05])) % 3
    scores = np.array([[0, 0], [10, 0], [-3, 10]])[states] + rng.normal(size=(n, 2))
    y, x = np.meshgrid(np.deg2rad(3 * (lat - 20)), np.deg2rad(1.5 * (lon + 80)), indexing="ij")
    modes = np.array([np.sin(2 * y) * np.sin(x), np.sin(y) * np.sin(2 * x)])
    values = 5500 + 20 * np.tensordot(scores, modes, 1) + rng.normal(0, 5, (n, 7, 7))
    coords = {"time": xr.date_range(start, periods=n, **calendar), "lat": lat, "lon": lon}
    return xr.DataArray(values, coords, name="z", attrs={"units": "m"})


def forecasts(field, members=2, starts=10):
    """A field's days cut into forecasts, as cfgrib gives them."""
    values = field.values.reshape(members, starts, -1, *field.shape[1:])
    coords = {
        "number": range(members),
        "time": pd.date_range("2000-11-01", periods=starts, freq="7D"),
        "step": pd.to_timedelta(np.arange(values.shape[2]), "D"),
        "latitude": field.lat.values,
        "longitude": field.lon.values,
    }
    return xr.DataArray(values, coords, name=field.name, attrs=field.attrs)


def cells(field):
    """The same field as a list of cells."""
    return field.stack(ncells=("lat", "lon")).reset_index("ncells")


def curvilinear(field):
    """The same field with two-dimensional positions."""
    lon, lat = np.meshgrid(field.lon, field.lat)
    bare = field.drop_vars(["lat", "lon"]).rename(lat="j", lon="i")
    return bare.assign_coords(latitude=(("j", "i"), lat), longitude=(("j", "i"), lon))
