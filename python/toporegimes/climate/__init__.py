"""From gridded fields to the series in which regimes are sought.

Every function takes a DataArray with a CF time axis of any calendar, and latitudes
and longitudes in any order and convention. A dask-backed field stays lazy, except
in `eofs`, which has to read it.
"""

from ._anomalies import anomalies
from ._eofs import EOFs, eofs
from ._filter import lowpass
from ._jet import jet_latitude
from ._regression import regress_out
from ._select import level, season, sector

__all__ = ["EOFs", "anomalies", "eofs", "jet_latitude", "level", "lowpass", "regress_out", "season", "sector"]
