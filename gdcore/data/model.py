"""A target and its features in one table: set up once, and then run many times."""

from collections.abc import Hashable, Iterable, Iterator, Sequence
from functools import cached_property, partial
from typing import Any

import numpy as np
import pandas as pd

from gdcore.arrays import Floats, Ints, Mask
from gdcore.data.dataframes import column_of, plain_numbers
from gdcore.data.terms import (
    Codes,
    Feature,
    Terms,
    check_size,
    feature_of,
    is_numeric,
    level_codes,
    levels_of,
    numbers,
    present,
)
from gdcore.errors import InputError
from gdcore.solver.losses import LOSSES
from gdcore.solver.problems import Problems
from gdcore.solver.rows import Rows
from gdcore.solver.settings import Settings
from gdcore.wording import count, listed, quoted, written


class Model:
    """The rows to fit, for any settings with its `model_key`. `problem(settings)` is their J."""

    def __init__(
        self,
        frame: pd.DataFrame,
        target: Hashable,
        features: Iterable[Hashable],
        settings: Settings,
    ) -> None:
        names = list(features)
        self.target, self.features = str(target), [str(name) for name in names]
        self.table, self._chosen = frame, [*names, target]
        self.row_names = frame.index
        self.kept: Mask | None = None  # the rows with a value in every chosen column, if not all
        self.classes: tuple[Any, ...] | None = None  # if the loss classifies: 0's, then 1's

        classifies = LOSSES[settings.loss].classifies
        plain = None if classifies else plain_numbers(frame, self._chosen)
        if plain is None:
            described, self._codes = self._encode(classifies)
        else:
            _check_choice(names, target)
            described, self._codes = [Feature(name, str(name)) for name in names], plain
        used = len(frame) if self.kept is None else int(np.count_nonzero(self.kept))
        self.terms = Terms(described, settings.degree, used)

        self._positions = None if self.kept is None else np.flatnonzero(self.kept)
        self.held_positions: Ints = np.empty(0, np.int64)
        if settings.holdout:
            self._positions, self.held_positions = _split(self._positions, used, settings)
        self.rows = self._rows(self._positions, used - len(self.held_positions))
        self.held = None
        if settings.holdout:
            self.held = self._rows(self.held_positions, len(self.held_positions))
            self._check_held()
        self.problem = Problems(self.rows)

    @cached_property
    def columns(self) -> list[pd.Series]:
        """The features, then the target."""
        return [column_of(self.table, name) for name in self._chosen]

    def _encode(self, classifies: bool) -> tuple[list[Feature], list[Codes]]:
        *chosen, outcome = self.columns
        _check_choice(self._chosen[:-1], self._chosen[-1])
        self.kept = _complete_rows(self.columns)
        if classifies:
            self.classes = self._two_classes()
        else:
            _check_numeric_target(outcome)
        y = numbers(outcome) if self.classes is None else level_codes(outcome, self.classes)
        described: list[Feature] = []
        for column in chosen:
            described.append(feature_of(column, self.kept, len(described)))
        return described, [*map(Feature.encode, described, chosen, strict=False), y]

    def but(self, features: Iterable[Hashable] | None, settings: Settings) -> Model:
        """A model of the same table and target. A feature may go by the text of its name."""
        *own, target = self._chosen
        by_text = dict(zip(self.features, own, strict=True))
        wanted = own if features is None else [by_text.get(str(name), name) for name in features]
        return Model(self.table, target, wanted, settings)

    def _rows(self, positions: Ints | None, m: int) -> Rows:
        read = partial(_read, self.terms, self._codes, positions)
        terms = self.terms
        return Rows(read, m, terms.names, terms.sources, self.target, terms.term_products)

    def _check_held(self) -> None:
        names = [*self.rows.names, self.target]
        for index in np.flatnonzero(self.rows.constant):
            if self.held and self.held.means[index] != self.rows.means[index]:
                raise InputError(
                    f"{quoted(names[index])} varies only in the rows that were set aside. "
                    "Hold out fewer rows, or others, with another seed."
                )

    def _two_classes(self) -> tuple[Any, ...]:
        values = self._outcomes.nunique()
        if values != 2:
            raise InputError(
                f"Logistic regression needs a target with two values, and {quoted(self.target)} "
                f"has {values:,}. Choose another target, or squared error."
            )
        return levels_of(self._outcomes)

    @property
    def _outcomes(self) -> pd.Series:
        return self.columns[-1] if self.kept is None else self.columns[-1][self.kept]

    @cached_property
    def two_valued(self) -> bool:
        return self._outcomes.head(1000).nunique() <= 2 and self._outcomes.nunique() == 2

    @cached_property
    def positions(self) -> Ints:
        """Where each of the fitted rows stands in the table."""
        return np.arange(self.rows.m) if self._positions is None else self._positions

    @property
    def has_row_names(self) -> bool:
        return not isinstance(self.row_names, pd.RangeIndex)

    @property
    def formula(self) -> str:
        return f"{self.target} ~ {' + '.join(self.features)}"

    @property
    def notes(self) -> list[str]:
        """How text and dates became numbers."""
        notes = [feature.note for feature in self.terms.features if feature.note]
        if self.classes is not None:
            notes.append(
                f"The model gives the probability that {quoted(self.target)} is "
                f"{quoted(self.classes[1])}, and not {quoted(self.classes[0])}."
            )
        return notes

    @property
    def nbytes(self) -> int:
        """The memory that it holds beside the table."""
        arrays = [*self._codes, self.kept, self._positions, self.held_positions]
        own = sum(array.nbytes for array in arrays if array is not None and array.base is None)
        return own + self.rows.factor.nbytes


