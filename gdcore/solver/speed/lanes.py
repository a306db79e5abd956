"""Lets code that is written for one row work on a bundle of rows at once.

A processor can add or multiply many numbers in one instruction, each in its own lane. This
teaches numba a number with LANES lanes, so batch descent runs on bundles with no second loop.
"""

import math
import operator
from collections.abc import Callable
from typing import Any

import numpy as np
from llvmlite import ir
from numba.core import cgutils, types
from numba.core.typeconv.castgraph import Conversion
from numba.extending import intrinsic, lower_cast, models, overload, register_model

from gdcore.arrays import Floats
from gdcore.solver.speed.compiling import COMPILING, INLINE, compilable

LANES = 16
_VECTOR = ir.VectorType(ir.DoubleType(), LANES)
_FUSING = ("contract", "nsz")


def empty_bundles(rows: int, width: int) -> Floats:
    """Zeros, indexed by bundle, column and lane, and starting where a cache line does."""
    if rows <= LANES:  # for one bundle, finding the line would cost more than it saves
        return np.zeros((1, width, LANES))
    size = math.ceil(rows / LANES) * width * LANES
    spare = np.zeros(size + 8)
    first = -spare.ctypes.data % 64 // 8
    return spare[first : first + size].reshape(-1, width, LANES)


def fill(bundles: Floats, first: int, rows: Floats) -> None:
    """Put `rows` in, from row `first`, which begins a bundle. Spare lanes stay 0."""
    whole, rest = divmod(len(rows), LANES)
    target, width = bundles[first // LANES :], rows.shape[1]
    if whole:
        target[:whole] = rows[: whole * LANES].T.reshape(width, whole, LANES).transpose(1, 0, 2)
    if rest:
        target[whole, :, :rest] = rows[-rest:].T


def pooled(value: Any) -> float:
    """The sum of a bundle's lanes. One row's number stays as it is."""
    return float(np.sum(value))


class _Lanes(types.Type):
    def can_convert_from(self, context: Any, other: Any) -> Any:
        return Conversion.safe if isinstance(other, types.Float | types.Integer) else None


_lanes: Any = _Lanes("lanes")
register_model(_Lanes)(lambda manager, kind: models.PrimitiveModel(manager, kind, _VECTOR))


def _broadcast(context: Any, builder: Any, source: Any, target: Any, value: Any) -> Any:
    value = context.cast(builder, value, source, types.float64)
    first = builder.insert_element(_VECTOR(ir.Undefined), value, ir.IntType(32)(0))
    return builder.shuffle_vector(first, first, ir.VectorType(ir.IntType(32), LANES)(None))


lower_cast(types.Number, _Lanes)(_broadcast)


def _call(builder: Any, name: str, *arguments: Any, result: Any = _VECTOR, **options: Any) -> Any:
    shape = ir.FunctionType(result, [argument.type for argument in arguments])
    function = cgutils.get_or_insert_function(builder.module, shape, f"llvm.{name}.v{LANES}f64")
    return builder.call(function, arguments, **options)


def _instruction(emit: Callable[..., Any], result: Any = _lanes) -> Any:
    """A compiled function of two numbers, which `emit` turns into instructions on lanes."""

    def typed(_: Any, a: Any, b: Any) -> Any:
        return result(_lanes, _lanes), lambda context, builder, _, values: emit(builder, *values)

    return intrinsic(typed)


def _teach(function: Any, implementation: Callable[[Any], Any]) -> None:
    overload(function, jit_options=INLINE, strict=False)(
        lambda x: implementation if x == _lanes else None
    )


def _teach_arithmetic(name: str, *operators: Any) -> None:
    instruction = _instruction(lambda builder, a, b: getattr(builder, name)(a, b, flags=_FUSING))
    for each in operators:
        overload(each, jit_options=INLINE, strict=False)(
            lambda a, b: (lambda a, b: instruction(a, b)) if _lanes in (a, b) else None
        )


_teach_arithmetic("fadd", operator.add, operator.iadd)
_teach_arithmetic("fsub", operator.sub)
_teach_arithmetic("fmul", operator.mul)
_teach_arithmetic("fdiv", operator.truediv)


def _emit_sum(builder: Any, a: Any, _: Any) -> Any:
    zero = ir.DoubleType()(-0.0)
    return _call(builder, "vector.reduce.fadd", zero, a, result=zero.type, fastmath=("reassoc",))


def _emit_doubled(builder: Any, value: Any, times: Any) -> Any:
    """value · 2^times, by adding to the exponent's bits."""
    small, wide = (ir.VectorType(ir.IntType(bits), LANES) for bits in (32, 64))
    exponent = builder.shl(builder.sext(builder.fptosi(times, small), wide), wide([52] * LANES))
    return builder.bitcast(builder.add(builder.bitcast(value, wide), exponent), _VECTOR)


def _emit_clamped(builder: Any, a: Any, bound: Any) -> Any:
    a = builder.select(builder.fcmp_ordered("<", a, bound), a, bound)
    return builder.select(builder.fcmp_ordered(">", a, builder.fneg(bound)), a, builder.fneg(bound))


_sum = _instruction(_emit_sum, types.float64)
_doubled, _clamped = _instruction(_emit_doubled), _instruction(_emit_clamped)
_with_sign = _instruction(lambda builder, a, sign: _call(builder, "copysign", a, sign))
_rounded = _instruction(lambda builder, a, b: _call(builder, "rint", builder.fmul(a, b)))

_EXP_SERIES = tuple(1 / math.factorial(k) for k in range(13))
_ATANH_SERIES = tuple(2 / (2 * k + 1) for k in range(17))
_LN2_HIGH, _LN2_LOW = 0.6931471803691238, 1.9082149292705877e-10  # the first is exact to multiply


@compilable
def _series(x: Any, terms: tuple[float, ...]) -> Any:
    """Σ terms[k]·xᵏ, four terms at a time, so that few multiplications wait for another."""
    square, total = x * x, terms[-1]
    for k in range(len(terms) - 5, -1, -4):
        four = terms[k] + terms[k + 1] * x + (terms[k + 2] + terms[k + 3] * x) * square
        total = total * (square * square) + four
    return total


def _exp(x: Any) -> Any:
    """eˣ = 2ᵏ·eʳ, where r is small enough for a short series. NumPy's has no lanes."""
    x = _clamped(x, 700.0)
    k = _rounded(x, 1 / math.log(2))
    return _doubled(_series(x - k * _LN2_HIGH - k * _LN2_LOW, _EXP_SERIES), k)


def _log1p(x: Any) -> Any:
    """log(1 + x) = 2·atanh(x / (2 + x)), for x from 0 to 1 only."""
    s = x / (2 + x)
    return s * _series(s * s, _ATANH_SERIES)


_teach(np.exp, _exp)
_teach(np.log1p, _log1p)
_teach(abs, lambda x: _with_sign(x, 1.0))
_teach(operator.neg, lambda x: 0.0 - x)


@overload(pooled, jit_options=INLINE, strict=False)
def _pooled(value: Any) -> Any:
    return (lambda value: _sum(value, 0.0)) if value == _lanes else (lambda value: value)


def _type_view(_: Any, bundles: Any) -> Any:
    kind = types.Array(_lanes, bundles.ndim - 1, "C", aligned=False)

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


# The array with its last axis taken as one number's lanes. In plain Python, NumPy does that.
in_lanes: Any = intrinsic(_type_view) if COMPILING else np.asarray
