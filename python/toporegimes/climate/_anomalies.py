"""Departures from a smooth seasonal cycle."""

from typing import Any

import numpy as np
import xarray as xr

from .._data import grid
from .._data.axes import lead_dimension
from .._data.layout import flattened, time_steps
from .._data.samples import row_dimensions
from .._data.variables import derived
from .._types import Floats, whole


def anomalies(field: xr.DataArray | xr.Dataset, *, harmonics: int = 3, detrend: bool = False) -> xr.DataArray:
    """Subtract from each cell its mean, its first annual `harmonics` and, if asked, a linear trend.

    These are fitted together by least squares, to the values that are present. A
    record of one season works too: harmonics that it cannot tell apart are merged.
    Each ensemble member has its own cycle. Forecasts share one, by the dates at which
    they are valid, so a drift with lead time stays.
    """
    field = grid.one_field(field)
    dates = grid.calendar_dates(field)
    rows = row_dimensions(field) if lead_dimension(field) else list(dates.dims)
    ordered = field.transpose(*rows, ...)
    times = flattened(dates.variable, {d: field.sizes[d] for d in rows})
    design = _design(xr.DataArray(times), whole("harmonics", harmonics, 0, 20), detrend)
    dtype = field.dtype if field.dtype.kind == "f" else np.dtype(float)
    data = ordered.data.reshape(len(times), *ordered.shape[len(rows) :])
    fit = _fit_lazily if hasattr(data, "dask") else _fit
    result = ordered.copy(data=fit(data, design, dtype).reshape(ordered.shape)).transpose(*field.dims)
    return derived(result).assign_attrs(anomalies="the seasonal cycle" + " and a linear trend" * detrend)


def _design(times: xr.DataArray, harmonics: int, detrend: bool) -> Floats:
    """Orthonormal columns that span what is to be removed."""
    days = times.dt.dayofyear - 1 + times.dt.hour / 24
    angles = np.outer(2 * np.pi * (days / times.dt.days_in_year).values, np.arange(1, harmonics + 1))
    columns = [np.ones((times.size, 1)), np.cos(angles), np.sin(angles)]
    if detrend:
        elapsed = np.cumsum(np.append(0, time_steps(times.values)))  # type: ignore[arg-type]
        columns.append(((elapsed - elapsed.mean()) / (elapsed.std() or 1))[:, None])
    basis, strengths, _ = np.linalg.svd(np.hstack(columns), full_matrices=False)
    basis = basis[:, strengths > 0.01 * strengths[0]]
    # Put the constant in exactly, or a large mean would leak through what was dropped.
    rest = np.linalg.svd(basis - basis.mean(axis=0), full_matrices=False)[0][:, : basis.shape[1] - 1]
    return np.hstack([np.full((times.size, 1), times.size**-0.5), rest])


def _sums(block: Any, design: Floats) -> Floats:
    """For each cell, the normal equations' right side, and what missing times take from their left."""
    terms, cells = design.shape[1], block.reshape(len(block), -1)
    sums, missing = np.zeros((terms + terms**2, cells.shape[1])), np.isnan(cells)
    if missing.any():
        cells = np.where(missing, 0, cells)
        sums[terms:] = (design[:, :, None] * design[:, None]).reshape(len(design), -1).T @ missing
    sums[:terms] = design.T @ cells
    return sums.reshape(-1, *block.shape[1:])


def _solve(sums: Floats, terms: int) -> Floats:
    flat = sums.reshape(len(sums), -1)
    coefficients, gappy = flat[:terms].copy(), flat[terms] > 0
    left = np.eye(terms) - flat[terms:, gappy].T.reshape(-1, terms, terms)
    inverse = np.linalg.pinv(left, 1e-8, hermitian=True)
    coefficients[:, gappy] = np.einsum("cij,jc->ic", inverse, coefficients[:, gappy])
    return coefficients.reshape(terms, *sums.shape[1:])


def _subtract(block: Any, design: Floats, coefficients: Floats, dtype: Any) -> Any:
    return (block - np.tensordot(design, coefficients, 1)).astype(dtype, copy=False)


def _fit(data: Any, design: Floats, dtype: Any) -> Any:
    return _subtract(data, design, _solve(_sums(data, design), design.shape[1]), dtype)


def _fit_lazily(data: Any, design: Floats, dtype: Any) -> Any:
    import dask.array as da
    from dask.graph_manipulation import bind

    terms, time, term, total, cells = design.shape[1], 0, 1, 2, tuple(range(3, data.ndim + 2))
    rows = da.from_array(design, (data.chunks[0], -1))
    sums = da.blockwise(
        lambda block, part: _sums(block, part)[None],
        (time, total, *cells),
        *(data, (time, *cells), rows, (time, term)),
        new_axes={total: terms + terms**2},
        adjust_chunks={time: 1},
        concatenate=True,
        meta=np.empty((0,) * (data.ndim + 1)),
    ).sum(axis=0)
    meta = np.empty((0,) * data.ndim)
    coefficients = sums.map_blocks(_solve, terms, chunks=((terms,), *data.chunks[1:]), meta=meta)
    # Reading the field again, after the fit, stops dask from holding all of it meanwhile.
    again = bind(data, coefficients)
    return da.blockwise(
        _subtract,
        (time, *cells),
        *(again, (time, *cells), rows, (time, term), coefficients, (term, *cells), dtype, None),
        concatenate=True,
        meta=meta.astype(dtype),
    )
