"""Removing what an index explains."""

from typing import Any

import numpy as np
import pandas as pd
import xarray as xr

from .._data.rows import match_rows
from .._data.samples import sample_dimension, samples, samples_like
from .._data.variables import data_variables
from .._types import Floats
from ._series import along_time

_NEGLIGIBLE = 1e-12  # of the strongest combination of indices' variance; weaker ones are repeats


def regress_out(data: Any, index: Any) -> Any:
    """Subtract from each column or cell its least-squares fit to an index, such as the jet speed.

    Parameters
    ----------
    data : array-like, Series, DataFrame, DataArray or Dataset
    index : likewise
        One series, or several to fit together. It is matched to the data by time and
        member, as a composite's field is, and may cover more. One without members
        serves them all.

    Returns
    -------
    The same kind as `data`, uncorrelated with the index and with its own mean kept.
    Members on a dimension of their own are fitted one by one. Times for which the index has no value are NaN.

    Examples
    --------
    >>> regress_out(np.array([1.0, 3, 5, 7]), [0, 1, 2, 3])
    array([4., 4., 4., 4.])
    """
    if isinstance(data, xr.Dataset):
        names = data_variables(data, sample_dimension(data))
        return data.assign({name: regress_out(data[name], index) for name in names})
    given = samples(data)
    rows, series = given.rows, samples_like(index, given.rows)
    places = match_rows(rows, series.rows, ("data", "index"))
    values = np.where(places[:, None] < 0, np.nan, series.values()[places])
    if np.isinf(values).any() or np.isnan(values).any(axis=1).all():
        raise ValueError("the index holds infinity, or has no value at the data's times; fill or mask it")
    spread = np.nanstd(values, axis=0)
    standard = (values - np.nanmean(values, axis=0)) / np.where(spread > 0, spread, 1)
    indices = xr.DataArray(standard.reshape(*rows.shape, -1), dims=(*rows.dims, "regressor"))
    if isinstance(data, xr.DataArray):
        return along_time(_residuals, data, rows.dims[-1], indices)
    left = _residuals(given.values().T, standard).T
    if isinstance(data, pd.DataFrame):
        out = data.copy()
        out[[name for name in data.columns if str(name) in given.columns.names()]] = left
        return out
    left = left.reshape(np.shape(data))
    return pd.Series(left, data.index, name=data.name) if isinstance(data, pd.Series) else left


def _residuals(series: Floats, indices: Floats) -> Floats:
    """Fit each series, of shape (..., time), to indices of shape (..., time, k), over the times that both have."""
    present = np.isfinite(series) & ~np.isnan(indices).any(axis=-1)
    known, count = np.nan_to_num(indices), indices.shape[-1]
    weights = (present / np.maximum(present.sum(axis=-1, keepdims=True), 1))[..., None, :]
    values = np.where(present, series, 0)[..., None, :]
    centre = weights @ known
    products = (known[..., :, None] * known[..., None, :]).reshape(*known.shape[:-1], -1)
    covariance = (weights @ products).reshape(*centre.shape[:-2], count, count)
    covariance -= centre.swapaxes(-1, -2) @ centre
    weighted = weights * (values - (weights * values).sum(axis=-1, keepdims=True))
    slopes = weighted @ known @ np.linalg.pinv(covariance, _NEGLIGIBLE, hermitian=True)
    return np.asarray(
        series - (slopes @ indices.swapaxes(-1, -2) - slopes @ centre.swapaxes(-1, -2))[..., 0, :]
    )
