from fractions import Fraction

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from gdcore.explain.worked_step import worked_step
from tests.support import CARS, cars


@pytest.mark.parametrize("rule", ["plain", "momentum", "nesterov"])
@pytest.mark.parametrize("step", [0, 5])
def test_a_gradient_that_is_0_by_hand_is_shown_as_0(rule, step):
    """Every error is capped at −δ, and scaled weights sum to 0."""
    update = worked_step(cars(loss="huber", rule=rule, alpha=0.1, iterations=9), step)
    shown = [update.gradient, *update.before.values(), *update.after.values()]
    assert [values[1] for values in shown] == [0] * len(shown)
    assert (update.gradient[0], update.follows_rounding) == (-1, False)


def test_a_rule_that_magnifies_rounding_keeps_its_numbers():
    run = cars(loss="huber", rule="adam", alpha=0.1, iterations=9)
    update = worked_step(run, 3)
    assert update.follows_rounding == (update.gradient[1] != 0)
    np.testing.assert_array_equal(update.after["theta"], run.thetas[4])


@pytest.mark.parametrize("rule", ["plain", "momentum", "adam"])
def test_at_the_optimum_nothing_moves(rule):
    update = worked_step(cars(rule=rule, ridge=2, alpha=0.5, iterations=900), 900)
    assert not update.gradient.any()
    np.testing.assert_array_equal(update.after["theta"], update.before["theta"])


@settings(max_examples=40)
@given(
    st.sampled_from(["wt", "hp"]), st.integers(1, 5), st.sampled_from([0, 3]),
    st.sampled_from([None, 0.5]), st.integers(0, 9000),
)  # fmt: skip
def test_only_rounding_is_taken_away(feature, degree, ridge, alpha, step):
    run = cars([feature], degree=degree, ridge=ridge, alpha=alpha, scale=False, iterations=9000)
    index = run.steps.searchsorted(step) % max(1, len(run.steps) - 1)
    update, theta = worked_step(run, int(run.steps[index])), run.thetas[index]
    np.testing.assert_allclose(update.before["theta"], theta, rtol=1e-9)

    exactly = np.vectorize(Fraction, [object])
    x = exactly(CARS[feature].to_numpy(float))[:, None] ** np.arange(degree + 1)
    theta = exactly(update.before["theta"])
    gradient = x.T @ (x @ theta - exactly(CARS["mpg"].to_numpy()))
    gradient[1:] += ridge * theta[1:]
    np.testing.assert_allclose(update.gradient, (gradient / 32).astype(float), 1e-6, 1e-11)
