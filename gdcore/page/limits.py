"""Bounds on the server's memory, in bytes, and the queues in which heavy work waits."""

import math
import threading
import time
import weakref
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass

from gdcore import progress
from gdcore.errors import InputError
from gdcore.page import machine

OWN_BYTES = 450_000_000  # the process's: its libraries, compiled loops and small caches
COUNTED = 0.8  # of the rest; the remainder is for what the estimates miss


def bounds(memory: float) -> tuple[int, int, int]:
    """Returns the next three bounds, for a machine or a container with this much memory."""
    server = int(max(50e6, min(2.8e9, COUNTED * (memory - OWN_BYTES))))
    return server, min(500_000_000, server // 5), min(850_000_000, server // 2)


# SERVER_BYTES   held and in use, by all visitors together
# WORKING_BYTES  of those, never held, so that what is held can still be worked on
# VISITOR_BYTES  for the runs on one page, or for one piece of work
SERVER_BYTES, WORKING_BYTES, VISITOR_BYTES = bounds(machine.memory())
READING = 4  # times a file's size, to read it
FILE_BYTES = VISITOR_BYTES // READING  # so no larger one could be read

LIGHT_SECONDS, LIGHT_BYTES = 0.05, 5_000_000  # work below both never waits
LONG_SECONDS = 2  # long work has its own queue, so that short work is never behind it
AT_ONCE = max(1, machine.cores() - 1)  # in each queue; a core is left for the light work
POLL_SECONDS = 0.02


class NoRoom(InputError):
    """The server's memory is full. Asking again later may succeed."""


@dataclass(eq=False)
class _Job:
    long: bool
    nbytes: int
    running: bool = False


_lock = threading.Lock()
_held: dict[object, int] = {}
_jobs: list[_Job] = []  # in order of arrival
_has_turn = ContextVar("has_turn", default=False)


def held() -> int:
    """Returns the bytes that all visitors hold."""
    return sum(list(_held.values()))  # copied first, since a finalizer may remove one at any time


def hold(owner: object, nbytes: int) -> Callable[[], object]:
    """Counts `nbytes` against the server's bound, or raises NoRoom.

    They count for as long as `owner` lives, or until the function that this returns is called.
    """
    entry = object()
    with _lock:
        if nbytes > LIGHT_BYTES and held() + nbytes > SERVER_BYTES - WORKING_BYTES:
            raise _full()
        _held[entry] = nbytes
    return weakref.finalize(owner, _held.pop, entry)


def check_visitor(nbytes: float) -> None:
    """Raises InputError if this is more memory than one visitor may use."""
    if nbytes > VISITOR_BYTES:
        raise InputError(
            f"This needs {nbytes / 1e6:,.0f} MB of memory, and a visitor may use "
            f"{VISITOR_BYTES / 1e6:,.0f} MB. Choose fewer features or rows, or unpin a run."
        )


@contextmanager
def turn(seconds: float, nbytes: float = 0) -> Iterator[None]:
    """Waits until there is a core and the memory for work of this estimated size."""
    check_visitor(nbytes)
    if _has_turn.get() or (seconds < LIGHT_SECONDS and nbytes < LIGHT_BYTES):
        yield
        return
    job, token = _Job(seconds > LONG_SECONDS, int(nbytes)), _has_turn.set(True)
    with _lock:
        _jobs.append(job)
    try:
        while not _start(job):
            progress.report(0)  # where a visitor who has moved on leaves the queue
            time.sleep(POLL_SECONDS)
        yield
    finally:
        _has_turn.reset(token)
        with _lock:
            _jobs.remove(job)


def _start(job: _Job) -> bool:
    """Starts the job if it can run now, and returns whether it did."""
    with _lock:
        room = math.inf if job.nbytes < LIGHT_BYTES else SERVER_BYTES - held()
        if job.nbytes > room:
            raise _full()
        queue = [other for other in _jobs if other.long == job.long]
        in_use = sum(other.nbytes for other in _jobs if other.running)
        job.running = job in queue[:AT_ONCE] and in_use + job.nbytes <= room
        return job.running


def _full() -> NoRoom:
    return NoRoom(
        "The server's memory is too full for this just now. Your settings are kept: "
        "try again in a few minutes, or use fewer rows."
    )
