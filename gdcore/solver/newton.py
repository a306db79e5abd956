"""Newton's method for logistic regression: the exact answer that descent is held against."""

from collections.abc import Callable, Iterable
from typing import NamedTuple

import numpy as np

from gdcore import progress
from gdcore.arrays import Floats
from gdcore.solver.losses import LOSSES

MOST_STEPS = 100
ARRIVED = 3e-6  # a step this short leaves an error of about its square

Blocks = Callable[[], Iterable[Floats]]  # gives all the rows: the x of each θ, then y


class Optimum(NamedTuple):
    theta: Floats
    cost: float
    hessian: Floats  # in the basis given
    exists: bool


class _Expansion(NamedTuple):
    """J and its first two derivatives at one θ, and whether every row is on its own side."""

    cost: float
    gradient: Floats
    hessian: Floats
    all_right: bool


def newton(blocks: Blocks, basis: Floats, penalty: Floats, theta: Floats) -> Optimum:
    """It moves along the columns of `basis`, in which the terms are uncorrelated and of size 1."""
    free = not penalty.any()  # only then can θ grow for ever
    here = _expand(blocks, basis, penalty, theta)
    for index in range(MOST_STEPS):
        progress.report(1 - 0.7**index)
        if here.all_right and free:
            return Optimum(theta, 0.0, here.hessian, exists=False)
        move = np.linalg.lstsq(here.hessian, here.gradient, rcond=1e-15)[0]
        length, gain = float(np.linalg.norm(move)), float(move @ here.gradient) / 2
        # Long steps that gain nothing: some rows can be made ever surer, at no cost to the rest.
        endless = free and gain < 1e-13 and length > 1e-3
        if length < ARRIVED or endless:
            return Optimum(theta - basis @ move, here.cost - gain, here.hessian, not endless)
        for halvings in range(30):
            moved = theta - basis @ move / 2**halvings
            there = _expand(blocks, basis, penalty, moved)
            if there.cost <= here.cost * (1 + 1e-13):
                break
        theta, here = moved, there
    return Optimum(theta, here.cost, here.hessian, exists=not free or gain < 1e-13)


def _expand(blocks: Blocks, basis: Floats, penalty: Floats, theta: Floats) -> _Expansion:
    loss, size = LOSSES["logistic"], basis.shape[1]
    cost, all_right, m = 0.0, True, 0
    gradient, hessian = np.zeros(size), np.zeros((size, size))
    for block in blocks():
        x, y, z = basis.T @ block[:, :-1].T, block[:, -1], block[:, :-1] @ theta
        p = loss.link(z)
        cost += float(loss.value(z, y).sum())
        gradient += x @ (p - y)
        x *= np.sqrt(p * (1 - p))
        hessian += x @ x.T
        all_right = all_right and bool(np.all((2 * y - 1) * z > 1e-9))
        m += len(y)
    return _Expansion(
        cost / m + float(penalty @ theta**2) / 2,
        gradient / m + basis.T @ (penalty * theta),
        hessian / m + (basis.T * penalty) @ basis,
        all_right,
    )
