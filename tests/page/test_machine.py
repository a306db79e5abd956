"""Limits read from files laid out as Linux has them."""

import math
import os

import pytest

from gdcore.page import machine

GB = 2**30
V1_NO_LIMIT = 9223372036854771712


@pytest.fixture(autouse=True)
def large_machine(monkeypatch):
    pages = {"SC_PHYS_PAGES": 16 * GB // 4096, "SC_PAGE_SIZE": 4096}
    monkeypatch.setattr(os, "sysconf", pages.get, raising=False)
    monkeypatch.setattr(os, "process_cpu_count", lambda: 8)


@pytest.mark.parametrize(
    ("groups", "files", "memory", "cores"),
    [
        ("0::/", {"memory.max": GB, "cpu.max": "150000 100000"}, GB, 2),
        ("0::/", {"memory.max": "max", "cpu.max": "max 100000"}, 16 * GB, 8),
        ("0::/", {"memory.max": 64 * GB, "cpu.max": "3200000 100000"}, 16 * GB, 8),
        (
            "0::/pod/app",
            {"pod/memory.max": GB, "pod/app/memory.max": "max", "pod/app/cpu.max": "10000 100000"},
            GB, 1,
        ),
        (
            "4:memory:/docker/a\n3:cpu,cpuacct:/docker/a\n2:cpuset:/\n0::/",
            {
                "memory/memory.limit_in_bytes": GB // 2,
                "cpu/cpu.cfs_quota_us": 300000, "cpu/cpu.cfs_period_us": 100000,
            },
            GB // 2, 3,
        ),
        (
            "4:memory:/\n3:cpu:/",
            {
                "memory/memory.limit_in_bytes": V1_NO_LIMIT,
                "cpu/cpu.cfs_quota_us": -1, "cpu/cpu.cfs_period_us": 100000,
            },
            16 * GB, 8,
        ),
    ],
    ids=["v2", "v2 unlimited", "more than there is", "v2 nested", "v1", "v1 unlimited"],
)  # fmt: skip
def test_the_tightest_limit_counts(tmp_path, groups, files, memory, cores):
    files = {f"sys/fs/cgroup/{name}": text for name, text in files.items()}
    for name, text in (files | {"proc/self/cgroup": groups}).items():
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_text(f"{text}\n")
    assert (machine.memory(tmp_path), machine.cores(tmp_path)) == (memory, cores)


def test_macos_has_no_control_groups_and_windows_no_sysconf(tmp_path, monkeypatch):
    assert (machine.memory(tmp_path), machine.cores(tmp_path)) == (16 * GB, 8)
    monkeypatch.delattr(os, "sysconf")
    assert machine.memory(tmp_path) == math.inf
