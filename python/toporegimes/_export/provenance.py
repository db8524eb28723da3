"""Which data a result rests on, and what was left out of it, in words."""

import re

import numpy as np

from .._data.layout import are_dates, time_steps, usual_step
from .._engine import rankings
from .._results.cloud import RankedCloud


def plural(count: int, noun: str) -> str:
    return f"{count} {noun}{'' if count == 1 else 's'}"


def describe_data(b: RankedCloud) -> str:
    """The size, source, time span and ranking of the data, and what was left out."""
    size = f"{plural(len(b.ranking), 'row')} by {plural(b.points.shape[1], 'EOF' if b.method.eofs else 'column')}"
    parts, span = [size + _source(b)], time_span(b)
    if span:
        parts.append(" to ".join(span))
    if (runs := int(b.layout.members().max()) + 1) > 1:
        parts.append(f"pooling {plural(runs, 'forecast' if b.layout.forecast else 'member')}")
    parts.append(
        f"ranked by {rankings.describe(b.method.density)}" + ", approximately" * b.density_approximate
    )
    text = ", ".join(parts) + ", least dense first" * b.method.reverse
    return f"{text}. Left out: {'; '.join(clauses)}" if (clauses := left_out(b)) else text


def time_span(b: RankedCloud) -> tuple[str, str] | None:
    """The first and last dates that were analysed, as precise as their step; or the range of named times such as ages."""
    times = b.layout.times()
    if times is None or times.dtype.kind == "m":
        return None
    if not are_dates(times):
        name = getattr(b.layout.coords.get(b.layout.dims[-1]), "attrs", {}).get("long_name")
        numbers = times[b.ranking] if name and times.dtype.kind in "iuf" else None
        return None if numbers is None else (f"{name} {numbers.min():.10g}", f"{numbers.max():.10g}")
    times = np.unique(times[b.ranking])
    if not (times := times[times == times]).size:  # NaT is no date
        return None
    step = usual_step(np.asarray(time_steps(times)))
    unwanted = r"-\d\d( .*)?$" if step >= 28 else r" .*" if step > 0.9 else r"(?<=:\d\d):.*"
    first, last = (re.sub(unwanted, "", str(t).replace("T", " ")) for t in times[[0, -1]])
    return first, last


def left_out(b: RankedCloud) -> list[str]:
    """A clause for each thing that the reader or the analysis left out, with the reason."""
    missing = len(b.points) - len(b.ranking)
    return b.projection.left_out() + [f"{plural(missing, 'row')} with missing values"] * bool(missing)


def _source(b: RankedCloud) -> str:
    """The columns that were used and, if it is known, the variable and level that they are of."""
    columns, attrs = b.projection.columns, b.projection.columns.attrs
    used = (
        columns.describe(b.projection.kept)
        if columns.dims and (columns.coords or columns.parts or b.method.eofs)
        else None
    )
    source = " of ".join(filter(None, [used, attrs.get("name")]))
    return f" from {source}" * bool(source) + (f" at {attrs['level']:g} hPa" if "level" in attrs else "")
