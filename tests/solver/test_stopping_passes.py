"""A stopping rule ends a run at the very pass at which a plain loop would."""

import numpy as np
import pytest
from hypothesis import assume, given
from hypothesis import strategies as st

import gdcore
from gdcore.solver.stopping import STOPS

CARS = gdcore.load_dataset("mtcars")
X = CARS[["wt", "hp"]].to_numpy()
X = np.column_stack([np.ones(32), (X - X.mean(axis=0)) / X.std(axis=0, ddof=1)])
LOSSES = {  # the target, then each row's loss and its derivative
    "half-mse": ("mpg", lambda z, y: (z - y) ** 2 / 2, lambda z, y: z - y),
    "logistic": (
        "am",
        lambda z, y: np.logaddexp(0, z) - y * z,
        lambda z, y: 1 / (1 + np.exp(-z)) - y,
    ),
}


def measures(run, loss, stop):
    """The rule's measure after each pass of a run that has no rule."""
    target, value, derivative = LOSSES[loss]
    thetas, y = run.thetas[:: run.steps_per_pass], CARS[target].to_numpy()
    costs = value(thetas @ X.T, y).mean(axis=1)
    return {
        "gradient": np.linalg.norm(derivative(thetas[:-1] @ X.T, y) @ X / 32, axis=1),
        "step": np.linalg.norm(np.diff(thetas, axis=0), axis=1),
        "cost": costs[1:],
        "improvement": abs(np.diff(costs)),
    }[stop]


@pytest.mark.parametrize("stop", STOPS)
@given(
    loss=st.sampled_from(list(LOSSES)),
    rule=st.sampled_from(["plain", "momentum", "adam"]),
    batch_size=st.sampled_from([None, None, 10]),
    alpha=st.sampled_from([0.003, 0.03, 0.3, 1.1]),
    at=st.integers(0, 399),
    share=st.sampled_from([0.9, 0.99999, 1.00001, 1.1]),
)
def test_the_first_pass_that_meets_the_rule_is_the_last(
    stop, loss, rule, batch_size, alpha, at, share
):
    keywords = {"loss": loss, "rule": rule, "batch_size": batch_size, "alpha": alpha}
    free = gdcore.fit(CARS, LOSSES[loss][0], ["wt", "hp"], iterations=400, **keywords)
    assume(free.costs.max() < 1e6)
    each = measures(free, loss, stop)
    tolerance = share * each[at]
    assume(tolerance > 1e-9 and abs(each - tolerance).min() > 1e-13 * free.costs.max())

    run = free.refit(stop=stop, tolerance=tolerance)
    met = np.flatnonzero(each < tolerance)
    last = (met[0] + 1 if len(met) else 400) * free.steps_per_pass
    assert (run.stopped, run.steps[-1]) == (len(met) > 0, last)
    np.testing.assert_array_equal(run.thetas, free.thetas[: last + 1])


@pytest.mark.parametrize("stop", STOPS)
@given(
    st.sampled_from(["plain", "momentum", "adam"]),
    st.integers(0, 299),
    st.sampled_from([0.9, 0.9999, 1.1]),
)
def test_the_same_holds_for_a_function_that_is_not_convex(stop, rule, at, share):
    free = gdcore.minimize("x^4 - 4x^2 + x + 6", start=2.2, alpha=0.01, iterations=300, rule=rule)
    x = free.thetas[:, 0]
    costs = x**4 - 4 * x**2 + x + 6
    each = {
        "gradient": abs(4 * x**3 - 8 * x + 1)[:-1],
        "step": abs(np.diff(x)),
        "cost": costs[1:],
        "improvement": abs(np.diff(costs)),
    }[stop]
    tolerance = share * max(each[at], 1e-9)
    assume(abs(each - tolerance).min() > 1e-13)
    met = np.flatnonzero(each < tolerance)
    run = free.refit(stop=stop, tolerance=tolerance)
    np.testing.assert_array_equal(run.thetas, free.thetas[: met[0] + 2 if len(met) else None])
