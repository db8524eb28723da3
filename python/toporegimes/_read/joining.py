"""Several files as successive periods, or as ensemble members."""

from typing import Any

import pandas as pd
import xarray as xr

from .._data.samples import member_dimension, sample_dimension


def join_files(arrays: list[xr.DataArray], names: list[str]) -> xr.DataArray:
    time = sample_dimension(arrays[0])
    times: list[Any] = [a.indexes.get(time) for a in arrays]
    options: dict[str, Any] = {"coords": "minimal", "compat": "override"}
    if len(units := {str(a.attrs["units"]) for a in arrays if "units" in a.attrs}) > 1:
        raise ValueError(
            f"the files have different units, {' and '.join(sorted(units))}; convert them to one"
        )
    dated = all(hasattr(t, "year") for t in times)
    stacked = all("member" in a.coords and a["member"].dims == (time,) for a in arrays)
    if stacked:
        if pd.concat(a["member"].to_series().reset_index() for a in arrays).duplicated().any():
            raise ValueError(
                "the files give a member twice at one time; trim the overlap, or rename the members"
            )
    elif dated and any(0 < t.isin(times[0]).mean() < 0.5 > times[0].isin(t).mean() for t in times):
        raise ValueError(
            "the files overlap in a few times, so are neither periods nor members; trim the overlap"
        )
    try:
        if len({frozenset(a.dims) for a in arrays}) > 1:
            raise ValueError(f"they have the dimensions {' and '.join({str(a.dims) for a in arrays})}")
        if stacked:
            return xr.concat(arrays, time, join="exact", **options).sortby(["member", time])
        if dated and times[0].append(times[1:]).is_unique:
            return xr.concat(arrays, time, join="exact", **options).sortby(time)
        member = member_dimension(arrays[0])
        xr.align(*arrays, join="exact", exclude=[time, member])
        if member:
            joined = xr.concat(arrays, member, join="outer", **options)
            if not joined[member].to_index().is_unique:
                raise ValueError(f"they repeat a value of {member} at the same times")
            return joined
        members = names if len(set(names)) == len(names) else list(range(len(names)))
        return xr.concat(arrays, "member", join="outer", **options).assign_coords(member=members)
    except (ValueError, TypeError) as error:
        raise ValueError(f"the files do not share their columns, grid and calendar: {error}") from None
