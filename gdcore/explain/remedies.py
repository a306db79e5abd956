"""Changes that mend a run: the smallest that finishes the job comes first."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import chain

from gdcore.explain import diagnosis
from gdcore.explain.alphas import halves, nearly_mends, search_alphas
from gdcore.explain.trials import MOST_ITERATIONS, Changes, Trial, Trials
from gdcore.solver import theory, tuning, work
from gdcore.solver.record import Record
from gdcore.solver.settings import Settings
from gdcore.wording import (
    capitalised,
    count,
    joined,
    listed,
    number,
    printable,
    round_down,
    round_up,
)


@dataclass(frozen=True, repr=False)
class Remedy:
    label: str
    changes: Changes

    def __repr__(self) -> str:
        return printable(f"Remedy({self.label!r}, {self.changes})")


def remedy_for(run: Record, settings: Settings) -> Remedy:
    """The changes that give a run these settings, with a label that names each."""
    old = run.settings
    if settings.schedule == "constant":  # which reads no decay
        settings = settings.but(decay=old.decay)
    changes = {name: new for name, new in vars(settings).items() if new != vars(old)[name]}
    length = count(changes.get("iterations", run.iterations), work.pass_name(run.problem, settings))
    decaying = "let α decay" if old.schedule == "constant" else f"use {settings.schedule} decay"
    words = {
        "ridge": f"{'use' if old.ridge else 'add a penalty of'} λ = {number(settings.ridge)}",
        "scale": "scale the features" if old.scale is False else "scale by the standard deviation",
        "batch_size": "use all the rows at once",
        "rule": "use the plain rule",
        "schedule": "keep α constant" if settings.schedule == "constant" else decaying,
        "decay": "end the decay at 1% of α",
        "start": "start from 0",
        "stop": "drop the stopping rule",
        "tolerance": f"use a tolerance of {number(settings.tolerance)}",
        "alpha": f"use α = {number(settings.alpha)}" if settings.alpha else "choose α anew",
        "iterations": f"{'allow' if settings.stop else 'run'} {length}",
    }
    if "schedule" in changes:
        del words["decay"]
    label = joined([phrase for name, phrase in words.items() if name in changes])
    return Remedy(capitalised(label), changes)


def remedies_of(trials: Trials) -> list[Remedy]:
    """A remedy that finishes the job, and perhaps a second."""
    run, tuned = trials.run, search_alphas(trials).best
    found, tried = list[Remedy](), list[Trial]()

    def look(ideas: Iterator[Trial | None], most: int) -> None:
        for trial in filter(None, ideas):
            tried.append(trial)
            if trials.finishes(trial):
                remedy = remedy_for(run, trial.settings)
                if not any(each.changes.keys() <= remedy.changes.keys() for each in found):
                    found.append(remedy)
                if len(found) == most:
                    return

    look(_simple(trials), most=2)
    if not found and (run.status == "diverged" or not trials.mends(tuned)):
        look(_thorough(trials), most=1)
    if not (found or trials.mends(tuned) or run.status == "converged"):
        best = min(tried, key=lambda trial: trial.excess, default=None)
        if best is not None and (run.status == "diverged" or halves(run, best)):
            found.append(remedy_for(run, best.settings))
        elif tuned is None and run.passes_to_near is None:
            found += _untried(trials)
    if tuned is not None and (alone := _alpha_alone(trials, tuned)) and alone not in found:
        telling = trials.mends(tuned) or nearly_mends(run, tuned) or run.status == "diverged"
        found.insert(1 if telling else 2, alone)
    return [remedy for remedy in found if remedy.changes][:2]


def _alpha_alone(trials: Trials, tuned: Trial) -> Remedy | None:
    """A new α that is worth seeing by itself, even if it leaves the job unfinished."""
    run = trials.run
    if trials.mends(tuned):
        return remedy_for(run, tuned.settings)
    if run.status != "diverged":
        return (
            remedy_for(run, tuned.settings) if halves(run, tuned) and not tuned.overshot else None
        )
    safe = trials.with_changes(alpha=None)
    if run.limit is None or safe is None:
        return None
    return remedy_for(run, (tuned if tuned.excess < safe.excess / 2 else safe).settings)


def _simple(trials: Trials) -> Iterator[Trial | None]:
    """Trials of one change at a time."""
    run, scaled = trials.run, trials.scaling
    decaying = run.settings.schedule != "constant"
    if run.stopped:
        yield _stricter(trials)
    if decaying:
        yield trials.with_changes(schedule="constant")
    yield search_alphas(trials).best
    if scaled:
        yield trials.with_changes(**scaled)
        yield trials.with_changes(**scaled, alpha=None)
    if run.noisy and not decaying:
        yield trials.with_changes(schedule="exponential", decay=None)
    if scaled and theory.is_predictable(run.problem, run.settings):
        yield from trials.longer(scaled | {"alpha": None})
    if run.status == "unfinished" and not (run.overshot or run.stopped):
        yield from trials.longer({}, most_times=12)


def _stricter(trials: Trials) -> Trial | None:
    """The run with the largest tolerance that finishes the job, or else with no stopping rule."""
    run = trials.run
    roomy = max(run.iterations, min(round_up(10 * run.passes_made), MOST_ITERATIONS))
    for cap in dict.fromkeys((run.iterations, roomy)):
        for power in (1, 2, 3, 4, 6, 8, 12):
            trial = trials.with_changes(tolerance=_tolerance(run, power), iterations=cap)
            if trial is None or not trial.stopped:
                break
            if trials.finishes(trial):
                return trial
    return trials.with_changes(stop=None)


def _tolerance(run: Record, power: int) -> float:
    """A round tolerance, so many powers of ten below the run's."""
    return round_down(max(run.settings.tolerance / 10**power, 1e-300))


