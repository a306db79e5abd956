"""Changes to a run's settings that mend it."""

from dataclasses import dataclass, replace
from typing import Any

from gdcore.solver import diagnosis, work
from gdcore.solver.bowl import Bowl
from gdcore.solver.curvature import is_plain_batch, iterations_needed, stability_limit
from gdcore.solver.descent import Trace
from gdcore.solver.settings import MAX_PAGE_ITERATIONS, Settings
from gdcore.solver.tuning import TRIALS, safe_alpha, solve
from gdcore.wording import count, listed, number, round_up

QUICK_SECONDS = 0.04  # of estimated work


@dataclass(frozen=True)
class Remedy:
    label: str
    changes: dict[str, Any]  # keywords of `fit`


def tried(trace: Trace, remedy: Remedy) -> Remedy | None:
    """Where no theory vouches for a remedy, it is run, if that is quick, and kept if it helps."""
    settings = replace(trace.settings, **remedy.changes)
    bowl = trace.bowl.scaled if settings.scale else trace.bowl
    runs = 1 + TRIALS * (settings.alpha is None)
    if runs * (settings.iterations or 1) * work.seconds_per_pass(bowl, settings) > QUICK_SECONDS:
        return remedy
    after, status = solve(bowl, settings)
    if status == "diverged" or not (trace.overflowed or after.late_excess < trace.late_excess):
        return None
    if remedy.changes == {"alpha": None}:
        return _use(after.settings.alpha or 0)
    return remedy


def _use(alpha: float) -> Remedy:
    return Remedy(f"Use α = {number(alpha)}", {"alpha": alpha})


def _affordable(bowl: Bowl, settings: Settings, iterations: int) -> bool:
    return iterations <= min(MAX_PAGE_ITERATIONS, work.most_iterations(bowl, settings))


def _enough(bowl: Bowl, settings: Settings, needed: int | None) -> int | None:
    """A round number of iterations just past the prediction, if they can be run."""
    enough = None if needed is None else round_up(needed + 1)
    return enough if enough and _affordable(bowl, settings, enough) else None


def working_alpha(bowl: Bowl, settings: Settings) -> Remedy:
    """An α that does not diverge."""
    if stability_limit(bowl, settings) is None:
        return Remedy("Find an α that works", {"alpha": None})
    return _use(safe_alpha(bowl, settings))


def faster_alpha(bowl: Bowl, settings: Settings, needed: int | None) -> Remedy | None:
    """For plain batch descent: an α that converges in fewer than the `needed` iterations."""
    alpha = safe_alpha(bowl, settings)
    then = iterations_needed(bowl, replace(settings, alpha=alpha))
    return _use(alpha) if then is not None and (needed is None or then < 0.8 * needed) else None


def longer(bowl: Bowl, settings: Settings, needed: int | None = None) -> Remedy | None:
    """Enough iterations to converge or, with no prediction, ten times as many."""
    iterations: int | None = 10 * (settings.iterations or 1)
    if is_plain_batch(bowl, settings):
        iterations = _enough(bowl, settings, needed)
    if iterations is None or not _affordable(bowl, settings, iterations):
        return None
    label = f"Run {count(iterations, work.pass_name(bowl, settings))}"
    return Remedy(label, {"iterations": iterations})


def scaled(bowl: Bowl, settings: Settings) -> Remedy | None:
    """Scaling. α and the iterations change too, but only as far as converging takes."""
    if not diagnosis.scaling_would_help(bowl):
        return None
    changes: dict[str, Any] = {"scale": True} | ({"start": None} if settings.start else {})
    bowl, settings = bowl.scaled, replace(settings, **changes)
    if not is_plain_batch(bowl, settings):
        return Remedy("Scale the features", changes | {"alpha": None})
    needed = iterations_needed(bowl, settings)
    if needed is None or needed > (settings.iterations or 1):
        changes["alpha"] = safe_alpha(bowl, settings)
        needed = iterations_needed(bowl, replace(settings, alpha=changes["alpha"]))
        if (enough := _enough(bowl, settings, needed)) and enough > (settings.iterations or 1):
            changes["iterations"] = enough
    return Remedy("Scale the features", changes)


def quieter(bowl: Bowl, settings: Settings) -> Remedy | None:
    """A lower noise floor. Smaller steps need more of them to cover the same ground."""
    iterations = 5 * (settings.iterations or 1)
    if settings.rule == "adagrad" or settings.schedule != "constant":
        return longer(bowl, settings) if settings.rule == "adagrad" else None
    if not _affordable(bowl, replace(settings, schedule="exponential"), iterations):
        return None
    return Remedy(
        f"Let α decay over {count(iterations, work.pass_name(bowl, settings))}",
        {"schedule": "exponential", "decay": None, "iterations": iterations},
    )


def without_collinear(bowl: Bowl, settings: Settings) -> Remedy | None:
    """Fewer features, which have one best fit."""
    kept = diagnosis.independent_features(bowl.problem)
    dropped = [name for name in dict.fromkeys(bowl.problem.sources) if name not in kept]
    changes: dict[str, Any] = {"features": kept} | ({"start": None} if settings.start else {})
    return Remedy(f"Drop {listed(dropped, 2)}", changes) if kept and dropped else None
