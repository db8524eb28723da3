"""The line, plane or solid in which to draw a cloud.

A frame is one to three axes over the points. The data's own columns are preferred to
mixtures of them, and fewer axes to more.
"""

from collections.abc import Callable, Sequence
from functools import partial
from itertools import combinations

import numpy as np
from scipy.spatial import KDTree

from ..._data.projection import Projection
from ..._engine.answers import Feature
from ..._types import Floats, Integers, join
from ..palette import thin
from ..views import column_of, in_own_units, mixture
from .names import column_labels

# These choose the picture, and never affect the verdict.
_TRIED = 5  # the columns among which pairs are tried
_SAMPLE = 2000  # the rows on which a frame is scored
_APART = 0.9  # regimes show if this part of each one's rows have a neighbour of their own kind
_AS_GOOD = 0.97  # at this part, the nearest columns stand in for the view in which the test found them
_OPEN = 0.4  # a loop shows if its hole keeps this part of its width
_NEARLY = 0.75  # where nothing shows them, columns need only this part of the score of a mixture


def places(frame: Floats, points: Floats, projection: Projection) -> Floats:
    """Points in a frame. An axis that is a column is in that column's own units."""
    return np.column_stack(
        [
            points @ axis if (j := column_of(axis)) is None else in_own_units(projection, j, points[:, j])
            for axis in frame
        ]
    )


def labels(frame: Floats, projection: Projection) -> list[str]:
    columns, scaled = (
        column_labels(projection),
        "standardised" if (projection.scale != 1).any() else "centred",
    )
    return [
        f"{mixture(axis, projection.axes())} ({scaled})" if (j := column_of(axis)) is None else columns[j]
        for axis in frame
    ]


def leading(points: Floats, count: int) -> Floats:
    return np.eye(min(count, points.shape[1]), points.shape[1])


def spanning(axes: Floats) -> Floats:
    """Axes at right angles that span the same space, turned as near to columns as it allows."""
    _, sizes, directions = np.linalg.svd(axes, full_matrices=False)
    left, frame = directions[sizes > 0.1 * sizes[0]], {}
    for _ in range(len(left)):
        column = int(np.argmax((left**2).sum(axis=0)))
        axis = left[:, column] @ left / np.linalg.norm(left[:, column])
        frame[column] = np.where(np.abs(axis) > 1e-9, axis, 0)
        left = left - np.outer(left @ axis, axis)
    return np.array([frame[column] for column in sorted(frame)])


def widened(frame: Floats) -> Floats:
    """A line as a plane, with the column that it uses least, if there is another."""
    if len(frame) > 1 or frame.size == 1:
        return frame
    return np.vstack([frame, np.eye(frame.size)[np.argmin(np.abs(frame[0]))]])


def for_regimes(points: Floats, regimes: Integers, view: Floats | None, *, solid: bool) -> Floats:
    """Where labelled rows lie most apart, given the `view` in which they were labelled."""
    span = np.eye(points.shape[1]) if view is None else spanning(view)
    groups = [np.flatnonzero(regimes == k) for k in np.unique(regimes[regimes >= 0])]
    if len(span) <= 2:
        columns = np.eye(points.shape[1])[np.sort(np.argsort(-(span**2).sum(axis=0))[: len(span)])]
        return columns if groups[1:] and _apartness(points, regimes, columns) >= _AS_GOOD else span
    centres = np.array([points[rows].mean(axis=0) for rows in groups])
    # The rows only choose the axes that the centres leave open.
    spread = np.vstack([centres - centres.mean(axis=0), 1e-4 * points[thin(join(groups), _SAMPLE)]])
    score = partial(_apartness, points, regimes)
    plane = _best(spread @ span.T @ span, 2, score, _APART)
    return plane if score(plane) >= _APART or not solid else _best(spread, 3, score, _APART)


def parts(points: Floats, regimes: Integers, frame: Floats) -> bool:
    return _apartness(points, regimes, frame) >= _APART


def for_loops(points: Floats, loops: Sequence[Feature]) -> Floats:
    """Where the holes of loops are all widest."""
    if points.shape[1] == 2:
        return np.eye(2)
    if all(loop.view is not None for loop in loops):
        return spanning(np.asarray(loops[0].view))
    cycles = points[join([loop.cycles[0] for loop in loops])]
    spread, score = cycles - cycles.mean(axis=0), partial(_openness, points, loops)
    plane = _best(spread, 2, score, _OPEN)
    return plane if score(plane) >= _OPEN else spanning(_principal(spread, 3))


def _principal(spread: Floats, count: int) -> Floats:
    return np.linalg.eigh(spread.T @ spread)[1].T[::-1][:count]


def _best(spread: Floats, count: int, score: Callable[[Floats], float], enough: float) -> Floats:
    """The best choice of columns, unless the principal axes of `spread` score `enough` where those do not."""
    chief = np.sort(np.argsort(-(spread**2).sum(axis=0), kind="stable")[:_TRIED])
    plain = max((np.eye(spread.shape[1])[list(chosen)] for chosen in combinations(chief, count)), key=score)
    mixed = spanning(_principal(spread, count))
    plainly, best = score(plain), score(mixed)
    return plain if plainly >= (enough if best >= enough else _NEARLY * best) else mixed


def _apartness(points: Floats, regimes: Integers, frame: Floats) -> float:
    """For the worst regime, the share of its rows whose nearest neighbour is of the same one."""
    present = np.unique(regimes[regimes >= 0])
    rows = join([thin(np.flatnonzero(regimes == k), _SAMPLE // len(present) + 2) for k in present])
    seen = points[rows] @ frame.T
    nearest = KDTree(seen).query(seen, [min(2, len(rows))])[1][:, 0]
    alike = regimes[rows] == regimes[rows[nearest]]
    return float(min(alike[regimes[rows] == k].mean() for k in present))


def _openness(points: Floats, loops: Sequence[Feature], frame: Floats) -> float:
    """For the worst loop, the width of the gap inside it, as a part of the distance at which it fills."""
    from matplotlib.path import Path

    def width(loop: Feature) -> float:
        cycle, rows = points[loop.cycles[0]] @ frame.T, thin(loop.rows, _SAMPLE)
        grid = np.stack(np.meshgrid(*np.linspace(cycle.min(axis=0), cycle.max(axis=0), 25).T), -1).reshape(
            -1, 2
        )
        inside = grid[Path(cycle).contains_points(grid)]
        strays = len(rows) // 200  # may cross the gap without closing it
        gaps = KDTree(points[rows] @ frame.T).query(inside, [1 + strays])[0]
        return float(2 * gaps.max(initial=0) / loop.death)

    return min(map(width, loops))
