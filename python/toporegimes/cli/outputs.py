"""The files that the command line writes."""

import importlib.util
import os
import re
import tempfile
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

from .._export.explorer import write_page
from .._export.panels.phases import phased
from .._export.sheet import telling_means
from .._results.partition import Partition
from .._results.regimes import Regimes
from .._types import require
from . import figures

_RESULTS = ("result.nc", "labels.csv", "explorer.html")


def check(folder: Path, *, overwrite: bool, demo: bool) -> None:
    """Refuse now, not after the work, if the results could not or must not be written."""
    if not demo:
        require("netCDF4", "netcdf")
    # A demo writes figures only, so it may replace those of another demo.
    earlier = [name for name in _ours(folder) if name in _RESULTS or not demo]
    if earlier and not overwrite:
        remedy = "choose another --out" + ("" if demo else ", or pass --overwrite")
        raise FileExistsError(f"{folder} already holds {earlier[0]}; {remedy}")
    parent = next(p for p in (folder, *folder.absolute().parents) if p.exists())
    if not parent.is_dir() or not os.access(parent, os.W_OK):
        raise PermissionError(f"{parent} is not a folder that can be written; choose another --out")


def _ours(folder: Path) -> list[str]:
    """The files in a folder that a command may have written."""
    names = sorted(path.name for path in folder.iterdir()) if folder.is_dir() else []
    return [name for name in _RESULTS if name in names] + [n for n in names if re.fullmatch(figures.NAMES, n)]


def write(p: Partition, folder: Path, field: Any, title: str, *, demo: bool) -> list[str]:
    """Write everything aside and then move it in, so that a failure leaves earlier results whole."""
    means = telling_means(p, field, None)
    writers: dict[str, Callable[[Path], None]] = {}
    if not demo:
        writers = {"result.nc": p.to_netcdf, "labels.csv": partial(_list_labels, p)}
        if importlib.util.find_spec("plotly"):
            writers["explorer.html"] = lambda path: write_page(p, path, means.values, title)
    writers |= {name: partial(figures.save, draw) for name, draw in figures.figures(p, field, means).items()}
    folder.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(prefix=".writing-", dir=folder) as draft:
        for name, writer in writers.items():
            writer(Path(draft, name))
        for name in writers:
            Path(draft, name).replace(folder / name)
    for name in set(_ours(folder)).difference(writers):
        (folder / name).unlink()  # it describes the earlier result
    return list(writers)


def _list_labels(p: Partition, path: Path) -> None:
    rows = p.layout
    columns: dict[str, Any] = {"regime": p.row_labels}
    if isinstance(p, Regimes):
        columns |= {"core": p.row_core, "density": p.bifiltration.row_density}
        columns |= {f"phase{figures.suffix(k)}": p.row_phase(k) for k in phased(p)}
    table = rows.array(p.row_labels).to_dataset(name="regime")
    table = table.drop_vars(
        [name for name in table.coords if name not in (*rows.dims, "member", "valid_time")]
    )
    table.assign({name: (rows.dims, v.reshape(rows.shape)) for name, v in columns.items()}).to_dataframe(
        list(rows.dims)
    ).to_csv(path)
