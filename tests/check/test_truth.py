"""A right answer is never called wrong, and a cause is named only where the digits carry it."""

import math

import numpy as np
import pytest
from hypothesis import assume, given, settings
from hypothesis import strategies as st

import gdcore
from gdcore.solver.convex import ConvexProblem
from gdcore.solver.quadratic import QuadraticProblem
from tests.check.student import data, descend, printed
from tests.support import CARS, cars

HOMEWORK = {"scale": False, "alpha": 0.01, "iterations": 1500}
RUN, WT, MPG = cars(**HOMEWORK), CARS[["wt"]].to_numpy(), CARS["mpg"].to_numpy()

# c is the intercept, m the slope, s the slope with its sign set apart, and j the cost.
FORMS = [
    "{c} {m}", "[{c}, {m}], J = {j}", "{c} {m} {j}", "cost: {j}\ntheta: [{c} {m}]",
    "m = {m}, c = {c}", "w={m}\nb={c}\nloss={j}", "m, b = {m}, {c}", "θ₁ = {m}; θ₀ = {c}",
    "The slope is {m} and the intercept is {c}.", "a = {m}, b = {c}", "b = {m}, a = {c}",
    "k = {m}, d = {c}", "theta_0 - {c}\ntheta_1 - {m}", "x1 {m}\nconst {c}", "[{m}] {c}",
    "   x1 (Intercept)\n{m} {c}", "y = {c} {s}·x1", "y = {m}x + {c}", "h(x) = {c} + ({m}) * x",
    "ŷ = {m}*size + {c}, J = {j}", r"$y = {c} {s} \cdot x$", "coef_: [{m}] intercept_: {c}",
    "p = 1 / (1 + exp(-({c} + x1*{m})))", "[{m}] [{c}]", "1 (Intercept) {c}\n2 x1 {m}",
    "alpha = 0.02, after 50 iterations: {c}, {m}", "θ = [{c}, {m}]\nFor x1 = 3.5 we predict 7.25",
]  # fmt: skip


def written(value, digits, cut):
    decimals = max(0, digits - 1 - math.floor(math.log10(abs(value))))
    value = math.trunc(value * 10**decimals) / 10**decimals if cut else value
    return f"{value:.{decimals}f}"


@pytest.mark.parametrize("form", FORMS)
@settings(max_examples=10)
@given(
    seed=st.integers(0, 1000),
    loss=st.sampled_from(["half-mse", "mse", "logistic"]),
    scale=st.sampled_from([False, True, "min-max"]),
    own_units=st.booleans(),
    digits=st.integers(3, 12),
    cut=st.booleans(),
    minus=st.sampled_from("-−"),
)
def test_a_right_answer_is_right_in_any_form(form, seed, own_units, digits, cut, minus, **method):
    x, y = data(seed, features=1, logistic=method["loss"] == "logistic")
    method |= {"alpha": 0.02, "iterations": 50}
    *thetas, costs = descend(x, y, **method)
    values = *thetas[own_units], costs[-1]
    c, m, j = (written(value, digits, cut).replace("-", minus) for value in values)
    s = f"{minus} {m[1:]}" if m[0] == minus else f"+ {m}"
    assert gdcore.fit(x, y, **method).check(form.format(c=c, m=m, s=s, j=j)).matches


@pytest.mark.parametrize("form", FORMS)
def test_a_mistake_is_not_lost_in_any_form(form):
    (c, m), _, costs = descend(WT, MPG, ["sequential-update"], **HOMEWORK)
    text = form.replace("x1", "wt").format(c=c, m=m, s=f"- {-m}", j=costs[-1])
    finding = RUN.check(text)
    assert not finding.matches
    if not form.startswith(("k =", "theta_0 -")):  # which are read so only where that is right
        assert finding.causes == ["sequential-update"]


def test_names_and_signs_count():
    c, m = RUN.theta
    for text in f"m = {c}, c = {m}", f"y = {c} + {-m}x", f"theta1 = {c}, theta0 = {m}":
        assert not RUN.check(text).matches


@pytest.mark.parametrize("iterations", [1500, 20_000])
def test_single_precision_is_right_without_saying_so(iterations):
    x, theta = np.float32(np.column_stack([np.ones(32), WT])), np.zeros(2, np.float32)
    for _ in range(iterations):
        theta -= np.float32(0.01) * x.T @ (x @ theta - np.float32(MPG)) / 32
    run = RUN.refit(iterations=iterations)
    for text in str(theta), str(theta.tolist()), f"{theta[0]:.8f} {theta[1]:.8f}":
        assert run.check(text).matches


