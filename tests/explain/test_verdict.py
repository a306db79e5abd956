import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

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
        ("small-alpha", "α = 0.001 is small", ["wt"], {"alpha": 0.001}),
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
            assert after.verdict.iterations_needed < (run.verdict.iterations_needed or np.inf)
        else:
            assert after.status == "converged"


@settings(max_examples=200)
@given(
    tables(),
    st.booleans(),
    st.sampled_from(list(RULES)),
    st.sampled_from([None, 1, 4]),
    st.floats(-4, 0.5),
    st.sampled_from(["constant", "constant", "inverse-time", "exponential"]),
)
def test_remedies_for_other_methods_lower_the_cost(frame, scale, rule, size, power, schedule):
    method = {"rule": rule, "batch_size": size, "schedule": schedule}
    run = fit_all(frame, scale=scale, alpha=10**power, iterations=100, **method)
    for label, after in remedied(frame, run):
        assert after.status != "diverged", label
        assert after.late_excess < run.late_excess, label
