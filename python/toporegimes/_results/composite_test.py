"""Where a composite differs from the mean.

In each block, sum a cell's departures from its mean over a regime's rows, less the
regime's usual share of all the block's departures. If the field has nothing to do with
the regimes, these scores are independent and centred on zero, whatever the memory within
a block, so a t test applies. It errs on the safe side when the blocks differ in weight.
"""

from typing import Any

import numpy as np
import xarray as xr
from scipy.special import stdtr

from .._data.layout import Layout
from .._data.rows import match_rows
from .._data.samples import samples_like
from .._types import Floats, Integers
from .blocks import blocks
from .composites import as_composite, totals, variables_of


def composite_test(
    labels: Integers, rows: Layout, count: int, field: Any, fdr: float, block: Any
) -> xr.Dataset:
    if not 0 < fdr < 1:
        raise ValueError(f"fdr is {fdr}; give a fraction between 0 and 1, such as 0.05")
    if field is None:
        raise ValueError("give a field to test: regimes always differ in the data that they were found in")
    if variables := variables_of(field, rows):
        each = {name: composite_test(labels, rows, count, v, fdr, block) for name, v in variables.items()}
        out = xr.Dataset(
            {f"{name}_{kind}": test[kind] for name, test in each.items() for kind in test.data_vars}
        )
        return out.assign_attrs(next(iter(each.values())).attrs)
    given = samples_like(field, rows)
    places = match_rows(given.rows, rows)
    covered = np.where(np.isin(np.arange(rows.size), places), labels, -1)
    numbers, resampled = blocks(covered, rows, block)
    labels, numbers = (np.append(by_row, -1)[places] for by_row in (labels, numbers))
    values = given.matrix()
    sums, counts = totals(given, labels, count)
    with np.errstate(invalid="ignore", divide="ignore"):
        means, mean, share = sums / counts, sums.sum(axis=0) / counts.sum(axis=0), counts / counts.sum(axis=0)

    def moments(chosen: Any) -> Any:
        departures = values[chosen] - mean
        departures = np.where(np.isnan(departures), 0, departures)
        score = (labels[chosen] == np.arange(count)[:, None]).astype(float) @ departures
        score = score - share * departures.sum(axis=0)
        return np.stack([score, score**2])

    size = numbers.max() + 1
    first, second = np.asarray(sum(moments(np.flatnonzero(numbers == b)) for b in range(size))) / size
    with np.errstate(invalid="ignore", divide="ignore"):
        t = first / np.sqrt(np.maximum(second - first**2, 0) / (size - 1))
    p = np.where((share > 0) & (share < 1), 2 * stdtr(size - 1, -np.abs(t)), np.nan)
    marks = {"p_value": p, "significant": p <= _discovery_level(p, fdr)}
    return xr.Dataset(
        {"composite": as_composite(means, given.columns, field, labels)}
        | {name: given.columns.array(cells, lead=("regime",)) for name, cells in marks.items()},
        attrs={"fdr": fdr, "resampled": resampled},
    )


def means_and_marks(tested: xr.Dataset) -> tuple[Any, Any]:
    """The composite and where it is significant: two DataArrays or, for several variables, two Datasets."""
    if "composite" in tested:
        return tested["composite"], tested["significant"]
    names = [str(name).removesuffix("_composite") for name in tested if str(name).endswith("_composite")]
    means, marks = (
        xr.Dataset({n: tested[f"{n}_{kind}"] for n in names}) for kind in ("composite", "significant")
    )
    return means, marks


def _discovery_level(p: Floats, fdr: float) -> float:
    """The largest p-value that Benjamini and Hochberg's rule accepts."""
    ranked = np.sort(p[~np.isnan(p)])
    return float(ranked[ranked * len(ranked) <= fdr * np.arange(1, len(ranked) + 1)].max(initial=-1))
