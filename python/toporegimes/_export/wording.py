"""Advice names Python's calls, or the command line's options, according to who reads it."""

import contextlib
from collections.abc import Iterator
from contextvars import ContextVar

# The advice is reached through repr, which takes no arguments.
_NAMING_OPTIONS = ContextVar("naming_options", default=False)


@contextlib.contextmanager
def naming_options() -> Iterator[None]:
    """Word all advice for the command line."""
    token = _NAMING_OPTIONS.set(True)
    try:
        yield
    finally:
        _NAMING_OPTIONS.reset(token)


def worded(*, python: str, command: str) -> str:
    return command if _NAMING_OPTIONS.get() else python
