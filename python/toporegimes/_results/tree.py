"""How components split as the threshold tightens."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING

import numpy as np

from .. import plots
from .._engine import calls
from .._engine.job import Runner
from .._types import Immutable, Integers, cut, whole
from .cloud import RankedCloud
from .slice import Slice

if TYPE_CHECKING:
    from matplotlib.axes import Axes


@dataclass(frozen=True, eq=False)
class Cluster(Immutable):
    """One component of one slice. `parent` is the place of the one that holds it at the next threshold."""

    threshold: float
    members: Integers = field(repr=False)
    parent: int | None

    @property
    def size(self) -> int:
        return len(self.members)


@dataclass(frozen=True, eq=False)
class ClusterTree:
    """The components of every slice at one `distance`, as `nodes`, from the loosest threshold down."""

    distance: float
    min_size: int
    nodes: list[Cluster]

    def children(self, place: int | None) -> list[int]:
        """The places of the nodes that a node splits into; for None, those of the roots."""
        return [i for i, node in enumerate(self.nodes) if node.parent == place]

    @property
    def leaves(self) -> list[Cluster]:
        """The nodes that have no part at a tighter threshold: the peaks of the density."""
        parents = {node.parent for node in self.nodes}
        return [node for i, node in enumerate(self.nodes) if i not in parents]

    def __repr__(self) -> str:
        levels = sorted({node.threshold for node in self.nodes}, reverse=True)
        lines = [
            f"{p:7g} %: " + ", ".join(str(n.size) for n in self.nodes if n.threshold == p) for p in levels
        ]
        return "\n".join(
            [f"ClusterTree at distance {self.distance:.3g}, with components of these sizes:", *lines]
        )

    def plot(self, ax: Axes | None = None) -> Axes:
        """Draw the tree, with each component's size."""
        return plots.tree.draw_tree(self, ax)


def cluster_tree(
    b: RankedCloud, slices: Sequence[Slice], distance: float | None, min_size: int | None
) -> ClusterTree:
    least = max(4, len(b.ranking) // 200) if min_size is None else whole("min_size", min_size, 1)
    if distance is None:
        distance = _telling_distance(slices)
    nodes: list[Cluster] = []
    holder = np.full(len(b.points), -1)
    for threshold, s in reversed(list(zip(b.method.thresholds, slices, strict=True))):
        for members in _components(b, s, float(distance), least):
            parent = int(holder[members[0]])
            nodes.append(Cluster(threshold, members, parent if parent >= 0 else None))
            holder[members] = len(nodes) - 1
    return ClusterTree(float(distance), least, nodes)


def _telling_distance(slices: Sequence[Slice]) -> float:
    """Somewhat above the scale at which most of a typical slice holds together."""
    return 1.5 * float(
        np.median([float(np.quantile(s.h0[1:, 1], 0.97)) for s in slices if len(s.h0) > 1] or [0])
    )


def _components(b: RankedCloud, s: Slice, distance: float, least: int) -> list[Integers]:
    """The components of a slice at a distance that have enough rows, largest first."""
    rows = np.sort(s.rows)
    if s.h0[1:, 1].max(initial=0) <= distance:  # the barcode already says that there is one
        return [rows] * (len(rows) >= least)
    labels = calls.clusters(Runner(), b.points[rows], distance)
    sizes = np.bincount(labels)
    large = sizes >= least
    kept = np.flatnonzero(large[labels])
    members = cut(rows[kept[np.argsort(labels[kept], kind="stable")]], sizes[large])
    return sorted(members, key=lambda m: (-len(m), m[0]))
