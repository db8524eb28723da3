"""Clouds whose regimes are known, for the tests and for bench/calibration.py.

Each family takes a generator and the numbers of rows and columns. Lengths are in deviations of the noise.
"""

from functools import partial
from typing import NamedTuple

import numpy as np
import pandas as pd
from scipy import ndimage, signal, special, stats


class Planted(NamedTuple):
    x: np.ndarray
    components: int
    loops: int
    states: np.ndarray | None = None


def noise(rng, n, d, memory=0.0):
    """Unit Gaussians, whose correlation from one row to the next is the memory."""
    shocks = rng.normal(size=(n, d))
    shocks[1:] *= np.sqrt(1 - memory**2)
    return signal.lfilter([1], [1, -memory], shocks, axis=0)


def circle(turns):
    return np.column_stack([np.cos(2 * np.pi * turns), np.sin(2 * np.pi * turns)])


def peaks(rng, n, d, *, count, apart, shares=None, memory=0.0):
    """Gaussians at the corners of a regular polygon. With memory, a state lasts ten rows on average."""
    states = rng.choice(count, n, p=shares)
    if memory:
        moves = np.where(rng.random(n) < 0.1, rng.integers(1, count, n), 0)
        states = (states[0] + moves.cumsum()) % count
    corners = circle(np.arange(count) / count) * apart / (2 * np.sin(np.pi / count))
    return Planted(noise(rng, n, d, memory) + np.pad(corners, [(0, 0), (0, d - 2)])[states], count, 0, states)


def ring(rng, n, d, *, radius, period=None):
    turns = rng.random(n) if period is None else np.arange(n) / period
    return Planted(noise(rng, n, d) + np.pad(radius * circle(turns), [(0, 0), (0, d - 2)]), 0, 1)


def simplex(rng, n, d, *, count, apart):
    states = rng.integers(count, size=n)
    return Planted(noise(rng, n, d) + np.eye(count, d)[states] * apart / np.sqrt(2), count, 0, states)


def corners(rng, n, d, *, apart):
    states = rng.integers(8, size=n)
    return Planted(noise(rng, n, d) + apart * (states[:, None] >> np.arange(d) & 1), 8, 0, states)


def mixed(rng, planted, *, hidden=False):
    """Turn the cloud at random. A hidden signal first gets the least variance, so the leading EOFs miss it."""
    x = planted.x
    if hidden:
        x = x * np.linspace(1, 2, x.shape[1]) / x.std(axis=0)
    return planted._replace(x=x @ stats.ortho_group.rvs(x.shape[1], random_state=rng))


def changed(family, change):
    def draw(rng, n, d):
        planted = family(rng, n, d)
        return planted._replace(x=change(planted.x))

    return draw


