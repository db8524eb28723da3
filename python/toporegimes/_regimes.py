"""The verdict on a data set, and what can be done with its regimes."""

from __future__ import annotations

import os
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _abi
from ._bifiltration import Bifiltration, restore
from ._job import Arrays, Executor, Runner
from ._samples import samples_like
from ._slice import Component, Loop, cut, read_parts, renumber
from ._types import Floats, Integers

if TYPE_CHECKING:
    import xarray as xr
    from matplotlib.axes import Axes

NULLS = ("phase", "ar1", "gaussian", "paper")


@dataclass(frozen=True)
class Test:
    """The resolved settings of a test."""

    __test__ = False
    null: str
    surrogates: int
    alpha: float
    seed: int

    def struct(self) -> _abi.Test:
        return _abi.Test(NULLS.index(self.null), self.surrogates, self.alpha, self.seed)


@dataclass(frozen=True, eq=False, kw_only=True)
class Evidence:
    threshold: float
    thresholds: tuple[float, float]
    p_value: float
    dip: float


@dataclass(frozen=True, eq=False, repr=False)
class RegimeComponent(Component, Evidence):
    """A significant Component, as it was at the `threshold` where it stood out most.

    `thresholds` is the range over which it is significant, `p_value` holds over all
    thresholds and both degrees, and `dip` is the fall in density across its gap, in
    standard errors. Its `lifespan` is the length of that gap.
    """


@dataclass(frozen=True, eq=False, repr=False)
class RegimeLoop(Loop, Evidence):
    """A significant Loop, with `threshold`, `thresholds`, `p_value` and `dip` likewise."""


