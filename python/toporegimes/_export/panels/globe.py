"""Maps: a projection that suits the sector, a mesh to contour on, and the lines that place it on Earth."""

from dataclasses import dataclass
from functools import partial
from typing import Any, Self

import numpy as np
import xarray as xr
from matplotlib.path import Path
from scipy.interpolate import LinearNDInterpolator
from scipy.spatial import ConvexHull, Delaunay, KDTree

from ..._data.axes import degrees, find
from ..._types import Floats
from ..palette import GREY, INK, SLATE
from .coasts import coastlines
from .marks import Axis, Line, Mark, Text, extent, joined, pieces

RADIUS = 6_371_000.0  # of the Earth, in metres
_WIDEST = 100  # degrees from its centre that an azimuthal map may reach
_TROPICAL = 40  # a sector within this latitude of the equator is hardly bent, and is drawn flat
_CIRCLING, _REGIONAL = (
    270,
    60,
)  # degrees of longitude: a wider sector goes round a pole, and a narrower has finer coasts
_RESAMPLED = 160  # cells along each side of the mesh for scattered values
_GRATICULE = (1, 2, 5, 10, 20, 30, 60, 90)  # the steps, in degrees


@dataclass(frozen=True)
class Chart:
    """Lambert's azimuthal equal-area projection about a centre, or else plain degrees."""

    longitude: float
    latitude: float | None  # None for plain degrees
    origin: float = 0  # the longitude from which those are counted

    def project(self, lon: Any, lat: Any) -> Floats:
        """Places, with the two axes last."""
        lon, lat = np.broadcast_arrays(np.asarray(lon, float) - self.longitude, lat)
        if self.latitude is None:
            turned = np.where(np.abs(lon) <= 180 + 1e-6, lon, (lon + 180) % 360 - 180)
            return np.stack([turned + self.longitude - self.origin, lat], -1)
        lon, lat, centre = np.radians(lon), np.radians(lat), np.radians(self.latitude)
        near = np.sin(centre) * np.sin(lat) + np.cos(centre) * np.cos(lat) * np.cos(lon)
        north = np.cos(centre) * np.sin(lat) - np.sin(centre) * np.cos(lat) * np.cos(lon)
        scale = RADIUS * np.sqrt(2 / np.maximum(1 + near, 1e-9))
        return np.stack([scale * np.cos(lat) * np.sin(lon), scale * north], -1)


@dataclass(frozen=True)
class Map:
    """Where the cells of a field lie on the page."""

    chart: Chart
    lon: Floats  # on the field's own dimensions
    lat: Floats

    @classmethod
    def of(cls, field: xr.DataArray, *, plain: bool) -> Self:
        """`plain` asks for true degrees along the axes, which a bent grid round a pole cannot have."""
        north_of, east_of = (degrees(field[str(find(field, role))]) for role in ("latitude", "longitude"))
        regular = north_of.ndim == 1 and north_of.dims != east_of.dims
        lon, lat = (c.broadcast_like(field).transpose(*field.dims).values for c in (east_of, north_of))
        known = np.isfinite(lon + lat)
        west, east = _sector(lon[known])
        middle, south, north = (west + east) / 2, lat[known].min(), lat[known].max()
        circling = east - west > _CIRCLING
        pole = 90.0 if north + south > 0 else -90.0
        chart = Chart(0.0, pole) if circling else Chart(middle, (south + north) / 2)
        reach = np.linalg.norm(chart.project(lon[known], lat[known]), axis=1).max()
        fits = reach <= 2 * RADIUS * np.sin(np.radians(_WIDEST) / 2) and max(north, -south) > _TROPICAL
        if not fits or (plain and (regular or not circling)):
            chart = Chart(middle, None, 0 if plain or (west >= -180 and east <= 180) else middle)
        return cls(chart, lon, lat)

    @property
    def places(self) -> Floats:
        return self.chart.project(self.lon, self.lat)

    def mesh(self, values: Floats) -> tuple[Floats, Floats]:
        """Places and values to contour. The values are a stack of fields, and keep their first axis."""
        if self.lon.ndim == 2 and (self.lon == self.lon[0]).all() and (self.lat[:, 0] == self.lat.T).all():
            lon, values = _eastwards(self.lon[0], values)
            return self.chart.project(lon, self.lat[:, :1]), values
        places = self.places
        if self.lon.ndim == 2 and np.isfinite(places).all():
            longest = max(np.abs(np.diff(places[..., 0], axis=axis)).max() for axis in (0, 1))
            if self.chart.latitude is not None or longest < 180:  # or else the map's edge tears it
                return places, values
        return _resampled(places.reshape(-1, 2), values.reshape(len(values), -1))

    def surround(self, mesh: Floats) -> tuple[tuple[Axis, Axis], list[Mark]]:
        """The axes of the map, and the coastlines and graticule that go over it."""
        known, flat = np.isfinite(self.lon + self.lat), self.chart.latitude is None
        (west, east), lat = _sector(self.lon[known]), self.lat[known]
        places = mesh.reshape(-1, 2) if flat else self.places[known]
        rim = places[ConvexHull(places, qhull_options="QJ").vertices]
        inside = partial(_clipped, self.chart, rim)
        coasts = Line(inside(*coastlines(fine=east - west < _REGIONAL).T), INK, width=0.6)
        circling = east - west > _CIRCLING
        meridians = {
            x: _bearing((x + 180) % 360 - 180, "E", "W") for x in _steps(west, east, 6 if circling else 4)
        }
        parallels = {y: _bearing(y, "N", "S") for y in _steps(lat.min(), lat.max(), 4)}
        if flat:
            across = Axis(
                "", extent(rim[:, 0], 0), {x - self.chart.origin: name for x, name in meridians.items()}
            )
            return (across, Axis("", extent(rim[:, 1], 0), parallels)), [coasts]

        polewards, eastwards = (
            np.linspace(-89, 89, 713) * np.sign(self.chart.latitude or 1),
            np.linspace(west - 2, east + 2, 721),
        )
        rays = {name: inside(x, polewards) for x, name in meridians.items()}
        rings = {name: inside(eastwards, y) for y, name in parallels.items() if abs(y) < 90}
        marks: list[Mark] = [
            Line(joined([*rays.values(), *rings.values()]), GREY, dash="dot", width=0.5),
            coasts,
            Line(np.vstack([rim, rim[:1]]), SLATE, width=0.8),
            *_edge_labels(rays if circling else rays | rings, np.ptp(rim, axis=0).max()),
        ]
        return (Axis("", extent(rim[:, 0], 0.15), {}), Axis("", extent(rim[:, 1], 0.11), {})), marks


