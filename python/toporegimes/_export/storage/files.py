"""Saving and opening a whole result."""

import json
import os
from typing import Any

import xarray as xr

from ... import __version__
from ..._data.layout import Layout
from ..._read.lock import LOCK
from ..._read.netcdf import opened
from ..._results.bifiltration import Bifiltration
from ..._results.partition import Partition
from ..._results.regimes import Regimes
from ..._types import require
from ..atomic import replacing
from .coordinates import dumps, loads
from .layouts import add_layout, restore_layout
from .migration import from_format_1
from .partitions import add_partition, partition_settings, restore_partition
from .slices import add_bifiltration, method_settings, restore_bifiltration
from .verdict import add_verdict, restore_verdict, verdict_settings

FORMAT = 2


def to_dataset(b: Bifiltration, r: Regimes | None = None) -> xr.Dataset:
    out = xr.Dataset(coords={"threshold": list(b.thresholds), "degree": [0, 1]})
    by_row, by_column = add_bifiltration(out, b)
    by_row |= add_verdict(out, r) if r else {}
    settings = method_settings(b) | (verdict_settings(r) if r else {})
    return _finish(out, settings, rows=(b.layout, by_row), columns=(b.projection.columns, by_column))


def partition_dataset(p: Partition) -> xr.Dataset:
    out = xr.Dataset()
    by_row, by_column = add_partition(out, p)
    columns = {"columns": (p.projection.columns, by_column)} if p.projection else {}
    return _finish(out, partition_settings(p), rows=(p.layout, by_row), **columns)


def _finish(out: xr.Dataset, settings: dict[str, Any], **parts: tuple[Layout, dict[str, Any]]) -> xr.Dataset:
    """Add the rows and the columns with their variables, and what describes the file."""
    taken = {*map(str, out.variables), *map(str, out.dims)}.union(*(names for _, names in parts.values()))
    layouts = {role: add_layout(out, layout, variables, taken) for role, (layout, variables) in parts.items()}
    return out.assign_attrs(
        toporegimes_format=FORMAT,
        toporegimes_version=__version__,
        settings=json.dumps(settings),
        layouts=dumps(layouts),
    )


def save(dataset: xr.Dataset, path: str | os.PathLike[str]) -> None:
    require("netCDF4", "netcdf")
    with replacing(path) as draft, LOCK, xr.backends.NetCDF4DataStore.open(draft, "w", lock=LOCK) as store:  # type: ignore[no-untyped-call]
        dataset.dump_to_store(store)  # to_netcdf cannot be given a lock


def open(path: str | os.PathLike[str] | xr.Dataset) -> Bifiltration | Partition:
    """Read a result that `to_netcdf` saved, or `to_dataset` returned."""
    if isinstance(path, xr.Dataset):
        saved, source = path, "the dataset"
    else:
        with opened(path, decode_times=False, decode_timedelta=False) as file:
            saved, source = file.load(), str(path)
    version = saved.attrs.get("toporegimes_format")
    if version is None:
        raise ValueError(f"{source} is not a toporegimes result; read data with toporegimes.read")
    if version > FORMAT:
        raise ValueError(
            f"{source} has format {version}, but this release reads up to {FORMAT}; upgrade toporegimes"
        )
    try:
        return _restore(saved)
    except KeyError as error:
        raise ValueError(f"{source} lacks {error}; open the file as it was saved") from None


def _restore(saved: xr.Dataset) -> Bifiltration | Partition:
    settings, layouts = json.loads(saved.attrs["settings"]), loads(saved.attrs["layouts"])
    if saved.attrs["toporegimes_format"] == 1:
        saved, settings = from_format_1(saved, settings)
    parts = {role: restore_layout(saved, described) for role, described in layouts.items()}
    if "partition" in settings:
        return restore_partition(saved, settings, parts["rows"], parts.get("columns"))
    b = restore_bifiltration(saved, settings, parts["rows"], parts["columns"])
    return restore_verdict(saved, b, settings) if "test" in settings else b
