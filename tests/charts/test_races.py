"""Runs with unlike costs are drawn on a measure that they share."""

import json

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import gdcore
from gdcore.charts.history import Rival
from gdcore.charts.scene import scene_of
from tests.support import CARS, cars, unpacked

MODELS = st.fixed_dictionaries(
    {},
    optional={
        "loss": st.sampled_from(["mse", "huber"]),
        "delta": st.just(3),
        "ridge": st.sampled_from([1, 10]),
        "degree": st.just(2),
        "features": st.just(["wt", "drat"]),
        "intercept": st.just(False),
        "scale": st.just("range"),
        "batch_size": st.just(8),
        "alpha": st.sampled_from([0.01, 30]),
    },
)


def curves(scene, panel, name):
    drawn = [each for each in scene[panel]["figure"]["data"] if each["name"] == name]
    return [each["y"] for each in sorted(drawn, key=lambda each: each["meta"]["run"])]


def title(scene, panel):
    return scene[panel]["figure"]["layout"]["yaxis"]["title"]["text"].removesuffix(" (log axis)")


def by_hand(name, run, rows, exact=False):
    """What an axis's title says, from the run's predictions."""
    size, delta = abs(run.predict(rows, exact=exact) - rows["mpg"]), run.settings.delta
    if name == "RMSE":
        return np.sqrt(np.mean(size**2))
    huber = np.where(size <= delta, size**2 / 2, delta * (size - delta / 2))
    return np.mean({"half-mse": size**2 / 2, "mse": size**2, "huber": huber}[run.settings.loss])


@given(st.lists(MODELS, min_size=2, max_size=3), st.sampled_from([0, 0.25]))
def test_every_curve_and_line_is_what_the_axis_says(models, holdout):
    runs = [cars(**{"alpha": 0.05, "iterations": 30, "holdout": holdout} | each) for each in models]
    scene = scene_of(runs, filled=True)
    name, fitted = title(scene, "cost"), CARS.drop(runs[0].held_out)
    json.dumps(scene_of(runs), allow_nan=False)
    definitions = {(run.settings.loss, *run.settings.loss_parameters.values()) for run in runs}
    assert (name == "RMSE") == (len(definitions) > 1)
    if name == "J" and runs[0].settings.ridge:  # the penalty is in it, so it must be the same one
        assert len({(run.settings.ridge, run.settings.scale, *run.terms) for run in runs}) == 1
        return
    assert name == "J" or name in scene["cost"]["note"]
    lines = [
        unpacked(each["y"])[0] for each in scene["cost"]["figure"]["data"] if "meta" not in each
    ]
    for index, run in enumerate(runs):
        assert pytest.approx(by_hand(name, run, fitted, exact=True), rel=1e-6) in lines
        if run.status != "diverged":
            assert curves(scene, "cost", "J")[index][-1] == pytest.approx(
                by_hand(name, run, fitted)
            )
        if run.status != "diverged" and holdout:
            wanted = by_hand(name, run, CARS.loc[run.held_out])
            assert curves(scene, "cost", "held out")[index][-1] == pytest.approx(wanted)


def test_one_descent_under_two_conventions_is_one_curve():
    runs = [cars(alpha=0.1, iterations=50), cars(alpha=0.05, iterations=50, loss="mse")]
    scene = scene_of(runs, filled=True)
    for panel, name in (("cost", "J"), ("excess", "J − least cost")):
        np.testing.assert_allclose(*curves(scene, panel, name))


def test_runs_with_one_j_have_one_least_cost():
    scene = scene_of([cars(iterations=9), cars(iterations=9, scale=False, rule="adam")])
    assert scene["cost"]["note"] == "Dashed: the least cost, 4.349."
    assert (title(scene, "cost"), title(scene, "excess")) == ("J", "J − least cost")


def test_a_logistic_race_leaves_the_penalty_out():
    runs = [gdcore.fit(CARS, "am", ["wt"], loss="logistic", ridge=ridge) for ridge in (0, 10)]
    for run, curve in zip(runs, curves(scene_of(runs, filled=True), "cost", "J"), strict=True):
        p = run.predict(CARS)
        assert curve[-1] == pytest.approx(-np.log(np.where(CARS["am"], p, 1 - p)).mean())


def test_a_rival_is_drawn_by_its_theta_and_not_by_a_cost_of_its_own():
    run = cars(alpha=0.1, iterations=20)
    rivals = [Rival("MSE", run.steps, run.thetas, 2 * run.costs)]
    np.testing.assert_allclose(*curves(scene_of([run], rivals=rivals, filled=True), "cost", "J"))
    pasted = [Rival("Costs", run.steps, costs=2 * run.costs)]
    assert "whichever J" in scene_of([run], rivals=pasted)["cost"]["note"]
    unlike = scene_of([run, run.refit(loss="huber")], rivals=pasted, filled=True)
    assert len(curves(unlike, "cost", "J")) == 2


def test_homework_gives_no_least_cost_away():
    scene = scene_of([cars(iterations=5), cars(iterations=5, ridge=10)], answers=False)
    assert "gap" not in scene["run0"] | scene["run1"]
    assert all("meta" in each for each in scene["cost"]["figure"]["data"])
