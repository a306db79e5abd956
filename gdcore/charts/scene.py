"""Everything that the player shows, as a dictionary of parts that can be sent one at a time."""

from collections.abc import Collection, Iterable, Mapping, Sequence
from typing import Any

from gdcore.cache import cached
from gdcore.charts import fit, landscape, shapes, sliders, traces
from gdcore.charts.cost import cost_panels
from gdcore.charts.figure import Spec, identity
from gdcore.charts.frames import frames, most_frames
from gdcore.charts.function.parts import function_parts
from gdcore.charts.history import History, Rival, history, rival_history
from gdcore.charts.slices import Axes
from gdcore.function_run import AnyRun, BaseFunctionRun
from gdcore.page import links, point_edits, race
from gdcore.page.measure import Measure, shared_measure
from gdcore.page.view import View
from gdcore.run import BaseRun
from gdcore.solver.settings import Settings
from gdcore.wording import capitalised

Remedies = Iterable[tuple[str, Mapping[str, Any]]]
PANELS = ("fit", "cost", "excess", "landscape", "beside")


def scene_of(
    runs: Sequence[Any],
    axes: Axes = (0, 1),
    log_cost: bool = False,
    *,
    asking: bool = False,
    answers: bool = True,
    case: Mapping[str, Any] | None = None,
    rivals: Sequence[Rival] = (),
    dragged: Collection[str] = (),
    window: fit.Window | None = None,
    brief: int = 0,
    filled: bool = False,
) -> Spec:
    """All that the player shows. The first run is the one in the controls, and others race it.

    While a lesson is `asking`, the scene holds only the start. Without `answers` it holds no
    verdict, limit or exact fit. While keys are `dragged`, it leaves out what they cannot change.
    Points that can be moved need a `window`: the Fit chart's last, which it keeps if it can.
    The first `brief` runs get fewer frames. Only a `filled` scene has data in its moving traces.
    """
    run: AnyRun = runs[0]
    homework, answers, rivals = not answers, answers and not asking, () if asking else rivals
    axes = axes if run.problem.n > 1 else (0,)
    most = [
        1 if asking else most_frames(each, index < max(brief, bool(dragged)))
        for index, each in enumerate(runs)
    ]
    whole = not dragged or "ridge" in dragged or "points" in dragged or bool(case)
    if isinstance(run, BaseFunctionRun):
        parts, histories, others = function_parts(runs, most, rivals, asking, answers, whole)
    else:
        measure = shared_measure(runs)
        histories, others = _histories(runs, most, rivals, axes, homework, measure)
        cost, excess = cost_panels(runs, histories, measure, asking, answers)
        parts = {"cost": cost, "excess": cost if homework else excess}
        parts["ridge"] = sliders.ridge_slider(run)
        if whole:
            parts |= fit.drawing(runs, histories, asking, answers, case, window, bool(dragged))
            parts |= landscape.landscape_panels(runs, histories, axes, asking, answers)
            parts |= {"axes": _axes(run, axes), "equation": _equation(run)}
    labels = race.labels(runs) if len(runs) > 1 else [capitalised(run.method)]
    scene: Spec = {
        "id": identity(
            [(_subject(each), each.settings) for each in runs],
            others,
            [drawn.series["costs"][-1] for drawn in histories[len(runs) :]],
        ),
        "apartFromStart": identity(
            _subject(run), run.settings.but(start=None), axes, len(runs), case
        ),
        "asking": asking,
        "stale": False,
        "dragged": list(dragged),
        "verdict": _verdict(runs) if answers else None,
        "method": capitalised(run.method_without("alpha", "iterations", "ridge")),
        "alpha": sliders.alpha_slider(run, answers),
        "iterations": sliders.iterations_slider(run),
        "momentum": sliders.momentum_slider(run.settings),
        "start": _start(run, axes),
        "logCost": None if homework else log_cost,  # J − least cost would give the least away
        "labels": [*labels, *others],
        **parts,
        **{f"run{index}": each.sent for index, each in enumerate(histories)},
    }
    if filled:
        return scene
    return scene | {name: traces.unfilled(scene[name]) for name in PANELS if scene.get(name)}


def _subject(run: AnyRun) -> object:
    """What tells one J from another."""
    return (run.terms, run.problem.floor) if isinstance(run, BaseRun) else run.function


