"""A run in a notebook: the player's scene as a Plotly figure, or the player itself."""

import base64
import re
import textwrap
from collections.abc import Sequence
from dataclasses import dataclass, field
from html import escape
from typing import Any

import numpy as np
import plotly.graph_objects as go

from gdcore.arrays import Floats
from gdcore.charts import figure
from gdcore.charts.document import document
from gdcore.charts.figure import COLOURS, LONGEST_NAME, Spec, literal
from gdcore.charts.scene import scene_of
from gdcore.errors import InputError
from gdcore.run import Run
from gdcore.solver.settings import whole

DESCENT = {"color": figure.colour(0), "width": 2.5}
FAINT = {"color": figure.colour(0), "width": 1}
ACCENT = {"color": figure.colour(1), "width": 2}
DOMAINS = ((0, 0.27), (0.365, 0.635), (0.73, 1))  # of the figure's width, for each chart
FURTHEST = 1e30  # a browser puts a marker that lies much further in the chart's corner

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
    """Shows in a frame, so that its keys and styles and the notebook's never meet."""

    page: str = field(repr=False)

    def __repr__(self) -> str:
        return "<gdcore player: it shows in a notebook, as a cell's result or by display()>"

    def _repr_html_(self) -> str:
        style = "width: 100%; height: 540px; border: 0"
        return (
            f'<div><iframe title="Gradient descent" style="{style}" srcdoc="{escape(self.page)}">'
            "</iframe><p>To see the player, run this cell again or trust the notebook.</p></div>"
        )


def play(run: Run, axes: Sequence[int], log_cost: bool) -> Player:
    scene = _scene(run, axes, log_cost) | {"method": run.method}  # no sliders show α or the rest
    return Player(document(run.model.formula, _FRAMED, "", "openInFrame", scene))


def plot(run: Run, axes: Sequence[int], log_cost: bool) -> go.Figure:
    """The page's three charts as they stand when playback has ended."""
    scene = _for_plotly(_scene(run, axes, log_cost))
    charts = [
        (scene["fit"], _fit_traces(run, scene)),
        (scene["excess" if log_cost else "cost"], _cost_traces(scene, log_cost)),
        (scene["landscape"], _path_traces(scene)),
    ]
    data: list[Spec] = []
    layout = _layout(run)
    for (panel, moving), suffix, domain in zip(charts, ("", "2", "3"), DOMAINS, strict=True):
        x, y, own = f"x{suffix}", f"y{suffix}", panel["figure"]["layout"]
        data += [trace | {"xaxis": x, "yaxis": y} for trace in [*panel["figure"]["data"], *moving]]
        across = own["xaxis"] | {"anchor": y, "domain": domain, "fixedrange": False}
        up = own["yaxis"] | {"anchor": x, "fixedrange": False}
        layout[f"xaxis{suffix}"] = across
        layout[f"yaxis{suffix}"] = up | {"scaleanchor": x} if "scaleanchor" in up else up
        layout["annotations"] += _words(panel, domain[0])
        for label in own.get("annotations", []):
            layout["annotations"].append({"xref": x, "yref": y} | label)
    return go.Figure(_for_plotly(data), _for_plotly(layout))


def _scene(run: Run, axes: Sequence[int], log_cost: bool) -> Spec:
    last = max(1, run.problem.n - 1)
    pair = tuple(whole("Each of axes", j, 0, last) for j in axes) if np.iterable(axes) else ()
    if len(pair) != 2 or pair[0] == pair[1]:
        raise InputError("axes must be two different places in θ, such as (0, 1).")
    return scene_of([run], pair, bool(log_cost))


def _for_plotly(part: Any) -> Any:
    """With arrays in place of packed ones, and the light theme's colours for the variables."""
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


def _layout(run: Run) -> Spec:
    title = {"text": literal(run.model.formula), "subtitle": {"text": _lines(run.method, 200)}}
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


def _lines(text: str, width: int) -> str:
    lines = textwrap.wrap(text, width)
    pieces = (textwrap.wrap(line, LONGEST_NAME) for line in lines)  # `literal` cuts longer ones
    return "<br>".join(" ".join(map(literal, line)) for line in pieces)


