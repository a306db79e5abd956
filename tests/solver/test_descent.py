import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import gdcore
from gdcore import progress
from gdcore.solver import optimizer
from gdcore.solver.rules import RULES
from gdcore.solver.shuffling import batches
from gdcore.solver.sweep import sweep
from tests.support import CARS, answers, arrays, cars, cost, fit_all, tables


@pytest.mark.parametrize("spec", answers("mtcars-runs.json"), ids=lambda spec: spec["name"])
def test_the_classic_experiments_match_r(spec):
    run = cars(spec["features"], **{key: spec[key] for key in ("scale", "alpha", "iterations")})
    for name in ("theta", "coefficients", "exact", "least_cost", "alpha_limit", "condition_number"):
        np.testing.assert_allclose(getattr(run, name), spec[name], rtol=1e-9, err_msg=name)
    costs = run.history.set_index("step")["cost"].loc[spec["cost_steps"]]
    np.testing.assert_allclose(costs, spec["costs"], rtol=1e-9)


@pytest.mark.parametrize("spec", answers("pytorch-runs.json"), ids=lambda spec: spec["rule"])
def test_rules_match_pytorch(spec):
    settings = {key: value for key, value in spec.items() if key != "theta"}
    run = cars(["wt", "hp"], shuffle=False, **settings)
    np.testing.assert_allclose(run.theta, spec["theta"], rtol=1e-9)


@given(
    tables(),
    st.booleans(),
    st.sampled_from([None, 1, 5, 1000]),
    st.sampled_from(["constant", "inverse-time", "exponential"]),
)
def test_every_step_matches_a_textbook_loop(frame, scale, batch_size, schedule):
    x, y = arrays(frame, "y", frame.columns[:-1], scale)
    alpha, start = 0.5 / np.max(np.sum(x**2, axis=1)), np.linspace(-1, 1, x.shape[1])
    run = fit_all(
        frame, scale=scale, alpha=alpha, iterations=3, start=start, batch_size=batch_size,
        schedule=schedule, decay=0.7, seed=5,
    )  # fmt: skip

    size = min(batch_size or len(y), len(y))
    per_pass = -(-len(y) // size)
    thetas = [start]
    for step, rows in enumerate(batches(np.arange(3 * per_pass), len(y), size, True, 5)):
        rows, t = rows[rows >= 0], 0.7 * step / per_pass
        rate = (
            alpha
            * {"constant": 1, "inverse-time": 1 / (1 + t), "exponential": np.exp(-t)}[schedule]
        )
        thetas.append(thetas[-1] - rate * x[rows].T @ (x[rows] @ thetas[-1] - y[rows]) / len(rows))
    np.testing.assert_allclose(run.history.iloc[:, 2:], thetas, rtol=1e-8, atol=1e-10)
    np.testing.assert_allclose(run.history["cost"], [cost(x, y, t) for t in thetas], rtol=1e-8)


@pytest.mark.parametrize(
    ("rule", "changes", "same_as"),
    [
        ("momentum", {"momentum": 0}, {"rule": "plain"}),
        ("nesterov", {"momentum": 0}, {"rule": "plain"}),
        (
            "adam",
            {"beta1": 0, "beta2": 0, "epsilon": 0.5},
            {"rule": "rmsprop", "rho": 0, "epsilon": 0.5},
        ),
    ],
)
def test_hyperparameters_reach_the_rule(rule, changes, same_as):
    common = {"alpha": 0.05, "iterations": 30}
    theta = cars(rule=rule, **changes, **common).theta
    np.testing.assert_allclose(theta, cars(**same_as, **common).theta, rtol=1e-12)
    assert not np.allclose(theta, cars(rule=rule, **common).theta)


def test_adam_stays_exact_once_its_bias_correction_is_skipped():
    x, y = arrays(CARS, "mpg", ["wt"], scale=True)
    theta, v, s = np.zeros((3, 2))
    for t in range(1, 1001):
        g = x.T @ (x @ theta - y) / 32
        v, s = 0.5 * v + 0.5 * g, 0.9 * s + 0.1 * g * g
        theta = theta - 0.001 * v / (1 - 0.5**t) / (np.sqrt(s / (1 - 0.9**t)) + 1e-8)
    run = cars(rule="adam", beta1=0.5, beta2=0.9, alpha=0.001, iterations=1000)
    np.testing.assert_allclose(run.theta, theta, rtol=1e-11)


def test_each_pass_is_a_fresh_uniform_permutation():
    orders = batches(np.arange(6000), 4, 4, True, 0)
    assert (np.sort(orders) == np.arange(4)).all()
    _, counts = np.unique(orders, axis=0, return_counts=True)
    assert len(counts) == 24
    assert np.sum((counts - 250) ** 2 / 250) < 50  # χ², 23 degrees of freedom


def test_a_seed_decides_the_run():
    first, again, other = (cars(batch_size=1, alpha=0.01, iterations=5, seed=s) for s in (3, 3, 4))
    assert first.history.equals(again.history)
    assert not np.allclose(first.theta, other.theta)


@pytest.mark.parametrize("rule", RULES)
def test_slicing_the_work_changes_nothing(rule, monkeypatch):
    settings = {"rule": rule, "batch_size": 5, "alpha": 0.01, "iterations": 1500}
    whole = cars(**settings).history
    monkeypatch.setattr(optimizer, "SLICE_SECONDS", 3e-6)
    assert cars(**settings).history.equals(whole)


def test_history_is_complete_at_first_and_bounded_later():
    steps = cars(alpha=1e-6, iterations=10_000_000).history["step"].to_numpy()
    assert (steps[:10_001] == np.arange(10_001)).all()
    assert steps[-1] == 10_000_000
    assert (np.diff(steps) > 0).all()
    assert len(steps) < 14_000


def test_a_long_run_reports_progress_and_can_be_abandoned():
    heard = []

    def listener(fraction):
        heard.append(fraction)
        if len(heard) == 4:
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt), progress.listening(listener):
        cars(batch_size=1, alpha=0.01, iterations=10_000_000)
    assert 0 < heard[-2] < heard[-1] < 0.2


def test_too_much_work_is_refused_with_what_would_fit():
    with pytest.raises(gdcore.InputError, match=r"At most [\d,]+ epochs would fit") as refusal:
        fit_all(gdcore.simulate(50_000), batch_size=1, iterations=10_000_000)
    assert 10_000 < refusal.value.iterations < 1_000_000


@pytest.mark.parametrize("method", [{}, {"rule": "adam", "batch_size": 7}])
def test_the_sweep_gives_each_alphas_real_cost(method):
    run = cars(alpha=0.1, iterations=20, **method)
    alphas, excess = sweep(run.problem, run.settings)
    assert len(alphas) == 60
    for alpha, value in zip(alphas[::7], excess[::7], strict=True):
        assert value + run.least_cost == pytest.approx(
            cars(alpha=alpha, iterations=20, **method).cost
        )
