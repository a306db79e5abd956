"""Compiles a loss that is written in ordinary NumPy, by calling it once on traced numbers."""

import inspect
from collections.abc import Callable
from functools import cache
from typing import Any

import numpy as np
from llvmlite import ir
from numba.core import cgutils, types
from numba.extending import intrinsic

from gdcore.solver.speed.compiling import compiled_form
from gdcore.solver.speed.lanes import VECTOR, lanes
from gdcore.solver.speed.operations import Traced


def _trace(function: Callable[..., Any], builder: Any, values: Any) -> Any:
    arguments = [Traced(builder, value) for value in values]
    return arguments[0].number(function(*arguments))


@cache
def can_compile(function: Callable[..., Any]) -> bool:
    """Whether compiled code can call `function`, on numbers and on lanes. If so, it now may."""
    shape = ir.FunctionType(VECTOR, [VECTOR] * len(inspect.signature(function).parameters))
    trial = ir.Function(ir.Module(), shape, "trial")
    try:
        _trace(function, ir.IRBuilder(trial.append_basic_block()), trial.args)
    except Exception:  # whatever it was, plain Python will either manage or say so
        return False

    def typed(_: Any, arguments: Any) -> Any:
        kind = lanes if lanes in arguments.types else types.float64

        def emit(context: Any, builder: Any, signature: Any, values: Any) -> Any:
            given = zip(cgutils.unpack_tuple(builder, values[0]), arguments.types, strict=True)
            return _trace(function, builder, [context.cast(builder, *each, kind) for each in given])

        return kind(arguments), emit

    traced: Any = intrinsic(typed)
    compiled_form(function)(lambda *_: lambda *arguments: traced(arguments))
    return True


@cache
def on_arrays(function: Callable[..., Any]) -> Callable[..., Any]:
    """`function` for whole arrays, even if it was written with an `if`."""
    if can_compile(function):
        return function
    return np.vectorize(lambda *numbers: function(*map(np.float64, numbers)), otypes=[float])
