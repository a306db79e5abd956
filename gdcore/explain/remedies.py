"""Changes that mend a run: the smallest that finishes the job comes first."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from gdcore.explain import diagnosis
from gdcore.explain.trials import MOST_ITERATIONS, Trial, Trials
from gdcore.solver import theory, work
from gdcore.solver.record import Record
from gdcore.solver.settings import Settings
from gdcore.wording import capitalised, count, joined, listed, number, printable

Changes = dict[str, Any]  # keywords of `fit`


@dataclass(frozen=True, repr=False)
class Remedy:
    label: str
    changes: Changes

    def __repr__(self) -> str:
        return printable(f"Remedy({self.label!r}, {self.changes})")


def remedy_for(run: Record, settings: Settings) -> Remedy:
    """The changes that give a run these settings, with a label that names each."""
    changes = {name: new for name, new in vars(settings).items() if new != vars(run.settings)[name]}
    iterations = changes.get("iterations", run.iterations)
    noun, raw = work.pass_name(run.problem, settings), run.settings.scale is False
    words = {
        "degree": f"use degree {settings.degree}",
        "ridge": f"add a penalty of λ = {number(settings.ridge)}",
        "scale": "scale the features" if raw else "scale by the standard deviation",
        "batch_size": "use all the rows at once",
        "rule": "use the plain rule",
        "schedule": "keep α constant" if settings.schedule == "constant" else "let α decay",
        "decay": "let α decay only to 1%",
        "start": "start from 0",
        "alpha": f"use α = {number(settings.alpha)}" if settings.alpha else "find an α that works",
        "iterations": f"run {count(iterations, noun)}",
    }
    if "schedule" in changes:
        del words["decay"]
    if run.settings.ridge:
        words["ridge"] = f"use λ = {number(settings.ridge)}"
    label = joined([phrase for name, phrase in words.items() if name in changes])
    return Remedy(capitalised(label), changes)


def mends(run: Record, trial: Trial | None) -> bool:
    """Whether the trial gets to within 1% of the least cost or, if the run did too, further."""
    if trial is None:
        return False
    if run.passes_to_near is None:
        return trial.near
    if run.stochastic:
        return trial.near and trial.excess < run.late_excess / (2 if trial.converged else 10)
    return trial.converged


def helps(run: Record, trial: Trial | None) -> bool:
    return trial is not None and trial.excess < run.late_excess / 10


def scaling(trials: Trials) -> Changes:
    """The changes that scale the features, or none if that would not make J's contours rounder."""
    run = trials.run
    scaled = trials.problems(run.settings.but(scale=True))
    helpful = diagnosis.scaling_would_help(run.problem, scaled)
    return {"scale": True, "start": None} if helpful else {}


def remedies_of(trials: Trials) -> list[Remedy]:
    """A remedy that finishes the job, and perhaps a second."""
    run, found, tried = trials.run, list[Remedy](), list[Trial]()
    for thorough in (False, True):
        for trial in _thorough(trials) if thorough else _simple(trials):
            if trial is None or trial.settings == run.settings:
                continue
            tried.append(trial)
            remedy = remedy_for(run, trial.settings)
            adds_to_another = any(each.changes.keys() <= remedy.changes.keys() for each in found)
            # Where descent can converge outright, only a new α may settle for less.
            enough = trial.converged or run.noisy or remedy.changes.keys() == {"alpha"}
            if mends(run, trial) and enough and not adds_to_another:
                found.append(remedy)
            if len(found) == (1 if thorough else 2):
                break
        if found:
            break
    if not found:
        best = min(tried, key=lambda trial: trial.excess, default=None)
        if best is not None and (run.status == "diverged" or best.excess < run.late_excess / 2):
            found = [remedy_for(run, best.settings)]
        elif trials.with_best_alpha() is None and run.passes_to_near is None:
            found = _untried(trials)
    if run.limit is not None and run.status == "diverged":  # worth seeing, even if it is slow
        safe = remedy_for(run, run.settings.but(alpha=theory.safe_alpha(run.problem, run.settings)))
        found += [] if safe in found else [safe]
    return found[:2]


def _simple(trials: Trials) -> Iterator[Trial | None]:
    """Trials of one change at a time."""
    run, scaled = trials.run, scaling(trials)
    decaying = run.settings.schedule != "constant"
    if decaying:
        yield trials.with_changes(schedule="constant")
    yield trials.with_best_alpha()
    if scaled:
        yield trials.with_changes(**scaled)
        yield trials.with_changes(**scaled, alpha=None)
    if run.noisy and not decaying:
        yield trials.with_changes(schedule="exponential", decay=None)
    if scaled and theory.is_predictable(run.problem, run.settings):
        yield from trials.longer(scaled | {"alpha": None})
    if run.status in ("unfinished", "converged"):
        yield from trials.longer({}, most_times=12)


def _thorough(trials: Trials) -> Iterator[Trial | None]:
    """Trials of ever more changes at once, giving up the method, and then J itself, last."""
    run = trials.run
    calming = run.noisy and run.settings.rule != "adagrad"  # which shrinks its own steps
    changes = scaling(trials) | {"alpha": None, "decay": None}
    changes["schedule"] = "exponential" if calming else "constant"
    yield trials.with_changes(**changes)
    yield from trials.longer(changes)
    if run.ends_near:
        return
    changes |= {"batch_size": None, "rule": "plain", "schedule": "constant", "start": None}
    yield from trials.longer(changes)
    if run.settings.ridge < 1:  # a penalty rounds any valley, such as that of high powers
        yield from trials.longer(changes | {"ridge": 1.0})


def _untried(trials: Trials) -> list[Remedy]:
    """Likely remedies, for a run so long that trying them would keep its verdict waiting."""
    run, settings = trials.run, trials.run.settings
    ideas = [scaling(trials) | {"alpha": None}]
    if run.status == "hovering" and settings.schedule == "constant":
        ideas.insert(0, {"schedule": "exponential", "decay": None})
    most = min(MOST_ITERATIONS, work.most_iterations(run.problem, settings))
    if run.status == "unfinished" and 10 * run.iterations <= most:
        ideas.append({"iterations": 10 * run.iterations})
    return [remedy_for(run, settings.but(**changes)) for changes in ideas]


def unique_answer(run: Record) -> Remedy:
    """The remedy for collinear terms: fewer features if they are the cause, or else a penalty."""
    features = list(dict.fromkeys(run.problem.rows.sources))
    kept = diagnosis.independent_features(run.problem)
    if run.settings.degree > 1 or not kept or kept == features:
        return remedy_for(run, run.settings.but(ridge=1.0))
    label = f"Drop {listed([name for name in features if name not in kept], 2)}"
    if run.settings.start is None:
        return Remedy(label, {"features": kept})
    return Remedy(f"{label} and start from 0", {"features": kept, "start": None})
