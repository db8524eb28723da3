"""The ways of ranking rows. Every one gives a value a row, larger for denser."""

from collections.abc import Callable
from dataclasses import dataclass
from numbers import Real
from typing import Any, Literal

from .._types import Floats, whole


@dataclass(frozen=True)
class KDE:
    """Rank by a Gaussian kernel density with the data's full covariance, as SciPy does.

    Parameters
    ----------
    bandwidth : "scott", "silverman" or float
        The rule, or the factor by which the kernel is narrower than the data.
    exact : bool
        Always sum over all pairs. Otherwise more than 30,000 rows of up to three
        columns, or 40,000 of four, are summed on a grid, to a relative 1e-3.
    """

    bandwidth: Literal["scott", "silverman"] | float = "scott"
    exact: bool = False

    def __post_init__(self) -> None:
        if isinstance(self.bandwidth, Real) and float(self.bandwidth) > 0:
            object.__setattr__(self, "bandwidth", float(self.bandwidth))
        elif self.bandwidth not in ("scott", "silverman"):
            raise ValueError(
                f"bandwidth is {self.bandwidth!r}; give 'scott', 'silverman' or a positive number"
            )


@dataclass(frozen=True)
class Bins:
    """Rank by the count in a row's cell, with `bins` equal cells an axis.

    The axes are the columns or, beyond three, the three leading EOFs. Ties go by
    distance to measure with k = 20.
    """

    bins: int = 160

    def __post_init__(self) -> None:
        object.__setattr__(self, "bins", whole("bins", self.bins, 2))


@dataclass(frozen=True)
class DTM:
    """Rank by distance to measure, whose negative is reported as the density.

    That is the root mean square distance to the `k` nearest rows, the row itself included.
    """

    k: int = 100

    def __post_init__(self) -> None:
        object.__setattr__(self, "k", whole("k", self.k, 2))


@dataclass(frozen=True)
class Speed:
    """Rank slow rows first, reporting minus the speed as the density.

    A row's speed is the mean length of its steps from the time before and to the
    time after, leaving out any across a gap.
    """


Ranking = KDE | Bins | DTM | Speed
Density = Ranking | Callable[[Floats], Any] | Floats
NAMES: dict[str, type[Ranking]] = {"kde": KDE, "bins": Bins, "dtm": DTM, "speed": Speed}
GIVEN = len(NAMES)


def by_name(name: str) -> Ranking:
    if name.lower() not in NAMES:
        raise ValueError(f"density is {name!r}; choose from {', '.join(NAMES)}, or give a function or values")
    return NAMES[name.lower()]()


def abi_fields(density: Density) -> dict[str, Any]:
    """The fields of tr_method that select a ranking."""
    fields: dict[str, Any] = {}
    if isinstance(density, KDE):
        fields = {"silverman": density.bandwidth == "silverman", "exact": bool(density.exact)}
        fields["bandwidth"] = 0 if isinstance(density.bandwidth, str) else density.bandwidth
    elif isinstance(density, Bins | DTM):
        fields = {"bins": density.bins} if isinstance(density, Bins) else {"neighbours": density.k}
    kinds = (i for i, kind in enumerate(NAMES.values()) if isinstance(density, kind))
    return fields | {"density": next(kinds, GIVEN)}


def describe(density: Density) -> str:
    return repr(density) if isinstance(density, Ranking) else "a ranking of your own"
