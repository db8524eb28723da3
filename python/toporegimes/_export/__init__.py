"""Words, NetCDF and the explorer. They load on first use, so that results can call up to them."""

import lazy_loader

__getattr__, __dir__, _ = lazy_loader.attach_stub(__name__, __file__)
