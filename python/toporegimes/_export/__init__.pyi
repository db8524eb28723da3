from . import explorer as explorer
from . import partitions as partitions
from . import report as report
from . import sheet as sheet
from . import verdict as verdict
from .storage.files import partition_dataset as partition_dataset
from .storage.files import save as save
from .storage.files import to_dataset as to_dataset
