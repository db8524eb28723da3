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

VERSION = 1
OK, RUNNING, INVALID, MEMORY = 0, 1, -1, -2
PATH = Path(__file__).parents[1] / "libtoporegimes.so"


def _fields(**kinds: Any) -> list[tuple[str, Any]]:
    return list(kinds.items())


class Matrix(Structure):
    _fields_ = _fields(data=c_void_p, rows=c_int64, columns=c_int64)


class Array(Structure):
    """tr_vector or tr_indices. It keeps the array alive, as does any struct that holds it."""

    _fields_ = _fields(data=POINTER(ctypes.c_char), length=c_int64)


class Limits(Structure):
    _fields_ = _fields(workers=c_int64, max_memory=c_int64)


class Method(Structure):
    _fields_ = _fields(
        density=c_int64,
        bandwidth=c_double,
        silverman=c_int64,
        exact=c_int64,
        count=c_int64,
        values=Array,
        thresholds=Array,
        unscaled=c_int64,
        eofs=c_int64,
        reverse=c_int64,
        top=c_int64,
        gaps=Array,
        members=Array,
    )


class Test(Structure):
    __test__ = False
    _fields_ = _fields(null=c_int64, surrogates=c_int64, alpha=c_double, seed=c_uint64)


class System(Structure):
    _fields_ = _fields(
        kind=c_int64,
        parameters=c_double * 6,
        samples=c_int64,
        interval=c_double,
        step=c_double,
        spin_up=c_double,
        euler=c_int64,
        seed=c_uint64,
    )


class Regimes(Structure):
    _fields_ = _fields(
        levels=Array,
        members=Array,
        member_counts=Array,
        cycles=Array,
        cycle_lengths=Array,
        loop_parts=Array,
        loop_slices=Array,
    )


def matrix(values: Floats) -> Matrix:
    values = np.require(values, np.float64, ["C", "A"])
    struct = Matrix(values.ctypes.data, *values.shape)
    struct.owner = values
    return struct


def array(values: ArrayLike, dtype: type = np.float64) -> Array:
    copy: Any = np.array(values, dtype, order="C").ravel()
    return Array((ctypes.c_char * copy.nbytes).from_buffer(copy), copy.size)


_JOB = (POINTER(Limits), POINTER(Matrix), POINTER(Method))
_READ = (c_int64, c_char_p, c_int64, c_void_p, c_int64)
_SIGNATURES = {
    "tr_abi_version": (),
    "tr_wait": (c_int64, c_int64, POINTER(c_int64), POINTER(c_int64)),
    "tr_message": (c_int64, c_char_p, c_int64),
    "tr_doubles": _READ,
    "tr_integers": _READ,
    "tr_close": (c_int64,),
    "tr_persistence": (*_JOB[:2], POINTER(Array), c_int64, c_int64),
    "tr_clusters": (*_JOB[:2], c_double),
    "tr_bifiltration": _JOB,
    "tr_project": _JOB,
    "tr_density": _JOB,
    "tr_simulate": (POINTER(Limits), POINTER(System)),
    "tr_noise": (*_JOB, POINTER(Test), c_int64, c_int64),
    "tr_surrogate": (*_JOB, POINTER(Test), c_int64),
    "tr_verdict": (*_JOB, POINTER(Test), POINTER(Array)),
    "tr_recurrences": (*_JOB, POINTER(Regimes), c_int64, c_uint64, c_int64, c_int64),
    "tr_nearest": (*_JOB[:2], POINTER(Matrix)),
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
            for name, arguments in _SIGNATURES.items():
                getattr(loaded, name).argtypes, getattr(loaded, name).restype = arguments, c_int64
            if loaded.tr_abi_version() != VERSION:
                raise ImportError(f"{PATH} belongs to another version of toporegimes; reinstall the package")
            _library = loaded
        return _library


def _load_copy() -> ctypes.CDLL:
    """A fork leaves Go's runtime without its threads; a copy of the file gets a new runtime."""
    advice = "start worker processes with multiprocessing's 'spawn' or 'forkserver' method"
    if sys.platform != "linux":
        raise RuntimeError(f"toporegimes cannot run in a process forked after its first use; {advice}")
    with tempfile.TemporaryDirectory() as folder:
        try:
            return ctypes.CDLL(shutil.copy(PATH, folder))
        except OSError as error:
            raise RuntimeError(
                f"toporegimes could not restart in this forked process ({error}); "
                f"set TMPDIR to a folder that allows programs to run, or {advice}"
            ) from error
