"""What a formula's form shows of it everywhere, such as that a square is never below 0."""

import ast
import math

import numpy as np

from gdcore.solver.formula.parsing import is_constant
from gdcore.solver.formula.program import Program

type Range = tuple[float, float]

ANY = -math.inf, math.inf
_RISING = ("exp", "tanh", "sinh", "arctan", "sqrt", "log", "log2", "log10")


def degree(tree: ast.expr) -> float:
    """A bound on its degree as a polynomial, or ∞ if it is not written as one."""
    if is_constant(tree):
        return 0
    match tree:
        case ast.Name():
            return 1
        case ast.UnaryOp(_, operand):
            return degree(operand)
        case ast.BinOp(left, ast.Add() | ast.Sub(), right):
            return max(degree(left), degree(right))
        case ast.BinOp(left, ast.Mult(), right):
            return degree(left) + degree(right)
        case ast.BinOp(left, ast.Div(), right) if is_constant(right):
            return degree(left)
        case ast.BinOp(left, ast.Pow(), ast.Constant(int(power))) if power:
            return power * degree(left)
    return math.inf


def bounds(tree: ast.expr) -> Range:
    """No value of the tree lies outside these two, though it need not reach them."""
    with np.errstate(all="ignore"):
        ends = np.array(_candidates(tree), float)
    return ANY if np.isnan(ends).any() else (float(ends.min()), float(ends.max()))


def _candidates(tree: ast.expr) -> list[float]:
    if is_constant(tree):
        return [Program([tree])(np.empty((1, 0))).item()]
    match tree:
        case ast.UnaryOp(_, operand):
            return [-end for end in bounds(operand)]
        case ast.BinOp(left, ast.Add() | ast.Sub() as sign, right):
            other = right if isinstance(sign, ast.Add) else ast.UnaryOp(ast.USub(), right)
            return [a + b for a, b in zip(bounds(left), bounds(other), strict=True)]
        case ast.BinOp(left, ast.Mult(), right):
            return _products(bounds(left), bounds(right))
        case ast.BinOp(left, ast.Div(), right) if (below := bounds(right))[0] > 0:
            return _products(bounds(left), (1 / below[1], 1 / below[0]))
        case ast.BinOp(left, ast.Pow(), ast.Constant(int(power))) if power % 2 == 0:
            return [np.float64(size) ** power for size in _sizes(bounds(left))]
        case ast.Call(ast.Name("sin" | "cos")):
            return [-1, 1]
        case ast.Call(ast.Name("abs" | "cosh" as name), [operand]):
            return list(getattr(np, name)(_sizes(bounds(operand))))
        case ast.Call(ast.Name(name), [operand]) if name in _RISING:
            return list(getattr(np, name)(bounds(operand)))
    return list(ANY)


def _products(one: Range, other: Range) -> list[float]:
    return [a * b if a and b else 0 for a in one for b in other]


def _sizes(values: Range) -> Range:
    low, high = values
    return max(low, -high, 0), max(-low, high)
