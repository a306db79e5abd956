"""The page's runs on a typed function, and the actions that change the function."""

import contextlib
from dataclasses import replace

import numpy as np

from gdcore.errors import InputError
from gdcore.function_run import KEYWORDS, BaseFunctionRun
from gdcore.page import limits
from gdcore.page.functions import CLASSICS, TypedFunction, problem_of
from gdcore.page.view import CHOOSABLE, Experiment, View
from gdcore.solver import work
from gdcore.solver.formula.parsing import parse
from gdcore.solver.formula.program import Program
from gdcore.solver.formula.tuning import LENGTHS
from gdcore.solver.settings import Settings
from gdcore.solver.trajectory import MAX_COST


def settled(
    experiment: Experiment, known: list[BaseFunctionRun]
) -> tuple[Experiment, BaseFunctionRun]:
    """The run, and the experiment with the α and the iterations that it was given."""
    assert isinstance(experiment.data, TypedFunction)
    problem = problem_of(experiment.data)
    settings = Settings(**{name: getattr(experiment.settings, name) for name in KEYWORDS})
    run = next((r for r in known if r.problem is problem and r.settings == settings), None)
    if run is None:
        work.check_work(problem, settings)  # before it waits for a turn
        longest = settings.iterations if settings.iterations is not None else LENGTHS[-1]
        with limits.turn(longest * work.seconds_per_pass(problem, settings)):
            run = BaseFunctionRun.of(problem, settings)
    auto = (
        name for name in CHOOSABLE if getattr(settings, name) is None or name in experiment.auto
    )
    return Experiment(experiment.data, settings=run.settings, auto=tuple(auto)), run


def with_classic(view: View, name: str) -> View:
    """Shows a classic from its own start. Its α suits the plain rule, so others get their own."""
    classic, experiment = CLASSICS[name], view.experiment
    chosen = experiment.but(data=TypedFunction(classic.function), **classic.settings)
    if view.answers == "hidden":
        chosen = chosen.but(alpha=experiment.settings.alpha)
    chosen = replace(chosen, auto=CHOOSABLE)
    return view.showing(chosen if experiment.settings.rule == "plain" else view.reopened(chosen))


def with_function(view: View, text: str) -> View:
    """Shows a typed function, from the same start if that can be used. A slip changes only it."""
    experiment = view.experiment.but(data=(function := TypedFunction.of(text)))
    with contextlib.suppress(InputError):
        tree, variables = parse(function.text)
        start, experiment = experiment.settings.start, view.reopened(experiment)
        if start is not None:
            fits = (
                len(start) == len(variables) and abs(Program([tree])(np.array([start]))) < MAX_COST
            )
            experiment = experiment if fits else experiment.but(start=None)
    return view.showing(experiment)
