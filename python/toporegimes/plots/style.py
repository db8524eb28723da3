"""What all the figures share."""

from typing import Any

import numpy as np
from matplotlib.layout_engine import ConstrainedLayoutEngine


def literal(text: object) -> str:
    """Stop matplotlib reading a user's dollar signs as mathematics."""
    return str(text).replace("$", r"\$")


def new_figure(width: float, height: float) -> Any:
    import matplotlib.pyplot as plt

    # The padding leaves room for the box round a title, which the layout does not measure.
    return plt.figure(figsize=(width, height), layout=ConstrainedLayoutEngine(h_pad=0.07, w_pad=0.06))


def one_axes(ax: Any, *, solid: bool = False, size: tuple[float, float] = (6.8, 4.6)) -> Any:
    return new_figure(*size).add_subplot(projection="3d" if solid else None) if ax is None else ax


def many_axes(axes: Any, count: int, *, solid: bool = False, size: tuple[float, float] = (5.2, 4.4)) -> Any:
    if axes is not None:
        if np.size(axes) < count:
            raise ValueError(f"there are {count} panels to draw, but only {np.size(axes)} axes; pass more")
        return np.ravel(axes)[:count]
    columns = 2 if count == 4 else min(count, 3)
    rows = -(-count // columns)
    figure = new_figure(size[0] * columns, size[1] * rows)
    return np.array(
        [figure.add_subplot(rows, columns, i + 1, projection="3d" if solid else None) for i in range(count)]
    )
