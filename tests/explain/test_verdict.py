import re
from itertools import combinations, product

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import gdcore
from gdcore.solver.rules import RULES
from tests.support import TEN, cars, fit_all, tables

RAW = {"scale": False}


@pytest.mark.parametrize(
    ("cause", "words", "features", "keywords"),
    [
        ("converged", "at iteration 992", ["wt"], {**RAW, "alpha": 0.1}),
        ("converged", "by iteration", ["wt"], {"alpha": 0.1, "rule": "adam"}),
        ("diverged", "α = 0.2 is above 0.1639, the limit", ["wt"], {**RAW, "alpha": 0.2}),
        ("diverged", "0.16391 is above 0.163906,", ["wt"], {**RAW, "alpha": 0.16391}),
        ("zigzag", "close to 0.1639", ["wt"], {**RAW, "alpha": 0.1638}),
        ("zigzag", "yet θ creeps because", ["disp"], {**RAW, "alpha": 2.9e-5}),
        ("zigzag", "α = 2 is at 2,", ["wt"], {"alpha": 2}),
        ("small-alpha", "α = 0.001 is too small", ["wt"], {"alpha": 0.001}),
        (
            "scales",
            "“hp” is about 160 in size, “wt” about 3.4",
            ["wt", "hp"],
            {**RAW, "alpha": 7e-5},
        ),
        ("scales", "“qsec” lies around 17.8", ["qsec"], {**RAW, "alpha": 0.003}),
        ("correlated", "“disp”, “wt” and “carb” are correlated", TEN, {"alpha": 0.01}),
        ("hovering", "only some of the rows", ["wt"], {"alpha": 0.05, "batch_size": 1}),
    ],
)
def test_causes_are_told_apart(cause, words, features, keywords):
    verdict = cars(features, iterations=1000, **keywords).verdict
    assert verdict.cause == cause
    assert words in verdict.text


def test_a_run_prints_its_verdict_remedies_and_coefficients():
    text = repr(cars(**RAW, alpha=0.2, iterations=10))
    for part in ("mpg ~ wt", "Diverged", "Use α = 0.08", "Scale the features", "37.2851"):
        assert part in text


def agrees(run):
    return bool(np.all(abs(run.coefficients - run.exact) <= 1e-3 * abs(run.exact)))


@settings(max_examples=150)
@given(tables(), st.booleans(), st.floats(0.005, 0.999))
def test_the_predicted_iteration_is_the_one_at_which_a_real_run_converges(frame, scale, share):
    alpha = share * fit_all(frame, scale=scale, iterations=1).alpha_limit
    needed = fit_all(frame, scale=scale, alpha=alpha, iterations=1).verdict.iterations_needed
    if 1 < needed < 2_000_000:
        lengths = (needed - 1, needed, needed + 1, 2 * needed)
        runs = [fit_all(frame, scale=scale, alpha=alpha, iterations=n) for n in lengths]
        assert [agrees(run) for run in runs] == [False, True, True, True]
        assert [run.status for run in runs[:2]] == ["unfinished", "converged"]


def remedied(frame, run):
    for remedy in run.verdict.remedies:
        yield remedy.label, fit_all(frame, **run.settings.changed() | remedy.changes)


@settings(max_examples=200)
@given(tables(), st.booleans(), st.floats(-3, 0.5), st.sampled_from([3, 50, 1000]), st.booleans())
def test_remedies_for_batch_descent_do_what_they_say(frame, scale, power, iterations, collinear):
    if collinear:
        frame.insert(1, "twin", 3 * frame["x0"] - 1)
    alpha = 10**power * fit_all(frame, scale=scale, iterations=1).alpha_limit
    run = fit_all(frame, scale=scale, alpha=alpha, iterations=iterations)
    assert run.verdict.remedies or run.status == "converged"
    for label, after in remedied(frame, run):
        if label.startswith("Drop"):
            assert after.condition_number < np.inf
            assert after.least_cost == pytest.approx(run.least_cost)
        elif label.startswith("Use α"):
            assert (np.diff(after.history["cost"]) <= 1e-12).all()
            sooner = after.verdict.iterations_needed < (run.verdict.iterations_needed or np.inf)
            assert sooner or after.cost < run.cost
        else:
            assert after.status == "converged"


