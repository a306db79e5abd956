"""The mistakes. Each is a change to the Program that was asked for, with its words.

To add one, write a function under `@mistakes`. Of two that are the same program, the earlier is
named, unless its odds are longer.
"""

import math
from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from typing import Any

from gdcore.check.lines import SCALED, cost_line, gradient_line, scaling_line, step_line
from gdcore.check.mistake import (
    FIRST,
    LESS_USUAL,
    RARE,
    SOURCES,
    USUAL,
    Mistake,
    made,
    mistakes,
    other_alpha,
    other_iterations,
    rule_reminder,
)
from gdcore.check.program import Program, squared_loss
from gdcore.explain.stops import condition
from gdcore.solver import work
from gdcore.solver.losses import LOSSES
from gdcore.solver.record import Record
from gdcore.solver.rules import RULES
from gdcore.solver.scalings import SCALINGS
from gdcore.solver.stopping import STOPS

Forms = Iterator[Mistake]
_NEED_FEATURES = frozenset(
    ("turns", "scale", "shifts", "missing_x", "intercept", "intercept_last", "ridge", "cost_ridge")
)


def possible(asked: Program, run: Record) -> list[Mistake]:
    """Every mistake that would change this run."""
    distinct: dict[Program, Mistake] = {}
    for source in SOURCES:
        for mistake in source(asked, run):
            if run.problem.rows.names or _NEED_FEATURES.isdisjoint(mistake.change):
                distinct.setdefault(made(asked, [mistake]), mistake)
    distinct.pop(asked, None)
    return list(distinct.values())


def _with_and_without_penalty(mistake: Mistake, asked: Program) -> Forms:
    yield mistake
    if asked.ridge:
        yield replace(
            mistake,
            change=mistake.change | {"penalty_alike": False},
            when=f"{mistake.when}, in all but the penalty's part",
            convention=False,
            adopt={},
        )


@mistakes
def exact_fit(asked: Program, run: Record) -> Forms:
    when = "you solve for the optimum, as lm() or scikit-learn does"
    remedy = (
        "This run ends elsewhere. Any descent that goes far enough reaches the optimum too, so if "
        "you did descend, paste your first few costs."
    )
    yield Mistake("exact-fit", {"exact": True}, when, remedy, odds=FIRST)


@mistakes
def sequential_update(asked: Program, run: Record) -> Forms:
    n, line = len(asked.start), step_line(run)
    second, first = ("θ₁", "θ₀") if asked.intercept else ("θ₂", "θ₁")
    for turns, when, odds in (
        (range(n), f"{second} is updated with the new {first}", USUAL),
        ([1] + [0] * (n - 1), "θ₀ is updated with the new slopes", USUAL),
        ([0] + [1] * (n - 1), "the slopes are updated with the new θ₀", LESS_USUAL),
        ([n - 1, *range(n - 1)], "each θ is updated in turn, θ₀ last", 2 * LESS_USUAL),
    ):  # fmt: skip
        change, remedy = {"turns": tuple(turns)}, "Compute the whole gradient first."
        yield Mistake("sequential-update", change, when, remedy, line, odds)


@mistakes
def cost_factor(asked: Program, run: Record) -> Forms:
    of_squared_error = (
        (1, 0, "is half the mean squared error", USUAL),
        (2, 0, "is the whole mean squared error", USUAL),
        (
            1,
            1,
            "is half the sum of the squared errors" if asked.summed else "is not divided by m",
            USUAL,
        ),
        (2, 1, "is the sum of the squared errors", USUAL),
        (1, 2, "is multiplied by m, as 1/2*m does for 1/(2*m)", USUAL),
        (0.5, 0, "is halved twice", RARE),
    )
    of_any_loss = (
        (1, 1, "is not divided by m", USUAL),
        (0.5, 0, "is divided by 2m, as squared error is", USUAL),
        (2, 0, "is doubled", LESS_USUAL),
        (1, 2, "is multiplied by m", LESS_USUAL),
    )
    of_log_loss = (
        (-1, 0, "lacks its minus sign", USUAL),
        (1 / math.log(2), 0, "uses logarithms to base 2", LESS_USUAL),
        (1 / math.log(10), 0, "uses logarithms to base 10", LESS_USUAL),
    )
    quadratic, own = run.problem.quadratic, of_log_loss if run.problem.loss.classifies else ()
    for weight, rows, words, odds in of_squared_error if quadratic else (*of_any_loss, *own):
        loss = squared_loss(weight, rows) if quadratic else None
        change, adopt = {"cost_weight": weight, "cost_rows": rows}, {"loss": loss} if loss else {}
        when, remedy = f"the cost {words}", "A factor in the cost does not change θ."
        yield Mistake("cost-factor", change, when, remedy, cost_line(run), odds, bool(loss), adopt)


