"""Each coefficient's course towards its least-squares value."""

import numpy as np

from gdcore.charts import figure
from gdcore.charts.figure import Spec, literal
from gdcore.charts.frames import records_shown
from gdcore.run import Run
from gdcore.solver.work import pass_name
from gdcore.wording import listed

MOST_COURSES = 12
_DASHES = ("solid", "dot")


def courses_panel(run: Run) -> Spec:
    """Slopes are shown per standard deviation of their feature, so that they share an axis."""
    trace, problem = run, run.model.rows
    frames = np.unique(np.geomspace(1, records_shown(run), 250).round().astype(int)) - 1
    slopes = run.problem.scaling.coefficients(np.vstack([trace.thetas[frames], run.optimum]))[:, 1:]
    effects, passes = slopes * problem.deviations[:-1], trace.passes[frames]
    furthest = np.argsort(-abs(effects[-2] - effects[-1]))[:MOST_COURSES]
    traces = []
    for place, term in enumerate(np.sort(furthest)):
        name, colour = literal(problem.names[term]), figure.colour(place)
        style = {"color": colour, "width": 2.5, "dash": _DASHES[place // 6]}
        common = {"name": name, "legendgroup": str(term)}
        traces += [
            figure.line(passes, effects[:-1, term], style, **common)
            | {"hoverinfo": "all", "hovertemplate": f"{name}: %{{y:.4~g}}<extra></extra>"},
            figure.markers(
                [1.03 * passes[-1]],
                effects[-1:, term],
                {"color": colour, "symbol": "triangle-left" + "-open" * (place >= 6), "size": 12},
                hovertemplate=f"{name}, least squares: %{{y:.4~g}}<extra></extra>",
                showlegend=False,
                **common,
            ),
        ]
    some = f" These are the {MOST_COURSES} furthest from it." * (len(problem.names) > MOST_COURSES)
    return figure.panel(
        "Each coefficient's course",
        f"A triangle marks least squares' value.{some}",
        f"Furthest from least squares: {listed([problem.names[j] for j in furthest[:3]])}.",
        traces,
        xaxis=figure.axis(pass_name(run.problem, run.settings)),
        yaxis=figure.axis("coefficient × feature's sd"),
        showlegend=True,
    )
