"""A formula's exact gradient, by SymPy, which is given a checked tree and never any text.

SymPy tries to simplify whatever it knows, over the complex numbers and in no bounded time. So of
each function, and of each power that is not whole, it is told only the derivative.
"""

import ast
import operator
from collections.abc import Callable
from functools import cache
from typing import Any

lazy import sympy

from gdcore.errors import InputError
from gdcore.solver.formula.program import VARIABLES

LARGEST_EXACT = 10_000  # a larger integer becomes a float, so that no power can fill the memory
DIGITS = 30  # with which constants are combined, so that 3·0.1 is 0.3

_OPERATORS: frozendict[type, Callable[..., Any]] = frozendict(
    {ast.Add: operator.add, ast.Sub: operator.sub, ast.Mult: operator.mul}
    | {ast.Div: operator.truediv, ast.Pow: lambda base, exponent: _power(base, exponent)}
)
_DERIVATIVES = frozendict(
    exp="exp(u)", log="1 / u", log2="1 / (u * log(2))", log10="1 / (u * log(10))",
    sqrt="1 / (2 * sqrt(u))", abs="sign(u)", sin="cos(u)", cos="-sin(u)", tan="1 / cos(u)**2",
    sinh="cosh(u)", cosh="sinh(u)", tanh="1 - tanh(u)**2", arctan="1 / (1 + u**2)",
    arcsin="1 / sqrt(1 - u**2)", arccos="-1 / sqrt(1 - u**2)",
)  # fmt: skip


def gradient(tree: ast.expr, n: int) -> list[ast.expr]:
    """A tree for the slope along each of the first n variables."""
    symbols = {name: sympy.Symbol(name) for name in (*VARIABLES, "pi")}
    function = _expression(tree, symbols)
    return [_tree(_parsed(str(function.diff(symbols[name])))) for name in VARIABLES[:n]]


def _parsed(formula: str) -> ast.expr:
    return ast.parse(formula, mode="eval").body


@cache
def _function(name: str) -> Any:
    def fdiff(self: Any, which: int) -> Any:
        if name != "power":
            return _expression(_parsed(_DERIVATIVES[name]), {"u": self.args[0]})
        base, exponent = self.args
        if which == 1:
            return exponent * _power(base, exponent - 1)
        return self * _function("log")(base)

    # With no value, even at a number, it stays as it is written.
    return type(name, (sympy.Function,), {"fdiff": fdiff, "is_number": False, "_eval_evalf": _none})


def _none(*_: object) -> None:
    return None


def _power(base: Any, exponent: Any) -> Any:
    return base**exponent if exponent.is_Integer else _function("power")(base, exponent)


def _expression(node: ast.expr, symbols: dict[str, Any]) -> Any:
    match node:
        case ast.Name(name):
            return symbols[name]
        case ast.Constant(int(value)):
            made = sympy.Integer(value)
        case ast.Constant(value):
            return sympy.Float(repr(value), DIGITS)
        case ast.UnaryOp(_, operand):
            return -_expression(operand, symbols)
        case ast.BinOp(left, sign, right):
            made = _OPERATORS[type(sign)](_expression(left, symbols), _expression(right, symbols))
        case ast.Call(ast.Name(name), [operand]):
            return _function(name)(_expression(operand, symbols))
    large = (each for each in made.atoms(sympy.Rational) if abs(each.p) + each.q > LARGEST_EXACT)
    return made.xreplace({each: each.evalf(DIGITS) for each in large})


def _tree(node: ast.expr) -> ast.expr:
    """What SymPy printed, in the forms of our own trees."""
    match node:
        case ast.Name(name) if name in (*VARIABLES, "pi"):
            return node
        case ast.Constant(int(value) | float(value)) if value < 1e308:
            return ast.Constant(int(value) if value % 1 == 0 and value < 1e15 else float(value))
        case ast.UnaryOp(ast.USub(), operand):
            return ast.UnaryOp(ast.USub(), _tree(operand))
        case ast.BinOp(ast.Constant(1), ast.Mult(), right):
            return _tree(right)
        case ast.BinOp(left, sign, right):
            return ast.BinOp(_tree(left), sign, _tree(right))
        case ast.Call(ast.Name("power"), [base, exponent]):
            return ast.BinOp(_tree(base), ast.Pow(), _tree(exponent))
        case ast.Call(name, [operand]):
            return ast.Call(name, [_tree(operand)])
    raise InputError("This function's slope is infinite, or too large for a computer.")
