"""Every rule, schedule and loss is held against what it declares, so a new one is too."""

import ast
import math
from types import SimpleNamespace

import numpy as np
import pytest
from hypothesis import assume, given
from hypothesis import strategies as st

from gdcore.solver import speed
from gdcore.solver.descent import predict
from gdcore.solver.losses import LOSSES
from gdcore.solver.rules import HYPERPARAMETERS, RULES, Step
from gdcore.solver.schedules import SCHEDULES
from tests.support import fit_all, printed_values, tables

FRACTIONS = st.floats(0.05, 0.95)


def assert_prints(formula, values, wanted):
    for language, value in printed_values(formula, values).items():
        assert value == pytest.approx(wanted, rel=1e-8, abs=1e-12), language


@pytest.mark.parametrize("name", RULES)
@given(st.data(), st.integers(1, 30), FRACTIONS, st.sampled_from([1, -1]))
def test_a_rules_formula_is_what_its_code_does(name, data, t, size, sign):
    rule, g = RULES[name], sign * size
    names = ("theta", "alpha", *rule.remembers, *HYPERPARAMETERS)
    values = {key: data.draw(FRACTIONS) for key in names} | {"t": t, "g": g}
    own = SimpleNamespace(**{key: values[key] for key in rule.remembers})
    theta = rule.update(values["theta"], g, own, Step(*(values[key] for key in Step._fields)))
    for assigned, line in rule.formula.items():
        new = theta if assigned == "theta" else getattr(own, assigned)
        assert_prints(line, values, new)
        values[assigned] = new


@pytest.mark.parametrize("name", RULES)
def test_a_rule_declares_exactly_what_its_formula_uses(name):
    rule = RULES[name]
    nodes = ast.walk(ast.parse("\n".join(rule.formula.values())))
    used = {node.id for node in nodes if isinstance(node, ast.Name)}
    assert used & HYPERPARAMETERS.keys() == set(rule.hyperparameters)
    assert set(rule.formula) == {"theta", *rule.remembers}


@pytest.mark.parametrize("name", SCHEDULES)
@given(FRACTIONS, FRACTIONS, st.floats(0, 30))
def test_a_schedules_formula_is_what_its_code_does(name, alpha, decay, passes):
    schedule = SCHEDULES[name]
    values = {"alpha": alpha, "decay": decay, "passes": passes}
    assert_prints(schedule.formula, values, schedule.rate(alpha, decay, passes))
    assert schedule.rate(alpha, decay, 0) == pytest.approx(alpha)


@pytest.mark.parametrize("name", sorted(SCHEDULES.keys() - {"constant"}))
def test_a_schedule_falls_as_it_says(name):
    schedule = SCHEDULES[name]
    assert 0.005 < schedule.rate(1, schedule.falls_to(0.01) / 64, 64) < 0.01 + 1e-12  # if in steps


@st.composite
def rows(draw, loss):
    """z, y and the loss's parameters."""
    y = draw(st.sampled_from([0.0, 1.0]) if loss.classifies else st.floats(-8, 8))
    return draw(st.floats(-8, 8)), y, *(draw(FRACTIONS) for _ in loss.parameters)


@pytest.mark.parametrize("loss", LOSSES.values(), ids=LOSSES)
@given(st.data())
def test_a_losss_formulas_are_what_its_code_does(loss, data):
    z, y, *parameters = row = data.draw(rows(loss))
    values = dict(zip(loss.parameters, parameters, strict=True))
    values |= {"z": z, "y": y, "y_hat": loss.prediction(z)}
    assert_prints(loss.formula, values, loss.value(*row))
    assert_prints(loss.derivative_formula, values, loss.derivative(*row))
    if loss.classifies:
        assert_prints(loss.probability_formula, values, loss.probability(z))
        assert_prints(loss.finite_formula, values, loss.value(*row))


