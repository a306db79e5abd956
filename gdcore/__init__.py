"""Gradient descent for regression: exact, quick, and able to explain itself."""

import sys

# An older Python must be able to parse this file, and to get this far.
if sys.version_info < (3, 15):  # noqa: UP036
    sys.exit(f"gdcore needs Python 3.15 or newer, and this is Python {sys.version.split()[0]}.")

import inspect
from collections.abc import Hashable, Iterable
from typing import Any

from gdcore.data.dataframes import table_for
from gdcore.data.datasets import load_dataset, simulate
from gdcore.data.model import Model
from gdcore.data.reading import Table, read_table
from gdcore.errors import InputError
from gdcore.run import Run
from gdcore.solver.settings import Settings

__all__ = ["InputError", "Run", "Table", "fit", "load_dataset", "read_table", "simulate"]


def fit(
    data: Any,
    target: Any,
    features: Iterable[Hashable] | None = None,
    **keywords: Any,
) -> Run:
    """Fit `target` to `features` by gradient descent: by default on J(θ) = ‖Xθ − y‖² / 2m.

    Give a table and column names, or arrays as `fit(X, y)`. `alpha=None` picks a learning rate
    that works, and `iterations=None` runs until the fit has settled. `batch_size` is the rows per
    update: None for all, 1 for stochastic descent. Bad input raises InputError; divergence is a
    result. docs/api.md has every keyword.
    """
    settings = Settings(**keywords)
    return Run.of(Model(*table_for(data, target, features), settings), settings)


# So that help() and a notebook's completion show each keyword, with its default.
_own = list(inspect.signature(fit).parameters.values())[:-1]
_keywords = [
    each.replace(kind=each.KEYWORD_ONLY) for each in inspect.signature(Settings).parameters.values()
]
vars(fit)["__signature__"] = inspect.Signature([*_own, *_keywords], return_annotation=Run)
