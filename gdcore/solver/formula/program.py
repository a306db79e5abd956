"""Computes a formula's tree, as a list of single operations that one compiled loop follows.

So nothing is compiled for a new formula, and nothing in it is ever run as Python.
"""

import ast
import math
from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from gdcore.arrays import Floats
from gdcore.solver.speed import by_position, compilable, compiled

type Instructions = NDArray[np.uint32]

VARIABLES = ("v0", "v1")  # their names in a tree, whatever they were typed as
FUNCTIONS = (
    "negative", "exp", "log", "sqrt", "sin", "cos", "abs", "sign", "tanh", "tan", "sinh", "cosh",
    "arctan", "arcsin", "arccos", "log2", "log10",
)  # fmt: skip
_OPERATORS = (ast.Mult, ast.Add, ast.Sub, ast.Div, ast.Pow)
_function = by_position(*(getattr(np, name) for name in FUNCTIONS))


@compilable
def execute(instructions: Instructions, values: Floats, theta: Floats) -> None:
    """Each row is an operation and the places in `values` of its operands and of its result."""
    for j in range(len(theta)):
        values[j] = theta[j]
    for row in range(1, len(instructions)):
        operation = instructions[row, 0]
        a, b = values[instructions[row, 1]], values[instructions[row, 2]]
        if operation == 0:
            result = a * b
        elif operation == 1:
            result = a + b
        elif operation == 2:
            result = a - b
        elif operation == 3:
            result = a / b
        elif operation == 4:
            result = a**b
        else:
            result = _function(int(operation) - 5, a)
        values[instructions[row, 3]] = result


@compiled
def _execute_all(instructions: Instructions, values: Floats, thetas: Floats, out: Floats) -> None:
    for index in range(len(thetas)):
        execute(instructions, values, thetas[index])
        for which in range(out.shape[1]):
            out[index, which] = values[instructions[0, which]]


class Program:
    """Up to four trees. The first row of `instructions` has the places of their results."""

    def __init__(self, trees: Sequence[ast.expr]) -> None:
        self._values = [0.0] * len(VARIABLES)
        self._places: dict[object, int] = {name: j for j, name in enumerate(VARIABLES)}
        self._rows: list[tuple[int, ...]] = []
        results = [self._place(tree) for tree in trees]
        self.size = len(results)
        self.instructions = np.array([(*results, 0, 0, 0)[:4], *self._rows], np.uint32)
        self.nanoseconds = sum(3 if row[0] < 4 else 20 for row in self._rows)  # an estimate

    def workspace(self) -> Floats:
        """The constants, and room for all else. Each thread needs its own."""
        return np.array(self._values)

    def __call__(self, thetas: Floats, workspace: Floats | None = None) -> Floats:
        """For each θ, a row with each tree's value: NaN where it is not defined."""
        out = np.empty((len(thetas), self.size))
        workspace = self.workspace() if workspace is None else workspace
        _execute_all(self.instructions, workspace, np.array(thetas, float, order="C"), out)
        return out

    def _place(self, node: ast.expr) -> int:
        match node:
            case ast.Name("pi"):
                return self._kept(math.pi, math.pi)
            case ast.Name(name):
                return self._places[name]
            case ast.Constant(int(value) | float(value)):
                return self._kept(value, value)
            case ast.BinOp(left, ast.Pow(), ast.Constant(int(times))) if 2 <= times <= 4:
                power = base = self._place(left)
                for _ in range(times - 1):  # which is quicker than pow
                    power = self._result(0, power, base)
                return power
            case ast.BinOp(left, operator, right):
                return self._result(
                    _OPERATORS.index(type(operator)), *map(self._place, (left, right))
                )
            case ast.UnaryOp(ast.USub(), operand):
                name = "negative"
            case ast.Call(ast.Name(name), [operand]):
                pass
            case _:
                raise ValueError(f"{ast.unparse(node)} cannot stand in a formula")
        return self._result(len(_OPERATORS) + FUNCTIONS.index(name), self._place(operand), 0)

    def _result(self, *instruction: int) -> int:
        """The place of an operation's result. What a formula repeats is computed once."""
        if instruction not in self._places:
            self._rows.append((*instruction, self._kept(instruction, 0)))
        return self._places[instruction]

    def _kept(self, key: object, value: float) -> int:
        if key not in self._places:
            self._places[key] = len(self._values)
            self._values.append(float(value))
        return self._places[key]
