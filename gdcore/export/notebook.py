"""A run in a notebook: the page's charts as one Plotly figure, or the player itself."""

import base64
import re
import textwrap
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np
import plotly.graph_objects as go

from gdcore.charts import figure
from gdcore.charts.figure import COLOURS, LONGEST_NAME, Spec, literal
from gdcore.charts.scene import scene_of
from gdcore.errors import InputError
from gdcore.export.document import document
from gdcore.function_run import AnyRun
from gdcore.markup import Html, html
from gdcore.solver.setting import Whole

GAP = 0.095  # of the figure's width, between two charts

# The frame takes its height from the player, so the player must not take its own from the frame.
_FRAMED = """
body { margin: 0; padding: 4px; }
.gd-player:not([data-width="phone"]) .gd-frame { height: 19em; }
.gd-player.gd-enlarged .gd-frame { height: 30em; }
.gd.gd-player[data-width="phone"] .gd-frame { height: 17em; }
.gd-player { font-size: 14px !important; }
"""


@dataclass(frozen=True)
class Player:
    """The player as a cell's output: in an iframe, apart from the notebook's keys and styles."""

    page: str = field(repr=False)

    def __repr__(self) -> str:
        return "<gdcore player: it shows in a notebook, as a cell's result or by display()>"

    def _repr_html_(self) -> str:
        style = "width: 100%; height: 540px; border: 0"
        return html(
            t'<div><iframe title="Gradient descent" style="{style}" srcdoc="{self.page}">'
            t"</iframe><p>To see the player, run this cell again or trust the notebook.</p></div>"
        )


def play(run: AnyRun, axes: Sequence[int], log_cost: bool) -> Player:
    scene = _scene(run, axes, log_cost) | {"method": run.method}  # no sliders show α or the rest
    return Player(document(run.title, _FRAMED, Html(), "openInFrame", scene))


def plot(run: AnyRun, axes: Sequence[int], log_cost: bool) -> go.Figure:
    """Returns the page's charts as they stand when playback has ended."""
    scene = _scene(run, axes, log_cost, filled=True)
    names = ("fit", "excess" if log_cost else "cost", "landscape")
    panels = [scene[name] for name in names if scene[name]]
    stride = (1 + GAP) / len(panels)
    data: list[Spec] = []
    layout = _layout(run)
    for place, (panel, suffix) in enumerate(zip(panels, ("", "2", "3"), strict=False)):
        domain = round(place * stride, 3), round((place + 1) * stride - GAP, 3)
        x, y, own = f"x{suffix}", f"y{suffix}", panel["figure"]["layout"]
        data += [trace | {"xaxis": x, "yaxis": y} for trace in _static_traces(panel["figure"])]
        across, up = own["xaxis"] | {"anchor": y, "domain": domain}, own["yaxis"] | {"anchor": x}
        layout[f"xaxis{suffix}"] = across
        layout[f"yaxis{suffix}"] = up | {"scaleanchor": x} if "scaleanchor" in up else up
        layout["annotations"] += _annotations(panel, domain[0])
        for label in own.get("annotations", []):
            layout["annotations"].append({"xref": x, "yref": y} | label)
    return go.Figure(_for_plotly(data), _for_plotly(layout))


def _static_traces(chart: Spec) -> Iterator[Spec]:
    """Yields the traces that a still figure shows, without the player's `meta`."""
    for trace in chart["data"]:
        meta = trace.get("meta", {})
        if meta.get("part") != "closer" and len(trace["x"]):
            lowest, layout = meta.get("lowest", {}), chart["layout"]
            logs = [axis for axis in lowest if layout[f"{axis}axis"]["type"] == "log"]
            yield trace | {a: np.maximum(trace[a], lowest[a]) for a in logs} | {"meta": None}


def _scene(run: AnyRun, axes: Sequence[int], log_cost: bool, filled: bool = False) -> Spec:
    last = max(1, run.problem.n - 1)
    pair = tuple(Whole(0, last)("Each of axes", j) for j in axes) if np.iterable(axes) else ()
    if len(pair) != 2 or pair[0] == pair[1]:
        raise InputError("axes must be two different places in θ, such as (0, 1).")
    return scene_of([run], pair, bool(log_cost), filled=filled)


def _for_plotly(part: Any) -> Any:
    """Returns the spec with its arrays unpacked, and its CSS variables as the light colours."""
    if isinstance(part, dict) and "bdata" in part:
        values = np.frombuffer(base64.b64decode(part["bdata"]), f"<{part['dtype']}")
        shape = [int(size) for size in part.get("shape", "-1").split(",")]
        return values.astype(float).reshape(shape)
    if isinstance(part, dict):  # `text` holds users' names, whatever they look like
        return {key: each if key == "text" else _for_plotly(each) for key, each in part.items()}
    if isinstance(part, list):
        return [_for_plotly(each) for each in part]
    variable = isinstance(part, str) and re.fullmatch(r"var\(--gd-(.+)\)", part)
    return COLOURS[variable[1]][0] if variable and variable[1] in COLOURS else part


def _layout(run: AnyRun) -> Spec:
    title = {"text": literal(run.title), "subtitle": {"text": _wrapped(run.method, 200)}}
    return {
        "template": "none",
        "title": title | {"x": 0, "xref": "paper", "font": {"size": 16}},
        "height": 520,
        "margin": {"l": 60, "r": 20, "t": 100, "b": 125},
        "font": {"color": figure.INK, "size": 12},
        "paper_bgcolor": figure.PAPER,
        "plot_bgcolor": figure.PAPER,
        "showlegend": False,
        "annotations": [],
    }


def _wrapped(text: str, width: int) -> str:
    lines = textwrap.wrap(text, width)
    pieces = (textwrap.wrap(line, LONGEST_NAME) for line in lines)  # `literal` cuts longer ones
    return "<br>".join(" ".join(map(literal, line)) for line in pieces)


def _annotations(panel: Spec, left: float) -> list[Spec]:
    """Returns a chart's heading, and the note under it."""
    place = {"xref": "paper", "yref": "paper", "x": left, "xanchor": "left", "showarrow": False}
    heading = {"text": f"<b>{panel['title']}</b>", "y": 1, "yanchor": "bottom"}
    note = {"text": _wrapped(panel["note"], 42), "y": 0, "yanchor": "top", "yshift": -48}
    muted = {"align": "left", "font": {"color": figure.MUTED, "size": 11}}
    return [place | heading, place | note | muted] if panel["note"] else [place | heading]
