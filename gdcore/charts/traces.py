"""The traces that move, as they stand when playback has ended.

Each one's `meta` names its run and its *part*, which tells web/traces.js how to fill it in for any
other frame. What the player fills in is a NumPy array here, and is not sent.
"""

from collections.abc import Iterable

import numpy as np

from gdcore.charts import figure
from gdcore.charts.figure import Spec
from gdcore.charts.history import History

NOTHING = {"x": np.empty(0), "y": np.empty(0)}


def moving(name: str, meta: Spec, **attributes: object) -> Spec:
    plain = {"type": "scatter", "mode": "lines"} if "z" not in attributes else {}
    silent = {} if "hovertemplate" in attributes else {"hoverinfo": "skip"}
    return {"name": name, "meta": meta} | plain | silent | attributes


def faint(line: Spec) -> Spec:
    """A line's style for the part that is still to come."""
    return line | {"color": figure.faded(line["color"], 30), "width": 2}


def hover(history: History, place: int | None, cost: str = "J = %{customdata[1]:,.5~g}") -> str:
    """The step, J and θ. `place` is the run's number, in a race."""
    step = f"{f'run {place}, ' if place else ''}{history.step_name} %{{customdata[0]:,d}}"
    return f"{step}<br>{cost}{history.theta_hover}<extra></extra>"


def trail(name: str, meta: Spec, history: History, line: Spec, dot: Spec, said: str) -> list[Spec]:
    """A curve: all of it faintly, and firmly as far as a `dot`, which is a trace's attributes.

    `meta` names the series `x` and `y`. Its `lowest` stand for 0 where an axis is logarithmic.
    """
    x, y = history.series[meta["x"]], history.series[meta["y"]]
    return [
        moving(
            f"{name} ahead", meta | {"part": "ghost"}, **NOTHING, line=faint(line),
            hovertemplate=said,
        ),
        moving(
            name, meta | {"part": "trail"}, x=x, y=y, customdata=history.hovered, line=line,
            hovertemplate=said,
        ),
        # Unclipped, Plotly hides it when off the chart. A browser would put it in the corner.
        moving(
            f"{name} now", meta | {"part": "marker"}, x=x[-1:], y=y[-1:], cliponaxis=False, **dot,
            customdata=history.hovered[-1:], hovertemplate=said,
        ),
    ]  # fmt: skip


def run_trail(name: str, meta: Spec, history: History, racing: bool, **words: str) -> list[Spec]:
    """A trail in its run's colour. In a race, the dot bears the run's number."""
    colour, place = figure.colour(meta["run"]), meta["run"] + 1 if racing else None
    marker = {"color": colour, "size": 18 if racing else 14}
    dot: Spec = {
        "mode": "markers",
        "marker": marker | {"line": {"color": figure.PAPER, "width": 1}},
    }
    if racing:
        font = {"color": figure.PAPER, "size": 12, "weight": 700}
        dot |= {"mode": "markers+text", "text": str(place), "textfont": font}
    line = {"color": colour, "width": 2 if racing else 2.5}
    return trail(name, meta, history, line, dot, hover(history, place, **words))


def stacked(traces: Iterable[Spec]) -> list[Spec]:
    """The traces in drawing order: what is to come, curves, dots. Run 1 tops each layer."""
    layers = {"ghost": -1, "goal": -1, "marker": 1}
    return sorted(traces, key=lambda t: (layers.get(t["meta"]["part"], 0), -t["meta"]["run"]))


def unfilled(panel: Spec) -> Spec:
    """A panel without what the player fills in."""
    data = [
        {key: value for key, value in trace.items() if not isinstance(value, np.ndarray)}
        for trace in panel["figure"]["data"]
    ]
    return panel | {"figure": panel["figure"] | {"data": data}}
