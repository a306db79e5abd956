"""Prints a declared formula, which is a Python expression, as TeX or as code."""

import ast
from collections.abc import Mapping

from gdcore.solver.losses import Loss

# How tightly each form binds. A part that binds less than its place needs is put in brackets.
_SUM, _PRODUCT, _FRACTION, _POWER, _ATOM = range(5)
_SIGNS: frozendict[type, str] = frozendict(
    {ast.Add: "+", ast.Sub: "-", ast.Lt: "<", ast.LtE: r"\le", ast.Gt: ">", ast.GtE: r"\ge"}
    | {ast.Eq: "=", ast.NotEq: r"\ne"}
)
_FUNCTIONS = frozendict(
    sqrt=r"\sqrt{{{0}}}",
    abs=r"\lvert {0} \rvert",
    exp="e^{{{0}}}",
    log1p=r"\log(1 + {0})",
    floor=r"\lfloor {0} \rfloor",
    minimum=r"\min({0}, {1})",
    maximum=r"\max({0}, {1})",
    where=r"\begin{{cases}} {1} & \text{{if }} {0} \\ {2} & \text{{otherwise}} \end{{cases}}",
)


def _parsed(formula: str) -> ast.expr:
    return ast.parse(formula, mode="eval").body


def tex(formula: str, symbols: Mapping[str, str], bracketed: bool = False) -> str:
    """The formula as TeX, from each name's symbol. If `bracketed`, it can stand in a product."""
    return _tex(_parsed(formula), {"pi": r"\pi", **symbols}, _PRODUCT if bracketed else _SUM)


def _tex(node: ast.expr, symbols: Mapping[str, str], place: int, inline: bool = False) -> str:
    def part(node: ast.expr, place: int = _SUM, inline: bool = inline) -> str:
        return _tex(node, symbols, place, inline)

    match node:
        case ast.Name(name):
            text, binds = symbols[name], _ATOM
        case ast.Constant(value):
            text, binds = repr(value), _ATOM
        case ast.UnaryOp(ast.USub(), operand):
            text, binds = f"-{part(operand, _PRODUCT)}", _SUM
        case ast.BinOp(ast.UnaryOp(ast.USub(), left), ast.Mult(), right):
            text, binds = f"-{part(ast.BinOp(left, ast.Mult(), right))}", _SUM
        case ast.BinOp(left, ast.Mult(), right):
            text, binds = rf"{part(left, _PRODUCT)} \cdot {part(right, _PRODUCT)}", _PRODUCT
        case ast.BinOp(left, ast.Div(), right) if inline:  # stacked fractions get too small
            text, binds = f"{part(left, _PRODUCT)} / {part(right, _POWER)}", _PRODUCT
        case ast.BinOp(left, ast.Div(), right):
            above, below = part(left, inline=True), part(right, inline=True)
            text, binds = rf"\frac{{{above}}}{{{below}}}", _FRACTION
        case ast.BinOp(left, ast.Pow(), right):
            text, binds = (
                f"{{{part(left, _ATOM, inline=True)}}}^{{{part(right, inline=True)}}}",
                _POWER,
            )
        case ast.BinOp(left, sign, right) | ast.Compare(left, [sign], [right]):
            after = _SUM if isinstance(node, ast.Compare) else _PRODUCT
            text, binds = f"{part(left)} {_SIGNS[type(sign)]} {part(right, after)}", _SUM
        case ast.Call(ast.Name(name), arguments):
            parts = [part(each, inline=inline or name in ("exp", "where")) for each in arguments]
            text, binds = rf"\operatorname{{{name}}}({', '.join(parts)})", _ATOM
            if name in _FUNCTIONS:
                text = _FUNCTIONS[name].format(*parts)
                binds = {"exp": _POWER, "where": _SUM}.get(name, _ATOM)
        case _:
            raise ValueError(f"{ast.unparse(node)} cannot stand in a formula")
    return text if binds >= place else f"({text})"


def without_divisor(formula: str) -> tuple[str, int]:
    """The formula before it is divided by a whole number, and that number: 1 if there is none."""
    match _parsed(formula):
        case ast.BinOp(left, ast.Div(), ast.Constant(int(divisor))):
            return ast.unparse(left), divisor
    return formula, 1


def code(formula: str, names: Mapping[str, str], prefix: str = "") -> str:
    """The formula as code, with some names replaced.

    A function in `names` has a template for its call. Any other takes the `prefix`.
    """

    class Renaming(ast.NodeTransformer):
        def visit_Name(self, node: ast.Name) -> ast.Name:
            return ast.Name(names.get(node.id, node.id))

        def visit_Call(self, node: ast.Call) -> ast.Name:
            name = ast.unparse(node.func)
            parts = [ast.unparse(self.visit(each)) for each in node.args]
            if name in names:
                return ast.Name(names[name].format(*parts))
            return ast.Name(f"{prefix}{name}({', '.join(parts)})")

    return ast.unparse(Renaming().visit(_parsed(formula)))


def in_x_and_theta(loss: Loss, formula: str, names: Mapping[str, str], prefix: str) -> str:
    """`code` for one of a loss's formulas, with X @ theta put in for z."""
    z = "(X @ theta)"
    y_hat = loss.probability.__name__ + z if loss.probability else z
    marked = code(formula, {"z": z} if loss.probability else {"z": z, "y_hat": z})
    return code(marked, {**names, "y_hat": y_hat}, prefix)  # which drops needless brackets


def times(product: str, factor: float) -> str:
    """Code for a product, multiplied by a constant."""
    if factor == 1:
        return product
    return f"{product} / {1 / factor:.17g}" if factor < 1 else f"{factor:.17g} * {product}"


def plain(formula: str, symbols: Mapping[str, str]) -> str:
    """The formula as text for a label or a sentence: ŷ − y."""
    written = code(formula, {"y_hat": "ŷ", "pi": "π", **symbols})
    return written.replace(" ** ", "^").replace(" * ", "·").replace("-", "−")
