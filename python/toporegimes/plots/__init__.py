"""Figures. Results draw themselves with their `plot` methods; these two draw xarray objects.

Every plot takes and returns matplotlib axes, and uses colours that colour-blind
readers can tell apart.
"""

import lazy_loader

__getattr__, __dir__, _ = lazy_loader.attach_stub(__name__, __file__)
__all__ = ["betti", "composites"]
