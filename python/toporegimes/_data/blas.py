"""Keeping BLAS to one thread while our own threads call it."""

import contextlib
import threading
from collections.abc import Iterator
from functools import cache
from typing import Any

_LOCK = threading.Lock()
_holders: list[tuple[Any, int]] = []  # for each caller inside, the one limit and the count that it replaced


@cache
def thread_pools(*_loaded: str) -> Any:
    """The pools of the libraries that are loaded. Name a later library to have them looked for again."""
    from threadpoolctl import ThreadpoolController  # type: ignore[import-untyped]

    return ThreadpoolController()


@contextlib.contextmanager
def one_blas_thread(*loaded: str) -> Iterator[int]:
    """Yield how many threads BLAS had. Callers may overlap: the last to leave restores the user's limit."""
    with _LOCK:
        if _holders:
            _holders.append(_holders[0])
        else:
            blas = thread_pools(*loaded).select(user_api="blas")
            threads = max((pool["num_threads"] for pool in blas.info()), default=1)
            _holders.append((blas.limit(limits=1), threads))
        limit, threads = _holders[0]
    try:
        yield threads
    finally:
        with _LOCK:
            _holders.pop()
            if not _holders:
                limit.restore_original_limits()
