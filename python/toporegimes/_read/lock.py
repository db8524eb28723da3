"""The lock round every call into netCDF-C and HDF5, which crash if two threads enter at once.

xarray holds its lock for a variable's values, but not while it reads or writes a file's
metadata. Ours is that same lock made re-entrant, so that it can be held round a whole
file. It therefore also keeps out the lazy reads of files that the user opened.
"""

import threading

from xarray.backends.netCDF4_ import NETCDF4_PYTHON_LOCK


class _Reentrant(threading.local):
    depth = 0

    def acquire(self, blocking: bool = True) -> bool:
        held = bool(self.depth or NETCDF4_PYTHON_LOCK.acquire(blocking))
        self.depth += held
        return held

    def release(self, *_: object) -> None:
        self.depth -= 1
        if not self.depth:
            NETCDF4_PYTHON_LOCK.release()

    __enter__, __exit__ = acquire, release

    def __reduce__(self) -> str:
        return "LOCK"  # a lazy field sent to another process uses that process's own


LOCK = _Reentrant()
