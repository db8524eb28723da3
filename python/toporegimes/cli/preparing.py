"""From the files and options of `analyse` to the data that is tested."""

import argparse
from typing import Any

import toporegimes as tr

from .._data.samples import samples


def prepare(args: argparse.Namespace) -> Any:
    columns, time = (
        given and [name for group in given for name in group.split(",") if name]
        for given in (args.columns, args.time)
    )
    dayfirst = args.date_order and args.date_order == "dmy"
    data = tr.read(
        *args.files,
        variable=args.variable,
        columns=columns,
        time=time,
        decimal=args.decimal,
        dayfirst=dayfirst,
    )
    if args.level is not None:
        data = tr.climate.level(data, args.level)
    if args.sector:
        data = tr.climate.sector(data, lon=tuple(args.sector[:2]), lat=tuple(args.sector[2:]))
    dims = samples(data).columns.dims
    if len(dims) > 2:
        raise ValueError(f"the field has the dimensions {', '.join(dims)}; choose a --level")
    if len(dims) == 2 and args.eofs is None and args.density != "dtm":
        raise ValueError("a gridded field needs --eofs K (try 4), or --density dtm")
    if args.season:
        numbered = args.season[0].isdigit()
        data = tr.climate.season(data, [int(m) for m in args.season.split(",")] if numbered else args.season)
    if args.detrend or (len(dims) == 2 if args.anomalies is None else args.anomalies):
        data = tr.climate.anomalies(data, detrend=args.detrend)
    return data
