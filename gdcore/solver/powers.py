"""Keeps the digits of a polynomial's exact fit.

High powers of x are so alike that rounding hides their differences: for a year, by degree 6.
Powers of x − c span the same curves and are far less alike. So it is they that are reduced, and
the binomial theorem turns their triangle into that of the powers of x.
"""

from collections.abc import Iterable, Sequence

import numpy as np

from gdcore.arrays import Floats

type Products = Sequence[tuple[int, ...]]  # for each of the last terms, the terms multiplied

ALIKE = 1e-7  # terms with a singular value below this are worth centring
ROUNDING, USABLE, CLEAR = 1e-13, 1e-11, 1e-8  # singular values too


def singular_values(factor: Floats) -> Floats:
    """Those of the terms in a Rows' factor, each at length 1, largest first."""
    terms = factor[1:-1, 1:-1]
    return np.linalg.svd(terms / np.hypot.reduce(terms, axis=0).clip(1e-300), compute_uv=False)


def dependencies(factor: Floats) -> int | None:
    """How many terms follow from the others, or None if rounding leaves that open."""
    sizes = singular_values(factor)
    small = sizes < USABLE
    if small.any() and np.any((sizes > ROUNDING) & (sizes < CLEAR)):
        return None
    return int(np.count_nonzero(small))


def centred(values: Iterable[Floats], centres: Floats, products: Products) -> list[Floats]:
    """The terms and y, made again from the first terms less their centres."""
    *terms, y = values
    made: dict[tuple[int, ...], Floats] = {(j,): terms[j] - c for j, c in enumerate(centres)}
    for factors in products:
        made[factors] = made[factors[:-1]] * made[factors[-1:]]
    return [*made.values(), y]


def expansion(centres: Floats, products: Products) -> Floats:
    """The matrix that turns a row of 1, the centred terms and y into one with the real terms."""
    terms = [(), *((j,) for j in range(len(centres))), *products]
    place = {factors: index for index, factors in enumerate(terms)}
    matrix = np.zeros((len(terms) + 1, len(terms) + 1))
    matrix[0, 0] = matrix[-1, -1] = 1
    for factors in terms[1:]:  # each is an earlier term times (x − c) + c
        earlier, last = matrix[:, place[factors[:-1]]], factors[-1]
        matrix[:, place[factors]] = centres[last] * earlier
        for index in np.flatnonzero(earlier):
            matrix[place[tuple(sorted((*terms[index], last)))], place[factors]] += earlier[index]
    return matrix
