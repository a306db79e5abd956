"""A likely target and feature for a table, for the page and for `gdcore.suggest`."""

import re
from collections.abc import Callable, Hashable, Iterator, Sequence
from contextlib import suppress
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from gdcore.arrays import Floats, Ints, Mask
from gdcore.data.dataframes import column_of
from gdcore.data.identifiers import IDENTIFIER
from gdcore.data.outcomes import AMOUNT, split_by_likelihood
from gdcore.data.terms import is_numeric, numbers, present
from gdcore.errors import InputError
from gdcore.solver.losses import LOSSES
from gdcore.solver.settings import Settings

SAMPLE = 2000  # rows
CANDIDATES = 8  # targets of each kind, and features of each kind for each target
FEWEST_FOR_CLASSES = 4  # rows: in fewer, any column of numbers may happen to have two values

_TIME = re.compile(r"^(year|month|day|hour|time|date)$", re.IGNORECASE)


class Suggestion(NamedTuple):
    target: Any
    feature: Any
    loss: str


def first_suggestion(
    frame: pd.DataFrame,
    build: Callable[[Suggestion], object],
    target: Hashable = None,
    features: Sequence[Hashable] = (),
    loss: str = Settings.loss,
) -> Suggestion:
    """Returns the likeliest suggestion whose model `build` makes without an InputError.

    A target that is given is kept, with its loss. Otherwise the target suits `loss`, but the
    default loss gives way to the logistic one if the table's outcome has two values.
    """
    survey, first_fault = _Survey(frame), None
    for name, its_loss in survey.targets(features, loss) if target is None else [(target, loss)]:
        ranked = survey.to_classify if LOSSES[its_loss].classifies else survey.to_regress
        for feature in ranked(name):
            suggestion = Suggestion(name, feature, its_loss)
            try:
                build(suggestion)
            except InputError as fault:
                first_fault = first_fault or fault
            else:
                return suggestion
    wanted = "with two values" if LOSSES[loss].classifies else "of numbers that vary"
    if loss == Settings.loss:
        wanted += " or with two values"
    raise first_fault or InputError(
        f"No two columns of this table can be fitted. A model needs a column {wanted} as its "
        "target, and another that varies as its feature."
    )


class _Survey:
    """The columns of a table that vary, sorted into kinds by a sample of their rows."""

    def __init__(self, frame: pd.DataFrame) -> None:
        self.frame = frame
        self.rows = frame.iloc[_some(np.arange(len(frame)))]
        self.sample: dict[Hashable, pd.Series] = {}
        self.values: dict[Hashable, Any] = {}  # each column's distinct ones
        for name in frame.columns:
            with suppress(InputError):  # a column that no model could use
                column = column_of(self.rows, name)
                values = _distinct(column)
                if len(values) < 2:  # a sample can miss a rare class
                    values = _distinct(column_of(frame, name))
                if len(values) >= 2:
                    self.sample[name], self.values[name] = column, values
        numeric = [name for name, column in self.sample.items() if is_numeric(column)]
        self.row_numbers = [name for name in numeric if _is_row_number(frame[name])]
        self.measures = [name for name in numeric if name not in self.row_numbers]
        self.others = [name for name, column in self.sample.items() if not is_numeric(column)]

    def targets(self, taken: Sequence[Hashable], loss: str) -> list[tuple[Hashable, str]]:
        """Returns targets that suit the loss, likeliest first, each with the loss to use."""
        columns = {name: self.sample[name] for name in self.sample if name not in self.row_numbers}
        classes = {name: set(self.values[name]) for name in columns if len(self.values[name]) == 2}
        likely, unlikely = split_by_likelihood(columns, classes)
        last_first = (self.measures or self.row_numbers)[::-1]
        amounts = sorted(last_first, key=self._as_amount)
        if LOSSES[loss].classifies:
            kinds = [(likely + unlikely, loss)]
        elif loss != Settings.loss:
            kinds = [(amounts, loss)]
        elif len(self.frame) < FEWEST_FOR_CLASSES:
            kinds = [(amounts, loss), (likely + unlikely, "logistic")]
        else:
            many = [name for name in amounts if name not in classes]
            few = [name for name in amounts if name in classes]  # the whole column may have more
            kinds = [(likely, "logistic"), (many, loss), (unlikely, "logistic"), (few, loss)]
        return [
            (name, its_loss)
            for names, its_loss in kinds
            for name in [name for name in names if name not in taken][:CANDIDATES]
        ]

    def _as_amount(self, name: Hashable) -> tuple[bool, ...]:
        """Returns a sort key that puts first a well-filled measurement named like an outcome."""
        text, variety = str(name), len(self.values[name])
        sparse = bool(present(self.sample[name]).mean() < 0.5)
        outcome, time = bool(AMOUNT.search(text)), bool(_TIME.search(text))
        weight = text.lower() == "weight"  # the outcome in some tables, but a feature in more
        coarse = variety < min(10, len(self.rows) / 3)
        return sparse, variety <= 2, not outcome, not weight, time, coarse

    def to_regress(self, target: Hashable) -> Iterator[Hashable]:
        """Yields the measurements most correlated with the target, and then the other columns."""
        # A target that was given may hold text, and is refused later.
        y = numbers(pd.to_numeric(column_of(self.rows, target), errors="coerce").astype(float))

        def weakness(name: Hashable) -> tuple[bool, float]:
            x = numbers(self.sample[name])
            return len(self.values[name]) <= 2, -_correlation(x, y) * np.isfinite(x).mean()

        return _heads(target, sorted(self.measures, key=weakness), self.others, self.row_numbers)

    def to_classify(self, target: Hashable) -> Iterator[Hashable]:
        """Yields the columns that tell most about the classes, but first those with an optimum."""
        codes, _ = pd.factorize(column_of(self.frame, target))
        # Each class is sampled by itself, since one may be rare.
        chosen = np.concatenate([_some(np.flatnonzero(each)) for each in (codes == 0, codes > 0)])
        rows, y = self.frame.iloc[chosen], codes[chosen] > 0
        names = sorted(self.measures + self.others, key=lambda name: _as_predictor(rows, name, y))
        return _heads(target, names, self.row_numbers)


