"""A Partition from anyone's labels."""

from collections.abc import Collection, Mapping
from dataclasses import fields, replace
from numbers import Integral, Real
from typing import Any

import numpy as np
import pandas as pd
import xarray as xr

from .._data.layout import Layout
from .._data.samples import samples
from .._types import Integers
from .kmeans import KMeansPartition
from .partition import MOST_REGIMES, Partition

Names = Collection[Any]
_NEEDED = f"labels must be one word, or one whole number below {MOST_REGIMES}, for each time"


def partition(
    labels: Any, *, names: Names | None = None, sample_dim: str | None = None, member_dim: str | None = None
) -> Partition:
    """Make a Partition from labels of any source, for its statistics, composites and error bars.

    Parameters
    ----------
    labels : array-like, Series, DataArray or Partition
        A word or a whole number for each time. A missing, empty or negative one
        means no regime. Words are sorted, unless they are categorical. Numbers
        that start at 0 keep their places, even if one between never occurs.
    names : sequence or mapping, optional
        What to call numbered regimes, in order from 0 (or from 1, if the labels
        count so); or the order of the words; or the new name of each label.
        A named regime need not occur. CF's `flag_meanings` serve as a default.

    Examples
    --------
    >>> p = partition(["NAO+", "NAO+", "blocked", "NAO+"])
    >>> float(p.occurrence().sel(regime="blocked"))
    0.25
    >>> partition([1, 1, 2, 1], names=["NAO+", "blocked"]).names
    ('NAO+', 'blocked')
    """
    if isinstance(labels, Partition):
        return labels if names is None else _renamed(labels, names)
    words, numbers, rows = _read(labels, sample_dim, member_dim)
    known: list[Any]
    if words is None:
        names = _flags(labels) if names is None else names
        known = _numbering(np.unique(numbers[numbers >= 0]).tolist(), names)
        places = pd.Index(known).get_indexer(numbers)
    else:
        known = list(dict.fromkeys([*(() if names is None else names), *words]))
        places = np.append(pd.Index(known).get_indexer(words), -1)[numbers]
    p = Partition(row_labels=places.astype(np.int64), layout=rows, names=tuple(known))
    return p if names is None else _renamed(p, names)


def residence_times(
    labels: Any, *, sample_dim: str | None = None, member_dim: str | None = None
) -> xr.Dataset:
    """Measure how long each regime lasts, in time steps, for labels from any source.

    Parameters
    ----------
    labels : array-like, Series or DataArray
        As for `partition`, except that numbered regimes always start at 0.

    Returns
    -------
    Dataset
        For each `regime`, the `mean`, `median` and `longest` length and the number
        of `spells`. For each `spell`, its `label`, first `row` and `length`, and
        whether it is `censored`: cut short by a gap or an end of the record.
        Censored spells count at the length that was seen.

    Examples
    --------
    >>> residence_times([0, 0, 1, 0, 0, 0, 0])["mean"].values
    array([3., 1.])
    """
    return _from_zero(labels, sample_dim, member_dim).residence_times()


def transitions(
    labels: Any, *, counts: bool = False, sample_dim: str | None = None, member_dim: str | None = None
) -> xr.DataArray:
    """Estimate the chance of going from one regime to another in one time step.

    `labels` are as for `residence_times`. The result has dimensions `regime` and
    `next`, and sums to one over `next`; or it holds the raw `counts`.

    Examples
    --------
    >>> transitions([0, 0, 0, 0, 1, 1]).values
    array([[0.75, 0.25],
           [0.  , 1.  ]])
    """
    return _from_zero(labels, sample_dim, member_dim).transitions(counts=counts)


def _from_zero(labels: Any, sample_dim: str | None, member_dim: str | None) -> Partition:
    words, numbers, rows = _read(labels, sample_dim, member_dim)
    return Partition(row_labels=numbers, layout=rows, names=tuple(words or range(numbers.max() + 1)))


