"""A gridded file's time axis as dates, however it is written."""

import contextlib
import datetime
import re
from typing import Any

import numpy as np
import pandas as pd
import xarray as xr

from .._data.axes import lead_times, plays
from .._data.layout import are_dates
from .._data.samples import sample_dimension
from .._types import Floats, require

_CALENDARS = {
    "360": "360_day",
    "365": "noleap",
    "366": "all_leap",
    "no_leap": "noleap",
    "gregorian": "standard",
}
_SINCE = re.compile(r"(\w+) +since +(\d{1,4})(?:[-/]?(\d\d?))?(?:[-/]?(\d\d?))?(.*)", re.IGNORECASE)
_DATE_NAMES = ("date", "yyyymmdd", "yyyymm", "times", "xtime", "datetime")


def with_dates(data: xr.Dataset, time: str | None) -> xr.Dataset:
    """Decode the times, and make them the coordinate of their dimension. `time` may name either."""
    for name, variable in list(data.variables.items()):
        wanted = name in data.coords or name == time or str(name).lower() in ("time", *_DATE_NAMES)
        if wanted and (decoded := _decoded(str(name), variable, variable.attrs)) is not None:
            data = data.assign({name: decoded})
            if (bounds := variable.attrs.get("bounds", f"{name}_bnds")) in data.variables:
                edges = _decoded(bounds, data.variables[bounds], variable.attrs | data[bounds].attrs)
                data = data if edges is None else data.assign({bounds: edges})
    if time is not None:
        return _named(data, time)
    data = _months_in_line(data)
    for name in ("valid_time", "time"):  # a file of one time may not have the dimension
        alone = not any(are_dates(data[d].values) for d in data.dims)
        if alone and name in data.coords and not data[name].ndim and are_dates(data[name].values):
            data = data.expand_dims(name)
    try:
        dim = sample_dimension(data)
    except ValueError:
        dated = {v.dims[0] for v in data.variables.values() if v.ndim == 1 and v.dtype.kind == "M"}
        if len(dated) != 1:
            raise
        dim = str(dated.pop())
    return (
        data if are_dates(data[dim].values) or plays("lead", dim, data[dim]) else _from_variables(data, dim)
    )


def _months_in_line(data: xr.Dataset) -> xr.Dataset:
    """Dimensions of years and of months, in the calendar's order, become one."""
    if "year" not in data.indexes or "month" not in data.dims or "time" in (*data.dims, *data.variables):
        return data
    if "month" not in data.coords and data.sizes["month"] == 12:
        data = data.assign_coords(month=np.arange(1, 13))
    months = data["month"].values.tolist()
    if months != [m for m in range(1, 13) if m in months]:
        return data
    others = [name for name, v in data.data_vars.items() if not {"year", "month"} <= {*v.dims}]
    summaries = [name for name in others if {"year", "month"} & {*data[name].dims}]  # such as annual means
    return data.drop_vars(summaries).stack(time=("year", "month"), create_index=False)


def _named(data: xr.Dataset, time: str) -> xr.Dataset:
    if (time not in data.dims and time not in data.variables) or data[time].ndim != 1:
        names = dict.fromkeys([*data.dims, *(name for name, v in data.variables.items() if v.ndim == 1)])
        raise ValueError(f"{time!r} cannot be the time; choose from {', '.join(map(str, names))}")
    dim, dates = data[time].dims[0], _as_dates(data[time])
    ticks = xr.Variable(dim, data[time].values if dates is None else dates, {"axis": "T"})
    return data.drop_vars(time, errors="ignore").assign_coords({dim: ticks})


def _from_variables(data: xr.Dataset, dim: str) -> xr.Dataset:
    """Dates from the first variable along an undated dimension that holds them, or from their parts."""
    along = {str(name).lower(): data[name] for name, v in data.variables.items() if v.dims == (dim,)}
    for name in (dim.lower(), "time", "valid_time", *_DATE_NAMES):
        if name in along and (dates := _as_dates(along[name])) is not None:
            return data.drop_vars([along[name].name]).assign_coords({dim: dates})
    if {"year", "month"} <= along.keys():
        year, month, day = [along[name].values if name in along else 1 for name in ("year", "month", "day")]
        days = along["hour"].values / 24 if "hour" in along else 0
        with contextlib.suppress(ValueError, TypeError):
            return data.assign_coords({dim: _dates(year, month, day, days, _calendar(data[dim].attrs))})
    return data


