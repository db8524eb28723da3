"""A verdict in words and tables."""

from __future__ import annotations

import textwrap
from dataclasses import asdict
from typing import TYPE_CHECKING, Any

import numpy as np

from .._results.features import RegimeComponent, RegimeLoop
from .._results.regimes import Regimes
from . import advice, cycles
from .provenance import describe_data, left_out, plural, time_span
from .report import tabulate, template
from .views import name_view, place_component

if TYPE_CHECKING:
    import pandas as pd

_KINDS = ("component", "loop")
_NOISES = {
    "phase": "Gaussian surrogates with the data's spectra",
    "ar1": "VAR(1) surrogates",
    "gaussian": "white Gaussian surrogates",
    "paper": "Gaussian samples",
}
_WIDTH = 88


def headline(r: Regimes) -> str:
    if r.significant:
        found = [f"{len(r.components)} separate components"] * bool(r.components)
        text = f"Regimes found: {' and '.join(found + [plural(len(r.loops), 'loop')] * bool(r.loops))}"
        views = {name_view(f.view, r.bifiltration.projection.axes()) for f in r.found.features}
        # A regime names only the last view that parted it from another.
        first, axes = r.found.features[0].view, r.label_axes
        if len(views) > 1 or (first is not None and axes is not None and len(axes) > len(first)):
            return f"{text}, in several views."
        return f"{text}." if r.found.features[0].view is None else f"{text}, {views.pop()}."
    if np.isnan(r.gaussian_p):
        return "No regimes: no component or loop stands out from noise."
    shape = (
        "one peak, but not Gaussian"
        if r.gaussian_p <= r.test.alpha
        else "not distinguishable from Gaussian noise"
    )
    return f"No regimes: {shape} (p = {r.gaussian_p:.2g})."


def basis(r: Regimes) -> str:
    test = f"{r.test.surrogates} {_NOISES[r.test.null]}"
    if e := r.bifiltration.method.embedding:
        test += f", drawn for the series and then embedded ({e.lags} lags, {abs(e.step)} apart)"
    if r.test.null == "paper":
        rule = "by the paper's pooled rule, which is not calibrated"
    else:
        rule = f"at p <= {r.test.alpha:g} over {'all views and thresholds' if r.test.views else 'all thresholds of the full space'}"
    return f"Data: {describe_data(r.bifiltration)}. Tested against {test}, {rule}."


def _candidates(r: Regimes) -> list[dict[str, Any]]:
    return [
        {
            "kind": _KINDS[c.degree],
            "view": name_view(c.view, r.bifiltration.projection.axes()),
            "share": c.share,
            "dip": c.dip,
            "depth": c.depth,
            "p": c.p_value,
            "significant": c.reason == 0,
            "reason": advice.reason(c),
        }
        for c in r.found.candidates
    ]


def candidates(r: Regimes) -> pd.DataFrame:
    import pandas as pd

    kinds = {"kind": str, "view": str, "share": float, "dip": float, "depth": float, "p": float}
    kinds |= {"significant": bool, "reason": str}
    return pd.DataFrame(_candidates(r), columns=list(kinds)).astype(kinds)


def _plain(value: Any) -> Any:
    """As JSON has it: NaN and infinity are null."""
    if isinstance(value, dict):
        return {key: _plain(item) for key, item in value.items()}
    if isinstance(value, list):
        return [_plain(item) for item in value]
    return None if isinstance(value, float) and not np.isfinite(value) else value


def summary(r: Regimes) -> dict[str, Any]:
    b = r.bifiltration
    shares = np.bincount(r.row_labels + 1, minlength=r.count + 1)[1:] / len(b.ranking)

    def entry(f: RegimeComponent | RegimeLoop, number: int | None) -> dict[str, Any]:
        measures = ("lifespan", "birth", "death", "threshold", "thresholds", "p_value", "dip", "depth")
        return {
            "regime": number,
            "share": None if number is None else float(shares[number]),
            "rows": f.size if isinstance(f, RegimeComponent) else len(f.cycle),
            **{name: getattr(f, name) for name in measures},
            "view": None if f.view is None else f.view.tolist(),
            "where": place_component(f, b)
            if isinstance(f, RegimeComponent)
            else name_view(f.view, b.projection.axes()),
        }

    found: dict[str, Any] = _plain(
        {
            "significant": r.significant,
            "verdict": headline(r),
            "advice": advice.paragraphs(r),
            "rows": len(b.ranking),
            "missing": r.missing,
            "columns": list(b.projection.axes()),
            "span": time_span(b),
            "left_out": left_out(b),
            "test": asdict(r.test),
            "gaussian_p": r.gaussian_p,
            "sensitivity": r.sensitivity,
            "components": [entry(c, i) for i, c in enumerate(r.components)],
            "loops": [
                entry(loop, None if r.components else i) | cycles.summary(r, i)
                for i, loop in enumerate(r.loops)
            ],
            "candidates": _candidates(r),
        }
    )
    return found


def table(r: Regimes) -> list[list[str]]:
    rows, found = (
        [["regime", "kind", "rows", "lifespan", "at %", "seen at %", "p", "dip", "share", "view"]],
        summary(r),
    )
    for kind in _KINDS:
        for f in found[f"{kind}s"]:
            at, first, last = (
                f"{p:.0f}" if f["view"] else f"{p:g}" for p in (f["threshold"], *f["thresholds"])
            )
            regime, share = ("-", "-") if f["regime"] is None else (str(f["regime"]), f"{f['share']:.0%}")
            measures = [f"{f['lifespan']:.3f}", at, first if first == last else f"{first}-{last}"]
            evidence = [f"{f['p_value']:.3g}", "-" if f["dip"] is None else f"{f['dip']:.1f}"]
            rows.append([regime, kind, str(f["rows"]), *measures, *evidence, share, f["where"]])
    return rows if r.significant else []


def describe(r: Regimes) -> str:
    wrapped = [
        textwrap.fill(text, _WIDTH, break_on_hyphens=False, break_long_words=False)
        for text in [*advice.paragraphs(r), basis(r)]
    ]
    return "\n".join(filter(None, [headline(r), tabulate(table(r), ragged=True), *wrapped]))


def html(r: Regimes) -> str:
    return template("verdict.html").render(
        verdict=headline(r), table=table(r), advice=advice.paragraphs(r), basis=basis(r)
    )
