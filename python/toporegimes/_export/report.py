"""Results in words and tables."""

from __future__ import annotations

import textwrap
from dataclasses import asdict
from typing import TYPE_CHECKING, Any

import numpy as np

from .._results.bifiltration import Bifiltration
from .._results.regimes import Regimes
from .provenance import describe_data, left_out, plural, time_span

if TYPE_CHECKING:
    import jinja2


_NOISES = {
    "phase": "phase-randomised surrogates",
    "ar1": "VAR(1) surrogates",
    "gaussian": "white Gaussian surrogates",
    "paper": "Gaussian samples",
}


def _tabulate(rows: list[list[str]]) -> str:
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    return "\n".join("  ".join(map(str.rjust, row, widths)).rstrip() for row in rows)


def describe_bifiltration(b: Bifiltration) -> str:
    table = [["densest %", "rows", "longest split", "its size", "longest loop", "second loop"]]
    for s in b:
        split = np.flatnonzero(s.h0_sizes[1:] > 3)[:1] + 1
        cells = [f"{s.h0[split[0], 1]:.3f}", str(s.h0_sizes[split[0]])] if split.size else ["-", "-"]
        loops = [f"{death - birth:.3f}" for birth, death in s.h1[:2]]
        table.append([f"{s.threshold:g}", str(len(s.rows)), *cells, *[*loops, "-", "-"][:2]])
    if len(table) > 26:
        table[13:-12] = [["..."] * 6]
    return (
        f"Bifiltration of {describe_data(b)}\n{_tabulate(table)}\nSplits of up to three rows are not shown."
    )


def verdict(r: Regimes) -> str:
    if not r.significant:
        return "No regimes: no component or loop stands out from noise."
    found = [f"{len(r.components)} separate components"] * bool(r.components)
    return f"Regimes found: {' and '.join(found + [plural(len(r.loops), 'loop')] * bool(r.loops))}."


def basis(r: Regimes) -> str:
    test = f"{r.test.surrogates} {_NOISES[r.test.null]}"
    if r.test.null == "paper":
        rule = "by the paper's pooled rule, which is not calibrated"
    else:
        rule = f"at p <= {r.test.alpha:g} over all thresholds and both degrees"
    return f"Data: {describe_data(r.bifiltration)}. Tested against {test}, {rule}."


def summary(r: Regimes) -> dict[str, Any]:
    shares = np.bincount(r.row_labels + 1, minlength=r.count + 1)[1:] / len(r.bifiltration.ranking)

    def entries(features: list[Any], numbered: bool) -> list[dict[str, Any]]:
        return [
            {"regime": i if numbered else None, "share": float(shares[i]) if numbered else None}
            | {"rows": len(f.members if hasattr(f, "members") else f.cycle), "lifespan": f.lifespan}
            | {
                name: getattr(f, name)
                for name in ("birth", "death", "threshold", "thresholds", "p_value", "dip")
            }
            for i, f in enumerate(features)
        ]

    return {
        "significant": r.significant,
        "verdict": verdict(r),
        "rows": len(r.bifiltration.ranking),
        "missing": r.missing,
        "columns": list(r.bifiltration.projection.axes()),
        "span": time_span(r.bifiltration),
        "left_out": left_out(r.bifiltration),
        "test": asdict(r.test),
        "components": entries(r.components, True),
        "loops": entries(r.loops, not r.components),
    }


def table(r: Regimes) -> list[list[str]]:
    rows, found = (
        [["regime", "kind", "rows", "lifespan", "at %", "seen at %", "p", "dip", "share"]],
        summary(r),
    )
    for kind in ("component", "loop"):
        for f in found[f"{kind}s"]:
            first, last = f["thresholds"]
            seen = f"{first:g}" if first == last else f"{first:g}-{last:g}"
            regime, share = ("-", "-") if f["regime"] is None else (str(f["regime"]), f"{f['share']:.0%}")
            measures = [f"{f['lifespan']:.3f}", f"{f['threshold']:g}", seen, f"{f['p_value']:.3g}"]
            rows.append([regime, kind, str(f["rows"]), *measures, f"{f['dip']:.1f}", share])
    return rows if r.significant else []


def describe_regimes(r: Regimes) -> str:
    return "\n".join(filter(None, [verdict(r), _tabulate(table(r)), textwrap.fill(basis(r), 88)]))


def template(name: str) -> jinja2.Template:
    import jinja2

    return jinja2.Environment(
        loader=jinja2.PackageLoader("toporegimes._export"), autoescape=True
    ).get_template(name)


def html_verdict(r: Regimes) -> str:
    return template("verdict.html").render(verdict=verdict(r), table=table(r), basis=basis(r))
