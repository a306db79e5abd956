"""The Fit chart: the points and the exact fit. The player adds what moves.

For that it gets a *shape*: places on the chart, each with a row of `basis` which, weighted by a
frame's coefficients, gives the prediction there.
"""

import math
from collections.abc import Mapping, Sequence
from typing import Any, Literal

import numpy as np

from gdcore.arrays import Floats
from gdcore.charts import figure
from gdcore.charts.figure import Spec, literal, packed, sentences
from gdcore.charts.points import SMALL, Points, points_of
from gdcore.data.model import Model
from gdcore.run import Run
from gdcore.wording import number

Kind = Literal["curve", "boundary", "dots"]

CURVE_PLACES = 161
MOST_GRID_VALUES = 24_000  # places × coefficients, for a curved boundary
LINK_REACH = 12  # beyond this, a probability is within a hundredth of a pixel of 0 or 1
GRIPS = (0.85, 0.15)  # where along the chart the line has its handles


def kind_of(run: Run) -> Kind:
    """A curve over one column, the boundary between classes over two, or a dot for each row."""
    columns = len(run.model.terms.names) - len(run.model.terms.products)
    if columns == 1:
        return "curve"
    return "boundary" if columns == 2 and run.problem.logistic else "dots"


def shares_chart(run: Run, other: Run) -> bool:
    """Curves over the same columns can share the chart. Clouds of dots would hide each other."""
    alike = (other.model.features, kind_of(other)) == (run.model.features, kind_of(run))
    alike = alike and other.problem.logistic == run.problem.logistic
    return other is run or (alike and kind_of(run) != "dots")


def probability_name(model: Model) -> str:
    return f"P({_positive(model)})"


def _classes(model: Model) -> tuple[Any, ...]:
    assert model.classes is not None, "only a logistic model is asked"
    return model.classes


def _positive(model: Model) -> str:
    return f"{model.target} = {_classes(model)[1]}"


def drawing(
    runs: Sequence[Run], asking: bool, answers: bool, case: Mapping[str, Any] | None
) -> Spec:
    """The scene's parts for the Fit chart."""
    run = runs[0]
    chart = FitChart(run, asking, answers and run.problem.has_optimum, case)
    panel = chart.panel()
    if not all(shares_chart(run, other) for other in runs):
        only = "run 1" if chart.kind == "dots" else "runs on these features"
        panel["note"] = sentences(panel["note"], f"Drawn for {only} only.")
    return {
        "fit": panel,
        "shapes": [chart.shape(each) if shares_chart(run, each) else None for each in runs],
        "rows": chart.rows() if run.problem.m <= SMALL else None,
        "grip": chart.grip(),
    }


def _basis(run: Run, x: Floats) -> Floats:
    return np.column_stack([np.ones(len(x)), x]) if run.problem.intercept else x


def _basis_at(run: Run, columns: Floats) -> Floats:
    """For places that are given by the values of their one or two columns."""
    products = [columns[:, factors].prod(axis=1) for factors in run.model.terms.products]
    return _basis(run, np.column_stack([columns, *products]))


def _is_straight(run: Run) -> bool:
    return not run.model.terms.products


