"""Bringing a result that an earlier release saved to the present format."""

from functools import partial
from typing import Any

import numpy as np
import xarray as xr

from ..._engine.answers import Candidate, Feature, Sighting, Verdict, unpack_loops
from ..._types import cut
from .arrays import piece
from .verdict import add_tables


def from_format_1(saved: xr.Dataset, settings: dict[str, Any]) -> tuple[xr.Dataset, dict[str, Any]]:
    """Format 1 differs only in its verdict, which had no views, near misses or notes.

    Nor had it phases, which `restore_verdict` works out.
    """
    if "test" not in settings:
        return saved, settings
    floats = partial(piece, saved, dtype=np.float64)
    at, ranking, sizes = floats("threshold").tolist(), piece(saved, "ranking"), piece(saved, "sizes")
    members = cut(piece(saved, "regime_members"), piece(saved, "regime_member_counts"))
    loops = unpack_loops(lambda name: piece(saved, f"regime_{name}"))
    features = []
    for degree in (0, 1):
        for k, (i, birth, death, p, dip, first, last) in enumerate(
            floats("regime_features", degree).tolist()
        ):
            rows, cycles = (ranking[: sizes[int(i)]], loops[k]) if degree else (members[k], [])
            best, least, most = (at[int(place)] for place in (i, first, last))
            features.append(
                Feature(int(i), birth, death, p, dip, np.nan, best, least, most, None, rows, cycles)
            )

    core, labels = piece(saved, "core").ravel(), piece(saved, "labels").ravel()
    numbered = len(members or loops)
    counts = [np.sum(labels == k) if k < numbered else len(f.rows) for k, f in enumerate(features)]
    candidates = [
        Candidate(
            int(bool(f.cycles)), 0, count / len(ranking), f.dip, np.nan, f.p_value, np.nan, None, f.rows[:0]
        )
        for f, count in zip(features, counts, strict=True)
    ]
    sightings = [
        [Sighting(int(i), *bar) for i, *bar in floats("regime_sightings", degree).tolist()]
        for degree in (0, 1)
    ]
    out = saved.copy()
    add_tables(
        out,
        Verdict(features, [], candidates, sightings, [], core, labels, None, floats("levels"), *[np.nan] * 3),
    )
    return out, settings | {"test": settings["test"] | {"views": False}, "notes": []}
