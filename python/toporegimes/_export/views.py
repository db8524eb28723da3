"""Views in words."""

from typing import Any

import numpy as np

from .._results.bifiltration import Bifiltration
from .._results.features import RegimeComponent
from .._types import Floats

_NAMED = 3  # the most columns by which a view is named
_MOSTLY = 0.95  # the part of its squared weights that they must hold for the rest to go unsaid


def listed(words: list[str]) -> str:
    return " and ".join(filter(None, [", ".join(words[:-1]), words[-1]]))


def column_of(view: Floats | None) -> int | None:
    """The column, if the view is just that."""
    return int(np.flatnonzero(view)[0]) if view is not None and np.count_nonzero(view) == 1 else None


def name_view(view: Floats | None, names: tuple[str, ...]) -> str:
    """Such as "along jet_latitude". Weights are on the scaled columns."""
    if view is None:
        return "in the full space"
    weights = (view**2).sum(axis=0)
    order = np.argsort(-weights, kind="stable")
    needed = max(len(view), int(np.searchsorted(np.cumsum(weights[order]), _MOSTLY * weights.sum())) + 1)
    chief, more = order[: min(needed, _NAMED)], needed > _NAMED
    if len(view) == 2:
        columns = [names[j] for j in sorted(chief)]
        return (
            f"in the plane of {listed(columns)}"
            if needed == 2
            else f"in a plane that mixes {listed(columns + ['others'] * more)}"
        )
    if needed == 1:
        return (
            f"along {names[chief[0]]}" if column_of(view) is not None else f"nearly along {names[chief[0]]}"
        )
    terms = " ".join(f"{'-' if view[0, j] < 0 else '+'} {abs(view[0, j]):.2f} {names[j]}" for j in chief)
    return f"along {terms.removeprefix('+ ')}{' + ...' * more}"


def in_own_units(b: Bifiltration, column: int, rows: Any) -> Floats:
    """Some rows of a column of the points, before it was scaled."""
    p = b.projection
    return np.asarray(b.points[rows, column] * p.scale[column] + (p.mean[column] if p.basis is None else 0))


def place_component(c: RegimeComponent, b: Bifiltration) -> str:
    """Its view and, in a single column, where it lies."""
    text = name_view(c.view, b.projection.axes())
    if (column := column_of(c.view)) is None:
        return text
    values, digits = (
        in_own_units(b, column, c.members),
        1 - int(np.floor(np.log10(b.projection.scale[column]))),
    )
    middle = np.round(np.median(values), digits) + 0.0
    is_mass = np.mean(values == np.median(values)) > 0.8
    return f"{text}, at the point mass {np.median(values):.6g}" if is_mass else f"{text}, near {middle:g}"
