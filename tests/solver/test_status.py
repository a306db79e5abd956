import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from gdcore.solver.rules import RULES
from gdcore.solver.theory import stability_limit
from tests.support import TEN, cars, fit_all, tables

RAW = {"scale": False}
SGD = {"batch_size": 1}


@pytest.mark.parametrize(
    ("status", "features", "settings"),
    [
        ("converged", ["wt"], {**RAW, "alpha": 0.1, "iterations": 1000}),
        ("converged", ["wt"], {**RAW, "alpha": 0.163, "iterations": 5000}),
        ("unfinished", ["wt"], {"alpha": 0.1, "iterations": 50}),
        ("unfinished", ["wt"], {"alpha": 2, "iterations": 500}),
        ("unfinished", TEN, {"alpha": 0.01, "iterations": 1000}),
        ("diverged", ["wt"], {**RAW, "alpha": 0.165, "iterations": 5}),
        ("diverged", ["hp"], {**RAW, "alpha": 0.1, "iterations": 100_000}),
        ("diverged", ["wt"], {**RAW, "alpha": 0.3, "iterations": 1, "batch_size": 16}),
        ("converged", ["wt"], {**RAW, "alpha": 0.3, "iterations": 1000, "rule": "momentum"}),
        ("converged", ["wt"], {"alpha": 3, "iterations": 500, "schedule": "inverse-time"}),
        ("hovering", ["wt"], {**SGD, "alpha": 0.05, "iterations": 200}),
        ("hovering", ["wt"], {**SGD, "alpha": 0.01, "iterations": 500, "shuffle": False}),
        ("hovering", ["wt"], {"rule": "rmsprop", "alpha": 0.5, "iterations": 3000}),
        ("unfinished", ["wt"], {**SGD, "alpha": 0.0001, "iterations": 200}),
        # The cost is flat and noisy in these two, but θ is still creeping along a valley.
        ("unfinished", ["hp"], {**SGD, **RAW, "alpha": 1e-5, "iterations": 200}),
        ("unfinished", TEN, {**SGD, "alpha": 0.002, "iterations": 200}),
    ],
)
def test_status(status, features, settings):
    run = cars(features, **settings)
    assert run.status == status
    assert np.isfinite(run.history.to_numpy()).all()


@given(tables(), st.sampled_from(["plain", "momentum", "nesterov"]), st.floats(0, 0.95))
def test_the_stability_limit_is_where_real_runs_blow_up(frame, rule, momentum):
    method = {"rule": rule, "momentum": momentum, "iterations": 5000}
    first = fit_all(frame, **method)
    limit = stability_limit(first.problem, first.settings)
    under, over = (fit_all(frame, alpha=limit * share, **method) for share in (0.99, 1.01))
    assert under.cost < under.history["cost"][0] < 1e6 < over.cost
    assert (under.status == "diverged", over.status) == (False, "diverged")


@pytest.mark.parametrize("method", [SGD, {"rule": "adam"}, {"schedule": "exponential"}])
def test_no_limit_is_claimed_without_a_theory(method):
    run = cars(alpha=50, iterations=50, **method)
    assert stability_limit(run.problem, run.settings) is None
    assert "limit" not in run.verdict.text
    assert run.verdict.iterations_needed is None


@pytest.mark.parametrize("rule", RULES)
@pytest.mark.parametrize("batch_size", [None, 8, 1])
@pytest.mark.parametrize(
    ("features", "settings"),
    [(["wt", "hp"], {}), (TEN, {}), (["wt"], RAW), (["wt"], {"schedule": "inverse-time"})],
)
def test_an_open_alpha_works_for_every_method(rule, batch_size, features, settings):
    run = cars(features, rule=rule, batch_size=batch_size, **settings)
    assert run.status in ("converged", "hovering")
    assert run.cost < 1.02 * run.least_cost
    assert cars(features, **run.settings.changed()).history.equals(run.history)


@given(tables(), st.sampled_from(list(RULES)), st.sampled_from([1, 4]), st.floats(-2.5, 0))
def test_a_hovering_run_gains_little_by_going_on(frame, rule, batch_size, shrink):
    method = {"rule": rule, "batch_size": batch_size}
    alpha = fit_all(frame, iterations=100, **method).settings.alpha * 10**shrink
    short, long = (fit_all(frame, alpha=alpha, iterations=n, **method) for n in (300, 3000))
    if short.status == "hovering":
        assert long.late_excess > short.late_excess / (100 if rule == "adagrad" else 10)
