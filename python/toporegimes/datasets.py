"""The paper's observations."""

import os
from pathlib import Path

import numpy as np
import pandas as pd
import xarray as xr

__all__ = ["jetlat"]

_SOURCE = (
    "https://raw.githubusercontent.com/KristianJS/BifiltPH/"
    "e1b92e9c285eae9870c5acbb12da7195442d6910/Data/Raw/JetLat/"
)
_FILES = {
    "jetlatitude_ERA20C_djf_1901-2010.txt": "4ff5dc6067057036c6673b7cb9c497a69446ccd35e7d35720ba817141733b59e",
    "pc0_ua850_ERA20C_1901-2010.txt": "76cf688177f034f09e2cc241fb207e85c28f783854346a4d28197ff7bfc97542",
    "pc1_ua850_ERA20C_1901-2010.txt": "e23f25f69bd8ad7055a6fdf139b1f2705dbb8d569e985c1bf11a78b2b9e54e4e",
}


def jetlat(path: str | os.PathLike[str] | None = None) -> xr.DataArray:
    """The North Atlantic jet latitude and two principal components of 850 hPa zonal wind.

    The data is Strommen, Chantry, Dorrington and Otter's, from the ERA20C
    reanalysis: 109 winters of 90 days. Their files carry no dates. Those given here,
    1901-12-01 to 2010-02-28 without 29 February, are inferred from the match with
    a dated jet index.

    Parameters
    ----------
    path : path, optional
        A folder that holds the three text files. By default they are downloaded
        from the authors' repository, checked, and cached.

    Returns
    -------
    DataArray of (time: 9810, variable: 3)
    """
    days = pd.date_range("1901-12-01", "2010-02-28")
    days = days[days.month.isin([12, 1, 2]) & ~((days.month == 2) & (days.day == 29))]
    columns = []
    for name in _FILES:
        file = _fetch(name) if path is None else Path(path).expanduser() / name
        if not file.is_file():
            raise FileNotFoundError(f"{file} does not exist; give the folder that holds {', '.join(_FILES)}")
        columns.append(np.loadtxt(file))
        if columns[-1].shape != days.shape:
            raise ValueError(f"{file} has {columns[-1].size} values, not {len(days)}; fetch it again")
    coords = {"time": days, "variable": ["jet_latitude", "pc1", "pc2"]}
    return xr.DataArray(np.column_stack(columns), dims=("time", "variable"), coords=coords, name="jetlat")


def _fetch(name: str) -> Path:
    import pooch

    try:
        return Path(pooch.retrieve(_SOURCE + name, _FILES[name], name, pooch.os_cache("toporegimes")))
    except OSError as error:
        raise OSError(
            f"could not download {_SOURCE + name}; if this machine is offline, "
            "fetch the JetLat files elsewhere and give their folder as the path"
        ) from error
