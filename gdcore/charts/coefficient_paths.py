"""Each coefficient's path towards its exact value."""

import numpy as np

from gdcore.charts import figure
from gdcore.charts.figure import Spec, literal
from gdcore.charts.frames import records_shown
from gdcore.run import BaseRun
from gdcore.wording import listed

MOST_PATHS = 12


def coefficient_paths_panel(run: BaseRun, answers: bool = True) -> Spec:
    """The slopes at each step, per standard deviation of their feature, so as to share an axis."""
    problem, names = run.problem, run.problem.rows.names or run.terms
    exact = answers and problem.has_optimum
    frames = np.unique(np.geomspace(1, records_shown(run), 250).round().astype(int)) - 1
    thetas = np.vstack([run.thetas[frames], run.optimum if exact else run.thetas[0]])
    effects, passes, title = problem.scaling.coefficients(thetas), run.passes[frames], "coefficient"
    if problem.rows.names:  # or else the intercept is all there is
        effects = effects[:, problem.first_slope :] * problem.rows.deviations[:-1]
        title += " × feature's sd"
    furthest = np.argsort(-abs(effects[-2] - effects[-1]))[:MOST_PATHS]
    end = float(passes[-1]) or 1.0

    traces, step = [], f"{run.pass_name} %{{x:,.7~g}}"
    for place, term in enumerate(np.sort(furthest)):
        name, colour = literal(names[term]), figure.colour(place)
        dash, symbol = ("solid", "triangle-left") if place < 6 else ("dot", "triangle-left-open")
        style = {"color": colour, "width": 2.5, "dash": dash}
        hover = f"{name}: %{{y:,.5~g}}<extra></extra>"
        group = {"legendgroup": str(term)}
        path = figure.line(passes, effects[:-1, term], style, name=name, showlegend=True, **group)
        traces.append(path | {"hoverinfo": "all", "hovertemplate": f"{step}<br>{hover}"})
        if exact:
            mark = {"color": colour, "symbol": symbol, "size": 12}
            more = {"hovertemplate": f"exact {hover}", "showlegend": False, **group}
            traces.append(figure.markers([1.03 * end], effects[-1:, term], mark, **more))

    goal = "from the exact fit" if exact else "from the start"
    notes = ["A triangle marks the exact value."] if exact else []
    if len(names) > MOST_PATHS:
        notes.append(f"These are the {MOST_PATHS} furthest {goal}.")
    drawn = effects[:, furthest]
    return figure.panel(
        "Each coefficient's course",
        figure.sentences(*notes),
        f"Furthest {goal}: {listed([names[term] for term in furthest[:3]])}.",
        traces,
        xaxis=figure.axis(run.pass_name, [-0.02 * end, 1.06 * end]),
        yaxis=figure.axis(title, figure.padded(drawn.min(), drawn.max())),
        showlegend=True,
        legend={"orientation": "h", "x": 0, "y": 1, "yanchor": "bottom"},
    ) | {"space": figure.space(run, run.terms)}
