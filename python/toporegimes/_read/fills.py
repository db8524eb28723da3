"""Fill values, which are removed here and nowhere else."""

import re
from collections.abc import Iterable
from typing import Any

import numpy as np
import xarray as xr

from .._data.samples import sample_dimension

_HUGE = 1e19  # 1e20, 9.97e36 and 1e36 are all in use, and no measurement is this large
_NO_INTEGER = -(2**31) + 1  # NetCDF's default fill for 32 bits
_SENTINELS = (99.9, 99.99, 999, 999.9, 999.99, 9999, 9999.9, 99999, 999999, 32767, 32768)
_CODE = re.compile(r"-?9\.?9[9.]*|-9|-?([78])\1\1(\1|\.)*")  # as tables write them
_DECLARATION = re.compile(r"(?:missing|fill|undef|no.?data|absent)(.*)", re.IGNORECASE)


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


def declared_codes(lines: Iterable[str]) -> set[float]:
    """The codes that a table's notes give for missing values, as in "missing = -9999"."""
    codes = set()
    for match in filter(None, map(_DECLARATION.search, lines)):
        codes |= set(map(float, re.findall(r"^[a-z_ ]*[:= ]\s*(-\d+\.?\d*)", match[1], re.IGNORECASE)))
        numbers = map(float, re.findall(r"(?<![\w.])-?\d+\.?\d*(?![\w%])", match[1]))
        codes |= {number for number in numbers if _CODE.fullmatch(f"{number:.12g}")}
    return codes


def table_codes(values: Any, declared: set[float]) -> Any:
    """Which values of a table's column stand for missing ones.

    Tables use shorter codes than other files do, such as -9.9. One that is not declared must lie beyond the
    other values by more than their range or, if it recurs, by half of it.
    """
    found = np.isin(values, list(declared)) | (np.isnan(_blank_fills(values, None)) & ~np.isnan(values))
    distinct, counts = np.unique(values[~found & np.isfinite(values)], return_counts=True)
    coded = np.zeros(len(distinct), bool)
    for end in (0, 1, -2, -1)[: len(distinct)]:
        coded[end] = bool(_CODE.fullmatch(f"{distinct[end]:.12g}"))
    if len(rest := distinct[~coded]) > 1:
        beyond = np.maximum(rest[0] - distinct, distinct - rest[-1]) / (rest[-1] - rest[0])
        enough = np.where(
            counts >= 3, 0.5, np.where(distinct < 0, 1, np.inf)
        )  # one day may have 99 mm of rain
        found |= np.isin(values, distinct[coded & (beyond > enough)])
    return found
