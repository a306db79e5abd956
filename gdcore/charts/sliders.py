"""The player's sliders. A slider's `knots` are places from 0 to 100, each with its value.

Between two knots the scale is logarithmic, or linear if the first is 0.
"""

import math

import numpy as np

from gdcore.charts.figure import Spec
from gdcore.function_run import AnyRun, BaseFunctionRun
from gdcore.page.view import MAX_ITERATIONS
from gdcore.run import BaseRun
from gdcore.solver.formula.tuning import natural_alpha
from gdcore.solver.rules import RULES
from gdcore.solver.settings import SETTINGS, Settings
from gdcore.wording import number

SLIDERS = ("alpha", "momentum", "iterations", "ridge")

# As shares of the limit. Crawling looks alike over decades, so it gets little of the length;
# the zigzag and the blow-up happen within a few percent, so they get much.
AROUND_THE_LIMIT = ((0, 1e-4), (15, 0.01), (48, 0.4), (64, 0.88), (78, 1), (88, 1.1), (100, 4))
NO_HINT = ((0, 1e-8), (30, 1e-3), (100, 10))  # for when the limit is the answer to a question


def typed(value: float) -> str:
    """A number as one would type it: 0.1, 7e-5, 1000."""
    return f"{value:.10g}".replace("e-0", "e-").replace("e+", "e")


def _slider(name: str, label: str, value: float, knots: object, **more: object) -> Spec:
    return {
        "name": name,
        "label": label,
        "value": value,
        "text": typed(value),
        "knots": knots,
    } | more


def alpha_slider(run: AnyRun, answers: bool) -> Spec:
    knots: tuple[tuple[int, float], ...]
    if not answers:
        knots = NO_HINT
    elif run.limit is not None:
        usual = run.limit * _to_usual_momentum(run.settings)
        knots = tuple((place, share * usual) for place, share in AROUND_THE_LIMIT)
    elif isinstance(run, BaseFunctionRun):  # a decade, so that it seldom follows the start
        near = _decade(2 * natural_alpha(run.problem, run.settings))
        knots = ((0, 1e-5 * near), (15, 1e-3 * near), (85, near), (100, 10 * near))
    elif RULES[run.settings.rule].adaptive:  # these step about α at a time, whatever the slope
        reach = _decade(max(1.0, float(abs(run.problem.optimum).max())))
        knots = ((0, 1e-5), (20, 1e-3), (100, 10 * reach))
    else:
        near = 2 / run.problem.max_curvature
        knots = ((0, 1e-4 * near), (15, 0.01 * near), (70, near), (100, 30 * near))
    limit = None
    if answers and run.limit is not None:
        limit = {"value": run.limit, "text": f"limit {number(run.limit)}"}
    return _slider("Learning rate", "Learning rate α", run.alpha, knots, limit=limit)


def _to_usual_momentum(settings: Settings) -> float:
    """The limit at the usual momentum, over this one. So a new momentum moves the mark, not α."""
    limit, own = RULES[settings.rule].limit, settings.hyperparameters
    if limit is None or "momentum" not in own:
        return 1.0
    return limit(**own | {"momentum": SETTINGS["momentum"].default}) / limit(**own)


def momentum_slider(settings: Settings) -> Spec | None:
    if (value := settings.hyperparameters.get("momentum")) is None:
        return None
    return _slider("Momentum", SETTINGS["momentum"].label, value, ((0, 0), (100, 0.99)), unit=0.01)


def iterations_slider(run: AnyRun) -> Spec:
    knots = ((0, 0), (2, 1), (20, 10), (82, 10_000), (100, MAX_ITERATIONS))
    label = f"{run.pass_name.capitalize()}s"
    return _slider("Iterations", label, run.iterations, knots, unit=1)


def ridge_slider(run: BaseRun) -> Spec | None:
    if not run.settings.ridge or not run.problem.rows.names:  # the intercept has no penalty
        return None
    rows = run.problem.rows
    sizes = np.where(rows.constant, abs(rows.means), rows.deviations)[:-1]
    widest = float((sizes / run.problem.scaling.unit).max())
    halving = _decade(rows.m * widest**2)  # about the λ that halves the widest term's θ
    knots = ((0, 1e-10 * halving), (30, 1e-4 * halving), (100, 10 * halving))
    return _slider("Ridge penalty", "Penalty λ", run.settings.ridge, knots)


def _decade(value: float) -> float:
    return float(f"1e{math.ceil(math.log10(value))}")
