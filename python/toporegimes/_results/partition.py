"""Labels in time, and all that follows from them whichever method gave them."""

from __future__ import annotations

from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, TypeVar

import numpy as np
from numpy.typing import ArrayLike, NDArray

from .. import _export, plots
from .._data.layout import Layout
from .._data.projection import Projection
from .._types import Floats, Immutable, Integers

if TYPE_CHECKING:
    import xarray as xr

Labelled = TypeVar("Labelled", "xr.DataArray", "xr.Dataset")


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class Partition(Immutable):
    """A regime for each time. `find_regimes`, `kmeans` and `partition` each return one.

    Nothing is counted across a gap, a row with no regime or a member boundary.

    Attributes
    ----------
    labels : ndarray, Series or DataArray
        Each row's regime, as one of `names`. A row with none has -1, or "" among words.
    names : tuple of int or of str
        What the regimes are called, in order: the `regime` coordinate of every result.
    count : int
    significant : bool or None
        Whether the regimes passed the test of `find_regimes`; None if they did not take it.
    points : ndarray of shape (n, d), or None
        The coordinates in which the regimes were found; None if only labels were given.
    patterns : DataArray or None
        The EOFs, if `eofs` was given.
    """

    row_labels: Integers  # each row's place in `names`, or -1
    layout: Layout
    names: tuple[int, ...] | tuple[str, ...]
    significant: bool | None = None
    points: Floats | None = None  # NaN in a row that was left out
    projection: Projection | None = None  # from the data to `points`
    origin: str = "from given labels"  # ends the printout's "3 regimes ..."

    @property
    def count(self) -> int:
        return len(self.names)

    @property
    def labels(self) -> Any:
        return self.layout.label(self.named(self.row_labels), "regime")

    @property
    def patterns(self) -> xr.DataArray | None:
        return self.projection.patterns() if self.projection else None

    def named(self, places: Integers) -> NDArray[Any]:
        """Turn places in `names`, or -1, into labels."""
        words = any(isinstance(name, str) for name in self.names)
        return np.array([*self.names, "" if words else -1])[places]

    def __repr__(self) -> str:
        return _export.partitions.describe(self)

    def occurrence(self, by: Any = None) -> xr.DataArray:
        """The share of labelled rows in each regime, overall or in groups.

        `by` is "month", "season", "year", "winter" (the year of its January), a
        coordinate such as "member", or one value a row.
        """
        from .spells import occurrence

        return self._by_name(occurrence(self.row_labels, self.layout, self.count, by))

    def residence_times(self) -> xr.Dataset:
        """How long each regime lasts; see `toporegimes.residence_times`."""
        from .spells import spells

        found = spells(self.row_labels, self.layout, self.count)
        return self._by_name(found.assign(label=("spell", self.named(found["label"].values))))

    def transitions(self, *, counts: bool = False) -> xr.DataArray:
        """The chance of going from each regime to each in one step; see `toporegimes.transitions`."""
        from .spells import steps

        return self._by_name(steps(self.row_labels, self.layout, self.count, counts))

    def composite(self, field: Any = None) -> xr.DataArray:
        """Average a field over the rows of each regime.

        The field is matched to the rows by its times, and may cover more of them.
        With no field, the result is each regime's mean anomaly in the analysed
        data, rebuilt from the EOFs if there are any.
        """
        from .composites import anomalies, composite

        if not self.count:
            raise ValueError("there are no regimes to average over; check `significant` first")
        if field is not None:
            return self._by_name(composite(self.row_labels, self.layout, self.count, field))
        if self.points is None or self.projection is None:
            raise ValueError("these regimes have labels but no data of their own; give a field to average")
        return self._by_name(anomalies(self.row_labels, self.count, self.points, self.projection))

    def plot_composites(self, field: Any = None, *, axes: ArrayLike | None = None) -> NDArray[Any]:
        """Map `composite` for each regime, and return the axes."""
        return plots.composites(self.composite(field), axes=axes)

    def _by_name(self, table: Labelled) -> Labelled:
        names = self.named(np.arange(self.count))
        return table.assign_coords({dim: names for dim in ("regime", "next") if dim in table.dims})
