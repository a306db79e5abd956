"""A typed function as the page's data, and the classic ones that its picker offers."""

from dataclasses import dataclass
from functools import lru_cache
from typing import Any, NamedTuple

from gdcore.solver.formula.parsing import MAX_LENGTH
from gdcore.solver.formula.problem import FormulaProblem


@dataclass(frozen=True)
class TypedFunction:
    """The text as it was typed. A slip in it is found on evaluating, so that it can be mended."""

    text: str = "x^2"

    @classmethod
    def of(cls, text: str) -> TypedFunction:
        return cls(" ".join(text.split())[: 2 * MAX_LENGTH])

    def __str__(self) -> str:
        return self.text


class Classic(NamedTuple):
    function: str
    settings: dict[str, Any]  # keywords of `minimize`
    window: tuple[tuple[float, float], ...]  # each variable's range, which shows its shape


CLASSICS = frozendict(
    {
        "A parabola": Classic("x^2", {"start": (4,), "alpha": 0.2, "iterations": 30}, ((-5, 5),)),
        "A bowl": Classic(
            "x^2 + 2y^2", {"start": (-5, -2), "alpha": 0.1, "iterations": 50}, ((-6, 6), (-4, 4))
        ),
        "A narrow valley": Classic(
            "0.1x^2 + 2y^2",
            {"start": (-5, -2), "alpha": 0.4, "iterations": 120},
            ((-6, 3), (-3, 3)),
        ),
        "Two minima": Classic(
            "x^4 - 4x^2 + x", {"start": (2.2,), "alpha": 0.02, "iterations": 50}, ((-2.4, 2.4),)
        ),
        "A saddle": Classic(
            "x^2 - y^2", {"start": (2, 0), "alpha": 0.1, "iterations": 50}, ((-2.5, 2.5), (-2, 2))
        ),
        "Rosenbrock": Classic(
            "(1 - x)^2 + 100(y - x^2)^2",
            {"start": (-1.2, 1), "alpha": 0.0015, "iterations": 15_000},
            ((-1.8, 1.8), (-0.8, 2)),
        ),
    }
)


def classic_named(text: str) -> str | None:
    """The name of the classic that has this formula, if one has."""
    names = {each.function.replace(" ", ""): name for name, each in CLASSICS.items()}
    return names.get(text.replace(" ", ""))


@lru_cache(64)  # a class shares one, with what has been found of it
def problem_of(function: TypedFunction) -> FormulaProblem:
    return FormulaProblem(function.text)
