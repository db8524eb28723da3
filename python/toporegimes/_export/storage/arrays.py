"""Variables that hold pieces of different lengths."""

from typing import Any

import numpy as np
import xarray as xr


def add_ragged(out: xr.Dataset, variable: str, over: str, pieces: list[Any]) -> None:
    """Store pieces end to end, with their lengths, as CF's contiguous ragged arrays do."""
    dims: tuple[str, ...] = (f"{variable}_item",)
    if pieces[0].ndim == 2:  # bars
        dims += ("end",)
        out.coords["end"] = ["birth", "death"]
    out[variable] = dims, np.concatenate(pieces)
    out[f"{variable}_count"] = over, [len(piece) for piece in pieces], {"sample_dimension": dims[0]}


def piece(saved: xr.Dataset, name: str, part: int = 0, *, dtype: type = np.int64) -> Any:
    """A copy of a variable or, if it is ragged, of one of its pieces."""
    values = saved.variables[name].values
    if f"{name}_count" in saved.data_vars:
        counts = saved.variables[f"{name}_count"].values
        values = values[counts[:part].sum() :][: counts[part]]
    return np.array(values, dtype)
