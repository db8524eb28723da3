"""The figures that the command line draws."""

from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

from .. import plots
from .._export.panels.phases import phased
from .._export.sheet import Means
from .._results.partition import Partition
from .._results.regimes import Regimes

Drawing = Callable[[], Any]  # it makes a new figure
# Every name that `figures` may give.
NAMES = r"(summary|regimes|composites|bifiltration|slices|phase(_series|_composites)?(_\d+)?)\.png"
_DPI = 130
_LOOPS = 4  # the most whose phases are drawn


def figures(p: Partition, field: Any, means: Means) -> dict[str, Drawing]:
    found: dict[str, Drawing] = {
        "summary.png": partial(plots.summary.draw_summary, p, means),
        "regimes.png": p.plot_regimes,
    }
    if means.values is not None:
        found["composites.png"] = partial(plots.composites, means.values)
    if not isinstance(p, Regimes):
        return found
    found |= {"bifiltration.png": p.plot, "slices.png": p.plot_slices}
    for k in phased(p)[:_LOOPS]:
        found[f"phase{suffix(k)}.png"] = partial(p.plot_phase, k)
        found[f"phase_series{suffix(k)}.png"] = partial(p.plot_phase_series, k)
        if p.count > 1:  # a lone loop's are in composites.png
            found[f"phase_composites{suffix(k)}.png"] = partial(p.plot_phase_composites, field, loop=k)
    return found


def suffix(loop: int) -> str:
    """The first loop needs no number, as in `phase()`."""
    return f"_{loop}" if loop else ""


def save(draw: Drawing, path: Path) -> None:
    import matplotlib

    matplotlib.use("Agg")
    import matplotlib.pyplot as plt

    draw()
    plt.gcf().savefig(path, dpi=_DPI)
    plt.close("all")
