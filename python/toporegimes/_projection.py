"""How rows are taken to the coordinates in which distances are measured."""

from __future__ import annotations

from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from ._layout import Layout
from ._samples import Samples
from ._types import Floats

if TYPE_CHECKING:
    import xarray as xr


@dataclass(frozen=True, eq=False)
class Projection:
    """``points = ((rows[:, kept] - mean) * weights) @ basis.T / scale``; no basis is the identity."""

    columns: Layout
    kept: NDArray[np.bool_]  # the columns that are not always missing
    mean: Floats
    weights: Floats
    basis: Floats | None
    scale: Floats

    def apply(self, given: Samples) -> Floats:
        """Project rows. One with a missing value comes out as NaN."""
        centred = given.matrix()[:, self.match(given.columns)[self.kept]] - self.mean
        if self.basis is not None:
            centred = centred @ (self.basis * self.weights).T
        return np.asarray(centred / self.scale)

    def match(self, columns: Layout) -> NDArray[np.intp]:
        """Where each fitted column is among new ones: by their labels, if both have them."""
        if columns is self.columns or not (self.columns.coords and columns.coords):
            if columns.size != self.columns.size:
                raise ValueError(
                    f"the new data has {columns.size} columns, but {self.columns.size} were fitted"
                )
            return np.arange(columns.size)
        from .climate._grid import align

        places = align(columns.array(np.arange(columns.size)), self.columns.array(self.kept))
        return places.values.ravel()

    def unflatten(self, rows: Floats, lead: str) -> xr.DataArray:
        """Put values for the kept columns back on the input's grid, with NaN where it was masked."""
        full = np.full((len(rows), self.columns.size), np.nan)
        full[:, self.kept] = rows
        return self.columns.array(full, lead=(lead,))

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


def complete_part(values: Any) -> tuple[NDArray[np.bool_], NDArray[np.bool_]]:
    """The rows and columns that are analysed: the policy for missing data.

    Columns that are always missing are dropped, and then rows with a missing value.
    """
    missing = np.isnan(values)
    absent, counts = missing.all(axis=0), missing.sum(axis=1)
    if hasattr(values, "dask"):
        import dask

        absent, counts = dask.compute(absent, counts)  # in one pass
    complete = counts == absent.sum()
    if absent.all() or not complete.any():
        raise ValueError(
            "every row has a missing value; drop the columns or cells that are often missing "
            "(for a field, choose a level or sector above the ground), or fill them"
        )
    return complete, ~absent
