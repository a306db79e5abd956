"""Reads a formula as it is written on a blackboard, into a tree of Python's `ast` nodes.

The nodes are made here, one by one, so a tree holds only numbers, variables and known functions.
"""

import ast
from collections.abc import Iterator
from contextlib import contextmanager

import numpy as np

from gdcore.errors import InputError
from gdcore.solver.formula.program import VARIABLES, Program
from gdcore.solver.formula.tokens import Token, slip, tokens
from gdcore.wording import listed, quoted, written

MAX_LENGTH = 200  # characters
MAX_DEPTH = 16  # of brackets, powers and functions within each other

_OPERATORS = frozendict({"+": ast.Add, "-": ast.Sub, "*": ast.Mult, "/": ast.Div, "^": ast.Pow})
_E = ast.Call(ast.Name("exp"), [ast.Constant(1)])


def parse(text: object) -> tuple[ast.expr, list[str]]:
    """Returns the tree, and its variables in alphabetical order, which it calls v0 and v1."""
    if not isinstance(text, str):
        raise InputError(f"A function is given as text, such as “x^2”, not {written(text)}.")
    if len(text) > MAX_LENGTH:
        raise InputError(f"A function may have {MAX_LENGTH} characters, not {len(text):,}.")
    if not text.strip():
        raise InputError("Type a function, such as x^2.")
    parser = _Parser(text)
    tree = parser.whole()
    if not parser.variables:
        raise InputError(f"{quoted(text.strip())} has no variable. Use a letter, such as x.")
    return tree, parser.variables


def is_constant(tree: ast.expr) -> bool:
    return not any(isinstance(node, ast.Name) and node.id in VARIABLES for node in ast.walk(tree))


