"""Descent on squared error as a course writes it, in plain NumPy, on raw features."""

import numpy as np


def textbook(
    x, y, *, alpha, iterations, loss="half-mse", ridge=0, batch_size=None, start=None, stop=None,
    tolerance=0, scale=False, weight=None, overrun=0, whole_penalty=False,
):  # fmt: skip
    """θ and J, at the start and after each pass. The last three keywords are a student's own."""
    assert not scale
    m, x = len(y), np.column_stack([np.ones(len(y)), x])
    weight, summed = weight or (1 if loss == "half-mse" else 2), loss == "sse"
    slopes = np.arange(x.shape[1]) > 0

    def cost(theta):
        total = np.sum((x @ theta - y) ** 2) + ridge * np.sum(slopes * theta**2)
        return weight * total / 2 / (1 if summed else m)

    def gradient(theta, rows=slice(None)):
        size = len(y[rows])
        penalty = ridge * slopes * theta * (1 if whole_penalty else size / m)
        return (
            weight * (x[rows].T @ (x[rows] @ theta - y[rows]) + penalty) / (1 if summed else size)
        )

    thetas, last = [np.zeros(x.shape[1]) if start is None else np.array(start, float)], iterations
    while len(thetas) <= last:
        theta = before = thetas[-1]
        for first in range(0, m, batch_size or m):
            theta = theta - alpha * gradient(theta, slice(first, first + (batch_size or m)))
        thetas.append(theta)
        measures = {
            "gradient": np.linalg.norm(gradient(before)),
            "step": np.linalg.norm(theta - before),
            "cost": cost(theta),
            "improvement": abs(cost(theta) - cost(before)),
        }
        if stop and measures[stop] < tolerance:
            last, stop = min(last, len(thetas) - 1 + overrun), None
    return np.array(thetas[: last + 1]), np.array([cost(each) for each in thetas[: last + 1]])
