"""Results as plain NetCDF. docs/files.md describes the format."""

import json
import os
from dataclasses import asdict, dataclass
from typing import Any

import numpy as np
import xarray as xr

from . import __version__, _rankings
from ._atomic import replacing
from ._bifiltration import Bifiltration, read_bifiltration
from ._layout import Layout
from ._method import Method, breaks
from ._projection import Projection
from ._regimes import Regimes, Test, read_regimes
from ._slice import join, pack_parts
from ._types import Floats, Integers, frozen, require

FORMAT = 1
_MEASURES = {
    "h0": ("end", ["birth", "death"]),
    "h1": ("end", ["birth", "death"]),
    "sightings": ("measure", ["slice", "birth", "death", "p_value", "dip"]),
    "features": ("property", ["slice", "birth", "death", "p_value", "dip", "first_slice", "last_slice"]),
}


def to_dataset(b: Bifiltration, r: Regimes | None = None) -> xr.Dataset:
    p, out = b.projection, xr.Dataset(coords={"threshold": list(b.thresholds), "degree": [0, 1]})
    out["sizes"], out["ranking"] = ("threshold", [len(s.rows) for s in b]), ("rank", b.ranking)
    out["scale"] = "axis", p.scale
    slices = [
        {"h0": s.h0, "h1": s.h1, "h0_sizes": s.h0_sizes, "members": join([c.members for c in s.components])}
        | pack_parts(s.loops)
        for s in b
    ]
    for name in slices[0]:
        _add_ragged(out, name, name, "threshold", [s[name] for s in slices])
    by_row: dict[str, Any] = {"density": b._density, "points": b.points.T}
    by_column: dict[str, Any] = {
        "kept": p.kept.astype(np.int8),
        "mean": _full(p, p.mean),
        "weights": _full(p, p.weights),
    }
    if p.basis is not None:
        by_column["basis"] = _full(p, p.basis)
    if r is not None:
        _add_regimes(out, r)
        by_row |= {"core": r._core, "labels": r._labels}

    # The user's own dimensions and coordinates keep their names, unless those are taken.
    taken = {*map(str, out.variables), *map(str, out.dims), *by_row, *by_column}
    layouts = {}
    for role, layout, variables in (("rows", b._rows, by_row), ("columns", p.columns, by_column)):
        names = {
            n: f"data_{n}" if n in taken else n.replace("/", "_") for n in (*layout.dims, *layout.coords)
        }
        for name, values in variables.items():
            array = layout.array(values, lead=(" lead",) * (values.ndim - 1))
            array = array.rename({old: new for old, new in names.items() if old != new})
            out[name] = array.rename({" lead": "axis"}) if values.ndim > 1 else array
        layouts[role] = {
            "kind": layout.kind,
            "dims": layout.dims,
            "coords": list(layout.coords),
            "names": names,
        }

    density, settings = (
        b.method.density,
        {k: getattr(b.method, k) for k in ("normalize", "eofs", "reverse", "top")},
    )
    kinds = [name for name, kind in _rankings.NAMES.items() if isinstance(density, kind)]
    settings["density"] = {"kind": kinds[0]} | vars(density) if kinds else {"kind": "own"}
    settings["density_approximate"] = b.density_approximate
    return out.assign_attrs(
        toporegimes_format=FORMAT,
        toporegimes_version=__version__,
        settings=json.dumps(settings | ({"test": asdict(r.test)} if r else {})),
        layouts=json.dumps(layouts),
    )


def _full(p: Projection, values: Floats) -> Floats:
    full = np.full((*values.shape[:-1], p.columns.size), np.nan)
    full[..., p.kept] = values
    return full


def _add_ragged(out: xr.Dataset, variable: str, name: str, over: str, pieces: list[Any]) -> None:
    """Store pieces end to end, with their lengths, as CF's contiguous ragged arrays do."""
    dims: tuple[str, ...] = (f"{variable}_item",)
    if name in _MEASURES:
        dims += (_MEASURES[name][0],)
        out.coords[dims[1]] = _MEASURES[name][1]
    out[variable] = dims, np.concatenate(pieces)
    out[f"{variable}_count"] = over, [len(piece) for piece in pieces], {"sample_dimension": dims[0]}


