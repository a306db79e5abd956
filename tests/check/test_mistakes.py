"""Each wrong answer comes from student.py, which shares no code with the check."""

from itertools import combinations

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import gdcore
from tests.check.student import SLIPS, data, descend, printed
from tests.support import cars

X, Y = data(0)
PLAIN = {"alpha": 0.01, "iterations": 60, "scale": False}
METHODS = {
    "raw": PLAIN,
    "scaled": PLAIN | {"scale": True},
    "mse and ridge": PLAIN | {"scale": "population", "loss": "mse", "ridge": 3},
    "logistic": PLAIN | {"loss": "logistic", "ridge": 3},
    "momentum": PLAIN | {"rule": "momentum", "alpha": 0.001, "batch_size": 8, "shuffle": False},
}


def check(slips, method=PLAIN, seed=0, digits=10, **given):
    x, y = data(seed, logistic=method.get("loss") == "logistic")
    theta, _, costs = descend(x, y, slips, **method, **given)
    assert np.isfinite(costs).all()
    costs = printed(costs[-1:], digits) if "cost-factor" in slips else None
    return gdcore.fit(x, y, **method).check(printed(theta, digits), costs)


def slips_of(method):
    if method.get("loss") == "logistic":
        own = ["missing-sigmoid", "swapped-classes", "penalised-intercept"]
        return [*sorted(set(SLIPS) - {"scaled-target"}), *own]
    return [*SLIPS, "penalised-intercept"] if "ridge" in method else SLIPS


@pytest.mark.parametrize("name", METHODS)
@settings(max_examples=3)
@given(seed=st.integers(1, 10_000))
def test_every_mistake_is_found_on_random_data(name, seed):
    assert check((), METHODS[name], seed).matches
    for slip in slips_of(METHODS[name]):
        finding = check([slip], METHODS[name], seed)
        assert not finding.matches
        arrived = finding.causes == ["exact-fit"] and slip == "summed-gradient"
        assert finding.causes == [slip] or (arrived and [slip] in finding.candidates)


def test_every_pair_is_found():
    one_mistake = [{"alpha", "mse-gradient"}, {"alpha", "summed-gradient"}, {"missing-x", "order"}]
    one_mistake += [{"mse-gradient", "summed-gradient"}, {"missing-x", "scaled-target"}]
    pairs = [set(pair) for pair in combinations(SLIPS, 2) if set(pair) not in one_mistake]
    assert [pair for pair in pairs if set(check(pair).causes) != pair] == []


def test_powers_and_adam_have_their_mistakes_too():
    method = {"alpha": 0.02, "iterations": 40, "rule": "adam"}
    powers = np.column_stack([X, X[:, 0] ** 2, X[:, 0] * X[:, 1], X[:, 1] ** 2])
    run = gdcore.fit(X, Y, degree=2, **method)
    for slip in ("sequential-update", "gradient-not-reset", "lost-row", "scaling"):
        assert run.check(descend(powers, Y, [slip], **method)[0]).causes == [slip]


@pytest.mark.parametrize("spread", [0.02, 0.3, 3])
def test_random_numbers_of_four_digits_seldom_get_a_cause(spread):
    random, named = np.random.default_rng(0), 0
    run = cars(scale=False, alpha=0.01, iterations=1500)
    for _ in range(35):
        theta = run.theta * (1 + spread * random.normal(size=2))
        cost = run.cost * np.exp(spread * random.normal(size=1))
        named += bool(run.check(printed(theta, 4)).causes)
        named += bool(run.check(costs=printed(cost, 4)).causes)
    assert named == 0


@pytest.mark.parametrize("alpha", [0.001, 0.004, 0.015, 0.024, 0.0123, 1e-5])
def test_her_alpha_is_found(alpha):
    assert check(["alpha"], her_alpha=alpha).changes == {"alpha": alpha}


@pytest.mark.parametrize("iterations", [1, 6, 37, 100, 600, 777])
def test_her_iterations_are_found(iterations):
    assert check(["iterations"], her_iterations=iterations).changes == {"iterations": iterations}


def test_a_doubled_alpha_is_named_beside_the_mse_gradient():
    finding = check(["alpha"], her_alpha=0.02)
    assert finding.causes == ["mse-gradient"]
    assert "The same numbers come out if α is 0.02" in finding.text


def test_half_the_alpha_is_named_beside_a_gradient_over_2m():
    finding = check(["alpha"], her_alpha=0.005)
    assert (finding.causes, finding.convention) == (["alpha"], False)
    assert "α is 0.005" in finding.text
    assert "gradient is divided by 2m" in finding.text
    assert "not a bug" not in finding.text
    assert "not a bug" in check(["alpha"], her_alpha=0.003).text


