"""Departures from a smooth seasonal cycle."""

import threading
import uuid
from functools import partial
from typing import Any

import numpy as np
import xarray as xr

from .._data import grid
from .._data.axes import lead_dimension
from .._data.layout import flattened, time_steps
from .._data.samples import row_dimensions
from .._data.slabs import Slabs
from .._data.variables import derived, noting, several_variables
from .._types import Floats, whole

_IN_CACHE = 2**18  # values that are worked on at a time; it affects only speed


def anomalies(field: xr.DataArray | xr.Dataset, *, harmonics: int = 3, detrend: bool = False) -> Any:
    """Subtract from each cell its mean, its first annual `harmonics` and, if asked, a linear trend.

    These are fitted together by least squares, to the values that are present. A
    record of one season works too: harmonics that it cannot tell apart are merged.
    Each ensemble member has its own cycle. Forecasts share one, by the dates at which
    they are valid, so a drift with lead time stays.

    The result is a DataArray or, for several variables, a Dataset. A lazy one fits
    its cycle when it is first read, and remembers it.
    """
    grid.check_field(field)
    variables, clauses = several_variables(field, row_dimensions(field))
    if variables:
        each = {name: anomalies(v, harmonics=harmonics, detrend=detrend) for name, v in variables.items()}
        return noting(xr.Dataset(each, attrs={"anomalies": next(iter(each.values())).anomalies}), clauses)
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


def _coefficients(data: Any, design: Floats, nested: bool = False) -> Floats:
    """Each cell's least-squares fit to the values that are present, in one pass."""
    terms = design.shape[1]

    def sums(slab: Any, rows: Any, _: Any) -> tuple[None, tuple[Any, ...]]:
        """For each cell, the normal equations' right side, and what missing times take from their left."""
        own = design[rows]
        step = max(1, _IN_CACHE // len(slab))  # these sums are in double precision
        right = np.vstack(
            [slab[:, i : i + step].astype(float).T @ own for i in range(0, slab.shape[1], step)]
        )
        lacking = np.broadcast_to(0.0, (slab.shape[1], terms**2))
        if (gappy := np.isnan(right[:, 0])).any():
            values, lacking = slab.compress(gappy, axis=1), lacking.copy()
            missing = np.isnan(values)
            right[gappy] = np.where(missing, 0, values).T @ own
            lacking[gappy] = missing.T @ (own[:, :, None] * own[:, None]).reshape(len(own), -1)
        return None, (right, lacking)

    def add(a: Any, b: Any) -> tuple[Any, ...]:
        return a[0] + b[0], a[1] + b[1] if b[1][:, 0].any() else a[1]

    _, (found, lacking) = Slabs.of(data, 1).fold(sums, add, nested)
    gappy = (lacking[:, 0] > 0) & found.any(axis=1)
    inverse = np.linalg.pinv(np.eye(terms) - lacking[gappy].reshape(-1, terms, terms), 1e-8, hermitian=True)
    found[gappy] = np.einsum("cij,cj->ci", inverse, found[gappy])
    return np.ascontiguousarray(found.T).reshape(terms, *data.shape[1:])


def _subtract(block: Any, design: Floats, coefficients: Floats, dtype: Any) -> Any:
    """The mean goes first, so that in single precision the small remainder keeps its digits."""
    terms, work = coefficients.reshape(len(coefficients), -1), np.promote_types(dtype, np.float32)
    mean, rest = (terms[0] * design[0, 0]).astype(work), terms.astype(work)
    rest[0] = terms[0] - mean / design[0, 0]
    out = np.subtract(block, mean.reshape(block.shape[1:]), dtype=work, order="C")
    flat, step = out.reshape(len(out), -1), max(len(rest), _IN_CACHE // max(1, len(mean)))
    for i in range(0, len(out), step):
        flat[i : i + step] -= design[i : i + step].astype(work) @ rest
    return out.astype(dtype, copy=False)


def _fit(data: Any, design: Floats, dtype: Any) -> Any:
    return _subtract(data, design, _coefficients(data, design), dtype)


class _Cycle:
    """A lazy field's cycle, fitted by the first block that needs it.

    As a task of its own, the fit would be repeated on every pass, and dask would read
    and hold the whole field meanwhile. Here the other threads wait, each with one block.
    """

    def __init__(self, data: Any, design: Floats) -> None:
        self._data, self._design, self._lock = data, design, threading.Lock()
        self._edges = [np.cumsum((0, *sizes)) for sizes in data.chunks]
        self._fitted: Floats | None = None

    def _fit(self) -> Floats:
        with self._lock:
            if self._fitted is None:
                self._fitted, self._data = _coefficients(self._data, self._design, nested=True), None
            return self._fitted

    def removed(self, block: Any, place: tuple[int, ...], dtype: Any) -> Any:
        times, *cells = (slice(*edges[k : k + 2]) for edges, k in zip(self._edges, place, strict=True))
        return _subtract(block, self._design[times], self._fit()[:, *cells], dtype)

    def __getstate__(self) -> dict[str, Any]:
        """It is fitted before it goes to other processes, or each would fit it."""
        self._fit()
        return vars(self) | {"_lock": None}

    def __setstate__(self, state: dict[str, Any]) -> None:
        vars(self).update(state, _lock=threading.Lock())


def _fit_lazily(data: Any, design: Floats, dtype: Any) -> Any:
    from dask.delayed import delayed

    meta = np.empty((0,) * data.ndim, dtype)
    if data.numblocks[0] == 1:
        return data.map_blocks(partial(_fit, design=design, dtype=dtype), meta=meta)
    cycle = delayed(_Cycle(data, design), name=f"cycle-{uuid.uuid4().hex}", traverse=False)
    return data.map_blocks(
        lambda block, own, block_id: own.removed(block, block_id, dtype),
        cycle,
        name=f"anomalies-{cycle.key}",
        meta=meta,
    )
