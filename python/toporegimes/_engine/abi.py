"""The C interface as ctypes sees it (capi/toporegimes.h), and loading the library."""

import ctypes
import os
import shutil
import sys
import tempfile
import threading
from ctypes import POINTER, Structure, c_char_p, c_double, c_int64, c_uint64, c_void_p
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from .._types import Floats
from . import memory

VERSION = 2
OK, RUNNING, INVALID, MEMORY = 0, 1, -1, -2
PATH = Path(__file__).parents[1] / "libtoporegimes.so"


class Array(Structure):
    """tr_vector or tr_indices. It keeps the array alive, as does any struct that holds it."""

    _fields_ = (("data", POINTER(ctypes.c_char)), ("length", c_int64))


class Matrix(Structure):
    _fields_ = (("data", c_void_p), ("rows", c_int64), ("columns", c_int64))


class _Sized(Structure):
    _fields_ = (("size", c_int64),)

    def __init__(self, **fields: Any) -> None:
        super().__init__(ctypes.sizeof(self), **fields)
        self.held = fields  # a Matrix is copied in without its owner


def _settings(name: str, *runs: tuple[Any, str]) -> Any:
    """A struct that starts with its size. Each run is a type, and the next fields that have it."""
    fields = [(field, kind) for kind, names in runs for field in names.split()]
    return type(name, (_Sized,), {"_fields_": fields})


Limits = _settings("tr_limits", (c_int64, "workers max_memory"))
Options = _settings("tr_options", (c_int64, "top"), (Array, "entry"))
Method = _settings(
    "tr_method",
    (c_int64, "density"),
    (c_double, "bandwidth"),
    (c_int64, "silverman exact bins neighbours"),
    (Array, "values thresholds"),
    (c_int64, "unscaled eofs reverse top"),
    (Array, "gaps member_starts"),
)
Test = _settings(
    "tr_test",
    (c_int64, "null surrogates"),
    (c_double, "alpha"),
    (c_uint64, "seed"),
    (c_int64, "no_views"),
    (Matrix, "table loadings embedding"),
    (c_int64, "lags step"),
    (Array, "times"),
)
Regimes = _settings(
    "tr_regimes",
    (c_double, "bar"),
    (Array, "h0_level h1_level views labels slice view_sizes rows row_counts cycles cycle_lengths parts"),
)
Loops = _settings(
    "tr_loops",
    (
        Array,
        "death cycles cycle_lengths parts rows row_counts views view_sizes entry gaps member_starts wanted",
    ),
    (Matrix, "fresh"),
)
Run = _settings(
    "tr_run",
    (c_int64, "samples"),
    (c_double, "interval step spin_up"),
    (c_int64, "euler"),
    (c_uint64, "seed"),
)


def matrix(values: Floats) -> Matrix:
    values = np.require(values, np.float64, ["C", "A"])
    struct = Matrix(values.ctypes.data, *values.shape)
    struct.owner = values
    return struct


def array(values: ArrayLike, dtype: type = np.float64) -> Array:
    copy: Any = np.array(values, dtype, order="C").ravel()
    return Array((ctypes.c_char * copy.nbytes).from_buffer(copy), copy.size)


_CLOUD = (POINTER(Limits), POINTER(Matrix))
_METHOD = (*_CLOUD, POINTER(Method))
_TEST = (*_METHOD, POINTER(Test))
_RUN = (POINTER(Limits), POINTER(Run))
_READ = (c_int64, c_char_p, c_int64, c_void_p, c_int64)
SIGNATURES = {
    "tr_abi_version": (),
    "tr_wait": (c_int64, c_int64, POINTER(c_int64), POINTER(c_int64)),
    "tr_doubles": _READ,
    "tr_integers": _READ,
    "tr_text": _READ,
    "tr_close": (c_int64,),
    "tr_bound": (c_char_p,),
    "tr_least_size": (c_int64,),
    "tr_persistence": (*_CLOUD, POINTER(Options)),
    "tr_clusters": (*_CLOUD, c_double),
    "tr_nearest": (*_CLOUD, POINTER(Matrix)),
    "tr_project": _METHOD,
    "tr_density": _METHOD,
    "tr_bifiltration": _METHOD,
    "tr_check_test": (POINTER(Test), c_void_p, c_int64),
    "tr_find": _TEST,
    "tr_examine": _TEST,
    "tr_verdict": (POINTER(Limits), c_int64, POINTER(Array), POINTER(Array)),
    "tr_noise": (*_TEST, c_int64, c_int64),
    "tr_surrogates": (*_TEST, c_int64, c_int64),
    "tr_longest": _TEST,
    "tr_levels": (*_TEST, POINTER(Array), POINTER(Array)),
    "tr_recurrences": (*_METHOD, POINTER(Regimes), c_int64, c_uint64, c_int64, c_int64),
    "tr_phases": (*_CLOUD, POINTER(Loops)),
    "tr_gaussian": (POINTER(Limits), c_int64, c_int64, c_uint64),
    "tr_lorenz63": (*_RUN, *[c_double] * 3),
    "tr_charney_devore": (*_RUN, *[c_double] * 6),
    "tr_lorenz96": (*_RUN, c_int64, c_int64, *[c_double] * 4),
}

_lock = threading.Lock()
_library: ctypes.CDLL | None = None
_inherited = False  # a parent process had begun to load the library


def _after_fork() -> None:
    global _lock, _library, _inherited
    _inherited = _inherited or _library is not None or _lock.locked()
    _lock, _library = threading.Lock(), None


if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=_after_fork)


def library() -> ctypes.CDLL:
    """Load the library on first use in each process."""
    global _library
    with _lock:
        if _library is None:
            memory.check_address_space()
            loaded = _load_copy() if _inherited else ctypes.CDLL(str(PATH))
            if loaded.tr_abi_version() != VERSION:
                raise ImportError(f"{PATH} belongs to another version of toporegimes; reinstall the package")
            for name, arguments in SIGNATURES.items():
                getattr(loaded, name).argtypes, getattr(loaded, name).restype = arguments, c_int64
            _library = loaded
        return _library


def _load_copy() -> ctypes.CDLL:
    """A fork leaves Go's runtime without its threads; a copy of the file gets a new runtime."""
    advice = "start worker processes with multiprocessing's 'spawn' or 'forkserver' method"
    if sys.platform != "linux":
        raise RuntimeError(f"toporegimes cannot run in a process forked after its first use; {advice}")
    try:
        # It has no folder of its own, which NFS could not remove while the file is loaded.
        with tempfile.NamedTemporaryFile(suffix=".so") as copy:
            return ctypes.CDLL(shutil.copyfile(PATH, copy.name))
    except OSError as error:
        raise RuntimeError(
            f"toporegimes could not restart in this forked process ({error}); "
            f"set TMPDIR to a folder that allows programs to run, or {advice}"
        ) from error