def test_mse_is_one_convention_and_so_pairs_with_a_scaling():
    run, own = gdcore.fit(X, Y, **PLAIN), PLAIN | {"loss": "mse", "scale": "population"}
    theta, _, costs = descend(X, Y, **own)
    finding = run.check(theta, costs[-1])
    assert (sorted(finding.causes), finding.convention) == (["mse-gradient", "scaling"], True)
    assert finding.changes == {"loss": "mse", "scale": "population"}
    theta, _, costs = descend(X, Y, ["mse-gradient"], **PLAIN)
    assert not run.check(theta, costs[-1]).convention  # the gradient is not that of the cost


def test_too_few_digits_to_tell_alpha_from_iterations_asks_for_more():
    method = {"alpha": 0.0001, "iterations": 1000, "scale": False}
    few = check(["iterations"], method, digits=3, her_iterations=2000)
    assert (few.matches, few.causes, "more digits" in few.text) == (False, [], True)
    assert check(["iterations"], method, digits=7, her_iterations=2000).causes == ["iterations"]


def test_a_converged_run_says_what_it_hides():
    method = {"alpha": 0.3, "iterations": 2000}
    finding = check(["sequential-update"], method)
    assert finding.matches
    assert "converged hides" in finding.text
    costs = descend(X, Y, ["sequential-update"], **method)[2]
    assert gdcore.fit(X, Y, **method).check(costs=costs[:4]).causes == ["sequential-update"]


def test_a_mistake_that_changes_nothing_is_not_said_to_hide():
    for method in (PLAIN, METHODS["scaled"]):
        assert "hide" not in check((), method).text


def test_a_repeated_cost_is_no_more_evidence_than_one():
    run = cars(scale=False, alpha=0.01, iterations=1500)
    assert run.check(costs="iteration 1: cost 2\n" * 30).causes == []


def test_own_units_are_right_and_show_mistakes_too():
    method = METHODS["scaled"]
    run = gdcore.fit(X, Y, **method)
    assert "own units" in run.check(descend(X, Y, **method)[1]).text
    assert run.check(descend(X, Y, ["scaling"], **method)[1]).changes == {"scale": "min-max"}


@pytest.mark.parametrize(
    "slips", [["scaling"], ["mse-gradient"], ["alpha", "scaling"], ["no-intercept"]]
)
@pytest.mark.parametrize("with_costs", [False, True])
def test_adopting_her_convention_makes_her_numbers_right(slips, with_costs):
    theta, _, costs = descend(X, Y, slips, **PLAIN)
    run, given = gdcore.fit(X, Y, **PLAIN), (theta, costs if with_costs else None)
    assert run.refit(**run.check(*given).changes).check(*given).matches


def test_a_bug_is_not_offered_for_adoption():
    finding = check(["sequential-update"])
    assert (finding.convention, finding.changes) == (False, {})
    assert "θ₁ is updated with the new θ₀. Compute the whole gradient first." in finding.text


def test_her_course_is_the_one_that_she_ran():
    method = METHODS["scaled"]
    run, (theta, own, costs) = gdcore.fit(X, Y, **method), descend(X, Y, ["scaling"], **method)
    student_run = run.check(theta).student_run()
    assert run.problem.scaling.coefficients(student_run.thetas[-1]) == pytest.approx(own)
    assert run.problem.costs(student_run.thetas) == pytest.approx(costs[student_run.steps])


def test_what_is_not_explained_is_measured_and_given_the_first_step():
    run = gdcore.fit(X, Y, **PLAIN)
    finding = run.check(run.theta * [1, 1.1, 1])
    first = descend(X, Y, **PLAIN | {"iterations": 1})[0]
    assert (finding.matches, finding.causes) == (False, [])
    assert "θ₁ is furthest off" in finding.text
    assert "10% away" in finding.text
    assert f"{first[0]:.7g}" in finding.text
    assert "You gave 2 numbers" in run.check("1.234 5.678").text


def test_one_wrong_cost_among_many_is_seen():
    costs = descend(X, Y, **PLAIN)[2]
    costs[41] *= 1.001
    assert "at iteration 41" in gdcore.fit(X, Y, **PLAIN).check(costs=costs).text


