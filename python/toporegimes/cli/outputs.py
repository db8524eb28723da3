"""The files that describe a result."""

import importlib.util
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

import matplotlib.pyplot as plt

from .. import plots
from .._export.explorer import write_page
from .._export.panels.phases import phased
from .._export.sheet import Means, telling_means
from .._results.partition import Partition
from .._results.regimes import Regimes
from .folder import Writer

_DPI = 130
_LOOPS = 4  # the most whose phases are drawn


def writers(p: Partition, field: Any, title: str, *, demo: bool) -> dict[str, Writer]:
    """What writes each file, by its name. A demo has only the figures."""
    means = telling_means(p, field, None)
    figures: dict[str, Writer] = {
        name: partial(_save, draw) for name, draw in _figures(p, field, means).items()
    }
    if demo:
        return figures
    results: dict[str, Writer] = {"result.nc": p.to_netcdf, "labels.csv": partial(_list_labels, p)}
    if importlib.util.find_spec("plotly"):
        results["explorer.html"] = lambda path: write_page(p, path, means.values, title)
    return results | figures


def _figures(p: Partition, field: Any, means: Means) -> dict[str, Callable[[], Any]]:
    found: dict[str, Callable[[], Any]] = {
        "summary.png": partial(plots.summary.draw_summary, p, means),
        "regimes.png": p.plot_regimes,
    }
    if means.values is not None:
        found["composites.png"] = partial(plots.composites, means.values)
    if not isinstance(p, Regimes):
        return found
    found |= {"bifiltration.png": p.plot, "slices.png": p.plot_slices}
    for k in (k for k in phased(p) if k < _LOOPS):
        found[f"phase{_suffix(k)}.png"] = partial(p.plot_phase, k)
        found[f"phase_series{_suffix(k)}.png"] = partial(p.plot_phase_series, k)
        if p.count > 1:  # a lone loop's are in composites.png
            found[f"phase_composites{_suffix(k)}.png"] = partial(p.plot_phase_composites, field, loop=k)
    return found


def _suffix(loop: int) -> str:
    """The first loop needs no number, as in `phase()`."""
    return f"_{loop}" if loop else ""


def _save(draw: Callable[[], Any], path: Path) -> None:
    plt.switch_backend("Agg")
    draw()
    figure = plt.gcf()
    figure.set_dpi(_DPI)
    if layout := figure.get_layout_engine():  # left to savefig, it would cost a second drawing
        layout.execute(figure)
        figure.set_layout_engine(None)
    figure.savefig(path, dpi=_DPI)
    plt.close("all")


def _list_labels(p: Partition, path: Path) -> None:
    rows = p.layout
    columns: dict[str, Any] = {"regime": p.row_labels}
    if isinstance(p, Regimes):
        columns |= {"core": p.row_core, "density": p.bifiltration.row_density}
        columns |= {f"phase{_suffix(k)}": p.row_phase(k) for k in phased(p)}
    table = rows.array(p.row_labels).to_dataset(name="regime")
    table = table.drop_vars(
        [name for name in table.coords if name not in (*rows.dims, "member", "valid_time")]
    )
    table.assign({name: (rows.dims, v.reshape(rows.shape)) for name, v in columns.items()}).to_dataframe(
        list(rows.dims)
    ).to_csv(path)