def merits(run):
    """What a remedy may bring about, even if J ends a little higher for it."""
    return run.status == "converged", run.passes_to_near is not None, not run.overshot


@settings(max_examples=200)
@given(
    tables(),
    st.booleans(),
    st.sampled_from(list(RULES)),
    st.sampled_from([None, 1, 4]),
    st.floats(-4, 0.5),
    st.sampled_from(["constant", "constant", "inverse-time", "exponential"]),
)
def test_a_remedy_for_any_method_improves_the_run(frame, scale, rule, size, power, schedule):
    method = {"rule": rule, "batch_size": size, "schedule": schedule}
    run = fit_all(frame, scale=scale, alpha=10**power, iterations=100, **method)
    for label, after in remedied(frame, run):
        assert after.status != "diverged", label
        gains = (new and not old for old, new in zip(merits(run), merits(after), strict=True))
        assert any(gains) or after.late_excess < run.late_excess, label


@pytest.mark.parametrize(
    ("seed", "method"),
    [
        (8, {"batch_size": 4, "alpha": 0.05}),
        (20, {"batch_size": 1, "alpha": 0.03, "rule": "adam"}),
        (56, {"batch_size": 1, "alpha": 0.01}),
    ],
)
def test_a_run_that_only_just_strays_past_1_percent_is_offered_nothing_worse(seed, method):
    run = gdcore.fit(gdcore.simulate(20, 2, data_seed=seed), "y", iterations=100, **method)
    assert run.ends_near and run.passes_to_near is None
    after = [run.refit(**remedy.changes).late_excess for remedy in run.verdict.remedies]
    assert max(after, default=0) < run.late_excess


def test_an_alpha_that_does_not_converge_is_offered_only_if_it_halves_what_is_left():
    offered = 0
    for features in combinations(["wt", "hp", "cyl", "qsec", "am"], 2):
        for alpha, iterations in product([0.3, 0.5, 0.8, 1], [10, 30, 60]):
            run = cars(features, alpha=alpha, iterations=iterations)
            for remedy in run.verdict.remedies if run.status == "unfinished" else ():
                after = run.refit(**remedy.changes)
                if after.cost > 1.01 * run.least_cost or run.cost < 1.01 * run.least_cost:
                    halved = after.cost - run.least_cost < (run.cost - run.least_cost) / 2
                    assert after.status == "converged" or halved, (features, alpha, iterations)
                    offered += after.status != "converged"
    assert offered


@pytest.mark.parametrize(
    ("cause", "words", "features", "keywords"),
    [
        ("small-alpha", "too small", ["wt", "disp"], {"rule": "adam", "alpha": 0.001}),
        ("small-alpha", "too small", ["wt"], {**RAW, "rule": "adagrad", "alpha": 0.1}),
        (
            "decayed",
            "J = 159.3: α decayed from 0.1 to nothing",
            ["wt"],
            {"alpha": 0.1, "schedule": "exponential", "decay": 1},
        ),
        ("large-alpha", "and ends at 2,473", ["hp"], {**RAW, "rule": "rmsprop", "alpha": 1}),
        ("diverged", "Unstable", ["wt"], {"batch_size": 1, "rule": "momentum", "alpha": 0.1}),
        ("diverged", "at step 132", ["wt"], {**RAW, "alpha": 0.3, "schedule": "exponential"}),
        ("hovering", "up to about 41% above", TEN, {"batch_size": 1, "alpha": 0.02}),
        (
            "correlated",
            "are correlated",
            TEN,
            {"rule": "momentum", "momentum": 0.1, "iterations": 100},
        ),
        ("scales", "about 3.6 million more", ["disp"], {**RAW, "alpha": 1e-5}),
    ],
)
def test_the_cause_is_true_for_every_method(cause, words, features, keywords):
    verdict = cars(features, **{"iterations": 1000} | keywords).verdict
    assert verdict.cause == cause
    assert words in verdict.text


