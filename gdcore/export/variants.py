"""The runs that a saved player holds besides its own: other α, with scaling and without."""

import json
import math
import zlib
from collections import deque
from collections.abc import Callable, Iterator
from typing import Any

import numpy as np

from gdcore.charts import sliders
from gdcore.explain import trials
from gdcore.function_run import AnyRun
from gdcore.run import BaseRun
from gdcore.solver import work
from gdcore.solver.settings import Settings

MOST_SECONDS = 4.0  # of estimated work, for all of them together
MOST_BYTES = 950_000  # zipped: in base 64, with one more scene and plotly.js, it is under 3.5 MB
MOST_RUNS = 100
FEWEST_RUNS = 6  # any fewer would not be worth a slider
HALVINGS = 5  # of the slider's length, which gives 33 places
FIRST_PLACES = 7  # its middle, quarters and eighths, which go before those near the limit
SHORTEST_SHARED = 80  # characters of JSON: a shorter part is not worth a reference

type Choice = tuple[bool, float]  # whether it is scaled, and α


def seconds_each(run: AnyRun) -> float:
    """Returns the estimated time for one more run like this, with its verdict and its scene."""
    problem, descent = run.problem, work.seconds(run.problem, run.settings)
    records = len(work.kept_steps(run.last_step, work.most_costs(problem, run.iterations)))
    held = len(run.held_out) if isinstance(run, BaseRun) else 0
    rows = problem.n if problem.quadratic else problem.m + held
    costs = records * rows * (10 + 0.2 * problem.n) * 1e-9
    verdict = min(trials.SECONDS_IN_ALL, 3 * descent)  # most of its trials are remembered
    return 0.003 + 2e-4 * problem.n + descent + costs + verdict


def most_runs(run: AnyRun) -> int:
    most = min(MOST_RUNS, int(MOST_SECONDS / seconds_each(run)))
    return most if most >= FEWEST_RUNS else 0


def can_scale(run: AnyRun) -> bool:
    return isinstance(run, BaseRun) and bool(run.model.features)


def settings_at(run: AnyRun, choice: Choice) -> Settings:
    scaled, alpha = choice
    if scaled == bool(run.settings.scale):
        return run.settings.but(alpha=alpha)
    return run.settings.but(alpha=alpha, scale=scaled, start=None)  # θ lies in another space


def choice_of(run: AnyRun) -> Choice:
    return bool(run.settings.scale), run.alpha


def remedies(run: AnyRun, variant: AnyRun) -> dict[str, Choice]:
    """Returns, by label, those of a variant's remedies that lead to another variant of `run`."""
    found = {}
    for remedy in variant.verdict.remedies:
        if "features" not in remedy.changes:
            settings = variant.settings.but(**remedy.changes)
            if settings.alpha is not None:
                choice = bool(settings.scale), settings.alpha
                if settings == settings_at(run, choice):
                    found[remedy.label] = choice
    return found


def variants(run: AnyRun, answers: bool, has_room: Callable[[], bool]) -> Iterator[AnyRun]:
    """Yields the other runs, in an order that covers the slider wherever the budget ends."""
    most, made = most_runs(run), {choice_of(run)}
    if not most:
        return

    def make(choice: Choice) -> AnyRun:
        made.add(choice)
        return run.with_settings(settings_at(run, choice))

    others = [make((not run.settings.scale, run.alpha))] if can_scale(run) else []
    yield from others
    kinds = (run, *others)
    pairs = zip(*(_slider_choices(each, answers) for each in kinds), strict=True)
    coarse = [choice for pair in pairs for choice in pair]
    fine = (choice for each in kinds for choice in _near_the_limit(each))
    first = FIRST_PLACES * len(kinds)
    waiting = deque([*coarse[:first], *fine, *coarse[first:]])
    if answers:
        waiting.extendleft(
            choice for each in (*others, run) for choice in remedies(run, each).values()
        )
    while waiting and len(made) <= most and has_room():
        if (choice := waiting.popleft()) not in made:
            variant = make(choice)
            yield variant
            if answers:
                waiting.extendleft(remedies(run, variant).values())


def _slider_choices(run: AnyRun, answers: bool) -> Iterator[Choice]:
    """Yields round values of α on the slider: its middle, its quarters and so on, then its ends."""
    places, values = np.transpose(sliders.alpha_slider(run, answers)["knots"])

    def log_alpha(place: float) -> float:
        return float(np.interp(place, places, np.log10(values)))

    shares = [odd / 2**n for n in range(1, HALVINGS + 1) for odd in range(1, 2**n, 2)]
    for place in 100 * np.array([*shares, 0, 1]):
        alpha = 10 ** log_alpha(place)
        gap = alpha * (10 ** (log_alpha(place + 1) - log_alpha(place - 1)) - 1)
        digits = max(1, math.floor(math.log10(alpha)) - math.floor(math.log10(1.5 * gap)) + 1)
        yield bool(run.settings.scale), float(f"{alpha:.{digits}g}")


def _near_the_limit(run: AnyRun) -> Iterator[Choice]:
    """Yields the α that find the limit to two digits. They are not centred on it, as a hint."""
    if run.limit is not None:
        first, exponent = int(f"{run.limit:.15e}"[0]), math.floor(math.log10(run.limit)) - 1
        for digits in range(10 * first - 1, 10 * first + 11):
            yield bool(run.settings.scale), float(f"{digits}e{exponent}")


class SharedParts:
    """Stores once the JSON that scenes have in common. `put` gives {"$": its index in `parts`}."""

    def __init__(self) -> None:
        self.parts: list[Any] = []
        self.nbytes, self._zip = 0, zlib.compressobj(1)
        self._places: dict[str, int] = {}

    def has_room(self) -> bool:
        return self.nbytes < MOST_BYTES

    def put(self, part: Any) -> Any:
        if isinstance(part, dict):
            part = {key: self.put(each) for key, each in part.items()}
        elif isinstance(part, list | tuple):
            part = [self.put(each) for each in part]
        elif not isinstance(part, str) or len(part) < SHORTEST_SHARED:
            return part
        text = json.dumps(part, separators=(",", ":"))
        if len(text) < SHORTEST_SHARED:
            return part
        if text not in self._places:
            self._places[text] = len(self.parts)
            self.parts.append(part)
            self.nbytes += len(self._zip.compress(text.encode()))
        return {"$": self._places[text]}
