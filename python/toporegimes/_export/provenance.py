"""Which data a result rests on, and what was left out of it, in words."""

import numpy as np

from .._data.layout import Layout, are_dates, time_steps, usual_step
from .._engine import rankings
from .._results.cloud import RankedCloud

_LISTED = 15  # more columns than this are only counted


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
    parts.append(f"ranked by {rankings.describe(b.method.density)}" + " on a grid" * b.density_approximate)
    text = ", ".join(parts) + ", least dense first" * b.method.reverse
    return f"{text}. Left out: {'; '.join(clauses)}" if (clauses := left_out(b)) else text


def time_span(b: RankedCloud) -> tuple[str, str] | None:
    """The first and last dates that were analysed, as precise as their step, if the rows have dates."""
    times = b.layout.times()
    if times is None or not are_dates(times) or times.dtype.kind == "m":
        return None
    times = np.unique(times[b.ranking])
    step = usual_step(np.asarray(time_steps(times)))
    digits = len("yyyy-mm" if step >= 28 else "yyyy-mm-dd" if step > 0.9 else "yyyy-mm-dd hh:mm")
    first, last = (str(t).replace("T", " ")[:digits] for t in times[[0, -1]])
    return first, last


def left_out(b: RankedCloud) -> list[str]:
    """A clause for each thing that the reader or the analysis left out, with the reason."""
    columns, dropped = b.projection.columns, ~b.projection.kept
    clauses = [clause for clause in columns.attrs.get("left_out", "").split("; ") if clause]
    if dropped.any():
        names = np.array(columns.names())[dropped] if _is_table(columns) else []
        count = f"{dropped.sum()} of {plural(columns.size, _unit(columns))}"
        clauses.append(
            f"{', '.join(names) if 0 < len(names) <= _LISTED else count} (often or always missing)"
        )
    if missing := len(b.points) - len(b.ranking):
        clauses.append(f"{plural(missing, 'row')} with missing values")
    return clauses


def _source(b: RankedCloud) -> str:
    columns, kept = b.projection.columns, b.projection.kept
    level = f"at {columns.attrs['level']:g} hPa" if "level" in columns.attrs else None
    if columns.coords and _is_table(columns) and kept.sum() <= _LISTED:
        return f" from {', '.join(np.array(columns.names())[kept])}"
    cells = plural(int(kept.sum()), _unit(columns)) if b.method.eofs else None
    source = " of ".join(filter(None, [cells, columns.attrs.get("name")]))
    return " ".join(filter(None, [" from", source, level])) if source else ""


def _is_table(columns: Layout) -> bool:
    return len(columns.dims) == 1 and (columns.ticks is not None or not columns.coords)


def _unit(columns: Layout) -> str:
    return "column" if _is_table(columns) else "grid cell"