def finished(run):
    return run.status == "converged" or run.cost <= 1.01 * run.least_cost


bad_starts = st.fixed_dictionaries(
    {
        "scale": st.booleans(),
        "rule": st.sampled_from(list(RULES)),
        "batch_size": st.sampled_from([None, 1, 4]),
        "schedule": st.sampled_from(["constant", "inverse-time", "exponential"]),
        "decay": st.sampled_from([None, 0.01, 1]),
        "alpha": st.floats(-7, 2).map(lambda power: 10**power),
        "iterations": st.sampled_from([1, 30, 1000]),
    }
)
NAMED_BY = {
    "scale": "cale", "alpha": "α =", "iterations": "un ",
    "schedule": "(α constant|decay)", "decay": "decay|α constant",
    "rule": "plain rule", "batch_size": "all the rows",
}  # fmt: skip


@settings(max_examples=400)
@given(tables(), bad_starts)
def test_three_clicks_finish_any_run_and_each_button_names_its_changes(frame, start):
    run = fit_all(frame, **start)
    for _ in range(3):
        if not finished(run):
            remedy = run.verdict.remedies[0]
            assert all(re.search(NAMED_BY[name], remedy.label) for name in remedy.changes)
            before, run = run, run.refit(**remedy.changes)
            assert finished(run) or run.late_excess < before.late_excess / 2
    assert finished(run)


def test_on_raw_data_scaling_comes_before_an_alpha_that_would_take_for_ever():
    verdict = cars(["disp"], **RAW, alpha=0.001, iterations=200).verdict
    labels = [remedy.label for remedy in verdict.remedies]
    assert labels == ["Scale the features and use α = 1", "Use α = 0.00001"]


def test_a_valley_too_long_for_any_run_is_offered_a_penalty():
    run = cars(["hp"], degree=8, alpha=0.2, iterations=100_000)
    (remedy,) = run.verdict.remedies
    assert remedy.label.startswith("Add a penalty of λ = 1")
    assert run.refit(**remedy.changes).status == "converged"


def test_a_run_within_one_percent_is_told_so_calmly():
    verdict = cars(**RAW, alpha=0.05, iterations=1000).verdict
    assert verdict.text.startswith("Within 1% of the least cost.")
    assert verdict.tone == "calm"


def test_flying_through_the_minimum_is_not_arriving():
    run = cars(rule="momentum", alpha=1, iterations=200)
    near = run.history["cost"].to_numpy() <= 1.01 * run.least_cost
    assert near[1]
    assert run.passes_to_near == np.flatnonzero(~near)[-1] + 1 > 50
    assert run.refit(iterations=1).passes_to_near is None


def test_overfitting_is_named_and_both_remedies_lower_the_held_out_cost():
    random = np.random.default_rng(3)
    x = random.normal(size=(40, 18))
    run = gdcore.fit(x, x[:, 0] + random.normal(size=40), holdout=0.5, alpha=0.1, iterations=3000)
    held = run.history["held_out_cost"]
    assert f"least at iteration {held.idxmin()}," in run.verdict.text
    stopped, penalised = (run.refit(**remedy.changes) for remedy in run.verdict.remedies)
    assert stopped.held_out_costs[-1] == pytest.approx(held.min())
    assert (stopped.verdict.cause, stopped.verdict.remedies) == ("stopped-early", ())
    assert penalised.settings.ridge > 0
    assert penalised.held_out_costs[-1] < held.iloc[-1] / 2
