"""Figures. Results draw themselves with their `plot` methods; these two draw DataArrays.

Every plot takes and returns matplotlib axes, and uses colours that colour-blind
readers can tell apart.
"""

from .maps import betti, composites

__all__ = ["betti", "composites"]
