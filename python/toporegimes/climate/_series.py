"""Applying a function to every time series of a field."""

from collections.abc import Callable
from typing import Any

import numpy as np
import xarray as xr

from .._data.variables import Field, data_variables, derived

# Values at a time, since the work needs several copies of them. It affects only memory and speed.
_PIECE = 2**20


def along_time(function: Callable[..., Any], field: Field, time: str, *others: xr.DataArray) -> Field:
    """Call function(series, *others) with time last, and the last dimension of each of the others after it.

    A Dataset's variables are done one by one. A lazy field stays lazy, in chunks of whole series.
    """
    if isinstance(field, xr.Dataset):
        return field.assign(
            {v: along_time(function, field[v], time, *others) for v in data_variables(field, time)}
        )
    dtype = field.dtype if field.dtype.kind == "f" else np.dtype(float)

    def apply(piece: xr.Variable) -> Any:
        return xr.apply_ufunc(
            lambda *arrays: function(*arrays).astype(dtype, copy=False),
            *(piece, *(other.variable for other in others)),
            input_core_dims=[[time], *([time, other.dims[-1]] for other in others)],
            output_core_dims=[[time]],
            dask="parallelized",
            output_dtypes=[dtype],
        )

    free = [d for d in field.dims if d != time and not any(d in other.dims for other in others)]
    if field.chunks:
        result = apply(field.chunk(dict.fromkeys(field.dims, f"{4 * _PIECE}B") | {time: -1}).variable)
    elif free and field.size > _PIECE:
        dim = max(free, key=field.sizes.__getitem__)
        step = max(1, _PIECE * field.sizes[dim] // field.size)
        pieces = (field.variable.isel({dim: slice(i, i + step)}) for i in range(0, field.sizes[dim], step))
        result = xr.Variable.concat(map(apply, pieces), dim)  # type: ignore[no-untyped-call]
    else:
        result = apply(field.variable)
    return derived(field.copy(deep=False, data=result.transpose(*field.dims).data))
