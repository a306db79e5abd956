"""The simulator runs a program as the solver would, by its shortcuts too."""

import numpy as np
import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st

import gdcore
from gdcore.check.answer import Answer
from gdcore.check.catalogue import possible
from gdcore.check.layout import Layouts
from gdcore.check.mistake import made
from gdcore.check.pasted import Given, Numbers, read_costs
from gdcore.check.simulator import Simulator
from tests.check.student import data
from tests.support import cars

X, Y = data(0)


@pytest.mark.parametrize(
    "method",
    [
        {"batch_size": 7, "seed": 3, "rule": "nesterov", "schedule": "exponential"},
        {"intercept": False, "start": [1, -1], "ridge": 2, "holdout": 0.2},
        {"rule": "adam", "loss": "mse", "ridge": 1},
    ],
)
def test_with_no_mistake_the_simulator_descends_as_the_solver_does(method):
    run = gdcore.fit(X, Y, alpha=0.02, iterations=30, **method)
    simulator = Simulator(run)
    thetas = simulator.descend(simulator.asked, run.passes)
    assert thetas[:, -run.problem.n :] == pytest.approx(run.thetas, rel=1e-11)
    assert simulator.costs(simulator.asked, thetas) == pytest.approx(run.costs, rel=1e-11)


def test_whatever_can_be_adopted_is_the_same_run_in_fit():
    run = gdcore.fit(X, Y, alpha=0.002, iterations=9, batch_size=8, ridge=2, start=[1, 2, 3])
    simulator = Simulator(run)
    adoptable = [each for each in possible(simulator.asked, run) if each.adopt and each.odds < 20]
    assert len({each.cause for each in adoptable}) >= 7
    for mistake in adoptable:
        program, theta = made(simulator.asked, [mistake]), run.refit(**mistake.adopt).theta
        if mistake.cause != "cost-factor":
            assert simulator.thetas(program, np.array([9.0]))[0, -len(theta) :] == pytest.approx(
                theta
            )


def test_a_very_long_run_is_checked_by_matrix_powers():
    run = cars(["hp"], scale=False, alpha=1e-7, iterations=3_000_000)
    assert run.check(run.refit(iterations=2_999_999).theta.round(8)).causes == ["iterations"]


@settings(max_examples=8)
@given(
    seed=st.integers(0, 10_000),
    loss=st.sampled_from(["logistic", "huber"]),
    alpha=st.sampled_from([0.001, 0.01, 0.1]),
    ridge=st.sampled_from([0, 2]),
    scale=st.booleans(),
)
@example(seed=287, loss="huber", alpha=0.01, ridge=2, scale=False)  # J dips, and then rises
@example(seed=810, loss="logistic", alpha=0.01, ridge=0, scale=True)
def test_leaps_never_rule_out_the_program_that_made_the_numbers(seed, loss, **method):
    x, y = data(seed, rows=100, logistic=loss == "logistic")
    run = gdcore.fit(x, y, loss=loss, iterations=5000, **method)
    simulator, leaps = Simulator(run), []
    for mistake in possible(simulator.asked, run):
        program = made(simulator.asked, [mistake])
        if (leap := simulator.longest_leap(program)) > 1 and not program.intercept_last:
            passes = np.array([0.0, 1, 2, 777, program.iterations])
            thetas = simulator.descend(program, passes)
            log = dict(zip(passes.astype(int), simulator.costs(program, thetas), strict=True))
            theta = Numbers(thetas[-1], np.full(3, 1e-12))
            answer = Answer(Layouts(simulator), Given(theta, read_costs(log)[0]))
            assert answer.compare(program, leap).fits
            leaps.append(leap)
    assert leaps
