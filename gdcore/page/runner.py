"""Makes the runs of one page, each in its turn and within the bounds on memory."""

from weakref import WeakSet

from gdcore.data.model import Model
from gdcore.explain.trials import SECONDS_IN_ALL
from gdcore.page import limits
from gdcore.run import BaseRun
from gdcore.solver import work
from gdcore.solver.losses import LOSSES
from gdcore.solver.problem import Problem
from gdcore.solver.settings import Settings

OPEN_PASSES = 1000  # a guess at a run whose length is still to be chosen
TRIALS = 10  # a guess at how many a verdict makes

_counted: WeakSet[Problem] = WeakSet()


class Runner:
    def __init__(self, known: list[BaseRun]) -> None:
        self.known = known  # these are not made again
        self.parts: dict[object, int] = {}  # the bytes of all that this page holds

    def run(self, model: Model, settings: Settings) -> BaseRun:
        for run in self.known:
            if run.model is model and run.settings == settings:
                break
        else:
            run = self._make(model, settings)
        self.parts |= {run.problem: run.problem.nbytes, run: _bytes_of(run)}
        return run

    def judge(self, run: BaseRun) -> None:
        """Finds the verdict now, in its turn, since its trials are runs too."""
        if run not in self.known:
            problem, settings = run.problem, run.settings
            seconds = min(SECONDS_IN_ALL, TRIALS * work.seconds(problem, settings))
            with limits.turn(seconds, work.bytes_needed(problem, settings)):
                _ = run.verdict

    def _make(self, model: Model, settings: Settings) -> BaseRun:
        # Only a quadratic has a reduction. Any other problem holds a copy of the rows.
        rows = 0 if LOSSES[settings.loss].quadratic else model.rows.m
        copy = 8 * rows * (len(model.rows.names) + 2)
        held = sum(self.parts.values())
        limits.check_visitor(held + copy)
        with limits.turn(seconds=1e-9 * copy, nbytes=copy):
            problem = model.problem(settings)
        if problem not in _counted:
            limits.hold(problem, problem.nbytes)
            _counted.add(problem)

        work.check_work(problem, settings)  # before it waits for a turn
        seconds = work.seconds(problem, settings) * (
            OPEN_PASSES if settings.iterations is None else 1
        )
        nbytes = work.bytes_needed(problem, settings)
        limits.check_visitor(held + copy + nbytes)
        with limits.turn(seconds, nbytes):
            run = BaseRun.of(model, settings)
            _ = (
                run.status
            )  # found on first use, and heavy work where the optimum must be searched for
        limits.hold(run, _bytes_of(run))
        return run


def _bytes_of(run: BaseRun) -> int:
    return run.thetas.nbytes + 4 * run.steps.nbytes  # with its costs, in several forms
