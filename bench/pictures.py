"""The pictures of the README and the manual's first pages.

    python bench/pictures.py DATA_FOLDER [OUT_FOLDER]

DATA_FOLDER holds jetlat/. The pictures go to docs/figures unless OUT_FOLDER is given.
"""

import sys
from pathlib import Path

import matplotlib.pyplot as plt
import numpy as np
from matplotlib.collections import LineCollection
from PIL import Image
from scipy.spatial import KDTree

import toporegimes as tr

KEPT = 70  # per cent of the days
JOINED = 0.45  # a distance at which both the gap and the hole are open
BLUE, ORANGE, GREY, INK = "#0072b2", "#d55e00", "#bbbbbb", "#333333"


def made_up_days():
    """A preferred state and a cycle, with stray days everywhere."""
    rng = np.random.default_rng(0)
    angles = np.linspace(0, 2 * np.pi, 260, endpoint=False)
    ring = 1.1 * np.column_stack([np.cos(angles), np.sin(angles)]) + rng.normal(0, 0.11, (260, 2))
    state = rng.normal((3.1, 0), 0.3, (110, 2))
    return np.vstack([ring, state, rng.uniform((-1.7, -1.7), (4.1, 1.7), (130, 2))])


def point_at(ax, words, target, place, colour=INK):
    arrow = {"arrowstyle": "->", "color": colour}
    ax.annotate(words, target, place, color=colour, ha="center", va="center", arrowprops=arrow)


def draw_joined(ax, days, s):
    kept = days[s.rows]
    pairs = KDTree(kept).query_pairs(JOINED, output_type="ndarray")
    ax.add_collection(LineCollection(kept[pairs], colors=GREY, linewidths=0.3, zorder=0))
    ax.scatter(*kept.T, s=5, color=INK)
    ax.scatter(*days[s.components[1].members].T, s=7, color=ORANGE)
    cycle = s.loops[0].cycle
    ax.plot(*days[np.append(cycle, cycle[0])].T, color=BLUE, linewidth=2.5)
    point_at(ax, "a loop: a ring round a hole", (0, -0.8), (0, -1.95), BLUE)
    point_at(ax, "a component: a group\nwith a gap round it", (3.0, 0.6), (2.7, 1.5), ORANGE)


def draw_lifespans(ax, s, shown=6):
    for bars, top, colour, name in (
        (s.h0[1 : shown + 1], 0, ORANGE, "the component stays apart"),
        (s.h1[:shown], -shown - 3, BLUE, "the loop stays open"),
    ):
        ax.hlines(top - np.arange(len(bars)), *bars.T, colors=[colour] + [GREY] * (len(bars) - 1), lw=4)
        ax.text(bars[0, 1], top + 0.6, name, color=colour, ha="right")
    ax.axvline(JOINED, color=INK, linestyle=":", linewidth=1)
    ax.text(JOINED + 0.03, -shown + 0.5, "the distance in panel 3", color=INK)
    point_at(ax, "short lifespans\nare noise", (0.2, -shown - 6), (1.1, -shown - 6))
    ax.set(
        xlabel="distance within which days are joined", yticks=[], xlim=(0, None), ylim=(-2 * shown - 3, 2)
    )
    ax.spines[["left", "top", "right"]].set_visible(False)


def idea():
    days = made_up_days()
    s = tr.bifiltration(days, normalize=False, density=tr.DTM(k=10), thresholds=[KEPT])[KEPT]
    figure, axes = plt.subplots(2, 2, figsize=(9, 6.6), layout="constrained")
    everything, densest, joined, lifespans = axes.flat
    everything.scatter(*days.T, s=5, color=INK)
    point_at(everything, "stray days fill the hole and the gap", (1.85, -0.5), (1.2, -2.05))
    densest.scatter(*days.T, s=5, color=GREY)
    densest.scatter(*days[s.rows].T, s=5, color=INK)
    densest.text(1.2, -2.05, "grey days are set aside", color=INK, ha="center", va="center")
    draw_joined(joined, days, s)
    draw_lifespans(lifespans, s)
    for ax in (everything, densest, joined):
        ax.set(xlim=(-1.9, 4.3), ylim=(-2.3, 1.9), xticks=[], yticks=[], xlabel="PC 1", ylabel="PC 2")
        ax.set_aspect("equal")
    titles = (
        "1. Each day is a point",
        f"2. Keep the densest {KEPT} % of the days",
        "3. Join the days that are close",
        "4. Let the distance grow: what lasts?",
    )
    for ax, title in zip(axes.flat, titles, strict=True):
        ax.set_title(title, loc="left", fontweight="bold")
    return figure


def jets(data):
    return tr.find_regimes(tr.datasets.jetlat(data)).plot_regimes().figure


def save(figure, path):
    """With a palette, which makes the file a third of the size."""
    figure.savefig(path, dpi=100)
    with Image.open(path) as image:
        small = image.convert("RGB").quantize(128)
    small.save(path, optimize=True)


if __name__ == "__main__":
    out = Path(sys.argv[2]) if len(sys.argv) > 2 else Path(__file__).parents[1] / "docs/figures"
    save(idea(), out / "idea.png")
    save(jets(sys.argv[1]), out / "jets.png")
