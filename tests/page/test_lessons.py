"""Each claim that a lesson makes, held against runs made through the public API."""

import numpy as np
import pytest

import gdcore
from gdcore.page.lessons import LESSONS
from gdcore.page.links import lesson_view
from gdcore.page.race import passes_to_near


def taught(name):
    lesson, view = LESSONS[name], lesson_view(name)
    data = view.experiment.data
    frame = gdcore.load_dataset(data) if data == "mtcars" else data.frame()
    runs = [
        gdcore.fit(frame, each.target, each.features, **each.settings.changed())
        for each in (view.experiment, *view.pins)
    ]
    return lesson.answer(*runs), *runs


def test_first_descent():
    answer, run = taught("first-descent")
    assert run.history["theta1"][1] > 0 > run.exact["wt"]
    assert "slope jumps to 5.97" in answer
    assert "mpg = 37.27 − 5.339·wt" in answer


def test_scaling():
    answer, scaled, raw = taught("scaling")
    assert [(run.history["cost"] > 1.01 * run.least_cost).sum() for run in (scaled, raw)] == [
        41,
        466,
    ]
    assert "41 iterations instead of 466" in answer
    assert "from 161 to 1.03" in answer


def test_ten_features():
    answer, run = taught("ten-features")
    costs = run.history["cost"]
    assert costs[500] - costs[1000] < 0.001 * costs[0]
    assert run.coefficients["disp"] < 0 < run.exact["disp"]
    assert "only 5% above" in answer
    assert "−0.0019 against least squares' +0.013" in answer


def test_one_step_too_far():
    answer, over, under = taught("too-far")
    assert (over.status, under.status) == ("diverged", "converged")
    assert -over.history["theta1"][501] / over.history["theta1"][500] == pytest.approx(
        1.074, abs=5e-4
    )
    assert "limit is 0.1639" in answer
    assert "7.4% further" in answer


def test_units():
    answer, over, under = taught("units")
    assert (over.status, under.status) == ("diverged", "unfinished")
    assert under.theta[0] < 0.02 * under.exact.iloc[0]
    assert "below 0.0000767," in answer
    assert "about 640,000 iterations" in answer
    settings = under.settings.changed() | {"iterations": 640_000}
    assert (
        gdcore.fit(gdcore.load_dataset("mtcars"), "mpg", ["hp"], **settings).status == "converged"
    )


def test_big_data():
    answer, steady, decaying, batch = taught("big-data")
    assert passes_to_near(steady) < 0.01
    assert (steady.status, decaying.status) == ("hovering", "converged")
    # These figures also hold the shuffle and the simulation still, as links need.
    assert "after 329 rows, where batch descent needs 6 full passes" in answer
    assert batch.history["cost"][5] > 1.01 * batch.least_cost > batch.history["cost"][6]


def test_momentum():
    answer, rolling, _ = taught("momentum")
    assert np.count_nonzero(np.diff(np.sign(np.diff(rolling.history["theta1"][:30])))) >= 5
    assert "after 66 iterations instead of 933" in answer
