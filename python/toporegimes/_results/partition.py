"""Labels in time, and all that follows from them whichever method gave them."""

from __future__ import annotations

import os
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, TypeVar

import numpy as np
from numpy.typing import ArrayLike, NDArray

from .. import _export, plots
from .._data.layout import Layout
from .._data.projection import Projection
from .._engine import calls
from .._engine.job import Runner
from .._types import Floats, Immutable, Integers

if TYPE_CHECKING:
    import xarray as xr
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure

MOST_REGIMES = 1000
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
    patterns : DataArray, Dataset or None
        The EOFs, if `eofs` was given; a Dataset if they combine several variables.
    """

    row_labels: Integers  # each row's place in `names`, or -1
    layout: Layout
    names: tuple[int, ...] | tuple[str, ...]
    significant: bool | None = None
    points: Floats | None = None  # NaN in a row that was left out
    projection: Projection | None = None  # from the data to `points`
    label_axes: Floats | None = None  # over `points`: the space in which labels were drawn, if not all of it
    origin: str = "from given labels"  # ends the printout's "3 regimes ..."

    @property
    def count(self) -> int:
        return len(self.names)

    @property
    def labels(self) -> Any:
        labels = self.named(self.row_labels)
        labels.setflags(write=False)
        return self.layout.label(labels, "regime")

    @property
    def patterns(self) -> xr.DataArray | xr.Dataset | None:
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

    def intervals(self, level: float = 0.95, *, block: Any = None) -> xr.Dataset:
        """Confidence intervals for each regime's occurrence, residence and persistence.

        Days are not independent, so whole blocks of the record are resampled.

        Parameters
        ----------
        level : float
        block : int, str or one value a row, optional
            The rows in a block, or a grouping as for `occurrence`. By default the
            blocks are members if there are ten, or else seasons or years if there
            are five, or else up to 25 long runs of rows. Forecasts are grouped by start.

        Returns
        -------
        Dataset
            On `regime` and `bound`, which is "low" or "high": `occurrence`;
            `residence`, the mean length of a spell as in `residence_times`; and
            `persistence`, the chance of staying for one more step. The attribute
            `resampled` says what the blocks were.
        """
        from .uncertainty import intervals

        return self._by_name(intervals(self.row_labels, self.layout, self.count, level, block))

    def composite(self, field: Any = None) -> Any:
        """Average a field over the rows of each regime.

        The field is matched to the rows by its times, and may cover more of them.
        With no field, the result is each regime's mean anomaly in the analysed
        data, rebuilt from the EOFs if there are any. The result is a DataArray or,
        for several variables, a Dataset.
        """
        from .composites import anomalies, composite

        if not self.count:
            raise ValueError("there are no regimes to average over; check `significant` first")
        if field is not None:
            return self._by_name(composite(self.row_labels, self.layout, self.count, field))
        if self.points is None or self.projection is None:
            raise ValueError("these regimes have labels but no data of their own; give a field to average")
        return self._by_name(anomalies(self.row_labels, self.count, self.points, self.projection))

    def composite_test(self, field: Any, *, fdr: float = 0.05, block: Any = None) -> xr.Dataset:
        """Test where a field's composite differs from its mean over all the labelled rows.

        Parameters
        ----------
        field
            As for `composite`. Take its anomalies first: a regime that favours one
            month otherwise shows that month's climate.
        fdr : float
            The false discovery rate: the expected share of the marked cells, over
            all the regimes, that are marked by chance.
        block : optional
            What to take as independent; see `intervals`.

        Returns
        -------
        Dataset
            For each regime and cell, the `composite`, its `p_value`, and whether it
            is `significant` at that rate. Several variables are tested one by one, and
            their names go in front: `z_composite`, `z_p_value`, `z_significant`.
        """
        from .composite_test import composite_test

        return self._by_name(composite_test(self.row_labels, self.layout, self.count, field, fdr, block))

    def predict(
        self,
        data: Any,
        *,
        sample_dim: str | None = None,
        member_dim: str | None = None,
        workers: int | None = None,
    ) -> Any:
        """Label new data, after the fitted EOFs and scaling.

        A row takes the label of the nearest fitted row, in the views that show the
        regimes, or after k-means of the nearest centre. Columns are matched by name,
        and grid cells by position on the globe. A row with a missing value gets no regime.
        """
        from .placing import place

        if self.points is None or self.projection is None:
            raise ValueError("these regimes have labels but no data of their own, so they cannot label more")
        dims = {"sample_dim": sample_dim, "member_dim": member_dim}
        rows, points = place(data, self.projection, self.layout, self.points, **dims)
        places, complete = np.full(len(points), -1), ~np.isnan(points).any(axis=1)
        if self.count and complete.any():
            landmarks, known = self._landmarks(self.points)
            if self.label_axes is not None:  # unlike BLAS, einsum treats every row alike
                landmarks, points = (np.einsum("ij,kj->ik", x, self.label_axes) for x in (landmarks, points))
            places[complete] = known[calls.nearest(Runner(workers), landmarks, points[complete])]
        return rows.label(self.named(places), "regime")

    def _landmarks(self, points: Floats) -> tuple[Floats, Integers]:
        """The points whose labels new rows take, and those labels."""
        fitted = ~np.isnan(points).any(axis=1)
        return points[fitted], self.row_labels[fitted]

    def plot_regimes(self, ax: Axes | None = None) -> Axes:
        """Draw the evidence: the density in the view where the regimes show best, in the data's units.

        With no regimes, it is the view of the best near miss. Where loops and components
        show in different views, a new figure has both, and given axes have the components.
        """
        return plots.regimes.draw_evidence(self, ax)

    def plot_timeline(self, ax: Axes | None = None) -> Axes:
        """Draw the regime of each time, with a line for each season or year."""
        return plots.regimes.draw_timeline(self, ax)

    def plot_occurrence(self, ax: Axes | None = None) -> Axes:
        """Draw each regime's share of each year, with 95 % intervals."""
        return plots.regimes.draw_occurrence(self, ax)

    def plot_transitions(self, ax: Axes | None = None) -> Axes:
        """Draw the matrix of `transitions`."""
        return plots.regimes.draw_transitions(self, ax)

    def plot_composites(
        self, field: Any = None, *, fdr: float | None = None, axes: ArrayLike | None = None
    ) -> NDArray[Any]:
        """Draw `composite` and return the axes. With `fdr`, stipple what `composite_test` marks."""
        means = _export.sheet.regime_means(self, field, fdr)
        return plots.composites(means.values, marked=means.marked, axes=axes)

    def plot_summary(self, field: Any = None, *, fdr: float | None = None) -> Figure:
        """Draw the evidence, composites, timeline and transitions on one sheet, and return its figure.

        `field` and `fdr` are as for `plot_composites`.
        """
        return plots.summary.draw_summary(self, _export.sheet.telling_means(self, field, fdr))

    def to_html(
        self,
        path: str | os.PathLike[str],
        *,
        field: Any = None,
        fdr: float | None = None,
        title: str = "Regimes",
    ) -> None:
        """Write an explorer: the panels of `plot_summary`, linked, in one page that works offline."""
        means = _export.sheet.telling_means(self, field, fdr)
        _export.explorer.write_page(self, path, means.values, title, means.marked)

    def to_dict(self) -> dict[str, Any]:
        """The printed table, ready for JSON."""
        return _export.partitions.summary(self)

    def to_dataset(self) -> xr.Dataset:
        """Return the whole result as plain variables and attributes."""
        return _export.partition_dataset(self)

    def to_netcdf(self, path: str | os.PathLike[str]) -> None:
        """Save the result, atomically, for `toporegimes.open` or xarray alone."""
        _export.save(self.to_dataset(), path)

    def _by_name(self, table: Labelled) -> Labelled:
        names = self.named(np.arange(self.count))
        return table.assign_coords({dim: names for dim in ("regime", "next") if dim in table.dims})
