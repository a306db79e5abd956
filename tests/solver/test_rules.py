import re
from string import Template
from types import SimpleNamespace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from gdcore.solver import rules
from gdcore.solver.rules import RULES, Hyper, Step
from tests.support import CARS, arrays, cars


def as_python(tex):
    """The little TeX that the formulas use."""
    text = tex.replace(r"\cdot", "*").replace("^", "**").replace(r"\sqrt", "sqrt")
    text = text.replace(r"\frac", "").replace("}{", "}/{")
    return text.replace("{", "(").replace("}", ")")


@pytest.mark.parametrize("name", RULES)
@given(st.lists(st.floats(0.05, 0.95), min_size=10, max_size=10), st.integers(1, 30), st.booleans())
def test_the_printed_formula_is_what_the_code_does(name, numbers, t, uphill):
    rule, (theta, g, v, s, alpha, *hyper) = RULES[name], numbers
    step, g = Step(alpha, t, *hyper), -g if uphill else g
    own = SimpleNamespace(**{key: {"v": v, "s": s}[key] for key in rule.remembers})
    values = step._asdict() | vars(own) | {"theta": theta, "g": g}
    for assigned, line in rule.formula.items():
        filled = Template(line).substitute({key: f"({value!r})" for key, value in values.items()})
        values[assigned] = eval(as_python(filled), {"sqrt": np.sqrt})
    assert rule.update(theta, g, own, step) == pytest.approx(values["theta"], rel=1e-8)
    assert vars(own) == pytest.approx({key: values[key] for key in rule.remembers})


@pytest.mark.parametrize("name", RULES)
def test_a_rule_declares_exactly_what_its_formula_uses(name):
    rule = RULES[name]
    used = set(re.findall(r"\$(\w+)", " ".join(rule.formula.values())))
    assert used & set(Hyper._fields) == set(rule.hyperparameters)
    assert set(rule.formula) == {"theta", *rule.remembers}


def test_a_new_rule_that_declares_nothing_runs_and_gets_true_verdicts():
    @rules.rule("Half", {"theta": r"$theta - $alpha \cdot $g / 2"})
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
