"""The visitor's own files. They live in that visitor's Visit, in memory, and nowhere else.

The channel's threads read them too, so nothing here may call Streamlit.
"""

import threading
from collections.abc import Callable
from dataclasses import dataclass, field

from gdcore.data.reading import Reading, Table, read_table
from gdcore.errors import InputError
from gdcore.page import limits
from gdcore.page.catalog import Dataset
from gdcore.page.view import Experiment
from gdcore.wording import quoted


@dataclass(eq=False)
class File:
    name: str
    content: bytes
    language: str  # the browser's, which says what encoding to expect
    wanted: Reading = field(default_factory=Reading)  # the visitor's try, if it could not be read
    sheets: dict[str | None, Reading] = field(default_factory=dict)  # each as it was left
    readings: set[Reading] = field(default_factory=set)  # those that were meant for this file
    _read: dict[Reading, Dataset | str] = field(default_factory=dict)
    _lock: threading.Lock = field(default_factory=threading.Lock)

    def __post_init__(self) -> None:
        """Room is found at once for the file and for a table of its size, or NoRoom is raised."""
        limits.hold(self, len(self.content))
        self._give_up_room = limits.hold(self, len(self.content))

    def dataset(self, reading: Reading) -> Dataset:
        """Parsed once for each way of reading. Only the last two are kept."""
        with self._lock:
            result = self._read.get(reading) or self._parse(reading)
            others = [each for each in self._read.items() if each[0] != reading]
            self._read = dict([*others[-1:], (reading, result)])
        if isinstance(result, str):
            raise InputError(result)
        return result

    def table(self, reading: Reading) -> Table | None:
        """None if the file cannot be read in this way."""
        try:
            return self.dataset(reading).table
        except InputError:
            return None

    def _parse(self, reading: Reading) -> Dataset | str:
        with limits.turn(seconds=1e-8 * len(self.content), nbytes=4 * len(self.content)):
            try:
                table = read_table(self.content, language=self.language, **reading.keywords())
            except InputError as error:
                return f"{quoted(self.name)} could not be read. {error}"
        self._give_up_room()  # the table now counts for itself
        return Dataset(self.name, table.frame, table)


@dataclass(frozen=True)
class Work:
    """A model, with its settings and answers, and the runs that were pinned beside it."""

    experiment: Experiment
    pins: tuple[Experiment, ...] = ()

    @property
    def reading(self) -> Reading:
        return self.experiment.data if isinstance(self.experiment.data, Reading) else Reading()

    def on(self, reading: Reading) -> Work:
        """The same work on the table as it is read so, following any column to its new name."""

        def name(shown: str) -> str:
            in_file = self.reading.name_in_file(shown)
            return reading.rename.get(in_file, in_file)

        def moved(run: Experiment) -> Experiment:
            features = run.features and tuple(map(name, run.features))
            return run.but(data=reading, target=run.target and name(run.target), features=features)

        return Work(moved(self.experiment), tuple(map(moved, self.pins)))


@dataclass(frozen=True)
class News:
    """What became of the visitor's work when the table changed."""

    text: str
    choices: dict[str, Reading] = field(default_factory=dict)
    about: object = None  # the answers and columns that it speaks of


@dataclass
class Files:
    current: File | None = None
    incoming: File | None = None  # replaces the current file only once it has been read
    had_one: bool = False
    fault: str = ""
    release: Callable[[], None] = lambda: None  # frees Streamlit's copy of the last upload

    waiting: list[Work] = field(default_factory=list)  # for a table with its columns; newest first
    suggested: Experiment | None = None  # the page's own first model, which is nobody's work
    news: News | None = None
    tool: str | None = None  # which of the Data tab's tools is open
    first_row: int = 1  # of those that the Data tab shows
    column: str | None = None  # the one that the Data tab's tools are set on
    accepted: list[str] = field(default_factory=list)  # doubts answered with "Fine as it is"

    def dataset(self, reading: Reading) -> Dataset | None:
        """The table in use, or None if there is none. `fault` then says why."""
        if self.current is None:
            return None
        try:
            return self.current.dataset(reading)
        except InputError as error:
            self.fault = str(error)
            return None
