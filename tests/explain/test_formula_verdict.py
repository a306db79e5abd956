"""`minimize` takes a plain loop's steps, and its verdict says only what is so."""

import math
import pickle

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from gdcore import InputError, minimize
from gdcore.page.functions import CLASSICS
from gdcore.solver.rules import RULES

ROSENBROCK = "(1 - x)^2 + 100(y - x^2)^2"


@pytest.mark.parametrize(
    ("function", "start", "alpha", "iterations", "cause", "says"),
    [
        ("x^2", 3, 0.25, 50, "minimum", "a global minimum at x = 0"),
        ("x^2", 3, 0.5, 1, "minimum", "Converged at iteration 1"),
        ("(x - 1)^2 + cosh(y)", [0, 1], 0.2, 99, "minimum", "global minimum at (x, y) = (1, 0)"),
        ("x^4", 0, 0.1, 5, "minimum", "It starts on a global minimum"),
        ("x^4 - 4x^2 + x", 2, 0.02, 99, "minimum", "a local minimum at x = 1.347"),
        ("x^2 - y^2", [1, 0], 0.25, 200, "saddle", "a saddle at (x, y) = (0, 0)"),
        ("x^2 + y^3", [1, 0], 0.25, 200, "saddle", "saddle"),
        ("cos x", 0, 0.1, 10, "maximum", "a maximum at x = 0"),
        ("x^3", 0, 0.1, 10, "inflection", "level point"),
        ("(x - 1)^3", 2, 0.1, 10**4, "inflection", "J falls again on one side"),
        ("x^4 - 3x^3 + 2", -1, 0.01, 10**5, "inflection", "J falls again on one side"),
        ("x^3 - 3x^2 + 3x", 2, 0.1, 10**4, "inflection", "J falls again on one side"),
        ("x^4 - 4x^3 + 6x^2 - 4x + 1", 1, 0.1, 5, "minimum", "minimum at x = 1"),
        ("(x - 2000)^4 - (x - 2000)^2 / 2", 2000, 0.1, 5, "maximum", "a maximum"),
        ("1e6 - x^4", 0, 0.1, 5, "maximum", "a maximum"),
        ("|x| + x", 1, 0.1, 50, "level", "no lower point was found"),
        ("-exp(-x^2)", 1, 200, 50, "level", "Stuck at iteration 1"),
        ("x^2 + 10y^2", [1, 0], 0.3, 30, "minimum", "global"),  # too long a step only along y
        ("x^2 - y^2", [1, 1e-6], 0.1, 35, "falling", "as y rises"),  # it only passes the saddle
        ("x^2", 3, 1, 20, "hopping", "between x = 3 and x = −3"),
        ("|x|", 1.05, 0.1, 100, "hopping", "between x = 0.05 and x = −0.05"),
        ("x^4 - x^2", 0.5, 0.9, 100, "hovering", "up and down"),
        ("x - log x", 3, 6, 20, "domain", "step 1 goes from x = 3 to x = −1"),
        ("sqrt x", 0, 0.1, 20, "domain", "no finite slope"),
        ("2x", 1, 0.1, 20, "falling", "as x falls"),
        ("1/x", 1, 0.1, 20, "falling", "as x rises"),
        ("x^3", -1, 0.1, 100, "falling", "overflow"),
        ("x^2 - y^2", [1, 0.001], 0.1, 30, "falling", "as y rises"),
        ("x^2", 10, 1.1, 10, "diverged", "α = 1.1 is above 1,"),
        ("x^4", 2, 0.2, 20, "diverged", "At x = 2 the curvature allows α only up to 0.04167"),
        ("x^3", 1, 0.1, 100, "short", "Unfinished"),  # it creeps towards 0, and never passes
        ("x + 2 sin x", 1, 0.1, 10, "short", "a local minimum at x = −2.094"),
        ("x^2", 3, 0.1, 0, "no-steps", "J = 9 and the slope is 6"),
    ],
)
def test_the_verdict_names_what_happened(function, start, alpha, iterations, cause, says):
    verdict = minimize(function, start=start, alpha=alpha, iterations=iterations).verdict
    assert (verdict.cause, says in verdict.text) == (cause, True), verdict.text


def test_no_remedy_throws_a_run_out_to_where_the_slope_underflows():
    assert not minimize("-exp(-x^2)", start=5, alpha=0.1).verdict.remedies


def test_the_automatic_alpha_of_a_parabola_does_not_depend_on_where_it_lies():
    near, far = minimize("x^2"), minimize("(x - 100000)^2")
    assert (far.alpha, far.status) == (near.alpha, "converged")


def test_leaving_the_domain_late_in_a_thinned_history_is_placed_exactly():
    x, steps = 1.0, 0
    while x >= 0:
        x, steps = x - 1e-5 / x, steps + 1
    run = minimize("log x", start=1, alpha=1e-5, iterations=10**6)
    assert f"step {steps:,} goes" in run.verdict.text
    assert np.isfinite(run.history.to_numpy()).all()


