"""Seeded loops whose true phase is known, for the tests and for bench/phases.py."""

import numpy as np
from scipy.signal import lfilter

CURVES = ("ring", "ellipse", "trefoil", "bent")


def curve(name, angle, rng, noise=0.1):
    cos, sin = (lambda k: np.cos(k * angle)), (lambda k: np.sin(k * angle))
    if name == "trefoil":
        x = np.c_[sin(1) + 2 * sin(2), cos(1) - 2 * cos(2), -sin(3)]
    elif name == "bent":  # its two leading EOFs show a circle that is gone round twice
        x = np.c_[cos(1), sin(1), 1.2 * cos(2), 1.2 * sin(2)] @ np.linalg.qr(rng.normal(size=(20, 4)))[0].T
    else:
        x = np.c_[(2.5 if name == "ellipse" else 1) * cos(1), sin(1)]
    return x + rng.normal(0, noise, x.shape)


def flow(rows, period, rng, name="ring"):
    """Rows that go round a curve at an unsteady pace, and their angles."""
    angle = 2 * np.pi * np.arange(rows) / period + rng.normal(0, 0.05, rows)
    return curve(name, angle, rng), angle


def red(rng, rows, memory):
    return lfilter([1], [1, -memory], rng.normal(size=rows + 300))[300:]


def agreement(phase, truth):
    """The mean resultant, after the best rotation or reflection."""
    return max(abs(np.exp(1j * (np.asarray(phase) + sense * truth)).mean()) for sense in (1, -1))


def steps(phase):
    """In turns, the short way round."""
    return (np.diff(np.asarray(phase)) / (2 * np.pi) + 0.5) % 1 - 0.5


def winding(phase, cycle):
    return round(steps(np.asarray(phase)[np.append(cycle, cycle[0])]).sum())
