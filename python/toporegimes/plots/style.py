"""What all the figures share."""

from typing import Any

import numpy as np

from .._export.palette import COLOURS

COMPONENT, LOOP = COLOURS[0], COLOURS[1]


def literal(text: object) -> str:
    """Stop matplotlib reading a user's dollar signs as mathematics."""
    return str(text).replace("$", r"\$")


def one_axes(ax: Any, *, solid: bool = False, size: tuple[float, float] = (6.8, 4.6)) -> Any:
    if ax is not None:
        return ax
    import matplotlib.pyplot as plt

    return plt.figure(figsize=size, layout="constrained").add_subplot(projection="3d" if solid else None)


def many_axes(axes: Any, count: int, *, solid: bool = False, size: tuple[float, float] = (5.2, 4.4)) -> Any:
    if axes is not None:
        if np.size(axes) < count:
            raise ValueError(f"there are {count} panels to draw, but only {np.size(axes)} axes; pass more")
        return np.ravel(axes)[:count]
    import matplotlib.pyplot as plt

    columns = 2 if count == 4 else min(count, 3)
    rows = -(-count // columns)
    figure = plt.figure(figsize=(size[0] * columns, size[1] * rows), layout="constrained")
    return np.array(
        [figure.add_subplot(rows, columns, i + 1, projection="3d" if solid else None) for i in range(count)]
    )
