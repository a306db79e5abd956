"""Each cause's claim, over runs of every kind, and cases in which a guess would be wrong."""

import contextlib
import typing
from functools import cache

import numpy as np
import pandas as pd
import pytest

import gdcore
from gdcore.explain.causes import FitCause
from gdcore.explain.overfitting import prediction_variance
from gdcore.solver.rules import RULES
from tests.explain import claims
from tests.support import CARS, cars


@cache
def runs():
    made = []
    for seed in range(1450):
        with contextlib.suppress(gdcore.InputError):  # such as one class in the fitted rows
            made.append(claims.random_run(seed))
    return made


@pytest.mark.parametrize("cause", typing.get_args(FitCause))
def test_a_cause_is_named_only_where_it_holds(cause):
    named = [run for run in runs() if run.verdict.cause == cause]
    assert len(named) >= 3
    for run in named:
        claims.CLAIMS[cause](run)


def test_no_verdict_hides_an_overshoot():
    for run in runs():
        claims.no_overshoot_is_hidden(run)


def test_a_verdict_says_whether_the_stopping_rule_was_met():
    for run in runs():
        unmet = bool(run.settings.stop and run.iterations) and not run.stopped
        assert ("ended the run" in run.verdict.text) == run.stopped
        assert ("never met" in run.verdict.text) == unmet


def test_remedies_change_the_run_and_never_lead_in_a_circle():
    for run in runs()[:200] + runs()[-100:]:
        claims.remedies_change_the_run(run)
        claims.first_remedies_come_to_an_end(run)


def opening(**changes):
    return cars(**{"scale": False, "alpha": 0.1, "iterations": 1000} | changes)


def test_coefficients_that_match_do_not_make_a_poor_fit_converged():
    random = np.random.default_rng(0)
    heat = random.uniform(0, 30, 200)
    run = gdcore.fit(heat, 101325 - 4 * heat + random.normal(0, 15, 200), alpha=0.1, iterations=70)
    assert np.allclose(run.coefficients, run.exact, rtol=1e-3)
    assert run.status == "unfinished"
    before, at = (run.refit(iterations=run.verdict.iterations_needed - n) for n in (1, 0))
    assert at.cost <= 1.01 * run.least_cost < before.cost
    assert (before.status, at.status) == ("unfinished", "converged")


def test_a_perfect_fit_converges_though_its_least_cost_has_no_one_percent():
    run = gdcore.fit([1, 2, 3, 4], [3, 5, 7, 9], alpha=0.1, iterations=120)
    assert run.status == "converged"


def test_scaling_gets_no_credit_for_what_alpha_does():
    assert opening(rule="rmsprop", alpha=0.001).verdict.cause == "small-alpha"
    assert "two reasons" in opening(alpha=0.001, iterations=100).verdict.text
    assert opening(iterations=100).verdict.cause == "scales"


@pytest.mark.parametrize(
    "changes",
    [
        {"alpha": 0.2, "schedule": "exponential"},
        {"alpha": 0.3, "schedule": "inverse-time", "rule": "nesterov"},
    ],
)
def test_a_blow_up_on_the_way_is_told_and_its_remedy_has_none(changes):
    run = opening(**changes)
    assert "overshoot at first" in run.verdict.text
    assert claims.said(run.costs.max(), claims.figure("to # at step", run), 3)
    assert run.refit(**run.verdict.remedies[0].changes).costs.max() < 10 * run.costs[0]


def test_a_run_that_ends_above_its_start_is_not_hovering():
    run = opening(rule="momentum", alpha=0.2, batch_size=8, iterations=100)
    assert run.verdict.cause == "large-alpha"
    assert claims.said(run.cost, claims.figure("ends at #", run), 4)


@pytest.mark.parametrize("rule", [name for name, rule in RULES.items() if not rule.adaptive])
@pytest.mark.parametrize("alpha", [0.4, 5])
@pytest.mark.parametrize("iterations", [1, 30, 300, 1000])
def test_after_a_divergence_the_first_remedy_converges(rule, alpha, iterations):
    run = opening(rule=rule, alpha=alpha, iterations=iterations)
    assert run.status == "diverged"
    assert run.refit(**run.verdict.remedies[0].changes).status == "converged"


def test_a_run_too_long_for_trials_is_not_offered_itself():
    table = gdcore.simulate(100_000, 3, correlation=0.99).assign(y=lambda rows: rows.y > 4)
    run = gdcore.fit(table, "y", loss="logistic", iterations=300)
    assert run.verdict.cause == "several"
    assert [remedy.changes for remedy in run.verdict.remedies] == [{"iterations": 3000}]


def test_separable_classes_hide_no_overshoot():
    size = np.array([20, 35, 50, 65, 90, 110, 140, 160])
    run = gdcore.fit(size, size > 70, loss="logistic", scale=False, alpha=0.01, iterations=100)
    assert run.verdict.cause == "separable"
    assert "overshoot" in run.verdict.text


