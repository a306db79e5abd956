"""Plain functions that compiled code does in a quicker way."""

from typing import Any

import numba
import numpy as np
from llvmlite import ir
from numba.core import cgutils
from numba.extending import intrinsic

from gdcore.arrays import Floats
from gdcore.solver.speed.compiling import compiled_form

LOOK_AHEAD = 16  # how many rows early the memory is asked for a row


def power(beta: float, t: float) -> float:
    """βᵗ, for use in 1 − βᵗ."""
    return float(beta**t)


@compiled_form(power)
def _power(beta: Any, t: Any) -> Any:
    """A large power is slow, and changes nothing. With no `if`, it is found once for all the θ."""

    def unless_negligible(beta: float, t: float) -> float:
        matters = 1.0 * (t * (1 - beta) < 40)
        return matters * float(beta ** (matters * t))

    return unless_negligible


def row_at(rows: Floats, order: Any, place: int) -> Any:
    """Which of the rows has this place in the order."""
    return order[place]


@compiled_form(row_at)
def _row_at(rows: Any, order: Any, place: Any) -> Any:
    """Shuffled rows are far apart in memory, so each is asked for a little early."""

    def looking_ahead(rows: Any, order: Any, place: Any) -> Any:
        width = rows.shape[1]
        coming = order[np.uint64(min(place + LOOK_AHEAD, len(order) - 1))] * width
        _prefetch(rows, coming)
        _prefetch(rows, coming + width - 1)
        return order[place]

    return looking_ahead if rows.dtype == numba.float64 else row_at


def _type_prefetch(_: Any, array: Any, offset: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> None:
        data = context.make_array(signature.args[0])(context, builder, arguments[0]).data
        address, flag = builder.gep(data, [arguments[1]]), ir.IntType(32)
        shape = ir.FunctionType(ir.VoidType(), [address.type, flag, flag, flag])
        hint = cgutils.get_or_insert_function(builder.module, shape, "llvm.prefetch.p0")
        builder.call(hint, [address, flag(0), flag(3), flag(1)])  # to read, soon, as data

    return numba.void(array, offset), emit


_prefetch: Any = intrinsic(_type_prefetch)
