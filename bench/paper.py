"""Redraw the figures of the paper's section 5, numbered as there.

    python bench/paper.py JETLAT_FOLDER OUT

JETLAT_FOLDER holds the authors' three text files and their two EOF patterns.
"""

import sys
from pathlib import Path

import matplotlib.pyplot as plt
import numpy as np
import xarray as xr

import toporegimes as tr
from toporegimes._export.palette import COLOURS, GREY


def lorenz96_regimes(b):
    """Figure 15: the regimes of Christensen and others, by the moduli of pairs of unscaled PCs."""
    pcs = b.points * b.projection.scale
    first, second = np.hypot(*pcs[:, :2].T), np.hypot(*pcs[:, 2:].T)
    regimes = {
        "A": (first > 10) & (first < 15) & (second < 5),
        "B": (first < 3) & (second > 10) & (second < 14),
    }
    ax = plt.figure(figsize=(6.4, 5.6), layout="constrained").add_subplot(
        projection="3d", computed_zorder=False
    )
    ax.plot(*pcs[:, :3].T, ".", color=GREY, markersize=1, alpha=0.3)
    for (name, inside), colour in zip(regimes.items(), COLOURS, strict=False):
        ax.plot(*pcs[inside, :3].T, ".", color=colour, markersize=2, label=f"regime {name}")
    ax.set(xlabel="PC 1", ylabel="PC 2", zlabel="PC 3")
    ax.legend(markerscale=6)
    return ax


def jet_composites(r, x, folder):
    """Figure 20, from the two EOF patterns, since the wind fields are not published."""
    patterns = xr.concat([xr.load_dataarray(file) for file in sorted(folder.glob("*EOF?_*.nc"))], "variable")
    pcs = r.composite(x - x.mean("time"), core=True).isel(variable=[1, 2]).drop_vars(["variable", "rows"])
    wind = xr.dot(pcs, patterns, dim="variable").assign_attrs(
        long_name="850 hPa zonal wind anomaly", units="m/s"
    )
    ax = tr.plots.composites(wind)[0]
    ax.figure.suptitle("Rebuilt from two EOF patterns, not from wind fields")
    return ax


def jet_density(r, x):
    """Figure 21: the density, and the components on its peaks."""
    figure = plt.figure(figsize=(11.5, 5), layout="constrained")
    r.bifiltration.plot_density(figure.add_subplot(121, projection="3d"))
    ax = figure.add_subplot(122, projection="3d", computed_zorder=False)
    heights = np.column_stack([x[:, :2], r.bifiltration.density])
    ax.plot(*heights.T, ".", color=GREY, markersize=1.5)
    jets = ("central jet", "northern jet", "southern jet")
    for component, name, colour in zip(r.components, jets, COLOURS, strict=False):
        ax.plot(*heights[component.members].T, ".", color=colour, markersize=2.5, label=name)
    ax.set(xlabel="jet latitude", ylabel="pc1", zlabel="density")
    ax.set_box_aspect(None, zoom=0.85)
    ax.view_init(15, -80)
    ax.set_yticks([-400, 400])
    ax.legend(markerscale=6)
    return ax


def main(folder, out):
    out.mkdir(parents=True, exist_ok=True)

    def save(ax, name):
        ax.figure.savefig(out / f"{name}.png", dpi=90)
        plt.close(ax.figure)

    jetlat = tr.datasets.jetlat(folder)
    results = {}
    for name, data, options, figure, thresholds in [
        ("gaussian", tr.systems.gaussian(), {}, 9, (100, 70, 40, 10)),
        ("lorenz63", tr.systems.lorenz63(), {}, 11, (100, 80, 70, 20)),
        ("lorenz96", tr.systems.lorenz96(), {"eofs": 4}, 13, (100, 50, 20, 10)),
        (
            "charney_devore",
            tr.systems.charney_devore(),
            {"eofs": 3, "density": "bins"},
            16,
            (100, 70, 50, 20),
        ),
        ("jetlat", jetlat, {}, 18, (100, 70, 50, 10)),
    ]:
        results[name] = r = tr.find_regimes(data, **options)
        print(name, r, sep="\n", flush=True)
        save(r.plot(), f"figure{figure:02}_{name}")
        save(r.plot_slices(thresholds)[0], f"figure{figure + 1}_{name}_slices")
    save(lorenz96_regimes(results["lorenz96"].bifiltration), "figure15_lorenz96_regimes")
    save(jet_composites(results["jetlat"], jetlat, folder), "figure20_jetlat_composites")
    save(jet_density(results["jetlat"], jetlat), "figure21_jetlat_density")


if __name__ == "__main__":
    main(*map(Path, sys.argv[1:]))
