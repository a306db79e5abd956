"""A run as a task to program: every setting that decides it, and none of its results."""

import re

from gdcore.explain import formulas, stops
from gdcore.explain.summary import loss_name
from gdcore.solver.formula.record import FormulaRecord
from gdcore.solver.record import Record
from gdcore.solver.rules import RULES
from gdcore.solver.scalings import SCALINGS
from gdcore.solver.settings import SETTINGS
from gdcore.wording import count, subscript

MOST_NAMED = 12  # terms


def settings_of(run: Record | FormulaRecord) -> dict[str, str]:
    """Returns each setting in words, by its name. Numbers have all their digits."""
    settings, start = run.settings, run.thetas[0].tolist()
    rule = [
        f"{SETTINGS[name].symbol} = {_exact(v)}" for name, v in settings.hyperparameters.items()
    ]
    words = _of_rows(run) if isinstance(run, Record) else {"θ": ", ".join(run.problem.names)}
    words["Start"] = ", ".join(map(_exact, start)) if any(start) else "all 0"
    words["Learning rate α"] = _exact(run.alpha)
    if settings.schedule != "constant":
        decay = _exact(settings.decay_over(run.iterations))
        words["Schedule"] = f"{settings.schedule}, with {SETTINGS['decay'].symbol} = {decay}"
    if settings.rule != "plain":
        words["Update rule"] = ", ".join([RULES[settings.rule].label, *rule])
    words["Length"] = "at most " * bool(settings.stop) + count(run.iterations, run.pass_name)
    if settings.stop:
        words["Stop"] = f"after the first {run.pass_name} in which {stops.condition(settings)}"
    return words


def symbols_of(run: Record | FormulaRecord) -> str:
    """Returns sentences on the symbols in the lines of the schedule and the rule."""
    formula = RULES[run.settings.rule].formula
    said = ["g is the gradient of J" + ", found on the batch's rows" * run.stochastic + "."]
    if memories := [name for name in formula if name != "theta"]:
        said.append(f"At first {' = '.join(memories)} = 0.")
    if any(re.search(r"\bt\b", line) for line in formula.values()):
        said.append("t counts the updates from 1.")
    if run.settings.schedule != "constant":
        shares = ", and rises with each update" * run.stochastic
        said.append(f"“passes” counts the {run.pass_name}s made so far{shares}.")
    return " ".join(said)


def _of_rows(run: Record) -> dict[str, str]:
    settings, names = run.settings, run.problem.rows.names
    terms = ["intercept"] * settings.intercept + names
    named = [f"θ{subscript(j)} {t}" for j, t in zip(formulas.subscripts(run), terms, strict=True)]
    if len(named) > MOST_NAMED:
        named[MOST_NAMED:] = ["and so on, in the order of the file's columns"]
    words = {"θ": ", ".join(named), "Cost": loss_name(settings)}
    if names:
        words["Features"] = _scaling(run)
    if names and settings.ridge:
        words["Penalty λ"] = _exact(settings.ridge)
    words["Rows per update"] = "all"
    if run.stochastic:
        order = "shuffled in each epoch" if settings.shuffle else "in the file's order"
        words["Rows per update"] = f"{settings.batch_size:,}, {order}"
    return words


def _scaling(run: Record) -> str:
    if not run.settings.scale:
        return "raw"
    words = f"each column scaled as {SCALINGS[run.settings.scale].label}"
    return words if run.settings.intercept else f"{words}, but with nothing subtracted from x"


def _exact(value: float) -> str:
    return repr(value + 0.0).removesuffix(".0")
