"""Type aliases, and the few conversions that every room needs."""

import importlib
import operator
from collections.abc import Sequence, Sized
from typing import Any, TypeVar

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]
Integers = NDArray[np.int64]
Cuttable = TypeVar("Cuttable", Integers, list[Integers])


class Immutable:
    """A base for frozen dataclasses, whose arrays it makes read-only when built or unpickled."""

    def __post_init__(self) -> None:
        for value in vars(self).values():
            if isinstance(value, np.ndarray):
                value.setflags(write=False)

    def __setstate__(self, state: dict[str, Any]) -> None:
        vars(self).update(state)
        self.__post_init__()


def whole(name: str, value: Any, least: int = -(2**63), most: int = 2**63 - 1) -> int:
    """Check an integer option. The C boundary would wrap a huge one silently."""
    if isinstance(value, bool) or not hasattr(value, "__index__"):
        raise TypeError(f"{name} must be a whole number, not {value!r}")
    number = operator.index(value)
    if number < least:
        raise ValueError(f"{name} is {number}; it must be at least {least}")
    if number > most:
        raise ValueError(f"{name} is {number}; it must be at most {most}")
    return number


def require(module: str, extra: str) -> Any:
    """Import an optional dependency, or say which extra provides it."""
    try:
        return importlib.import_module(module)
    except ImportError as error:
        raise ImportError(
            f"this needs {module}: install toporegimes with its '{extra}' extra, "
            f"as in pip install '.[{extra}]', or run pip install {module.split('.')[0]}"
        ) from error


def cut(values: Cuttable, sizes: Integers) -> list[Cuttable]:
    """Split values into consecutive pieces, for as long as they last."""
    pieces, start = [], 0
    for length in sizes:
        if start == len(values):
            break
        pieces.append(values[start : (start := start + int(length))])
    return pieces


def join(pieces: Sequence[Integers]) -> Integers:
    return np.concatenate([np.empty(0, np.int64), *pieces])


def lengths(pieces: Sequence[Sized]) -> Integers:
    return np.array([len(piece) for piece in pieces], np.int64)
