"""A target and its features in one table: set up once, and then run many times."""

from collections.abc import Hashable, Iterable, Iterator, Sequence
from functools import cached_property, partial
from typing import Any

import numpy as np
import pandas as pd

from gdcore.arrays import Floats, Ints, Mask
from gdcore.data import held_out
from gdcore.data.dataframes import column_of, plain_numbers
from gdcore.data.terms import (
    Codes,
    Feature,
    Terms,
    check_size,
    feature_of,
    is_numeric,
    levels_of,
    present,
)
from gdcore.errors import InputError
from gdcore.solver.holdout import SECOND_FILE, HeldTable, HoldoutError
from gdcore.solver.losses import LOSSES
from gdcore.solver.problem import Problem
from gdcore.solver.problems import Problems
from gdcore.solver.rows import Rows
from gdcore.solver.settings import Settings
from gdcore.wording import count, listed, quoted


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
        self.kept: Mask | None = None  # the rows with a value in every chosen column, if not all
        self.classes: tuple[Any, ...] | None = None  # if the loss classifies: 0's, then 1's
        self.second: pd.DataFrame | None = None  # its rows' positions follow the table's
        self.held_positions: Ints = np.empty(0, np.int64)
        self._holdout = settings.holdout
        self._known: Mask | None = None  # the rows that give the levels and origins, if not all

        classifies = LOSSES[settings.loss].classifies
        given = not isinstance(settings.holdout, float)
        plain = None if classifies or given else plain_numbers(frame, self._chosen)
        if plain is None:
            described = self._describe(classifies)
            self._codes = [*map(Feature.encode, described, self.columns, strict=True)]
        else:
            _check_choice(names, target)
            described, self._codes = [Feature(name, str(name)) for name in self._chosen], plain
        self._positions = None if self._known is None else np.flatnonzero(self._known)
        used = len(frame) if self._positions is None else len(self._positions)
        self.terms = Terms(described[:-1], settings.degree, used)

        if settings.held_share:
            held = held_out.at_random(used, settings.held_share, settings.holdout_seed)
            every = np.arange(used) if self._positions is None else self._positions
            self._positions, self.held_positions = every[~held], every[held]
            used = len(self._positions)
        self._held_codes = self._encode_held(described) if settings.holdout else []
        self.rows = self._rows(self._codes, self._positions, used)
        self.held = None
        if settings.holdout:
            self.held = self._rows(self._held_codes, None, len(self.held_positions))
        if settings.held_share:
            self._check_held()
        self.problem = (Problems if names else _ConstantProblems)(self.rows)

    @cached_property
    def columns(self) -> list[pd.Series]:
        """The features, then the target."""
        return [column_of(self.table, name) for name in self._chosen]

    def _describe(self, classifies: bool) -> list[Feature]:
        """Finds the usable rows, and returns how each feature and the target become numbers."""
        *chosen, outcome = self.columns
        _check_choice(self._chosen[:-1], self._chosen[-1])
        self._known = self.kept = _complete_rows(self.columns)
        if isinstance(self._holdout, tuple):
            self._set_aside(*self._holdout)
        if classifies:
            self.classes = self._two_classes()
        else:
            _check_numeric_target(outcome)
        described: list[Feature] = []
        for column in chosen:
            described.append(feature_of(column, self._known, len(described)))
        return [*described, Feature(outcome.name, self.target, levels=self.classes or ())]

    def _set_aside(self, name: Hashable, value: object) -> None:
        held = held_out.by_value(self.table, name, value, self.kept)
        self.held_positions = np.flatnonzero(held)
        self._known = ~held if self.kept is None else self.kept & ~held
        if name in self._chosen:
            column = self.columns[self._chosen.index(name)]
            measured = is_numeric(column) or column.dtype.kind in "Mm"  # a year, say
            if not measured or column[self._known].nunique() == 1:
                role = "the target" if name == self._chosen[-1] else "a feature"
                raise HoldoutError(
                    f"{quoted(name)} marks the held-out rows, so it cannot be {role} too."
                )

    def _encode_held(self, described: list[Feature]) -> list[Codes]:
        if isinstance(self._holdout, float):
            return [column[self.held_positions] for column in self._codes]
        columns, positions = self.columns, self.held_positions
        if isinstance(self._holdout, HeldTable):
            self.second = held_out.second_frame(self._holdout.data, self.table, self._chosen[-1])
            columns, positions = held_out.complete_rows(self.second, self._chosen)
            self.held_positions = len(self.table) + positions
        elif self._holdout == SECOND_FILE:
            raise HoldoutError("There is no second file to hold out. Give its table as holdout.")
        held = (column.iloc[positions] for column in columns)
        return [*map(held_out.encoded, described, self.columns, held, strict=True)]

    def but(self, features: Iterable[Hashable] | None, settings: Settings) -> Model:
        """A model of the same table and target. A feature may go by the text of its name."""
        *own, target = self._chosen
        by_text = dict(zip(self.features, own, strict=True))
        wanted = own if features is None else [by_text.get(str(name), name) for name in features]
        if settings.holdout == SECOND_FILE and self.second is not None:
            settings = settings.but(holdout=self._holdout)
        return Model(self.table, target, wanted, settings)

    def _rows(self, codes: Sequence[Codes], positions: Ints | None, m: int) -> Rows:
        read = partial(_read, self.terms, codes, positions)
        terms = self.terms
        return Rows(read, m, terms.names, terms.sources, self.target, terms.term_products)

    def coded(self, length: int) -> Iterator[list[Codes]]:
        """Yields the features and the target, `length` rows at a time: fitted, then held out."""
        for first in range(0, self.rows.m, length):
            yield [column[self.positions[first : first + length]] for column in self._codes]
        for first in range(0, len(self.held_positions), length):
            yield [column[first : first + length] for column in self._held_codes]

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
            where = " in the fitted rows" if isinstance(self._holdout, tuple) else ""
            raise InputError(
                f"Logistic regression needs a target with two values, and {quoted(self.target)} "
                f"has {values:,}{where}. Choose another target, or squared error."
            )
        return levels_of(self._outcomes)

    @property
    def _outcomes(self) -> pd.Series:
        return self.columns[-1] if self._known is None else self.columns[-1][self._known]

    @cached_property
    def two_valued(self) -> bool:
        return self._outcomes.head(1000).nunique() <= 2 and self._outcomes.nunique() == 2

    @cached_property
    def positions(self) -> Ints:
        """Where each of the fitted rows stands in the table."""
        return np.arange(self.rows.m) if self._positions is None else self._positions

    @cached_property
    def row_names(self) -> pd.Index:
        """The name at each position."""
        index = self.table.index
        return index if self.second is None else index.append(self.second.index)

    @property
    def has_row_names(self) -> bool:
        return not isinstance(self.table.index, pd.RangeIndex)

    def row_labels(self, positions: Ints) -> list[str]:
        """What to call these rows, which are all of one table: each one's name, or “row 3”."""
        index, where = self.table.index, ""
        if self.second is not None and (positions >= len(index)).any():
            index, positions, where = (
                self.second.index,
                positions - len(index),
                " of the second table",
            )
        if isinstance(index, pd.RangeIndex):
            return [f"row {position + 1:,}{where}" for position in positions.tolist()]
        return [str(name) for name in index[positions]]

    @property
    def formula(self) -> str:
        return f"{self.target} ~ {' + '.join(self.features) or 1}"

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
        arrays += [] if self._known is self.kept else [self._known]
        own = sum(array.nbytes for array in arrays if array is not None and array.base is None)
        return own + sum(codes.nbytes for codes in self._held_codes) + self.rows.factor.nbytes


class _ConstantProblems(Problems):
    def __call__(self, settings: Settings) -> Problem:
        if not settings.intercept:
            raise InputError(
                "With no features and no intercept there is nothing to fit. Add one or the other."
            )
        return super().__call__(settings)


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
