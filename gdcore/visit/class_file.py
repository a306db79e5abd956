"""A visitor's file of a class's answers, and its marks. Both are held only in memory."""

import weakref
from typing import Any

import pandas as pd

from gdcore.check import bytes_needed, seconds_to_mark
from gdcore.data.reading.responses import Responses, read_responses
from gdcore.function_run import AnyRun
from gdcore.page import limits
from gdcore.run import BaseRun

READING_BYTES = 200_000_000  # the most that reading takes: a small workbook may unpack to a lot


class ClassFile:
    def __init__(self, name: str, content: bytes, language: str) -> None:
        """Finds room for the file, or raises NoRoom."""
        self.name, self.content, self.language = name, content, language
        self.responses: Responses | None = None
        self.overrides: dict[str, Any] = {}  # with which those were read
        self._question: object = None
        self._marks = pd.DataFrame()
        limits.hold(self, len(content))

    def read(self, overrides: dict[str, Any]) -> Responses:
        """Returns the file as `read_responses` reads it. If that fails, the last reading stays."""
        if self.responses is None or overrides != self.overrides:
            size = len(self.content)
            with limits.turn(5e-7 * size, min(100 * size, READING_BYTES)):
                responses = read_responses(self.content, self.language, **overrides)
            limits.hold(responses, responses.nbytes)
            self.responses, self.overrides = responses, overrides
        return self.responses

    def has_marks(self, run: AnyRun, column: int, numbers: bool) -> bool:
        return self._question == self._asking(run, column, numbers)

    def marks(self, run: AnyRun, column: int, numbers: bool) -> pd.DataFrame:
        """Returns `run.mark` of a column, by row number. The last result is kept."""
        assert self.responses is not None, "it has been read"
        if not self.has_marks(run, column, numbers):
            answers = self.responses.answers(column)
            nbytes = bytes_needed(run) if isinstance(run, BaseRun) else 0
            with limits.turn(seconds_to_mark(run, len(answers)), nbytes):
                marks = run.mark(answers, numbers=numbers)
            limits.hold(marks, int(marks.memory_usage(deep=True).sum()))
            self._question, self._marks = self._asking(run, column, numbers), marks
        return self._marks

    def _asking(self, run: AnyRun, column: int, numbers: bool) -> object:
        return weakref.ref(run), self.overrides, column, numbers  # a run holds its whole table
