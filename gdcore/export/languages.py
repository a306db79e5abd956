"""How NumPy and base R each spell the lines of a script."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass

from gdcore.solver.scalings import Statistic


@dataclass(frozen=True)
class Language:
    name: str
    ending: str
    first_index: int
    string: Callable[[str], str]
    assign: str
    power: str
    prefix: str  # of a function in a declared formula
    names: Mapping[str, str]  # of the constants and functions that it spells otherwise
    statistic: Callable[[Statistic], str]
    end: tuple[str, ...]  # what closes a loop
    lines: dict[str, str]  # to be filled in with str.format


def _r_string(text: str) -> str:
    """Escaped down to ASCII, which R reads alike in every locale."""
    letters = (
        c if " " <= c <= "~" and c not in '"\\' else f"\\U{{{ord(c) or 0xFFFD:x}}}" for c in text
    )
    return f'"{"".join(letters)}"'


NUMPY = Language(
    name="NumPy",
    ending="py",
    first_index=0,
    string=repr,
    assign="=",
    power="**",
    prefix="np.",
    names={"pi": "np.pi", "norm": "np.linalg.norm({0})"},
    statistic=lambda statistic: statistic.numpy,
    end=(),
    lines={
        "imports": "import numpy as np\n",
        "terms": "terms = [{names}]",
        "row": "[{values}]",
        "inline": "data = np.array([\n    {rows},\n], dtype=float)",
        "csv": 'data = np.loadtxt("{file}", delimiter=",", skiprows=1, ndmin=2, encoding="utf-8")',
        "bin": 'data = np.fromfile("{file}", dtype="<f8").reshape({rows}, {columns})',
        "column": "data[:, {index}]",
        "features": "X = data[:, :-1]",
        "columns": "X = np.column_stack([\n    {columns},\n]).astype(float)",
        "target": "y = data[:, -1]",
        "split": "X_held, y_held = X[m:], y[m:]\nX, y = X[:m], y[:m]",
        "unscaled": "unit[{index}] = 1  # a constant stays as it is",
        "standardise": "{X} = ({X} - shift) / unit",
        "divide": "{X} = {X} / unit",
        "ones": "{X} = np.column_stack([np.ones(len({X})), {X}])",
        "function": "def {name}({arguments}):\n    {body}\n",
        "return": "return {value}",
        "predict": "{X} @ theta",
        "transposed": "{X}.T @ error",
        "average": "np.mean({of})",
        "sum": "np.sum({of})",
        "length": "len({of})",
        "vector": "np.array([{values}], dtype=float)",
        "zeros": "np.zeros({n})",
        "penalised": "penalised = np.arange({n}) > 0  # all but the intercept",
        "steps": "for step in range(1, {steps} + 1):",
        "batch": "first = (step - 1) % steps_per_pass * batch_size\n"
        "X_batch, y_batch = X[first : first + batch_size], y[first : first + batch_size]",
        "pass begins": "(step - 1) % steps_per_pass == 0",
        "pass ends": "step % steps_per_pass == 0 and {test}",
        "if": "if {test}:\n    {then}",
        "print gradient": "for term, value in zip(terms, full_gradient(theta)):\n"
        '    print(value, "gradient for", ascii(term))',
        "print theta": "for term, value in zip(terms, theta):\n    print(value, ascii(term))",
        "print": 'print({value}, "{label}")',
    },
)

R = Language(
    name="R",
    ending="R",
    first_index=1,
    string=_r_string,
    assign="<-",
    power="^",
    prefix="",
    names={
        "where": "ifelse({0}, {1}, {2})",
        "minimum": "pmin({0}, {1})",
        "maximum": "pmax({0}, {1})",
        "clip": "pmin(pmax({0}, {1}), {2})",
        **{f"arc{name}": f"a{name}({{0}})" for name in ("sin", "cos", "tan")},
        "norm": 'norm({0}, type = "2")',
    },
    statistic=lambda statistic: statistic.r,
    end=("}",),
    lines={
        "imports": "",
        "terms": "terms <- c({names})",
        "row": "{values}",
        "inline": "data <- matrix(c(\n    {rows}\n), ncol = {columns}, byrow = TRUE)",
        "csv": 'data <- as.matrix(read.csv("{file}", header = FALSE, skip = 1))',
        "bin": 'values <- readBin("{file}", "double", {rows} * {columns}, endian = "little")\n'
        "data <- matrix(values, ncol = {columns}, byrow = TRUE)",
        "column": "data[, {index}]",
        "features": "X <- data[, -ncol(data), drop = FALSE]",
        "columns": "X <- cbind(\n    {columns}\n)",
        "target": "y <- data[, ncol(data)]",
        "split": "X_held <- X[-(1:m), , drop = FALSE]\ny_held <- y[-(1:m)]\n"
        "X <- X[1:m, , drop = FALSE]\ny <- y[1:m]",
        "unscaled": "unit[{index}] <- 1  # a constant stays as it is",
        "standardise": "{X} <- scale({X}, center = shift, scale = unit)",
        "divide": "{X} <- scale({X}, center = FALSE, scale = unit)",
        "ones": "{X} <- cbind(1, {X})",
        "function": "{name} <- function({arguments}) {{\n    {body}\n}}\n",
        "return": "{value}",
        "predict": "drop({X} %*% theta)",
        "transposed": "drop(t({X}) %*% error)",
        "average": "mean({of})",
        "sum": "sum({of})",
        "length": "length({of})",
        "vector": "c({values})",
        "zeros": "rep(0, {n})",
        "penalised": "penalised <- seq_len({n}) > 1  # all but the intercept",
        "steps": "for (step in seq_len({steps})) {{",
        "batch": "first <- (step - 1) %% steps_per_pass * batch_size\n"
        "batch <- (first + 1):min(first + batch_size, m)\n"
        "X_batch <- X[batch, , drop = FALSE]\ny_batch <- y[batch]",
        "pass begins": "(step - 1) %% steps_per_pass == 0",
        "pass ends": "step %% steps_per_pass == 0 && {test}",
        "if": "if ({test}) {then}",
        "print gradient": "slopes <- format(full_gradient(theta), digits = 15)\n"
        'writeLines(paste(slopes, "gradient for", encodeString(terms)))',
        "print theta": "writeLines(paste(format(theta, digits = 15), encodeString(terms)))",
        "print": 'writeLines(paste(format({value}, digits = 15), "{label}"))',
    },
)

LANGUAGES = (NUMPY, R)
