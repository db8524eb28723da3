"""The plot of a cluster tree."""

import numpy as np
from matplotlib.axes import Axes

from .._export.palette import INK
from .._results.tree import ClusterTree
from .style import one_axes


def draw_tree(tree: ClusterTree, given: Axes | None) -> Axes:
    ax, nodes = one_axes(given), tree.nodes
    # A node sits over its largest child, and the other children take columns to the right.
    widths, columns = np.zeros(len(nodes) + 1, int), np.zeros(len(nodes) + 1, int)
    parents = [-1 if node.parent is None else node.parent for node in nodes]
    for i in reversed(range(len(nodes))):
        widths[i] = max(widths[i], 1)
        widths[parents[i]] += widths[i]
    used = np.zeros(len(nodes) + 1, int)
    largest = max((node.size for node in nodes), default=1)
    labelled = len({node.threshold for node in nodes}) <= 25
    for i, (node, parent) in enumerate(zip(nodes, parents, strict=True)):
        columns[i] = columns[parent] + used[parent]
        used[parent] += widths[i]
        if parent >= 0:
            ax.plot(columns[[parent, i]], [nodes[parent].threshold, node.threshold], color="grey", zorder=1)
        ax.scatter(
            columns[i], node.threshold, 15 + 250 * (node.size / largest) ** 0.5 * labelled, INK, zorder=2
        )
        if labelled or i not in parents:
            ax.annotate(
                str(node.size), (columns[i], node.threshold), (12, 0), textcoords="offset points", va="center"
            )
    ax.set(xticks=[], xlim=(-0.5, max(widths[-1], 1)), ylabel="densest rows kept (%)")
    ax.set_title(f"Components at distance {tree.distance:.3g}, with their rows")
    return ax  # type: ignore[no-any-return]
