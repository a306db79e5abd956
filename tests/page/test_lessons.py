"""Each claim that a lesson makes, held against its runs."""

import re

import numpy as np
import pytest

import gdcore
from gdcore.page import catalog, class_folder, links, placeholders
from gdcore.page.evaluate import evaluate
from gdcore.page.lessons import LESSONS
from gdcore.page.links import lesson_view
from tests.support import CARS, ROOT, cars


def taught(name):
    view = lesson_view(name)
    shown = evaluate(view, catalog.shared(view.experiment.data))
    return placeholders.fill(LESSONS[name].answer, shown), *shown.runs


def last_far_step(run):
    history = run.history
    return history["step"][history["cost"] > 1.01 * run.least_cost].max()


@pytest.mark.parametrize("name", LESSONS)
def test_a_lesson_passes_the_checks_that_a_teachers_own_must(name):
    class_folder._check_lesson(LESSONS[name])
    assert "{" not in taught(name)[0]


def test_one_parameter():
    answer, run = taught("one-parameter")
    moves = np.diff(run.history["theta1"])
    assert np.all(np.diff(moves) < 0) and 0 < moves[-1] < moves[0] / 1000
    assert moves[0] == pytest.approx(0.02 * (CARS.disp * CARS.wt).mean())
    assert "from 0 to 16.93; the last hardly moves it from 75.03" in answer


def test_first_descent():
    answer, run = taught("first-descent")
    assert run.history["theta1"][1] > 0 > run.exact["wt"]
    assert "slope jumps to 5.968" in answer
    assert "intercept of 37.27 and a slope of −5.339" in answer


def test_scaling():
    answer, scaled, raw = taught("scaling")
    assert [last_far_step(scaled), last_far_step(raw)] == [40, 465]
    assert "41 iterations instead of 466" in answer
    assert "from 161 to 1.03" in answer


def test_ten_features():
    answer, run = taught("ten-features")
    costs = run.history["cost"]
    assert costs[500] - costs[1000] < 0.001 * costs[0]
    assert run.coefficients["disp"] < 0 < run.exact["disp"]
    assert "only 5% above" in answer
    assert "−0.001943 against least squares' +0.01334" in answer


def test_one_step_too_far():
    answer, over, under = taught("too-far")
    assert (over.status, under.status) == ("diverged", "converged")
    assert -over.history["theta1"][501] / over.history["theta1"][500] > 1
    assert "limit is 0.1639" in answer
    assert "at iteration 619" in answer


def test_units():
    answer, over, under = taught("units")
    assert (over.status, under.status) == ("diverged", "unfinished")
    assert under.theta[0] < 0.02 * under.exact.iloc[0]
    assert "below 0.00007671," in answer
    assert "take about 640,000 iterations" in answer
    assert under.refit(iterations=640_000).status == "converged"


def test_big_data():
    answer, steady, decaying, batch = taught("big-data")
    assert (steady.status, decaying.status) == ("hovering", "converged")
    arrivals = [
        run.steps[np.argmax(run.costs < 1.01 * run.least_cost)] for run in (steady, decaying)
    ]
    assert arrivals[0] < arrivals[1]
    assert last_far_step(steady) > 5 * 100_000
    assert (last_far_step(batch), last_far_step(decaying) < 3915) == (5, True)
    # These figures also hold the shuffle and the simulation still, as links need.
    assert "after 3,915 rows, where batch descent needs 6 full passes" in answer


def test_momentum():
    answer, rolling, plain = taught("momentum")
    assert np.count_nonzero(np.diff(np.sign(np.diff(rolling.history["theta1"][:30])))) >= 5
    assert [last_far_step(rolling), last_far_step(plain)] == [76, 932]
    assert "after 77 iterations instead of 933" in answer


def held_out_cost(run):
    held = CARS.loc[run.held_out]
    return np.mean((run.predict(held) - held.mpg) ** 2) / 2


def test_overfitting():
    answer, run = taught("overfitting")
    assert (run.rows_used, len(run.held_out), run.verdict.cause) == (16, 16, "overfit")
    assert np.all(np.diff(run.costs) < 0)
    assert held_out_cost(run) == pytest.approx(12.9, abs=0.05)
    assert held_out_cost(run.refit(iterations=109)) == pytest.approx(2.66, abs=0.005)
    assert "iteration 109, at 2.66, and ends at 12.9 while J falls to 2.92" in answer


