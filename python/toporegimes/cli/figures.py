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

Drawing = Callable[[], Any]  # it returns a figure, or one of its axes
# Every name that `figures` may give, as patterns.
NAMES = r"(summary|regimes|composites|bifiltration|slices|phase(_series|_composites)?_\d+)\.png"
_DPI = 130
_LOOPS = 4  # the most whose phases are drawn


def figures(p: Partition, field: Any, means: Means) -> dict[str, Drawing]:
    found: dict[str, Drawing] = {
        "summary.png": partial(plots.summary.draw_summary, p, means),
        "regimes.png": p.plot_regimes,
    }
    if means.values is not None:
        found["composites.png"] = lambda: plots.composites(means.values)[0]
    if not isinstance(p, Regimes):
        return found
    found |= {"bifiltration.png": p.plot, "slices.png": lambda: p.plot_slices()[0]}
    for k in phased(p)[:_LOOPS]:
        found[f"phase_{k}.png"] = partial(p.plot_phase, k)
        found[f"phase_series_{k}.png"] = partial(p.plot_phase_series, k)
        if p.count > 1:  # a lone loop's are in composites.png
            found[f"phase_composites_{k}.png"] = partial(_phase_composites, p, field, k)
    return found


def _phase_composites(r: Regimes, field: Any, loop: int) -> Any:
    return r.plot_phase_composites(field, loop=loop)[0]


def save(draw: Drawing, path: Path) -> None:
    import matplotlib

    matplotlib.use("Agg")
    import matplotlib.pyplot as plt

    draw().figure.savefig(path, dpi=_DPI)
    plt.close("all")
