"""A field's dates and weights."""

import numpy as np
import xarray as xr
from numpy.typing import NDArray

from .._types import Floats
from .areas import cell_areas
from .axes import find, lead_dimension, valid_times
from .layout import Layout
from .samples import row_dimensions, sample_dimension
from .variables import single_array


def dimension(field: xr.DataArray | xr.Dataset, axis: str) -> str:
    name = find(field, axis)
    if name is None or name not in field.dims:
        raise ValueError(
            f"the field has no {axis} dimension among {list(field.dims)}; rename it to {axis!r}, "
            "or regrid a curvilinear field"
        )
    return name


def one_field(field: xr.DataArray | xr.Dataset) -> xr.DataArray:
    check_field(field)
    return single_array(field, row_dimensions(field))


def check_field(field: object) -> None:
    if not isinstance(field, xr.DataArray | xr.Dataset):
        raise TypeError(f"the field must be an xarray DataArray or Dataset, not {type(field).__name__}")


def dates(field: xr.DataArray | xr.Dataset) -> xr.DataArray:
    """The coordinate along which time passes: dates or, for a forecast, lead times."""
    check_field(field)
    time = sample_dimension(field)
    if not hasattr(field.indexes.get(time), "year") and field[time].dtype.kind != "m":
        raise ValueError(f"the dimension {time!r} has no dates; give it a coordinate of datetimes")
    return field[time]


def calendar_dates(field: xr.DataArray | xr.Dataset) -> xr.DataArray:
    """The date of each value: for a forecast, the date at which it is valid, by start and lead."""
    if (lead := lead_dimension(field)) is None:
        return dates(field)
    if (valid := valid_times(field, lead)) is None:
        raise ValueError(
            f"the dimension {lead!r} has no dates; give the forecast a start date, and lead times with units"
        )
    return xr.DataArray(valid)


def area_weights(columns: Layout, kept: NDArray[np.bool_]) -> Floats:
    """The square root of each cell's relative area, or ones where the columns are not on the globe."""
    if not columns.parts:
        return _root_areas(columns.array(kept)).values.ravel()
    weights = np.zeros(columns.size)
    for _, part, span in columns.variables():
        # Grids that share a dimension's name are padded to their union, whose spacing is neither's.
        own = part.array(kept[span])
        used = {d: own.any([other for other in own.dims if other != d]).values for d in own.dims}
        cells = part.array(np.arange(span.start, span.stop)).isel(used)
        weights[cells.values] = _root_areas(cells).values
    return weights


def _root_areas(cells: xr.DataArray) -> xr.DataArray:
    ones = xr.ones_like(cells, float)
    areas = cell_areas(ones) if ones.size else None
    return ones if areas is None else ones * areas.variable**0.5
