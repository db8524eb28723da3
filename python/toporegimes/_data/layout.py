"""The labels of an input's rows or columns, kept so that results can carry them."""

from __future__ import annotations

import itertools
import math
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any, Literal

import numpy as np
from numpy.typing import NDArray

from .._types import Floats, Integers

if TYPE_CHECKING:
    import xarray as xr

MEMBER_NAMES = ("member", "member_id", "number", "realization", "realisation", "ensemble", "ens", "run")
_LISTED = 15  # more columns than this are only counted


@dataclass(frozen=True, eq=False)
class Layout:
    """Named dimensions, flattened in order. Rows have (time,), (member, time) or (member, start, lead).

    Time passes along the last one, and every combination of the others is a run of its own.
    """

    dims: tuple[str, ...]
    shape: tuple[int, ...]
    kind: Literal["numpy", "pandas", "xarray"] = "numpy"
    coords: dict[str, xr.Variable] = field(default_factory=dict)
    index: Any = None  # the pandas index itself, which coords cannot always reproduce
    attrs: dict[str, Any] = field(default_factory=dict)  # of columns: name, units, level, left_out
    parts: dict[str, Layout] = field(default_factory=dict)  # of columns: several variables, side by side

    @classmethod
    def joining(cls, parts: dict[str, Layout], attrs: dict[str, Any]) -> Layout:
        return cls(
            ("column",), (sum(part.size for part in parts.values()),), "xarray", attrs=attrs, parts=parts
        )

    @classmethod
    def of(cls, array: xr.DataArray, dims: list[str]) -> Layout:
        import xarray as xr

        coords = {
            str(name): xr.Variable(c.dims, np.array(c), {k: v for k, v in c.attrs.items() if k != "bounds"})
            for name, c in array.coords.items()
            if c.dims and set(c.dims) <= set(dims) and not (c.size and isinstance(c.values.flat[0], tuple))
        }
        return cls(tuple(dims), tuple(array.sizes[d] for d in dims), "xarray", coords)

    @property
    def size(self) -> int:
        return math.prod(self.shape)

    @property
    def ticks(self) -> NDArray[Any] | None:
        """The coordinate of the last dimension: for rows, the times. A stacked one may have them by another name."""
        if self.dims and self.dims[-1] in self.coords:
            return self.coords[self.dims[-1]].values
        dated = (c.values for c in self.coords.values() if c.dims == self.dims[-1:] and are_dates(c.values))
        return next(dated, None)

    @property
    def forecast(self) -> bool:
        """Whether the rows run along lead times, from start dates of their own."""
        valid = self.coords.get("valid_time")
        dated = self.ticks is not None and are_dates(self.ticks) and self.ticks.dtype.kind != "m"
        return len(self.dims) > 2 or (valid is not None and self.dims[-1] in valid.dims and not dated)

    def times(self) -> NDArray[Any] | None:
        """Each row's time: for a forecast, the date at which it is valid."""
        if self.forecast and (valid := self.coords.get("valid_time")) is not None:
            return flattened(valid, dict(zip(self.dims, self.shape, strict=True)))
        return None if self.ticks is None else np.tile(self.ticks, self.size // self.shape[-1])

    def spans(self) -> list[slice]:
        """The columns of each variable."""
        ends = itertools.accumulate((part.size for part in self.parts.values() or [self]), initial=0)
        return [slice(*pair) for pair in itertools.pairwise(ends)]

    def variables(self) -> list[tuple[str, Layout, slice]]:
        """Each of several variables, with its own layout and its columns."""
        return [(*named, span) for named, span in zip(self.parts.items(), self.spans(), strict=False)]

    def names(self) -> list[str]:
        """A name for each column."""
        if self.parts:
            return [
                f"{v} {own}" if part.dims else v for v, part in self.parts.items() for own in part.names()
            ]
        if len(self.dims) == 1 and self.ticks is not None:
            return [t if isinstance(t, str) else f"{self.dims[0]} {t}" for t in self.ticks.tolist()]
        return [f"column {i}" for i in range(self.size)]

    def describe(self, chosen: NDArray[np.bool_]) -> str:
        """Some columns in words: by name if they are few and have names, or else by their number."""
        if self.parts:
            some = [(name, part, chosen[span]) for name, part, span in self.variables() if chosen[span].any()]
            return " and ".join(f"{p.describe(own)} of {name}" if p.dims else name for name, p, own in some)
        count, named = int(chosen.sum()), len(self.dims) == 1 and self.ticks is not None
        if named and count <= _LISTED:
            names = np.array(self.names())[chosen]
            prefix = f"{self.dims[0]} "  # which numbered columns all share
            return ", ".join([names[0], *(name.removeprefix(prefix) for name in names[1:])])
        noun = "column" if len(self.dims) < 2 and (named or not self.coords) else "grid cell"
        return f"{count}{f' of {self.size}' * (count < self.size)} {noun}{'s' * (self.size > 1)}"

    def array(
        self, values: NDArray[Any], name: str | None = None, lead: tuple[str, ...] = ()
    ) -> xr.DataArray:
        """Unflatten the last axis of values into a DataArray."""
        import xarray as xr

        data = values.reshape(values.shape[:-1] + self.shape)
        if not {*lead} & {*self.dims, *self.coords}:
            return xr.DataArray(data, dims=lead + self.dims, coords=self.coords, name=name)
        own = self.array(values, name, tuple(f" {dim}" for dim in lead))  # such as the EOFs of PCs
        own = own.rename({dim: f"data_{dim}" for dim in lead if dim in (*self.dims, *self.coords)})
        return own.rename({f" {dim}": dim for dim in lead})

    def maps(self, values: NDArray[Any], name: str, lead: str) -> xr.DataArray | xr.Dataset:
        """As `array`, but several variables make a Dataset."""
        import xarray as xr

        if not self.parts:
            return self.array(values, name, (lead,))
        return xr.Dataset({v: part.array(values[:, span], v, (lead,)) for v, part, span in self.variables()})

    def label(self, values: NDArray[Any], name: str) -> Any:
        """Return one value a row in the kind of container that the input came in."""
        if self.kind == "numpy":
            return values
        if self.kind == "xarray":
            return self.array(values, name)
        import pandas as pd

        return pd.Series(values, index=self._tick_index() if self.index is None else self.index, name=name)

    def _tick_index(self) -> Any:
        import pandas as pd

        if (utc := self.coords.get("utc")) is None:
            return pd.Index(self.ticks, name=self.dims[0])
        return pd.DatetimeIndex(utc.values, tz="UTC", name=self.dims[0]).tz_convert(utc.attrs["zone"])

    def align(self, values: Any, name: str) -> Any:
        """Put labelled values, one a row, in the rows' order. Anything else is taken as it comes."""
        try:
            if self.kind == "xarray" and hasattr(values, "to_xarray") and values.index.dtype.kind == "M":
                values = values.rename_axis(self.dims[-1]).to_xarray()
            if self.kind == "xarray" and hasattr(values, "dims") and set(values.dims) <= set(self.dims):
                grid = self.array(np.zeros(self.size))
                moved = [
                    d
                    for d in values.indexes
                    if d in grid.indexes and not values.indexes[d].equals(grid.indexes[d])
                ]
                return (
                    values.sel({d: grid.indexes[d] for d in moved}).broadcast_like(grid).transpose(*self.dims)
                )
            if self.kind == "pandas" and getattr(values, "ndim", 0) == 1 and getattr(values, "indexes", None):
                values = values.to_series()
            if self.kind == "pandas" and hasattr(values, "iloc"):
                index = self._index_like(values.index)
                return values if index is None or values.index.equals(index) else values.loc[index]
        except (KeyError, TypeError):
            raise ValueError(
                f"{name} lacks some of the data's times; cover them all, or pass a plain array"
            ) from None
        return values

    def _index_like(self, other: Any) -> Any:
        """A table's own index, or else its times, whichever another index can be matched to."""
        ticks, dated = self._tick_index(), other.dtype.kind == "M"
        if dated and ticks.dtype.kind == "M":
            return ticks
        return ticks if self.index is None and not dated and other.isin(ticks).all() else self.index

    def follows(self) -> NDArray[np.bool_]:
        """Whether each row comes one time step after the row before it, in the same member."""
        follows = np.ones(self.shape, bool)
        steps = None if self.ticks is None else time_steps(self.ticks)
        if steps is not None:
            follows[..., 1:] = (steps > 0) & (steps <= 1.5 * usual_step(steps))
        return follows.ravel() & (np.diff(self.members(), prepend=-1) == 0)  # type: ignore[no-any-return]

    def _member_coord(self) -> xr.Variable | None:
        """Members are the first of two dimensions or, in stacked data, a coordinate along the only one."""
        if len(self.dims) > 1:
            return self.coords.get(self.dims[0])
        return next((c for name, c in self.coords.items() if name.lower() in MEMBER_NAMES), None)

    def members(self) -> Integers:
        """A number for each row's member, in order of first appearance."""
        if len(self.dims) == 1 and (names := self._member_coord()) is not None:
            import pandas as pd

            return np.asarray(pd.factorize(names.values, use_na_sentinel=False)[0], np.int64)
        return np.arange(self.size) // self.shape[-1]

    def by_member(self) -> tuple[list[Any] | None, list[Integers]]:
        """The members' names, if they have any, and the rows of each."""
        members, names = self.members(), self._member_coord()
        rows = np.split(np.argsort(members, kind="stable"), np.cumsum(np.bincount(members))[:-1])
        if len(self.dims) > 2:
            runs = self.array(members).isel({self.dims[-1]: 0}).to_series().index
            return [" ".join(map(str, run)) for run in runs], rows
        firsts = [r[0] for r in rows] if len(self.dims) == 1 else slice(None)
        return None if names is None else names.values[firsts].tolist(), rows

    def check_order(self, *, forward: bool = False) -> None:
        """Refuse rows whose order hides which follows which. Reversed time does so only if `forward`."""
        changes = np.diff(self.members())
        if (changes < 0).any():
            raise ValueError(
                "the members' rows are mixed together; sort the data by member, and then by time"
            )
        if forward and any(c.attrs.get("positive") == "past" for c in self.coords.values()):
            raise ValueError(
                "the rows are ages, which run back in time; put the oldest first and drop the ages, "
                "as with data[::-1].drop_vars('row')"
            )
        if self.ticks is None or not (forward or are_dates(self.ticks)):
            return
        steps = time_steps(self.ticks)
        if steps is not None and (steps := steps[changes[: len(steps)] == 0]).size:
            back = np.mean(steps <= 0) if forward else min(np.mean(steps < 0), np.mean(steps > 0))
            if back > 0.25:
                raise ValueError(
                    "the times are out of order or repeat; sort the data by time, within any members"
                )


def flattened(variable: Any, sizes: dict[Any, int]) -> NDArray[Any]:
    """An xarray Variable's values for every place along some dimensions, in their order."""
    return np.ravel(variable.set_dims(sizes).values)


def are_dates(times: NDArray[Any]) -> bool:
    return times.dtype.kind in "mM" or (times.size > 0 and hasattr(times.flat[0], "year"))


def time_steps(times: NDArray[Any]) -> Floats | None:
    """The steps between times, in days if they are dates. None if they are not times at all."""
    if times.dtype.kind in "iuf":
        return np.diff(times.astype(float))
    if are_dates(times):
        return np.asarray(np.diff(times).astype("timedelta64[us]") / np.timedelta64(1, "D"), float)
    return None


def usual_step(steps: Floats) -> float:
    """The lower quartile, which is a single step even if seasons are very short."""
    forward = steps[steps > 0]
    return float(np.quantile(forward, 0.25, method="lower")) if forward.size else 0.0
