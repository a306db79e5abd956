"""What to say of numbers that are right, and of those for which no cause can be named."""

import numpy as np

from gdcore.cache import cached
from gdcore.check.answer import Answer, Comparison
from gdcore.check.ending import length
from gdcore.check.finding import (
    Part,
    conditions,
    either,
    figure,
    paragraph,
    spoiler,
    theta_name,
    vector,
)
from gdcore.check.mistake import Mistake, Mistakes, made
from gdcore.check.places import PLACING_SECONDS
from gdcore.check.search import Match, Tried
from gdcore.data.model import Model
from gdcore.explain.worked_step import worked_step
from gdcore.solver.record import Record
from gdcore.wording import count, listed, number

MORE = "Paste more digits, or your first few costs as well."
FIRST_COSTS = "Paste your first few costs, from before it appears."
BY_HAND = "Work out the first step by hand, and compare it with what your program prints."
TOO_FEW = f"These numbers are not right, and have too few digits to say why. {MORE}"


def right(answer: Answer, comparison: Comparison, hidden: list[Match]) -> list[Part]:
    """The words for a right answer. `hidden` are the mistakes that would print the same."""
    run = answer.simulator.run
    if not any(target.finite.any() for target in answer.targets):
        ask = spoiler("To check your code, compare both at a smaller α.")
        return [paragraph("This run overflows too.", ask)]
    said: list[Part | str] = []
    if answer.theta:
        early = comparison.theta_passes < run.passes_made
        when = f" for {_moment(run, comparison.theta_passes)}" if early else ""
        units = ", in the data's own units" if comparison.own_units else ""
        exactly = answer.theta.numbers.single or answer.theta.numbers.cut
        digits = "" if exactly else ", to all the digits that you gave"
        said.append(f"Your θ is right{when}{units}{digits}.")
        if early:
            said.append("If that is your last θ, your loop is too short.")
    if answer.costs:
        subject = "cost is" if len(comparison.passes) == 1 else "costs are"
        at_the_end = run.stopped and comparison.passes.max() >= run.passes_made - 1
        hint = f"Your {subject} right." if at_the_end else None
        said.append(Part(f"Your {subject} right for {_span(run, comparison)}.", hint=hint))
    if any(target.numbers.single for target in answer.targets):
        said.append("That allows for single precision, which keeps about five digits.")
    if any(target.numbers.cut for target in answer.targets):
        said.append("That allows for digits that were cut off.")
    parts = [paragraph(*said)]
    if not answer.theta and not comparison.passes.any() and run.iterations:
        return [*parts, Part("That is before any update. Paste later costs or θ to check those.")]

    if not answer.theta and list(comparison.passes) == [run.passes_made - 1] != [1]:
        parts.append(Part("If you computed it after your last update, your loop is one short."))
    if hidden:
        if (
            run.status == "converged"
            and comparison.passes.min(initial=np.inf) > run.passes_made / 2
        ):
            why = "But a run that has converged hides some mistakes"
            costs = "Paste your first few costs too"
            ask = Part(f"{costs}, or compare after 10 iterations.", hint=f"{costs}.")
        else:
            why, ask = "But so few digits hide some mistakes", Part(MORE)
        when = conditions(hidden[0].mistakes)
        parts.append(paragraph(f"{why}: you would get the same if {when}.", ask))
    return parts


def too_few_digits(hidden: Mistakes) -> list[Part]:
    words = "These numbers may be right, but have too few digits to tell: you would get the same if"
    return [Part(f"{words} {conditions(hidden)}. {MORE}")]


def undecided(readings: list[Mistakes]) -> list[Part]:
    return [Part(TOO_FEW), Part(f"So far they fit if {either(readings[:3])}.")]


def hidden(answer: Answer, matches: list[Match]) -> list[Match]:
    """Those of the matches that more digits, or earlier numbers, would show."""
    return [match for match in matches if _would_show(answer, match)]


def _would_show(answer: Answer, match: Match) -> bool:
    """Some mistakes make no difference to a run, however closely one looks."""
    simulator = answer.simulator
    if match.causes == ["iterations"]:
        passes = length(simulator, made(simulator.asked, match.mistakes))
        return answer.theta is not None and passes != simulator.run.passes_made
    early = np.array([min(3.0, simulator.run.passes_made)])
    programs = made(simulator.asked, match.mistakes), simulator.asked
    given, right = (simulator.thetas(program, early) for program in programs)
    if not answer.theta:  # swapping the classes changes θ, but no cost
        given, right = map(simulator.costs, programs, (given, right), strict=False)
    return bool(abs(given - right).max() > 1e-9 * abs(right).max())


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


def doubt(answer: Answer, right: Comparison) -> list[Part]:
    """Why numbers that differ from this run's may still be right. It is empty if they cannot."""
    run, simulator = answer.simulator.run, answer.simulator
    if answer.theta and len(answer.theta.values) not in (run.problem.n, simulator.n):
        order = "θ₀ and then one" if run.problem.intercept else "one"
        words = (
            f"You gave {count(len(answer.theta.values), 'number')} for θ, and this model has "
            f"{run.problem.n}: {order} for each term."
        )
        ask = Part("Paste just those, or choose your features.", hint="Paste just those.")
    elif _in_another_order(answer, right):
        order = f"Here the slopes are those of {listed(run.problem.rows.names, 12)}, in turn."
        return [Part(f"Your θ has the right numbers in another order. {order}")]
    elif simulator.asked.shuffle or run.settings.held_share:
        own = "shuffle" if simulator.asked.shuffle else "held-out rows"
        change = "Turn shuffling off" if simulator.asked.shuffle else "Hold out none"
        words = f"These numbers differ from this run's, as they would with your own {own}."
        ask = spoiler(f"{change} in both to compare.")
    elif _magnifies_rounding(answer, right):
        words = (
            "These numbers differ from this run's, but it magnifies rounding errors, so two right "
            "programs differ too."
        )
        ask = _stop_early(run)
    else:
        return []
    return [paragraph(words, ask), first_step(run)]


