"""Plots of gridded values: composites, and Betti numbers over the plane."""

import importlib
from typing import Any

import matplotlib
import numpy as np
import xarray as xr
from matplotlib.axes import Axes
from numpy.typing import NDArray

from .._export.palette import colour
from .._export.panels import as_maps, colour_range, quantity
from .style import literal, many_axes, one_axes


def composites(
    composite: xr.DataArray, *, marked: xr.DataArray | None = None, axes: Any = None
) -> NDArray[Any]:
    """Draw a map for each regime on one colour scale, or bars if the data is not gridded.

    Cells or bars that are `marked` get a dot. Axes with a cartopy projection may be passed.
    """
    maps = as_maps(composite)
    marks = as_maps(xr.zeros_like(composite, bool) if marked is None else marked).values
    axes = many_axes(axes, len(maps), size=(4.4, 3.4))
    least, most = colour_range(maps)
    scale: dict[str, Any] = {"vmin": least, "vmax": most, "cmap": "RdBu_r" if least == -most else "cividis"}
    label = literal(quantity(maps))
    for k, (ax, panel) in enumerate(zip(axes, maps, strict=True)):
        ax.set_title(
            literal(regime if isinstance(regime := panel["regime"].item(), str) else f"regime {regime}")
            + (f": {int(panel['rows'])} rows" if "rows" in panel.coords else "")
        )
        if panel.ndim == 1:
            ax.bar([literal(name) for name in panel[panel.dims[0]].values], panel.values, color=colour(k))
            ax.set(ylabel=label, ylim=(1.05 * min(least, 0), 1.05 * max(most, 0)))
            ax.tick_params(axis="x", labelrotation=45 * (panel.size > 3))
            ax.plot(np.flatnonzero(marks[k]), panel.values[marks[k]] / 2, "k.")
            ax.axhline(0, color="black", linewidth=0.8)
            continue
        place = {}
        if hasattr(ax, "coastlines"):
            place["transform"] = importlib.import_module("cartopy.crs").PlateCarree()
        y, x = panel.dims
        mesh = ax.pcolormesh(panel[x].values, panel[y].values, panel.values, **scale, **place)
        if marks[k].any():
            j, i = np.nonzero(marks[k])
            ax.scatter(panel[x].values[i], panel[y].values[j], min(4, 2000 / panel.size), "k", lw=0, **place)
        ax.set(xlabel=literal(x), ylabel=literal(y))
    if maps.ndim == 3:
        axes[0].figure.colorbar(mesh, ax=list(axes), label=label)
    return np.asarray(axes)


def betti(counts: xr.DataArray, *, ax: Axes | None = None, most: int = 6) -> Axes:
    """Draw the result of `Bifiltration.betti` as a heat map. Counts from `most` up share a colour."""
    axes = one_axes(ax)
    most = max(1, min(most, int(counts.max())))
    shades = matplotlib.colormaps["viridis"].resampled(most + 1)
    grid = counts.transpose("distance", "threshold")
    mesh = axes.pcolormesh(grid["threshold"], grid["distance"], grid, cmap=shades, vmin=-0.5, vmax=most + 0.5)
    bar = axes.figure.colorbar(mesh, ax=axes, label=literal(counts.name))
    bar.set_ticks(
        range(most + 1), labels=[*map(str, range(most)), f"{most}{'+' * (int(counts.max()) > most)}"]
    )
    axes.set(xlabel="densest rows kept (%)", ylabel="distance")
    return axes  # type: ignore[no-any-return]
