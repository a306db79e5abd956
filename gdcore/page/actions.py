"""The actions that turn one View into the next. Each sets values, so repeating it is harmless."""

import math
from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from gdcore.data.datasets import Simulation
from gdcore.errors import InputError
from gdcore.page import links
from gdcore.page.typed_numbers import read_number, split_numbers
from gdcore.page.view import CHOOSABLE, MAX_PINS, Experiment, View
from gdcore.solver.losses import LOSSES
from gdcore.solver.settings import SETTINGS
from gdcore.wording import count, quoted

type Keys = Mapping[str, str | list[str]]

# After a change to one of these, a θ is a point in another space.
_DEFINE_THETA = {"target", "features", "scale", "degree", "intercept"}


def change(view: View, **keywords: Any) -> View:
    """Sets keywords of `fit`, or `data`. An automatic α or iteration count is chosen anew."""
    experiment = _forget_start(view.experiment, view.experiment.but(**keywords))
    if experiment != view.experiment and keywords.keys() - {*CHOOSABLE, "start"}:
        experiment = view.reopened(experiment)
    return view.showing(experiment)


def adopt(view: View, **keywords: Any) -> View:
    """Takes a remedy: these keywords and nothing else. Its α and iterations are the page's."""
    before = view.experiment
    after = _forget_start(before, before.but(**keywords))
    old, new = vars(before.settings), vars(after.settings)
    chosen = {*before.auto, *(name for name in CHOOSABLE if new[name] != old[name])}
    # To stop early is the point of such a remedy, and the page would choose to run to the end.
    shorter = (new["iterations"] or math.inf) < (old["iterations"] or 0)
    if shorter and keywords.keys() <= {"iterations", "decay"}:
        chosen.remove("iterations")
    return view.showing(replace(after, auto=tuple(name for name in CHOOSABLE if name in chosen)))


def adopt_keys(view: View, keys: Keys) -> View:
    """Takes a remedy that the player sends, as link keys."""
    after = _with_keys(view, keys).experiment
    values = vars(after) | vars(after.settings)
    return adopt(view, **{key: values[key] for key in keys if key in values})


def set_keys(view: View, keys: Keys, dragging: bool = False) -> View:
    """Sets the link keys of the player's controls, whose numbers are as people type them."""
    view = _with_keys(view, keys)
    # λ is part of the model. Choosing anew takes trials, so it waits for the end of a drag.
    reopen = "ridge" in keys and not dragging
    return view.showing(view.reopened(view.experiment)) if reopen else view


def _with_keys(view: View, keys: Keys) -> View:
    experiment = view.experiment
    for key, given in keys.items():
        texts = [_link_spelling(key, given)] if isinstance(given, str) else given or [""]
        if key in ("axes", "cost"):
            view = links.change_view(view, key, texts)
        elif key in ("features", *SETTINGS):
            experiment = links.change_experiment(experiment, key, texts)
        else:
            raise InputError(f"There is no setting {quoted(key)}.")
    if "alpha" in keys and experiment.settings.alpha is None and view.answers == "hidden":
        raise InputError("Answers are hidden, so α is yours to choose. Type a number.")
    return view.showing(_forget_start(view.experiment, experiment))


def check_start(view: View, wanted: int) -> View:
    """Returns the view, or raises InputError if its start does not have `wanted` numbers."""
    start = view.experiment.settings.start
    if start is not None and len(start) != wanted:
        raise InputError(
            f"The start needs {count(wanted, 'number')}, one for each θ, not {len(start)}."
        )
    return view


def _link_spelling(key: str, typed: str) -> str:
    """Returns a box's text as a link spells it. What is no number is left for the link to check."""
    if key not in SETTINGS:
        return typed

    def spelled(text: str) -> str:
        value = read_number(text, whole=SETTINGS[key].whole)
        return text if value is None else repr(value).removesuffix(".0")

    return ",".join(map(spelled, split_numbers(typed) if key == "start" else [typed.strip()]))


def _forget_start(before: Experiment, after: Experiment) -> Experiment:
    """Returns `after`, without the old start if θ now means something else."""

    def space(experiment: Experiment) -> list[object]:
        values = vars(experiment) | vars(experiment.settings)
        return [*(values[name] for name in _DEFINE_THETA), LOSSES[values["loss"]].classifies]

    moved = space(before) != space(after) and before.settings.start == after.settings.start
    return after.but(start=None) if moved else after


def resimulate(view: View, **recipe: Any) -> View:
    """Changes the simulated data, and keeps the method. If every feature was in use, all are."""
    experiment = view.experiment
    if not isinstance(experiment.data, Simulation):
        return view
    data = replace(experiment.data, **recipe)
    if data.columns == experiment.data.columns:
        return change(view, data=data)
    columns = (*data.features, "y")
    target = experiment.target if experiment.target in columns else "y"
    kept = [name for name in experiment.features or () if name in columns and name != target]
    if experiment.features == experiment.data.features or not kept:
        kept = [name for name in data.features if name != target] or ["y"]
    return change(view, data=data, target=target, features=kept)


def pin(view: View, experiment: Experiment, aside: Mapping[Experiment, str]) -> View:
    """Pins a run. With no room left, it drops the oldest pin that cannot race here."""
    pins = list(view.pins)
    if experiment in pins:
        return view
    if len(pins) >= MAX_PINS:
        idle = [each for each in pins if each in aside]
        if not idle:
            raise InputError(f"At most {MAX_PINS} runs can be pinned. Unpin one first.")
        pins.remove(idle[0])
    return view.showing(view.experiment, (*pins, replace(experiment, auto=())))


def unpin(view: View, *unwanted: Experiment) -> View:
    return view.showing(view.experiment, tuple(each for each in view.pins if each not in unwanted))
