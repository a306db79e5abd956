"""Everything that gdcore asks of numba. Nothing here changes a result."""

import zlib
from collections.abc import Callable
from pathlib import Path
from typing import Any, TypeVar, cast

import numba
from llvmlite import ir
from numba.core import cgutils
from numba.extending import intrinsic, register_jitable

Function = TypeVar("Function", bound=Callable[..., Any])

# Sums may be reordered, for speed, but infinities keep their meaning: divergence needs them.
_OPTIONS: dict[str, Any] = {"fastmath": {"reassoc", "contract", "nsz"}, "error_model": "numpy"}
_SOURCES = ("compiling.py", "loop.py", "rules.py", "shuffling.py")
_DIGEST = zlib.crc32(b"".join(Path(__file__).with_name(name).read_bytes() for name in _SOURCES))


def compilable(function: Function) -> Function:
    """Let compiled code call `function`, which stays an ordinary Python function too."""
    return register_jitable(**_OPTIONS)(function)


def compiled(function: Function, variant: str = "") -> Function:
    """Compile on first call, keep the result on disk, and let other threads run meanwhile."""
    # numba's cache misses an edit to a callee in another file, so the name carries a digest.
    function.__qualname__ = f"{function.__name__}_{variant}_{_DIGEST:08x}"
    return cast(Function, numba.njit(nogil=True, cache=True, **_OPTIONS)(function))


@intrinsic
def _prefetch(_: Any, array: Any, offset: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> None:
        data = context.make_array(signature.args[0])(context, builder, arguments[0]).data
        address, flag = builder.gep(data, [arguments[1]]), ir.IntType(32)
        shape = ir.FunctionType(ir.VoidType(), [address.type, flag, flag, flag])
        hint = cgutils.get_or_insert_function(builder.module, shape, "llvm.prefetch.p0")
        builder.call(hint, [address, flag(0), flag(3), flag(1)])  # to read, soon, as data

    return numba.void(array, offset), emit


# Asks the processor to start loading an array's element: shuffled rows are far apart in memory.
prefetch = cast(Callable[[Any, int], None], _prefetch)
