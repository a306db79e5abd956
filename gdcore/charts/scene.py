"""Everything that the player shows, as a dictionary of parts that can be sent one at a time."""

from collections.abc import Collection, Iterable, Mapping, Sequence
from typing import Any
from weakref import WeakKeyDictionary

from gdcore.charts import fit, landscape, shapes, sliders, traces
from gdcore.charts.cost import cost_panels
from gdcore.charts.figure import Spec, identity
from gdcore.charts.frames import frames, most_frames
from gdcore.charts.history import History, Rival, history, rival_history
from gdcore.charts.slices import Axes
from gdcore.page import race
from gdcore.run import Run
from gdcore.solver.settings import Settings

Remedies = Iterable[tuple[str, Mapping[str, Any]]]
PANELS = ("fit", "cost", "excess", "landscape", "beside")

# A pinned run outlives many scenes, so its last history is kept, with what it was made for.
_histories: WeakKeyDictionary[Run, tuple[object, History]] = WeakKeyDictionary()


def scene_of(
    runs: Sequence[Run],
    axes: Axes = (0, 1),
    log_cost: bool = False,
    *,
    asking: bool = False,
    answers: bool = True,
    case: Mapping[str, Any] | None = None,
    rivals: Sequence[Rival] = (),
    dragged: Collection[str] = (),
    brief: int = 0,
    filled: bool = False,
) -> Spec:
    """The first run is the one in the controls, and any others race it.

    While a lesson is `asking`, the scene holds only the start. Without `answers` it holds no
    verdict, limit or exact fit. While keys are `dragged`, it leaves out what they cannot change.
    The first `brief` runs get fewer frames. Only a `filled` scene has data in its moving traces.
    """
    run, homework, answers = runs[0], not answers, answers and not asking
    axes = axes if run.problem.n > 1 else (0,)
    histories = []
    for index, each in enumerate(runs):
        most = 1 if asking else most_frames(each, index < max(brief, bool(dragged)))
        on = axes if landscape.is_drawn(runs, each) else None
        histories.append(_history(each, most, on, shapes.shares_chart(run, each), homework))
    others = [
        (rival.label, told)
        for rival in (() if asking else rivals)
        if (told := rival_history(rival, run, axes, shapes.kind_of(run) != "dots"))
    ]
    histories += [told for _, told in others]
    cost, excess = cost_panels(runs, histories, asking, answers)
    labels = race.labels(runs) if len(runs) > 1 else [run.method]
    scene: Spec = {
        "id": identity(
            [(each.terms, each.settings, each.least_cost) for each in runs],
            [(label, told.series["costs"][-1]) for label, told in others],
        ),
        "apartFromStart": identity(
            run.terms, run.least_cost, run.settings.but(start=None), axes, len(runs), case
        ),
        "asking": asking,
        "stale": False,
        "dragged": list(dragged),
        "verdict": _verdict(runs) if answers else None,
        "method": method(run),
        "alpha": sliders.alpha_slider(run, answers),
        "iterations": sliders.iterations_slider(run),
        "ridge": sliders.ridge_slider(run),
        "start": _start(run, axes),
        "logCost": None if homework else log_cost,  # J − least cost would give the least away
        "cost": cost,
        "excess": cost if homework else excess,
        "labels": [*labels, *(label for label, _ in others)],
    }
    scene |= {f"run{index}": each.sent for index, each in enumerate(histories)}
    if not dragged or "ridge" in dragged or case:
        scene |= fit.drawing(runs, histories, asking, answers, case)
        scene |= landscape.landscape_panels(runs, histories, axes, asking, answers)
        scene |= {"axes": _axes(run, axes), "equation": _equation(run)}
    if filled:
        return scene
    return scene | {name: traces.unfilled(scene[name]) for name in PANELS if scene.get(name)}


def changes(sent: Spec, scene: Spec) -> Spec:
    """The parts of a scene that the player does not have yet."""
    return {key: part for key, part in scene.items() if key not in sent or sent[key] != part}


def refusal(text: str, remedies: Remedies = (), settings: Settings | None = None) -> Spec:
    """For when there is no run: the reason takes the verdict's place, over the last charts.

    The sliders show the `settings` that were refused.
    """
    values = {key: getattr(settings, key, None) for key in ("alpha", "iterations", "ridge")}
    refused = {
        key: {"value": value, "text": sliders.typed(value)}
        for key, value in values.items()
        if value
    }
    verdict = _judgement(text, "bad", remedies)
    return {"verdict": verdict, "stale": True, "refused": refused, "dragged": []}


def method(run: Run) -> str:
    """The method in words, apart from what has a slider."""
    shown = ("α = ", f"{run.iterations:,} {run.pass_name}", "λ = ")
    words = ", ".join(part for part in run.method.split(", ") if not part.startswith(shown))
    return words[0].upper() + words[1:]


def _history(run: Run, most: int, axes: Axes | None, fitted: bool, homework: bool) -> History:
    wanted = (most, axes, fitted, homework)
    made_for, told = _histories.get(run, (None, None))
    if told is None or made_for != wanted:
        told = history(run, frames(run, most), axes, fitted, homework)
        _histories[run] = (wanted, told)
    return told


def _verdict(runs: Sequence[Run]) -> Spec:
    verdict = runs[0].verdict
    text = f"Run 1. {verdict.text}" if len(runs) > 1 else verdict.text
    remedies = [(remedy.label, remedy.changes) for remedy in verdict.remedies]
    return _judgement(text, verdict.tone, remedies)


def _judgement(text: str, tone: str, remedies: Remedies) -> Spec:
    buttons = [
        {"label": label, "set": {key: _link_value(key, value) for key, value in changed.items()}}
        for label, changed in remedies
    ]
    return {"text": text, "tone": tone, "remedies": buttons}


def _link_value(key: str, value: Any) -> str | list[str]:
    if key == "features":
        return list(value)
    return ",".join(map(str, value)) if isinstance(value, tuple | list) else str(value).lower()


def _start(run: Run, axes: Axes) -> Spec:
    theta = run.thetas[0].tolist()
    text = ", ".join(map(sliders.typed, theta))
    return {"theta": theta, "text": text, "axes": axes, "chosen": run.settings.start is not None}


def _axes(run: Run, axes: Axes) -> Spec | None:
    if run.problem.n <= 2:
        return None
    options = [landscape.theta_name(run, index) for index in range(run.problem.n)]
    return {"options": options, "chosen": axes}


def _equation(run: Run) -> Spec:
    """The words round the coefficients, which the player fills in for each frame."""
    terms = [f"[{name}]" if " = " in name else name for name in run.problem.rows.names]
    terms = ["", *terms] if run.problem.intercept else terms
    if run.problem.logistic:
        return {
            "opening": f"{fit.probability_name(run.model)} = σ(",
            "terms": terms,
            "closing": ")",
        }
    return {"opening": f"{run.model.target} = ", "terms": terms, "closing": ""}
