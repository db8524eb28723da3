"""How the flow goes round each loop, in words and in the data's units of time."""

import math
from typing import Any, NamedTuple

import numpy as np

from .._data.layout import Layout, are_dates, time_steps
from .._engine.settings import Embedding
from .._results.regimes import Regimes
from .provenance import plural
from .wording import worded

_YEAR = 365.2425
_DAYS = {
    "years": _YEAR,
    "months": _YEAR / 12,
    "days": 1,
    "hours": 1 / 24,
    "minutes": 1 / 1440,
    "seconds": 1 / 86400,
}
_FORCED = {"seasonal": _YEAR, "daily": 1}  # their periods, in days
_REMEDIES = {
    "seasonal": "take anomalies first (tr.climate.anomalies, or --anomalies)",
    "daily": 'take daily means first, as with data.resample(time="1D").mean()',
}
# A period is that of a forced cycle if it is this near, or as near as its interval says, up to the second.
# The first lets a model's year have 360 days.
_ALWAYS_NEAR, _NEVER_NEAR = 0.02, 0.1
_ALIKE = 0.5  # the correlation above which the first and last lags of an embedding are too close


class Step(NamedTuple):
    """The time between consecutive rows."""

    length: float
    unit: str


def time_step(rows: Layout, period: float) -> Step:
    """In the data's own unit: for dates, years, months or days, or less if the period is under two of those."""
    steps = None if rows.ticks is None else time_steps(rows.ticks)
    if rows.ticks is None or steps is None:
        return Step(1, "time steps")
    steps = steps[rows.follows()[1 : rows.shape[-1]]]
    step = float(steps.mean()) if steps.size else 1
    if not are_dates(rows.ticks):
        attrs = rows.coords[rows.dims[-1]].attrs
        unit = str(attrs.get("units", "")).split(" since ")[0]
        return Step(
            step, unit or ("time steps" if step == 1 else f"units of {attrs.get('long_name', rows.dims[-1])}")
        )
    for unit, days in _DAYS.items():
        if days > 1 and abs(step / days / max(1, round(step / days)) - 1) < _ALWAYS_NEAR:
            return Step(round(step / days), unit)  # whatever the calendar
        if days <= 1 and not period * step < 2 * days:
            break
    return Step(step / days, unit)


def summary(r: Regimes, k: int) -> dict[str, Any]:
    loop = r.loops[k]
    step = time_step(r.layout, loop.period)
    period, low, high = (step.length * steps for steps in (loop.period, *loop.period_interval))

    def is_near(days: float) -> bool:
        forced = days / _DAYS.get(step.unit, math.nan)
        off = abs(period / forced - 1)
        return off <= _ALWAYS_NEAR or (low <= forced <= high and off <= _NEVER_NEAR)

    return {
        "goes_round": not math.isnan(loop.period),
        "turns": loop.turns,
        "period": period,
        "period_interval": [low, high],
        "period_unit": step.unit,
        "period_steps": loop.period,
        "forced": next((name for name, days in _FORCED.items() if is_near(days)), None),
    }


def period_text(r: Regimes, k: int) -> str:
    """Such as "27.7 months"; empty if the flow does not go round."""
    s = summary(r, k)
    return f"{_rounded(s['period'], s['period'])} {s['period_unit']}" if s["goes_round"] else ""


def _rounded(value: float, period: float) -> str:
    return f"{value:.{max(0, 2 - math.floor(math.log10(period)))}f}"


def paragraphs(r: Regimes) -> list[str]:
    return [_paragraph(r, k) for k in range(len(r.loops))] or [_squashed(r.bifiltration.method.embedding)]


def _squashed(e: Embedding | None) -> str:
    """The warning for lags that are too close to open a loop out, with the step at which memory first runs out."""
    if e is None:
        return ""
    series = e.table[:, 0] - e.table[:, 0].mean()
    memory = np.fft.irfft(np.abs(np.fft.rfft(series, 2 * len(series))) ** 2)[: len(series)]
    span, step = (e.lags - 1) * abs(e.step), int(np.argmax(memory <= 0))
    if span >= step or memory[span] <= _ALIKE * memory[0]:
        return ""
    how = worded(python=f"embed with step={step}", command=f"use --embed {e.lags} {step}")
    return (
        f"The series changes little over the {plural(span, 'time step')} that the lags span, "
        f"so a cycle would be squashed flat. To look for one, {how}."
    )


def _paragraph(r: Regimes, k: int) -> str:
    name, phase, s = "the loop" if len(r.loops) == 1 else f"loop {k}", r.found.phases[k], summary(r, k)
    if phase.problem:
        return f"There is no period for {name}, since no phase goes round it exactly once."
    if np.isnan(phase.p_value):
        return f"Too few rows follow one another in time to tell whether the flow goes round {name}."
    if not s["goes_round"]:
        return (
            f"The flow does not go round {name}, so it has no period: it is a hole in the data, not a cycle."
        )
    low, high = (_rounded(bound, s["period"]) for bound in s["period_interval"])
    interval = f"{low} or more" if math.isinf(phase.longest) else f"{low} to {high}"
    text = (
        f"The flow goes round {name} {s['turns']:.1f} times, "
        f"with a period of {period_text(r, k)} (95 % interval: {interval})."
    )
    if forced := s["forced"]:
        text += f" That is the {forced} cycle. To look for regimes beneath it, {_REMEDIES[forced]}."
    return text
