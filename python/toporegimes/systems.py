"""The paper's test data. Each function returns a DataArray of (time, variable).

The chaotic systems share these options. `n` samples are taken `interval` apart,
after `spin_up` time units, from a random start that depends on `seed`. `method` is
"rk4", or "euler" as in the paper. `step` is the longest time step; by default it is
the paper's for Euler, and for RK4 a longer one that is still more accurate.
"""

from collections.abc import Sequence
from typing import Literal

import numpy as np
import xarray as xr

from ._engine import calls
from ._engine.job import Runner
from ._types import whole

__all__ = ["charney_devore", "gaussian", "lorenz63", "lorenz96"]

Scheme = Literal["rk4", "euler"]
_STEPS = {  # for RK4 and for Euler
    "gaussian": (1, 1),
    "lorenz63": (0.005, 5e-5),
    "charney_devore": (0.05, 2e-4),
    "lorenz96": (0.001, 1e-4),
}


def gaussian(n: int = 10_000, d: int = 3, *, seed: int = 0) -> xr.DataArray:
    """Independent standard normal values, which have no regimes.

    >>> gaussian(100, 2).shape
    (100, 2)
    """
    return _simulate("gaussian", [whole("d", d, 1)], n, seed, 1, "rk4", None, 0)


def lorenz63(
    n: int = 20_000,
    *,
    seed: int = 0,
    sigma: float = 10,
    rho: float = 28,
    beta: float = 8 / 3,
    interval: float = 0.025,
    method: Scheme = "rk4",
    step: float | None = None,
    spin_up: float = 50,
) -> xr.DataArray:
    """The Lorenz 63 butterfly, whose two wings are two loops."""
    samples = _simulate("lorenz63", [sigma, rho, beta], n, seed, interval, method, step, spin_up)
    return samples.assign_coords(variable=["x", "y", "z"])


def charney_devore(
    n: int = 20_000,
    *,
    seed: int = 0,
    b: float = 0.5,
    beta: float = 1.25,
    gamma: float = 0.2,
    C: float = 0.1,
    x1_star: float = 0.95,
    x4_star: float = -0.76095,
    interval: float = 1.0,
    method: Scheme = "rk4",
    step: float | None = None,
    spin_up: float = 1000,
) -> xr.DataArray:
    """The six-mode Charney-DeVore model of blocking. Use ``eofs=3, density="bins"``."""
    parameters = [b, beta, gamma, C, x1_star, x4_star]
    return _simulate("charney_devore", parameters, n, seed, interval, method, step, spin_up)


def lorenz96(
    n: int = 20_000,
    *,
    seed: int = 0,
    K: int = 8,
    J: int = 32,
    F: float = 20,
    h: float = 1,
    b: float = 10,
    c: float = 10,
    interval: float = 0.05,
    method: Scheme = "rk4",
    step: float | None = None,
    spin_up: float = 20,
) -> xr.DataArray:
    """The K large-scale variables of two-scale Lorenz 96, each with J small ones. Use ``eofs=4``.

    Euler's step is 1e-4 by default: it is unstable at RK4's 0.001.
    """
    parameters = [whole("K", K), whole("J", J), F, h, b, c]
    return _simulate("lorenz96", parameters, n, seed, interval, method, step, spin_up)


def _simulate(
    name: str,
    parameters: Sequence[float],
    n: int,
    seed: int,
    interval: float,
    method: str,
    step: float | None,
    spin_up: float,
) -> xr.DataArray:
    if method not in ("rk4", "euler"):
        raise ValueError(f"method is {method!r}; choose 'rk4' or 'euler'")
    euler = method == "euler"
    step = _STEPS[name][euler] if step is None else step
    run = {"interval": interval, "step": step, "spin_up": spin_up}
    values = calls.simulate(
        Runner(), name, parameters, whole("n", n, 1), euler=euler, seed=whole("seed", seed, 0), **run
    )
    coords = {"time": interval * np.arange(n), "variable": [f"x{k + 1}" for k in range(values.shape[1])]}
    return xr.DataArray(values, dims=("time", "variable"), coords=coords, name=name)
