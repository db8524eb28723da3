"""Views in words."""

import numpy as np

from .._data.projection import Projection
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


def _chief_columns(view: Floats) -> tuple[list[int], bool]:
    """The columns that weigh most in a view, and whether others matter too."""
    weights = (view**2).sum(axis=0)
    order = np.argsort(-weights, kind="stable")
    needed = max(len(view), int(np.searchsorted(np.cumsum(weights[order]), _MOSTLY * weights.sum())) + 1)
    return order[: min(needed, _NAMED)].tolist(), needed > _NAMED


def mixture(axis: Floats, names: tuple[str, ...]) -> str:
    """Such as "0.80 pc1 - 0.60 pc2"."""
    chief, more = _chief_columns(axis[None])
    if len(chief) == 1:
        return f"nearly {'minus ' * bool(axis[chief[0]] < 0)}{names[chief[0]]}"
    terms = " ".join(f"{'-' if axis[j] < 0 else '+'} {abs(axis[j]):.2f} {names[j]}" for j in chief)
    return terms.removeprefix("+ ") + " + others" * more


def name_view(view: Floats | None, names: tuple[str, ...]) -> str:
    """Such as "along jet_latitude". Weights are on the scaled columns."""
    if view is None:
        return "in the full space"
    chief, more = _chief_columns(view)
    if len(view) == 2:
        columns = listed([names[j] for j in sorted(chief)] + ["others"] * more)
        return f"in the plane of {columns}" if len(chief) == 2 else f"in a plane that mixes {columns}"
    if len(chief) == 1:
        return f"{'nearly ' * (column_of(view) is None)}along {names[chief[0]]}"
    return f"along {mixture(view[0], names)}"


def in_own_units(p: Projection, column: int, values: Floats) -> Floats:
    """Values of a column of the points, as they were before it was scaled."""
    return np.asarray(values * p.scale[column] + (p.mean[column] if p.basis is None else 0))


def place_component(c: RegimeComponent, b: Bifiltration) -> str:
    """Its view and, in a single column, where it lies."""
    text = name_view(c.view, b.projection.axes())
    if (column := column_of(c.view)) is None:
        return text
    values, digits = (
        in_own_units(b.projection, column, b.points[c.members, column]),
        1 - int(np.floor(np.log10(b.projection.scale[column]))),
    )
    middle = np.round(np.median(values), digits) + 0.0
    is_mass = np.mean(values == np.median(values)) > 0.8
    return f"{text}, at the point mass {np.median(values):.6g}" if is_mass else f"{text}, near {middle:g}"