@mistakes
def mse_gradient(asked: Program, run: Record) -> Forms:
    doubled, quadratic = asked.weight == 1, run.problem.quadratic
    weight, verb = (2.0, "halve") if doubled else (1.0, "double")
    name, loss = "SSE" if asked.summed else "MSE", squared_loss(weight, asked.cost_rows)
    when = f"the gradient {'has' if doubled else 'lacks'} {name}'s factor 2"
    adopt = {"loss": loss} if quadratic and loss else {}
    form = partial(Mistake, "mse-gradient", line=gradient_line(run), adopt=adopt)
    if quadratic:  # one convention, in the gradient and the cost alike
        own = name if doubled else f"half {name}"
        remedy = f"To get this run's numbers, {verb} the gradient, and the cost if it is {own}."
        yield form({"weight": weight, "cost_weight": weight}, when, remedy, convention=True)
    remedy = f"It is then not the gradient of this run's cost: {verb} it."
    yield from _with_and_without_penalty(form({"weight": weight}, when, remedy), asked)


@mistakes
def other_divisor(asked: Program, run: Record) -> Forms:
    """A gradient that is divided by the wrong number, which acts as another α does."""
    if RULES[run.settings.rule].adaptive or asked.summed:
        return
    m, caption = work.rows_per_step(run.problem, run.settings), "The gradient here is:"
    for times, divisor, odds in (
        (1 / 2 / asked.weight, "2m, as the cost is", LESS_USUAL),
        (m / max(m - 1, 1), "m − 1", LESS_USUAL),
        (m / run.problem.m, "all the rows, and not by those of its batch", LESS_USUAL),
        (1 / m, "m twice", 2 * LESS_USUAL),
    ):
        change, when = {"weight": asked.weight * times}, f"the gradient is divided by {divisor}"
        mistake = Mistake("alpha", change, when, "", gradient_line(run), odds, caption=caption)
        if times != 1:
            yield from _with_and_without_penalty(mistake, asked)


@mistakes
def summed_gradient(asked: Program, run: Record) -> Forms:
    when, remedy = (
        "the gradient is summed over the rows",
        "Divide the gradient by the number of rows.",
    )
    mistake = Mistake("summed-gradient", {"summed": True}, when, remedy, gradient_line(run))
    if run.settings.batch_size != 1 and not asked.summed:
        loss = run.problem.quadratic and squared_loss(asked.weight, 1)
        yield from _with_and_without_penalty(
            replace(mistake, adopt={"loss": loss} if loss else {}), asked
        )


@mistakes
def sum_or_mean(asked: Program, run: Record) -> Forms:
    """One convention for the other, in the gradient and the cost alike."""
    if not run.problem.quadratic or run.settings.batch_size == 1:
        return
    cause = "mean-gradient" if asked.summed else "summed-gradient"
    caption, line = "To get this run's numbers, use its gradient:", gradient_line(run)
    for name, loss in LOSSES.items():
        if loss.quadratic and loss.summed != asked.summed:
            change = {"weight": loss.weight, "summed": loss.summed}
            change |= {"cost_weight": loss.weight, "cost_rows": int(loss.summed)}
            how = "summed" if loss.summed else "averaged"
            when = f"the loss is {loss.name}, so that the gradient is {how} over the rows"
            also = ("mse-gradient",) * (loss.weight != asked.weight)
            yield Mistake(cause, change, when, "", line, USUAL, True, {"loss": name}, also, caption)


