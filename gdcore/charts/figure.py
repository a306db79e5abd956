"""What all the charts share.

Figures are plain dictionaries in Plotly's schema, which are far quicker to build than its objects.
Colours are CSS variables, and sizes are for type of 14 pixels: web/figures.js adapts both.
"""

import base64
import html
import zlib
from typing import Any, Literal

import numpy as np
from numpy.typing import ArrayLike

from gdcore.run import BaseRun

Spec = dict[str, Any]

# Light, then dark. The runs' colours are Okabe and Ito's, darkened where white would wash them out.
COLOURS = {
    "ink": ("#1b2430", "#e8ecf1"),
    "muted": ("#566170", "#a3aebb"),
    "grid": ("#e6e9ee", "#272e38"),
    "paper": ("#ffffff", "#10151c"),
    "point": ("#4d5866", "#b4becb"),
    "contour": ("#a3aebc", "#566372"),
    "low": ("#b9d7ef", "#1c4566"),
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
# A browser paints a translucent colour much faster than a translucent trace.
COLOURS |= {
    f"{name}-{percent}": (
        f"rgba{(*bytes.fromhex(light[1:]), percent / 100)}",
        f"rgba{(*bytes.fromhex(dark[1:]), percent / 100)}",
    )
    for name, (light, dark) in COLOURS.items()
    for percent in (10, 30, 60)
    if name in ("ink", "point") or name.startswith("run")
}
INK, MUTED, GRID, PAPER, POINT, CONTOUR, WARN = (
    f"var(--gd-{name})" for name in ("ink", "muted", "grid", "paper", "point", "contour", "warn")
)
LOW = "var(--gd-low)"
REFERENCE = {"color": INK, "width": 1.5, "dash": "dash"}  # the line for least squares' answer
MINIMUM = {"color": INK, "symbol": "x-thin-open", "size": 12, "line": {"width": 2.5}}
ZERO_LINE: Spec = {"type": "contour", "contours": {"type": "constraint", "value": 0}}
SHADED: Spec = {  # Plotly shades where a constraint is broken
    "contours": ZERO_LINE["contours"] | {"operation": "<"},
    "fillcolor": "var(--gd-run0-10)",
}
LONGEST_NAME = 44


def colour(index: int) -> str:
    return f"var(--gd-run{index % 6})"


def faded(variable: str, percent: Literal[10, 30, 60]) -> str:
    return f"{variable.removesuffix(')')}-{percent})"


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


def identity(*parts: object) -> int:
    return zlib.crc32(ascii(parts).encode())


def space(run: BaseRun, *parts: object) -> int:
    """What a chart's axes measure. A zoom lasts for as long as this stays the same."""
    return identity(run.model.formula, run.problem.rows.variance, *parts)


def padded(low: float, high: float, share: float = 0.06) -> list[float]:
    margin = share * (high - low) or abs(high) * share or 1.0
    return [float(low - margin), float(high + margin)]


def axis(title: str, span: list[float], log: bool = False, **more: Any) -> Spec:
    """A log axis takes its span in powers of ten."""
    return {
        "title": {"text": title, "standoff": 6},
        "type": "log" if log else "linear",
        "range": span,
        "nticks": 8,
        "ticks": "",
        "exponentformat": "e",
        "minexponent": 3 if log else 5,
        "minorloglabels": "complete",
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


def label(x: float, y: float, text: str, colour: str = INK, **more: Any) -> Spec:
    """An annotation beside a place."""
    placing = {"x": x, "y": y, "showarrow": False, "xanchor": "right", "yanchor": "bottom"}
    return placing | {"text": text, "font": {"color": colour}, "bgcolor": PAPER} | more


def sentences(*parts: str) -> str:
    return " ".join(part for part in parts if part)


def panel(title: str, note: str, alt: str, traces: list[Spec], **layout: Any) -> Spec:
    """A figure, with its heading, the note under it and its text alternative: all plain text."""
    font = {"color": INK, "size": 14}
    base = {
        "margin": {"l": 60, "r": 12, "t": 11, "b": 45},  # on top, half a tick label
        "font": font,
        "paper_bgcolor": "rgba(0,0,0,0)",
        "plot_bgcolor": "rgba(0,0,0,0)",
        "hoverlabel": {"bgcolor": PAPER, "bordercolor": MUTED, "font": font, "align": "left"},
        "showlegend": False,
    }
    figure = {"data": traces, "layout": base | layout}
    return {"title": title, "note": note, "alt": alt, "figure": figure}
