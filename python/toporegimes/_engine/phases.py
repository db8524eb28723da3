"""The phases of loops."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from .._types import Floats, Integers, join, lengths
from . import abi
from .answers import Phase, pack_loops, pack_views, read_phases
from .job import Runner


@dataclass(frozen=True)
class Loops:
    """Some loops of one set of points, as tr_loops describes them."""

    points: Floats
    breaks: tuple[Integers, Integers]  # the gaps, and the starts of members
    deaths: Sequence[float]
    cycles: Sequence[list[Integers]]
    rows: Sequence[Integers]  # for each loop, or one list for all
    views: Sequence[Floats | None] = ()
    entry: Floats | None = None

    def phase(self, runner: Runner, loop: int, fresh: Floats | None = None) -> Phase:
        """One loop's phase, at the fresh points if there are any."""
        indices = pack_loops(self.cycles) | {"rows": join(self.rows), "row_counts": lengths(self.rows)}
        views, indices["view_sizes"] = pack_views(self.views)
        indices["parts"], indices["wanted"] = indices.pop("loop_parts"), np.array([loop])
        indices["gaps"], indices["member_starts"] = self.breaks
        settings = abi.Loops(
            death=abi.array(self.deaths),
            fresh=abi.Matrix() if fresh is None else abi.matrix(fresh),
            views=abi.array(views),
            entry=abi.array(() if self.entry is None else self.entry),
            **{name: abi.array(values, np.int64) for name, values in indices.items()},
        )
        with runner.run("phases", abi.matrix(self.points), settings) as job:
            (found,) = read_phases(job)
            return found if fresh is None else found._replace(angles=job.floats("phase_fresh"))
