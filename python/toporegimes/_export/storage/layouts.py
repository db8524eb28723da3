"""The input's rows and columns, and the variables on them."""

from typing import Any

import xarray as xr

from ..._data.layout import Layout


def add_layout(out: xr.Dataset, layout: Layout, variables: dict[str, Any], taken: set[str]) -> dict[str, Any]:
    """Add variables on a layout, and describe it. Its dimensions and coordinates keep any names not taken."""
    names = {n: f"data_{n}" if n in taken else n.replace("/", "_") for n in (*layout.dims, *layout.coords)}
    for name, values in variables.items():
        array = layout.array(values, lead=(" lead",) * (values.ndim - 1))
        array = array.rename({old: new for old, new in names.items() if old != new})
        out[name] = array.rename({" lead": "axis"}) if values.ndim > 1 else array
    return {"kind": layout.kind, "dims": layout.dims, "coords": list(layout.coords), "names": names}


def restore_layout(
    saved: xr.Dataset, kind: Any, dims: list[str], coords: list[str], names: dict[str, str]
) -> Layout:
    back = {new: old for old, new in names.items()}
    stored = {name: saved[names[name]] for name in coords}
    variables = {
        name: xr.Variable([back[str(d)] for d in c.dims], c.values, c.attrs) for name, c in stored.items()
    }
    return Layout(tuple(dims), tuple(saved.sizes[names[d]] for d in dims), kind, variables)
