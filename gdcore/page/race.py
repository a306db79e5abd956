"""Several runs side by side: ready-made races, and a label for each run."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import Any

from gdcore.explain import stops
from gdcore.explain.summary import batch_name, loss_name
from gdcore.function_run import AnyRun
from gdcore.page.view import Experiment, View
from gdcore.run import BaseRun
from gdcore.solver import work
from gdcore.solver.rules import HYPERPARAMETERS, RULES
from gdcore.solver.scalings import SCALINGS
from gdcore.solver.settings import SETTINGS
from gdcore.wording import count, number, written

PRESET_SECONDS = 1.0  # of estimated work for each run of a ready-made race
FEWEST_PASSES = 100
_METHOD = (
    "alpha",
    "iterations",
    "start",
    "batch_size",
    "rule",
    "schedule",
    "decay",
    "shuffle",
    "seed",
)

Preset = Callable[[Experiment, Any], list[Experiment]]


def usual_batch_sizes(rows: int) -> tuple[None, int, int]:
    """The sizes for batch, mini-batch and stochastic descent."""
    return None, max(2, min(32, rows // 4)), 1


def _afresh(
    experiment: Experiment, run: AnyRun, variants: list[dict[str, Any]]
) -> list[Experiment]:
    """The variants of this model, for one number of passes, each at an α still to be chosen."""
    model = experiment.settings.but(
        **{key: SETTINGS[key].default for key in (*_METHOD, *HYPERPARAMETERS)}
    )
    racers = [replace(experiment, settings=model.but(**each), auto=()) for each in variants]
    slowest = max(work.seconds_per_pass(run.problem, racer.settings) for racer in racers)
    # A length that the page chose suits the present run only, and may be a handful.
    wanted = (
        max(run.iterations, FEWEST_PASSES) if "iterations" in experiment.auto else run.iterations
    )
    passes = min(wanted, max(1, int(PRESET_SECONDS / slowest)))
    return [racer.but(iterations=passes) for racer in racers]


def _scalings(experiment: Experiment, run: BaseRun) -> list[Experiment]:
    return _afresh(experiment, run, [{}, {"scale": not experiment.settings.scale}])


def _batch_sizes(experiment: Experiment, run: BaseRun) -> list[Experiment]:
    sizes = usual_batch_sizes(run.rows_used)
    return _afresh(experiment, run, [{"batch_size": size} for size in sizes])


def _rules(experiment: Experiment, run: AnyRun) -> list[Experiment]:
    settings = experiment.settings
    # A function's start is half of the exercise.
    name = "batch_size" if isinstance(run, BaseRun) else "start"
    kept = {name: getattr(settings, name)}
    return _afresh(experiment, run, [kept | {"rule": rule} for rule in RULES])


PRESETS: frozendict[str, Preset] = frozendict(
    {
        "Scaled against raw": _scalings,
        "Batch, mini-batch and stochastic": _batch_sizes,
        "All update rules": _rules,
    }
)


def presets(run: AnyRun) -> dict[str, Preset]:
    """Those that suit this run."""
    has_rows = isinstance(run, BaseRun)
    return {label: preset for label, preset in PRESETS.items() if has_rows or preset is _rules}


def racers(preset: Preset, view: View, run: AnyRun) -> list[Experiment]:
    """A ready-made race. Each run gets an α that works or, where that is an answer, this run's."""
    entered = preset(view.experiment, run)
    if view.answers != "hidden":
        return entered
    return [replace(each.but(alpha=run.alpha), auto=("alpha",)) for each in entered]


def _traits(run: AnyRun) -> dict[str, str]:
    """Each thing in which runs can differ, in words. What does not affect this run is left out."""
    settings = run.settings
    start = ", ".join(number(value, 3) for value in run.thetas[0])
    traits = {
        "rule": RULES[settings.rule].label,
        **(_model_traits(run) if isinstance(run, BaseRun) else {}),
        "schedule": "constant α",
        "alpha": f"α = {number(run.alpha, 6)}",
        "iterations": count(run.iterations, "pass"),
        "stop": f"until {stops.condition(settings)}" if settings.stop else "no stopping rule",
        "start": f"from ({start})" if run.thetas[0].any() else "from 0",
    }
    if settings.schedule != "constant":
        rate = "" if settings.decay is None else f" {number(settings.decay)}"
        traits["schedule"] = f"{settings.schedule} decay{rate}"
    if run.stochastic:
        traits["order"] = f"seed {settings.seed}" if settings.shuffle else "rows in order"
    for name, value in settings.hyperparameters.items():
        owner = settings.rule if name == "epsilon" else ""  # each rule has its own usual ε
        traits[owner + name] = f"{name} {written(value)}"
    return traits


def _model_traits(run: BaseRun) -> dict[str, str]:
    settings = run.settings
    return {
        "batch_size": batch_name(run),
        "scale": SCALINGS[settings.scale].name,
        "features": " + ".join(run.model.features) or "no features",
        "degree": f"degree {settings.degree}",
        "intercept": "with an intercept" if settings.intercept else "no intercept",
        "loss": loss_name(settings),
        "ridge": f"λ = {number(settings.ridge)}" if settings.ridge else "no penalty",
    }


def labels(runs: Sequence[AnyRun]) -> list[str]:
    """Each run named by what sets it apart from the others."""
    traits = [_traits(run) for run in runs]

    def differs(key: str) -> bool:
        return len({each[key] for each in traits if key in each}) > 1

    return [
        ", ".join(words for key, words in each.items() if differs(key)) or each["alpha"]
        for each in traits
    ]
