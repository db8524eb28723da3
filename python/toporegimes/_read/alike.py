"""Whether several files hold the same thing, and making them agree exactly if they do."""

from pathlib import Path
from typing import Any

import numpy as np
import xarray as xr

from .._data.axes import find, lead_dimension, start_dimensions
from .._data.layout import are_dates
from .._data.samples import member_dimension, sample_dimension
from .._data.units import same_units
from .._data.variables import quantity


def made_alike(arrays: list[xr.DataArray], paths: list[Path]) -> list[xr.DataArray]:
    """The arrays on one calendar and grid. Those of unlike variables, levels, units or grids are refused."""
    _check_quantities(arrays, paths)
    try:
        return _on_one_grid(_on_one_calendar([_with_start(array) for array in arrays]))
    except (ValueError, TypeError) as error:
        raise ValueError(f"the files do not share their columns, grid and calendar: {error}") from None


def _check_quantities(arrays: list[xr.DataArray], paths: list[Path]) -> None:
    described = list(zip(map(quantity, arrays), paths, strict=True))
    for key, noun in (
        ("name", "variables"),
        ("standard_name", "variables"),
        ("level", "levels"),
        ("units", "units"),
    ):
        known = [(found[key], path) for found, path in described if key in found]
        for value, path in known[1:]:
            if not (same_units(value, known[0][0]) if key == "units" else value == known[0][0]):
                raise ValueError(
                    f"the files have different {noun}, {known[0][0]} in {known[0][1]} and {value} in {path}; "
                    "give files of one variable, on one level and in one unit"
                )


def _with_start(array: xr.DataArray) -> xr.DataArray:
    """Forecasts are joined along their start dates, so one that has only one needs the dimension."""
    if (lead := lead_dimension(array)) is None:
        return array
    starts = [
        name for name, c in array.coords.items() if not c.ndim and c.dtype.kind != "m" and are_dates(c.values)
    ]
    array = array if start_dimensions(array) or not starts else array.expand_dims(starts[0])
    valid = [
        name for name, c in array.coords.items() if c.dims == (lead,) and name != lead and are_dates(c.values)
    ]
    return array.drop_vars(valid) if start_dimensions(array) else array


def joining_time(array: xr.DataArray) -> str:
    """The dimension along which periods are joined: for forecasts, that of their starts."""
    starts = start_dimensions(array) if lead_dimension(array) else []
    return starts[0] if starts else sample_dimension(array)


def _on_one_calendar(arrays: list[xr.DataArray]) -> list[xr.DataArray]:
    """Dates past 2262 are decoded as cftime, so the others must become cftime too."""
    time = joining_time(arrays[0])
    arrays = [
        a if joining_time(a) == time else a.drop_vars(time, errors="ignore").rename({joining_time(a): time})
        for a in arrays
    ]
    if len({hasattr(a.indexes.get(time), "year") for a in arrays}) > 1:
        raise ValueError("only some of them have dates")
    calendars = {a[time].dt.calendar for a in arrays if isinstance(a.indexes.get(time), xr.CFTimeIndex)}
    plain = any(a[time].dtype.kind == "M" for a in arrays)
    if len(calendars) > 1 or (plain and calendars - {"standard", "proleptic_gregorian"}):
        raise ValueError(
            f"they have the calendars {' and '.join(sorted(calendars | ({'standard'} if plain else set())))}"
        )
    if plain and calendars:
        calendar = calendars.pop()
        return [a.convert_calendar(calendar, time, use_cftime=True) for a in arrays]
    return arrays


def _on_one_grid(arrays: list[xr.DataArray]) -> list[xr.DataArray]:
    """Give all the first one's grid, which theirs must equal but for rounding."""
    first = arrays[0]
    joined = {joining_time(first), *filter(None, map(member_dimension, arrays))}
    if len({frozenset(a.dims) - joined for a in arrays}) > 1:
        raise ValueError(f"they have the dimensions {' and '.join({str(a.dims) for a in arrays})}")
    shared = [name for name in first.coords if all(name in a.coords for a in arrays)]
    # Of the single values, only a height or depth says what is measured.
    grid = [
        name
        for name in shared
        if not joined & set(first[name].dims)
        if first[name].ndim
        or (name != find(first, "level") and {"positive", "axis"} & set(first[name].attrs))
    ]
    for a in arrays:
        for name in dict.fromkeys([*(d for d in first.dims if d not in joined), *grid]):
            if not _agree(a[name].values, first[name].values):
                raise ValueError(f"they differ in {name}")
    return [
        a.drop_vars(
            [name for name in a.coords if name not in (*shared, *a.dims, find(a, "member"))]
        ).assign_coords({name: first[name].variable for name in grid})
        for a in arrays
    ]


def _agree(ours: Any, theirs: Any) -> bool:
    if ours.shape == theirs.shape and ours.dtype.kind in "iuf" and theirs.dtype.kind in "iuf":
        return bool(np.allclose(ours, theirs, 1e-6, 1e-6 * np.nanmax(np.abs(ours)), equal_nan=True))
    return bool(np.array_equal(ours, theirs))
