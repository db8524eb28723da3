"""Okabe and Ito's colours, and how many points a picture draws."""

import numpy as np

from .._types import Integers

COLOURS = ("#D55E00", "#0072B2", "#009E73", "#CC79A7", "#E69F00", "#56B4E9", "#000000")
GREY = "#9a9a9a"


def colour(number: int) -> str:
    return COLOURS[number % len(COLOURS)]


def thin(rows: Integers, most: int) -> Integers:
    """Evenly spaced rows, if there are too many to draw."""
    return rows if len(rows) <= most else rows[np.linspace(0, len(rows) - 1, most).astype(int)]
