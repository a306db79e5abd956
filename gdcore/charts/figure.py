"""What all the charts share.

Figures are plain dictionaries in Plotly's schema, which are far quicker to build than its objects.
web/figure.js draws them. Colours are CSS variables, so that the browser can follow its theme.
"""

import base64
import html
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from gdcore.arrays import Floats

Spec = dict[str, Any]

# Light, then dark. The runs' colours are Okabe and Ito's, darkened where white would wash them out.
COLOURS = {
    "ink": ("#1b2430", "#e8ecf1"),
    "muted": ("#566170", "#a3aebb"),
    "grid": ("#e6e9ee", "#272e38"),
    "paper": ("#ffffff", "#10151c"),
    "point": ("#4d5866", "#b4becb"),
    "contour": ("#a3aebc", "#566372"),
    "warn": ("#b3401a", "#ff9d70"),
    "run0": ("#0068b0", "#56b4e9"),
    "run1": ("#d55e00", "#f5923e"),
    "run2": ("#008762", "#2fc79c"),
    "run3": ("#b8508a", "#e392c0"),
    "run4": ("#947600", "#f0e442"),
    "run5": ("#1b2430", "#e8ecf1"),
    "good": ("#0b5e3c", "#8fe3b8"),
    "good-paper": ("#e9f6ef", "#13301f"),
    "calm": ("#124a75", "#a9d6f5"),
    "calm-paper": ("#e9f2fa", "#14293d"),
    "warning": ("#6b4a00", "#f5dd8c"),
    "warning-paper": ("#fdf6dd", "#332d12"),
    "bad": ("#a02a17", "#ffb3a3"),
    "bad-paper": ("#fdecea", "#3a1b1b"),
}
INK, MUTED, GRID, PAPER, POINT, CONTOUR, WARN = (
    f"var(--gd-{name})" for name in ("ink", "muted", "grid", "paper", "point", "contour", "warn")
)
REFERENCE = {"color": INK, "width": 1.5, "dash": "dash"}  # the line for least squares' answer
MINIMUM = {"color": INK, "symbol": "x-thin-open", "size": 12, "line": {"width": 2.5}}
LONGEST_NAME = 44


def colour(index: int) -> str:
    return f"var(--gd-run{index % 6})"


def packed(values: ArrayLike, dtype: str = "f8") -> Spec:
    """An array as Plotly's base64 form, which the player reads too."""
    array = np.ascontiguousarray(values, dtype=f"<{dtype}")
    shape = {"shape": f"{array.shape[0]},{array.shape[1]}"} if array.ndim == 2 else {}
    return {"dtype": dtype, "bdata": base64.b64encode(array.data).decode(), **shape}


def compact(values: ArrayLike) -> Spec:
    """Packed in half the space, to seven digits, unless the values are too large or small."""
    largest = np.abs(values).max(initial=0)
    return packed(values, "f4" if 1e-15 < largest < 1e30 else "f8")


def literal(text: object) -> str:
    """Text that Plotly will show as it is, not read as HTML, TeX or a template."""
    name = str(text)
    name = name if len(name) <= LONGEST_NAME else f"{name[: LONGEST_NAME - 1]}…"
    return html.escape(name, quote=False).replace("%", "&#37;").replace("$", "&#36;")


def padded(low: float, high: float, share: float = 0.06) -> list[float]:
    margin = share * (high - low) or abs(high) * share or 1.0
    return [float(low - margin), float(high + margin)]


def axis(title: str, span: list[float], log: bool = False, **more: Any) -> Spec:
    """A log axis takes its span in powers of ten."""
    return {
        "title": {"text": title, "standoff": 6},
        "type": "log" if log else "linear",
        "range": span,
        **({"dtick": max(1, round((span[1] - span[0]) / 5))} if log else {"nticks": 7}),
        "exponentformat": "power",
        "minexponent": 5 if not log else 3,
        "fixedrange": True,
        "automargin": True,
        "gridcolor": GRID,
        "linecolor": MUTED,
        "zeroline": False,
        **more,
    }


def line(x: ArrayLike, y: ArrayLike, style: Spec, **more: Any) -> Spec:
    trace = {"type": "scatter", "mode": "lines", "x": packed(x), "y": packed(y), "line": style}
    return trace | {"hoverinfo": "skip"} | more


def markers(x: ArrayLike, y: ArrayLike, style: Spec, **more: Any) -> Spec:
    trace = {"type": "scatter", "mode": "markers", "x": packed(x), "y": packed(y), "marker": style}
    return trace | more


def zero_line(x: Floats, y: Floats, values: Floats, style: Spec) -> Spec:
    """Where `values`, given row by row on the grid of `x` and `y`, pass through 0."""
    grid = {"x": packed(x), "y": packed(y), "z": packed(values.reshape(len(y), len(x)))}
    level = {"start": 0, "end": 0, "size": 1, "coloring": "none"}
    return {"type": "contour", **grid, "contours": level, "line": style, "hoverinfo": "skip"}


def label(x: float, y: float, text: str, colour: str = INK, **more: Any) -> Spec:
    """An annotation beside a place."""
    placing = {"x": x, "y": y, "showarrow": False, "xanchor": "right", "yanchor": "bottom"}
    return placing | {"text": text, "font": {"color": colour}, "bgcolor": PAPER} | more


def sentences(*parts: str) -> str:
    return " ".join(part for part in parts if part)


def panel(title: str, note: str, alt: str, traces: list[Spec], **layout: Any) -> Spec:
    """A figure, with its heading, the note under it and its text alternative: all plain text."""
    base = {
        "margin": {"l": 52, "r": 10, "t": 6, "b": 42},
        "font": {"color": INK, "size": 14},
        "paper_bgcolor": "rgba(0,0,0,0)",
        "plot_bgcolor": "rgba(0,0,0,0)",
        "hoverlabel": {"bgcolor": PAPER, "bordercolor": MUTED, "font": {"color": INK}},
        "showlegend": False,
        "dragmode": False,
    }
    figure = {"data": traces, "layout": base | layout}
    return {"title": title, "note": note, "alt": alt, "figure": figure}
