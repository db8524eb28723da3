"""Cutting a field down to a sector, a season and a level."""

from collections.abc import Iterable
from typing import TypeVar

import numpy as np
import xarray as xr
from numpy.typing import NDArray

from .._data import grid

Field = TypeVar("Field", xr.DataArray, xr.Dataset)
_INITIALS = "JFMAMJJASOND"
_EDGE = 1e-4  # degrees; float32 coordinates on the edge of a sector stay inside it


def sector(
    field: Field, *, lat: tuple[float, float] | None = None, lon: tuple[float, float] | None = None
) -> Field:
    """Select a box, edges included.

    `lon` is (west, east), in any convention: (-80, 40) and (280, 40) are the same.
    The result runs eastward without a jump, and has ascending latitudes.

    Examples
    --------
    >>> field = xr.DataArray(np.zeros(4), {"lon": [0, 90, 180, 270]})
    >>> sector(field, lon=(270, 90)).lon.values
    array([-90.,   0.,  90.])
    """
    if any(edges is not None and np.shape(edges) != (2,) for edges in (lat, lon)):
        raise TypeError("lat and lon are pairs, as in lat=(20, 80), lon=(-80, 40)")
    if lat is not None:
        name = grid.dimension(field, "latitude")
        values = field[name].values
        inside = np.flatnonzero((values >= min(lat) - _EDGE) & (values <= max(lat) + _EDGE))
        field = _take(field, name, inside[np.argsort(values[inside])], lat)
    if lon is not None:
        name, (west, east) = grid.dimension(field, "longitude"), lon
        width = 360 if east - west >= 360 else (east - west) % 360
        start = west - 360 if west + width > 360 and west >= 180 else west
        values = field[name].values.astype(float)
        values = values - 360 * np.floor((values - start + _EDGE) / 360)
        _, order = np.unique(values.round(4), return_index=True)  # 0 and 360 are one meridian
        field = field.assign_coords({name: field[name].copy(data=values)})
        field = _take(field, name, order[values[order] <= start + width + _EDGE], lon)
    return field


def _take(field: Field, name: str, places: NDArray[np.intp], wanted: object) -> Field:
    if not len(places):
        span = f"{field[name].values.min()} to {field[name].values.max()}"
        raise ValueError(f"no {name} is in {wanted}; the field covers {span}")
    return field.isel({name: places})


def season(field: Field, months: str | int | Iterable[int] = "DJF") -> Field:
    """Select months, by successive initials such as "DJF" or "NDJFM", or by number."""
    if isinstance(months, str):
        starts = [i for i in range(12) if (2 * _INITIALS).startswith(months.upper(), i)]
        if len(starts) != 1 or len(months) > 12:
            raise ValueError(
                f"{months!r} names no one run of months; give initials such as 'DJF', or numbers"
            )
        months = [(starts[0] + i) % 12 + 1 for i in range(len(months))]
    months, times = [months] if isinstance(months, int) else list(months), grid.dates(field)
    if not set(months) <= set(range(1, 13)):
        raise ValueError(f"months are numbered 1 to 12, not {months}")
    inside = np.flatnonzero(times.dt.month.isin(months))
    if not inside.size:
        raise ValueError(
            f"no time is in the months {months}; the data has {np.unique(times.dt.month).tolist()}"
        )
    return field.isel({times.dims[0]: inside})


def level(field: xr.DataArray, hpa: float | tuple[float, float]) -> xr.DataArray:
    """Select a pressure level, or average those in a range. Give hPa, whatever the field's units."""
    name = grid.find(field, "level")
    if name is None:
        raise ValueError(f"the field has no pressure coordinate among {list(field.coords)}; name it 'level'")
    if name not in field.dims:
        field = field.expand_dims(name)
    levels = field[name].values.astype(float)
    if str(field[name].attrs.get("units")).lower() == "pa" or levels.max() > 2000:
        levels = levels / 100
    inside = np.flatnonzero((levels >= np.min(hpa) - 0.01) & (levels <= np.max(hpa) + 0.01))
    if not inside.size:
        raise ValueError(
            f"there is no level at {hpa} hPa; the field has {', '.join(f'{p:g}' for p in levels)}"
        )
    return (
        field.isel({name: inside[0]})
        if inside.size == 1
        else field.isel({name: inside}).mean(name, keep_attrs=True)
    )
