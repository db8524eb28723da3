"""Public records to try the methods on. Each is downloaded on first use, checked, and cached.

On a machine with no network, put the files in a folder. Give it as `path`, or name it in the
environment variable TOPOREGIMES_DATA. Nothing is downloaded then.
"""

import os
from pathlib import Path

import numpy as np
import pandas as pd
import xarray as xr

from ._read.files import read

__all__ = ["ec_earth_pcs", "era20c_pcs", "jetlat", "qbo"]

_SOURCE = "https://raw.githubusercontent.com/"
_JET = "KristianJS/BifiltPH/e1b92e9c285eae9870c5acbb12da7195442d6910/Data/Raw/JetLat/"
_HEIGHTS = "joshdorrington/GJR_hist_climate_data/1848a48587163ef7cee6ae21d473df54fea2ab94/code/example_files/"
_WINDS = "FObersteiner/QBOSingapore/d7b5f54abf12e45f866a88e1f7004c1292e5eaba/srv/Web/"
_FILES = {  # each file's place, and its SHA-256
    _JET
    + "jetlatitude_ERA20C_djf_1901-2010.txt": "4ff5dc6067057036c6673b7cb9c497a69446ccd35e7d35720ba817141733b59e",
    _JET
    + "pc0_ua850_ERA20C_1901-2010.txt": "76cf688177f034f09e2cc241fb207e85c28f783854346a4d28197ff7bfc97542",
    _JET
    + "pc1_ua850_ERA20C_1901-2010.txt": "e23f25f69bd8ad7055a6fdf139b1f2705dbb8d569e985c1bf11a78b2b9e54e4e",
    _HEIGHTS + "era_pcs.nc": "ad3bdd3a184f4f794b84120537a37d8f17e4a6bce820b362db704ed1c7cb3ba7",
    _HEIGHTS + "EC_Earth_HR_r1_pcs.nc": "8e44e77a281b05507f02250a6a5bf2ff7bfa6022bfa4b010fbae9d9eabc76f52",
    _HEIGHTS + "EC_Earth_HR_r2_pcs.nc": "e49780b6c5507461c5d5941b4f48b1013ba79e891ba5809fbe3ee238c193e0e8",
    _WINDS
    + "radiosonde_tropical_eastward_wind_195301-202412.nc": "74555406a872a9b33bdfc3d170ca1ea4ee68ff91e50defb4c5f272ad9e82aff2",
}
Folder = str | os.PathLike[str] | None


def jetlat(path: Folder = None) -> xr.DataArray:
    """The North Atlantic jet latitude and two principal components of 850 hPa zonal wind.

    The data is Strommen, Chantry, Dorrington and Otter's, from the ERA20C
    reanalysis: 109 winters of 90 days. Their files carry no dates. Those given here,
    1901-12-01 to 2010-02-28 without 29 February, are inferred from the match with
    a dated jet index.

    Parameters
    ----------
    path : path, optional
        A folder that holds the three text files. By default it is TOPOREGIMES_DATA or,
        if that is not set, they are downloaded from the authors' repository.

    Returns
    -------
    DataArray of (time: 9810, variable: 3)
    """
    days = pd.date_range("1901-12-01", "2010-02-28")
    days = days[days.month.isin([12, 1, 2]) & ~((days.month == 2) & (days.day == 29))]
    columns = []
    for place in filter(lambda place: place.startswith(_JET), _FILES):
        file = _find(place, path)
        columns.append(np.loadtxt(file))
        if columns[-1].shape != days.shape:
            raise ValueError(f"{file} has {columns[-1].size} values, not {len(days)}; fetch it again")
    coords = {"time": days, "variable": ["jet_latitude", "pc1", "pc2"]}
    return xr.DataArray(np.column_stack(columns), dims=("time", "variable"), coords=coords, name="jetlat")


def era20c_pcs(path: Folder = None) -> xr.DataArray:
    """Ten principal components of Euro-Atlantic 500 hPa height in the ERA20C reanalysis.

    They cover the winters of 1900 to 2010, and come from Josh Dorrington's
    GJR_hist_climate_data. `path` is a folder that holds era_pcs.nc.

    Returns
    -------
    DataArray of (time: 10009, mode: 10)
    """
    return _pcs("era_pcs.nc", path)


def ec_earth_pcs(path: Folder = None) -> xr.DataArray:
    """Four principal components of the same field, in two members of the EC-Earth3P-HR model.

    They cover the winters of 1957 to 2014, and come from the same source. They are not
    on the EOFs of `era20c_pcs`: their units differ, and so do some signs. `path` is a
    folder that holds EC_Earth_HR_r1_pcs.nc and EC_Earth_HR_r2_pcs.nc.

    Returns
    -------
    DataArray of (member: 2, time: 5203, mode: 4)
    """
    members = pd.Index(["r1", "r2"], object, name="member")
    return xr.concat([_pcs(f"EC_Earth_HR_{name}_pcs.nc", path) for name in members], members, join="exact")


def qbo(path: Folder = None) -> xr.DataArray:
    """Monthly equatorial zonal wind from radiosondes, which shows the quasi-biennial oscillation.

    This is the record of the Freie Universität Berlin and the Karlsruhe Institute of
    Technology, cut to the seven levels that are complete from 1956 to 2024. `path` is
    a folder that holds the file, under its own name or as qbo_radiosonde.nc.

    Returns
    -------
    DataArray of (time: 828, pressure: 7)
    """
    file = _find(_WINDS + "radiosonde_tropical_eastward_wind_195301-202412.nc", path, "qbo_radiosonde.nc")
    return read(file, variable="u").sel(time=slice("1956", None), pressure=[70, 50, 40, 30, 20, 15, 10])


def _pcs(name: str, path: Folder) -> xr.DataArray:
    pcs = read(_find(_HEIGHTS + name, path))
    coords = {"time": pcs["time"].values, "mode": np.arange(1, pcs.shape[1] + 1)}
    return xr.DataArray(pcs.values, coords, name="pcs", attrs={"long_name": "principal components of Z500"})


def _find(place: str, folder: Folder, *other_names: str) -> Path:
    """The file in the user's folder, or in one directly within it, or else in the cache."""
    name = place.rpartition("/")[2]
    if folder is None:
        folder = os.environ.get("TOPOREGIMES_DATA") or None
    if folder is not None:
        for pattern in (name, *other_names, f"*/{name}"):
            if file := min(Path(folder).expanduser().glob(pattern), default=None):
                return file
        raise FileNotFoundError(
            f"{Path(folder, name)} does not exist; give the folder that holds it, "
            f"or fetch it from {_SOURCE + place}"
        )
    import pooch

    try:
        return Path(pooch.retrieve(_SOURCE + place, _FILES[place], name, pooch.os_cache("toporegimes")))
    except OSError as error:
        raise OSError(
            f"could not download {_SOURCE + place}; if this machine is offline, "
            "fetch the file elsewhere and give its folder as the path, or in TOPOREGIMES_DATA"
        ) from error