def test_a_stopping_rule_that_ends_a_run_early_says_how_far_it_was():
    run = minimize(ROSENBROCK, start=[-1.2, 1], alpha=0.001, stop="improvement", tolerance=1e-5)
    distance = math.dist(run.theta, [1, 1])
    assert f"ended the run at iteration {run.steps[-1]:,}" in run.verdict.text
    assert f"still {distance:.2g} away from a global minimum" in run.verdict.text
    assert run.refit(**run.verdict.remedies[0].changes).status == "converged"


@pytest.mark.parametrize("rule", RULES)
def test_each_rule_takes_the_steps_of_its_own_formula(rule):
    keywords = {"rule": rule, "schedule": "inverse-time", "decay": 0.1}
    run = minimize(ROSENBROCK, start=[-1.2, 1], alpha=0.0005, iterations=30, **keywords)
    values = dict.fromkeys(RULES[rule].remembers, 0) | run.settings.hyperparameters
    values["theta"] = np.array([-1.2, 1])
    for t in range(1, 31):
        x, y = values["theta"]
        g = np.array([-2 * (1 - x) - 400 * x * (y - x * x), 200 * (y - x * x)])
        values |= {"g": g, "t": t, "alpha": 0.0005 / (1 + 0.1 * (t - 1))}
        for name, line in RULES[rule].formula.items():
            values[name] = eval(line, vars(np) | values)
    np.testing.assert_allclose(run.theta, values["theta"], rtol=1e-10)


@given(
    st.lists(st.integers(-5, 5), min_size=3, max_size=6).filter(lambda c: c[0]),
    st.integers(-30, 30),
    st.sampled_from([0.001, 0.01, 0.03, 0.1, 0.3, 1]),
    st.sampled_from([1, 10, 300]),
    st.sampled_from(["plain", "momentum", "adam"]),
)
def test_every_claim_about_a_polynomial_is_true(coefficients, tenths, alpha, iterations, rule):
    j = np.polynomial.Polynomial(coefficients[::-1])
    text = " + ".join(f"({c})x^{k}" for k, c in enumerate(coefficients[::-1]))
    run = minimize(text, start=tenths / 10, alpha=alpha, iterations=iterations, rule=rule)
    roots = j.deriv().roots()
    level, cause = roots[abs(roots.imag) < 1e-4].real, run.verdict.cause
    if run.status == "converged":
        at = level[abs(level - run.theta[0]).argmin()]
        assert abs(at - run.theta[0]) < 2e-3 * max(abs(at), 1)
        rises = sorted(np.sign(j(at + np.array([-0.01, 0.01])) - j(at)))
        assert rises == {"minimum": [1, 1], "maximum": [-1, -1], "inflection": [-1, 1]}[cause]
        if "global" in run.verdict.text:
            assert j(at) <= min(j(np.append(level, [-1e6, 1e6]))) + 1e-9
    if cause == "falling":
        assert j(1e9 if "as x rises" in run.verdict.text else -1e9) < -1e8
    for remedy in run.verdict.remedies:
        if cause == "short":
            assert run.refit(**remedy.changes).status == "converged"
        elif "start" not in remedy.changes:
            assert run.refit(**remedy.changes).status != "diverged"


@pytest.mark.parametrize("name", [name for name in CLASSICS if name != "A saddle"])
def test_a_classic_reaches_a_minimum_with_its_own_settings_and_with_automatic_ones(name):
    function, settings, _ = CLASSICS[name]
    assert minimize(function, **settings).verdict.cause == "minimum"
    assert minimize(function, start=settings["start"]).verdict.cause == "minimum"


def test_a_run_has_a_history_by_name_and_can_be_refitted_printed_and_pickled():
    run = minimize("b^2 + 2a^2", start={"b": 3, "a": 1}, alpha=0.25, iterations=2)
    assert run.history.to_dict("list") == {
        "step": [0, 1, 2], "cost": [11, 2.25, 0.5625], "a": [1, 0, 0], "b": [3, 1.5, 0.75],
    }  # fmt: skip
    assert list(run.gradient) == [0, 1.5]
    assert run.refit(iterations=1).cost == 2.25
    assert "J = b^2 + 2a^2" in repr(pickle.loads(pickle.dumps(run)))


@pytest.mark.parametrize(
    ("keywords", "says"),
    [
        ({"batch_size": 2}, "has no rows"),
        ({"start": [1, 2]}, "needs 1: x"),
        ({"start": -1}, "not defined at the start"),
        ({"iterations": 10**12}, "would take over"),
    ],
)
def test_settings_that_cannot_be_used_are_refused(keywords, says):
    with pytest.raises(InputError, match=says):
        minimize("log x", **keywords)
