"""Does this data have weather regimes, which are they, and how sure is that?

Start with `find_regimes`. Names load on first use, so the import itself is quick
and starts no Go runtime.
"""

from importlib import import_module
from typing import TYPE_CHECKING

__version__ = "0.1.0"

_HOMES = {
    "Bifiltration": "._bifiltration",
    "Bins": "._rankings",
    "Component": "._slice",
    "DTM": "._rankings",
    "KDE": "._rankings",
    "Loop": "._slice",
    "Regimes": "._regimes",
    "Slice": "._slice",
    "Speed": "._rankings",
    "bifiltration": "._bifiltration",
    "compare": "._compare",
    "find_regimes": "._significance",
    "open": "._storage",
    "persistence": "._slice",
    "read": "._files",
    "residence_times": "._spells",
    "transitions": "._spells",
}
_MODULES = ("climate", "datasets", "plots", "systems")

if TYPE_CHECKING:
    from . import climate as climate
    from . import datasets as datasets
    from . import plots as plots
    from . import systems as systems
    from ._bifiltration import Bifiltration as Bifiltration
    from ._bifiltration import bifiltration as bifiltration
    from ._compare import compare as compare
    from ._files import read as read
    from ._rankings import DTM as DTM
    from ._rankings import KDE as KDE
    from ._rankings import Bins as Bins
    from ._rankings import Speed as Speed
    from ._regimes import Regimes as Regimes
    from ._significance import find_regimes as find_regimes
    from ._slice import Component as Component
    from ._slice import Loop as Loop
    from ._slice import Slice as Slice
    from ._slice import persistence as persistence
    from ._spells import residence_times as residence_times
    from ._spells import transitions as transitions
    from ._storage import open as open
else:
    __all__ = [name for name in (*_HOMES, *_MODULES) if name != "open"]  # * must not hide the built-in

    def __getattr__(name):
        if name in _MODULES:
            return import_module(f".{name}", __name__)
        if name not in _HOMES:
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        globals()[name] = value = getattr(import_module(_HOMES[name], __name__), name)
        return value

    def __dir__():
        return [*_HOMES, *_MODULES, "__version__"]
