"""A table's own index, so that reopened labels align with the table that they came from."""

import contextlib
from typing import Any

import numpy as np
import pandas as pd
import xarray as xr

from ..._data.frames import zone_name
from .coordinates import pack, unpack


def add_index(out: xr.Dataset, index: Any, dim: str) -> list[dict[str, Any]]:
    """Add a variable for each level, and describe them."""
    notes = []
    for k in range(index.nlevels):
        level = index.get_level_values(k)
        note = {"name": level.name, "dtype": str(level.dtype), "freq": getattr(level, "freqstr", None)}
        if getattr(level, "tz", None):
            note["zone"], level = zone_name(level.tz), level.tz_convert(None)
        values = np.asarray(level.to_timestamp() if isinstance(level, pd.PeriodIndex) else level)
        out[f"index_{k}"], note["values"] = pack(xr.Variable(dim, values))
        notes.append(note)
    return notes


def restore_index(saved: xr.Dataset, notes: list[dict[str, Any]]) -> Any:
    levels = []
    for k, note in enumerate(notes):
        name = tuple(note["name"]) if isinstance(note["name"], list) else note["name"]
        level = pd.Index(unpack(saved.variables[f"index_{k}"], note["values"]).values, name=name)
        if note["values"]["type"] == "cftime":
            level = xr.CFTimeIndex(level, name=name)  # type: ignore[no-untyped-call]
        elif "zone" in note:
            level = level.tz_localize("UTC").tz_convert(note["zone"])
        elif note["dtype"] != "str":  # which pandas infers, if it has that type
            level = level.astype(note["dtype"])
        if note["freq"] and level.dtype.kind in "mM":
            with contextlib.suppress(ValueError):  # a custom calendar is not in its name
                level = type(level)(level, freq=note["freq"])
        levels.append(level)
    return levels[0] if len(levels) == 1 else pd.MultiIndex.from_arrays(levels)
