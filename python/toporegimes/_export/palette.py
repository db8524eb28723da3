"""The colours of every picture. A regime has one, which nothing else uses."""

import colorsys

import numpy as np

from .._types import Integers

# Okabe and Ito's colours and then Tol's, which colour-blind readers can tell apart.
COLOURS = (
    *("#D55E00", "#0072B2", "#009E73", "#CC79A7", "#E69F00", "#56B4E9"),
    *("#882255", "#999933", "#332288", "#DDCC77"),
)
UNTESTED = ("#2F4858", "#8C6D46", "#6B5B95", "#5F7A61", "#A08C9C")  # components that no verdict has judged
INK, SLATE, GREY, PALE, WHITE = "#222222", "#666666", "#9a9a9a", "#dddddd", "#ffffff"
_GOLDEN = 0.381966  # a step in hue that never comes back to its start


def colour(regime: int) -> str:
    if regime < len(COLOURS):
        return COLOURS[regime]
    return _hex(colorsys.hls_to_rgb(regime * _GOLDEN % 1, 0.35 + 0.3 * (regime * 0.7549 % 1), 0.6))


def shades(name: str, count: int, start: float = 0, end: float = 1) -> tuple[str, ...]:
    """The middles of equal steps along one of matplotlib's colour maps."""
    import matplotlib

    places = start + (end - start) * (np.arange(count) + 0.5) / count
    return tuple(_hex(rgba[:3]) for rgba in matplotlib.colormaps[name](places))


def phase_colours(count: int) -> tuple[str, ...]:
    """Round the cyclic colour map from phase 0. The palest are dimmed to show on white."""
    import matplotlib

    circle = matplotlib.colormaps["twilight"](np.arange(count) / count)[:, :3]
    return tuple(_hex(tuple(rgb * min(1, 0.7 / rgb.mean()))) for rgb in circle)


def legible_on(background: str) -> str:
    brightness = np.dot(list(bytes.fromhex(background[1:])), [0.3, 0.59, 0.11])
    return INK if brightness > 140 else WHITE


def _hex(rgb: tuple[float, ...]) -> str:
    return "#" + bytes(round(255 * part) for part in rgb).hex()


def thin(rows: Integers, most: int) -> Integers:
    """Evenly spaced rows, if there are too many to draw."""
    return rows if len(rows) <= most else rows[np.linspace(0, len(rows) - 1, most).astype(int)]
