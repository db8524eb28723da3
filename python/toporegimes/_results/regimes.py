"""The verdict on a data set, and what can be done with its regimes."""

from __future__ import annotations

import os
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import TYPE_CHECKING, Any, Self

import numpy as np

from .. import _export
from .._data.complete import CompleteRows
from .._engine.answers import Verdict
from .._engine.job import Executor, Runner
from .._engine.settings import Test
from .._types import Floats, Integers
from .bifiltration import Bifiltration
from .drawing import Drawing
from .features import RegimeComponent, RegimeLoop, described
from .noise import levels
from .partition import Partition
from .phases import Phases

if TYPE_CHECKING:
    import pandas as pd
    import xarray as xr


@dataclass(frozen=True, eq=False)
class Regimes(Drawing, Phases):
    """Whether the data has regimes, and which. Print it for the verdict.

    It is a Partition, with all of its methods.

    Attributes
    ----------
    significant : bool
    components : list of RegimeComponent
        Empty, or every regime, by falling share. Their cores are disjoint.
    loops : list of RegimeLoop
        The independent significant loops, longest-lived first. `phase` follows each.
    core : ndarray, Series or DataArray
        The number of the component that a row belongs to surely, being above its pass
        or, if there are only loops, of the loop whose cycle holds it. -1 for other rows.
    labels : ndarray, Series or DataArray
        A regime for every row: the peak that it climbs to or, with only loops, the
        nearest. -1 for a row with a missing value, and throughout if there are no regimes.
    gaussian_p : float
        The chance that Gaussian noise would be as lopsided, as hollow, or as heavy or
        light in the tails. NaN for the paper's test.
    sensitivity : float
        The shallowest dip, as a part of the peak density, that this record would show
        about half the time; 1 if it is too short to show any. NaN without views.
    bifiltration : Bifiltration
    test
        The resolved `null`, `surrogates`, `alpha`, `seed` and `views`.
    """

    components: list[RegimeComponent]
    loops: list[RegimeLoop]
    bifiltration: Bifiltration
    test: Test
    found: Verdict = field(repr=False)  # all that Go found, with the caller's row numbers

    @classmethod
    def of(cls, found: Verdict, numbering: CompleteRows, b: Bifiltration, test: Test) -> Self:
        core, labels = (numbering.spread(values, -1) for values in (found.core, found.labels))
        phases = [p.spread(numbering.spread) for p in found.phases]
        found = found.renumbered(numbering.to_callers)._replace(core=core, labels=labels, phases=phases)
        components, loops = described(found.features, phases)
        return cls(
            *(components, loops, b, test, found),
            row_labels=labels,
            layout=b.layout,
            names=tuple(range(len(components or loops))),
            significant=bool(found.features),
            points=b.points,
            projection=b.projection,
            label_axes=found.label_axes,
        )

    def __post_init__(self) -> None:
        super().__post_init__()
        for values in (self.found.core, self.found.levels, *(p.angles for p in self.found.phases)):
            if values is not None:
                values.setflags(write=False)

    @property
    def gaussian_p(self) -> float:
        return self.found.gaussian_p

    @property
    def sensitivity(self) -> float:
        return self.found.sensitivity

    @cached_property
    def noise(self) -> Floats:
        """The lifespan that a component, or a loop, of the full space must exceed, by threshold.

        If the verdict did not need them, the first use runs the method on every surrogate.
        """
        found = levels(self.bifiltration, self.test) if self.found.levels is None else self.found.levels
        found.setflags(write=False)
        return found

    @property
    def candidates(self) -> pd.DataFrame:
        """The regimes and then the near misses, the best first.

        The columns are `kind`; `view`, in words; `share` of the rows; `dip`, in standard
        errors; `depth`, the dip as a part of the density; `p`; `significant`; and `reason`.
        """
        return _export.verdict.candidates(self)

    def near_miss(self, candidate: int) -> Partition:
        """Split the rows at a peak that was not significant, by its row in `candidates`.

        Regime 1 is the peak, and regime 0 all other rows. The result is marked as not significant.
        """
        misses = {i: c for i, c in enumerate(self.found.candidates) if c.rows.size and c.degree == 0}
        if candidate not in misses:
            choice = f"choose from {list(misses)}" if misses else "this result has none"
            raise ValueError(f"candidate {candidate!r} is not a peak that was nearly significant; {choice}")
        miss, labels = misses[candidate], np.where(self.bifiltration.complete.mask, 0, -1)
        labels[miss.rows] = 1
        return Partition(
            row_labels=labels,
            layout=self.layout,
            names=(0, 1),
            significant=False,
            points=self.points,
            projection=self.projection,
            label_axes=miss.view,
            origin=f"from candidate {candidate}, a near miss (p = {miss.p_value:.2g})",
        )

    @property
    def missing(self) -> int:
        """How many rows were left out for a missing value."""
        return self.bifiltration.missing

    @property
    def row_core(self) -> Integers:
        """`core` as a plain array."""
        return self.found.core

    @property
    def core(self) -> Any:
        return self.layout.label(self.row_core, "core")

    def __repr__(self) -> str:
        return _export.verdict.describe(self)

    def _repr_html_(self) -> str:
        return _export.verdict.html(self)

    def to_dict(self) -> dict[str, Any]:
        """The verdict and its table, ready for JSON."""
        return _export.verdict.summary(self)

    def composite(self, field: Any = None, *, core: bool = False) -> Any:
        """As `Partition.composite`, over all the rows of each regime or its `core` only."""
        return Partition.composite(self._cores() if core else self, field)

    def _cores(self) -> Self:
        return replace(self, row_labels=self.found.core)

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
        in_full_space = any(f.view is None for f in self.found.features)
        found = self.found._replace(levels=self.noise) if in_full_space else self.found
        return stability(self.bifiltration, found, draws, block, seed, executor, runner)

    def to_dataset(self) -> xr.Dataset:
        """Return the whole result as plain variables and attributes."""
        return _export.to_dataset(self.bifiltration, self)

    def to_netcdf(self, path: str | os.PathLike[str]) -> None:
        """Save the result, atomically, for `toporegimes.open` or xarray alone."""
        _export.save(self.to_dataset(), path)
