"""The verdict on a data set, and what can be done with its regimes."""

from __future__ import annotations

import os
from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING, Any, Self

from numpy.typing import NDArray

from .. import _export, plots
from .._data.complete import CompleteRows
from .._engine.answers import Sighting, Verdict
from .._engine.job import Executor, Runner
from .._engine.settings import Test
from .._types import Floats, Integers
from .bifiltration import Bifiltration
from .partition import Partition
from .prediction import predict
from .slice import Component, Loop

if TYPE_CHECKING:
    import xarray as xr
    from matplotlib.axes import Axes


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
class Regimes(Partition):
    """Whether the data has regimes, and which. Print it for the verdict.

    It is a Partition, with all of its methods.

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
    sightings: list[list[Sighting]] = field(repr=False)  # every significant bar, by degree
    row_core: Integers = field(repr=False)  # `core` as a plain array

    @classmethod
    def of(cls, found: Verdict, numbering: CompleteRows, b: Bifiltration, test: Test) -> Self:
        def described(kind: type, degree: int, shapes: list[Any]) -> list[Any]:
            at = b.thresholds
            return [
                kind(birth, death, shape, threshold=at[i], thresholds=(at[j], at[k]), p_value=p, dip=dip)
                for ((i, birth, death, p, dip), j, k), shape in zip(
                    found.features[degree], shapes, strict=True
                )
            ]

        components = described(RegimeComponent, 0, numbering.to_callers(found.members))
        loops = described(RegimeLoop, 1, numbering.to_callers(found.loops))
        core, labels = (numbering.spread(values, -1) for values in (found.core, found.labels))
        return cls(
            *(components, loops, found.levels, b, test, found.sightings, core),
            row_labels=labels,
            layout=b.layout,
            names=tuple(range(len(components or loops))),
            significant=bool(components or loops),
            points=b.points,
            projection=b.projection,
        )

    def unwrap(self) -> Verdict:
        """The inverse of `of`, but with the rows still numbered as the caller's."""
        place = self.bifiltration.thresholds.index

        def feature(f: RegimeComponent | RegimeLoop) -> tuple[Sighting, int, int]:
            first, last = map(place, f.thresholds)
            return Sighting(place(f.threshold), f.birth, f.death, f.p_value, f.dip), first, last

        features = [[feature(c) for c in self.components], [feature(loop) for loop in self.loops]]
        rows = [c.members for c in self.components], [loop.parts for loop in self.loops]
        return Verdict(self.noise, self.sightings, features, *rows, self.row_core, self.row_labels)

    @property
    def missing(self) -> int:
        """How many rows were left out for a missing value."""
        return self.bifiltration.missing

    @property
    def core(self) -> Any:
        return self.layout.label(self.row_core, "core")

    def __repr__(self) -> str:
        return _export.report.describe_regimes(self)

    def _repr_html_(self) -> str:
        return _export.report.html_verdict(self)

    def to_dict(self) -> dict[str, Any]:
        """The verdict and its table, ready for JSON."""
        return _export.report.summary(self)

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
        dims = {"sample_dim": sample_dim, "member_dim": member_dim}
        return predict(self.bifiltration, self.row_labels, data, Runner(workers), **dims)

    def composite(self, field: Any = None, *, core: bool = False) -> xr.DataArray:
        """As `Partition.composite`, over all the rows of each regime or its `core` only."""
        return Partition.composite(self._cores() if core else self, field)

    def _cores(self) -> Self:
        return replace(self, row_labels=self.row_core)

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
        from .stability import stability

        runner = Runner(workers, max_memory, progress)
        return stability(self.bifiltration, self.unwrap(), draws, block, seed, executor, runner)

    def plot(self, ax: Axes | None = None) -> Axes:
        """Draw the bifiltration with its noise levels, and ring what is significant."""
        return plots.bars.draw_bifiltration(self.bifiltration, ax, self)

    def plot_regimes(self, ax: Axes | None = None) -> Axes:
        """Draw the cloud with its significant components and loops."""
        return plots.clouds.draw_regimes(self, ax)

    def plot_composites(self, field: Any = None, *, core: bool = False, **options: Any) -> NDArray[Any]:
        """As `Partition.plot_composites`, over all the rows of each regime or its `core` only."""
        return Partition.plot_composites(self._cores() if core else self, field, **options)

    def to_dataset(self) -> xr.Dataset:
        """Return the whole result as plain variables and attributes."""
        return _export.to_dataset(self.bifiltration, self)

    def to_netcdf(self, path: str | os.PathLike[str]) -> None:
        """Save the result, atomically, for `toporegimes.open` or xarray alone."""
        _export.save(self.to_dataset(), path)

    def to_html(self, path: str | os.PathLike[str], *, field: Any = None, title: str = "Regimes") -> None:
        """Write an explorer: one page that works offline. It maps composites of `field`, or of the EOFs."""
        drawable = field is not None or len(self.bifiltration.projection.columns.dims) <= 2
        _export.explorer.write_page(
            self, path, self.composite(field) if self.significant and drawable else None, title
        )