class FitChart:
    def __init__(self, run: Run, asking: bool, exact: bool, case: Mapping[str, Any] | None) -> None:
        self.run, self.kind, self.asking = run, kind_of(run), asking
        self.logistic, self.groups = run.problem.logistic, points_of(run.model)
        self.coefficients = run.problem.scaling.coefficients
        self.exact: Floats | None = self.coefficients(run.optimum) if exact else None
        self.case: Floats | None = None
        if case and not asking:
            self.case = run.model.terms.apply({name: [value] for name, value in case.items()})
        self.across, self.up = self._spans()

    def predictions(self, basis: Floats, coefficients: Floats) -> Floats:
        with np.errstate(all="ignore"):
            predicted: Floats = self.run.problem.loss.link(basis @ coefficients)
        return np.nan_to_num(predicted, posinf=1e300, neginf=-1e300)

    def places(self, points: Points) -> tuple[Floats, Floats]:
        """Where rows lie on the chart. Dots of one class are spread out, so that each shows."""
        if self.kind == "curve":
            return points.x[:, 0], points.y
        if self.kind == "boundary":
            return points.x[:, 0], points.x[:, 1]
        spread = np.arange(len(points.y)) * 0.618034 % 1 * 0.6 - 0.3
        return points.y + spread if self.logistic else points.y, points.y

    def _spans(self) -> tuple[list[float], list[float]]:
        across, up = np.concatenate([self.places(points) for points in self.groups], axis=1)
        if self.kind == "dots" and self.logistic:
            return [-0.5, 1.5], [-0.06, 1.06]
        if self.case is not None and self.kind != "dots":
            across = np.append(across, self.case[0, 0])
        if self.kind == "curve" and not self.run.problem.intercept and not self.logistic:
            across, up = np.append(across, 0), np.append(up, 0)  # the line turns about the origin
        if self.kind == "boundary":
            up = up if self.case is None else np.append(up, self.case[0, 1])
        elif not self.logistic:
            up = self._with_room(up)
        return figure.padded(across.min(), across.max()), figure.padded(up.min(), up.max())

    def _with_room(self, y: Floats) -> Floats:
        """The targets, with the other heights that should be in view."""
        run, low, high = self.run, float(y.min()), float(y.max())
        start = self.predictions(_basis(run, self.groups[0].x), self.coefficients(run.thetas[0]))
        reach = 1.2 * (high - low)  # any further would squash the data
        heights = [h for h in (0, float(np.median(start))) if low - reach <= h <= high + reach]
        if run.status == "diverged" and not self.asking:  # room to see the line overshoot
            overshoot = min(3.5 * math.sqrt(2 * run.costs[0]), 4 * (high - low))
            heights += [float(y.mean()) - overshoot, float(y.mean()) + overshoot]
        if self.case is not None and run.status != "diverged":
            heights.append(self._case_prediction())
        return np.array([low, high, *heights])

    def _case_prediction(self) -> float:
        assert self.case is not None
        final = self.coefficients(self.run.thetas[-1])
        return float(self.predictions(_basis(self.run, self.case), final)[0])

    def shape(self, run: Run) -> Spec:
        """What the player needs to draw any frame of `run`."""
        shape: Spec = {"kind": self.kind, "link": None}
        if self.logistic:
            table = run.problem.loss.link(np.linspace(-LINK_REACH, LINK_REACH, 241))
            shape["link"] = {"reach": LINK_REACH, "table": figure.compact(table)}
        if self.kind == "dots":
            across, basis = self.places(self.groups[0])[0], _basis(run, self.groups[0].x)
        elif self.kind == "curve":
            across, basis = self._curve(run)
        else:
            across, up, basis = self._grid(run)
            shape["up"] = packed(up)
        return shape | {"across": packed(across), "basis": packed(basis)}

    def _curve(self, run: Run) -> tuple[Floats, Floats]:
        line = _is_straight(run) and not self.logistic
        across = np.linspace(self.across[0], self.across[1], 2 if line else CURVE_PLACES)
        return across, _basis_at(run, across[:, None])

    def _grid(self, run: Run) -> tuple[Floats, Floats, Floats]:
        side = 2 if _is_straight(run) else min(41, math.isqrt(MOST_GRID_VALUES // run.problem.n))
        across, up = (np.linspace(low, high, side) for low, high in (self.across, self.up))
        columns = np.column_stack([np.tile(across, side), np.repeat(up, side)])
        return across, up, _basis_at(run, columns)

    def rows(self) -> Spec:
        """For drawing residuals, and for circling the rows of a step."""
        across, up = self.places(self.groups[0])
        basis = _basis(self.run, self.groups[0].x)
        places = {"across": packed(across), "up": packed(up), "basis": packed(basis)}
        return places | {"residuals": self.kind != "boundary"}

    def grip(self) -> Spec | None:
        """Where a straight line can be held, and how θ follows from its heights there."""
        run = self.run
        if self.kind != "curve" or self.logistic or not _is_straight(run):
            return None
        low, high = self.across
        places = low + (high - low) * np.array(GRIPS)
        if not run.problem.intercept:
            places = places[[np.argmax(abs(places))]]
        heights_from_theta = _basis(run, places[:, None]) @ self.coefficients(np.eye(len(places))).T
        # Far from 0, an intercept and a slope nearly cancel, and so need more digits.
        digits = 4 + round(math.log10(max(abs(low), abs(high)) / (high - low)))
        to_theta = np.linalg.inv(heights_from_theta).ravel().tolist()
        return {"places": places.tolist(), "toTheta": to_theta, "digits": digits}

    def panel(self) -> Spec:
        run, model = self.run, self.run.model
        names, target = run.problem.rows.names, model.target
        predicted = probability_name(model) if self.logistic else f"predicted {target}"
        across, up, alt = {
            "curve": (names[0], predicted if self.logistic else target, "the fit"),
            "boundary": (names[0], names[min(1, len(names) - 1)], "the boundary between classes"),
            "dots": (f"actual {target}", predicted, "the predictions"),
        }[self.kind]
        xaxis = figure.axis(literal(across), self.across)
        if self.kind == "dots" and self.logistic:
            xaxis |= {"tickvals": [0, 1], "ticktext": [literal(name) for name in _classes(model)]}
        traces = [
            trace
            for held, points in enumerate(self.groups)
            for trace in self._point_traces(points, bool(held), literal(across), literal(up))
        ]
        marks, labels = self._case_marks()
        return figure.panel(
            "Fit",
            self._note(),
            f"{up} against {across}, with {alt} at each step.",
            [*traces, *self._exact_traces(), *marks],
            xaxis=xaxis,
            yaxis=figure.axis(literal(up), self.up),
            annotations=labels,
        ) | {"space": ascii((across, up))}

    def _point_traces(self, points: Points, held: bool, across: str, up: str) -> list[Spec]:
        small = self.run.problem.m <= SMALL
        style: Spec = {"color": figure.POINT, "size": 8 if small else 4}
        style |= {"opacity": 1 if small else 0.6, "symbol": "circle"}
        if held:
            style |= {"color": figure.colour(1), "symbol": "diamond"}
        x, y = self.places(points)
        hover = f"{across}: %{{x}}<br>{up}: %{{y}}"
        if self.kind == "dots":
            if self.exact is None:
                return []
            y = self.predictions(_basis(self.run, points.x), self.exact)
            style["symbol"] += "-open"
            hover = (
                "exact fit: %{y:.4~g}"
                if self.logistic
                else f"{across}: %{{x}}<br>exact fit: %{{y:.4~g}}"
            )
        if self.kind == "boundary":
            style["symbol"] = [style["symbol"] + ("" if one else "-open") for one in points.y]
        names = {"text": points.names} if points.names else {}
        hover = f"%{{text}}<br>{hover}" if names else hover
        return [figure.markers(x, y, style, hovertemplate=f"{hover}<extra></extra>", **names)]

    def _exact_traces(self) -> list[Spec]:
        if self.kind == "dots":
            return (
                [] if self.logistic else [figure.line(self.across, self.across, figure.REFERENCE)]
            )
        if self.exact is None:
            return []
        if self.kind == "curve":
            across, basis = self._curve(self.run)
            return [figure.line(across, self.predictions(basis, self.exact), figure.REFERENCE)]
        across, up, basis = self._grid(self.run)
        return [figure.zero_line(across, up, basis @ self.exact, figure.REFERENCE)]

    def _case_marks(self) -> tuple[list[Spec], list[Spec]]:
        """A new case, at the prediction that descent ends with."""
        if self.case is None:
            return [], []
        predicted = self._case_prediction()
        x, y = float(self.case[0, 0]), predicted
        if self.kind == "boundary":
            y = float(self.case[0, 1])
        elif self.kind == "dots":
            x = 0.5 if self.logistic else min(max(predicted, self.across[0]), self.across[1])
        colour = figure.colour(3)
        guides = [
            figure.line([self.across[0], x], [y, y], {"color": colour, "width": 1.5, "dash": "dot"})
        ]
        guides.append(figure.line([x, x], self.up, guides[0]["line"]))
        mark = figure.markers([x], [y], {"color": colour, "size": 13, "symbol": "square"})
        text = f"new case: {'P = ' if self.logistic else ''}{number(predicted)}"
        return [*guides, mark], [figure.label(x, 0.95, text, colour, yref="paper")]

    def _note(self) -> str:
        run, model = self.run, self.run.model
        best = "maximum-likelihood" if self.logistic else "least-squares"
        best = "best penalised" if run.settings.ridge else best
        exact = {
            "curve": f"Dashed: the {best} {'line' if self.grip() else 'curve'}.",
            "boundary": f"Dashed: the {best} boundary.",
            "dots": f"Rings: the {best} predictions.",
        }[self.kind]
        notes = [exact if self.exact is not None else ""]
        if self.kind == "boundary":
            notes.append(f"Filled points: {_positive(model)}. Shaded: predicted so.")
        if self.kind == "dots" and not self.logistic:
            notes.append("Dashed: a perfect fit.")
        if len(self.groups) > 1 and (self.kind != "dots" or self.exact is not None):
            notes.append("Diamonds: held out.")
        if len(self.groups[0].y) < run.problem.m:
            notes.append(f"A sample of {len(self.groups[0].y):,} rows is drawn.")
        if run.stochastic and run.problem.m <= SMALL:
            notes.append("Circled: the rows of the next update.")
        return sentences(*notes)
