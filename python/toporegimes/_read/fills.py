"""Fill values, which are removed here and nowhere else."""

from typing import Any

import numpy as np
import xarray as xr

from .._data.samples import sample_dimension

_HUGE = 1e19  # 1e20, 9.97e36 and 1e36 are all in use, and no measurement is this large
_NO_INTEGER = -(2**31) + 1  # NetCDF's default fill for 32 bits
_SENTINELS = (99.9, 99.99, 999, 999.9, 999.99, 9999, 9999.9, 99999, 999999, 32767, 32768)


def without_fills(array: xr.DataArray) -> xr.DataArray:
    """Declared fills are gone already. A variable on disk is judged a block at a time."""
    if array.dtype.kind not in "iuf" or not array.size:
        return array
    axis = array.get_axis_num(sample_dimension(array)) if array.ndim == 2 else None
    if not array.chunks:
        return array.copy(data=_blank_fills(array.values, axis))
    dtype = np.promote_types(array.dtype, np.float32)
    blanked = array.data.map_blocks(_blank_block, axis, dtype, dtype=dtype)
    return array.copy(data=blanked)


def _blank_block(block: Any, axis: int | None, dtype: Any) -> Any:
    return _blank_fills(block, axis).astype(dtype, copy=False)


def _blank_fills(values: Any, axis: int | None) -> Any:
    """A code such as -999 is a fill only if it lies far outside the other values along the axis."""

    def extremes(values: Any) -> Any:
        return np.array([end.reduce(values, axis, keepdims=True) for end in (np.fmin, np.fmax)], float)

    ends = extremes(values)
    if not ((np.abs(ends) >= _HUGE) | (ends == _NO_INTEGER) | _is_code(ends)).any():
        return values
    floats = values.astype(np.promote_types(values.dtype, np.float32))
    floats[((np.abs(floats) >= _HUGE) & np.isfinite(floats)) | (values == np.int32(_NO_INTEGER))] = np.nan
    codes = _is_code(floats)
    least, most = extremes(np.where(codes, np.nan, floats))
    floats[codes & ~((floats >= 2 * least - most) & (floats <= 2 * most - least))] = np.nan
    return floats


def _is_code(values: Any) -> Any:
    single = np.minimum(np.abs(values), _HUGE).astype(np.float32)
    return np.isin(single, np.array(_SENTINELS, np.float32)) | (values == -99)
