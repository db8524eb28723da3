"""A partition in words."""

import math
import textwrap
from typing import Any

import numpy as np
import pandas as pd

from .._results.kmeans import KMeansPartition
from .._results.partition import Partition
from .provenance import plural
from .wording import worded


def summary(p: Partition) -> dict[str, Any]:
    sizes = np.bincount(p.row_labels + 1, minlength=p.count + 1)[1:].tolist()
    out: dict[str, Any] = {
        "origin": p.origin,
        "significant": p.significant,
        "rows": sum(sizes),
        "missing": p.layout.size - sum(sizes),
        "regimes": [
            {"regime": name, "rows": size, "share": size / max(sum(sizes), 1)}
            for name, size in zip(p.names, sizes, strict=True)
        ],
    }
    if p.projection is not None:
        out |= {"columns": list(p.projection.axes()), "left_out": p.projection.left_out()}
    if isinstance(p, KMeansPartition):
        out |= {"variance_ratio": p.variance_ratio, "p_value": None if math.isnan(p.p_value) else p.p_value}
        out["test"] = {"null": p.null, "surrogates": len(p.noise), "seed": p.seed, "starts": p.starts}
    return out


def heading(p: Partition) -> str:
    found = summary(p)
    text = f"{plural(p.count, 'regime')} {p.origin}, over {plural(found['rows'], 'row')}"
    if p.projection is not None:
        text += f" by {plural(len(found['columns']), 'column' if p.projection.basis is None else 'EOF')}"
    text += f"; {plural(found['missing'], 'more row')} with no regime." if found["missing"] else "."
    if found.get("left_out"):
        text += f" Left out: {'; '.join(found['left_out'])}."
    return f"NOT SIGNIFICANT: {text} They do not stand out from noise." if p.significant is False else text


def basis(p: Partition) -> str:
    return _test(p) if isinstance(p, KMeansPartition) else ""


def describe(p: Partition) -> str:
    table = pd.DataFrame(summary(p)["regimes"]).to_string(index=False, formatters={"share": "{:.0%}".format})
    return "\n".join(
        filter(None, [textwrap.fill(heading(p), 88), table * bool(p.count), textwrap.fill(basis(p), 88)])
    )


def _test(p: KMeansPartition) -> str:
    ratio = f"Variance ratio {p.variance_ratio:.3f}"
    other = worded(python="find_regimes", command="analyse without --kmeans")
    if not len(p.noise):
        return f"{ratio}, not tested. k-means divides any cloud; {other} tests for separate peaks."
    return (
        f"{ratio}, against {np.median(p.noise):.3f} in {plural(len(p.noise), 'surrogate')}: "
        f"p = {p.p_value:.3g}. A small p shows a departure from Gaussian noise, and not separate peaks; "
        f"{other} tests for those."
    )
