"""What a coordinate is for: by its CF metadata or, where that is silent, by its name and values."""

import re
from collections.abc import Hashable
from typing import Any

import numpy as np
import xarray as xr
from cf_xarray.criteria import coordinate_criteria

from .._types import Floats
from .layout import MEMBER_NAMES, are_dates
from .units import hectopascals

_CRITERIA: dict[str, Any] = {
    axis: coordinate_criteria[axis] for axis in ("latitude", "longitude", "time")
} | {
    "rotated latitude": {"standard_name": ("grid_latitude",)},
    "area": {"standard_name": ("cell_area",)},
    "member": {"standard_name": ("realization",), "axis": ("E",), "_CoordinateAxisType": ("Ensemble",)},
    "start": {"standard_name": ("forecast_reference_time",)},
    "lead": {"standard_name": ("forecast_period",)},
}
_NAMES = {
    "latitude": "lat latitude lats nav_lat xlat tlat clat",
    "longitude": "lon longitude lons long nav_lon xlong tlong clon",
    "rotated latitude": "rlat grid_latitude",
    "area": "area cell_area areacella areacello areacell tarea",
    "level": "level levels plev lev pressure pressure_level isobaricinhpa",
    "time": "time",
    "member": " ".join(MEMBER_NAMES) + " ensemble_member",
    "start": "init init_time start start_date forecast_reference_time reftime hdate",
    "lead": "step lead lead_time leadtime forecast_period forecastmonth",
}
_MODEL_LEVEL_WORDS = ("hybrid", "sigma", "model_level", "model level", "eta level")
_LEAD_DAYS = {"second": 1 / 86400, "minute": 1 / 1440, "hour": 1 / 24, "day": 1, "week": 7}
_MONTH = 365.25 / 12


def plays(role: str, name: Hashable, variable: xr.Variable | xr.DataArray) -> bool:
    """Whether a variable is the "latitude", "longitude", pressure "level", "member", "lead" and so on."""
    attrs, named = variable.attrs, str(name).lower() in _NAMES[role].split()
    if role in ("latitude", "longitude") and variable.dims == (
        name,
    ):  # a second grid's, such as lat2 or lon_u
        named |= bool({role, role[:3]} & {*re.split(r"[\W\d_]", str(name).lower())})
    if role == "level":
        return _is_pressure(variable, named)
    marked = any(str(attrs.get(key)) in values for key, values in _CRITERIA[role].items())
    if role not in ("latitude", "longitude") or not (marked or named):
        return marked or named
    units = str(attrs.get("units", "")).lower()
    angle = not units or units.startswith(("deg", "rad", "°", "north", "east"))
    if not angle or variable.dtype.kind not in "iuf" or str(attrs.get("standard_name")).startswith("grid_"):
        return False
    return (
        marked or bool(units) or not (np.abs(variable.values) > (90.001 if role == "latitude" else 720)).any()
    )


def _is_pressure(variable: xr.Variable | xr.DataArray, named: bool) -> bool:
    """A hybrid level is none, though it may be labelled in hPa; nor are levels that only count."""
    attrs = variable.attrs
    words = " ".join(str(attrs.get(key, "")) for key in ("standard_name", "long_name")).lower()
    if variable.ndim > 1 or variable.dtype.kind not in "iuf":
        return False
    if "formula_terms" in attrs or any(word in words for word in _MODEL_LEVEL_WORDS):
        return False
    if attrs.get("units"):
        return hectopascals(str(attrs["units"])) is not None
    counts = variable.size > 1 and bool((np.abs(np.diff(variable.values.astype(float))) <= 1).all())
    return attrs.get("standard_name") == "air_pressure" or (named and not counts)


def find(field: xr.DataArray | xr.Dataset, role: str) -> str | None:
    """The name of the coordinate with a role, if there is one. A dimension's own comes first."""
    names = sorted(field.coords, key=lambda name: name not in field.dims)
    return next((str(name) for name in names if plays(role, name, field.coords.variables[name])), None)


def dimensions(field: xr.DataArray | xr.Dataset, role: str) -> list[str]:
    """The dimensions with a role, whether or not they have a coordinate."""
    return [str(d) for d in field.dims if plays(role, d, field[d])]


def degrees(angle: xr.DataArray) -> xr.DataArray:
    radians = str(angle.attrs.get("units")).lower().startswith("rad")
    return angle.reset_coords(drop=True).astype(float) * (180 / np.pi if radians else 1)


def pressures(level: xr.DataArray) -> Floats:
    """A pressure coordinate in hPa. Without units, it is in Pa if it reaches past any pressure in hPa."""
    values: Floats = np.atleast_1d(level.values).astype(float)
    return values * (hectopascals(str(level.attrs.get("units", ""))) or (0.01 if values.max() > 2000 else 1))


def start_dimensions(field: xr.DataArray | xr.Dataset) -> list[str]:
    named = dimensions(field, "start")
    return [str(d) for d in field.dims if d in named or hasattr(field.indexes.get(d), "year")]


def lead_dimension(field: xr.DataArray | xr.Dataset) -> str | None:
    """The dimension of a forecast's lead times. With only one lead, the start dates are the time."""
    starts = start_dimensions(field)
    named = [d for d in dimensions(field, "lead") if d not in starts]
    if not starts and dimensions(field, "time"):  # beside a time with no dates, a name alone is too little
        named = [d for d in named if "standard_name" in field[d].attrs]
    timed = [str(d) for d in field.dims if field[d].dtype.kind == "m" and str(d) not in ("lag", "delay")]
    return next((d for d in named + timed if field.sizes[d] > 1 or not starts), None)


def lead_times(lead: xr.DataArray) -> xr.DataArray | None:
    """Lead times as durations, if their units say what they are. A month's is to its middle."""
    if lead.dtype.kind == "m":
        return lead
    unit = str(lead.attrs.get("units")).lower().removesuffix("s")
    if str(lead.name).lower() == "forecastmonth":  # in which 1 is the month of the start
        days = (lead.values - 0.5) * _MONTH
    elif unit == "month":
        days = (np.floor(lead.values) + 0.5) * _MONTH
    elif unit in _LEAD_DAYS:
        days = lead.values.astype(float) * _LEAD_DAYS[unit]
    else:
        return None
    return lead.copy(data=np.round(days * 86400).astype("timedelta64[s]").astype("timedelta64[ns]"))


def valid_times(field: xr.DataArray | xr.Dataset, lead: str) -> xr.Variable | None:
    """The dates at which a forecast is valid: its own, or else its starts plus its leads."""
    dated: dict[Hashable, xr.Variable] = {
        name: c.variable for name, c in field.coords.items() if are_dates(c.values) and c.dtype.kind != "m"
    }
    starts = [c for name, c in dated.items() if lead not in c.dims and (name in field.dims or not c.dims)]
    if own := [c for c in dated.values() if lead in c.dims]:
        return own[0]
    if not starts or (steps := lead_times(field[lead])) is None:
        return None
    start = max(starts, key=lambda c: c.ndim)
    offsets = (
        steps.values if start.dtype.kind == "M" else steps.values.astype("timedelta64[us]").astype(object)
    )
    return xr.Variable((*start.dims, lead), np.add.outer(start.values, offsets))
