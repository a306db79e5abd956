"""Compiling with numba, and asking the memory for rows ahead of time."""

import zlib
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Any, cast

import numba
import numpy as np
from llvmlite import ir
from numba.core import cgutils
from numba.extending import intrinsic, overload, register_jitable

from gdcore.arrays import Floats

COMPILING = not numba.config.DISABLE_JIT  # type: ignore[attr-defined]
LOOK_AHEAD = 16  # how many rows early the memory is asked for a row

# Sums may be reordered, for speed, but infinities keep their meaning: divergence needs them.
# Without numba's runtime (_nrt) nothing can be allocated, so a row needs no reference count.
_FAST = {"reassoc", "contract", "nsz"}
_OPTIONS: Any = {"fastmath": _FAST, "error_model": "numpy", "_nrt": False}
INLINE: Any = _OPTIONS | {"forceinline": True}
_SOURCES = sorted(Path(__file__).parent.parent.rglob("*.py"))
_DIGEST = zlib.crc32(b"".join(path.read_bytes() for path in _SOURCES))


def compilable[Function: Callable[..., Any]](function: Function) -> Function:
    """Let compiled code call `function`, which stays an ordinary Python function too."""
    return register_jitable(**INLINE)(function)


def compiled[Function: Callable[..., Any]](function: Function, variant: str = "") -> Function:
    """Compile on first call, keep the result on disk, and let other threads run meanwhile."""
    if not COMPILING:  # compiled code overflows without a word, and the loop relies on that
        return np.errstate(all="ignore")(function)
    # numba's cache misses an edit to a callee in another file, so the name carries a digest.
    function.__qualname__ = f"{function.__name__}_{variant}_{_DIGEST:08x}"
    dispatcher = numba.njit(nogil=True, **_OPTIONS)(function)
    with suppress(RuntimeError):  # with no folder to write to, each start compiles afresh
        dispatcher.enable_caching()
    return cast(Function, dispatcher)


def by_position(first: Callable[..., float], *others: Callable[..., float]) -> Callable[..., float]:
    """One function that calls whichever of these its first argument numbers."""
    if not others:
        return compilable(lambda position, *arguments: first(*arguments))
    later = by_position(*others)

    def chosen(position: int, *arguments: float) -> float:
        return first(*arguments) if position == 0 else later(position - 1, *arguments)

    return compilable(chosen)


def look_ahead(rows: Floats, order: Any, place: int) -> None:
    """Shuffled rows are far apart in memory, so compiled code asks for each a little early."""


@overload(look_ahead, jit_options=INLINE, strict=False)
def _look_ahead(rows: Any, order: Any, place: Any) -> Any:
    def ask(rows: Any, order: Any, place: Any) -> None:
        width = rows.shape[1]
        coming = order[np.uint64(min(place + LOOK_AHEAD, len(order) - 1))] * width
        _prefetch(rows, coming)
        _prefetch(rows, coming + width - 1)

    return ask if rows.dtype == numba.float64 else lambda rows, order, place: None  # bundles


def _type_prefetch(_: Any, array: Any, offset: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> None:
        data = context.make_array(signature.args[0])(context, builder, arguments[0]).data
        address, flag = builder.gep(data, [arguments[1]]), ir.IntType(32)
        shape = ir.FunctionType(ir.VoidType(), [address.type, flag, flag, flag])
        hint = cgutils.get_or_insert_function(builder.module, shape, "llvm.prefetch.p0")
        builder.call(hint, [address, flag(0), flag(3), flag(1)])  # to read, soon, as data

    return numba.void(array, offset), emit


_prefetch: Any = intrinsic(_type_prefetch)
