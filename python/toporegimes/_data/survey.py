"""The first pass of the EOFs, which learns all that the later ones need."""

from functools import partial
from typing import Any

import numpy as np
from numpy.typing import NDArray

from .complete import CompleteRows, complete_variables
from .moments import Moments, between, moments, pooled
from .samples import Samples
from .slabs import Slabs


def survey(
    given: Samples, slabs: Slabs, dtype: Any, probe: Any
) -> tuple[Moments, CompleteRows, NDArray[np.bool_], Any]:
    """The moments of the complete rows, those rows, the kept columns, and the unweighted covariance times a probe."""
    spans, by_columns = given.columns.spans(), slabs.by_columns
    variable = np.repeat(np.arange(len(spans)), [span.stop - span.start for span in spans])

    def look(slab: Any, _: Any, columns: Any) -> tuple[Any, Any]:
        (found, x), gaps = moments(slab, dtype), np.zeros((len(slab), len(spans)))
        if (found.present < len(slab)).any():
            missing, own = np.isnan(slab), variable[columns]
            for k in np.unique(own):
                gaps[:, k] = np.count_nonzero(missing & (own == k), axis=1)
        if by_columns:
            return (gaps, None if probe is None else x @ (x.T @ probe)), found
        return gaps, (found, None if probe is None else x.T @ (x @ probe))

    def add(a: Any, b: Any) -> Any:
        image = None if probe is None else a[1] + b[1]
        if by_columns:
            return a[0] + b[0], image
        if image is not None:  # each slab was centred on its own mean
            step = between(a[0], b[0]).astype(dtype)
            image += np.outer(step, step @ probe)
        return pooled(a[0], b[0]), image

    by_row, by_column = slabs.fold(partial(_quietly, look), partial(_quietly, add))
    (gaps, image), found = (by_row, by_column) if by_columns else ((by_row, by_column[1]), by_column[0])
    spread = Moments(*found)
    complete, kept = complete_variables(given, given.rows.size - spread.present, gaps)
    if len(complete.numbers) < 2:
        raise ValueError(
            "there are too few rows for EOFs; rows are samples, so transpose the data if need be"
        )
    if (spread.present[kept] > len(complete.numbers)).any():  # some rows are left out only in part
        _, found = slabs.fold(
            lambda slab, rows, _: (None, moments(slab[complete.mask[rows]], dtype)[0]), pooled
        )
        spread = Moments(*found)
    if not np.isfinite(spread.mean[kept]).all():
        raise ValueError("the data holds infinity; mask those values or fill them")
    return spread, complete, kept, image


def _quietly(function: Any, *arguments: Any) -> Any:
    """Infinity is refused afterwards. Unlike errstate's own decorator, this can be sent to another process."""
    with np.errstate(invalid="ignore", over="ignore"):
        return function(*arguments)
