"""A verdict's variables."""

from functools import partial
from typing import Any

import numpy as np
import xarray as xr

from ..._data.complete import CompleteRows
from ..._engine.answers import (
    WHOLE,
    Candidate,
    Feature,
    Note,
    Sighting,
    Verdict,
    as_axes,
    by_degree,
    pack_table,
    unpack_table,
)
from ..._engine.settings import Test
from ..._results.bifiltration import Bifiltration
from ..._results.regimes import Regimes
from .arrays import piece

_LISTS = (
    "views",
    "rows",
    "cycles",
    "cycle_lengths",
)  # end to end; other variables have one value for each row
_MEASURES = ("bar", "gaussian_p", "sensitivity")


def add_verdict(out: xr.Dataset, r: Regimes) -> dict[str, Any]:
    """Add what has dimensions of its own, and return the variables by row."""
    # A ranking function is not saved, so its levels could not be worked out later.
    found = r.found._replace(levels=r.noise) if callable(r.bifiltration.method.density) else r.found
    add_tables(out, found)
    return {"core": found.core, "labels": found.labels}


def add_tables(out: xr.Dataset, found: Verdict) -> None:
    tables: dict[type, list[Any]] = {
        Feature: found.features,
        Candidate: found.candidates,
        Sighting: found.sightings[0] + found.sightings[1],
    }
    for kind, rows in tables.items():
        table = kind.__name__.lower()
        for name, values in pack_table(rows, kind).items():
            out[f"{table}_{name}"] = f"{table}_{name}_item" if name in _LISTS else table, values
    out["sighting_degree"] = "sighting", np.repeat([0, 1], [len(seen) for seen in found.sightings])
    out["label_axes"] = "label_axes_item", np.ravel(() if found.label_axes is None else found.label_axes)
    if found.levels is not None:
        out["levels"] = ("threshold", "degree"), found.levels
    for name in _MEASURES:
        out[name] = getattr(found, name)


def verdict_settings(r: Regimes) -> dict[str, Any]:
    return {"test": vars(r.test), "notes": r.found.notes}


def restore_verdict(saved: xr.Dataset, b: Bifiltration, settings: dict[str, Any]) -> Regimes:
    floats, columns = partial(piece, saved, dtype=np.float64), b.points.shape[1]

    def table(kind: Any) -> list[Any]:
        def read(name: str) -> Any:
            return piece(
                saved, f"{kind.__name__.lower()}_{name}", dtype=np.int64 if name in WHOLE else np.float64
            )

        return unpack_table(read, kind, columns)

    found = Verdict(
        table(Feature),
        table(Candidate),
        by_degree(table(Sighting), piece(saved, "sighting_degree")),
        [Note(*note) for note in settings["notes"]],
        piece(saved, "core").ravel(),
        piece(saved, "labels").ravel(),
        as_axes(floats("label_axes"), columns),
        floats("levels") if "levels" in saved else None,
        *(floats(name).item() for name in _MEASURES),
    )
    return Regimes.of(found, CompleteRows.every(b.layout.size), b, Test(**settings["test"]))