def _thorough(trials: Trials) -> Iterator[Trial | None]:
    """Trials of ever more changes at once, giving up the method, and then J itself, last."""
    run, tuned = trials.run, search_alphas(trials).best
    calming = run.noisy and run.settings.rule != "adagrad"  # which shrinks its own steps
    changes = trials.scaling | {"alpha": None, "decay": None}
    changes["schedule"] = "exponential" if calming else "constant"
    yield trials.with_changes(**changes)
    if run.stopped:  # more iterations would only meet the rule again
        changes["stop"] = None
        yield trials.with_changes(**changes)
    yield from trials.longer(changes)
    if run.ends_near or trials.mends(tuned):
        return
    changes |= {"rule": "plain", "schedule": "constant", "start": None}
    changes |= {"batch_size": None} if run.stochastic else {}
    yield from trials.longer(changes)
    if run.settings.ridge < 1:  # a penalty rounds any valley, such as that of high powers
        yield from trials.longer(changes | {"ridge": 1.0})


def _untried(trials: Trials) -> list[Remedy]:
    """Likely remedies, for a run so long that trying them would keep its verdict waiting."""
    run, settings, ideas = trials.run, trials.run.settings, list[Changes]()
    if run.stopped and run.status == "unfinished" and not run.overshot:
        stricter = settings.but(tolerance=_tolerance(run, 3))
        if theory.rule_is_out_of_reach(run.problem, stricter):
            stricter = settings.but(stop=None)
        return [remedy_for(run, stricter)] if run.passes_made < run.iterations else []
    if run.status == "hovering" and run.noisy and settings.schedule == "constant":
        ideas.append({"schedule": "exponential", "decay": None})
    useful = round_down(tuning.largest_useful_alpha(run.problem, settings))
    if trials.scaling:
        ideas.append(trials.scaling | {"alpha": None})
    elif run.status != "unfinished" or run.cost > run.costs[0]:
        ideas.append({"alpha": min(useful, round_down(run.alpha / 3))})
    elif not run.noisy and useful > 2 * run.alpha:
        ideas.append({"alpha": useful})
    most = min(MOST_ITERATIONS, work.most_iterations(run.problem, settings))
    if run.status == "unfinished" and 10 * run.iterations <= most:
        ideas.append({"iterations": 10 * run.iterations})
    return [remedy_for(run, settings.but(**changes)) for changes in ideas]


def penalty(trials: Trials) -> Remedy:
    """The remedy where there is no one optimum: λ = 1, and what else it takes to reach that one."""
    run, ridge = trials.run, {"ridge": max(1.0, trials.run.settings.ridge)}
    tuned = ridge | {"alpha": None}
    scaled = tuned | ({} if run.settings.scale is True else {"scale": True, "start": None})
    quick = (trials.with_changes(**changes) for changes in (ridge, tuned, scaled))
    for trial in filter(None, chain(quick, trials.longer(scaled))):
        if trial.near and not trial.overshot:
            return remedy_for(run, trial.settings)
    return remedy_for(run, run.settings.but(**scaled))


def unique_answer(trials: Trials) -> Remedy:
    """The remedy for collinear terms: fewer features if they are the cause, or else a penalty."""
    run = trials.run
    features = list(dict.fromkeys(run.problem.rows.sources))
    kept = diagnosis.independent_features(run.problem)
    if run.settings.degree > 1 or not kept or kept == features:
        return penalty(trials)
    label = f"Drop {listed([name for name in features if name not in kept], 2)}"
    if run.settings.start is None:
        return Remedy(label, {"features": kept})
    return Remedy(f"{label} and start from 0", {"features": kept, "start": None})
