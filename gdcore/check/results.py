"""Judges pasted numbers: right, explained, or not explained."""

import math
from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np

from gdcore.arrays import Floats
from gdcore.check import advice
from gdcore.check.answer import Answer, Comparison
from gdcore.check.finding import Finding, Part, StudentRun, either, named
from gdcore.check.mistake import LESS_USUAL, USUAL, Mistake, Mistakes, made
from gdcore.check.pasted import Numbers, read_costs, read_theta
from gdcore.check.program import Program
from gdcore.check.search import QUICK, Match, Search
from gdcore.check.simulator import Simulator
from gdcore.data.model import Model
from gdcore.solver import work
from gdcore.solver.record import Record
from gdcore.solver.rules import RULES

# An explanation's odds times the chance of hitting it by luck must be below these.
TO_NAME, TO_MENTION = 0.005, 0.2
ENOUGH_DIGITS = 8  # NumPy prints this many, so more are not asked for
SEARCHED_COSTS = 16
MOST_FRAMES = 2000
OVERFLOW_CAUSES = (
    "log-of-zero", "missing-sigmoid", "scaling", "mse-gradient", "summed-gradient", "wrong-sign",
)  # fmt: skip


def check_numbers(model: Model, run: Record, theta: Any, costs: Any) -> Finding:
    simulator = Simulator(run)
    if theta is not None:
        names = model.rows.names
        readings = read_theta(theta, ["(Intercept)", *names] if run.problem.intercept else names)
        theta = min(readings, key=partial(_unlike_theta, run))
        if not np.isfinite(theta.values).any():  # one NaN may stand for them all
            values = np.resize(theta.values, run.problem.n)
            theta = Numbers(values, np.ones(len(values)))
    if costs is not None:
        costs = min(read_costs(costs), key=partial(_unlike_costs, run))
    whole, answer = Answer(simulator, theta, costs), Answer(simulator, theta, costs, SEARCHED_COSTS)

    right = whole.compare(simulator.asked)
    if right.fits:
        hidden = Search(answer, QUICK / 2).alone(USUAL)
        return Finding(True, [], advice.right(whole, right, hidden))
    search = Search(answer)
    if not any(target.finite.any() for target in whole.targets):
        return _overflow(model, search)

    nearest = answer.compare(simulator.asked)
    chance = answer.theta.chance(nearest.theta) if answer.theta else 1.0
    chance *= answer.costs.chance(nearest.costs, settles=True) if answer.costs else 1.0
    matches = search.likeliest(TO_MENTION / max(chance, 1e-300))
    if costs is not None and len(costs) > SEARCHED_COSTS:
        matches = [m for m in matches[:4] if whole.compare(made(simulator.asked, m.mistakes)).fits]
    if matches and matches[0].odds * chance <= TO_MENTION:
        return _explained(whole, matches, sure=matches[0].odds * chance <= TO_NAME, right=right)
    parts = advice.at_optimum(whole) + advice.unexplained(whole, right, search.cut_short)
    return Finding(False, [], parts, student_run=partial(_as_pasted, whole, right))


def _unlike_theta(run: Record, theta: Numbers) -> tuple[int, float]:
    sizes = abs(run.theta).max(), abs(run.problem.scaling.coefficients(run.theta)).max()
    decades = abs(np.log10(abs(theta.values).max() / np.array(sizes))).min()
    return abs(len(theta) - run.problem.n), float(decades)


def _unlike_costs(run: Record, costs: Numbers) -> int:
    """By how many hundredfolds they lie outside the run's own."""
    outside = max(abs(costs.values[0]) / run.costs.max(), run.costs.min() / abs(costs.values[0]), 1)
    return int(np.fmin(np.log10(outside), 300) / 2)


def _explained(answer: Answer, matches: list[Match], sure: bool, right: Comparison) -> Finding:
    best, rivals = matches[0], _distinct(matches)[1:]
    digits = max(target.numbers.digits for target in answer.targets)
    told_apart = [rival for rival in rivals if not rival.prints_as(best)]
    if not sure or (told_apart and digits < ENOUGH_DIGITS):
        options = either(match.mistakes for match in [best, *told_apart][:3])
        parts = [
            Part(f"These numbers are not right, and have too few digits to say why. {advice.MORE}"),
            Part(f"So far they fit if {options}."),
        ]
        parts += advice.at_optimum(answer)
        return Finding(False, [], parts, student_run=partial(_as_pasted, answer, right))
    finding = _naming(answer, best.mistakes, named(best.mistakes))
    if rivals:
        others = either(rival.mistakes for rival in rivals[:2])
        finding.parts.append(Part(f"The same numbers come out if {others}."))
        finding.parts.extend(advice.at_optimum(answer))
    return finding


