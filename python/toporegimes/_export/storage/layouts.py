"""The input's rows and columns, and the variables on them."""

import re
from typing import Any

import xarray as xr

from ..._data.layout import Layout
from .coordinates import pack, unpack
from .index import add_index, restore_index


def add_layout(
    out: xr.Dataset, layout: Layout, variables: dict[str, Any], taken: set[str], prefix: str = ""
) -> dict[str, Any]:
    """Add variables on a layout, and describe it. Its own names are kept, if NetCDF allows and they are not taken."""
    names, notes = {}, {}
    for own in dict.fromkeys((*layout.dims, *layout.coords)):
        name = re.sub(r"^\W|[/\s]|^$", "_", prefix + own)
        while name in taken:
            name = f"data_{name}"
        names[own] = name
        taken.add(name)
    for own, coordinate in layout.coords.items():
        stored, notes[own] = pack(coordinate)
        out.coords[names[own]] = [names[str(d)] for d in stored.dims], stored.values, stored.attrs
    dims = [names[d] for d in layout.dims]
    for name, values in variables.items():
        out[name] = ["axis"] * (values.ndim - 1) + dims, values.reshape(values.shape[:-1] + layout.shape)
    index = {} if layout.index is None else {"index": add_index(out, layout.index, dims[0])}
    parts = {name: add_layout(out, part, {}, taken, f"{name}_") for name, part in layout.parts.items()}
    return (
        {
            "kind": layout.kind,
            "dims": layout.dims,
            "shape": layout.shape,
            "coords": list(layout.coords),
            "names": names,
            "notes": notes,
            "attrs": layout.attrs,
        }
        | index
        | ({"parts": parts} if parts else {})
    )


def restore_layout(saved: xr.Dataset, described: dict[str, Any]) -> Layout:
    names, dims, coords = described["names"], tuple(described["dims"]), {}
    back = {new: old for old, new in names.items()}
    for own in described["coords"]:
        stored = unpack(saved.variables[names[own]], described.get("notes", {}).get(own, {}))
        coords[own] = xr.Variable([back[str(d)] for d in stored.dims], stored.values, stored.attrs)
    index = restore_index(saved, described["index"]) if "index" in described else None
    shape = tuple(described["shape"] if "shape" in described else (saved.sizes[names[d]] for d in dims))
    parts = {name: restore_layout(saved, part) for name, part in described.get("parts", {}).items()}
    return Layout(dims, shape, described["kind"], coords, index, described.get("attrs", {}), parts)
