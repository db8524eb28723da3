from . import climate as climate
from . import datasets as datasets
from . import plots as plots
from . import systems as systems
from ._analysis.bifiltration import bifiltration as bifiltration
from ._analysis.compare import compare as compare
from ._analysis.difference import difference as difference
from ._analysis.kmeans import kmeans as kmeans
from ._analysis.persistence import persistence as persistence
from ._analysis.significance import find_regimes as find_regimes
from ._engine.rankings import DTM as DTM
from ._engine.rankings import KDE as KDE
from ._engine.rankings import Bins as Bins
from ._engine.rankings import Speed as Speed
from ._export.storage.files import open as open
from ._read.files import read as read
from ._results.bifiltration import Bifiltration as Bifiltration
from ._results.kmeans import KMeansPartition as KMeansPartition
from ._results.labels import partition as partition
from ._results.labels import residence_times as residence_times
from ._results.labels import transitions as transitions
from ._results.partition import Partition as Partition
from ._results.regimes import Regimes as Regimes
from ._results.slice import Component as Component
from ._results.slice import Loop as Loop
from ._results.slice import Slice as Slice

__version__: str
