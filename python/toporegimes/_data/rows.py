"""Finding one record's rows in another's, by member and time."""

from typing import Any

import numpy as np
import pandas as pd
import xarray as xr

from .._types import Integers
from .layout import Layout, time_steps, usual_step


def match_rows(wanted: Layout, known: Layout, names: tuple[str, str] = ("field", "regimes")) -> Integers:
    """The place of each wanted row among the known rows, or -1. `names` are what errors call the two."""
    if wanted.shape == (known.size,) and not wanted.coords:
        return np.arange(known.size)
    (their_names, theirs), (our_names, ours) = wanted.by_member(), known.by_member()
    if their_names is not None and our_names is not None:
        members = _places(np.array(their_names), np.array(our_names), "member", names)
    elif len(ours) == len(theirs):
        members = np.arange(len(ours))
    elif wanted.shape == known.shape and np.array_equal(wanted.ticks, known.ticks):  # type: ignore[arg-type]
        return np.arange(known.size)
    elif len(ours) == 1:  # one record serves every member
        members = np.zeros(len(theirs), int)
    else:
        raise ValueError(
            f"the {names[0]} has {len(theirs)} members and the {names[1]} {len(ours)}; "
            "give both a member coordinate with the same names"
        )
    times, out, places = _times(wanted, known), np.full(wanted.size, -1), None
    same_times = len(wanted.dims) == len(known.dims) == 2  # for every member, so they are matched once
    for there, member in zip(theirs, members, strict=True):
        if member >= 0:
            if places is None or not same_times:
                places = _row_places(there, ours[member], times, wanted.dims[-1], names)
            out[there] = np.append(ours[member], -1)[places]
    return out


def _row_places(there: Integers, here: Integers, times: Any, dim: str, names: tuple[str, str]) -> Any:
    """Where each of a member's wanted rows is among its known ones."""
    wanted, known = times
    if wanted is not None and known is not None:
        return _places(wanted[there % len(wanted)], known[here % len(known)], dim, names)
    if len(there) != len(here):
        raise ValueError(
            f"the {names[0]} has {len(there)} rows and the {names[1]} {len(here)}; "
            "give both a time coordinate, or the same rows"
        )
    return np.arange(len(there))


def _times(wanted: Layout, known: Layout) -> tuple[Any, Any]:
    """Each side's times. Days in two zones are matched by their instants, if those are the same."""
    if "utc" in wanted.coords and "utc" in known.coords:
        instants = wanted.coords["utc"].values, known.coords["utc"].values
        if np.isin(*instants).any():
            return instants
    return wanted.ticks, known.ticks


def _places(wanted: Any, known: Any, dim: str, names: tuple[str, str]) -> Any:
    """Where each wanted time is among the known ones. A day or a month may be stamped anywhere in it."""
    if np.array_equal(wanted, known):
        return np.arange(len(known))
    ours, theirs = (xr.DataArray(t, {"t": t}).indexes["t"] for t in (known, wanted))
    if hasattr(ours, "year") and hasattr(theirs, "year"):
        own, other = (usual_step(np.asarray(time_steps(np.sort(t)))) for t in (known, wanted))
        if other and not 0.75 < own / other < 1.33:
            raise ValueError(
                f"the {names[0]} has steps of {other:g} days and the {names[1]} of {own:g}; resample it to match"
            )
        periods = [pd.Index(t.year * 10_000 + t.month * 100 + t.day * (own < 27)) for t in (ours, theirs)]
        if periods[0].is_unique:
            ours, theirs = periods
    places = ours.get_indexer(theirs) if ours.is_unique else np.array([-1])
    if (places < 0).all():
        raise ValueError(
            f"the {names[0]}'s {dim} matches none in the {names[1]}, or is repeated; give the same times"
        )
    return places
