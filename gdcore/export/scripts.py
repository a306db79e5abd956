"""Code that repeats a run. The user's names appear in it only as string literals."""

from dataclasses import asdict

import numpy as np

from gdcore.data.datasets import Simulation
from gdcore.data.reading import Reading
from gdcore.page.view import Data
from gdcore.run import Run

DATA_FILE = "gdcore-data.csv"
MOST_INLINE = 5000  # values; a script reads more than this from DATA_FILE


def fit_call(run: Run, data: Data, file_name: str) -> str:
    if isinstance(data, Reading):
        given = {key: value for key, value in asdict(data).items() if value not in (None, ())}
        loading = f"gdcore.read_table({', '.join([repr(file_name), *_keywords(given)])}).frame"
    elif isinstance(data, Simulation):
        loading = f"gdcore.simulate({', '.join(_keywords(asdict(data)))})"
    else:
        loading = f"gdcore.load_dataset({data!r})"
    model = ["data", repr(run.model.target), repr(run.model.features)]
    arguments = ", ".join([*model, *_keywords(run.settings.changed())])
    return f"import gdcore\n\ndata = {loading}\nrun = gdcore.fit({arguments})\nprint(run)\n"


def _keywords(values: dict[str, object]) -> list[str]:
    return [f"{key}={value!r}" for key, value in values.items()]


def needs_data_file(run: Run) -> bool:
    return run.rows_used * len(run.model.rows.columns) > MOST_INLINE


def _numbers(values: np.ndarray) -> str:
    return ", ".join(repr(value).removesuffix(".0") for value in values.tolist())


def _rows(run: Run) -> list[str]:
    return [_numbers(row) for row in np.column_stack(run.model.rows.columns)]


def _head(run: Run) -> str:
    return (
        f"# Batch gradient descent on {'scaled' if run.settings.scale else 'raw'} features.\n"
        "# Each row of the data holds the terms after the intercept, then the target."
    )


def numpy_script(run: Run) -> str:
    """For plain batch descent. It stops where the run's history does, should that overflow."""
    if needs_data_file(run):
        data = f'np.loadtxt("{DATA_FILE}", delimiter=",", skiprows=1, encoding="utf-8")'
    else:
        data = "np.array([\n" + "".join(f"    [{row}],\n" for row in _rows(run)) + "], dtype=float)"
    scaling = "X = (X - X.mean(axis=0)) / X.std(axis=0, ddof=1)\n" * run.settings.scale
    return f"""{_head(run)}
import numpy as np

terms = {run.terms!r}
data = {data}

X, y = data[:, :-1], data[:, -1]
{scaling}X = np.column_stack([np.ones(len(y)), X])

alpha = {run.settings.alpha!r}
theta = np.array([{_numbers(run.thetas[0])}], dtype=float)
for _ in range({run.steps[-1]}):
    gradient = X.T @ (X @ theta - y) / len(y)
    theta = theta - alpha * gradient

for term, value in zip(terms, theta):
    print(value, repr(term))
"""


def _r_string(text: str) -> str:
    """Escaped down to ASCII, which R reads alike in every locale."""
    letters = (
        c if " " <= c <= "~" and c not in '"\\' else f"\\U{{{ord(c) or 0xFFFD:x}}}" for c in text
    )
    return f'"{"".join(letters)}"'


def r_script(run: Run) -> str:
    """For plain batch descent, in base R."""
    if needs_data_file(run):
        data = f'as.matrix(read.csv("{DATA_FILE}", header = FALSE, skip = 1))'
    else:
        rows = ",\n  ".join(_rows(run))
        data = f"matrix(c(\n  {rows}\n), ncol = {len(run.terms)}, byrow = TRUE)"
    scaling = "X <- scale(X)\n" * run.settings.scale
    return f"""{_head(run)}
terms <- c({", ".join(map(_r_string, run.terms))})
data <- {data}

X <- data[, -ncol(data), drop = FALSE]
y <- data[, ncol(data)]
{scaling}X <- cbind(1, X)

alpha <- {run.settings.alpha!r}
theta <- c({_numbers(run.thetas[0])})
for (i in seq_len({run.steps[-1]})) {{
  gradient <- t(X) %*% (X %*% theta - y) / length(y)
  theta <- theta - alpha * gradient
}}

writeLines(paste(format(drop(theta), digits = 15), encodeString(terms)))
"""