@pytest.mark.parametrize(("rare", "usual"), [("Alder", "Birch"), ("Cedar", "Birch"), (1, 0)])
def test_the_level_that_separates_is_named(rare, usual):
    table = pd.DataFrame({"school": [usual] * 12 + [rare] * 3, "hours": np.arange(15) % 5})
    run = gdcore.fit(
        table.assign(passed=["no", "yes"] * 6 + ["yes"] * 3), "passed", loss="logistic"
    )
    assert f"each of the 3 rows where “school” is “{rare}”, “passed” is “yes”" in run.verdict.text


@pytest.mark.parametrize("holdout", [0.2, 0.5])
@pytest.mark.parametrize(
    ("feature", "model"),
    [
        ("wt", {"scale": False, "alpha": 0.1, "iterations": 1000}),
        ("hp", {}),
        ("hp", {"degree": 10, "ridge": 1000}),
        ("hp", {"degree": 10, "alpha": 0.01, "iterations": 100}),
    ],
)
def test_no_split_makes_a_line_or_an_underfit_curve_overfit(feature, model, holdout):
    for seed in range(50):
        run = cars([feature], holdout=holdout, holdout_seed=seed, **model)
        assert run.verdict.cause != "overfit"


def test_a_curve_that_plainly_overfits_is_told_so():
    curve = {"degree": 8, "holdout": 0.5, "alpha": 0.1, "iterations": 50_000}
    splits = [cars(["hp"], holdout_seed=seed, **curve) for seed in range(30)]
    plain = [run for run in splits if run.held_out_costs[-1] > 3 * run.held_out_costs.min()]
    assert len(plain) > 5
    assert {run.verdict.cause for run in plain} == {"overfit"}


def test_the_variance_of_held_out_predictions_is_that_of_noise_refitted():
    run = cars(["wt", "hp"], degree=2, ridge=0.5, holdout=0.5)
    fitted, held = CARS.drop(index=run.held_out), CARS.loc[run.held_out]
    # The fit is linear in y, so each row's noise adds the square of what it alone predicts.
    each = (gdcore.fit(fitted[["wt", "hp"]], y, degree=2, ridge=0.5) for y in np.eye(16))
    variance = sum(np.mean(one.predict(held, exact=True) ** 2) for one in each)
    assert prediction_variance(run.problem, run.model.held) == pytest.approx(variance)


def test_a_rise_that_passes_is_not_overfitting():
    x = np.arange(20.0)
    for seed in range(20):
        run = gdcore.fit(x, 1 + x**2, degree=5, holdout=0.2, holdout_seed=seed, iterations=1500)
        assert run.verdict.cause not in ("overfit", "stopped-early")


def test_a_fit_that_is_all_but_perfect_is_told_so_calmly():
    verdict = gdcore.fit([1, 2, 3], [2, 4, 6], scale=False, alpha=0.1, iterations=1000).verdict
    assert (verdict.text[:15], verdict.tone) == ("Very near J = 0", "calm")


@pytest.mark.parametrize(
    "method", [{"loss": "huber", "iterations": 5}, {"rule": "rmsprop", "alpha": 0.1}]
)
def test_the_alpha_that_is_advised_does_not_overshoot(method):
    run = cars(**{"iterations": 100} | method)
    assert run.verdict.remedies
    for remedy in run.verdict.remedies:
        assert "overshoot" not in run.refit(**remedy.changes).verdict.text


def test_a_missing_optimum_does_not_hide_that_a_run_has_hardly_moved():
    assert "α = 0.0001 is too small" in cars(degree=14, alpha=1e-4, iterations=100).verdict.text


def test_noise_beside_a_good_start_is_no_overshoot():
    run = opening(alpha=0.01, batch_size=1, iterations=100, start=[37, -5])
    assert run.verdict.cause == "hovering"


def test_an_unstable_run_whose_cost_is_still_flat_is_not_said_to_have_diverged():
    run = opening(alpha=0.17, iterations=10, start=[37.285, -5.344])
    assert (run.status, run.verdict.text[:8]) == ("diverged", "Unstable")


def test_zigzagging_is_not_blamed_where_a_smaller_alpha_is_slower():
    assert cars(degree=5, alpha=0.41, iterations=100).verdict.cause != "zigzag"


def test_a_separating_value_is_named_among_floats_too():
    table = pd.DataFrame({"dummy": [0.0] * 6 + [1.0] * 3, "y": [0.0, 1.0] * 3 + [1.0] * 3})
    text = gdcore.fit(table, "y", loss="logistic").verdict.text
    assert "each of the 3 rows where “dummy” is 1, “y” is 1," in text
