"""The variables and settings of a partition that is not a verdict."""

from functools import partial
from typing import Any

import numpy as np
import xarray as xr

from ..._data.layout import Layout
from ..._results.kmeans import KMeansPartition
from ..._results.partition import Partition
from .arrays import piece
from .projections import add_projection, restore_projection

_KMEANS = ("variance_ratio", "p_value", "starts", "null", "seed")


def add_partition(out: xr.Dataset, p: Partition) -> tuple[dict[str, Any], dict[str, Any]]:
    """Add what has dimensions of its own, and return the variables by row and by column."""
    out.coords["regime"] = p.named(np.arange(p.count))
    if isinstance(p, KMeansPartition):
        out["centres"], out["noise"] = (("regime", "axis"), p.centres), ("surrogate", p.noise)
    if p.label_axes is not None:
        out["label_axes"] = "label_axes_item", p.label_axes.ravel()
    by_row = {"labels": p.row_labels}
    if p.points is None or p.projection is None:
        return by_row, {}
    return by_row | {"points": p.points.T}, add_projection(out, p.projection)


def partition_settings(p: Partition) -> dict[str, Any]:
    settings = {"partition": {"origin": p.origin, "significant": p.significant}}
    if isinstance(p, KMeansPartition):
        settings["kmeans"] = {name: getattr(p, name) for name in _KMEANS}
    return settings


def restore_partition(
    saved: xr.Dataset, settings: dict[str, Any], rows: Layout, columns: Layout | None
) -> Partition:
    floats = partial(piece, saved, dtype=np.float64)
    parts = settings["partition"] | {
        "row_labels": piece(saved, "labels").ravel(),
        "layout": rows,
        "names": tuple(saved.variables["regime"].values.tolist()),
    }
    if columns is not None:
        parts["projection"] = restore_projection(saved, columns)
        parts["points"] = np.ascontiguousarray(floats("points").reshape(-1, rows.size).T)
    if "label_axes" in saved:
        parts["label_axes"] = floats("label_axes").reshape(-1, parts["points"].shape[1])
    if "kmeans" not in settings:
        return Partition(**parts)
    return KMeansPartition(**parts, **settings["kmeans"], centres=floats("centres"), noise=floats("noise"))
