"""A summed loss, an open-ended stopping rule, no steps and no features, against plain NumPy."""

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import gdcore
from gdcore.explain import formulas
from gdcore.explain.worked_step import worked_step
from gdcore.solver.losses import LOSSES
from tests.check.student import data
from tests.support import CARS, cars
from tests.textbook import textbook

X, Y = data(0)
SSE = {"loss": "sse", "scale": False, "alpha": 0.001, "iterations": 6}


@settings(max_examples=20)
@given(st.integers(0, 1000), st.sampled_from([None, 1, 7]), st.sampled_from([0, 5]))
def test_a_summed_loss_is_the_textbooks(seed, batch_size, ridge):
    (x, y), asked = data(seed), SSE | {"batch_size": batch_size, "ridge": ridge}
    run, (thetas, costs) = gdcore.fit(x, y, shuffle=False, **asked), textbook(x, y, **asked)
    assert run.thetas[:: run.steps_per_pass] == pytest.approx(thetas)
    assert run.costs[:: run.steps_per_pass] == pytest.approx(costs)
    for step in range(run.steps_per_pass):
        moved = run.thetas[step] - run.thetas[step + 1]
        assert run.alpha * worked_step(run, step).gradient == pytest.approx(moved)


def test_summed_mini_batches_head_for_the_ridge_optimum():
    x = np.column_stack([np.ones(30), X])
    ridge = np.linalg.solve(x.T @ x + np.diag([0, 20, 20]), x.T @ Y)
    slow = {"ridge": 20, "batch_size": 7, "alpha": 1e-5, "iterations": 50_000}
    run = gdcore.fit(X, Y, **SSE | slow)
    assert run.exact.to_numpy() == pytest.approx(ridge)
    assert run.theta == pytest.approx(ridge, abs=2e-3)


@pytest.mark.parametrize("share", [0.2, 0.7])
def test_a_summed_loss_has_the_verdict_and_the_scores_of_the_mean(share):
    mean = cars(loss="mse", degree=6, holdout=share, alpha=0.1, iterations=20_000)
    total = mean.refit(loss="sse", alpha=0.1 / mean.rows_used)
    assert total.held_out_costs == pytest.approx(len(mean.held_out) * mean.held_out_costs)
    assert (total.rmse, total.r_squared) == pytest.approx((mean.rmse, mean.r_squared))
    assert total.alpha_limit == pytest.approx(mean.alpha_limit / mean.rows_used)
    assert total.verdict.cause == mean.verdict.cause


def test_a_summed_loss_has_no_divisor_in_its_formulas():
    run = cars(loss="sse", ridge=1, batch_size=5, iterations=1)
    *_, cost, gradient = formulas.model_lines(run, worked_step(run, 6))
    assert "frac" not in cost
    assert gradient.startswith(r"g_{j} &= 2 \sum")
    assert r"\frac{2}{32} \cdot 2\lambda" in gradient  # the short last batch


def test_an_open_run_goes_on_until_its_rule_is_met():
    asked = {"scale": False, "alpha": 0.01, "stop": "gradient", "tolerance": 1e-9}
    run, (thetas, _) = gdcore.fit(X, Y, **asked), textbook(X, Y, iterations=10**6, **asked)
    assert (run.stopped, run.passes_made) == (True, len(thetas) - 1)
    update = worked_step(run, run.last_step)
    assert not np.array_equal(update.after["theta"], update.before["theta"])


@pytest.mark.parametrize(
    "asked", [{"stop": "cost"}, {"stop": "gradient", "tolerance": 1e-40, "alpha": 0.3}], ids=str
)
def test_an_open_run_gives_up_on_a_rule_that_it_cannot_meet(asked):
    run = cars(**asked)
    assert (run.status, run.iterations < 10**7) == ("converged", True)
    assert "never met" in run.verdict.text


@pytest.mark.parametrize("loss", LOSSES)
def test_the_gradient_at_the_start_is_the_slope_of_j(loss):
    run = gdcore.fit(CARS, "am", ["wt", "hp"], loss=loss, ridge=2, batch_size=5, iterations=0)
    start, nudges = np.array([0.3, -0.2, 0.5]), 1e-6 * np.eye(3)
    rises = [run.refit(start=start + h).cost - run.refit(start=start - h).cost for h in nudges]
    assert run.refit(start=start).gradient == pytest.approx(np.array(rises) / 2e-6, rel=1e-6)


def test_no_steps_never_diverge():
    run = cars(iterations=0, alpha=1e6)
    assert (run.status, run.verdict.cause) == ("unfinished", "no-steps")


@pytest.mark.parametrize("more", [{}, {"ridge": 9, "degree": 3, "scale": "min-max"}], ids=str)
def test_the_constant_model_finds_each_losss_centre(more):
    def centre(target, **loss):
        run = gdcore.fit(CARS, target, [], **loss, **more)
        assert run.verdict.cause == "converged"
        return run.theta[0]

    assert centre("mpg", loss="sse") == pytest.approx(CARS["mpg"].mean(), rel=1e-3)
    assert centre("am", loss="logistic") == pytest.approx(np.log(13 / 19), rel=1e-3)
    pulls = np.clip(centre("mpg", loss="huber") - CARS["mpg"], -1, 1)
    assert pulls.mean() == pytest.approx(0, abs=0.01)
