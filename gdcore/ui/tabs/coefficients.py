"""Descent's answer beside least squares'."""

from html import escape

from gdcore.data.datasets import Simulation
from gdcore.export import markup
from gdcore.page.evaluate import Shown
from gdcore.ui import stage


def depends_on(shown: Shown) -> None:
    """Nothing, since the tables are live. A class changes α with this tab open."""


def show(shown: Shown) -> None:
    stage.live("coefficients", _tables)


def _tables(shown: Shown) -> str:
    run, experiment = shown.run, shown.view.experiment
    truth = None
    if isinstance(data := experiment.data, Simulation) and experiment.target == "y":
        slopes = dict(zip(data.features, data.truth[1:], strict=True))
        truth = [data.truth[0], *(slopes[name] for name in run.model.features)]
    notes = ["Coefficients are in the data's own units; θ is what was descended."]
    return (
        f"<div class=gd-tables>{markup.coefficients_table(run, truth)}{markup.scores_table(run)}"
        f"<p>{escape(' '.join([*notes, *run.model.notes]))}</p></div>"
    )
