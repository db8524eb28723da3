"""A user's coordinate as a NetCDF variable, and a note of what that variable cannot hold."""

import contextlib
import datetime
import json
import re
from typing import Any

import numpy as np
import pandas as pd
import xarray as xr

# A reader would act on these attributes, and so change the values.
_DECODED = {"add_offset", "calendar", "coordinates", "dtype", "missing_value", "scale_factor"}
_TIME_UNITS = re.compile(r".*since.*|(day|hour|minute|(milli|micro|nano)?second)s?")


def pack(coordinate: xr.Variable) -> tuple[xr.Variable, dict[str, Any]]:
    values, kind = coordinate.values, str(coordinate.dtype)
    plain = {key: value for key, value in coordinate.attrs.items() if _is_plain(key, value, values)}
    if values.dtype == object and all(hasattr(value, "calendar") for value in values.flat):
        kind = "cftime"
    elif values.dtype == object and not all(isinstance(value, str) for value in values.flat):
        values, kind = np.array([dumps(value) for value in values.flat], object).reshape(values.shape), "json"
    others = [(key, value) for key, value in coordinate.attrs.items() if key not in plain]
    return xr.Variable(coordinate.dims, values, plain), {"type": kind, "attrs": others}


def unpack(stored: xr.Variable, note: dict[str, Any]) -> xr.Variable:
    """The inverse of `pack`, whether or not times are decoded yet. The first files had no notes."""
    kind = note.get("type", "")
    unit: Any = np.datetime_data(kind)[0] if kind.startswith("datetime64") else "ns"
    dates = xr.coders.CFDatetimeCoder(use_cftime=kind == "cftime" or None, time_unit=unit)
    decoding: dict[str, Any] = {
        "decode_times": dates,
        "decode_timedelta": kind.startswith("timedelta64") or None,
    }
    with contextlib.suppress(ValueError):  # units such as "months since 1960" stay as they were given
        stored = xr.decode_cf(xr.Dataset({" ": stored}), **decoding).variables[" "].load()
    values = np.frompyfunc(loads, 1, 1)(stored.values) if kind == "json" else stored.values
    if kind.startswith(("datetime64", "timedelta64")) and values.dtype.kind in "mM":
        values = values.astype(kind)
    return xr.Variable(stored.dims, values, stored.attrs | dict(note.get("attrs", ())))


def _is_plain(key: Any, value: Any, values: Any) -> bool:
    """Whether NetCDF holds an attribute and gives it back unchanged."""
    if not (isinstance(key, str) and re.fullmatch(r"[a-z]\w*", key)) or key in _DECODED:
        return False
    if key == "units":
        return values.dtype.kind in "iuf" and isinstance(value, str) and not _TIME_UNITS.fullmatch(value)
    if isinstance(value, int | float | np.number | np.ndarray):
        return np.asarray(value).dtype.kind in "iuf" and np.ndim(value) <= 1
    return isinstance(value, str)


def dumps(value: Any) -> str:
    """JSON that also holds dates and intervals. Any other object becomes its text."""

    def tagged(item: Any) -> Any:
        if isinstance(item, np.generic | np.ndarray):
            return item.tolist()
        if isinstance(item, pd.Interval):
            return {"$interval": [item.left, item.right, item.closed]}
        if isinstance(item, datetime.date):
            return {"$time" if isinstance(item, datetime.datetime) else "$date": item.isoformat()}
        return None if item is pd.NA else str(item)

    return json.dumps(value, default=tagged, skipkeys=True)


def loads(text: str) -> Any:
    def untagged(item: dict[str, Any]) -> Any:
        match item:
            case {"$interval": ends}:
                return pd.Interval(*ends)
            case {"$time": stamp}:
                return pd.Timestamp(stamp)
            case {"$date": stamp}:
                return datetime.date.fromisoformat(stamp)
        return item

    value = json.loads(text, object_hook=untagged)
    return tuple(value) if isinstance(value, list) else value  # a label is never a list
