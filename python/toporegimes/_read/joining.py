"""Several files as successive periods, or as ensemble members."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
import xarray as xr

from .._data.axes import find, lead_dimension
from .._data.layout import are_dates, time_steps, usual_step
from .._data.samples import member_dimension
from .._data.variables import noting
from .alike import joining_time, made_alike

# The attributes by which CMIP, CORDEX, CESM and others name a model, its member, and an experiment.
_MODEL = ("source_id", "model_id", "driving_source_id", "driving_model_id")
_MEMBER = (
    *(
        "variant_label",
        "driving_variant_label",
        "driving_model_ensemble_member",
        "ensemble_member",
        "member_id",
    ),
    *("realization", "realization_index", "initialization_method", "physics_version", "sub_experiment_id"),
)
_EXPERIMENT = ("experiment_id", "driving_experiment_id", "case")


@dataclass(frozen=True, eq=False)
class Part:
    """One file's data, with the file's own attributes."""

    array: xr.DataArray
    path: Path
    attrs: dict[Any, Any] = field(default_factory=dict)


def join_files(parts: list[Part], join: str | None) -> xr.DataArray:
    """Join each run's files in time, and then the runs as members."""
    arrays = made_alike([part.array for part in parts], [part.path for part in parts])
    time = joining_time(arrays[0])
    if all("member" in a.coords and a["member"].dims == (time,) for a in arrays):
        joined = _stacked(arrays, time)
    else:
        runs = _runs(parts, arrays, time, join)
        series = [_in_time([arrays[k] for k in run], time, join) for run in runs.values()]
        joined = series[0] if len(series) == 1 else _as_members(series, list(runs), time)
    return noting(joined, (clause for a in arrays for clause in str(a.attrs.get("left_out", "")).split("; ")))


def _runs(parts: list[Part], arrays: list[xr.DataArray], time: str, join: str | None) -> dict[Any, list[int]]:
    """The files of each run, by its name: the coarsest grouping in which no run has a time twice."""
    stems = [part.path.stem for part in parts]
    alone: dict[Any, list[int]] = {
        name: [k] for k, name in enumerate(stems if len(set(stems)) == len(stems) else range(len(stems)))
    }
    if join or not hasattr(arrays[0].indexes.get(time), "year"):
        return {"": list(range(len(parts)))} if join == "time" else alone
    own = [str(a[name].values) if (name := find(a, "member")) else "" for a in arrays]
    marks = [own, *([str(part.attrs.get(key, "")) for part in parts] for key in (*_MODEL, *_MEMBER))]
    experiments = [[str(part.attrs.get(key, "")) for part in parts] for key in _EXPERIMENT]
    declared = all(part.attrs.get("variant_label") for part in parts)  # CMIP's attributes name a run in full
    undated = [re.sub(r"[-_.]?\d{4,}", "", stem) for stem in stems]  # names less their years
    by_name = [] if declared else [[*marks, [part.path.parent.name for part in parts], undated]]
    for columns in (marks, marks + experiments, *by_name):
        telling, runs = [c for c in columns if len(set(c) - {""}) > 1], dict[Any, list[int]]()
        for k in range(len(parts)):
            runs.setdefault("_".join(column[k] for column in telling), []).append(k)
        overlap = max(_overlap([arrays[k].indexes[time] for k in run]) for run in runs.values())
        if not overlap:
            return runs
        if overlap < 0.5:
            raise ValueError(
                "the files overlap in a few times, so are neither periods nor members; trim the overlap, "
                "or pass join='members' to toporegimes.read, or --join members"
            )
    if declared:
        raise ValueError(
            "the files give one member twice at the same times; leave out the copy, "
            "or pass join='members' to toporegimes.read, or --join members"
        )
    return alone


def _overlap(times: Sequence[Any]) -> float:
    """The greatest part of any file's times that another file has too."""
    files = pd.Series(np.repeat(range(len(times)), [len(t) for t in times]), np.concatenate(times))
    shared = files.groupby(level=0, sort=False).transform("nunique") > 1
    return float(shared.groupby(files.to_numpy()).mean().max())