def with_value(x, value):
    x[len(x) // 2, 0] = value
    return x


def ball(rng, n, d):
    # Dropping two coordinates of an even sphere leaves an even ball.
    sphere = noise(rng, n, d + 2)
    return sphere[:, :d] / np.linalg.norm(sphere, axis=1, keepdims=True)


def banana(rng, n, d):
    x = noise(rng, n, d)
    return x + np.outer(x[:, 0] ** 2 / 2, np.arange(d) == 1)


def first_column(make):
    """A family whose other columns are Gaussian."""
    return lambda rng, n, d: np.column_stack([make(rng, n), noise(rng, n, d - 1)])


def whole(rng, n, d, spread=3):
    return np.round(spread * noise(rng, n, d))


def with_gaps(rng, n, d, *, count, fill):
    x = pd.DataFrame(whole(rng, n, d, 2))
    x.iloc[1 + rng.choice(n - 1, count, replace=False), 0] = np.nan
    return fill(x).to_numpy()


def less_its_season(rng, n):
    steps = whole(rng, n, 1, 2)[:, 0]
    harmonics = np.column_stack([np.ones(n), *(circle(k * np.arange(n) / 365) for k in (1, 2, 3))])
    return steps - harmonics @ np.linalg.lstsq(harmonics, steps, rcond=None)[0]


def rain(rng, n, d):
    return (rng.random((n, d)) < 0.6) * rng.gamma(3, 2, (n, d))


# The scoreboard: each is drawn in each layout of columns, hidden or not.
LAYOUTS = [(2, False), (6, False), (6, True), (20, False), (20, True)]
SIGNALS = {
    "two, 3 apart": partial(peaks, count=2, apart=3),
    "two, 4 apart, 80:20": partial(peaks, count=2, apart=4, shares=[0.8, 0.2]),
    "two, 4 apart, red": partial(peaks, count=2, apart=4, memory=0.8),
    "three, 4 apart": partial(peaks, count=3, apart=4),
    "four, 4 apart": partial(peaks, count=4, apart=4),
    "ring of radius 3": partial(ring, radius=3),
}

# One peak or one plateau, and no hole.
NULLS = {
    "white": noise,
    "red": partial(noise, memory=0.9),
    "very red": partial(noise, memory=0.99),
    "cube": lambda rng, n, d: rng.random((n, d)),
    "red cube": lambda rng, n, d: special.ndtr(noise(rng, n, d, 0.9)),
    "ball": ball,
    "Student's t": lambda rng, n, d: noise(rng, n, d) * np.sqrt(5 / rng.chisquare(5, (n, 1))),
    "gamma": lambda rng, n, d: rng.gamma(2, size=(n, d)),
    "banana": banana,
    "two, 2 apart": lambda rng, n, d: peaks(rng, n, d, count=2, apart=2).x,
}

DISCRETE = {
    "whole numbers": whole,
    "Fahrenheit to Celsius": lambda rng, n, d: np.round(whole(rng, n, d) / 1.8, 1),
    "knots to whole km/h": lambda rng, n, d: np.round(whole(rng, n, d) * 1.852),
    "logs of counts": lambda rng, n, d: np.log1p(rng.poisson(5, (n, d))),
    "roots of counts": first_column(lambda rng, n: np.sqrt(rng.poisson(3, n))),
    "gaps interpolated": partial(with_gaps, count=20, fill=lambda x: x.interpolate()),
    "gaps filled with the mean": partial(with_gaps, count=3, fill=lambda x: x.fillna(x.mean())),
    "rounded, less a trend": first_column(lambda rng, n: whole(rng, n, 1, 2)[:, 0] - np.linspace(0, 0.3, n)),
    "rounded, less its season": first_column(less_its_season),
    "rounded, then turned": lambda rng, n, d: mixed(rng, Planted(whole(rng, n, d, 2), 0, 0)).x,
    "a flag": first_column(lambda rng, n: rng.random(n) < 0.3),
    "dry days": rain,
    "dry days, in whole mm": lambda rng, n, d: np.round(rain(rng, n, d)),
}

OTHER_NULLS = {
    "log-normal and red": lambda rng, n, d: np.exp(noise(rng, n, d, 0.9)),
    "seasonal variance": lambda rng, n, d: noise(rng, n, d) * (1 + 0.7 * circle(np.arange(n) / 365)[:, :1]),
    "a trend": first_column(lambda rng, n: np.linspace(0, 8, n) + rng.normal(size=n)),
    "a random walk": lambda rng, n, d: noise(rng, n, d).cumsum(axis=0),
    "smoothed": lambda rng, n, d: ndimage.gaussian_filter1d(noise(rng, n, d), 8, axis=0),
    "a damped oscillator": lambda rng, n, d: signal.lfilter(
        [1], [1, -1.9, 0.96], noise(rng, n + 500, d), axis=0
    )[500:],
    "a half ring": lambda rng, n, d: (
        noise(rng, n, d) + np.pad(4 * circle(rng.random(n) / 2), [(0, 0), (0, d - 2)])
    ),
    # These were never tried while the rule was shaped.
    "Weibull": lambda rng, n, d: rng.weibull(2, (n, d)),
    "Laplace": lambda rng, n, d: rng.laplace(size=(n, d)),
    "beta(1.2, 1.2), red": lambda rng, n, d: stats.beta.ppf(special.ndtr(noise(rng, n, d, 0.7)), 1.2, 1.2),
    "binomial": lambda rng, n, d: rng.binomial(8, 0.3, (n, d)),
    "oktas": lambda rng, n, d: np.clip(np.round(4 + 2 * noise(rng, n, d, 0.6)), 0, 8),
}

_two = partial(peaks, count=2, apart=8)
# With the columns in which each is drawn.
OTHER_SIGNALS = {
    "even ring of radius 6": (partial(ring, radius=6), 2),
    "a cycle of 11 turns": (partial(ring, radius=10, period=90), 2),
    "a ring and one -999": (changed(partial(ring, radius=6), partial(with_value, value=-999)), 2),
    "two and one -999": (changed(_two, partial(with_value, value=-999)), 2),
    "two, in whole numbers": (changed(_two, np.round), 2),
    "two, three steps apart": (
        changed(partial(peaks, count=2, apart=12), lambda x: np.round((x + np.array([6, 0])) / 4)),
        2,
    ),
    "four in a tetrahedron": (partial(simplex, count=4, apart=6), 8),
    "eight in a cube": (partial(corners, apart=8), 3),
    # These were never tried while the rule was shaped.
    "five in a simplex": (partial(simplex, count=5, apart=6), 10),
    "three, 60:30:10": (partial(peaks, count=3, apart=6, shares=[0.6, 0.3, 0.1]), 4),
}
