"""Lets code that is written for one row work on a bundle of rows at once.

A processor can add or multiply many numbers in one instruction, each in its own lane. This
teaches numba a number with LANES lanes, so batch descent runs on bundles with no second loop.
"""

import math
import operator
from collections.abc import Iterable
from typing import Any

import numpy as np
from llvmlite import ir
from numba.core import cgutils, types
from numba.core.typeconv.castgraph import Conversion
from numba.extending import intrinsic, lower_cast, models, register_model

from gdcore.arrays import Floats
from gdcore.solver.speed.compiling import compiled_form

LANES = 16
VECTOR = ir.VectorType(ir.DoubleType(), LANES)
FUSING = ("contract", "nsz")


def bundled(blocks: Iterable[Floats], m: int, width: int) -> Floats:
    """These blocks of rows, indexed by bundle, column and lane. All but the last fill bundles.

    A spare lane has no x, and so adds nothing to a gradient. It has a real y, which any loss takes.
    """
    size = math.ceil(m / LANES) * width * LANES
    spare = np.zeros(size + 8)
    first = -spare.ctypes.data % 64 // 8 if m > LANES else 0  # where a cache line starts
    bundles = rest = spare[first : first + size].reshape(-1, width, LANES)
    for rows in blocks:
        whole, odd = divmod(len(rows), LANES)
        if whole:
            rest[:whole] = rows[: whole * LANES].T.reshape(width, whole, LANES).transpose(1, 0, 2)
        if odd:
            rest[whole, -1], rest[whole, :, :odd] = rows[-1, -1], rows[-odd:].T
        rest = rest[whole:]
    return bundles


class Lanes(types.Type):
    """numba's type for a number with lanes. Any number converts to one."""

    def can_convert_from(self, context: Any, other: Any) -> Any:
        return Conversion.safe if isinstance(other, types.Float | types.Integer) else None


lanes: Any = Lanes("lanes")
register_model(Lanes)(lambda manager, kind: models.PrimitiveModel(manager, kind, VECTOR))


def _broadcast(context: Any, builder: Any, source: Any, target: Any, value: Any) -> Any:
    value = context.cast(builder, value, source, types.float64)
    first = builder.insert_element(VECTOR(ir.Undefined), value, ir.IntType(32)(0))
    return builder.shuffle_vector(first, first, ir.VectorType(ir.IntType(32), LANES)(None))


lower_cast(types.Number, Lanes)(_broadcast)


def call(builder: Any, name: str, result: Any, *arguments: Any, **options: Any) -> Any:
    """Emits a call of a function of LLVM's, or of the C library's."""
    shape = ir.FunctionType(result, [argument.type for argument in arguments])
    function = cgutils.get_or_insert_function(builder.module, shape, name)
    return builder.call(function, arguments, **options)


def _define(instruction: str, *operators: Any) -> None:
    def emit(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        return getattr(builder, instruction)(*values, flags=FUSING)

    apply: Any = intrinsic(lambda _, a, b: (lanes(lanes, lanes), emit))
    for each in operators:
        compiled_form(each)(lambda a, b: (lambda a, b: apply(a, b)) if lanes in (a, b) else None)


_define("fadd", operator.add, operator.iadd)
_define("fmul", operator.mul)


def total(value: float) -> float:
    """A sum over rows. Where they come in bundles, this adds up its lanes."""
    return value


def _emit_total(context: Any, builder: Any, signature: Any, values: Any) -> Any:
    name, zero = f"llvm.vector.reduce.fadd.v{LANES}f64", ir.DoubleType()(-0.0)
    return call(builder, name, zero.type, zero, *values, fastmath=("reassoc",))


_sum_lanes: Any = intrinsic(lambda _, value: (types.float64(lanes), _emit_total))
compiled_form(total)(lambda value: (lambda value: _sum_lanes(value)) if value == lanes else total)


def as_lanes(rows: Floats, sums: Floats) -> tuple[Floats, Floats]:
    """If the rows are bundles: both arrays, with their last axis taken as one number's lanes."""
    return rows, sums


@compiled_form(as_lanes)
def _as_lanes(rows: Any, sums: Any) -> Any:
    return as_lanes if rows.ndim == 2 else lambda rows, sums: (_view(rows), _view(sums))


def _type_view(_: Any, bundles: Any) -> Any:
    kind = types.Array(lanes, bundles.ndim - 1, "C", aligned=False)

    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        source = context.make_array(bundles)(context, builder, arguments[0])
        view = context.make_array(kind)(context, builder)
        context.populate_array(
            view,
            data=builder.bitcast(source.data, view.data.type),
            shape=cgutils.unpack_tuple(builder, source.shape)[:-1],
            strides=cgutils.unpack_tuple(builder, source.strides)[:-1],
            itemsize=8 * LANES,
            meminfo=None,
        )
        return view._getvalue()

    return kind(bundles), emit


_view: Any = intrinsic(_type_view)