@mistakes
def mean_gradient(asked: Program, run: Record) -> Forms:
    when, remedy = "the gradient is averaged over the rows", "Do not divide it by their number."
    mistake = Mistake("mean-gradient", {"summed": False}, when, remedy, gradient_line(run))
    if run.settings.batch_size != 1 and asked.summed:
        yield from _with_and_without_penalty(mistake, asked)


@mistakes
def wrong_sign(asked: Program, run: Record) -> Forms:
    remedy = "The error is the prediction minus y, and the step is subtracted."
    mistake = Mistake("wrong-sign", {"sign": -1}, "the sign is reversed", remedy, step_line(run))
    yield from _with_and_without_penalty(mistake, asked)


@mistakes
def missing_x(asked: Program, run: Record) -> Forms:
    when, remedy = "the errors are not multiplied by x", "Each θⱼ's gradient needs its own xⱼ."
    yield Mistake("missing-x", {"missing_x": True}, when, remedy, gradient_line(run))


@mistakes
def gradient_not_reset(asked: Program, run: Record) -> Forms:
    size = work.rows_per_step(run.problem, run.settings)
    when, remedy = "each gradient is added to the last one", "Reset the gradient in every step."
    line = "gradient = np.zeros(len(theta))  # inside the loop; in PyTorch, zero_grad()"
    # The second is for a running sum that is divided by m in place.
    for carry, odds in ((1.0, USUAL), (1 / size, LESS_USUAL)):
        yield Mistake("gradient-not-reset", {"carry": carry}, when, remedy, line, odds)


@mistakes
def intercept(asked: Program, run: Record) -> Forms:
    start = None if run.settings.start is None else asked.start
    if not asked.intercept:
        change, adopt = {"intercept": True, "shifts": True}, {"intercept": True, "start": start}
        when, remedy = "the model has an intercept", "Leave out the column of ones."
        yield Mistake("extra-intercept", change, when, remedy, convention=True, adopt=adopt)
        return
    missing = partial(
        Mistake,
        "no-intercept",
        when="the model has no intercept",
        remedy="Put a column of ones first in X, and update θ₀ too.",
        line="X = np.column_stack([np.ones(len(X)), X])",
    )
    without = {"intercept": False, "start": (0.0, *asked.start[1:])}
    if asked.scale:
        yield missing(without)
    uncentred = without | {"shifts": False} if asked.scale else without
    yield missing(uncentred, adopt={"intercept": False, "start": start and start[1:]})


@mistakes
def scaling(asked: Program, run: Record) -> Forms:
    remedy = "To get this run's numbers, " + (
        "scale each column as it does." if asked.scale else "leave the features raw."
    )
    line = scaling_line(asked.scale) if asked.scale and asked.intercept else ""
    for scale, words in SCALED.items():
        if str(scale).startswith("matrix") and len(asked.start) == 2:
            continue  # the matrix is one column
        odds = LESS_USUAL if scale in ("centred", "max") else USUAL
        adopt = {"scale": scale} if scale in SCALINGS else {}
        convention, when = not str(scale).startswith("matrix"), f"the features {words}"
        yield Mistake("scaling", {"scale": scale}, when, remedy, line, odds, convention, adopt)
    if asked.scale:
        when = f"the features are {'not ' if asked.shifts else ''}shifted before they are divided"
        yield Mistake("scaling", {"shifts": not asked.shifts}, when, remedy, line, LESS_USUAL, True)


@mistakes
def scaled_target(asked: Program, run: Record) -> Forms:
    when, remedy = "y is scaled too", "To get θ in y's own units, scale only X."
    if not run.problem.loss.classifies:
        for scale in (None, True, "population", "min-max"):
            odds = LESS_USUAL if scale == "min-max" else USUAL
            yield Mistake("scaled-target", {"target_scale": scale}, when, remedy, "", odds, True)


