"""Coastlines, through cartopy if it is installed."""

import importlib
import importlib.util
import warnings
from functools import cache
from pathlib import Path

import numpy as np

from ..._types import Floats
from .marks import joined


def has_cartopy() -> bool:
    return importlib.util.find_spec("cartopy") is not None


def coastlines(*, fine: bool) -> Floats:
    """Natural Earth's, from cartopy's folders. They are never downloaded, since that can hang."""
    if has_cartopy():
        config = importlib.import_module("cartopy").config
        for scale in ("50m", "110m") if fine else ("110m", "50m"):
            for folder in (config["pre_existing_data_dir"], config["data_dir"]):
                if (
                    file := Path(folder, f"shapefiles/natural_earth/physical/ne_{scale}_coastline.shp")
                ).is_file():
                    return _read(file.resolve())
        warnings.warn(
            "the maps have no coastlines, since cartopy has not got their data; "
            "run `cartopy_feature_download physical`, or install cartopy_offlinedata from conda-forge",
            stacklevel=2,
        )
    return np.empty((0, 2))


@cache
def _read(file: Path) -> Floats:
    reader, shapely = (importlib.import_module(name) for name in ("cartopy.io.shapereader", "shapely"))
    lines = shapely.segmentize(shapely.get_parts(list(reader.Reader(file).geometries())), 0.5)
    return joined(map(shapely.get_coordinates, lines))
