"""From a Dataset to the one array that is analysed, with the metadata that an array alone would lose."""

import re
from collections.abc import Iterable, Sequence
from typing import Any, TypeVar

import numpy as np
import xarray as xr

from .areas import areas_from_bounds
from .axes import find, plays, pressures
from .layout import are_dates

Field = TypeVar("Field", xr.DataArray, xr.Dataset)
_CALENDAR = re.compile(r"date|datesec|yyyymm(dd)?|year|month|day|hour|doy|dayofyear|season_year")
# What CAM, GFDL's models and WRF write beside every field.
_LOGGED = re.compile(r"n[ds]cur|nsteph|(co2|ch4|n2o|f11|f12)vmr|sol_tsi|average_(dt|t1|t2)|itimestep|xtime")
_STALE = ("valid_range", "valid_min", "valid_max", "actual_range", "unpacked_valid_range")


def derived(array: xr.DataArray) -> xr.DataArray:
    """Drop the packing and the ranges of the original values, which would corrupt these when saved."""
    array = array.copy(deep=False)
    array.attrs, array.encoding = {k: v for k, v in array.attrs.items() if k not in _STALE}, {}
    return array


def noting(field: Field, clauses: Iterable[str]) -> Field:
    """Add to the attribute that says what was left out, which results print."""
    every = dict.fromkeys(filter(None, [*str(field.attrs.get("left_out", "")).split("; "), *clauses]))
    return field.assign_attrs(left_out="; ".join(every)) if every else field


def quantity(array: xr.DataArray) -> dict[str, Any]:
    """What an array measures, as far as it says: its name, standard name, units and level in hPa."""
    found: dict[str, Any] = {
        key: str(array.attrs[key])
        for key in ("standard_name", "units")
        if str(array.attrs.get(key, "")).strip()
    }
    if isinstance(array.name, str) and "variable" not in array.dims:  # a table's name is only its file's
        found["name"] = array.name
    if (level := find(array, "level")) and array[level].size == 1:
        found["level"] = round(float(pressures(array[level])[0]), 3)
    return found


def data_variables(data: xr.Dataset, time: str) -> list[str]:
    """The numeric variables that vary in time, less cell bounds."""
    bounds = {v.attrs.get("bounds", v.encoding.get("bounds")) for v in data.variables.values()}
    return [
        str(name)
        for name, v in data.data_vars.items()
        if time in v.dims and v.dtype.kind in "iuf" and name not in bounds
        if not any(word in str(name).lower() for word in ("bnds", "bounds"))
    ]


def _measured(data: xr.Dataset, rows: Sequence[str]) -> tuple[list[str], list[str], list[str]]:
    """The names of the fields, of the series, and of what only keeps the books. No field is loaded."""
    varying = {name: data[name] for name in data_variables(data, rows[-1])}
    if not varying:
        raise ValueError(f"no variable of numbers varies along {rows[-1]!r}; name the time's dimension")
    ancillary = " ".join(str(v.attrs.get("ancillary_variables", "")) for v in varying.values()).split()
    measured = [name for name, v in varying.items() if name not in ancillary and not _is_bookkeeping(v)]
    measured = measured or list(varying)
    fields = [
        n
        for n in measured
        if any(size > 1 for d, size in varying[n].sizes.items() if d not in rows and d != "expver")
    ]
    return fields, [n for n in measured if n not in fields], [n for n in varying if n not in measured]


def _clauses(books: list[str], beside: list[str]) -> list[str]:
    others = {"dates or flags": books, "series beside the field": beside}
    return [f"{', '.join(names)} ({why})" for why, names in others.items() if names]


def choose_variables(data: xr.Dataset, rows: Sequence[str]) -> tuple[list[str], list[str]]:
    """The one field, or else the series; and clauses for what that leaves out."""
    fields, series, books = _measured(data, rows)
    if len(fields) > 1:
        raise ValueError(
            f"the data has several fields, {', '.join(fields)}; select one "
            "(variable= in toporegimes.read, or --variable)"
        )
    return fields or series, _clauses(books, series if fields else [])


def several_variables(data: Any, rows: Sequence[str]) -> tuple[dict[str, xr.DataArray], list[str]]:
    """A Dataset's variables, if it has a field and more; and clauses for what that leaves out."""
    if not isinstance(data, xr.Dataset):
        return {}, []
    fields, series, books = _measured(data, rows)
    logged = [name for name in series if _LOGGED.fullmatch(name.lower())]
    names = [str(name) for name in data.data_vars if name in fields + series and name not in logged]
    if not fields or len(names) < 2:
        return {}, []
    dims = {d for name in names for d in data[name].dims}.difference(rows)
    arrays = {name: single_array(data.drop_dims(dims - {*data[name].dims}), rows, name) for name in names}
    # Only means are moved to the middle of their bounds, but all must keep the same rows.
    times = {rows[-1]: arrays[fields[0]][rows[-1]].variable} if rows[-1] in data.coords else {}
    notes = [c for array in arrays.values() for c in str(array.attrs.get("left_out", "")).split("; ") if c]
    clauses = [*dict.fromkeys(notes), *_clauses(books, logged)]
    return {name: array.assign_coords(times) for name, array in arrays.items()}, clauses