@mistakes
def swapped_classes(asked: Program, run: Record) -> Forms:
    when, remedy = "the other class is coded as 1", "To get this run's numbers, swap the classes."
    if run.problem.loss.classifies:
        change = {"target_scale": "swapped"}
        yield Mistake("swapped-classes", change, when, remedy, "y = 1 - y", convention=True)


@mistakes
def lost_row(asked: Program, run: Record) -> Forms:
    remedy = f"Was your first row taken for a header? There should be {run.problem.m:,}."
    line = "data = pd.read_csv(path, header=None)"
    if run.problem.m > 2:
        yield Mistake("lost-row", {"lost_rows": 1}, "the first row is missing", remedy, line)


@mistakes
def order(asked: Program, run: Record) -> Forms:
    when, remedy = "the intercept comes last", "Here the intercept comes first."
    if asked.intercept:
        line = "theta = np.roll(theta, 1)"
        yield Mistake("order", {"intercept_last": True}, when, remedy, line, convention=True)


@mistakes
def other_start(asked: Program, run: Record) -> Forms:
    for value in (0.0, 1.0):
        start = (value if asked.intercept else 0.0, *[value] * (len(asked.start) - 1))
        when, remedy = f"every θ starts at {value:g}", "Start where this run does."
        adopt = {"start": start[-run.problem.n :]}
        yield Mistake("start", {"start": start}, when, remedy, "", LESS_USUAL, True, adopt)


@mistakes
def unshuffled(asked: Program, run: Record) -> Forms:
    when, remedy = "the rows are taken in order", "This run shuffles the rows in each epoch."
    change = {"shuffle": False}
    yield Mistake("unshuffled", change, when, remedy, convention=True, adopt=change)


@mistakes
def no_bias_correction(asked: Program, run: Record) -> Forms:
    when, remedy = (
        "Adam's averages are not corrected for bias",
        "Correct both averages, with t from 1.",
    )
    line = "v_hat, s_hat = v / (1 - beta1**t), s / (1 - beta2**t)"
    if run.settings.rule == "adam":
        yield Mistake("no-bias-correction", {"bias_correction": False}, when, remedy, line)


@mistakes
def missing_sigmoid(asked: Program, run: Record) -> Forms:
    when, remedy = "the prediction is Xθ, with no sigmoid", "Turn Xθ into a probability first."
    if run.problem.loss.classifies:
        for change in ({"loss": "half-mse"}, {"loss": "half-mse", "cost_sigmoid": False}):
            yield Mistake("missing-sigmoid", change, when, remedy, gradient_line(run))


@mistakes
def squared_error(asked: Program, run: Record) -> Forms:
    when, remedy = "the loss is squared error", f"This run's loss is {run.problem.loss.name}."
    if not (run.problem.quadratic or run.problem.loss.classifies):
        yield Mistake("squared-error", {"loss": "half-mse"}, when, remedy, gradient_line(run))


@mistakes
def penalty(asked: Program, run: Record) -> Forms:
    if not asked.ridge:
        return
    lam, m, caption = asked.ridge, run.problem.m, "With its penalty, the gradient is:"
    form = partial(Mistake, "penalty", remedy="", line=gradient_line(run), caption=caption)
    if asked.summed and run.stochastic:
        when = "each batch adds the whole penalty, and not its own rows' share"
        yield form({"whole_penalty": True}, when)
    for times, when, odds in (
        (0, "the penalty is missing", USUAL),
        (1 / m, "λ is divided by m", USUAL)
        if asked.summed
        else (m, "λ is not divided by m", USUAL),
        (2, "the penalty is doubled", LESS_USUAL),
        (0.5, "the penalty is halved", LESS_USUAL),
    ):
        update, cost = {"ridge": lam * times}, {"cost_ridge": lam * times}
        both, convention = f"{when} in the update", times != 0
        yield form(update | cost, both, odds=odds, convention=convention, adopt=update)
        odds = max(odds, LESS_USUAL) if times else odds  # for a slip in only one of the two
        yield form(update, f"{when} in the update, though not in the cost", odds=odds)
        cause = "penalty" if times else "cost-without-penalty"
        when += " in the cost"
        yield Mistake(cause, cost, when, "", cost_line(run), odds, caption="The cost is:")
    yield form({"ridge": -lam}, "the penalty's sign is reversed")


