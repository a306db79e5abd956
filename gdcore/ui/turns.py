"""Reruns take turns. Under load, many threads at once would only fight over the interpreter."""

import threading
from collections.abc import Iterator
from contextlib import contextmanager

LONGEST_WAIT = 1.0  # seconds; after that a rerun goes ahead regardless

_turn = threading.Lock()
_this_thread = threading.local()


@contextmanager
def in_turn() -> Iterator[None]:
    _this_thread.has_turn = _turn.acquire(timeout=LONGEST_WAIT)
    try:
        yield
    finally:
        let_others_pass()


def let_others_pass() -> None:
    """For long work, which runs in compiled code and so leaves the interpreter free."""
    if getattr(_this_thread, "has_turn", False):
        _this_thread.has_turn = False
        _turn.release()
