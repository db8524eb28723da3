"""A bifiltration's variables and settings."""

from functools import partial
from typing import Any

import numpy as np
import xarray as xr

from ..._data.complete import CompleteRows
from ..._data.layout import Layout
from ..._data.projection import Projection
from ..._engine import rankings
from ..._engine.answers import Bars, Slices, pack_loops, unpack_loops
from ..._engine.settings import Embedding, Method
from ..._results.bifiltration import Bifiltration
from ..._results.noise import clock
from ..._types import cut, join
from .arrays import add_ragged, piece

_OPTIONS = ("normalize", "eofs", "reverse", "top")


def add_bifiltration(out: xr.Dataset, b: Bifiltration) -> tuple[dict[str, Any], dict[str, Any]]:
    """Add what has dimensions of its own, and return the variables by row and by column."""
    p = b.projection
    out["sizes"], out["ranking"] = ("threshold", [len(s.rows) for s in b]), ("rank", b.ranking)
    out["scale"] = "axis", p.scale
    if e := b.method.embedding:
        out["embedding"] = ("embedding_row", "embedding_column"), e.table, {"lags": e.lags, "step": e.step}
    slices = [
        {"h0": s.h0, "h1": s.h1, "h0_sizes": s.h0_sizes, "members": join([c.members for c in s.components])}
        | pack_loops([loop.parts for loop in s.loops])
        for s in b
    ]
    for name in slices[0]:
        add_ragged(out, name, "threshold", [s[name] for s in slices])
    by_kept = {"mean": p.mean, "weights": p.weights, "basis": p.basis}
    by_column = {name: p.spread(values) for name, values in by_kept.items() if values is not None}
    return {"density": b.row_density, "points": b.points.T}, {"kept": p.kept.astype(np.int8), **by_column}


def method_settings(b: Bifiltration) -> dict[str, Any]:
    density, settings = b.method.density, {name: getattr(b.method, name) for name in _OPTIONS}
    kinds = [name for name, kind in rankings.NAMES.items() if isinstance(density, kind)]
    settings["density"] = {"kind": kinds[0]} | vars(density) if kinds else {"kind": "own"}
    return settings | {"density_approximate": b.density_approximate}


def restore_bifiltration(
    saved: xr.Dataset, settings: dict[str, Any], rows: Layout, columns: Layout
) -> Bifiltration:
    floats = partial(piece, saved, dtype=np.float64)
    kept, scale = piece(saved, "kept").ravel() > 0, floats("scale")
    basis = floats("basis").reshape(len(scale), -1)[:, kept] if settings["eofs"] else None
    mean, weights = (floats(name).ravel()[kept] for name in ("mean", "weights"))

    def bars(i: int) -> Bars:
        read = partial(piece, saved, part=i)
        sizes = read("h0_sizes")
        return Bars(floats("h0", i), floats("h1", i), sizes, cut(read("members"), sizes), unpack_loops(read))

    points = np.ascontiguousarray(floats("points").reshape(len(scale), -1).T)
    density, ranking, sizes = floats("density").ravel(), piece(saved, "ranking"), piece(saved, "sizes")
    found = Slices(
        points, density, settings["density_approximate"], ranking, sizes, [*map(bars, range(len(sizes)))]
    )
    complete, kind = (
        CompleteRows(np.bincount(ranking, minlength=rows.size) > 0),
        settings["density"].pop("kind"),
    )
    ranker = complete.take(density) if kind == "own" else rankings.NAMES[kind](**settings["density"])
    options = {name: settings[name] for name in _OPTIONS}
    if "embedding" in saved.data_vars:
        lags, step = (int(saved["embedding"].attrs[name]) for name in ("lags", "step"))
        options["embedding"] = Embedding(floats("embedding"), lags, step, clock(rows, complete))
    gaps, starts = complete.breaks(rows)
    method = Method(ranker, tuple(floats("threshold").tolist()), gaps=gaps, member_starts=starts, **options)
    projection = Projection(columns, kept, mean, weights, basis, scale)
    return Bifiltration.of(found, CompleteRows.every(rows.size), method, projection, rows)
