"""`fit`, `minimize` and `from_link`, the runs that they return, and `suggest`."""

import inspect
import os
from collections.abc import Callable, Container, Hashable, Iterable, Sequence
from typing import Any

from gdcore.data.dataframes import frame_of, table_for
from gdcore.data.model import Model
from gdcore.data.suggest import Suggestion, first_suggestion
from gdcore.function_run import KEYWORDS, BaseFunctionRun, with_keywords
from gdcore.run import BaseRun
from gdcore.solver.formula.problem import FormulaProblem
from gdcore.solver.settings import SETTINGS, Settings
lazy from gdcore.export import notebook  # which loads Plotly
lazy from gdcore.page import linked


class Run(BaseRun):
    """A finished descent. docs/api.md describes each attribute."""

    def plot(self, axes: Sequence[int] = (0, 1), log_cost: bool = False) -> Any:
        """The page's three charts, as a Plotly Figure."""
        return notebook.plot(self, axes, log_cost)

    def play(self, axes: Sequence[int] = (0, 1), log_cost: bool = False) -> object:
        """The page's player, for a notebook to show."""
        return notebook.play(self, axes, log_cost)


class FunctionRun(BaseFunctionRun):
    """A finished descent on a typed function. docs/functions.md describes each attribute."""

    def plot(self, log_cost: bool = False) -> Any:
        """The page's two charts, as a Plotly Figure."""
        return notebook.plot(self, (0, 1), log_cost)

    def play(self, log_cost: bool = False) -> object:
        """The page's player, for a notebook to show."""
        return notebook.play(self, (0, 1), log_cost)


def fit(
    data: Any,
    target: Any,
    features: Iterable[Hashable] | None = None,
    **keywords: Any,
) -> Run:
    """Fit `target` to `features` by gradient descent: by default on J(θ) = ‖Xθ − y‖² / 2m.

    Give a table and column names, or arrays as `fit(X, y)`. `alpha=None` picks a learning rate
    that works, and `iterations=None` runs until the fit has settled. `batch_size` is the rows per
    update: None for all, 1 for stochastic descent. `holdout` is a share of the rows, a
    `(column, value)`, a second table or `(X, y)`. Bad input raises InputError; divergence is a
    result. docs/api.md has every keyword.
    """
    settings = Settings().but(**keywords)
    return Run.of(Model(*table_for(data, target, features, settings.held_by), settings), settings)


def minimize(function: str, **keywords: Any) -> FunctionRun:
    """Descend a formula in one or two variables, such as "x^2 + 2y^2". It is never run as Python.

    `start` has a value for each variable, in alphabetical order: by default 1, if J slopes there.
    The other keywords are those of `fit` that need no rows. Bad input raises InputError.
    """
    problem = FormulaProblem(function)
    return FunctionRun.of(problem, with_keywords(Settings(), problem, keywords))


def from_link(
    link: str, data: Any = None, *, folder: str | os.PathLike[str] | None = None
) -> Run | FunctionRun:
    """Return the run that a link of the page shows in its controls. Give it whole, or its query.

    `data` stands for an upload: a file, which is read as the link says, or a table. `folder` is
    the class's, by default that in GDCORE_CLASS. A part that cannot be used raises InputError.
    """
    shown = linked.shown_by(link, data, folder)
    run = object.__new__(Run) if shown.model else object.__new__(FunctionRun)
    vars(run).update(vars(shown.run))  # these classes add only charts, so it need not be run again
    return run


def suggest(frame: Any) -> tuple[Any, Any]:
    """Return the names of the target and the feature that the page would open this table with.

    It takes any data that `fit` does. Fit a target that has two values with `loss="logistic"`.
    If no two columns can be fitted, it raises InputError.
    """
    table = frame_of(frame)

    def build(likely: Suggestion) -> Model:
        return Model(table, likely.target, [likely.feature], Settings(loss=likely.loss))

    likely = first_suggestion(table, build)
    return likely.target, likely.feature


def _show_keywords(function: Callable[..., Any], names: Container[str]) -> None:
    """Lets help() and a notebook's completion show each keyword, with its default."""
    signature, settings = inspect.signature(function), inspect.signature(Settings).parameters
    keywords = [each.replace(kind=each.KEYWORD_ONLY) for n, each in settings.items() if n in names]
    parameters = [*list(signature.parameters.values())[:-1], *keywords]
    vars(function)["__signature__"] = signature.replace(parameters=parameters)


_show_keywords(fit, SETTINGS)
_show_keywords(minimize, KEYWORDS)
