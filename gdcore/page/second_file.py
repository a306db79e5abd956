"""A second file to hold out: read as the first is, and kept beside it."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace

from gdcore.data.model import Model
from gdcore.data.reading import Reading, Table
from gdcore.errors import InputError
from gdcore.page.catalog import Dataset
from gdcore.page.limits import NoRoom
from gdcore.page.view import Experiment
from gdcore.solver.holdout import SECOND_FILE, HeldTable, HoldoutError
from gdcore.wording import quoted

MOST_DOUBTS = 2


class SecondFileWanted(HoldoutError):
    """The View holds out a second file, which the visitor has still to upload."""


class Paired(Dataset):
    """A data set with a second file, for which `holdout="file"` stands."""

    def __init__(self, first: Dataset, given: Reading, read: Callable[[Reading], Dataset]) -> None:
        """`given` is the first file's overrides, and `read` reads the second with any."""
        super().__init__(first.name, first.frame.iloc[:0], first.table)  # `first` counts the rows
        self.first, self.frame = first, first.frame
        self.second: Dataset | None = None
        self.reading, self.fault = Reading(), ""  # the second's overrides, or why it is unread
        try:
            self.reading = _reading_alike(first, given, read)
            self.second = read(self.reading)
            self._held = HeldTable(self.second.frame)
        except NoRoom:
            raise
        except InputError as error:
            self.fault = str(error)

    def model_of(self, experiment: Experiment) -> Model:
        if experiment.settings.holdout != SECOND_FILE:
            return self.first.model_of(experiment)
        if self.second is None:
            raise HoldoutError(self.fault)
        return super().model_of(experiment.but(holdout=self._held))

    def notes(self, model: Model) -> list[str]:
        """Says which of the second file's rows were dropped, and what is in doubt about them."""
        if model.second is None or self.second is None or self.second.table is None:
            return []
        name, used = quoted(self.second.name), (*model.features, model.target)
        doubts = [doubt for doubt in self.second.table.doubts if doubt.column in used]
        notes = [f"In {name}: {doubt.message}" for doubt in doubts[:MOST_DOUBTS]]
        rows, held = len(model.second), len(model.held_positions)
        if held < rows:
            dropped = f"{rows - held:,} dropped for missing values"
            notes.insert(0, f"{held:,} of {rows:,} rows of {name} held out: {dropped}.")
        return notes


def _reading_alike(first: Dataset, given: Reading, read: Callable[[Reading], Dataset]) -> Reading:
    """Returns the first file's overrides, as far as they suit the second."""
    reading = replace(given, leave_out=())
    own_layout = replace(reading, sheet=None, separator=None, header=None, transpose=None)

    def shared_columns(reading: Reading) -> int:
        with suppress(InputError):
            return len({*read(reading).columns} & {*first.columns})
        return -1

    if (shared := shared_columns(reading)) < len(first.columns):
        reading = own_layout if shared_columns(own_layout) > shared else reading
    second = read(reading)
    assert first.table and second.table, "both are files"
    # A short file may hold only numbers, such as 01, in a column of categories.
    types = {
        reading.name_in_file(name): "category"
        for name in first.columns
        if name in second.columns and first.frame[name].dtype.kind == "O"
        if second.frame[name].dtype.kind != "O"
    }
    return reading.but(types=types, **_settled(second.table, first.table.reading))


def _settled(second: Table, found: Reading) -> dict[str, object]:
    """Returns the overrides that settle the second file's doubts by what the first has shown."""
    asked = {key for doubt in second.doubts for each in doubt.choices.values() for key in each}
    keys = ["day_first", *["decimal"] * (second.reading.separator == found.separator)]
    return {key: getattr(found, key) for key in keys if key in asked}