def _histories(
    runs: Sequence[BaseRun],
    most: Sequence[int],
    rivals: Sequence[Rival],
    axes: Axes,
    homework: bool,
    measure: Measure,
) -> tuple[list[History], list[str]]:
    """The history of each run and rival, and the labels of the rivals that have one."""
    run, histories = runs[0], []
    for each, length in zip(runs, most, strict=True):
        on = axes if landscape.is_drawn(runs, each) else None
        fitted = shapes.shares_chart(run, each)
        histories.append(_history(each, length, on, fitted, homework, measure))
    others = [
        (rival.label, drawn)
        for rival in rivals
        if (drawn := rival_history(rival, run, axes, shapes.kind_of(run) != "dots", measure))
    ]
    return histories + [drawn for _, drawn in others], [label for label, _ in others]


def typed_points(view: View) -> Spec | None:
    """The scene's part for points that a hand can move. It needs no run, so outlasts a refusal."""
    if (places := point_edits.places(view.experiment)) is None:
        return None
    runs = [(each.names, each.settings) for each in (view.experiment, *view.pins)]
    return {"places": places, "rest": identity(runs, view.axes, view.log_cost)}


def changes(sent: Spec, scene: Spec) -> Spec:
    """The parts of a scene that the player does not have yet."""
    return {key: part for key, part in scene.items() if key not in sent or sent[key] != part}


def refusal(
    text: str,
    remedies: Remedies = (),
    settings: Settings | None = None,
    dragged: Collection[str] = (),
) -> Spec:
    """The scene for when there is no run: the reason stands for the verdict, over the last charts.

    The sliders show the `settings` that were refused.
    """
    values = {key: getattr(settings, key, None) for key in sliders.SLIDERS}
    refused = {
        key: {"value": value, "text": sliders.typed(value)}
        for key, value in values.items()
        if value is not None
    }
    verdict = _banner(text, "bad", remedies)
    return {"verdict": verdict, "stale": True, "refused": refused, "dragged": list(dragged)}


@cached()  # a pinned run outlives many scenes
def _history(
    run: BaseRun, most: int, axes: Axes | None, fitted: bool, homework: bool, measure: Measure
) -> History:
    return history(run, frames(run, most), axes, fitted, homework, measure)


def _verdict(runs: Sequence[AnyRun]) -> Spec:
    verdict = runs[0].verdict
    text = f"Run 1. {verdict.text}" if len(runs) > 1 else verdict.text
    remedies = [(remedy.label, remedy.changes) for remedy in verdict.remedies]
    return _banner(text, verdict.tone, remedies)


def _banner(text: str, tone: str, remedies: Remedies) -> Spec:
    buttons = [
        {"label": label, "set": {key: _link_value(key, value) for key, value in changed.items()}}
        for label, changed in remedies
    ]
    return {"text": text, "tone": tone, "remedies": buttons}


def _link_value(key: str, value: Any) -> str | list[str]:
    return list(value) if key == "features" else links.spelt(value)


def _start(run: AnyRun, axes: Axes) -> Spec:
    theta = run.thetas[0].tolist()
    text = ", ".join(map(sliders.typed, theta))
    start = {"theta": theta, "text": text, "axes": axes}
    if isinstance(run, BaseRun):
        return start | {
            "label": "Start θ",
            "chosen": run.settings.start is not None,
            "resets": True,
        }
    label = f"Drag the start, or type {', '.join(run.problem.names)}"
    return start | {"label": label, "chosen": True, "resets": False}


def _axes(run: BaseRun, axes: Axes) -> Spec | None:
    if run.problem.n <= 2:
        return None
    options = [landscape.theta_name(run, index) for index in range(run.problem.n)]
    return {"options": options, "chosen": axes}


def _equation(run: BaseRun) -> Spec:
    """The words round the coefficients, which the player fills in for each frame."""
    terms = [f"[{name}]" if " = " in name else name for name in run.problem.rows.names]
    terms = ["", *terms] if run.problem.intercept else terms
    if run.problem.loss.classifies:
        return {
            "opening": f"{fit.probability_name(run.model)} = σ(",
            "terms": terms,
            "closing": ")",
        }
    return {"opening": f"{run.model.target} = ", "terms": terms, "closing": ""}