@pytest.mark.parametrize("loss", LOSSES.values(), ids=LOSSES)
@given(st.data())
def test_a_losss_derivatives_are_those_of_its_value(loss, data):
    (z, *rest), h = data.draw(rows(loss)), 1e-6

    def slope(function):
        return (function(z + h, *rest) - function(z - h, *rest)) / (2 * h)

    assert loss.derivative(z, *rest) == pytest.approx(slope(loss.value), abs=1e-6)
    assert 0 <= loss.curvature(z, *rest) <= loss.max_curvature(*rest[1:])
    assume(abs(loss.curvature(z + h, *rest) - loss.curvature(z - h, *rest)) < 1e-3)  # no corner
    assert loss.curvature(z, *rest) == pytest.approx(slope(loss.derivative), abs=1e-6)


@pytest.mark.parametrize("loss", LOSSES.values(), ids=LOSSES)
def test_a_loss_has_the_properties_that_it_declares(loss):
    z, ones = np.linspace(-9, 9, 37), [1.0] * len(loss.parameters)
    far, further = (
        loss.per_row(loss.derivative, np.array(size), 0, ones) for size in (50.0, 500.0)
    )
    for function in (loss.value, loss.derivative, loss.curvature):
        far_off = loss.per_row(function, np.array([-1e100, 1e100]), 1, ones)
        assert np.isfinite(far_off).all(), "write it in a form that cannot overflow"
    assert loss.bounded == (further < 1.01 * far)
    assert loss.quadratic == np.allclose(loss.per_row(loss.value, z, 1, ones), (z - 1) ** 2 / 2)
    assert loss.classifies or not loss.per_row(loss.derivative, z, z, ones).any()


@pytest.mark.parametrize("loss", LOSSES.values(), ids=LOSSES)
def test_a_losss_compiled_value_and_derivative_are_plain_pythons(loss):
    sizes = np.geomspace(1e-8, 1e5, 200)
    z, parameters = np.concatenate([sizes, -sizes]), (0.7,) * len(loss.parameters)
    for function in filter(speed.can_compile, (loss.value, loss.derivative)):
        for y in (0.0, 1.0):
            bundles = speed.bundled([np.array([[1.0, y]])], 1, 2)
            found = speed.mean_losses(predict, function, parameters, bundles, 1, z[:, None])
            wanted = loss.per_row(function, z, y, parameters)
            np.testing.assert_allclose(found, wanted, rtol=1e-14, atol=3e-16)


@pytest.mark.parametrize("name", LOSSES)
@given(tables(), st.sampled_from([None, 1, 5]), st.sampled_from([0, 2]))
def test_a_loss_is_descended_as_in_a_textbook_loop(name, frame, size, ridge):
    loss = LOSSES[name]
    frame["y"] = 1.0 * (frame["y"] > frame["y"].median()) if loss.classifies else frame["y"]
    settings = {"batch_size": size, "shuffle": False, "ridge": ridge, "alpha": 1e-4}
    run = fit_all(frame, loss=name, scale=False, iterations=3, **settings)
    x, y, parameters = (
        frame.assign(y=1).to_numpy(),
        frame["y"].to_numpy(),
        run.problem.loss_parameters,
    )
    x, theta, m = np.roll(x, 1, axis=1), np.zeros(frame.shape[1]), len(frame)
    penalty = ridge / m * (np.arange(len(theta)) > 0)
    for first in 3 * list(range(0, m, size or m)):
        batch = slice(first, first + (size or m))
        errors = loss.per_row(loss.derivative, x[batch] @ theta, y[batch], parameters)
        mean = x[batch].T @ errors / len(errors) + penalty * theta
        theta = theta - 1e-4 * loss.weight_over(len(errors)) * mean
    np.testing.assert_allclose(run.theta, theta, rtol=1e-9, atol=1e-15)
    losses = loss.per_row(loss.value, x @ theta, y, parameters)
    assert math.isclose(run.cost, loss.weight_over(m) * (losses.mean() + penalty @ theta**2 / 2))

    if run.problem.has_optimum:
        errors = loss.per_row(loss.derivative, x @ run.optimum, y, parameters)
        gradient = x.T @ errors / m + penalty * run.optimum
        assert (abs(gradient) < 1e-8 * np.hypot.reduce(x, axis=0)).all()