def test_nan_gets_a_list_of_what_overflows_and_no_cause():
    method = {"alpha": 0.1, "iterations": 2000, "scale": True}
    x = 30 * X
    finding = gdcore.fit(x, Y, **method).check("[nan nan nan]")
    assert (finding.matches, finding.causes, finding.unclear) == (False, [], False)
    for slip in set(SLIPS) - {"alpha", "gradient-not-reset"}:  # which have several forms
        theta = descend(x, Y, [slip], **method, her_scale=False)[0]
        assert ([slip] in finding.candidates) == (not (abs(theta) < 1e300).all()), slip
    assert "the features are not scaled" in finding.text

    raw = cars(scale=False, alpha=0.05, iterations=2000)
    for pasted in ({"costs": "NaN"}, {"theta": "nan"}, {"theta": "-Inf -Inf"}):
        assert ["summed-gradient"] in raw.check(**pasted).candidates
    assert not raw.check("nan 1 nan").matches
    assert raw.refit(alpha=1).check([np.nan, np.nan]).matches
    holed = gdcore.fit(np.where(X > 3, np.nan, X), Y).check("NA NA NA")
    assert (holed.causes, holed.candidates[0]) == ([], ["missing-values"])


def test_costs_that_run_into_infinity_are_explained_by_the_finite_ones():
    method = {"alpha": 0.5, "iterations": 900, "scale": "range"}
    costs = descend(10 * X, Y, ["scaling"], **method, her_scale=False)[2]
    assert not np.isfinite(costs[-1])
    assert gdcore.fit(10 * X, Y, **method).check(costs=str(costs)).causes == ["scaling"]


def test_a_saturated_sigmoid_explains_a_nan_cost_beside_a_right_theta():
    x, y = data(0, logistic=True)
    run = gdcore.fit(100 * x, y, loss="logistic", scale=False, alpha=0.1, iterations=3)
    assert run.check(run.theta, "nan").causes == ["log-of-zero"]
    calm = run.refit(scale=True)
    assert calm.check(costs="nan").candidates == [["missing-sigmoid"]]


@pytest.mark.parametrize("slips", [["sequential-update"], ["scaling", "iterations"], ["alpha"]])
def test_a_long_logistic_run_is_explained_within_the_work_limit(slips):
    method = {"loss": "logistic", "alpha": 0.001, "iterations": 10_000}
    x, y = data(1, rows=100, logistic=True)
    finding = gdcore.fit(x, y, **method).check(descend(x, y, slips, **method)[0])
    assert sorted(finding.causes) == sorted(slips)


def test_the_search_stops_at_its_limit_and_says_so(monkeypatch):
    run = gdcore.fit(X, Y, **METHODS["momentum"])
    monkeypatch.setattr("gdcore.solver.work.seconds_per_pass", lambda *_: 0.05)
    assert "too long to try every mistake" in run.check(run.theta * 1.2345).text


def test_right_costs_are_not_doubted_for_what_no_cost_can_show():
    method = METHODS["logistic"]
    x, y = data(0, logistic=True)
    finding = gdcore.fit(x, y, **method).check(costs=descend(x, y, **method)[2][:4])
    assert finding.matches
    assert "hide" not in finding.text


@pytest.mark.parametrize("units", [0, 1])
def test_features_in_another_order_are_called_that(units):
    method = METHODS["scaled"]
    finding = gdcore.fit(X, Y, **method).check(printed(descend(X[:, ::-1], Y, **method)[units], 6))
    assert not finding.matches
    assert "right numbers in another order" in finding.text


def test_powers_of_scaled_features_get_a_hint():
    z = (X[:, 0] - X[:, 0].mean()) / X[:, 0].std(ddof=1)
    theta = descend(np.column_stack([z, z**2]), Y, **PLAIN)[0]
    finding = gdcore.fit(X[:, :1], Y, degree=2, **METHODS["scaled"]).check(theta)
    assert (finding.causes, "scale before taking powers" in finding.text) == ([], True)


@pytest.mark.parametrize("size", [None, 8])
def test_huber_is_checked_as_huber(size):
    run = cars(loss="huber", delta=2, alpha=0.3, iterations=40, batch_size=size, shuffle=False)
    assert run.check(run.theta, run.costs[-1]).matches
    for changes, cause in [({"loss": "half-mse"}, "squared-error"), ({"scale": False}, "scaling")]:
        other = run.refit(**changes)
        assert run.check(other.theta, other.cost).causes == [cause]
    assert run.check(gradient=lambda x, y, t: x.T @ np.clip(x @ t - y, -2, 2) / len(y)).matches
    assert run.check(gradient=lambda x, y, t: x.T @ (x @ t - y) / len(y)).causes == [
        "squared-error"
    ]
