"""What all the charts share.

Figures are plain dictionaries in Plotly's schema, which are far quicker to build than its objects.
Colours are the CSS variables of web/player.css, so that the browser can follow its theme.
"""

import base64
import html
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

Spec = dict[str, Any]

INK, MUTED, GRID, PAPER, POINT, CONTOUR, WARN = (
    f"var(--gd-{name})" for name in ("ink", "muted", "grid", "paper", "point", "contour", "warn")
)
REFERENCE = {"color": INK, "width": 1.5, "dash": "dash"}  # the line for least squares' answer
LONGEST_NAME = 44


def colour(index: int) -> str:
    return f"var(--gd-run{index % 6})"


def packed(values: ArrayLike, dtype: str = "f8") -> Spec:
    """An array as Plotly's base64 form, which the player reads too."""
    array = np.ascontiguousarray(values, dtype=f"<{dtype}")
    shape = {"shape": f"{array.shape[0]},{array.shape[1]}"} if array.ndim == 2 else {}
    return {"dtype": dtype, "bdata": base64.b64encode(array.data).decode(), **shape}


def literal(text: object) -> str:
    """Text that Plotly will show as it is, not read as HTML, TeX or a template."""
    name = str(text)
    name = name if len(name) <= LONGEST_NAME else f"{name[: LONGEST_NAME - 1]}…"
    return html.escape(name, quote=False).replace("%", "&#37;").replace("$", "&#36;")


def padded(low: float, high: float, share: float = 0.06) -> list[float]:
    margin = share * (high - low) or abs(high) * share or 1.0
    return [float(low - margin), float(high + margin)]


def axis(title: str, span: list[float] | None = None, log: bool = False, **more: Any) -> Spec:
    """A log axis takes its span in powers of ten."""
    return {
        "title": {"text": title, "standoff": 6},
        "type": "log" if log else "linear",
        **({} if span is None else {"range": span}),
        **({"dtick": max(1, round((span[1] - span[0]) / 5))} if log and span else {"nticks": 7}),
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