def _add_regimes(out: xr.Dataset, r: Regimes) -> None:
    place = r.bifiltration.thresholds.index

    def table(features: list[Any]) -> Floats:
        rows = [
            [place(f.threshold), f.birth, f.death, f.p_value, f.dip, *map(place, f.thresholds)]
            for f in features
        ]
        return np.array(rows, float).reshape(-1, 7)

    out["levels"] = ("threshold", "degree"), r.noise
    _add_ragged(out, "regime_features", "features", "degree", [table(r.components), table(r.loops)])
    _add_ragged(out, "regime_sightings", "sightings", "degree", list(r._sightings))
    sizes = np.array([c.size for c in r.components], np.int64)
    rows = {"members": join([c.members for c in r.components]), "member_counts": sizes}
    for name, values in (rows | pack_parts(r.loops)).items():
        out[f"regime_{name}"] = f"regime_{name}_item", values


def save(dataset: xr.Dataset, path: str | os.PathLike[str]) -> None:
    require("netCDF4", "netcdf")
    with replacing(path) as draft:
        dataset.to_netcdf(draft, engine="netcdf4")


@dataclass(frozen=True)
class _Saved:
    """A dataset, read as the arrays of a job. Its rows are already the caller's."""

    variables: dict[str, Any]
    prefix: str = ""

    def floats(self, name: str, part: int = 0) -> Floats:
        return frozen(np.asarray(self._piece(name, part), np.float64))

    def integers(self, name: str, part: int = 0) -> Integers:
        return frozen(np.asarray(self._piece(name, part), np.int64))

    def _piece(self, name: str, part: int) -> Any:
        name = self.prefix + name if self.prefix + name in self.variables else name
        values, counts = self.variables[name], self.variables.get(f"{name}_count")
        return (values if counts is None else values[counts[:part].sum() :][: counts[part]]).ravel()


def open(path: str | os.PathLike[str] | xr.Dataset) -> Bifiltration | Regimes:
    """Read a result that `to_netcdf` saved, or `to_dataset` returned."""
    if isinstance(path, xr.Dataset):
        saved, source = path, "the dataset"
    else:
        require("netCDF4", "netcdf")
        saved, source = xr.load_dataset(path, engine="netcdf4"), str(path)
    version = saved.attrs.get("toporegimes_format")
    if version is None:
        raise ValueError(f"{source} is not a toporegimes result; read data with toporegimes.read")
    if version > FORMAT:
        raise ValueError(
            f"{source} has format {version}, but this release reads up to {FORMAT}; upgrade toporegimes"
        )
    try:
        return _restore(saved)
    except KeyError as error:
        raise ValueError(f"{source} lacks {error}; open the file as it was saved") from None


def _restore(saved: xr.Dataset) -> Bifiltration | Regimes:
    settings, layouts = json.loads(saved.attrs["settings"]), json.loads(saved.attrs["layouts"])
    rows, columns = (_layout(saved, **layouts[role]) for role in ("rows", "columns"))
    variables = {str(name): v.values for name, v in saved.data_vars.items()}
    variables["points"] = np.moveaxis(variables["points"], 0, -1)
    variables["approximate"] = np.array([settings["density_approximate"]])
    arrays = _Saved(variables)

    kept, scale = arrays.integers("kept") > 0, arrays.floats("scale")
    basis = arrays.floats("basis").reshape(len(scale), -1)[:, kept] if settings["eofs"] else None
    projection = Projection(
        columns, kept, arrays.floats("mean")[kept], arrays.floats("weights")[kept], basis, scale
    )
    complete = np.zeros(rows.size, bool)
    complete[variables["ranking"]] = True
    kind = settings["density"].pop("kind")
    density = (
        arrays.floats("density")[complete] if kind == "own" else _rankings.NAMES[kind](**settings["density"])
    )
    options = (settings[name] for name in ("normalize", "eofs", "reverse", "top"))
    method = Method(density, tuple(saved["threshold"].values.tolist()), *options, *breaks(rows, complete))  # type: ignore[call-arg]
    b = read_bifiltration(arrays, method, projection, rows, None)
    return (
        read_regimes(_Saved(variables, "regime_"), b, Test(**settings["test"]), None)
        if "test" in settings
        else b
    )


def _layout(
    saved: xr.Dataset, kind: Any, dims: list[str], coords: list[str], names: dict[str, str]
) -> Layout:
    back = {new: old for old, new in names.items()}
    stored = {name: saved[names[name]] for name in coords}
    variables = {
        name: xr.Variable([back[str(d)] for d in c.dims], c.values, c.attrs) for name, c in stored.items()
    }
    return Layout(tuple(dims), tuple(saved.sizes[names[d]] for d in dims), kind, variables)
