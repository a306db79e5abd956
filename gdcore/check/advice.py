"""What to say of numbers that are right, and of those that nothing explains."""

import numpy as np

from gdcore.check.answer import Answer, Comparison
from gdcore.check.finding import Part, conditions, figure, theta_name, vector
from gdcore.check.mistake import made
from gdcore.check.search import Match
from gdcore.explain.worked_step import worked_step
from gdcore.solver.record import Record
from gdcore.solver.rules import RULES
from gdcore.wording import count, listed, number

MORE = "Paste more digits, or your first few costs as well."


def right(answer: Answer, comparison: Comparison, hidden: list[Match]) -> list[Part]:
    """The words for a right answer. `hidden` are the mistakes that would print the same."""
    run = answer.simulator.run
    if not any(target.finite.any() for target in answer.targets):
        return [Part("Right: this run overflows too, so the fault is in α and not in your code.")]
    said = []
    if answer.theta:
        units = ", in the data's own units" if comparison.own_units else ""
        said.append(f"Your θ is right{units}, to all the digits that you gave.")
    if answer.costs:
        subject = "cost is" if len(comparison.passes) == 1 else "costs are"
        said.append(f"Your {subject} right for {_span(run, comparison)}.")
    parts = [Part(" ".join(said))]
    if not answer.theta and not comparison.passes.any():
        return [*parts, Part("That is before any update. Paste later costs or θ to check those.")]

    if not answer.theta and list(comparison.passes) == [run.iterations - 1] != [1]:
        parts.append(Part("If you computed it after your last update, your loop is one short."))
    unseen = [match.mistakes for match in hidden if _would_show(answer, match)]
    if unseen:
        if run.status == "converged" and comparison.passes.min(initial=np.inf) > run.iterations / 2:
            why = "But a run that has converged hides some mistakes"
            ask = "Paste your first few costs too, or compare after 10 iterations."
        else:
            why, ask = "But so few digits hide some mistakes", MORE
        parts.append(Part(f"{why}: you would get the same if {conditions(unseen[0])}. {ask}"))
    return parts


def _would_show(answer: Answer, match: Match) -> bool:
    """Some mistakes make no difference to a run, however closely one looks."""
    simulator = answer.simulator
    if match.causes == ["iterations"]:
        return answer.theta is not None
    early = np.array([min(3.0, simulator.asked.iterations)])
    programs = made(simulator.asked, match.mistakes), simulator.asked
    given, right = (simulator.thetas(program, early) for program in programs)
    if not answer.theta:  # swapping the classes changes θ, but no cost
        given, right = map(simulator.costs, programs, (given, right), strict=False)
    return bool(abs(given - right).max() > 1e-9 * abs(right).max())


def at_optimum(answer: Answer) -> list[Part]:
    """A note if the θ is the optimum, where any run ends that goes far enough."""
    simulator, problem = answer.simulator, answer.simulator.problem
    if not answer.theta or not problem.has_optimum:
        return []
    optimum = np.append(np.zeros(simulator.n - problem.n), problem.optimum)
    gaps = answer.theta.gaps(answer.readings(simulator.asked, optimum[None])[:, 0])
    words = (
        "Your θ is the exact optimum, which this run does not reach. Any faster or longer run ends "
        "there, so only your first few costs can tell how yours differs."
    )
    return [Part(words)] if abs(gaps).max(axis=1).min() <= 1 else []


def _span(run: Record, comparison: Comparison) -> str:
    first, last = comparison.passes.min(), comparison.passes.max()
    if first == last:
        return _moment(run, first)
    whole = not (comparison.passes % 1).any()
    noun, unit = (run.pass_name, 1) if whole else ("update", run.steps_per_pass)
    return f"{noun}s {round(first * unit):,} to {round(last * unit):,}"


def _moment(run: Record, passes: float) -> str:
    if passes == 0:
        return "the start"
    if passes % 1:
        return f"update {round(passes * run.steps_per_pass):,}"
    return f"{run.pass_name} {round(passes):,}"


def unexplained(answer: Answer, right: Comparison, cut_short: bool) -> list[Part]:
    run, said = answer.simulator.run, []
    if answer.theta and len(answer.theta.values) not in (run.problem.n, answer.simulator.n):
        order = "θ₀ and then one" if run.problem.intercept else "one"
        words = (
            f"You gave {count(len(answer.theta.values), 'number')} for θ, and this model has "
            f"{run.problem.n}: {order} for each term. Paste just those, or choose your features."
        )
        return [Part(words), first_step(run)]
    if _in_another_order(answer, right):
        order = f"Here the slopes are those of {listed(run.problem.rows.names, 12)}, in turn."
        return [Part(f"Your θ has the right numbers in another order. {order}")]
    said.append("No known mistake, alone or with another, gives these numbers.")
    if cut_short:
        said[0] = (
            "This run is too long to try every mistake, and none that was tried fits. Stop both "
            f"after 10 {run.pass_name}s, and check again."
        )
    if answer.theta:
        said.append("Your θ is right." if right.theta_fits else _theta_off(answer, right))
    if answer.costs:
        said.append("Your costs are right." if right.costs_fit else _costs_off(answer, right))
    return [Part(" ".join([*said, *_other_reasons(answer, right)])), first_step(run)]


