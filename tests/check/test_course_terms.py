"""Check, for a summed loss, a stopping rule, no steps and no features, against a plain loop."""

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import gdcore
from gdcore.solver.stopping import STOPS
from tests.check.student import data, printed
from tests.textbook import textbook

X, Y = data(0)
SSE = {"loss": "sse", "scale": False, "alpha": 0.001, "iterations": 40}
RULED = SSE | {"iterations": 5000, "stop": "gradient", "tolerance": 0.5}


def check(asked, x=X, costs=False, **own):
    thetas, every_cost = textbook(x, Y, **asked | own)
    run = gdcore.fit(x, Y, None if x.size else [], **asked, shuffle=False)
    return run.check(printed(thetas[-1]), printed(every_cost[-1:]) if costs else None)


@pytest.mark.parametrize("costs", [False, True])
@pytest.mark.parametrize("more", [{}, {"ridge": 3}, {"ridge": 3, "batch_size": 8}], ids=str)
def test_sums_and_means_are_told_apart(more, costs):
    asked = SSE | more
    assert check(asked, costs=costs).matches
    assert check(asked, costs=costs, weight=1).causes == ["mse-gradient"]
    mean = check(asked, costs=costs, loss="mse")
    assert (mean.causes, mean.changes) == (["mean-gradient"], {"loss": "mse"})
    for loss in ("half-mse", "mse"):
        summed = check(asked | {"loss": loss}, costs=costs, loss="sse")
        assert ("summed-gradient" in summed.causes, summed.changes) == (True, {"loss": "sse"})


def test_a_batch_that_adds_the_whole_penalty_is_named():
    finding = check(SSE | {"ridge": 3, "batch_size": 8}, whole_penalty=True)
    assert (finding.causes, "whole penalty" in finding.text) == (["penalty"], True)


def test_functions_are_held_against_the_sum():
    run = gdcore.fit(X, Y, **SSE)
    assert run.check(gradient=lambda x, y, t: 2 * x.T @ (x @ t - y)).matches
    assert run.check(cost=lambda x, y, t: np.sum((x @ t - y) ** 2)).matches
    mean = run.check(gradient=lambda x, y, t: 2 * x.T @ (x @ t - y) / len(y))
    assert mean.causes == ["mean-gradient"]


@settings(max_examples=8)
@given(st.sampled_from(list(STOPS)), st.sampled_from([None, 8]), st.integers(5, 60))
def test_a_rule_met_sooner_or_later_is_understood(stop, batch_size, passes):
    asked = SSE | {"batch_size": batch_size, "ridge": 2, "iterations": 500}
    free = gdcore.fit(X, Y, **asked, shuffle=False)
    measures = STOPS[stop].measure(free.problem, free.thetas[:: free.steps_per_pass])
    asked |= {"stop": stop, "tolerance": 1.000001 * measures[passes]}
    assert check(asked, costs=True).matches
    for overrun, words in (-1, "is left out"), (1, "one more"):
        finding = check(asked, overrun=overrun)
        assert (finding.causes, finding.convention) == (["iterations"], True)
        assert words in finding.text


@pytest.mark.parametrize("own", [{"stop": None}, {"stop": "improvement"}, {"tolerance": 5.0}])
def test_her_own_rule_can_be_adopted(own):
    assert check(RULED | {"iterations": 400}, **own).changes == own


@pytest.mark.parametrize(
    ("own", "cause"),
    [
        ({"weight": 1}, "mse-gradient"),
        ({"loss": "mse"}, "mean-gradient"),
        ({"alpha": 0.003}, "alpha"),
    ],
)
def test_a_mistake_that_moves_the_stop_is_named_alone(own, cause):
    assert check(RULED, **own).causes == [cause]


def test_j_at_the_start():
    asked = {"scale": False, "alpha": 0.1, "iterations": 0, "start": [1, -1, 2]}
    run = gdcore.fit(X, Y, **asked)

    def finding(**own):
        return run.check(costs=printed(textbook(X, Y, **asked | own)[1][-1:]))

    assert (finding().matches, finding().text) == (True, "Your cost is right for the start.")
    summed = finding(loss="sse")
    assert (summed.causes, summed.changes) == (["cost-factor"], {"loss": "sse"})
    assert "gradient" not in summed.text
    assert finding(iterations=1).causes == ["iterations"]
    assert run.check([1, -1, 2]).matches
    assert run.check(costs="123.456789").causes == []


def test_j_at_the_start_is_checked_for_any_loss():
    run = gdcore.fit(X, Y, loss="huber", iterations=0)
    cost = np.mean(np.where(abs(Y) <= 1, Y**2 / 2, abs(Y) - 0.5))
    assert run.check(costs=cost).matches
    assert run.check(costs=30 * cost).causes == ["cost-factor"]


def test_the_constant_model():
    asked, none = {"alpha": 0.1, "iterations": 12}, X[:, :0]
    assert check(asked, none, costs=True).matches
    assert check(asked, none, loss="mse").causes == ["mse-gradient"]
    assert check(asked, none, iterations=11).causes == ["iterations"]
    assert gdcore.fit(none, Y, [], **asked).check(Y.mean()).causes == ["exact-fit"]
