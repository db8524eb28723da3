"""Seeded data for the tests."""

import numpy as np
import xarray as xr

SHAPES = ("noise", "ring", "torus", "lattice", "duplicates", "near-duplicates")
TRANSITIONS = np.array([[0.90, 0.06, 0.04], [0.05, 0.88, 0.07], [0.08, 0.04, 0.88]])


def cloud(rng, shape, n, d):
    noise, (u, v) = rng.normal(size=(n, d)), rng.uniform(0, 2 * np.pi, (2, n))

    def embed(*columns):
        return np.pad(np.column_stack(columns), [(0, 0), (0, d)])[:, :d]

    if shape == "ring":
        return embed(np.cos(u), np.sin(u)) + 0.1 * noise
    if shape == "torus":
        return embed((2 + np.cos(v)) * np.cos(u), (2 + np.cos(v)) * np.sin(u), np.sin(v))
    if shape == "lattice":
        return np.round(1.5 * noise)
    if shape.endswith("duplicates"):
        return noise[rng.integers(1 + n // 2, size=n) % n] + 1e-15 * noise * (shape != "duplicates")
    return noise


def blobs(n=900, centres=((0, 0), (7, 0), (0, 7)), seed=0):
    rng = np.random.default_rng(seed)
    truth = rng.choice(
        len(centres), n, p=np.arange(len(centres) + 2, 2, -1) / sum(range(3, len(centres) + 3))
    )
    return np.array(centres)[truth] + rng.normal(size=(n, len(centres[0]))), truth


def winters(years, calendar="standard"):
    days = xr.date_range("1970-12-01", f"{1970 + years}-02-28", calendar=calendar)
    return days[np.isin(days.month, [12, 1, 2])]


def planted_field(calendar="standard", separation=5.0, years=40, seed=0):
    """Daily winter maps that jump between three patterns, in red noise of unit deviation along each mode.

    Returns the field, the regime of each day, and each regime's pattern.
    """
    rng, time = np.random.default_rng(seed), winters(years, calendar)
    lat, lon = np.linspace(80, 20, 13), np.arange(-80.0, 41, 7.5)
    y, x = np.meshgrid(np.pi * (lat - 20) / 60, np.pi * (lon + 80) / 120, indexing="ij")
    modes = np.array([np.sin(2 * y) * np.sin(x), np.sin(y) * np.sin(2 * x), np.sin(y) * np.sin(x)])
    angles = 2 * np.pi * np.arange(3) / 3
    centres = separation / np.sqrt(3) * np.column_stack([np.cos(angles), np.sin(angles), 0 * angles])
    states, noise = np.zeros(len(time), int), rng.normal(size=(len(time), 3))
    for i in range(1, len(time)):
        states[i] = rng.choice(3, p=TRANSITIONS[states[i - 1]])
        noise[i] = 0.8 * noise[i - 1] + 0.6 * noise[i]
    cycle = 5500 + 3 * np.cos(2 * np.pi * xr.DataArray(time).dt.dayofyear.values / 365)[:, None, None]
    values = (
        cycle + np.tensordot(centres[states] + noise, modes, 1) + 0.2 * rng.normal(size=(len(time), *y.shape))
    )
    field = xr.DataArray(values, {"time": time, "lat": lat, "lon": lon}, name="z", attrs={"units": "m"})
    return field, states, np.tensordot(centres - centres[states].mean(axis=0), modes, 1)