def _distinct(matches: list[Match]) -> list[Match]:
    """The matches, without those that only add to an earlier one, or are another form of it."""
    kept: list[Match] = []
    for match in matches:
        if not any(set(earlier.causes) <= set(match.causes) for earlier in kept):
            kept.append(match)
    return kept


def _naming(answer: Answer, these: Mistakes, parts: list[Part]) -> Finding:
    program = made(answer.simulator.asked, these)
    return Finding(
        False,
        [mistake.cause for mistake in these],
        parts,
        all(mistake.convention for mistake in these),
        _adopting(answer, these, program),
        partial(_student_run, answer.simulator, program),
    )


def _adopting(answer: Answer, these: Mistakes, program: Program) -> dict[str, Any]:
    settings = answer.simulator.settings
    changes = {key: value for mistake in these for key, value in mistake.adopt.items()}
    if "loss" in changes and answer.costs and program.cost_weight in (1, 2):
        # The given cost decides the loss, and α makes up for a gradient that belongs to the other.
        changes["loss"] = "mse" if program.cost_weight == 2 else "half-mse"
        if not RULES[settings.rule].adaptive:
            changes["alpha"] = program.alpha * program.weight / program.cost_weight
    return {key: value for key, value in changes.items() if value != getattr(settings, key)}


def _overflow(model: Model, search: Search) -> Finding:
    """The finding for NaN, which has no digits: causes are ranked by how often they are met."""
    answer = search.answer
    if model.kept is not None:
        words = (
            "The likely cause is the table's missing values: a single NaN spreads to every θ. "
            "This run leaves those rows out."
        )
        return Finding(False, ["missing-values"], [Part(words, "data = data.dropna()")])
    ranking = list(OVERFLOW_CAUSES)
    if answer.theta and np.isinf(answer.theta.values).all():
        ranking.insert(0, "wrong-sign")  # swinging from side to side soon makes ∞ − ∞, or NaN

    def rank(match: Match) -> tuple[float, bool]:
        mistake = match.mistakes[0]
        place = ranking.index(mistake.cause) if mistake.cause in ranking else math.inf
        unlikely = mistake.cause == "scaling" and mistake.change != {"scale": False}
        return math.inf if unlikely else place, mistake.cause != "alpha"

    matches = _distinct(sorted(search.alone(2 * LESS_USUAL), key=rank))
    other = advice.other_nans(answer)
    if not matches:
        opening = Part("This run stays finite, and no known mistake makes it overflow.")
        return Finding(False, [], [opening, other, advice.first_step(answer.simulator.run)])
    likeliest, *others = (tuple(map(_as_overflow, match.mistakes)) for match in matches[:4])
    parts = named(likeliest, "Your numbers have overflowed. The likely cause is that")
    if others:
        parts.append(Part(f"They also overflow if {either(others)}. Your first costs would tell."))
    return _naming(answer, likeliest, [*parts, other])


def _as_overflow(mistake: Mistake) -> Mistake:
    """The mistake as a cause of overflow: never a convention, and never one particular α."""
    when = "α is much too large" if mistake.cause == "alpha" else mistake.when
    return replace(mistake, when=when, convention=False, adopt={})


def _in_right_theta(simulator: Simulator, coefficients: Floats) -> Floats:
    return simulator.problem.scaling.theta(coefficients[:, -simulator.problem.n :])


@np.errstate(all="ignore")
def _student_run(simulator: Simulator, program: Program) -> StudentRun:
    per_pass = simulator.run.steps_per_pass
    most = min(MOST_FRAMES, work.most_costs(simulator.problem, program.iterations))
    steps = work.kept_steps(program.iterations * per_pass, most)
    thetas = simulator.thetas(program, steps / per_pass)
    lines = _in_right_theta(simulator, simulator.problem_of(program).scaling.coefficients(thetas))
    printing = program._replace(intercept_last=False)
    prints_otherwise = printing != printing.descent._replace(
        cost_weight=simulator.asked.cost_weight
    )
    return StudentRun(steps, lines, simulator.costs(program, thetas) if prints_otherwise else None)


def _as_pasted(answer: Answer, right: Comparison) -> StudentRun | None:
    """The student's run where no program explains it: only the given costs, or the last θ."""
    run = answer.simulator.run
    if answer.costs and len(answer.costs.values) > 1 and not right.costs_fit:
        steps, first = np.unique(np.rint(right.passes * run.steps_per_pass), return_index=True)
        return StudentRun(steps.astype(np.int64), None, answer.costs.values[first])
    if answer.theta and len(answer.theta.values) == run.problem.n and not right.theta_fits:
        theta = answer.theta.values[None]
        theta = _in_right_theta(answer.simulator, theta) if right.own_units else theta
        return StudentRun(np.array([run.last_step]), theta, None)
    return None
