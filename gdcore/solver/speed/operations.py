"""A number in compiled code, which turns each NumPy operation on it into instructions."""

import math
from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np
from llvmlite import ir
from numpy.lib.mixins import NDArrayOperatorsMixin

from gdcore.solver.speed.lanes import FUSING, LANES, VECTOR, call


class Traced(NDArrayOperatorsMixin):
    """A number, with or without lanes, or a truth value. What it cannot do raises an error."""

    def __init__(self, builder: Any, value: Any) -> None:
        self.builder, self.value = builder, value

    def __array_ufunc__(self, ufunc: Any, method: str, *inputs: Any, **keywords: Any) -> Any:
        return NotImplemented if method != "__call__" or keywords else self._apply(ufunc, inputs)

    def __array_function__(self, function: Any, _: Any, inputs: Any, keywords: Any) -> Any:
        return NotImplemented if keywords else self._apply(function, inputs)

    def __bool__(self) -> bool:
        raise TypeError("lanes cannot take different branches")

    def __array__(self, *_: Any, **keywords: Any) -> Any:
        raise TypeError("it has no value until it runs")

    @property
    def kind(self) -> Any:
        """LLVM's type for a number with as many lanes."""
        return VECTOR if isinstance(self.value.type, ir.VectorType) else ir.DoubleType()

    @property
    def is_truth(self) -> bool:
        return bool(self.value.type != self.kind)

    def number(self, other: Any) -> Any:
        """The instruction or the constant for `other`, with true as 1."""
        if not isinstance(other, Traced):
            return self.kind([float(other)] * LANES if self.kind == VECTOR else float(other))
        return self.builder.uitofp(other.value, self.kind) if other.is_truth else other.value

    def where_all(self, usual: Traced, value: Traced, name: str) -> Traced:
        """`value` if every lane is `usual`, and else the C library's function of this number."""
        builder, before, mask = self.builder, self.builder.block, ir.IntType(LANES)
        unusual = builder.icmp_signed("!=", builder.bitcast(usual.value, mask), mask(-1))
        with builder.if_then(unusual, likely=False):
            exact, otherwise = self._lane_by_lane(name, self.value), builder.block
        either = builder.phi(VECTOR)
        either.add_incoming(value.value, before)
        either.add_incoming(exact, otherwise)
        return Traced(builder, either)

    def _apply(self, function: Any, inputs: Any) -> Any:
        name, builder = function.__name__, self.builder
        if name == "power" and isinstance(inputs[1], int | float) and inputs[1] in (2, 3, 4):
            return math.prod(inputs[:1] * int(inputs[1]))
        if name in _REWRITTEN or (name in _SERIES and self.kind == VECTOR):
            return (_REWRITTEN | _SERIES)[name](*inputs)
        if name in _LOGIC and all(getattr(each, "is_truth", False) for each in inputs):
            return Traced(builder, getattr(builder, _LOGIC[name])(*(e.value for e in inputs)))
        if name == "where" and inputs[0].is_truth:
            return Traced(builder, builder.select(inputs[0].value, *map(self.number, inputs[1:])))
        return Traced(builder, self._instruction(name)(*map(self.number, inputs)))

    def _instruction(self, name: str) -> Callable[..., Any]:
        if name in _ARITHMETIC:
            return partial(getattr(self.builder, _ARITHMETIC[name]), flags=FUSING)
        if name in _COMPARISONS:
            return partial(self.builder.fcmp_ordered, _COMPARISONS[name])
        if name in _LLVM:
            suffix = f"v{LANES}f64" if self.kind == VECTOR else "f64"
            return partial(call, self.builder, f"llvm.{_LLVM[name]}.{suffix}", self.kind)
        return partial(self._lane_by_lane, _C_LIBRARY[name])

    def _lane_by_lane(self, name: str, *values: Any) -> Any:
        builder, result = self.builder, VECTOR(ir.Undefined)
        if self.kind != VECTOR:
            return call(builder, name, self.kind, *values)
        for lane in map(ir.IntType(32), range(LANES)):
            own = (builder.extract_element(value, lane) for value in values)
            result = builder.insert_element(result, call(builder, name, VECTOR.element, *own), lane)
        return result