def _clipped(chart: Chart, rim: Floats, lon: Any, lat: Any) -> Floats:
    """The parts of a line that lie within a map's rim, broken where they leap from one side to the other."""
    line, size = chart.project(lon, lat), np.ptp(rim, axis=0)
    leaps = np.abs(np.diff(line[:, 0], prepend=line[:1, 0])) > size[0] / 2
    line[leaps | ~Path(rim).contains_points(line, radius=0.004 * size.min())] = np.nan
    return joined(pieces(line))


def horizontal(field: xr.DataArray) -> list[str]:
    """The dimensions over which both latitude and longitude are known, those of latitude first."""
    names = [find(field, role) for role in ("latitude", "longitude")]
    if not all(name and field[name].size > 2 - (field[name].dims == (name,)) for name in names):
        return []
    return list(dict.fromkeys(str(dim) for name in names for dim in field[name].dims))


def _sector(lon: Floats) -> tuple[float, float]:
    """The western and eastern ends, on either side of the widest gap between longitudes."""
    around = np.unique(np.round(lon % 360, 6))
    gaps = np.diff(around, append=around[0] + 360)
    if len(around) > 2 and gaps.max() <= max(1.5 * np.median(gaps), 2):
        return float(lon.min()), float(lon.min()) + 360
    west = (around[(np.argmax(gaps) + 1) % len(around)] + 180) % 360 - 180
    return float(west), float(west + 360 - gaps.max())


def _eastwards(lon: Floats, values: Floats) -> tuple[Floats, Floats]:
    """Columns from west to east, closed if they circle the globe, with a blank one in any wide gap."""
    west, east = _sector(lon)
    lon, order = np.unique(np.round((lon - west + 1e-4) % 360 - 1e-4, 6) + west, return_index=True)
    if east - west == 360:
        lon, order = np.append(lon, east), np.append(order, order[0])
    steps = np.diff(lon)
    beside = np.maximum(np.append(steps[1:], 0), np.append(0, steps[:-1]))
    gaps = np.flatnonzero((steps > 3 * beside) & (beside > 0)) + 1
    return np.insert(lon, gaps, lon[gaps] - steps[gaps - 1] / 2), np.insert(
        values[..., order], gaps, np.nan, -1
    )


def _resampled(places: Floats, values: Floats) -> tuple[Floats, Floats]:
    """Scattered values on an even mesh, which is blank far from any of them."""
    known = np.isfinite(places).all(axis=1)
    places, values = places[known], values[:, known]
    mesh = np.stack(np.meshgrid(*np.linspace(places.min(axis=0), places.max(axis=0), _RESAMPLED).T), -1)
    tree = KDTree(places)
    distances, nearest = tree.query(mesh)
    spacing = tree.query(places[nearest], [min(7, len(places))])[0][..., 0]
    triangles = Delaunay(places, qhull_options="QJ")
    smooth = np.moveaxis(LinearNDInterpolator(triangles, values.T)(mesh), -1, 0)
    return mesh, np.where(distances <= spacing, smooth, np.nan)


def _steps(least: float, most: float, count: int) -> list[float]:
    step = next((step for step in _GRATICULE if (most - least) / step <= count), _GRATICULE[-1])
    return [float(step * k) for k in range(int(np.ceil(least / step)), int(most // step) + 1)]


def _bearing(angle: float, positive: str, negative: str) -> str:
    return f"{abs(angle):g}°{'' if angle % 180 == 0 else positive if angle > 0 else negative}"


def _edge_labels(lines: dict[str, Floats], size: float) -> list[Mark]:
    """Each line's name just before its start, unless another is there."""
    labels: list[Text] = []
    for name, line in lines.items():
        line = line[np.isfinite(line[:, 0])]
        if len(line) > 10:
            away = (line[0] - line[5]) / np.linalg.norm(line[0] - line[5])
            point = line[0] + size * away * [0.09, 0.045]
            if all((np.abs(point - other.point) > size * np.array([0.13, 0.06])).any() for other in labels):
                labels.append(Text(point, name, SLATE))
    return list(labels)
