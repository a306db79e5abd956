"""Check on a typed function, held against programs that are written as students write them."""

import numpy as np
import pytest

from gdcore import InputError, minimize

RUN = minimize("x^2 + xy + 2y^2", start=[-5, 2], alpha=0.1, iterations=12)


def student(alpha=0.1, steps=12, sign=1, in_turn=False):
    x, y, costs = -5.0, 2.0, []
    for _ in range(steps):
        new_x = x - sign * alpha * (2 * x + y)
        x, y = new_x, y - sign * alpha * ((new_x if in_turn else x) + 4 * y)
        costs.append(x * x + x * y + 2 * y * y)
    return x, y, costs


@pytest.mark.parametrize(
    "form",
    ["[{0:.6f} {1:.6f}]", "y = {1:.4f}, x = {0:.4f}", "(x, y) = ({0}, {1})", "{0:.2f};{1:.2f}"],
)
def test_right_numbers_match_however_they_are_printed(form):
    assert RUN.check(form.format(*student())).matches


def test_right_costs_match_as_a_list_a_last_value_or_a_log():
    costs = student()[2]
    log = "\n".join(f"Iteration {k}: cost {costs[k]:.5f}" for k in (0, 5, 10))
    assert all(RUN.check(costs=given).matches for given in (costs, [costs[-1]], log))
    assert not RUN.check(costs=[1.01 * cost for cost in costs]).matches


@pytest.mark.parametrize(
    ("program", "cause"),
    [
        ({"steps": 11}, "iterations"),
        ({"sign": -1}, "wrong-sign"),
        ({"alpha": 0.05}, "alpha"),
        ({"in_turn": True}, "sequential-update"),
    ],
)
def test_a_usual_mistake_is_named_and_can_race(program, cause):
    x, y, costs = student(**program)
    finding = RUN.check(f"{x:.6f}, {y:.6f}", costs)
    assert (finding.matches, finding.causes) == (False, [cause])
    np.testing.assert_allclose(finding.student_run().thetas[-1], [x, y])


def test_other_numbers_get_no_false_cause():
    x, y, _ = student()
    assert RUN.check([y, x]).causes == ["order"]
    assert RUN.check("0.000000 0.000000").causes == ["exact-fit"]
    finding = RUN.check([1.2345, 0.777])
    assert (finding.matches, finding.causes) == (False, [])
    assert "(−8, 3)" in finding.text  # the first gradient
    with pytest.raises(InputError, match="needs 2 numbers"):
        RUN.check("1.5")


def test_a_run_that_a_rule_ended_is_checked_at_its_own_last_step():
    run = RUN.refit(iterations=1000, stop="cost", tolerance=0.01)
    steps = 1 + np.argmax(np.array(student(steps=100)[2]) < 0.01)
    assert run.check(student(steps=steps)[:2]).matches
    assert run.check(student(steps=steps + 1)[:2]).causes == ["iterations"]


def test_functions_are_called_with_the_variables_or_with_a_vector():
    assert RUN.check(gradient=lambda x, y: (2 * x + y, x + 4 * y)).matches
    assert RUN.check(cost=lambda v: v[0] ** 2 + v[0] * v[1] + 2 * v[1] ** 2).matches
    assert "should give (−8, 3)" in RUN.check(gradient=lambda x, y: (2 * x, 4 * y)).text