def _words(panel: Spec, left: float) -> list[Spec]:
    """A chart's heading, and the note under it."""
    place = {"xref": "paper", "yref": "paper", "x": left, "xanchor": "left", "showarrow": False}
    heading = {"text": f"<b>{panel['title']}</b>", "y": 1, "yanchor": "bottom"}
    note = {"text": _lines(panel["note"], 42), "y": 0, "yanchor": "top", "yshift": -48}
    muted = {"align": "left", "font": {"color": figure.MUTED, "size": 11}}
    return [place | heading, place | note | muted] if panel["note"] else [place | heading]


def _trace(name: str, x: Floats, y: Floats, mode: str = "lines", **style: Any) -> Spec:
    return {"type": "scatter", "name": name, "x": x, "y": y, "mode": mode, **style}


def _trail(name: str, x: Floats, y: Floats, line: Spec) -> Spec:
    """A curve with a marker at its end."""
    sizes = np.append(np.zeros(len(x) - 1), 11)
    marker = {"size": sizes, "color": line["color"], "opacity": 1, "line": {"width": 0}}
    return _trace(name, x, y, "lines+markers", line=line, marker=marker)


def _fit_traces(run: Run, scene: Spec) -> list[Spec]:
    shape, rows = scene["shapes"][0], scene["rows"]
    frames = scene["run0"]["coefficients"].reshape(-1, run.problem.n)

    def predicted(basis: Floats, coefficients: Floats = frames[-1]) -> Floats:
        with np.errstate(all="ignore"):
            heights: Floats = run.problem.loss.link(basis @ coefficients)
        return heights

    across, heights = shape["across"], predicted(shape["basis"])
    if shape["kind"] == "boundary":
        traces = [_boundary(across, shape["up"], shape["basis"] @ frames[-1])]
    elif shape["kind"] == "dots":
        dots = {"color": figure.colour(0), "size": 7 if rows else 3}
        traces = [_trace("descent", across, heights, "markers", marker=dots)]
    else:
        traces = [_trace("descent", across, heights, line=DESCENT)]
        for earlier in frames[:-1][:20] if scene["run0"]["diverged"] else ():
            overshoot = predicted(shape["basis"], earlier)
            traces.append(_trace("earlier step", across, overshoot, line=FAINT, opacity=0.4))
    if rows and rows["residuals"]:
        gaps = np.full(len(rows["up"]), np.nan)
        x = np.column_stack([rows["across"], rows["across"], gaps]).ravel()
        y = np.column_stack([rows["up"], predicted(rows["basis"]), gaps]).ravel()
        traces.append(_trace("residuals", x, y, line=FAINT, opacity=0.5, hoverinfo="skip"))
    if "batches" in scene["run0"]:
        batch = scene["run0"]["batches"].reshape(len(frames), -1)[-1]
        used = batch[batch >= 0].astype(int)
        up = predicted(rows["basis"]) if shape["kind"] == "dots" else rows["up"]
        ring = {"color": figure.colour(1), "size": 17, "symbol": "circle-open"}
        traces.append(_trace("next update", rows["across"][used], up[used], "markers", marker=ring))
    return traces


def _boundary(across: Floats, up: Floats, values: Floats) -> Spec:
    shaded = {"type": "constraint", "operation": "<", "value": 0}  # Plotly shades the other side
    return figure.zero_line(across, up, values, DESCENT) | {
        "name": "descent",
        "contours": shaded,
        "fillcolor": "rgba(0, 104, 176, 0.1)",
    }


def _cost_traces(scene: Spec, log_cost: bool) -> list[Spec]:
    told = scene["run0"]
    passes = told["steps"] / told["stepsPerPass"]
    if log_cost:
        above = np.maximum(told["excess"], scene["excessFloor"])
        return [_trail("J − least cost", passes, above, DESCENT)]
    held_out = [_trail("held out", passes, told["heldOut"], ACCENT)] if "heldOut" in told else []
    return [*held_out, _trail("J", passes, told["excess"] + told["leastCost"], DESCENT)]


def _path_traces(scene: Spec) -> list[Spec]:
    told = scene["run0"]
    path = _trail("path", told["across"], told["up"], DESCENT)
    path["marker"]["size"][:-1][:30] = 5  # the first steps, each of which can be told apart
    path["marker"]["size"][np.hypot(told["across"], told["up"]) > FURTHEST] = 0
    if "slopes" not in told:
        return [path]
    low, high = scene["landscape"]["figure"]["layout"]["xaxis"]["range"]
    reach = 0.22 * (high - low) * np.array([-1, 1])
    x, y = told["across"][-1] + reach, told["up"][-1] + reach * told["slopes"][-1]
    return [_trace("slope", x, y, line=ACCENT), path]
