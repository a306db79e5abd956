import numpy as np
import pytest

from gdcore.solver import rules
from gdcore.solver.rules import RULES
from tests.support import CARS, arrays, cars


def test_a_new_rule_that_declares_nothing_runs_and_gets_true_verdicts():
    @rules.rule("Half", {"theta": "theta - alpha * g / 2"})
    def half(theta, g, own, step):
        return theta - step.alpha * g / 2

    try:
        wild = cars(rule="half", scale=False, alpha=0.36, iterations=500)
        assert (wild.status, wild.verdict.cause) == ("diverged", "diverged")
        assert cars(rule="half").status == "converged"
        same = cars(rule="half", alpha=0.2, iterations=9).theta
        np.testing.assert_allclose(same, cars(alpha=0.1, iterations=9).theta)
    finally:
        del RULES["half"]


@pytest.mark.parametrize("alpha", [0.3, 1])
def test_rmsprop_hovers_as_it_does_on_the_real_rows(alpha):
    x, y = arrays(CARS, "mpg", ["wt"], scale=True)
    theta, s, costs = np.zeros(2), np.zeros(2), []
    for _ in range(4000):
        g = x.T @ (x @ theta - y) / 32
        s = 0.99 * s + 0.01 * g * g
        theta = theta - alpha * g / (np.sqrt(s) + 1e-8)
        costs.append(np.mean((x @ theta - y) ** 2) / 2)
    run = cars(rule="rmsprop", alpha=alpha, iterations=4000)
    assert run.late_excess == pytest.approx(np.mean(costs[3000:]) - run.least_cost, rel=0.02)