def test_penalty():
    answer, penalised, free = taught("penalty")
    assert free.cost == pytest.approx(taught("overfitting")[1].cost, rel=1e-6)
    assert held_out_cost(penalised.refit(ridge=100)) == pytest.approx(12.9, abs=0.05)
    assert penalised.refit(ridge=200).status == "diverged"
    assert penalised.rmse > free.rmse
    assert np.abs(penalised.theta[1:]).max() < np.abs(free.theta[1:]).max() / 3
    assert penalised.verdict.cause == "converged"
    assert held_out_cost(penalised) == pytest.approx(2.91, abs=0.005)
    assert penalised.held_out_costs[-1] == pytest.approx(penalised.held_out_costs.min())
    assert "ends at 2.91 instead of 12.9" in answer


def test_gearbox():
    answer, run = taught("gearbox")
    assert run.status == "converged"
    assert np.sum((run.predict(CARS) > 0.5) == CARS.am) == 30
    assert run.predict({"wt": 2, "hp": 250})[0] > 0.99
    assert list(run.coefficients) == pytest.approx([18.8663, -8.08348, 0.03626], rel=1e-3)  # R's
    assert "gets 94% of the cars right" in answer
    assert "by −8.078" in answer and "by +0.0362" in answer


def test_a_placeholder_follows_its_run():
    view = lesson_view("first-descent")
    view = view.showing(view.experiment.but(iterations=5))
    filled = placeholders.fill("{coefficient:wt}", evaluate(view, catalog.mtcars()))
    assert float(filled) == pytest.approx(cars(scale=False, alpha=0.1, iterations=5).theta[1], 1e-3)


def in_the_unit(words):
    """The run that docs/teaching.md links to with these words."""
    unit = (ROOT / "docs/teaching.md").read_text()
    query = re.search(rf"\[{words}\]\(http://localhost:8501/\?(.*?)\)", unit)[1]
    view, faults = links.from_text(query)
    assert not faults
    return evaluate(view, catalog.mtcars()).run


def test_the_units_curve_stays_stable_as_its_degree_is_raised():
    run = in_the_unit("A curve")
    assert all(run.refit(degree=degree).cost < run.cost for degree in range(3, 11))


def test_the_units_separable_cars_are_seen_to_be_separated():
    run = in_the_unit("features that separate the cars perfectly")
    assert list(run.predict(CARS) > 0.5) == list(CARS.am == 1)


def test_outlier():
    answer, huber, squares = taught("outlier")
    clean, slipped, worse = (gdcore.simulate(20, outlier=size) for size in (0, -40, -400))
    assert (slipped.y - clean.y).round(9).value_counts().to_dict() == {0: 19, -40: 1}
    assert squares.coefficients["x1"] == pytest.approx(np.polyfit(slipped.x1, slipped.y, 1)[0])
    assert huber.status == squares.status == "converged"
    np.testing.assert_allclose(gdcore.fit(worse, "y", loss="huber").exact, huber.exact)
    assert "falls to −2.882, and Huber's is 2.6." in answer


def test_two_minima():
    answer, right, left = taught("two-minima")
    deep, hill, shallow = np.sort(np.roots([4, 0, -8, 1]))
    assert -0.3 < hill < 2.2 and left.cost < right.cost
    assert [left.theta[0], right.theta[0]] == pytest.approx([deep, shallow], abs=1e-4)
    assert "x stops at 1.347, where J is −2.62; from −0.3 it reaches −1.473" in answer


def test_valley():
    answer, heavy, plain = taught("valley")
    moves = np.diff(heavy.thetas[:12], axis=0)
    assert np.all(moves[:, 0] > 0) and np.count_nonzero(np.diff(moves[:, 1] > 0)) >= 4
    assert abs(heavy.thetas[10, 0]) < abs(plain.thetas[10, 0]) / 2
    assert 5 * 0.92**102 > 1e-3 > 5 * 0.92**103  # each plain step leaves 92% of x
    assert "at iteration 37 instead of 103" in answer
