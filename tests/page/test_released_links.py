"""Links open the runs that they opened at 1619d70, whose page gave these answers."""

import pytest

from gdcore.page import catalog, links
from gdcore.page.evaluate import evaluate
from tests.support import answers

RELEASED = answers("released-links.json")


@pytest.mark.parametrize("link", RELEASED, ids=lambda link: link[:40])
def test_a_released_link_opens_the_same_runs(link):
    view, faults = links.from_text(link)
    shown = evaluate(view, catalog.shared(view.experiment.data))
    assert (faults, shown.fault, shown.aside) == ([], None, {})
    for run, then in zip(shown.runs, RELEASED[link], strict=True):
        assert list(run.model.features) == then["features"]
        assert (run.alpha, run.iterations) == (then["alpha"], then["iterations"])
        assert run.cost == pytest.approx(then["cost"], rel=1e-9)
