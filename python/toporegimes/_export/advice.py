"""What a verdict leaves open: the best near miss, the record's limits, and what to try next."""

import numpy as np

from .._engine.answers import Candidate, Note
from .._engine.settings import REASONS, limit
from .._results.regimes import Regimes
from . import cycles
from .provenance import plural
from .views import listed, name_view
from .wording import worded

_WHY = {
    "significant": "",
    "no_dip": "sampling noise cuts dips as deep in a flat density",
    "like_noise": "the same search finds dips as deep in Gaussian noise with the data's memory",
    "few_turns": "the record goes round it only {turns:.1f} times, and a cycle needs {least} turns",
    "shadow": "it is only a loop, a bend or other regimes, seen from the side",
    "between_regimes": "it is only the thin ground between the regimes",
    "too_small": "it holds too few rows: a regime needs 1 % of them",
}
_NEAR = 0.2  # beside regimes, a near miss is worth a mention up to this p-value
_SHORT = 0.5  # a record that needs a deeper dip than this is called short
_LISTED = 4  # the most notes of one kind


def reason(c: Candidate) -> str:
    return _WHY[REASONS[c.reason]].format(turns=c.turns, least=limit("turns"))


def paragraphs(r: Regimes) -> list[str]:
    misses = [(i, c) for i, c in enumerate(r.found.candidates) if c.reason]
    if r.significant:  # only one that may be a further regime matters
        misses = [(i, c) for i, c in misses if c.p_value <= _NEAR and REASONS[c.reason] != "shadow"]
    parts = [
        *cycles.paragraphs(r),
        _floor(r),
        _near_miss(r, misses[0][1]) if misses else _no_miss(r),
        _sensitivity(r),
        _grain(r.found.notes),
    ]
    return [text for text in [*parts, _next(r, misses)] if text]


def _floor(r: Regimes) -> str:
    least = 1 / (r.test.surrogates + 1)
    reported = [f.p_value for f in r.found.features] or [r.gaussian_p]
    if r.test.null == "paper" or not min(reported) < least * (1 + 1e-9):
        return ""
    return f"p = {least:.3g} is the least that {r.test.surrogates} surrogates allow."


def _near_miss(r: Regimes, c: Candidate) -> str:
    where = name_view(c.view, r.bifiltration.projection.axes())
    what = (
        f"a loop {where}"
        if c.degree
        else f"a {'further' if r.components else 'second'} peak {where}, with {c.share:.0%} of the rows"
    )
    return (
        f"Best near miss: {what}. The density dips by {c.depth:.0%} (p = {c.p_value:.2g}), but {reason(c)}."
    )


def _no_miss(r: Regimes) -> str:
    return (
        "There is no near miss: no view has even a faint dip." if r.test.views and not r.significant else ""
    )


def _sensitivity(r: Regimes) -> str:
    if np.isnan(r.sensitivity):
        return ""
    if r.sensitivity >= 1:
        return "For its memory in time, this record is too short to be sure of showing even a clean gap."
    return f"This record would show a dip of about {r.sensitivity:.0%} of the peak density half the time, and deeper ones more often."


def _grain(notes: list[Note]) -> str:
    def some(kind: str, words: list[str]) -> str:
        return kind.format(listed(words[:_LISTED] + ["others"] * (len(words) > _LISTED))) if words else ""

    rounded = [n.column for n in notes if n.kind == "rounded"]
    masses = [
        f"{n.column} = {n.value:.6g} in {plural(n.rows, 'row')}" for n in notes if n.kind == "point_mass"
    ]
    wild = [f"{n.rows} in {n.column}, such as {n.value:.6g}" for n in notes if n.kind == "wild"]
    clauses = [
        some("the rounding of {}", rounded),
        some("point masses ({})", masses),
        some("wild values ({})", wild),
    ]
    return f"Not taken for regimes: {'; '.join(filter(None, clauses))}." if notes else ""


def _next(r: Regimes, misses: list[tuple[int, Candidate]]) -> str:
    if r.significant or np.isnan(r.gaussian_p):
        return ""
    steps = []
    if not r.test.views:
        how = worded(python="use views=True, which sees", command="leave out --no-views, as views see")
        steps.append(f"{how} far more in many columns")
    if r.sensitivity > _SHORT or any(
        c.p_value <= _NEAR or REASONS[c.reason] == "few_turns" for _, c in misses
    ):
        steps.append("use a longer record, or pool ensemble members")
    if peaks := [i for i, c in misses if c.degree == 0 and c.p_value <= _NEAR]:
        how = worded(python=f"with r.near_miss({peaks[0]})", command="in regimes.png")
        steps.append(f"look at the near miss {how}")
    if r.gaussian_p <= r.test.alpha:
        how = worded(python="tr.kmeans", command="--kmeans K")
        steps.append(f"describe the shape with {how}, whose clusters need not be separate peaks")
    steps.append(
        "try other variables, such as the jet's latitude, or remove a trend or seasonal cycle that may blur the regimes"
        + worded(python="", command=" (--detrend or --anomalies)")
    )
    return f"Next: {'; '.join(steps)}."