def _as_dates(variable: xr.DataArray) -> Any:
    """Dates that are decoded already, or are text, or are numbers such as 199101 and 1991010112."""
    values = variable.values
    if are_dates(values):
        return values
    with contextlib.suppress(ValueError):
        if values.dtype.kind in "SUO":
            return pd.to_datetime(np.char.replace(values.astype(str), "_", " "), format="ISO8601").to_numpy()
        digits = len(str(int(values.max())))
        # Model years begin at 1, so seven digits are a date too. Smaller numbers are more likely counts.
        if digits in (6, 7, 8, 10) and not (values % 1).any() and (digits > 6 or len(values) > 12):
            scale = {6: 0.01, 10: 100}.get(digits, 1)
            stamps = values * 100.0 + 1 if digits == 6 else values // scale + values % scale / 24
            return _absolute(stamps, _calendar(variable.attrs))
    return None


def _decoded(name: str, variable: xr.Variable, attrs: dict[Any, Any]) -> xr.Variable | None:
    units, calendar = str(attrs.get("units", "")).strip(), _calendar(attrs)
    kept = {key: value for key, value in variable.attrs.items() if key not in ("units", "calendar", "dtype")}
    if variable.dtype.kind not in "iuf":
        return None
    if plays("lead", name, variable) and " since " not in units:
        steps = lead_times(xr.DataArray(variable)) if not units.startswith("month") else None
        return None if steps is None else xr.Variable(variable.dims, steps.values, kept)
    try:
        if units.startswith("day as %Y%m%d"):
            dates = _absolute(variable.values.astype(float), calendar)
        elif units.startswith("month as %Y%m"):
            dates = _absolute(np.floor(variable.values) * 100.0 + 1, calendar)
        elif match := _SINCE.fullmatch(units):
            dates = _relative(variable.values, calendar, *match.groups())
        else:
            return None
    except (ValueError, OverflowError) as error:
        raise ValueError(
            f"{name!r} is in {units!r} on the calendar {calendar!r}, which gives no dates ({error}); "
            "correct those attributes, as with ncatted"
        ) from None
    return xr.Variable(variable.dims, dates, kept)


def _calendar(attrs: dict[Any, Any]) -> str:
    name = str(attrs.get("calendar", attrs.get("calendar_type", "standard"))).lower()
    return _CALENDARS.get(re.sub("_?days?$", "", name), name)


def _relative(
    values: Any, calendar: str, unit: str, year: str, month: str | None, day: str | None, clock: str
) -> Any:
    """CF's "days since ...", with the origins such as 0000-00-00 and the months that files also use."""
    origin = int(year), max(int(month or 1), 1), max(int(day or 1), 1)
    if not origin[0] and calendar == "standard":
        calendar = "proleptic_gregorian"  # which has a year 0
    if (months := {"month": 1, "year": 12}.get(unit.lower().removesuffix("s"))) is None:
        return _decode(
            values, f"{unit.lower()} since {origin[0]:04}-{origin[1]:02}-{origin[2]:02}{clock}", calendar
        )
    whole, part = np.divmod(np.round(values.astype(float) * months, 3) + origin[1] - 1, 1)
    return _dates(
        origin[0] + whole // 12, whole % 12 + 1, 1, np.minimum(origin[2] - 1 + 30 * part, 27), calendar
    )


def _absolute(stamps: Floats, calendar: str) -> Any:
    """Numbers such as 19910131.5, in which the fraction is of a day."""
    return _dates(stamps // 10_000, stamps // 100 % 100, stamps // 1 % 100, stamps % 1, calendar)


def _dates(year: Any, month: Any, day: Any, days: Any, calendar: str) -> Any:
    """The times some days after some dates: as datetime64 where that can hold them, as xarray would."""
    cftime = require("cftime", "netcdf")

    def date(y: float, m: float, d: float, after: float) -> Any:
        start = cftime.datetime(int(y), int(m), int(d), calendar=calendar, has_year_zero=int(y) == 0 or None)
        return start + datetime.timedelta(seconds=round(float(after) * 86400))

    dates = np.frompyfunc(date, 4, 1)(year, month, day, days)
    units = f"seconds since {int(np.min(year)):04}-01-01"
    return _decode(np.asarray(cftime.date2num(dates, units, calendar)), units, calendar)


def _decode(values: Any, units: str, calendar: str) -> Any:
    encoded = xr.Variable("n", values.ravel(), {"units": units, "calendar": calendar})
    return xr.coders.CFDatetimeCoder().decode(encoded).values.reshape(values.shape)
