"""The visitor's own files. They live in that visitor's Visit, in memory, and nowhere else.

The channel's threads read them too, so nothing here may call Streamlit.
"""

import threading
from dataclasses import dataclass, field

from gdcore.data.reading import Reading, read_table
from gdcore.errors import InputError
from gdcore.page import limits
from gdcore.page.datasets import Dataset
from gdcore.wording import quoted


@dataclass(eq=False)
class File:
    name: str
    content: bytes
    wanted: Reading  # how to read it while it is not yet in use
    _read: dict[Reading, Dataset | str] = field(default_factory=dict)
    _lock: threading.Lock = field(default_factory=threading.Lock)

    def dataset(self, reading: Reading) -> Dataset:
        """Parsed once for each way of reading. Only the last two are kept."""
        with self._lock:
            result = self._read.get(reading) or self._parse(reading)
            self._read = dict([*self._read.items(), (reading, result)][-2:])
        if isinstance(result, str):
            raise InputError(result)
        return result

    def _parse(self, reading: Reading) -> Dataset | str:
        with limits.turn(seconds=1e-8 * len(self.content), nbytes=4 * len(self.content)):
            try:
                table = read_table(self.content, **reading.keywords())
            except InputError as error:
                return f"{quoted(self.name)} could not be read. {error}"
        if not self._read:
            limits.hold(self, len(self.content))
        return Dataset(self.name, table.frame, table)


@dataclass
class Files:
    current: File | None = None
    incoming: File | None = None  # replaces the current file only once it has been read
    # Replacing a file first removes it, so a removed one is kept in case its successor fails.
    removed: bool = False
    fault: str = ""

    def dataset(self, reading: Reading) -> Dataset | None:
        """The table in use, or None if there is none. `fault` then says why."""
        if self.current is None or self.removed:
            return None
        try:
            return self.current.dataset(reading)
        except InputError as error:
            self.fault = str(error)
            return None
