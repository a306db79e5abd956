"""The right lines of code, and each way of scaling in words."""

from gdcore.check.program import Program

SCALED = {
    False: "are not scaled",
    True: "are divided by the deviation with n − 1, as in R, pandas and Octave",
    "population": "are divided by the deviation with n, as in NumPy and scikit-learn",
    "range": "are centred and divided by their range",
    "min-max": "are scaled from 0 to 1",
    "matrix": "share one mean and one deviation, those of the whole matrix",
    "matrix-population": "share one mean and one deviation, those of the whole matrix",
    "centred": "are centred but not divided",
    "max": "are divided by their largest values",
}
SCALING_LINES = {
    True: "X = (X - X.mean(axis=0)) / X.std(axis=0, ddof=1)",
    "population": "X = (X - X.mean(axis=0)) / X.std(axis=0, ddof=0)",
    "range": "X = (X - X.mean(axis=0)) / np.ptp(X, axis=0)",
    "min-max": "X = (X - X.min(axis=0)) / np.ptp(X, axis=0)",
}


def gradient_line(asked: Program) -> str:
    h = "sigmoid(X @ theta)" if asked.sigmoid else "X @ theta"
    return f"gradient = {'2 * ' if asked.weight == 2 else ''}X.T @ ({h} - y) / len(y)"


def cost_line(asked: Program) -> str:
    if asked.sigmoid:
        return "cost = np.mean(np.logaddexp(0, X @ theta) - y * (X @ theta))"
    return f"cost = np.mean((X @ theta - y) ** 2){'' if asked.weight == 2 else ' / 2'}"
