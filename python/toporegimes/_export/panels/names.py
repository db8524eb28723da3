"""What panels call regimes and columns."""

from fractions import Fraction
from typing import Any

import numpy as np

from ..._data.axes import find, pressures
from ..._data.layout import Layout
from ..._data.projection import Projection
from ..._results.partition import Partition
from ..._results.regimes import Regimes
from ..._types import Floats
from ..palette import colour


def percent(share: float) -> str:
    return "<1%" if 0 < share < 0.005 else f"{share:.0%}"


def regime_name(name: Any) -> str:
    return name if isinstance(name, str) else f"regime {name}"


def phase_name(radians: float) -> str:
    """Such as "3π/4"."""
    part = Fraction(radians / np.pi).limit_denominator(1000)
    above = {0: "0", 1: "π"}.get(part.numerator, f"{part.numerator}π")
    return above if part.denominator == 1 else f"{above}/{part.denominator}"


def shares(p: Partition) -> Floats:
    sizes = np.bincount(p.row_labels + 1, minlength=p.count + 1)[1:]
    return np.asarray(sizes / max(sizes.sum(), 1))


def with_shares(p: Partition) -> list[str]:
    return [f"{regime_name(name)} ({percent(share)})" for name, share in zip(p.names, shares(p), strict=True)]


def loop_colour(r: Regimes, loop: int) -> str:
    """Loops are the regimes if there are no components, and otherwise take the colours after theirs."""
    return colour(len(r.components) + loop)


def with_units(name: Any, units: Any) -> str:
    return f"{name} ({units})" if units else str(name)


def column_labels(p: Projection) -> list[str]:
    """Each coordinate of the points, with its units."""
    if p.basis is not None:
        return list(p.axes())
    columns, names = p.columns, list(p.axes())
    if len(columns.dims) == 1 and find(grid := columns.array(np.zeros(columns.size)), "level") in grid.dims:
        levels = pressures(grid[columns.dims[0]])[p.kept]
        names = [f"{columns.attrs.get('name', 'value')} at {level:g} hPa" for level in levels]
    elif columns.size == 1 and columns.ticks is None:
        names = [columns.attrs.get("name", names[0])]
    units = np.concatenate([_units(part) for part in columns.parts.values() or [columns]])
    return list(map(with_units, names, units[p.kept]))


def _units(columns: Layout) -> Any:
    own = columns.coords.get("units")
    units = own.values if own is not None and own.size == columns.size else columns.attrs.get("units", "")
    return np.broadcast_to(np.array(units, object), columns.size)