def _read(
    labels: Any, sample_dim: str | None, member_dim: str | None
) -> tuple[list[Any] | None, Integers, Layout]:
    """The words, if the labels are words; each row's number, or its word's, or -1; and the rows."""
    if isinstance(labels, xr.Dataset) and len(labels.data_vars) == 1:
        (labels,) = labels.data_vars.values()
    if isinstance(labels, pd.DataFrame):
        dates = [name for name, dtype in labels.dtypes.items() if dtype.kind == "M"][:1]
        if labels.shape[1] == 1 + len(dates):
            labels = (labels.set_index(dates) if dates else labels).iloc[:, 0]
    words, values = (None, None) if isinstance(labels, xr.Dataset | pd.DataFrame) else _encode(labels)
    if isinstance(labels, pd.Series):
        labels = pd.Series(values, labels.index, name="label")
    elif values is not None:
        labels = labels.copy(data=values) if isinstance(labels, xr.DataArray) else values
    given = samples(labels, sample_dim, member_dim, known=["label"])
    numbers = np.fmax(given.values().ravel(), -1)
    if given.columns.size != 1 or numbers.max() >= MOST_REGIMES or (numbers % 1).any():
        raise ValueError(_NEEDED)
    return words, numbers.astype(np.int64), given.rows


def _encode(labels: Any) -> tuple[list[str] | None, Any]:
    """The words, if there are any, and the labels as floats."""
    values = np.asarray(labels, object) if isinstance(labels, list | tuple) else np.asarray(labels)
    if np.ma.is_masked(labels):
        values = np.where(labels.mask, np.nan, values.astype(object))
    if values.dtype.kind in "biuf":
        return None, values.astype(float)
    codes, found = pd.factorize(values.ravel())
    order = getattr(getattr(labels, "dtype", None), "categories", None)
    if not any(isinstance(label, str | bytes) for label in found):
        if not all(isinstance(label, Real | np.bool_) for label in found):
            raise ValueError(_NEEDED)
        return None, np.append(found.astype(float), -1)[codes].reshape(values.shape)
    texts = [_text(label) for label in found]
    words = [word for word in (sorted(set(texts)) if order is None else map(_text, order)) if word]
    return words, np.append(pd.Index(words).get_indexer(texts), -1.0)[codes].reshape(values.shape)


def _text(label: Any) -> str:
    """NetCDF files hold words as padded bytes."""
    return (label.decode() if isinstance(label, bytes) else str(label)).strip()


def _flags(labels: Any) -> dict[int, str] | None:
    attrs = getattr(labels, "attrs", {})
    numbers, meanings = np.ravel(attrs.get("flag_values", ())), str(attrs.get("flag_meanings", "")).split()
    if numbers.dtype.kind not in "iuf" or not meanings or len(numbers) != len(meanings):
        return None
    return {int(number): meaning for number, meaning in zip(numbers, meanings, strict=True) if number >= 0}


def _numbering(seen: list[int], names: Names | None) -> list[int]:
    """The numbers that stand for regimes, whether or not they were seen."""
    if isinstance(names, Mapping):
        return sorted({*seen, *names})
    if names is None:
        return list(range(seen[-1] + 1)) if 0 in seen else seen
    first = int(0 not in seen and len(names) in seen)
    return sorted({*seen, *range(first, first + len(names))})


def _renamed(p: Partition, names: Names) -> Partition:
    new = [names[old] for old in p.names if old in names] if isinstance(names, Mapping) else list(names)
    if not len(set(new) - {"", -1}) == len(new) == p.count:
        raise ValueError(
            f"names must give each of the regimes {list(p.names)} a name of its own, not {names!r}"
        )
    kind: Any = int if all(isinstance(name, Integral) for name in new) else str
    if not isinstance(p, KMeansPartition):  # a verdict speaks of its regimes by number, so it is left behind
        p = Partition(**{f.name: getattr(p, f.name) for f in fields(Partition)})
    return replace(p, names=tuple(map(kind, new)))
