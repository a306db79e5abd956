"""A new case to predict: its values as people type them, and how far it lies from the data."""

import math
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa

from gdcore.data.model import Model
from gdcore.data.reading import Reading
from gdcore.data.terms import Feature
from gdcore.errors import InputError
from gdcore.page.typed_numbers import read_quantity
from gdcore.solver.rows import MAX_SIZE
from gdcore.wording import number, quoted
lazy from gdcore.data.reading.dates import read_dates

type Case = tuple[tuple[str, Any], ...]

FAR = 0.5  # of a feature's range, beyond either end of it
FAR_TOGETHER = 4  # standard deviations beyond the distance at which most rows lie


@dataclass(frozen=True)
class Box:
    """The input box for one feature of a new case: its default and range, and how it is read."""

    feature: Feature
    term: int  # the index of the feature's first term
    usual: str  # stands in for an empty box: the mean, or the commonest level
    low: float = 0
    high: float = 0

    def written(self, code: float) -> str:
        """Returns a value as text, with enough digits to place it within the feature's range."""
        span = self.high - self.low
        if isinstance(origin := self.feature.origin, pd.Timestamp):
            moment = origin + pd.Timedelta(days=code)
            return f"{moment:%Y-%m-%d}" if span > 2 else f"{moment:%Y-%m-%d %H:%M:%S}"
        digits = 4 + int(math.log10(1 + abs(code) / span)) if span else 6
        return number(code, min(digits, 15)).replace(",", "")

    def read(self, typed: str, reading: Reading) -> Any:
        text = typed.strip()
        if self.feature.levels:
            return self._level(typed)
        if isinstance(self.feature.origin, pd.Timestamp):
            return self._date(text, reading.day_first)
        value = read_quantity(text, reading.decimal or ".", self.low, self.high)
        if value is None or abs(value) > MAX_SIZE:
            raise self.feature.refusal(text, f"a number such as {self.usual}")
        return value

    def _level(self, text: str) -> str:
        """Returns the one level that matches but for case, or else the text, for Terms to check."""
        levels = [str(level) for level in self.feature.levels]
        alike = [level for level in levels if level.casefold() == text.strip().casefold()]
        return alike[0] if len(alike) == 1 and text not in levels else text

    def _date(self, text: str, day_first: bool | None) -> str:
        dates = read_dates(pa.array([text]), Reading(day_first=day_first), "")
        if dates is None or np.isnat(dates.values[0]):
            raise self.feature.refusal(text, f"a date such as {self.usual}")
        if dates.question:
            raise InputError(
                f"{quoted(text)} could be more than one date. Type it as in {self.usual}."
            )
        return str(pd.Timestamp(dates.values[0])).removesuffix(" 00:00:00")


def boxes_of(model: Model) -> list[Box]:
    boxes, rows, term = [], model.rows, 0
    for feature in model.terms.features:
        if feature.levels:
            shares = rows.means[term : term + len(feature.levels) - 1]
            commonest = feature.levels[int(np.argmax([1 - shares.sum(), *shares]))]
            boxes.append(Box(feature, term, str(commonest)))
            term += len(shares)
        else:
            box = Box(feature, term, "", float(rows.lows[term]), float(rows.highs[term]))
            boxes.append(replace(box, usual=box.written(float(rows.means[term]))))
            term += 1
    return boxes


def read_case(model: Model, typed: list[str], reading: Reading) -> Case:
    """Returns the case in the boxes, one text for each feature, or () if all are empty."""
    if not "".join(typed).strip():
        return ()
    case = tuple(
        (
            box.feature.name,
            box.read(text, reading) if text.strip() else box.read(box.usual, Reading()),
        )
        for box, text in zip(boxes_of(model), typed, strict=True)
    )
    if not np.isfinite(model.terms.apply(dict(case))).all():
        raise InputError("The powers of this case are too large for a computer to hold.")
    return case


def cautions(model: Model, case: Case) -> list[str]:
    """Returns a warning for each way in which the case lies outside the fitted rows."""
    x = model.terms.apply(dict(case))[0]
    boxes = [box for box in boxes_of(model) if not box.feature.levels]
    notes, data = [], "the data" if model.rows.m == len(model.table) else "the fitted data"
    for box in boxes:
        beyond = max(box.low - x[box.term], x[box.term] - box.high)
        low, high = box.written(box.low), box.written(box.high)
        span = f"{quoted(box.feature.name)} runs from {low} to {high}"
        if beyond > FAR * (box.high - box.low):
            notes.append(f"This case is far outside {data}, in which {span}.")
        elif beyond > 0:
            notes.append(f"This case is outside {data}, in which {span}.")
    terms = [box.term for box in boxes if box.high > box.low]
    far = len(terms) ** 0.5 + FAR_TOGETHER
    if not notes and len(terms) > 1 and _mahalanobis(model, x, terms) > far:
        notes.append(f"Each value is within {data}, but together they are far from most of it.")
    return notes


def _mahalanobis(model: Model, x: Any, terms: list[int]) -> float:
    """Returns x's distance from the mean in standard deviations, allowing for correlation."""
    rows = model.rows
    root = rows.factor[1:, 1:][:, terms] / rows.spreads[terms]
    offset = (x[terms] - rows.means[terms]) / rows.spreads[terms]
    return float(np.linalg.norm(np.linalg.lstsq(root.T, offset, rcond=1e-8)[0]))
