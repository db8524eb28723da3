"""A row of panels of a composite, whose first dimension is regimes or phases."""

from dataclasses import dataclass
from typing import Any

import xarray as xr

from ..palette import colour, phase_colours
from .globe import Chart
from .marks import Axis, Mark, Panel
from .names import percent, phase_name

# Coordinates that a composite may carry for its panels.
MARKED = "_marked"  # whether each value is significant
SHARE = "_share"  # each regime's, where its `rows` are only some of them
SPREAD = "_spread"  # each column's standard deviation


@dataclass(frozen=True)
class Row:
    """Panels that share a scale, and the projection if they are maps."""

    panels: list[Panel]
    title: str = ""
    caption: str = ""
    chart: Chart | None = None
    shape: float = 0.8  # a panel's height over its width


def is_numeric(coordinate: xr.DataArray) -> bool:
    return coordinate.dtype.kind in "iuf"


def tick_name(dim: Any, value: Any) -> str:
    return value if isinstance(value, str) else f"{dim} {value}"


def groups(means: xr.DataArray) -> tuple[list[str], list[str]]:
    """The name and colour of each regime or phase."""
    lead = means[means.dims[0]]
    if lead.name == "phase" and is_numeric(lead):
        return list(map(phase_name, lead.values)), list(phase_colours(lead.size))
    return list(map(str, lead.values)), list(map(colour, range(lead.size)))


def headed(
    means: xr.DataArray, axes: tuple[Axis, ...], marks: list[list[Mark]], **shared: Any
) -> list[Panel]:
    """A panel for each regime, under its name and share."""
    lead, (names, colours) = means.dims[0], groups(means)
    titles = [f"{lead} {name}" for name in names] if is_numeric(means[lead]) else names
    if "rows" in means.coords:
        shares = means.coords.get(SHARE, means["rows"] / max(int(means["rows"].sum()), 1))
        titles = [f"{title} ({percent(share)})" for title, share in zip(titles, shares.values, strict=True)]
    return [
        Panel(title, axes, own, colour=shade, **shared)
        for title, own, shade in zip(titles, marks, colours, strict=True)
    ]