def _in_another_order(answer: Answer, right: Comparison) -> bool:
    if not answer.theta or right.theta_fits or not answer.theta.finite.all():
        return False
    simulator, ranks = answer.simulator, answer.theta.values.argsort().argsort()
    last = simulator.thetas(simulator.asked, np.array([float(simulator.asked.iterations)]))
    reordered = np.sort(answer.readings(simulator.asked, last)[:, 0])[:, ranks]
    return bool((abs(answer.theta.gaps(reordered)) <= 1).all(axis=1).any())


def _theta_off(answer: Answer, right: Comparison) -> str:
    assert answer.theta
    given, sizes = answer.theta.values, abs(right.theta)
    wrong = abs(answer.theta.gaps(right.theta)) > 1
    worst = int(
        np.where(wrong, abs(given - right.theta) / (sizes + 1e-9 * sizes.max()), -1).argmax()
    )
    name = theta_name(worst + answer.simulator.n - len(given))
    units = "In the data's own units, your" if right.own_units else "Your"
    return f"{units} {name} is furthest off: {_off(given[worst], right.theta[worst])}."


def _costs_off(answer: Answer, right: Comparison) -> str:
    assert answer.costs
    first = int((abs(answer.costs.gaps(right.costs)) > 1).argmax())
    moment = _moment(answer.simulator.run, right.passes[first])
    off = _off(answer.costs.values[first], right.costs[first])
    if len(right.costs) == 1:
        return f"Your cost is nearest to that of {moment}: {off}."
    return f"Your costs part from the right ones at {moment}: {off}."


def _off(given: float, right: float) -> str:
    share = abs(given / right - 1)
    digits = 7 if not 0 < share < 1e-5 else 3 - int(np.log10(share))
    both = f"{figure(given, digits)} where this run has {figure(right, digits)}"
    return f"{both}, {number(100 * share, 2)}% away" if share < 10 else both


def _other_reasons(answer: Answer, right: Comparison) -> list[str]:
    run = answer.simulator.run
    given = np.concatenate([target.values for target in answer.targets])
    tolerances = np.concatenate([target.tolerances for target in answer.targets])
    errors = abs(given - right.printed)
    if answer.theta and np.array_equal(answer.theta.values, run.thetas[0]):
        return ["Your θ has not moved. Is the new θ kept, and is it an array of floats?"]
    if (errors <= 2 * tolerances).all():
        return ["Only the last digit differs: was it cut off, and not rounded? Paste more digits."]
    if (errors <= 1e-5 * abs(right.printed).max()).all() and errors.max() < np.inf:
        return ["So small a difference can come from single precision, or from rounded data."]
    if answer.simulator.asked.shuffle:
        return ["Your shuffle will differ from this one. Turn shuffling off in both to compare."]
    if run.settings.holdout:
        return ["You may have set aside other rows. Hold out none in both to compare."]
    if run.settings.degree > 1 and run.settings.scale:
        return ["Did you scale before taking powers? Here each power is made first, then scaled."]
    if RULES[run.settings.rule].adaptive and run.status == "hovering":
        return ["A hovering run magnifies rounding errors. Compare a shorter one."]
    return []


def first_step(run: Record) -> Part:
    update = worked_step(run, 0)
    gradient = "first batch's gradient" if run.stochastic else "gradient"
    lines = {
        "θ at the start": vector(update.before["theta"]),
        "cost": figure(run.costs[0]),
        gradient: vector(update.gradient),
        "θ after one update": vector(update.after["theta"]),
        "its cost": figure(run.problem.costs(update.after["theta"][None])[0]),
    }
    table = "\n".join(f"{name:<{max(map(len, lines))}}  {value}" for name, value in lines.items())
    return Part("Print your first step, and compare it with the right one:", table)


def other_nans(answer: Answer) -> Part:
    words = "NaN also comes from a missing value in your data"
    if answer.simulator.asked.scale:
        words += ", or from scaling the column of ones, whose deviation is 0"
    if answer.costs and answer.simulator.problem.loss.classifies:
        words += ", or from log(0) once unscaled features or a large α push p to 0 or 1"
    return Part(f"{words}.")
