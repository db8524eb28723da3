"""How much memory a job may use. Go cannot survive running out, so it is told beforehand."""

import contextlib
import re
import sys
from collections.abc import Iterator
from pathlib import Path

import psutil

from .._types import whole

_RUNTIME = 1_900_000_000  # Go reserves 1.7 to 1.8 GB of address space as it starts, by where its heap falls
_SLACK = 0.6  # the share of what is free that jobs count on; the rest is garbage and Python's copy
_UNITS = {"": 1, "K": 1e3, "M": 1e6, "G": 1e9, "T": 1e12, "KI": 2**10, "MI": 2**20, "GI": 2**30, "TI": 2**40}


def budget(max_memory: int | str | None, values: int) -> int:
    """The bytes that a job on so many values may count on, or 0 for no limit."""
    # Reading the system's limits would take longer than a tiny job, which needs under a megabyte.
    limits = [*_cgroup_room(), psutil.virtual_memory().available, *_address_room()] if values > 1000 else []
    limits = [int(_SLACK * room) for room in limits]
    if max_memory is not None:
        limits.append(_parse(max_memory))
    return max(1, min(limits)) if limits else 0


def check_address_space() -> None:
    for room in _address_room():
        if room < _RUNTIME:
            raise MemoryError(
                f"toporegimes needs {_RUNTIME // 10**6} MB of address space to start, but 'ulimit -v' leaves "
                f"{room // 10**6} MB; raise that limit (the space is only reserved, not used)"
            )


def _parse(size: float | str) -> int:
    if isinstance(size, float) and size.is_integer():
        size = int(size)
    if not isinstance(size, str):
        return whole("max_memory", size, 1)
    match = re.fullmatch(r"(\d+\.?\d*) *([KMGT]I?)?B?", size.strip().upper())
    if not match:
        raise ValueError(f"max_memory is {size!r}; give bytes, or a size such as '500MB' or '4GB'")
    return whole("max_memory", int(float(match[1]) * _UNITS[match[2] or ""]), 1)


def _address_room() -> Iterator[int]:
    if sys.platform == "linux":
        import resource

        limit = resource.getrlimit(resource.RLIMIT_AS)[0]
        if limit != resource.RLIM_INFINITY:
            yield limit - psutil.Process().memory_info().vms


def _cgroup_room(listing: str = "/proc/self/cgroup", mount: str = "/sys/fs/cgroup") -> Iterator[int]:
    """What each enclosing control group, of version 2 or 1, has left.

    File cache counts as free, except shared memory and tmpfs, which cannot be dropped.
    """
    lines = []
    with contextlib.suppress(OSError):
        lines = Path(listing).read_text().splitlines()
    for _, controllers, group in (line.split(":", 2) for line in lines):
        if not controllers:
            root, limit, used = Path(mount), "memory.max", ("anon", "shmem")
        elif "memory" in controllers.split(","):
            root, limit, used = Path(mount, "memory"), "memory.limit_in_bytes", ("total_rss", "total_shmem")
        else:
            continue
        path = Path(group.lstrip("/"))
        for folder in (path, *path.parents):
            with contextlib.suppress(OSError, ValueError):  # no such file, or a limit of "max"
                most = int((root / folder / limit).read_text())
                counts = map(str.split, (root / folder / "memory.stat").read_text().splitlines())
                yield most - sum(int(count) for key, count in counts if key in used)
