import numpy as np
import pytest

import gdcore
from tests.check.student import data
from tests.support import cars

RUN = cars(["wt", "hp"], scale=False, alpha=1e-5, iterations=10)
LOGISTIC = gdcore.fit(*data(0, logistic=True), loss="logistic", ridge=2, iterations=10)


def gradient(x, y, theta):
    return x.T @ (x @ theta - y) / len(y)


def cost(x, y, theta):
    return np.sum((x @ theta - y) ** 2) / (2 * len(y))


def in_place(x, y, theta):
    y -= x @ theta
    return -x.T @ y / len(y)


def sigmoid(z):
    return 1 / (1 + np.exp(-z))


def log_loss(x, y, theta):
    p = sigmoid(x @ theta)
    return -np.mean(y * np.log(p) + (1 - y) * np.log(1 - p))


@pytest.mark.parametrize(
    "function",
    [
        gradient, in_place, lambda *given: list(gradient(*given)),
        lambda x, y, t: gradient(x, y[:, 0], t[:, 0]),
        lambda x, y, t: gradient(np.column_stack([np.ones(len(x)), x]), y, t),
        lambda x, y, t: (np.mean(x @ t - y), gradient(x, y, t)[1:]),
    ],
)  # fmt: skip
def test_a_right_gradient_is_right_in_any_style(function):
    assert RUN.check(gradient=function, cost=cost).matches


@pytest.mark.parametrize(
    ("function", "causes"),
    [
        (lambda *given: 2 * gradient(*given), ["mse-gradient"]),
        (lambda *given: -gradient(*given), ["wrong-sign"]),
        (lambda x, y, t: x.T @ (x @ t - y), ["summed-gradient"]),
        (lambda x, y, t: x.T @ (y - x @ t), ["summed-gradient", "wrong-sign"]),
        (lambda x, y, t: np.full(3, np.mean(x @ t - y)), ["missing-x"]),
        (lambda x, y, t: np.mean(x @ t - y), ["missing-x"]),
        (lambda *given: np.roll(gradient(*given), -1), ["order"]),
        (lambda x, y, t: gradient(x, y, t) * [0, 1, 1], ["no-intercept"]),
        (lambda x, y, t: t - 1e-5 * gradient(x, y, t), ["returns-theta"]),
        (lambda x, y, t: gradient(x, y.reshape(-1, 1), t), ["broadcast"]),
        (lambda x, y, t: gradient(x, y, t[:, None]).mean(axis=1), ["broadcast"]),
        (lambda x, y, t: gradient(np.array(x), np.array(y), np.array(t)[:, None]), ["broadcast"]),
        (lambda x, y, t: np.sum((x @ t[:, None] - y) * x, axis=0), ["broadcast"]),
        (lambda *given: gradient(*given) + 1, []),
    ],
)
def test_a_gradients_fault_is_named(function, causes):
    finding = RUN.check(gradient=function)
    assert (finding.matches, finding.causes) == (False, causes)


def test_a_gradient_that_remembers_was_not_reset():
    total = np.zeros(3)
    finding = RUN.check(gradient=lambda *given: np.add(total, gradient(*given), out=total))
    assert finding.causes == ["gradient-not-reset"]


@pytest.mark.parametrize(
    ("function", "causes"),
    [
        (lambda *given: 2 * cost(*given), ["cost-factor"]),
        (lambda x, y, t: 1 / 2 * len(y) * np.sum((x @ t - y) ** 2), ["cost-factor"]),
        (lambda x, y, t: np.sum(x @ t - y) ** 2 / (2 * len(y)), ["square-of-sum"]),
        (lambda x, y, t: np.mean(abs(x @ t - y)), ["absolute-error"]),
        (lambda x, y, t: cost(x, y[:, None], t), ["broadcast"]),
        (lambda x, y, t: cost(np.array(x), np.array(y)[:, None], np.array(t)), ["broadcast"]),
    ],
)
def test_a_costs_fault_is_named(function, causes):
    assert RUN.check(cost=function).causes == causes


def test_logistic_and_ridge_have_their_own_slips():
    def given(link=sigmoid, first=0):
        return lambda x, y, t: (x.T @ (link(x @ t) - y) + 2 * t * [first, 1, 1]) / len(y)

    assert LOGISTIC.check(gradient=given()).matches
    assert LOGISTIC.check(gradient=given(first=1)).causes == ["penalised-intercept"]
    assert LOGISTIC.check(gradient=given(link=lambda z: z)).causes == ["missing-sigmoid"]
    assert LOGISTIC.check(cost=lambda x, y, t: log_loss(x, y, t) + t[1:] @ t[1:] / len(y)).matches
    assert LOGISTIC.check(cost=log_loss).causes == ["cost-without-penalty"]


def test_broadcasting_is_found_without_squaring_a_large_table():
    sizes = []

    def given(x, y, theta):
        sizes.append(len(y))
        return cost(x, y[:, None], theta)

    assert gdcore.fit(*data(0, rows=50_000)).check(cost=given).causes == ["broadcast"]
    assert max(sizes) <= 2000


def test_her_error_and_bad_arguments_are_reported():
    assert "raised ZeroDivisionError" in RUN.check(cost=lambda *_: 1 / 0).text
    assert "returned nothing" in RUN.check(gradient=lambda *_: None).text
    assert "always 3 times" in RUN.check(cost=lambda *given: 3 * cost(*given)).text
    with pytest.raises(gdcore.InputError, match="Give numbers as costs"):
        RUN.check(cost=4.5)
    with pytest.raises(gdcore.InputError, match="something to check"):
        RUN.check()