class _Parser:
    """Each method reads one level of the grammar, from the loosest to the tightest."""

    def __init__(self, text: str) -> None:
        self.text, self.tokens = text, list(tokens(text))
        self.place = self.depth = 0
        self.in_bars = False
        found: list[str] = []
        for token in self.tokens:
            if token.kind == "variable" and token.text not in found:
                if len(found) == len(VARIABLES):
                    third = f"{quoted(token.text)} is a third variable, after {listed(found)}."
                    raise self.slip(token, f"{third} A function may have two.")
                found.append(token.text)
        self.variables = sorted(found, key=lambda v: (v[0].lower(), int(v[1:] or -1), v))

    @property
    def next(self) -> Token:
        return self.tokens[self.place]

    def take(self, signs: str) -> Token | None:
        """The next token, if it is one of these signs."""
        if self.next.kind != "sign" or self.next.text not in signs:
            return None
        self.place += 1
        return self.tokens[self.place - 1]

    def slip(self, token: Token, message: str) -> InputError:
        return slip(self.text, token.start, message)

    @contextmanager
    def deeper(self) -> Iterator[None]:
        self.depth += 1
        if self.depth > MAX_DEPTH:
            raise self.slip(self.next, f"a function may be nested only {MAX_DEPTH} deep.")
        yield
        self.depth -= 1

    def checked(self, tree: ast.expr, token: Token) -> ast.expr:
        """The tree, unless it is a constant with no value, such as 9^9^9^9 or 1/0."""
        if is_constant(tree) and not np.isfinite(value := Program([tree])(np.empty((1, 0))).item()):
            fault = "is not a real number" if np.isnan(value) else "is infinite, or too large"
            raise self.slip(token, f"the result here {fault}.")
        return tree

    def joined(self, left: ast.expr, sign: Token, right: ast.expr) -> ast.expr:
        if sign.text == "/":
            self.checked(ast.BinOp(ast.Constant(1), ast.Div(), right), sign)
        return self.checked(ast.BinOp(left, _OPERATORS[sign.text](), right), sign)

    def whole(self) -> ast.expr:
        tree = self.sum()
        if self.next.kind != "end":
            raise self.slip(self.next, "this bracket closes nothing.")
        return tree

    def sum(self) -> ast.expr:
        tree = self.product()
        while sign := self.take("+-"):
            tree = self.joined(tree, sign, self.product())
        return tree

    def product(self) -> ast.expr:
        tree, divided = self.signed(), False
        while True:
            if sign := self.take("*/"):
                tree, divided = self.joined(tree, sign, self.signed()), sign.text == "/"
            elif self.factor_follows():
                # 1/2 x and 1/2(x − 1) are halves, but books differ on 1/2x and on x/2 y.
                if divided and (not is_constant(tree) or self.letter_touches()):
                    raise self.slip(self.next, "is this above the line or below it? Use brackets.")
                tree, divided = self.times(tree), False
            else:
                return tree

    def factor_follows(self) -> bool:
        """Whether a factor comes next with no sign, as in 2x."""
        if self.next.kind == "number":
            raise self.slip(self.next, "a sign is missing before this number.")
        opens = self.next.text == "(" or (self.next.text == "|" and not self.in_bars)
        return opens or self.next.kind not in ("sign", "end")

    def letter_touches(self) -> bool:
        """Whether a letter follows a typed number with no space."""
        last = self.tokens[self.place - 1]
        touches = (last.kind, last.end) == ("number", self.next.start)
        return touches and self.next.kind not in ("sign", "end")

    def times(self, left: ast.expr) -> ast.expr:
        return self.joined(left, self.next._replace(text="*"), self.power())

    def signed(self) -> ast.expr:
        if not (sign := self.take("+-")):
            return self.power()
        with self.deeper():
            return self.signed() if sign.text == "+" else ast.UnaryOp(ast.USub(), self.signed())

    def power(self) -> ast.expr:
        base = self.atom()
        if not (sign := self.take("^")):
            return base
        with self.deeper():
            exponent = self.signed()
        if self.letter_touches() and is_constant(base):
            raise self.slip(self.next, "is this part of the exponent? Use brackets.")
        if base is _E:
            return self.checked(ast.Call(ast.Name("exp"), [exponent]), sign)
        return self.joined(base, sign, exponent)

    def atom(self) -> ast.expr:
        token = self.next
        if self.take("(|"):
            return self.bracketed(token)
        if token.kind in ("sign", "end"):
            raise self.slip(token, "a number, a variable or a bracket is missing.")
        self.place += 1
        if token.kind == "function":
            return self.call(token)
        if token.kind == "variable":
            return ast.Name(VARIABLES[self.variables.index(token.text)])
        if token.kind == "constant":
            return _E if token.text == "e" else ast.Name("pi")
        value = float(token.text)
        whole = value.is_integer() and value < 1e15
        return self.checked(ast.Constant(int(value) if whole else value), token)

    def bracketed(self, opening: Token) -> ast.expr:
        outer, self.in_bars = self.in_bars, opening.text == "|"
        with self.deeper():
            tree = self.sum()
        if not self.take("|" if self.in_bars else ")"):
            raise self.slip(opening, "this bracket is not closed.")
        self.in_bars = outer
        return ast.Call(ast.Name("abs"), [tree]) if opening.text == "|" else tree

    def call(self, name: Token) -> ast.expr:
        """sin(x), sin²(x), or sin 2x."""
        exponent = None
        if raised := self.take("^"):
            with self.deeper():
                exponent = self.atom()
            if not (isinstance(exponent, ast.Constant) and isinstance(exponent.value, int)):
                raise self.slip(raised, "put this power after the function's brackets.")
        argument = self.atom() if self.next.text == "(" else self.bare_argument(name)
        tree = self.checked(ast.Call(ast.Name(name.text), [argument]), name)
        return self.joined(tree, raised, exponent) if raised and exponent else tree

    def bare_argument(self, name: Token) -> ast.expr:
        """A variable with any power and constant factors, if it is clear where that ends."""
        with self.deeper():
            argument = self.power()
            while self.next.kind in ("variable", "constant") and is_constant(argument):
                if name.text == "sqrt":  # √2x
                    raise self.slip(self.next, "is this under the root? Use brackets.")
                argument = self.times(argument)
        if self.next.kind in ("variable", "constant") or self.next.text in ("/", "("):
            raise self.slip(name, f"put brackets round what {name.text} is taken of.")
        return argument
