"""A visitor's uploaded file, which is held in memory and nowhere else."""

import copy
import threading

from gdcore.data.reading import Reading, Table, read_table
from gdcore.errors import InputError
from gdcore.page import limits
from gdcore.page.catalog import Dataset
from gdcore.page.second_file import Paired
from gdcore.wording import quoted


class File:
    def __init__(self, name: str, content: bytes, language: str) -> None:
        """Finds room for the file and for a table of its size, or raises NoRoom."""
        self.name, self.content = name, content
        self.language = language  # the browser's, which says what encoding to expect
        self.second: File | None = None  # to hold out
        self._paired: Paired | None = None
        self._parsed: dict[Reading, Dataset | str] = {}
        self._lock = threading.Lock()
        # Counted for as long as the lock lives, which the copies from `with_second` share.
        limits.hold(self._lock, len(content))
        self._give_up_room = limits.hold(self._lock, len(content))

    def with_second(self, second: File | None) -> File:
        """Returns the same file, with another beside it or with none."""
        other = copy.copy(self)
        other.second, other._paired = second, None
        return other

    def paired(self, reading: Reading) -> Dataset:
        """Returns the file as it is read in this way, with any second file read alike."""
        first = self.dataset(reading)
        if self.second is None:
            return first
        if self._paired is None or self._paired.first is not first:
            self._paired = Paired(first, reading, self.second.dataset)
        return self._paired

    def dataset(self, reading: Reading) -> Dataset:
        """Returns the file as it is read in this way. The last two results are kept."""
        with self._lock:
            result = self._parsed.get(reading) or self._parse(reading)
            others = [each for each in self._parsed.items() if each[0] != reading]
            self._parsed.clear()
            self._parsed.update([*others[-1:], (reading, result)])
        if isinstance(result, str):
            raise InputError(result)
        return result

    def table(self, reading: Reading) -> Table | None:
        """Returns the table, or None if the file cannot be read in this way."""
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