def _stop_early(run: Record) -> Part:
    words = f"Stop both after 10 {run.pass_name}s, and check again."
    return Part(words, hint="Paste just your first few costs, and check again.")


def _magnifies_rounding(answer: Answer, right: Comparison) -> bool:
    """Whether a change in α's 14th digit moves the numbers a tenth as far as they are off."""
    simulator, given = answer.simulator, np.concatenate([each.values for each in answer.targets])
    nudged = simulator.asked._replace(alpha=simulator.asked.alpha * (1 + 1e-14))
    passes = answer.layout.passes(nudged)
    if simulator.seconds(nudged, passes, bool(answer.costs)) > PLACING_SECONDS:
        return False
    moved = abs(answer.compare(nudged).printed - right.printed).max()
    return bool(np.inf > moved > abs(given - right.printed).max() / 10)


def unexplained(answer: Answer, right: Comparison, tried: Tried) -> list[Part]:
    run = answer.simulator.run
    opening = {
        "likely": "No likely mistake, alone or with another, gives these numbers.",
        "cut short": "This run is too long to try every mistake, and none that was tried fits.",
        "few": TOO_FEW,
    }
    said: list[Part | str] = [opening[tried], _stop_early(run) if tried == "cut short" else ""]
    if answer.theta:
        said.append("Your θ is right." if right.theta_fits else _theta_off(answer, right))
    if answer.costs:
        said.append("Your costs are right." if right.costs_fit else _costs_off(answer, right))
    return [paragraph(*said, *_questions(answer)), first_step(run)]


def _in_another_order(answer: Answer, right: Comparison) -> bool:
    if not answer.theta or right.theta_fits or not answer.theta.finite.all():
        return False
    simulator, ranks = answer.simulator, answer.theta.values.argsort().argsort()
    last = simulator.thetas(simulator.asked, np.array([float(simulator.run.passes_made)]))
    reordered = np.sort(answer.layout.readings(simulator.asked, last)[:, 0])[:, ranks]
    return bool((abs(answer.theta.gaps(reordered)) <= 1).all(axis=1).any())


def _theta_off(answer: Answer, right: Comparison) -> Part:
    assert answer.theta
    given, sizes = answer.theta.values, abs(right.theta)
    wrong = abs(answer.theta.gaps(right.theta)) > 1
    worst = int(
        np.where(wrong, abs(given - right.theta) / (sizes + 1e-9 * sizes.max()), -1).argmax()
    )
    name = theta_name(worst + answer.simulator.n - len(given))
    units = "In the data's own units, your" if right.own_units else "Your"
    off = _off(given[worst], right.theta[worst])
    return Part(f"{units} {name} is furthest off: {off}.", hint="Your θ is not right.")


def _costs_off(answer: Answer, right: Comparison) -> Part:
    assert answer.costs
    first = int((abs(answer.costs.gaps(right.costs)) > 1).argmax())
    moment = _moment(answer.simulator.run, right.passes[first])
    off = _off(answer.costs.values[first], right.costs[first])
    if len(right.costs) == 1:
        words = f"Your cost is nearest to that of {moment}: {off}."
        return Part(words, hint="Your cost is not right.")
    words = f"Your costs part from the right ones at {moment}: {off}."
    return Part(words, hint="Your costs are not right.")


def _off(given: float, right: float) -> str:
    share = abs(given / right - 1)
    digits = 7 if not 0 < share < 1e-5 else 3 - int(np.log10(share))
    both = f"{figure(given, digits)} where this run has {figure(right, digits)}"
    return f"{both}, {number(100 * share, 2)}% away" if share < 10 else both


def _questions(answer: Answer) -> list[str]:
    run = answer.simulator.run
    if answer.theta and run.iterations and np.array_equal(answer.theta.values, run.thetas[0]):
        return ["Your θ has not moved. Is the new θ kept, and is it an array of floats?"]
    if run.settings.degree > 1 and run.settings.scale:
        return ["Did you scale before taking powers? Here each power is made first, then scaled."]
    return []


@cached()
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
    return Part("Print your first step, and compare it with the right one:", table, BY_HAND)


def overflow(answer: Answer, model: Model, mistakes: list[Mistake]) -> list[Part]:
    """The words for NaN alone: all that was seen to give it on this run, and no single cause."""
    parts = [Part(f"NaN or infinity has no digits to tell its cause by. {FIRST_COSTS}")]
    if model.kept is not None:
        columns = [*model.features, model.target]
        words = "The table has missing values, and one of those spreads to every θ. Leave them out."
        parts.append(Part(words, f"data = data.dropna(subset={columns!r})"))
    words = "None of the usual mistakes that were tried makes this run overflow."
    if mistakes:
        words = f"This run gives it if {either((mistake,) for mistake in mistakes)}."
    if answer.simulator.asked.scale:
        words += " Scaling the column of ones, whose deviation is 0, gives NaN too."
    return [*parts, Part(words), first_step(answer.simulator.run)]
