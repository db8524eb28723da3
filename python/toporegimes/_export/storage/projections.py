"""The map from a result's data to its points."""

from functools import partial
from typing import Any

import numpy as np
import xarray as xr

from ..._data.layout import Layout
from ..._data.projection import Projection
from .arrays import piece


def add_projection(out: xr.Dataset, p: Projection) -> dict[str, Any]:
    """Add the scale, and return the variables by column."""
    out["scale"] = "axis", p.scale
    by_kept = {"mean": p.mean, "weights": p.weights, "basis": p.basis}
    by_column = {name: p.spread(values) for name, values in by_kept.items() if values is not None}
    return {"kept": p.kept.astype(np.int8), **by_column}


def restore_projection(saved: xr.Dataset, columns: Layout) -> Projection:
    floats = partial(piece, saved, dtype=np.float64)
    kept, scale = piece(saved, "kept").ravel() > 0, floats("scale")
    basis = floats("basis").reshape(len(scale), -1)[:, kept] if "basis" in saved.data_vars else None
    mean, weights = (floats(name).ravel()[kept] for name in ("mean", "weights"))
    return Projection(columns, kept, mean, weights, basis, scale)
