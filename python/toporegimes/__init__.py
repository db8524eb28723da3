"""Does this data have weather regimes, which are they, and how sure is that?

Start with `find_regimes`. Names load on first use, so the import itself is quick
and starts no Go runtime. They are listed in __init__.pyi.
"""

import lazy_loader

__version__ = "0.1.0"
__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
__all__.remove("open")  # import * must not hide the built-in
