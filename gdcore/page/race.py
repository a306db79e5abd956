"""Several runs side by side: ready-made sets, labels, and how quickly each got there."""

from collections.abc import Callable, Sequence

from gdcore.data.model import Model
from gdcore.explain.summary import batch_name
from gdcore.page.view import Experiment
from gdcore.run import Run
from gdcore.solver import work
from gdcore.solver.rules import RULES
from gdcore.wording import count, number

PRESET_SECONDS = 1.0  # of estimated work for each run of a ready-made race


def usual_batch_sizes(rows: int) -> tuple[None, int, int]:
    """For batch, mini-batch and stochastic descent."""
    return None, max(2, min(32, rows // 4)), 1


def _afresh(
    experiment: Experiment, model: Model, variants: list[dict[str, object]]
) -> list[Experiment]:
    """The variants, for one number of passes, each at an α that is still to be chosen."""
    base = Experiment(experiment.data, experiment.target, experiment.features)
    racers = [base.but(**variant) for variant in variants]
    slowest = max(
        work.seconds_per_pass(model.problem(racer.settings), racer.settings) for racer in racers
    )
    passes = min(experiment.settings.iterations or 100, max(1, int(PRESET_SECONDS / slowest)))
    return [racer.but(iterations=passes) for racer in racers]


def _scalings(experiment: Experiment, model: Model) -> list[Experiment]:
    scale = experiment.settings.scale
    return _afresh(experiment, model, [{"scale": scale}, {"scale": not scale}])


def _batch_sizes(experiment: Experiment, model: Model) -> list[Experiment]:
    sizes = usual_batch_sizes(model.rows.m)
    scale = experiment.settings.scale
    return _afresh(experiment, model, [{"scale": scale, "batch_size": size} for size in sizes])


def _rules(experiment: Experiment, model: Model) -> list[Experiment]:
    kept = {"scale": experiment.settings.scale, "batch_size": experiment.settings.batch_size}
    return _afresh(experiment, model, [{**kept, "rule": rule} for rule in RULES])


PRESETS: dict[str, Callable[[Experiment, Model], list[Experiment]]] = {
    "Scaled against raw": _scalings,
    "Batch, mini-batch and stochastic": _batch_sizes,
    "All update rules": _rules,
}


def _traits(run: Run) -> dict[str, str]:
    """Each thing in which runs can differ, in words. What does not affect this run is left out."""
    settings, bowl = run.settings, run.problem
    start = ", ".join(number(value, 3) for value in settings.start or ())
    traits = {
        "rule": RULES[settings.rule].label,
        "batch_size": batch_name(run),
        "scale": "scaled" if settings.scale else "raw",
        "features": " + ".join(run.model.features),
        "schedule": "constant α",
        "alpha": f"α = {number(settings.alpha or 0, 6)}",
        "iterations": count(settings.iterations or 1, "pass"),
        "start": f"from ({start})" if start else "from 0",
    }
    if settings.schedule != "constant":
        rate = "" if settings.decay is None else f" {number(settings.decay)}"
        traits["schedule"] = f"{settings.schedule} decay{rate}"
    if work.is_stochastic(bowl, settings):
        traits["order"] = f"seed {settings.seed}" if settings.shuffle else "rows in order"
    for name in RULES[settings.rule].hyperparameters:
        owner = settings.rule if name == "epsilon" else ""  # each rule has its own usual ε
        traits[owner + name] = f"{name} {getattr(settings.hyper, name):g}"
    return traits


def labels(runs: Sequence[Run]) -> list[str]:
    """Each run named by what sets it apart from the others."""
    traits = [_traits(run) for run in runs]

    def differs(key: str) -> bool:
        return len({each[key] for each in traits if key in each}) > 1

    return [
        ", ".join(words for key, words in each.items() if differs(key)) or each["alpha"]
        for each in traits
    ]


def passes_to_near(run: Run) -> float | None:
    """The passes over the data after which J first came within 1% of the least cost."""
    near = run.excess <= run.problem.near_enough
    return float(run.passes[near.argmax()]) if near.any() else None