def _same(names: str) -> dict[str, str]:
    return {name: name for name in names.split()}


_ARITHMETIC = frozendict(add="fadd", subtract="fsub", multiply="fmul", divide="fdiv")
_COMPARISONS = frozendict(less="<", less_equal="<=", greater=">", greater_equal=">=", equal="==")
_LOGIC = frozendict(
    add="or_", bitwise_or="or_", logical_or="or_", bitwise_and="and_", logical_and="and_",
    invert="not_", logical_not="not_",
)  # fmt: skip
_LLVM = frozendict(_same("fabs sqrt rint floor ceil copysign"), absolute="fabs")
_C_LIBRARY = frozendict(
    _same("exp expm1 log log1p log2 log10 sin cos tan sinh cosh tanh"), arctan="atan", power="pow"
)
_REWRITTEN: frozendict[str, Callable[..., Any]] = frozendict(
    negative=lambda a: 0 - a,
    square=lambda a: a * a,
    not_equal=lambda a, b: np.logical_not(a == b),
    minimum=lambda a, b: np.where(a > b, b, a),
    maximum=lambda a, b: np.where(a < b, b, a),
    clip=lambda a, low, high: np.minimum(np.maximum(a, low), high),
    sign=lambda a: np.where(a > 0, 1, np.where(a < 0, -1, a)),
    logaddexp=lambda a, b: np.maximum(a, b) + np.log1p(np.exp(-abs(a - b))),
)

# The C library has no lanes, so the two functions that logistic regression needs are series here.
_EXP_TERMS = tuple(1 / math.factorial(k) for k in range(13))
_ATANH_TERMS = tuple(2 / (2 * k + 1) for k in range(9))
_LN2_HIGH, _LN2_LOW = 0.6931471803691238, 1.9082149292705877e-10  # the first is exact to multiply
_WHOLE = 2.0**52  # adding this rounds a number, and leaves it in the sum's lowest bits
_BITS = ir.VectorType(ir.IntType(64), LANES)


def _polynomial(x: Any, terms: tuple[float, ...]) -> Any:
    """Σ terms[k]·xᵏ, four terms at a time, so that few multiplications wait for another."""
    square, total = x * x, terms[-1]
    for k in range(len(terms) - 5, -1, -4):
        four = terms[k] + terms[k + 1] * x + (terms[k + 2] + terms[k + 3] * x) * square
        total = total * (square * square) + four
    return total


def _exp(x: Any) -> Any:
    """eˣ = 2ᵏ·eʳ, where r is small enough for a short series. It is 0 or ∞ beyond 1e±308."""
    x = np.clip(x, -709, 710)
    rounded = x * (1 / math.log(2)) + (_WHOLE + 1023)  # as a float's exponent is stored
    k = rounded - (_WHOLE + 1023)
    bits = x.builder.shl(x.builder.bitcast(rounded.value, _BITS), _BITS([52] * LANES))
    two_k = Traced(x.builder, x.builder.bitcast(bits, VECTOR))
    return _polynomial(x - k * _LN2_HIGH - k * _LN2_LOW, _EXP_TERMS) * two_k


def _log1p(x: Any) -> Any:
    """log(1 + x) = k·log 2 + 2·atanh((x − k) / (2 + x + k)), for k = 0 or 1, and x from 0 to 1."""
    k = np.rint(x * 0.87 + 0.14)  # 1 from where 1 + x is √2
    s = (x - k) / (2 + x + k)
    value = k * math.log(2) + s * _polynomial(s * s, _ATANH_TERMS)
    return x.where_all(abs(x - 0.5) <= 0.5, value, "log1p")


_SERIES: frozendict[str, Callable[..., Any]] = frozendict(exp=_exp, log1p=_log1p)
