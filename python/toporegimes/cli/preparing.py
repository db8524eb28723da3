"""From the files and options of `analyse` to the data that is tested."""

import argparse
import warnings
from typing import Any

import numpy as np

import toporegimes as tr

from .._data.axes import find
from .._data.layout import Layout
from .._data.samples import samples

_CELLS = (
    "cell",
    "cells",
    "ncells",
    "ncol",
    "values",
    "rgrid",
)  # of grids that keep their positions elsewhere


def prepare(args: argparse.Namespace) -> Any:
    chosen, time = (
        given and [name for group in given for name in group.split(",") if name]
        for given in (args.columns, args.time)
    )
    dayfirst = args.date_order and args.date_order == "dmy"
    data = tr.read(
        *args.files,
        variable=args.variable,
        columns=chosen,
        time=time,
        decimal=args.decimal,
        dayfirst=dayfirst,
        join=args.join,
    )
    if args.level is not None:
        data = tr.climate.level(data, args.level)
    if args.sector:
        with warnings.catch_warnings():
            warnings.filterwarnings("ignore", "the data covers only part")  # the verdict says so
            data = tr.climate.sector(data, lon=tuple(args.sector[:2]), lat=tuple(args.sector[2:]))
    columns = samples(data).columns
    if len(columns.dims) > 2:
        remedy = "choose a --level" if find(data, "level") else "select one map of them, as with ncks"
        raise ValueError(f"the field has the dimensions {', '.join(columns.dims)}; {remedy}")
    if len(columns.dims) == 2 and args.eofs is None and args.density != "dtm":
        raise ValueError("a gridded field needs --eofs K (try 4), or --density dtm")
    if args.season:
        numbered = args.season[0].isdigit()
        data = tr.climate.season(data, [int(m) for m in args.season.split(",")] if numbered else args.season)
    if args.detrend or (_is_field(columns) if args.anomalies is None else args.anomalies):
        data = tr.climate.anomalies(data, detrend=args.detrend)
    return data


def _is_field(columns: Layout) -> bool:
    """Whether the columns are a grid of any kind, rather than a table's."""
    if len(columns.dims) != 1:
        return bool(columns.dims)
    latitude = find(columns.array(np.empty(columns.size)), "latitude")
    return columns.dims[0].lower() in _CELLS or latitude not in (None, *columns.dims)
