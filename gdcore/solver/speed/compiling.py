"""Compiling with numba, and keeping the result on disk."""

import linecache
import zlib
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Any, cast

import numba
import numpy as np
from numba.extending import overload, register_jitable

COMPILING = not numba.config.DISABLE_JIT  # type: ignore[attr-defined]

# Sums may be reordered, for speed, but infinities keep their meaning: divergence needs them.
# Without numba's runtime (_nrt) nothing can be allocated, so a row needs no reference count.
_FAST = {"reassoc", "contract", "nsz"}
_OPTIONS: Any = {"fastmath": _FAST, "error_model": "numpy", "_nrt": False}
_INLINE: Any = _OPTIONS | {"forceinline": True}
_SOURCES = sorted(Path(__file__).parent.parent.rglob("*.py"))
_SOLVER = f"{zlib.crc32(b''.join(path.read_bytes() for path in _SOURCES)):08x}"


def compilable[Function: Callable[..., Any]](function: Function) -> Function:
    """Lets compiled code call `function`, which stays an ordinary Python function too."""
    return register_jitable(**_INLINE)(function)


def compiled_form(function: Any) -> Callable[[Callable[..., Any]], object]:
    """Decorates a function from argument types to what compiled code runs for `function`."""
    decorator: Callable[..., object] = overload(function, jit_options=_INLINE, strict=False)
    return decorator


def compiled[Function: Callable[..., Any]](function: Function, *parts: Any) -> Function:
    """`function`, compiled on its first call and kept on disk. Other threads run while it does.

    `parts` are the functions that it closes over, which tell one variant of it from another.
    """
    if not COMPILING:  # compiled code overflows without a word, and the loop relies on that
        return np.errstate(all="ignore")(function)
    # numba's cache misses an edit to a callee in another file, so the name carries digests.
    variant = "_".join(each.__name__ for each in (function, *parts)) + "__"
    lines = [line for part in parts for line in linecache.getlines(part.__code__.co_filename)]
    function.__qualname__ = f"{variant}{_SOLVER}_{zlib.crc32(''.join(lines).encode()):08x}"
    dispatcher = numba.njit(nogil=True, **_OPTIONS)(function)
    with suppress(RuntimeError, OSError):  # with no folder to write to, each start compiles afresh
        dispatcher.enable_caching()
        for path in Path(dispatcher.stats.cache_path).glob("*.nb[ic]"):
            current = function.__qualname__ if f".{variant}" in path.name else _SOLVER
            if current not in path.name:  # it was compiled from older sources
                path.unlink()
    return cast(Function, dispatcher)


def by_position(first: Callable[..., float], *others: Callable[..., float]) -> Callable[..., float]:
    """One function that calls whichever of these its first argument numbers."""
    if not others:
        return compilable(lambda position, *arguments: first(*arguments))
    later = by_position(*others)

    def chosen(position: int, *arguments: float) -> float:
        return first(*arguments) if position == 0 else later(position - 1, *arguments)

    return compilable(chosen)
