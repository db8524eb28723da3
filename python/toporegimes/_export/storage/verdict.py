"""A verdict's variables."""

from functools import partial
from typing import Any

import numpy as np
import xarray as xr

from ..._data.complete import CompleteRows
from ..._engine.answers import Verdict, pack_loops, unpack_features, unpack_loops, unpack_sightings
from ..._engine.settings import Test
from ..._results.bifiltration import Bifiltration
from ..._results.regimes import Regimes
from ..._types import cut, join, lengths
from .arrays import add_ragged, piece


def add_verdict(out: xr.Dataset, r: Regimes) -> dict[str, Any]:
    """Add what has dimensions of its own, and return the variables by row."""
    found = r.unwrap()
    out["levels"] = ("threshold", "degree"), found.levels
    features = [[(*bar, first, last) for bar, first, last in degree] for degree in found.features]
    for name, degrees, width in (("features", features, 7), ("sightings", found.sightings, 5)):
        add_ragged(
            out, f"regime_{name}", name, "degree", [np.array(d, float).reshape(-1, width) for d in degrees]
        )
    rows = {"members": join(found.members), "member_counts": lengths(found.members)}
    for name, values in (rows | pack_loops(found.loops)).items():
        out[f"regime_{name}"] = f"regime_{name}_item", values
    return {"core": found.core, "labels": found.labels}


def restore_verdict(saved: xr.Dataset, b: Bifiltration, test: Test) -> Regimes:
    floats = partial(piece, saved, dtype=np.float64)
    found = Verdict(
        floats("levels"),
        [unpack_sightings(floats("regime_sightings", degree)) for degree in (0, 1)],
        [unpack_features(floats("regime_features", degree)) for degree in (0, 1)],
        cut(piece(saved, "regime_members"), piece(saved, "regime_member_counts")),
        unpack_loops(lambda name: piece(saved, f"regime_{name}")),
        piece(saved, "core").ravel(),
        piece(saved, "labels").ravel(),
    )
    return Regimes.of(found, CompleteRows.every(b.layout.size), b, test)
