"""A verdict's variables."""

from functools import partial
from typing import Any

import numpy as np
import xarray as xr

from ..._data.complete import CompleteRows
from ..._engine.answers import (
    PHASE_MEASURES,
    WHOLE,
    Candidate,
    Feature,
    Note,
    Phase,
    Sighting,
    Verdict,
    as_axes,
    by_degree,
    pack_table,
    unpack_table,
)
from ..._engine.job import Runner
from ..._engine.settings import Test
from ..._results.bifiltration import Bifiltration
from ..._results.phases import loops_of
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
    phases = {f"phase_{k}": p.angles for k, p in enumerate(found.phases) if not p.problem}
    return {"core": found.core, "labels": found.labels} | phases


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
    for name in PHASE_MEASURES:
        out[f"loop_{name}"] = "loop", np.array([getattr(p, name) for p in found.phases], float)
    out["sighting_degree"] = "sighting", np.repeat([0, 1], [len(seen) for seen in found.sightings])
    out["label_axes"] = "label_axes_item", np.ravel(() if found.label_axes is None else found.label_axes)
    if found.levels is not None:
        out["levels"] = ("threshold", "degree"), found.levels
    for name in _MEASURES:
        out[name] = getattr(found, name)


def verdict_settings(r: Regimes) -> dict[str, Any]:
    return {
        "test": vars(r.test),
        "notes": r.found.notes,
        "phase_problems": [p.problem for p in r.found.phases],
    }


def restore_verdict(saved: xr.Dataset, b: Bifiltration, settings: dict[str, Any]) -> Regimes:
    floats, columns = partial(piece, saved, dtype=np.float64), b.points.shape[1]

    def table(kind: Any) -> list[Any]:
        def read(name: str) -> Any:
            return piece(
                saved, f"{kind.__name__.lower()}_{name}", dtype=np.int64 if name in WHOLE else np.float64
            )

        return unpack_table(read, kind, columns)

    def phase(k: int, problem: str) -> Phase:
        measures = (floats(f"loop_{name}")[k].item() for name in PHASE_MEASURES)
        return Phase._make([*measures, np.empty(0) if problem else floats(f"phase_{k}").ravel(), problem])

    found = Verdict(
        table(Feature),
        [phase(k, problem) for k, problem in enumerate(settings.get("phase_problems", ()))],
        table(Candidate),
        by_degree(table(Sighting), piece(saved, "sighting_degree")),
        [Note(*note) for note in settings["notes"]],
        piece(saved, "core").ravel(),
        piece(saved, "labels").ravel(),
        as_axes(floats("label_axes"), columns),
        floats("levels") if "levels" in saved else None,
        *(floats(name).item() for name in _MEASURES),
    )
    if "phase_problems" not in settings:  # format 1, whose cycles stay as they were saved
        loops = loops_of(found, b)
        phases = [loops.phase(Runner(), k).spread(b.complete.spread) for k in range(len(loops.deaths))]
        found = found._replace(phases=phases)
    return Regimes.of(found, CompleteRows.every(b.layout.size), b, Test(**settings["test"]))