@mistakes
def penalised_intercept(asked: Program, run: Record) -> Forms:
    if asked.ridge and asked.intercept:
        when, remedy = "the intercept is penalised too", "Leave θ₀ out of the penalty."
        update, cost = {"penalised_intercept": True}, {"cost_penalises_intercept": True}
        for change in (update | cost, update):
            yield Mistake("penalised-intercept", change, when, remedy, gradient_line(run))
        when += ", in the cost"
        yield Mistake("penalised-intercept", cost, when, remedy, cost_line(run), LESS_USUAL)


@mistakes
def default_penalty(asked: Program, run: Record) -> Forms:
    """scikit-learn's LogisticRegression, whose C is 1/λ and is 1 unless it is set."""
    if run.problem.loss.classifies:
        remedy = f"Its C is 1/λ, and this run's λ is {asked.ridge:g}."
        for c in dict.fromkeys((1.0, asked.ridge or 1.0)):
            when = f"you fit scikit-learn's LogisticRegression with C = {c:g}"
            when += ", its default penalty" * (c == 1)
            if 1 / c != asked.ridge:
                yield Mistake("penalty", {"exact": True, "ridge": 1 / c}, when, remedy)


@mistakes
def log_of_zero(asked: Program, run: Record) -> Forms:
    when = "the cost takes log(1 − p) where p has rounded to 1"
    if run.problem.loss.classifies:
        remedy = "Compute the cost from Xθ instead."
        yield Mistake("log-of-zero", {"naive_log": True}, when, remedy, cost_line(run))


@mistakes
def one_iteration_off(asked: Program, run: Record) -> Forms:
    for iterations in (asked.iterations - 1, asked.iterations + 1):
        if iterations > 0 and not run.stopped:
            yield other_iterations(iterations, run)


@mistakes
def other_stopping(asked: Program, run: Record) -> Forms:
    """The ways in which courses write a stopping rule. Each changes only the loop's length."""
    if asked.stop is None or not asked.iterations:
        return
    noun, settings = run.pass_name, run.settings
    form = partial(Mistake, "iterations", remedy=rule_reminder(run), convention=True)
    yield form({"overrun": -1}, f"the {noun} that meets the stopping rule is left out")
    yield form({"overrun": 1}, f"one more {noun} follows the one that meets the stopping rule")
    yield form({"stop": None}, "the loop has no stopping rule", adopt={"stop": None})
    others: list[dict[str, Any]] = [{"stop": name} for name in STOPS]
    others += [{"tolerance": float(f"{asked.tolerance * 10.0**k:.12g}")} for k in (-1, 1)]
    for change in others:
        if 0 < change.get("tolerance", 1) < math.inf:
            when = f"the loop ends once {condition(settings.but(**change))}"
            yield form(change, when, odds=LESS_USUAL, adopt=change)
    when = f"the square of {STOPS[asked.stop].noun} is held against the tolerance"
    yield form({"tolerance": asked.tolerance**0.5}, when, odds=LESS_USUAL)


@mistakes
def round_alphas(asked: Program, run: Record) -> Forms:
    """Round learning rates near the one asked for. The search looks between them too."""
    decade = math.floor(math.log10(asked.alpha))
    alphas = {float(f"{d}e{decade + k}") for d in (1, 2, 3, 5) for k in range(-3, 4)}
    alphas |= {float(f"{d}e{decade + k}") for d in range(1, 10) for k in (-1, 0)}
    multiples = (0.01, 0.1, 0.2, 0.3, 0.5, 2, 3, 5, 10, 100)
    alphas |= {float(f"{asked.alpha * times:.12g}") for times in multiples}
    yield from (other_alpha(alpha, asked.alpha) for alpha in sorted(alphas))
