"""The one input path: arrays, DataFrames, DataArrays and Datasets become rows and columns."""

from __future__ import annotations

import sys
from collections.abc import Collection
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Any

import numpy as np

from .._engine.settings import limit
from .._types import Floats
from .layout import Layout
from .slabs import Slabs

if TYPE_CHECKING:
    import xarray as xr

_SAMPLE_NAMES = ("time", "valid_time", "date", "sample", "samples", "day", "t", "row")


@dataclass(frozen=True)
class Samples:
    """An input whose values, of shape rows.shape + columns.shape, may still be lazy."""

    data: Any
    rows: Layout
    columns: Layout

    @property
    def lazy(self) -> bool:
        return hasattr(self.data, "dask")

    def matrix(self, dtype: Any = np.float64) -> Any:
        """The values as rows. Lazy ones stay lazy, in small blocks of whole rows."""
        data = self.data
        if self.lazy:
            last = len(self.rows.dims) - 1
            sizes = [1] * last + [-1] * (data.ndim - last)
            sizes[last] = max(1, min(2**22 // self.columns.size, max(data.chunks[last])))
            data = data.rechunk(tuple(sizes))
        return data.reshape(self.rows.size, self.columns.size).astype(dtype, copy=False)

    def values(self) -> Floats:
        return np.asarray(self.matrix())

    def slabs(self) -> Slabs:
        return Slabs.of(self.data, len(self.rows.dims))


def samples(
    data: Any, sample_dim: str | None = None, member_dim: str | None = None, known: Collection[str] = ()
) -> Samples:
    """Sort any supported input into rows and columns, without copying it.

    A table's columns with `known` names are never taken for dates or indices.
    """
    xr, pd = sys.modules.get("xarray"), sys.modules.get("pandas")  # neither is imported for a plain array
    if xr and isinstance(data, xr.Dataset | xr.DataArray):
        found = _from_xarray(data, sample_dim, member_dim)
    elif sample_dim or member_dim:
        raise ValueError("sample_dim and member_dim need an xarray input; otherwise rows are the samples")
    elif pd and isinstance(data, pd.DataFrame | pd.Series):
        found = _from_pandas(pd.DataFrame(data), known)
    else:
        found = _from_array(data)
    if found.data.dtype.kind not in "biuf":
        raise ValueError(f"the data has type {found.data.dtype}; pass real numbers")
    rows, columns = found.rows.size, found.columns.size
    if not rows or not columns:
        raise ValueError(f"there are no points ({rows} rows, {columns} columns); pass at least one of each")
    if rows > limit("rows") or columns > limit("columns"):
        raise ValueError(
            f"{rows} rows by {columns} columns is past the limit of {limit('rows')} rows and "
            f"{limit('columns')} columns; thin the data"
        )
    return found


def samples_like(data: Any, rows: Layout, known: Collection[str] = (), **dims: str | None) -> Samples:
    """Sort new data, whose dimensions default to those of some fitted rows. `known` names are of columns."""
    named = {role: dim for role, dim in dims.items() if dim}
    return samples(data, **dimensions_like(data, rows, known) | named, known=known)


def dimensions_like(data: Any, rows: Layout, known: Collection[str] = ()) -> dict[str, str]:
    """The `sample_dim` and `member_dim` of some fitted rows, as far as new data has them."""
    fitted = dict(zip(("sample_dim", "member_dim"), reversed(rows.dims), strict=False))
    present = {role: dim for role, dim in fitted.items() if dim in getattr(data, "dims", ())}
    if present:
        from .axes import lead_dimension

        # A forecast's "time" is its start, unless its leads were fitted as columns.
        lead = lead_dimension(data)
        if lead and lead not in known and (rows.forecast or lead != rows.dims[-1]):
            present = {}
    return present


def _from_array(data: Any) -> Samples:
    if isinstance(data, str) or hasattr(data, "__fspath__"):
        raise TypeError(
            f"the data must be an array, not a path; read it with toporegimes.read({str(data)!r})"
        )
    array = np.asanyarray(data)
    if array.dtype == object:
        try:
            array = array.astype(float)
        except (TypeError, ValueError) as error:
            raise ValueError(f"the data must be a table of real numbers: {error}") from None
    if isinstance(array, np.ma.MaskedArray) and array.dtype.kind in "biuf":
        array = np.ma.filled(array.astype(float), np.nan)
    if array.ndim not in (1, 2):
        raise ValueError(f"the data has shape {array.shape}; pass rows of samples, of shape (n, d)")
    shape = array.shape if array.ndim == 2 else (array.size, 1)
    return Samples(np.asarray(array), Layout(("row",), shape[:1]), Layout(("column",), shape[1:]))


def _from_pandas(frame: Any, known: Collection[str]) -> Samples:
    import xarray as xr

    from .frames import split_table

    values, dim, coords, left_out = split_table(frame, known=known)
    rows = Layout((dim,), (len(frame),), "pandas", coords, frame.index)
    names = xr.Variable("variable", np.array([str(name) for name in values.columns]))
    attrs = {"left_out": "; ".join(left_out)} if left_out else {}
    columns = Layout(("variable",), names.shape, "pandas", {"variable": names}, attrs=attrs)
    return Samples(values.to_numpy(float, na_value=np.nan), rows, columns)


def _from_xarray(data: xr.Dataset | xr.DataArray, sample_dim: str | None, member_dim: str | None) -> Samples:
    from .variables import on_same_rows, several_variables, single_array

    rows = row_dimensions(data, sample_dim, member_dim)
    arrays, clauses = several_variables(data, rows)
    if not arrays:
        return _from_variable(single_array(data, rows), rows)
    parts = {name: _from_variable(array, rows) for name, array in on_same_rows(arrays, rows).items()}
    layout = max((part.rows for part in parts.values()), key=lambda own: len(own.coords))
    values = np.concatenate([part.data.reshape(*layout.shape, -1) for part in parts.values()], axis=-1)
    attrs = {"left_out": "; ".join(clauses)} if clauses else {}
    return Samples(values, layout, Layout.joining({name: p.columns for name, p in parts.items()}, attrs))


def _from_variable(array: xr.DataArray, rows: list[str]) -> Samples:
    from .axes import lead_dimension, valid_times
    from .variables import quantity

    rows = [d for d in rows if d in array.dims]
    array = array.squeeze([d for d in array.dims if d not in rows and array.sizes[d] == 1])
    if rows[-1] == lead_dimension(array) and (valid := valid_times(array, rows[-1])) is not None:
        array = array.assign_coords(valid_time=valid)
    columns = [str(d) for d in array.dims if d not in rows]
    attrs = quantity(array) | (
        {"left_out": str(array.attrs["left_out"])} if "left_out" in array.attrs else {}
    )
    return Samples(
        array.transpose(*rows, *columns).data,
        Layout.of(array, rows),
        replace(Layout.of(array, columns), attrs=attrs),
    )


def row_dimensions(
    data: xr.Dataset | xr.DataArray, sample_dim: str | None = None, member_dim: str | None = None
) -> list[str]:
    """The members, then a forecast's start dates, and last the dimension along which time passes."""
    from .axes import dimensions, lead_dimension, start_dimensions

    time = sample_dimension(data, sample_dim)
    members = [sample_dimension(data, member_dim)] if member_dim else dimensions(data, "member")
    starts = start_dimensions(data) if time == lead_dimension(data) else []
    return [*(d for d in dict.fromkeys(members + starts) if d != time), time]


def sample_dimension(data: xr.Dataset | xr.DataArray, name: str | None = None) -> str:
    """The dimension that is named, or holds lead times, or is time by its dates, metadata or name."""
    from .axes import dimensions, lead_dimension

    dims = [str(d) for d in data.dims]
    if name is not None:
        if name not in dims:
            raise ValueError(f"there is no dimension {name!r}; the data has {dims}")
        return name
    if lead := lead_dimension(data):
        return lead
    dated = [d for d in dims if hasattr(data.indexes.get(d), "year")]
    named = [d for usual in _SAMPLE_NAMES for d in dims if d.lower() == usual]
    if found := dated * (len(dated) == 1) + dimensions(data, "time") + named:
        return max(found, key=lambda d: data.sizes[d] > 1)
    if "time" in data.coords and data["time"].ndim == 1:  # it has been stacked with another dimension
        return str(data["time"].dims[0])
    if len(dims) == 1 or dims == ["dim_0", "dim_1"]:
        return dims[0]
    raise ValueError(
        f"none of the dimensions {dims} looks like time; name it with sample_dim= "
        "(time= in toporegimes.read, or --time)"
    )


def member_dimension(data: xr.Dataset | xr.DataArray, name: str | None = None) -> str | None:
    from .axes import dimensions

    return sample_dimension(data, name) if name else next(iter(dimensions(data, "member")), None)


def one_a_row(name: str, values: Any, rows: int) -> Floats:
    array: Floats = np.ma.filled(np.ma.asanyarray(values, float), np.nan)
    if array.size != rows:
        raise ValueError(f"{name} has {array.size} values for {rows} rows; give one value a row")
    return np.asarray(array).ravel()
