"""The files that the command line writes."""

import importlib.util
import os
import tempfile
from pathlib import Path
from typing import Any

from .. import plots
from .._export.explorer import write_page
from .._results.regimes import Regimes
from .._types import require

_FIGURES = ("bifiltration.png", "regimes.png", "slices.png", "composites.png")
_RESULTS = ("result.nc", "labels.csv", "explorer.html")


def check(folder: Path, *, overwrite: bool, demo: bool) -> None:
    """Refuse now, not after the work, if the results could not or must not be written."""
    if not demo:
        require("netCDF4", "netcdf")
    # A demo writes figures only, so it may replace those of another demo.
    earlier = [name for name in _RESULTS + (() if demo else _FIGURES) if (folder / name).exists()]
    if earlier and not overwrite:
        remedy = "choose another --out" + ("" if demo else ", or pass --overwrite")
        raise FileExistsError(f"{folder} already holds {earlier[0]}; {remedy}")
    parent = next(p for p in (folder, *folder.absolute().parents) if p.exists())
    if not parent.is_dir() or not os.access(parent, os.W_OK):
        raise PermissionError(f"{parent} is not a folder that can be written; choose another --out")


def write(r: Regimes, folder: Path, field: Any, title: str, *, demo: bool) -> list[str]:
    """Write everything aside and then move it in, so that a failure leaves earlier results whole."""
    gridded = len(r.bifiltration.projection.columns.dims) > 1
    field = field if gridded else None  # a table's columns are easier to compare as anomalies
    composite = r.composite(field) if r.significant and not demo else None
    folder.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(prefix=".writing-", dir=folder) as name:
        draft = Path(name)
        _draw(r, draft, composite)
        if not demo:
            r.to_netcdf(draft / "result.nc")
            _list_labels(r, draft / "labels.csv")
            if importlib.util.find_spec("plotly"):
                write_page(r, draft / "explorer.html", composite, title)
        written = [name for name in _RESULTS + _FIGURES if (draft / name).exists()]
        for name in _RESULTS + _FIGURES:
            if name in written:
                (draft / name).replace(folder / name)
            else:
                (folder / name).unlink(missing_ok=True)  # it would describe the earlier result
    return written


def _draw(r: Regimes, folder: Path, composite: Any) -> None:
    import matplotlib

    matplotlib.use("Agg")
    import matplotlib.pyplot as plt

    axes: list[Any] = [r.plot(), r.plot_regimes(), r.bifiltration.plot_slices()[0]]
    if composite is not None:
        axes.append(plots.composites(composite)[0])
    for ax, name in zip(axes, _FIGURES, strict=False):
        ax.figure.savefig(folder / name, dpi=130)
    plt.close("all")


def _list_labels(r: Regimes, path: Path) -> None:
    rows = r.bifiltration.layout
    columns = {"regime": r.row_labels, "core": r.row_core, "density": r.bifiltration.row_density}
    table = rows.array(r.row_labels).to_dataset(name="regime")
    table = table.drop_vars(
        [name for name in table.coords if name not in (*rows.dims, "member", "valid_time")]
    )
    table.assign({name: (rows.dims, v.reshape(rows.shape)) for name, v in columns.items()}).to_dataframe(
        list(rows.dims)
    ).to_csv(path)
