"""Lets long work say how far it is without knowing who listens.

A listener may raise, which abandons the work: that is how the page gives way to a new setting.
"""

from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager
from contextvars import ContextVar

Listener = Callable[[float], None]
_listener: ContextVar[Listener] = ContextVar("listener", default=lambda fraction: None)


def report(fraction: float) -> None:
    _listener.get()(fraction)


@contextmanager
def listening(listener: Listener) -> Iterator[None]:
    token = _listener.set(listener)
    try:
        yield
    finally:
        _listener.reset(token)


def part(index: int, parts: int) -> AbstractContextManager[None]:
    """Counts what is reported inside as one of `parts` equal shares of the whole."""
    whole = _listener.get()
    return listening(lambda fraction: whole((index + fraction) / parts))


def held_at(fraction: float) -> AbstractContextManager[None]:
    """Reports this fraction, whatever is reported inside, so that the work can still be stopped."""
    whole = _listener.get()
    return listening(lambda _: whole(fraction))
