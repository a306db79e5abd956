"""Gradient descent as students write it, in plain NumPy and sharing nothing with gdcore."""

import numpy as np

SCALINGS = {
    False: lambda x: (0, 1),
    True: lambda x: (x.mean(0), x.std(0, ddof=1)),
    "population": lambda x: (x.mean(0), x.std(0)),
    "range": lambda x: (x.mean(0), np.ptp(x, axis=0)),
    "min-max": lambda x: (x.min(0), np.ptp(x, axis=0)),
    "matrix": lambda x: (x.mean(), x.std()),
}
SLIPS = [
    "sequential-update", "iterations", "alpha", "mse-gradient", "summed-gradient", "wrong-sign",
    "missing-x", "gradient-not-reset", "no-intercept", "scaling", "scaled-target", "lost-row",
    "order", "cost-factor",
]  # fmt: skip


@np.errstate(all="ignore")
def descend(
    x, y, slips=(), *, alpha, iterations, scale=True, loss="half-mse", ridge=0, rule="plain",
    batch_size=None, her_scale="min-max", her_alpha=None, her_iterations=None, **_,
):  # fmt: skip
    """θ, the coefficients in own units, and the cost at the start and after each pass."""
    if "lost-row" in slips:
        x, y = x[1:], y[1:]
    if "swapped-classes" in slips:
        y = 1 - y
    scale = her_scale if "scaling" in slips else scale
    shift, unit = SCALINGS[scale](x)
    if "scaled-target" in slips:
        y_shift, y_unit = SCALINGS[scale or True](y)
        y = (y - y_shift) / y_unit
    m = len(y)
    x = np.column_stack([np.full(m, float("no-intercept" not in slips)), (x - shift) / unit])
    n, weight = x.shape[1], 2 if loss == "mse" else 1
    if "alpha" in slips:
        alpha = her_alpha or alpha * 0.3
    if "iterations" in slips:
        iterations = her_iterations or iterations - 1
    penalised = np.arange(n) >= ("penalised-intercept" not in slips)
    factor = 3 - weight if "mse-gradient" in slips else weight
    theta, kept, v, s, t = np.zeros(n), np.zeros(n), np.zeros(n), np.zeros(n), 0

    def gradient(rows, target):
        h = rows @ theta
        if loss == "logistic" and "missing-sigmoid" not in slips:
            h = 1 / (1 + np.exp(-h))
        g = np.full(n, np.sum(h - target)) if "missing-x" in slips else rows.T @ (h - target)
        g = factor * (g / len(rows) + ridge / m * penalised * theta)
        g = g * len(rows) if "summed-gradient" in slips else g
        return -g if "wrong-sign" in slips else g

    def cost():
        z = x @ theta
        losses = np.logaddexp(0, z) - y * z if loss == "logistic" else (z - y) ** 2 / 2
        value = weight * (losses.mean() + ridge / 2 / m * np.sum(penalised * theta**2))
        return value * m if "cost-factor" in slips else value

    costs, size = [cost()], batch_size or m
    for _pass in range(iterations):
        for first in range(0, m, size):
            t += 1
            for j in range(n) if "sequential-update" in slips else [slice(None)]:
                g = gradient(x[first : first + size], y[first : first + size])[j]
                kept[j] = g = g + kept[j] if "gradient-not-reset" in slips else g
                if rule == "momentum":
                    v[j] = g = 0.9 * v[j] + g
                if rule == "adam":
                    v[j], s[j] = 0.9 * v[j] + 0.1 * g, 0.999 * s[j] + 0.001 * g**2
                    g = v[j] / (1 - 0.9**t) / (np.sqrt(s[j] / (1 - 0.999**t)) + 1e-8)
                theta[j] -= alpha * g
                theta[0] = 0 if "no-intercept" in slips else theta[0]
        costs.append(cost())
    slopes = theta[1:] / unit
    own = np.append(theta[0] - np.sum(slopes * shift), slopes)
    turn = -1 if "order" in slips else 0
    return np.roll(theta, turn), np.roll(own, turn), np.array(costs)


def data(seed, rows=30, features=2, logistic=False):
    random = np.random.default_rng(seed)
    x = random.normal(size=(rows, features)) + 0.7 * random.normal(size=(rows, 1))
    y = 1 + x @ random.normal(0, 1.5, features) + random.normal(size=rows)
    x = (x + random.uniform(0.3, 1, features)) * random.uniform(0.5, 1.5, features)
    return x, (y > np.quantile(y, 0.6)).astype(float) if logistic else y


def printed(values, digits=9):
    return " ".join(f"{value:.{digits - 1}e}" for value in values)
