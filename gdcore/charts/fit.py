"""The Fit chart: the points, the exact fit, a new case and each run's fit."""

import math
from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np

from gdcore.arrays import Floats
from gdcore.charts import figure, shapes, traces
from gdcore.charts.figure import Spec, literal, sentences
from gdcore.charts.history import History
from gdcore.charts.points import SMALL, Points, points_of
from gdcore.charts.shapes import basis, kind_of, predictions, shares_chart
from gdcore.data.model import Model
from gdcore.run import BaseRun
from gdcore.wording import number

CASE_REACH = 5  # times the data's range: making room for a case any further would squash them
ROOM_TO_DRAG = 0.25  # of the range of points that can be moved, on each side
NEAR_THE_EDGE, TOO_SMALL = 0.03, 0.3  # as shares of a window, which then gives way to a new one

type Window = Sequence[list[float]]  # the spans across and up, or none


class Case(NamedTuple):
    across: float
    up: float
    predicted: float


def probability_name(model: Model) -> str:
    return f"P({_positive(model)})"


def _classes(model: Model) -> tuple[Any, ...]:
    assert model.classes is not None, "only a model that classifies is asked"
    return model.classes


def _positive(model: Model) -> str:
    return f"{model.target} = {_classes(model)[1]}"


def drawing(
    runs: Sequence[BaseRun],
    histories: Sequence[History],
    asking: bool,
    answers: bool,
    case: Mapping[str, Any] | None,
    window: Window | None = None,
    dragged: bool = False,
) -> Spec:
    """The scene's parts for the Fit chart. Only one whose points can be moved has a `window`."""
    run = runs[0]
    chart = FitChart(run, asking, answers and run.problem.has_optimum, case, window, dragged)
    panel = chart.panel(racing=len(runs) > 1)
    if not all(shares_chart(run, other) for other in runs):
        only = "run 1" if chart.kind == "dots" else "runs on these features"
        panel["note"] = sentences(panel["note"], f"Drawn for {only} only.")
    moved: list[Spec] = []
    rows = None
    if run.problem.m <= SMALL:
        moved, rows = shapes.row_traces(run, histories[0])
        if chart.kind == "curve":
            panel["figure"]["data"][0] = shapes.predicting(
                panel["figure"]["data"][0], run, histories[0]
            )
    sent: list[Spec | None] = [None] * len(histories)
    for index, history in enumerate(histories):
        if "coefficients" in history.series:
            owner = runs[index] if index < len(runs) else run  # a rival has the first run's model
            shape = chart.shape if owner is run else shapes.shape_of(owner, chart.across, chart.up)
            sent[index] = shapes.for_player(owner, shape)
            moved += shapes.fit_traces(owner, shape, history, index, len(sent) > 1, chart.exact)
    panel["figure"]["data"] += traces.stacked(moved)
    grip = shapes.grip(run, chart.across, outer=window is not None)
    return {"fit": panel, "shapes": sent, "rows": rows, "grip": grip}


def window_of(panel: Spec | None) -> Window:
    return [panel["figure"]["layout"][axis]["range"] for axis in ("xaxis", "yaxis") if panel]


def _suits(span: list[float], values: Floats) -> bool:
    low, high = (np.array([values.min(), values.max()]) - span[0]) / (span[1] - span[0])
    return bool(low > NEAR_THE_EDGE and high < 1 - NEAR_THE_EDGE and high - low > TOO_SMALL)