def _as_predictor(rows: pd.DataFrame, name: Hashable, y: Mask) -> tuple[bool, bool, float]:
    """Returns a sort key that puts first the column that tells most about the classes `y`.

    One that separates them comes later, since J then has no minimum for descent to reach. Last
    is one that only gives the class another name.
    """
    column = column_of(rows, name)
    kept = present(column)
    y = y[kept]
    if y.all() or not y.any():
        return True, True, 0
    if is_numeric(column) or column.dtype.kind in "Mm":
        x = numbers(column if is_numeric(column) else column.rank())[kept]
        no, yes = x[~y], x[y]
        separates = no.max() <= yes.min() or yes.max() <= no.min()
        restates = no.min() == no.max() and yes.min() == yes.max()
        strength = _correlation(x, y)
    else:
        levels, _ = pd.factorize(column[kept])
        shares = np.bincount(levels, weights=y) / np.bincount(levels)
        one_class = (shares == 0) | (shares == 1)
        separates, restates = one_class.any(), one_class.all()
        by_luck = (len(shares) - 1) / len(y)  # each level explains a little of any target
        strength = np.sqrt(max(0, _correlation(shares[levels], y) ** 2 - by_luck))
    return bool(restates), bool(separates), -strength * kept.mean()


def _correlation(x: Floats, y: Floats | Mask) -> float:
    """Returns |r| over the rows that have both values, or 0 where there is none."""
    both = np.isfinite(x) & np.isfinite(y)
    if not both.any():
        return 0
    with np.errstate(all="ignore"):
        dx, dy = (each[both] - each[both].mean(dtype=float) for each in (x, y))
        r = abs(dx @ dy) / np.sqrt((dx @ dx) * (dy @ dy))
    return float(r) if np.isfinite(r) else 0


def _heads(target: Hashable, *groups: list[Hashable]) -> Iterator[Hashable]:
    """Yields the first few of each group, other than the target."""
    for group in groups:
        yield from [name for name in group if name != target][:CANDIDATES]


def _some(rows: Ints) -> Ints:
    """Returns a sample of the rows: at random, since they may repeat at any fixed stride."""
    if len(rows) <= 2 * SAMPLE:
        return rows
    return rows[np.unique(np.random.RandomState(0).randint(len(rows), size=SAMPLE))]


def _distinct(column: pd.Series) -> Any:
    return pd.unique(column.array[present(column)])


def _is_row_number(column: pd.Series) -> bool:
    if IDENTIFIER.search(str(column.name)):
        return True
    first = column.head(SAMPLE).to_numpy(dtype=float, na_value=np.nan)
    return bool(first[0] in (0, 1) and np.all(first[1:] == first[:-1] + 1))
