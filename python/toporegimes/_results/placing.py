"""New data in the coordinates of a fitted result."""

import warnings
from typing import Any

import numpy as np

from .._data.layout import Layout
from .._data.projection import Projection
from .._data.samples import Samples, samples_like
from .._types import Floats

_ENOUGH = 20  # rows; fewer say too little about their units


def place(
    data: Any, projection: Projection, rows: Layout, fitted: Floats, **dims: str | None
) -> tuple[Layout, Floats]:
    """The new rows, and their points: NaN for a row with a missing value."""
    columns = projection.columns
    axes = [dim for part in columns.parts.values() or [columns] for dim in part.dims]
    given = samples_like(data, rows, columns.names() if columns.kind == "pandas" else axes, **dims)
    known = _complete(fitted)
    points = _in_fitted_units(projection, given, known)
    unlabelled = not any("units" in part.attrs for part in given.columns.parts.values() or [given.columns])
    _check_alike(_complete(points), known, unlabelled or not (columns.parts or "units" in columns.attrs))
    return given.rows, points


def _complete(points: Floats) -> Floats:
    return np.asarray(points[~np.isnan(points).any(axis=1)])


def _radii(points: Floats, known: Floats) -> Floats:
    return np.asarray(np.linalg.norm(points - known.mean(axis=0), axis=1))


def _spread(points: Floats, known: Floats) -> float:
    """The typical distance of complete rows from the fitted mean, as a multiple of the fitted rows' own."""
    radii = _radii(_complete(points), known)
    return (
        float(np.sqrt(np.mean(radii**2) / np.mean(_radii(known, known) ** 2))) if len(radii) >= _ENOUGH else 1
    )


def _in_fitted_units(projection: Projection, given: Samples, known: Floats) -> Floats:
    """Arithmetic keeps a DataArray's attributes, so data that was converted by hand may still name its old units."""
    points = projection.apply(given)
    if (projection.factors(given.columns) != 1).any() and not 1 / 6 < _spread(points, known) < 6:
        plain = projection.apply(given, convert=False)
        if 2 / 3 < _spread(plain, known) < 3 / 2:
            warnings.warn(
                "the new data's values are already in the fitted units, whatever its units attribute says, "
                "so they were not converted; correct the attribute",
                stacklevel=4,
            )
            return plain
    return points


def _check_alike(points: Floats, known: Floats, unlabelled: bool) -> None:
    """Refuse what no fresh draw would give, however many columns there are."""
    if len(points) < _ENOUGH:
        return
    outside = ((points < known.min(axis=0)) | (points > known.max(axis=0))).mean(axis=0)
    if outside.max() > 0.9 or np.median(_radii(points, known)) > 1.5 * _radii(known, known).max():
        raise ValueError(
            "most of the new data lies far outside the fitted data; give it the same units, and "
            "take its anomalies (climate.anomalies) if the fitted data was anomalies"
        )
    if unlabelled and _spread(points, known) < 1 / 6:
        raise ValueError(
            "the new data varies far less than the fitted data, and they do not both name their units; "
            "rescale it, or give both as DataArrays with a units attribute"
        )
