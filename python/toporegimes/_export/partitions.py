"""A partition in words."""

import textwrap

from .._results.partition import Partition
from .report import plural


def describe(p: Partition) -> str:
    heading = f"{plural(p.count, 'regime')} {p.origin}, over {plural(int((p.row_labels >= 0).sum()), 'row')}."
    if p.significant is False:
        heading = f"NOT SIGNIFICANT: {heading} They do not stand out from noise."
    shares = [f"{name}: {share:.0%}" for name, share in zip(p.names, p.occurrence().values, strict=True)]
    return "\n".join([textwrap.fill(heading, 88), *shares])