def _read(
    terms: Terms, codes: Sequence[Codes], positions: Ints | None, which: slice | Ints
) -> Iterator[Floats]:
    rows = which if positions is None else positions[which]
    *features, y = (column[rows] for column in codes)
    yield from terms.values(features)
    yield y


def _check_choice(features: Sequence[object], target: Hashable) -> None:
    if target in features:
        raise InputError(f"{quoted(target)} is the target. Remove it from the features.")
    if len(set(features)) < len(features):
        twice = next(name for name in features if features.count(name) > 1)
        raise InputError(f"{quoted(twice)} is among the features twice. Remove one.")
    check_size(len(features), 1, "Choose fewer features.")


def _check_numeric_target(column: pd.Series) -> None:
    if not is_numeric(column) and column.dtype.kind != "b":
        kind = "dates or times" if column.dtype.kind in "Mm" else "text"
        other = ", or the logistic loss for its two values" if column.nunique() == 2 else ""
        raise InputError(
            f"The target {quoted(column.name)} holds {kind}, and a regression predicts a number. "
            f"Choose a column of numbers{other}."
        )


def _complete_rows(columns: list[pd.Series]) -> Mask | None:
    """Which rows have a value in every chosen column, or None if all do."""
    kept = None
    for column in columns:
        has_value = present(column)
        if np.count_nonzero(has_value) < len(has_value):
            if not has_value.any():
                raise InputError(f"{quoted(column.name)} has no values. Choose another column.")
            kept = has_value if kept is None else kept & has_value
    rows = len(columns[0]) if kept is None else np.count_nonzero(kept)
    if rows < 2:
        raise InputError(
            f"{listed([column.name for column in columns])} have {count(int(rows), 'complete row')}"
            ", and a fit needs at least 2. Add rows, or choose columns with fewer missing values."
        )
    return kept


def _split(positions: Ints | None, rows: int, settings: Settings) -> tuple[Ints, Ints]:
    """The positions of the rows to fit, and of those set aside."""
    aside = round(settings.holdout * rows)
    if not 1 <= aside <= rows - 2:
        raise InputError(
            f"Holding out {written(settings.holdout)} of {count(rows, 'row')} sets {aside:,} "
            "aside. Choose a share that sets aside at least 1 and leaves at least 2."
        )
    held = np.zeros(rows, bool)
    # NumPy promises that RandomState's numbers never change, and links rely on that.
    held[np.random.RandomState(settings.holdout_seed).permutation(rows)[:aside]] = True
    positions = np.arange(rows) if positions is None else positions
    return positions[~held], positions[held]
