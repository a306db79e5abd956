"""The memory and the cores that this process may use: the machine's, or its container's."""

import math
import os
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path, PurePosixPath


def memory(root: Path = Path("/")) -> float:
    """Returns the bytes of memory, or infinity where the system does not say, as on Windows."""
    bounds = [math.inf]
    with suppress(AttributeError, ValueError, OSError):
        bounds.append(os.sysconf("SC_PHYS_PAGES") * os.sysconf("SC_PAGE_SIZE"))
    for group in _control_groups(root, "memory"):
        bounds += _numbers(group, "memory.max", "memory.high", "memory.limit_in_bytes")
    return min(bound for bound in bounds if bound > 0)


def cores(root: Path = Path("/")) -> int:
    """Returns the number of cores, counting a part of one as a whole."""
    bounds = [os.process_cpu_count() or 1]
    for group in _control_groups(root, "cpu"):
        match _numbers(group, "cpu.max", "cpu.cfs_quota_us", "cpu.cfs_period_us"):
            case [quota, period]:
                bounds.append(math.ceil(quota / period))
    return min(bounds)


def _control_groups(root: Path, controller: str) -> Iterator[Path]:
    """Yields the folders, of Linux's cgroup v1 and v2, whose limits bind this process.

    They are its own group's and all above it. A container may show only the topmost.
    """
    for line in _text(root / "proc/self/cgroup").splitlines():
        _, controllers, path = line.split(":", 2)
        if not controllers or controller in controllers.split(","):
            own = PurePosixPath(path.lstrip("/"))
            top = root / "sys/fs/cgroup" / (controller if controllers else "")
            yield from (top / group for group in (own, *own.parents))


def _numbers(folder: Path, *names: str) -> list[int]:
    """Returns the numbers in those of the files that exist. For no limit, they say max or -1."""
    return [int(word) for name in names for word in _text(folder / name).split() if word.isdigit()]


def _text(path: Path) -> str:
    try:
        return path.read_text(errors="replace")
    except OSError:
        return ""
