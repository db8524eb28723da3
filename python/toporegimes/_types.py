"""Type aliases, and the two conversions that every module needs."""

import importlib
import operator
from typing import Any, TypeVar

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]
Integers = NDArray[np.int64]
AnyArray = TypeVar("AnyArray", bound=NDArray[Any])


def frozen(array: AnyArray) -> AnyArray:
    """Make an array that belongs to a result read-only."""
    array.flags.writeable = False
    return array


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
