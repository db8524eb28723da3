"""The budget that a job is given."""

import sys
from pathlib import Path
from types import SimpleNamespace

import numpy as np
import psutil
import pytest

import toporegimes as tr
from toporegimes._engine import memory

CLOUD = np.random.default_rng(0).normal(size=(100_000, 3))
CGROUPS = {
    "0::/job/step": {
        "job/memory.max": "15000000\n",
        "job/memory.stat": "anon 1000000\nfile 8000000\nshmem 6000000\nshmem_thp 2000000\n",
        "job/step/memory.max": "max\n",
    },
    "4:memory:/job": {
        "memory/job/memory.limit_in_bytes": "15000000\n",
        "memory/job/memory.stat": "shmem 5\ntotal_cache 8000000\ntotal_rss 1000000\ntotal_shmem 6000000\n",
    },
}


@pytest.mark.parametrize("listing", CGROUPS)
def test_a_cgroup_frees_its_file_cache_but_not_its_shared_memory(listing, monkeypatch):
    for name, text in (CGROUPS[listing] | {"listing": listing}).items():
        Path(name).parent.mkdir(parents=True, exist_ok=True)
        Path(name).write_text(text)
    monkeypatch.setattr(memory._cgroup_room, "__defaults__", ("listing", "."))
    assert list(memory._cgroup_room()) == [8_000_000]
    with pytest.raises(MemoryError, match="only 4 MB"):
        tr.persistence(CLOUD)


@pytest.mark.parametrize("platform", ["darwin", "win32"])
def test_there_is_a_budget_without_proc(platform, monkeypatch):
    monkeypatch.setattr(memory._cgroup_room, "__defaults__", ("absent", "absent"))
    monkeypatch.setattr(psutil, "virtual_memory", lambda: SimpleNamespace(available=10_000_000))
    monkeypatch.setattr(sys, "platform", platform)
    assert memory.budget(None, CLOUD.size) == 6_000_000
