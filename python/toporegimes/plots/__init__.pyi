from . import bars as bars
from . import clouds as clouds
from . import phases as phases
from . import regimes as regimes
from . import summary as summary
from . import tree as tree
from .maps import betti as betti
from .maps import composites as composites
