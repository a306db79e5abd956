"""What about the data makes descent slow, or its answer not unique."""

import numpy as np

from gdcore.solver.problem import Problem
from gdcore.solver.rows import Rows
from gdcore.wording import listed, number, quoted

NARROW = 15  # a condition number above this makes J a narrow valley


def scaling_would_help(problem: Problem, scaled: Problem) -> bool:
    now, then = problem.least_squares.curvatures, scaled.least_squares.curvatures
    return bool(now[0] > now[-1] * max(NARROW, 5 * then[0] / then[-1]))


def unequal_scales(rows: Rows) -> str:
    """The clearest reason why the raw features make a narrow valley."""
    means, deviations = rows.means[:-1], rows.deviations[:-1]
    deviations = np.where(rows.constant[:-1], abs(means), deviations)
    sizes = np.hypot(means, deviations)
    large, small = int(np.argmax(sizes)), int(np.argmin(sizes))
    off_centre = int(np.argmax(abs(means) / deviations))
    odd = int(np.argmax(abs(np.log(sizes))))
    names = [quoted(term) for term in rows.names]
    if sizes[large] > 10 * sizes[small]:
        return (
            f"{names[large]} is about {number(sizes[large], 2)} in size, "
            f"{names[small]} about {number(sizes[small], 2)}"
        )
    if abs(means[off_centre]) / deviations[off_centre] > max(sizes[odd], 1 / sizes[odd]) / 5:
        return (
            f"{names[off_centre]} lies around {number(means[off_centre], 3)} ± "
            f"{number(deviations[off_centre], 2)}, not around 0"
        )
    return f"{names[odd]} is about {number(sizes[odd], 2)} in size, not about 1"


def correlated(scaled: Problem) -> str | None:
    """The terms that make up the flattest direction of the scaled J, if it is a valley."""
    squares, names = scaled.least_squares, scaled.rows.names
    if len(names) < 2 or squares.curvatures[0] < NARROW * squares.curvatures[-1]:
        return None
    weights = abs(squares.directions[-1, squares.first_slope :])
    many = max(2, np.count_nonzero(weights >= 0.4 * weights.max()))
    return listed([names[index] for index in np.argsort(-weights)[:many]], 4)


def collinear(problem: Problem) -> str:
    (involved,) = np.nonzero((abs(problem.collinear(slice(None))) > 1e-9).any(axis=0))
    return listed([problem.rows.names[index] for index in involved])


def independent_features(problem: Problem) -> list[str]:
    """The features, in order, without those that the earlier ones determine."""
    sources, features = problem.rows.sources, list[str]()
    for feature in dict.fromkeys(sources):
        terms = [i for i, source in enumerate(sources) if source in (*features, feature)]
        if not len(problem.collinear(terms)):
            features.append(feature)
    return features
