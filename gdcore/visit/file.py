"""A visitor's uploaded file, which is held in memory and nowhere else."""

import threading

from gdcore.data.reading import Reading, Table, read_table
from gdcore.errors import InputError
from gdcore.page import limits
from gdcore.page.catalog import Dataset
from gdcore.wording import quoted


class File:
    def __init__(self, name: str, content: bytes, language: str) -> None:
        """Finds room for the file and for a table of its size, or raises NoRoom."""
        self.name, self.content = name, content
        self.language = language  # the browser's, which says what encoding to expect
        self._parsed: dict[Reading, Dataset | str] = {}
        self._lock = threading.Lock()
        limits.hold(self, len(content))
        self._give_up_room = limits.hold(self, len(content))

    def dataset(self, reading: Reading) -> Dataset:
        """Returns the file as it is read in this way. The last two results are kept."""
        with self._lock:
            result = self._parsed.get(reading) or self._parse(reading)
            others = [each for each in self._parsed.items() if each[0] != reading]
            self._parsed = dict([*others[-1:], (reading, result)])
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
