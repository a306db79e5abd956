"""The chart of a class's commonest mistakes."""

from collections import Counter
from collections.abc import Sequence

import numpy as np

from gdcore.charts import figure
from gdcore.charts.figure import Spec
from gdcore.check import CAUSE_WORDS
from gdcore.wording import count

MOST_CAUSES = 6  # more bars could not be read from the back of a room, or on a phone
FEWEST_PLACES = 4  # so that a lone bar does not fill the chart
UNEXPLAINED = "No known cause"


def mistakes_panel(wrong: Sequence[Sequence[str]]) -> Spec:
    """`wrong` has the causes of each wrong answer, and is not empty."""
    tally = Counter(CAUSE_WORDS[cause] for causes in wrong for cause in causes)
    ranked = sorted(tally.items(), key=lambda bar: (-bar[1], bar[0]))
    bars, rarer = ranked[:MOST_CAUSES], ranked[MOST_CAUSES:]
    colours = [figure.colour(0)] * len(bars)
    if unexplained := sum(not causes for causes in wrong):
        bars, colours = [*bars, (UNEXPLAINED, unexplained)], [*colours, figure.CONTOUR]
    amounts = [amount for _, amount in bars]
    trace = {
        "type": "bar",
        "orientation": "h",
        "x": figure.packed(amounts),
        "y": figure.packed(np.arange(len(bars))),
        "marker": {"color": colours},
        "text": [f"{amount:,}" for amount in amounts],
        "textposition": "outside",
        "textfont": {"size": 16, "weight": 700},
        "constraintext": "none",
        "cliponaxis": False,
        "hoverinfo": "skip",
    }
    # Each name stands above its bar, where a narrow screen has room for it.
    above: Spec = {"xanchor": "left", "font": {"color": figure.INK, "size": 16}, "borderpad": 0}
    names = [
        figure.label(0, place - 0.2, figure.literal(name), **above)
        for place, (name, _) in enumerate(bars)
    ]
    places = max(len(bars), FEWEST_PLACES)
    return figure.panel(
        f"The commonest mistakes in {count(len(wrong), 'wrong answer')}",
        figure.sentences(
            "An answer with two mistakes counts for both." * any(len(each) > 1 for each in wrong),
            f"Rarer: {_listed(rarer)}" if rarer else "",
        ),
        _listed(bars),
        [trace],
        xaxis=figure.axis("", [0, 1.15 * max(amounts)], visible=False, fixedrange=True),
        yaxis=figure.axis("", [places - 0.7, -0.85], visible=False, fixedrange=True),
        margin={"l": 2, "r": 12, "t": 4, "b": 4},
        bargap=0.62,
        annotations=names,
    )


def _listed(bars: list[tuple[str, int]]) -> str:
    return "; ".join(f"{name} ({amount:,})" for name, amount in bars) + "."