class FitChart:
    def __init__(
        self, run: BaseRun, asking: bool, exact: bool, case: Mapping[str, Any] | None,
        window: Window | None = None, dragged: bool = False,
    ) -> None:  # fmt: skip
        self.run, self.kind, self.asking = run, kind_of(run), asking
        self.classifies, self.groups = run.problem.loss.classifies, points_of(run.model)
        self.coefficients = run.problem.scaling.coefficients
        self.exact: Floats | None = self.coefficients(run.optimum) if exact else None
        # Where all the drawn rows lie: across, then up.
        self.places = np.concatenate([shapes.places(run, each) for each in self.groups], axis=1)
        self.asked = bool(case) and not asking
        self.case = self._case_in_reach(case) if case and self.asked else None
        self.across, self.up = window if window and dragged else self._spans(window)
        self.shape = shapes.shape_of(run, self.across, self.up)

    def _case_in_reach(self, case: Mapping[str, Any]) -> Case | None:
        """A new case, at the prediction that descent ends with."""
        x, (across, up) = self.run.model.terms.apply(dict(case)), self.places
        predicted = float(self.run.predict(dict(case))[0])
        place = {
            "curve": (x[0, 0] if x.size else across.mean(), predicted),
            "boundary": tuple(x[0, :2]),
            "dots": (0.5 if self.classifies else predicted, predicted),
        }[self.kind]
        near = [
            abs(value - data.mean()) <= CASE_REACH * np.ptp(data)
            for value, data in zip(place, (across, up), strict=True)
        ]
        return Case(float(place[0]), float(place[1]), predicted) if all(near) else None

    def _spans(self, window: Window | None) -> Window:
        if self.kind == "dots" and self.classifies:
            return [-0.5, 1.5], [-0.06, 1.06]
        across, up = self.places
        if self.case:
            across, up = np.append(across, self.case.across), np.append(up, self.case.up)
        if shapes.is_line(self.run) and not self.run.problem.intercept:
            across, up = np.append(across, 0), np.append(up, 0)  # it turns about the origin
        if not self.classifies:
            up = self._with_room(up)
        spans = [figure.padded(each.min(), each.max()) for each in (across, up)]
        if window is None:
            return spans
        for axis, values in enumerate([across] if self.classifies else [across, up]):
            roomy = figure.padded(values.min(), values.max(), ROOM_TO_DRAG)
            spans[axis] = window[axis] if window and _suits(window[axis], values) else roomy
        return spans

    def _with_room(self, y: Floats) -> Floats:
        """The targets, with the other heights that should be in view."""
        run, low, high = self.run, float(y.min()), float(y.max())
        start = predictions(run, basis(run, self.groups[0].x), self.coefficients(run.thetas[0]))
        reach = 1.2 * (high - low)  # any further would squash the data
        heights = [h for h in (0, float(np.median(start))) if low - reach <= h <= high + reach]
        if run.status == "diverged" and not self.asking:  # room to see the line overshoot
            overshoot = min(3.5 * math.sqrt(2 * run.costs[0]), 4 * (high - low))
            heights += [float(y.mean()) - overshoot, float(y.mean()) + overshoot]
        return np.array([low, high, *heights])

    def panel(self, racing: bool) -> Spec:
        run, model = self.run, self.run.model
        held_colour = figure.INK if racing else figure.colour(1)
        names, target = run.problem.rows.names or [shapes.ROW], model.target
        predicted = probability_name(model) if self.classifies else f"predicted {target}"
        across, up, alt = {
            "curve": (names[0], predicted if self.classifies else target, "the fit"),
            "boundary": (names[0], names[min(1, len(names) - 1)], "the boundary between classes"),
            "dots": (f"actual {target}", predicted, "the predictions"),
        }[self.kind]
        xaxis = figure.axis(literal(across), self.across)
        if shapes.is_level(run) and self.across[1] - self.across[0] < 8:
            xaxis["dtick"] = 1
        if self.kind == "dots" and self.classifies:
            xaxis |= {"tickvals": [0, 1], "ticktext": [literal(name) for name in _classes(model)]}
        points = [
            trace
            for held, group in enumerate(self.groups)
            for trace in self._point_traces(
                group, held_colour if held else None, literal(across), literal(up)
            )
        ]
        marks, labels = self._case_marks()
        return figure.panel(
            "Fit",
            self._note("run 1's" if racing else "the"),
            f"{up} against {across}, with {alt} at each step.",
            [*points, *self._exact_traces(), *marks],
            xaxis=xaxis,
            yaxis=figure.axis(literal(up), self.up),
            annotations=labels,
        ) | {"space": figure.space(run, across, up)}

    def _point_traces(
        self, points: Points, held_colour: str | None, across: str, up: str
    ) -> list[Spec]:
        small = self.run.problem.m <= SMALL
        colour = held_colour or figure.POINT
        style: Spec = {"color": colour if small else figure.faded(colour, 60)}
        style |= {"size": 8 if small else 4, "symbol": "diamond" if held_colour else "circle"}
        x, y = shapes.places(self.run, points)
        hover, names = f"{across}: %{{x}}<br>{up}: %{{y}}", points.names
        if self.classifies:
            classes = [
                literal(f"{self.run.model.target}: {each}") for each in _classes(self.run.model)
            ]
            names = [
                f"{name}<br>{classes[int(y)]}" for name, y in zip(names, points.y, strict=True)
            ]
            hover = f"{across}: %{{x}}" if self.kind == "curve" else hover
        if shapes.is_level(self.run):  # the name says which row it is
            hover = "" if self.classifies else f"{up}: %{{y}}"
        if self.kind == "dots":
            if self.exact is None:
                return []
            # Only as many as there are dots that follow quick moves.
            x, y = x[:SMALL], predictions(self.run, basis(self.run, points.x[:SMALL]), self.exact)
            style["symbol"] += "-open"
            if not held_colour:  # descent's dots answer for these
                return [figure.markers(x, y, style, hoverinfo="skip")]
            hover = "" if self.classifies else f"{across}: %{{x}}<br>"
            hover += shapes.prediction_hover(self.run, name="exact fit:")
        if self.kind == "boundary":
            style["symbol"] = [style["symbol"] + ("" if one else "-open") for one in points.y]
        hover = f"%{{text}}{hover and '<br>'}{hover}<extra></extra>"
        return [figure.markers(x, y, style, text=names[: len(x)], hovertemplate=hover)]

    def _exact_traces(self) -> list[Spec]:
        if self.kind == "dots":
            return (
                [] if self.classifies else [figure.line(self.across, self.across, figure.REFERENCE)]
            )
        if self.exact is None:
            return []
        data = self.shape.data(self.run, self.exact)
        trace = figure.line(data["x"], data["y"], figure.REFERENCE, name="exact")
        if self.kind == "boundary":
            del trace["mode"]
            trace |= figure.ZERO_LINE | {"z": figure.packed(data["z"])}
        return [trace]

    def _case_marks(self) -> tuple[list[Spec], list[Spec]]:
        if self.case is None:
            return [], []
        (x, y, predicted), colour = self.case, figure.colour(3)
        dotted = {"color": colour, "width": 1.5, "dash": "dot"}
        square = {"color": colour, "size": 13, "symbol": "square"}
        marks = [
            figure.line([self.across[0], x], [y, y], dotted),
            figure.line([x, x], self.up, dotted),
            figure.markers([x], [y], square, name="new case", hoverinfo="skip"),
        ]
        text = f"new case: {'P = ' if self.classifies else ''}{number(predicted)}"
        height = 0.05 if y > sum(self.up) / 2 else 0.95  # clear of the case's own lines
        return marks, [figure.label(x, height, text, colour, yref="paper")]

    def _note(self, whose: str) -> str:
        run, model = self.run, self.run.model
        best = "best penalised" if run.settings.ridge else run.problem.loss.best
        some = f" for {SMALL} rows" if run.problem.m > SMALL else ""
        shape = "constant" if shapes.is_level(run) else "line" if shapes.is_line(run) else "curve"
        exact = {
            "curve": f"Dashed: {whose} {best} {shape}.",
            "boundary": f"Dashed: {whose} {best} boundary.",
            "dots": f"Rings: {whose} {best} predictions{some}.",
        }[self.kind]
        notes = [exact if self.exact is not None else ""]
        if self.kind == "boundary":
            notes.append(f"Filled points: {_positive(model)}. Shaded: where it is predicted.")
        if self.kind == "dots" and not self.classifies:
            notes.append("Dashed: a perfect fit.")
        if len(self.groups) > 1 and (self.kind != "dots" or self.exact is not None):
            notes.append("Diamonds: held out.")
        if len(self.groups[0].y) < run.problem.m:
            notes.append(f"A sample of {len(self.groups[0].y):,} rows is drawn.")
        if run.stochastic and run.problem.m <= SMALL:
            notes.append("Circled: the rows of the next update.")
        if self.asked and self.case is None:
            notes.append("The new case lies off the chart.")
        return sentences(*notes)
