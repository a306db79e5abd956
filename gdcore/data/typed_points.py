"""A few points that were typed, pasted or dragged, and so can travel in a link."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from gdcore.errors import InputError
from gdcore.solver.setting import is_number
from gdcore.wording import quoted, written

type Point = tuple[float, float]

COLUMNS = ("x", "y")
MOST_POINTS = 100
LARGEST = 1e50


@dataclass(frozen=True)
class TypedPoints:
    """Its text is a link's: 1,2;2,4;3,5."""

    points: tuple[Point, ...] = ((1, 2), (2, 4), (3, 5))

    def __post_init__(self) -> None:
        if len(self.points) > MOST_POINTS:
            raise InputError(
                f"There is room for {MOST_POINTS} points, not {len(self.points):,}. "
                "For more, upload a file."
            )
        for value in (value for point in self.points for value in point):
            if not is_number(value, -LARGEST, LARGEST):
                raise InputError(
                    f"A point's numbers must lie within ±{written(LARGEST)}, "
                    f"and {written(value)} does not."
                )
        # Adding 0.0 makes a float, and takes the sign off a zero.
        object.__setattr__(self, "points", tuple((x + 0.0, y + 0.0) for x, y in self.points))

    @classmethod
    def from_text(cls, text: str) -> TypedPoints:
        points = []
        for part in filter(str.strip, text.split(";")):
            try:
                x, y = map(float, part.split(","))
            except ValueError:
                raise InputError(
                    f"{quoted(part)} is not a point. Write x,y for each, as in 1,2;2,4.5."
                ) from None
            points.append((x, y))
        return cls(tuple(points))

    @property
    def cells(self) -> list[list[str]]:
        """Each point's numbers, as one would type them."""
        return [[_text(value) for value in point] for point in self.points]

    def __str__(self) -> str:
        return ";".join(map(",".join, self.cells))

    def frame(self) -> pd.DataFrame:
        values = np.array(self.points).reshape(-1, 2).T.copy()
        return pd.DataFrame(dict(zip(COLUMNS, values, strict=True)), copy=False)


def _text(value: float) -> str:
    return repr(value).removesuffix(".0").replace("e+", "e")  # in a link, + is a space