def _step(array: xr.DataArray, time: str) -> float:
    """The usual step in days, or 0 if there is none."""
    times = array[time].values
    return usual_step(np.asarray(time_steps(np.sort(times)))) if are_dates(times) else 0


def _check_steps(arrays: list[xr.DataArray], time: str) -> float:
    steps = [
        step
        for a in arrays
        if a.sizes[time] > 2 and not lead_dimension(a) and 0 < (step := _step(a, time)) < 32
    ]
    if steps and max(steps) > 1.5 * min(steps):
        raise ValueError(
            f"the files have steps of {min(steps):g} and {max(steps):g} days; resample them to one"
        )
    return min(steps, default=0)


def _in_time(arrays: list[xr.DataArray], time: str, join: str | None) -> xr.DataArray:
    if len(arrays) == 1:
        return arrays[0]
    step, joined = _check_steps(arrays, time), _concat(arrays, time)
    if not are_dates(joined[time].values):
        return joined if joined[time].to_index().is_unique else joined.drop_vars(time)
    if join and not joined.indexes[time].is_unique:
        raise ValueError("the files share some times, so are not successive periods; trim the overlap")
    if not join and _step(joined, time) < 0.75 * step:
        raise ValueError(
            "the files' times fall between each other, so they could be one record or several members; "
            "say which with join= in toporegimes.read, or --join"
        )
    return joined.sortby(time)


def _as_members(runs: list[xr.DataArray], names: list[Any], time: str) -> xr.DataArray:
    runs = _same_stamps(runs, time, _check_steps(runs, time))
    own = [find(run, "member") for run in runs]
    member = next(filter(None, map(member_dimension, runs)), None)
    if own[0] and len(set(own)) == 1:
        spread = [run if own[0] in run.dims else run.expand_dims(own[0]) for run in runs]
        if (joined := _concat(spread, own[0])).indexes[own[0]].is_unique:
            return joined
    if member:
        if any(own) or not all(member in run.dims for run in runs):
            raise ValueError(f"the files repeat a value of {member} at the same times; renumber the members")
        return _concat(runs, member)
    runs = [run.drop_vars(name or []) for run, name in zip(runs, own, strict=True)]
    return _concat(runs, "member").assign_coords(member=names)


def _same_stamps(runs: list[xr.DataArray], time: str, step: float) -> list[xr.DataArray]:
    """Members may stamp a day at different hours, and a month on different days."""
    if step < 1 or all(run.indexes[time].isin(runs[0].indexes[time]).any() for run in runs):
        return runs
    days = [run.indexes[time].floor("D") for run in runs]
    if step >= 28:
        days = [d - pd.to_timedelta(np.asarray(d.day) - 1, "D") for d in days]
    return [run.assign_coords({time: d}) for run, d in zip(runs, days, strict=True)]


def _stacked(arrays: list[xr.DataArray], time: str) -> xr.DataArray:
    """Tables in which a column names each row's member."""
    if pd.concat(a["member"].to_series().reset_index() for a in arrays).duplicated().any():
        raise ValueError("the files give a member twice at one time; trim the overlap, or rename the members")
    return _concat(arrays, time).sortby(["member", time])


def _concat(arrays: list[xr.DataArray], dim: str) -> xr.DataArray:
    """Concatenate, without the single coordinates that are true of only some of the files."""
    first = arrays[0]
    singles = {name: c.variable for a in arrays for name, c in a.coords.items() if not c.ndim}
    unlike = [
        name
        for name, value in singles.items()
        if name not in (dim, find(first, "level"))
        if not all(name in a.coords and value.equals(a[name].variable) for a in arrays)
    ]
    arrays = [a.drop_vars(unlike, errors="ignore") for a in arrays]
    try:
        return xr.concat(arrays, dim, join="outer", coords="minimal", compat="override")
    except (ValueError, TypeError) as error:
        raise ValueError(f"the files do not share their columns, grid and calendar: {error}") from None