def test_too_few_digits_are_unclear_unless_the_answer_is_that_short():
    finding = RUN.check("26 -2")
    assert (finding.matches, finding.unclear, finding.causes) == (False, True, [])
    assert ["sequential-update"] in finding.candidates
    assert RUN.check("25.8 -2.1").matches
    assert not RUN.check("31 -4").unclear
    line = gdcore.fit([[1], [2], [3]], [3, 5, 7], scale=False, alpha=0.1, iterations=1000)
    assert line.check("[1. 2.]").matches


# Not any factor: 2 gives MSE's numbers, and 8/3 those of 4,000 iterations.
@pytest.mark.parametrize("factor", np.linspace(0.3, 3, 10).round(1))
@pytest.mark.parametrize("digits", [2, 3, 4])
def test_a_slip_that_is_not_known_is_not_blamed_on_one_that_is(factor, digits):
    theta = descend(WT, MPG, **HOMEWORK | {"alpha": 0.01 * factor * math.pi / 3})[0]
    assert RUN.check(printed(theta, digits)).causes in ([], ["alpha"])


def test_what_may_be_right_but_cannot_be_repeated_is_unclear():
    shuffled = cars(batch_size=4, alpha=0.01, iterations=20)
    assert shuffled.check(shuffled.refit(seed=1).theta).unclear
    method = {"loss": "logistic", "scale": False, "alpha": 0.01, "iterations": 2000}
    x, y = CARS[["hp", "disp"]].to_numpy(float), CARS["am"].to_numpy(float)
    chaotic = gdcore.fit(x, y, **method).check(descend(x, y, **method)[0])
    assert (chaotic.unclear, "magnifies rounding" in chaotic.text) == (True, True)


@settings(max_examples=10)
@given(st.integers(0, 1000), st.booleans(), st.sampled_from([0, 3]), st.integers(5, 10))
def test_the_normal_equations_are_the_exact_fit(seed, scale, ridge, digits):
    x, y = data(seed)
    run = gdcore.fit(x, y, scale=scale, ridge=ridge, alpha=0.01, iterations=60)
    x = np.column_stack([np.ones(30), (x - x.mean(0)) / x.std(0, ddof=1) if scale else x])
    theta = np.linalg.solve(x.T @ x + np.diag([0, ridge, ridge]), x.T @ y)
    finding = run.check(printed(theta, digits))
    assert (finding.causes, finding.changes) == (["exact-fit"], {})
    assert finding.student_run().thetas[-1] == pytest.approx(theta)
    assert sorted(run.check(printed(np.roll(theta, -1), digits)).causes) == ["exact-fit", "order"]


def test_an_optimum_that_is_unknown_is_no_cause(monkeypatch):
    runs = [gdcore.fit(*data(0), loss=loss, iterations=5) for loss in ("mse", "huber")]
    for problem in QuadraticProblem, ConvexProblem:
        monkeypatch.setattr(problem, "optimum", property(lambda own: np.full(own.n, np.nan)))
    monkeypatch.setattr(ConvexProblem, "has_optimum", True)
    assert [run.check(run.theta * 1.2345).causes for run in runs] == [[], []]


@settings(max_examples=4)
@given(st.integers(0, 1000), st.sampled_from(["half-mse", "mse", "logistic"]))
def test_the_penalty_may_be_in_the_cost_alone_or_have_the_wrong_sign(seed, loss):
    x, y = data(seed, logistic=loss == "logistic")
    method = {"loss": loss, "alpha": 0.05, "iterations": 20}
    run = gdcore.fit(x, y, ridge=2, **method)
    theta, _, costs = descend(x, y, **method)
    cost = costs[-1] + (2 if loss == "mse" else 1) * theta[1:] @ theta[1:] / 30
    finding = run.check(theta, cost)
    assert (finding.causes, "though not in the cost" in finding.text) == (["penalty"], True)
    finding = run.check(descend(x, y, ridge=-2, **method)[0])
    assert (finding.causes, "sign is reversed" in finding.text) == (["penalty"], True)


@settings(max_examples=4)
@given(st.integers(0, 1000))
def test_scikit_learns_default_penalty_is_known_though_its_solver_stops_short(seed):
    x, y = data(seed, logistic=True)
    theta = descend(x, y, loss="logistic", scale=False, ridge=1, alpha=0.5, iterations=2000)[0]
    run = gdcore.fit(x, y, loss="logistic")
    # So loose a match, this near the run's own numbers, could be luck.
    assume(abs(theta).min() > 0.05 and not np.allclose(theta, run.theta, rtol=0.15))
    finding = run.check(theta * [1.0001, 0.9998, 1.0002])
    assert (sorted(finding.causes), "C = 1" in finding.text) == (["penalty", "scaling"], True)
