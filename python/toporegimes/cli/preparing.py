"""From the files and options of `analyse` to the data that is tested."""

import argparse
import contextlib
import warnings
from collections.abc import Iterator, Sequence
from inspect import signature
from typing import Any, NamedTuple

import numpy as np
import xarray as xr

import toporegimes as tr

from .._data.axes import find
from .._data.layout import Layout
from .._data.samples import samples
from .._engine.settings import limit
from .._export.provenance import plural

# The dimension of a grid that keeps its positions elsewhere.
_CELLS = ("cell", "cells", "ncells", "ncol", "values", "rgrid")


class Prepared(NamedTuple):
    data: Any  # what is analysed
    field: Any  # what composites average, or None for the anomalies of what is analysed
    notes: list[str]  # what was done that the verdict does not say
    reduced: bool = False  # whether the data is principal components already


def prepare(args: argparse.Namespace) -> Prepared:
    data = _read(args)
    if args.sector:
        with warnings.catch_warnings():
            warnings.filterwarnings("ignore", "the data covers only part")  # the verdict says so
            data = tr.climate.sector(data, lon=tuple(args.sector[:2]), lat=tuple(args.sector[2:]))
    columns = samples(data).columns
    parts = list(columns.parts.values()) or [columns]
    for part in parts:
        _check_shape(args, part)
    is_field = any(map(_is_field, parts))
    # Embedding every cell would multiply a field's size, so its principal components are embedded.
    reduced = args.embed is not None and is_field and args.eofs is not None
    if args.embed is not None:
        _check_embedding(args.embed, args.eofs if reduced else columns.size)
    anomalies = args.detrend or (is_field if args.anomalies is None else args.anomalies)
    # The index comes first, so that a fault in it shows before the work on a large field.
    index = _index(args, anomalies) if args.regress_out else None
    data = _in_time(args, data, anomalies)
    notes = [f"Removed periods under {args.lowpass:g} days"] if args.lowpass else []
    if "anomalies" in data.attrs:
        notes.append(f"Analysed anomalies from {data.attrs['anomalies']}")
    if index is not None:
        with _about("--regress-out"):
            data = tr.climate.regress_out(data, index)
        notes.append(f"Regressed out {plural(samples(index).columns.size, 'column')} of {args.regress_out}")
    if args.embed is not None:
        series = tr.climate.eofs(data, args.eofs).pcs if reduced else data
        with _about("--embed"):
            return Prepared(_embedded(series, args.embed), data, notes, reduced)
    # A table's columns are easier to compare as anomalies.
    return Prepared(data, data if any(len(part.dims) > 1 for part in parts) else None, notes)


@contextlib.contextmanager
def _about(option: str) -> Iterator[None]:
    """Say which option a fault comes from, since the library's message cannot."""
    try:
        yield
    except ValueError as error:
        raise ValueError(f"{option}: {error}") from error


def _names(given: list[str] | None) -> list[str] | None:
    return given and [name for group in given for name in group.split(",") if name]


def _read(args: argparse.Namespace) -> Any:
    """One variable or a Dataset of several, at the level that was asked for."""
    options = {"columns": _names(args.columns), "time": _names(args.time), "decimal": args.decimal}
    options |= {"dayfirst": args.date_order and args.date_order == "dmy", "join": args.join}
    names: Sequence[str | None] = [*(_names(args.variable) or ())] or [None]
    arrays = {name: tr.read(*args.files, variable=name, **options) for name in names}
    if args.level is not None:
        # A surface field may stand beside those that have levels.
        for name in [name for name, array in arrays.items() if find(array, "level")] or list(arrays):
            arrays[name] = tr.climate.level(arrays[name], args.level)
    if len(arrays) == 1:
        return arrays.popitem()[1]
    # A level that only some have is dropped, or it would label them all.
    parts = [array.to_dataset(name=name) for name, array in arrays.items()]
    shared = set.intersection(*({*part.coords} for part in parts))
    own = {name for part in parts for name, c in part.coords.items() if not c.dims} - shared
    with _about("--variable"):
        return xr.merge(parts, compat="override", join="exact").drop_vars(own)


def _check_shape(args: argparse.Namespace, columns: Layout) -> None:
    if len(columns.dims) > 2:
        levels = find(_blank(columns), "level")
        remedy = "choose a --level" if levels else "select one map of them, as with ncks"
        raise ValueError(f"the field has the dimensions {', '.join(columns.dims)}; {remedy}")
    if len(columns.dims) == 2 and args.eofs is None and args.density != "dtm":
        raise ValueError("a gridded field needs --eofs K (try 4)" + ", or --density dtm" * (not args.kmeans))


def _check_embedding(given: list[int], width: int) -> None:
    """The test would not recognise a wider one, and so would not embed its surrogates."""
    lags, most = (
        given[0] if given else signature(tr.embed).parameters["lags"].default,
        limit("embedding_columns"),
    )
    if lags * width > most:
        raise ValueError(
            f"--embed would make {lags * width} columns, and the most is {most}; "
            "use fewer lags or --columns or, for a field, --eofs"
        )


def _embedded(series: Any, given: list[int]) -> Any:
    """As a table with named columns, since lags by columns would be taken for a grid."""
    embedded, columns = tr.embed(series, *given), samples(series).columns
    if len(columns.dims) != 1:
        return embedded
    names = [f"{name} lag {lag}" for lag in embedded["lag"].values for name in columns.names()]
    table = embedded.drop_vars(["lag", *columns.coords]).stack(
        delayed=["lag", *columns.dims], create_index=False
    )
    return table.rename(delayed="variable").assign_coords(variable=names)


def _index(args: argparse.Namespace, anomalies: bool) -> Any:
    """Prepared as the data is, or subtracting it would bring back the fast periods and the seasonal cycle."""
    with _about("--regress-out"):
        index = tr.read(args.regress_out)
        if _is_field(samples(index).columns):
            raise ValueError(f"{args.regress_out} holds a field; give one series, or a table of a few")
        return _in_time(args, index, anomalies)


def _in_time(args: argparse.Namespace, data: Any, anomalies: bool) -> Any:
    if args.lowpass is not None:  # before the season is cut, so that its ends are smoothed in full
        with _about("--lowpass"):
            data = tr.climate.lowpass(data, args.lowpass)
    if args.season:
        numbered = args.season[0].isdigit()
        data = tr.climate.season(data, [int(m) for m in args.season.split(",")] if numbered else args.season)
    return tr.climate.anomalies(data, detrend=args.detrend) if anomalies else data


def _blank(columns: Layout) -> xr.DataArray:
    return columns.array(np.empty(columns.size))


def _is_field(columns: Layout) -> bool:
    """Whether the columns are a grid of any kind, rather than a table's."""
    if len(columns.dims) != 1:
        return bool(columns.dims)
    latitude = find(_blank(columns), "latitude")
    return columns.dims[0].lower() in _CELLS or latitude not in (None, *columns.dims)
