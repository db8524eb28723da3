"""How rows are taken to the coordinates in which distances are measured."""

from __future__ import annotations

from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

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
        places = self.match(given.columns)[self.kept]
        factors = self.factors(given.columns) if convert else np.ones(len(places))
        if self.basis is None:
            return np.asarray((given.matrix()[:, places] * factors - self.mean) / self.scale)
        mean, loadings = self.mean / factors, (self.basis * self.weights * factors).T

        def project(slab: Any, _: Any, columns: Any) -> tuple[Floats, None]:
            within = np.full(given.columns.size, -1)
            within[columns] = np.arange(slab.shape[1])
            here = slice(None) if slab.shape[1] == len(within) else within[places] >= 0
            return (slab.take(within[places][here], axis=1) - mean[here]) @ loadings[here], None

        return np.asarray(given.slabs().fold(project)[0] / self.scale)

    def match(self, columns: Layout) -> NDArray[np.intp]:
        """Where each fitted column is among new ones: by their labels, if both have them."""
        return np.concatenate(
            [start + _places(new, own) for start, new, own in _pairs(columns, self.columns)]
        )

    def factors(self, columns: Layout) -> Floats:
        """What takes new columns to the units of each kept one."""
        if "numpy" in (columns.kind, self.columns.kind):
            return np.ones(len(self.mean))
        from .matching import factors

        each = [factors(new, own, _places(new, own)) for _, new, own in _pairs(columns, self.columns)]
        return np.concatenate(each)[self.kept]

    def left_out(self) -> list[str]:
        """A clause for each thing that the reader left out, and one for the columns that are not kept."""
        clauses = [clause for clause in self.columns.attrs.get("left_out", "").split("; ") if clause]
        if self.kept.all():
            return clauses
        return [*clauses, f"{self.columns.describe(~self.kept)} (often or always missing)"]

    def spread(self, values: Floats) -> Floats:
        """Spread the last axis, of kept columns, over all the columns."""
        full = np.full((*values.shape[:-1], self.columns.size), np.nan)
        full[..., self.kept] = values
        return full

    def patterns(self) -> xr.DataArray | xr.Dataset | None:
        if self.basis is None:
            return None
        modes = np.arange(1, len(self.basis) + 1)
        return self.columns.maps(self.spread(self.basis), "patterns", "mode").assign_coords(mode=modes)

    def departures(self, points: Floats) -> Floats:
        """The departures from the mean that points stand for, in every column of the input and in its units."""
        if self.basis is None:
            return self.spread(points * self.scale)
        weights = self.spread(self.weights)
        for span in self.columns.spans():
            own = weights[span]
            own[own <= 1e-3 * np.nanmax(own)] = np.nan  # a pole has no area
        return self.spread(points * self.scale @ self.basis) / weights

    def axes(self) -> tuple[str, ...]:
        """The names of the projected coordinates."""
        if self.basis is not None:
            return tuple(f"PC {i + 1}" for i in range(len(self.basis)))
        return tuple(np.array(self.columns.names(), object)[self.kept])


def _pairs(new: Layout, fitted: Layout) -> list[tuple[int, Layout, Layout]]:
    """For each fitted variable: where its like starts among the new columns, that one's layout, and its own."""
    offered = {name: (span.start, part) for name, part, span in new.variables()}
    if new.kind == "numpy" or not (offered or fitted.parts):
        return [(0, new, fitted)]
    if not fitted.parts:
        fields = [name for name, part in new.parts.items() if part.dims]
        name = fields[0] if len(fields) == 1 else fitted.attrs.get("name")
        if name not in offered:
            raise ValueError(
                f"the new data has several variables, {', '.join(offered)}; select the fitted one"
            )
        return [(*offered[name], fitted)]
    if lacking := [name for name in fitted.parts if name not in (offered or [new.attrs.get("name")])]:
        raise ValueError(
            f"the new data lacks {', '.join(lacking)}; give a Dataset of {', '.join(fitted.parts)}"
        )
    return [(*offered[name], own) for name, own in fitted.parts.items()]


def _places(new: Layout, fitted: Layout) -> NDArray[np.intp]:
    same_axes = new.kind == fitted.kind == "xarray" and set(new.dims) == set(fitted.dims)
    if new is not fitted and (same_axes or (fitted.coords and new.coords)):
        from .matching import places

        return places(new, fitted)
    if new.size != fitted.size:
        raise ValueError(f"the new data has {new.size} columns, but {fitted.size} were fitted")
    return np.arange(new.size)