@dataclass(frozen=True, eq=False)
class Regimes:
    """Whether the data has regimes, and which. Print it for the verdict.

    Attributes
    ----------
    significant : bool
    components : list of RegimeComponent
        Empty, or every regime: the main one first, then by falling size. They are disjoint.
    loops : list of RegimeLoop
        The independent significant loops, longest-lived first.
    core : ndarray, Series or DataArray
        The number of the component that holds each row or, if there are only
        loops, of the loop whose cycle does. -1 for other rows.
    labels : ndarray, Series or DataArray
        A regime for every row. A row climbs the density, by steps to its densest
        near neighbour, until it reaches a component; with only loops, it takes the
        nearest. -1 for a row with a missing value, and throughout if there are no regimes.
    noise : ndarray of shape (thresholds, 2)
        The lifespan that a component, or a loop, had to exceed.
    bifiltration : Bifiltration
    test
        The resolved `null`, `surrogates`, `alpha` and `seed`.
    """

    components: list[RegimeComponent]
    loops: list[RegimeLoop]
    noise: Floats
    bifiltration: Bifiltration
    test: Test
    _sightings: tuple[Floats, Floats] = field(repr=False)  # every significant bar, as Go lists them
    _core: Integers = field(repr=False)
    _labels: Integers = field(repr=False)

    @property
    def significant(self) -> bool:
        return bool(self.components or self.loops)

    @property
    def count(self) -> int:
        """How many regimes `labels` numbers."""
        return len(self.components or self.loops)

    @property
    def missing(self) -> int:
        """How many rows were left out for a missing value."""
        return self.bifiltration.missing

    @property
    def patterns(self) -> xr.DataArray | None:
        """The EOFs, if `eofs` was given."""
        return self.bifiltration.patterns

    @property
    def core(self) -> Any:
        return self.bifiltration._rows.label(self._core, "core")

    @property
    def labels(self) -> Any:
        return self.bifiltration._rows.label(self._labels, "regime")

    def __repr__(self) -> str:
        from ._report import describe_regimes

        return describe_regimes(self)

    def _repr_html_(self) -> str:
        from ._report import html_verdict

        return html_verdict(self)

    def to_dict(self) -> dict[str, Any]:
        """The verdict and its table, ready for JSON."""
        from ._report import summary

        return summary(self)

    def predict(
        self,
        data: Any,
        *,
        sample_dim: str | None = None,
        member_dim: str | None = None,
        workers: int | None = None,
    ) -> Any:
        """Label new data: after the fitted EOFs and scaling, a row takes the nearest fitted row's label.

        Columns are matched by name, and grid cells by position on the globe. A row
        with a missing value gets -1.
        """
        b = self.bifiltration
        names = b.projection.columns.names() if b.projection.columns.kind == "pandas" else []
        given = samples_like(data, b._rows, names, sample_dim=sample_dim, member_dim=member_dim)
        points = b.projection.apply(given)
        labels, complete = np.full(len(points), -1), ~np.isnan(points).any(axis=1)
        if self.significant and complete.any():
            known, rows = b._complete()
            outside = ((points < known.min(axis=0)) | (points > known.max(axis=0))).any(axis=1)[complete]
            if len(outside) >= 20 and outside.mean() > 0.9:
                raise ValueError(
                    "nearly all the new data lies outside the fitted data; give it the same units, and "
                    "take its anomalies (climate.anomalies) if the fitted data was anomalies"
                )
            with Runner(workers).run("nearest", _abi.matrix(known), _abi.matrix(points[complete])) as job:
                labels[complete] = self._labels[renumber(job.integers("rows"), rows)]
        return given.rows.label(labels, "regime")

    def composite(self, field: Any = None, *, core: bool = False) -> xr.DataArray:
        """Average a field over the rows of each regime, or of its `core` only.

        The field is matched to the rows by its times, and may cover more of them.
        With no field, the result is each regime's mean anomaly in the analysed
        data, rebuilt from the EOFs if there are any.
        """
        from ._composites import composite

        return composite(self, field, self._core if core else self._labels)

    def occurrence(self, by: Any = None) -> xr.DataArray:
        """The share of labelled rows in each regime, overall or in groups.

        `by` is "month", "season", "year", "winter" (the year of its January), a
        coordinate such as "member", or one value a row.
        """
        from ._spells import occurrence

        return occurrence(self._labels, self.bifiltration._rows, self.count, by)

    def residence_times(self) -> xr.Dataset:
        """How long each regime lasts; see `toporegimes.residence_times`."""
        from ._spells import spells

        return spells(self._labels, self.bifiltration._rows, self.count)

    def transitions(self, *, counts: bool = False) -> xr.DataArray:
        """The chance of going from each regime to each in one step; see `toporegimes.transitions`."""
        from ._spells import steps

        return steps(self._labels, self.bifiltration._rows, self.count, counts)

    def stability(
        self,
        *,
        draws: int = 100,
        block: int | None = None,
        seed: int = 0,
        executor: Executor | None = None,
        workers: int | None = None,
        max_memory: int | str | None = None,
        progress: bool | None = None,
    ) -> xr.DataArray:
        """The share of block-bootstrap draws in which each regime recurs above the noise.

        `block` is the rows in a block: by default 90, or a 25th of a short record.
        The other options are those of `find_regimes`.
        """
        from ._stability import stability

        return stability(self, draws, block, seed, executor, Runner(workers, max_memory, progress))

    def plot(self, ax: Axes | None = None) -> Axes:
        """Draw the bifiltration with its noise levels, and ring what is significant."""
        from .plots import bars

        return bars.draw_bifiltration(self.bifiltration, ax, self)

    def plot_regimes(self, ax: Axes | None = None) -> Axes:
        """Draw the cloud with its significant components and loops."""
        from .plots import clouds

        return clouds.draw_regimes(self, ax)

    def plot_composites(
        self, field: Any = None, *, core: bool = False, axes: ArrayLike | None = None
    ) -> NDArray[Any]:
        """Map `composite` for each regime, and return the axes."""
        from .plots import maps

        return maps.composites(self.composite(field, core=core), axes=axes)

    def to_dataset(self) -> xr.Dataset:
        """Return the whole result as plain variables and attributes."""
        from ._storage import to_dataset

        return to_dataset(self.bifiltration, self)

    def to_netcdf(self, path: str | os.PathLike[str]) -> None:
        """Save the result, atomically, for `toporegimes.open` or xarray alone."""
        from ._storage import save

        save(self.to_dataset(), path)

    def to_html(self, path: str | os.PathLike[str], *, field: Any = None, title: str = "Regimes") -> None:
        """Write an explorer: one page that works offline. It maps composites of `field`, or of the EOFs."""
        from ._explorer import write_page

        drawable = field is not None or len(self.bifiltration.projection.columns.dims) <= 2
        write_page(self, path, self.composite(field) if self.significant and drawable else None, title)


def read_regimes(source: Arrays, b: Bifiltration, test: Test, rows: Integers | None) -> Regimes:
    def described(kind: type, degree: int, shapes: list[Any]) -> list[Any]:
        features, at = source.floats("features", degree).reshape(-1, 7).tolist(), b.thresholds
        return [
            kind(
                birth,
                death,
                shape,
                threshold=at[int(i)],
                thresholds=(at[int(j)], at[int(k)]),
                p_value=p,
                dip=dip,
            )
            for (i, birth, death, p, dip, j, k), shape in zip(features, shapes, strict=True)
        ]

    members = cut(renumber(source.integers("members"), rows), source.integers("member_counts"))
    return Regimes(
        described(RegimeComponent, 0, members),
        described(RegimeLoop, 1, read_parts(source, 0, rows)),
        source.floats("levels").reshape(-1, 2),
        b,
        test,
        (source.floats("sightings", 0).reshape(-1, 5), source.floats("sightings", 1).reshape(-1, 5)),
        restore(source.integers("core"), rows, len(b.points), -1),
        restore(source.integers("labels"), rows, len(b.points), -1),
    )