def on_same_rows(arrays: dict[str, xr.DataArray], rows: Sequence[str]) -> dict[str, xr.DataArray]:
    """Repeat a variable that has no members for each of the others'."""
    runs = {d: array[d] for array in arrays.values() for d in rows if d in array.dims}
    return {
        name: array.expand_dims(
            {d: run.size for d, run in runs.items() if d not in array.dims}
        ).assign_coords({d: run.variable for d, run in runs.items() if d in run.coords})
        for name, array in arrays.items()
    }


def _is_bookkeeping(variable: xr.DataArray) -> bool:
    if "flag_meanings" in variable.attrs or " since " in str(variable.attrs.get("units")):
        return True
    return (
        variable.ndim == 1
        and bool(_CALENDAR.fullmatch(str(variable.name).lower()))
        and not (variable % 1 > 0).any()
    )


def single_array(
    data: xr.Dataset | xr.DataArray, rows: Sequence[str], variable: str | None = None
) -> xr.DataArray:
    """A Dataset's one field, or its several series side by side."""
    if isinstance(data, xr.DataArray):
        return _one_version(data)
    names, clauses = ([variable], []) if variable else choose_variables(data, rows)
    data = annotated(data, rows[-1], names)
    clauses = [*str(data.attrs.get("left_out", "")).split("; "), *clauses]
    if len(names) == 1:
        return noting(_one_version(data[names[0]]), clauses)
    array = _one_version(data[names].to_dataarray("variable")).drop_attrs(deep=False)
    units = [str(data[name].attrs.get("units", "")) for name in names]
    return noting(array.assign_coords(units=("variable", units)) if any(units) else array, clauses)


def _one_version(array: xr.DataArray) -> xr.DataArray:
    """ERA5 has each time in one of two versions along `expver`: the final one, or else the early one."""
    if "expver" not in array.dims:
        return array
    final, *early = (array.isel(expver=k, drop=True) for k in np.argsort(array["expver"].values))
    for version in early:
        final = final.fillna(version)
    return final


def annotated(data: xr.Dataset, time: str, names: Sequence[Any]) -> xr.Dataset:
    """Make coordinates of the positions and areas of the named variables' cells, and centre their times."""
    measures = " ".join(str((data[n].encoding | data[n].attrs).get("cell_measures", "")) for n in names)
    for name in set(re.findall(r"area:\s*(\S+)", measures)) & set(data.variables):
        data = data.assign_coords({name: data[name].assign_attrs(standard_name="cell_area")})
    for name, v in list(data.variables.items()):
        placed = plays("latitude", name, v) or plays("longitude", name, v) if name in data.coords else False
        if placed and time in v.dims and v.ndim > 2:  # WRF repeats its grid at every time
            data = data.assign_coords({name: v.isel({time: 0})})
        elif time not in v.dims and any(plays(role, name, v) for role in ("latitude", "longitude", "area")):
            data = data if re.search("bnds|bounds|vert", str(name)) else data.set_coords(name)
    if not find(data, "area") and (areas := areas_from_bounds(data)) is not None:
        data = with_areas(data, areas)
    instants = all(f"{time}: point" in str(data[name].attrs.get("cell_methods")) for name in names)
    return data if instants else _centred(data, time)


def with_areas(field: Field, areas: xr.DataArray) -> Field:
    attrs = {"standard_name": "cell_area", "long_name": "relative area of the cell"}
    return field.assign_coords(cell_area=(areas.dims, areas.values, attrs))


def _centred(data: xr.Dataset, time: str) -> xr.Dataset:
    """A mean that is stamped at the end of its bounds, as CESM's are, would fall in the next month."""
    stamps = data[time]
    name = stamps.attrs.get("bounds", stamps.encoding.get("bounds", f"{time}_bnds"))
    if name not in data.variables or data[name].shape != (stamps.size, 2):
        return data
    first, last = data[name].values.T
    if not are_dates(last) or last.dtype.kind != stamps.dtype.kind or not (stamps.values >= last).all():
        return data
    return data.assign_coords({time: (time, first + (last - first) / 2, stamps.attrs)})
