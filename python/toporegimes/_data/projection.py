"""How rows are taken to the coordinates in which distances are measured."""

from __future__ import annotations

from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import NDArray

from .._types import Floats, Immutable
from .layout import Layout
from .samples import Samples

if TYPE_CHECKING:
    import xarray as xr


@dataclass(frozen=True, eq=False)
class Projection(Immutable):
    """``points = ((rows[:, kept] - mean) * weights) @ basis.T / scale``; no basis is the identity."""

    columns: Layout
    kept: NDArray[np.bool_]  # the columns that are analysed
    mean: Floats
    weights: Floats
    basis: Floats | None
    scale: Floats

    def apply(self, given: Samples, *, convert: bool = True) -> Floats:
        """Project rows, in the fitted units if `convert`. One with a missing value comes out as NaN."""
        rows = given.matrix()[:, self.match(given.columns)[self.kept]]
        centred = (rows * self.factors(given.columns) if convert else rows) - self.mean
        if self.basis is not None:
            centred = centred @ (self.basis * self.weights).T
        return np.asarray(centred / self.scale)

    def match(self, columns: Layout) -> NDArray[np.intp]:
        """Where each fitted column is among new ones: by their labels, if both have them."""
        same_axes = columns.kind == self.columns.kind == "xarray" and set(columns.dims) == set(
            self.columns.dims
        )
        if columns is not self.columns and (same_axes or (self.columns.coords and columns.coords)):
            from .matching import places

            return places(columns, self.columns)
        if columns.size != self.columns.size:
            raise ValueError(f"the new data has {columns.size} columns, but {self.columns.size} were fitted")
        return np.arange(columns.size)

    def factors(self, columns: Layout) -> Floats:
        """What takes new columns to the units of each kept one."""
        if "numpy" in (columns.kind, self.columns.kind):
            return np.ones(len(self.mean))
        from .matching import factors

        return factors(columns, self.columns, self.match(columns))[self.kept]

    def left_out(self) -> list[str]:
        """A clause for each thing that the reader left out, and one for the columns that are not kept."""
        clauses = [clause for clause in self.columns.attrs.get("left_out", "").split("; ") if clause]
        if self.kept.all():
            return clauses
        return [*clauses, f"{self.columns.describe(~self.kept)} (often or always missing)"]

    def unflatten(self, rows: Floats, lead: str) -> xr.DataArray:
        """Put values for the kept columns back on the input's grid, with NaN where it was masked."""
        return self.columns.array(self.spread(rows), lead=(lead,))

    def spread(self, values: Floats) -> Floats:
        """Spread the last axis, of kept columns, over all the columns."""
        full = np.full((*values.shape[:-1], self.columns.size), np.nan)
        full[..., self.kept] = values
        return full

    def patterns(self) -> xr.DataArray | None:
        if self.basis is None:
            return None
        modes = np.arange(1, len(self.basis) + 1)
        return self.unflatten(self.basis, "mode").assign_coords(mode=modes).rename("patterns")

    def anomalies(self, points: Floats, lead: str) -> xr.DataArray:
        """The departures from the mean, in the input's units, that points stand for."""
        rows = points * self.scale
        if self.basis is not None:
            rows = (
                rows @ self.basis / np.where(self.weights > 1e-3, self.weights, np.nan)
            )  # a pole has no area
        return self.unflatten(rows, lead)

    def axes(self) -> tuple[str, ...]:
        """The names of the projected coordinates."""
        if self.basis is not None:
            return tuple(f"PC {i + 1}" for i in range(len(self.basis)))
        return tuple(np.array(self.columns.names(), object)[self.kept])
