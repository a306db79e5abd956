"""A class's sheet as a CSV file, with a mark, causes and feedback in each row."""

import pandas as pd

from gdcore.data.reading.responses import Responses
from gdcore.export.tables import text_csv


def marked_csv(responses: Responses, marks: pd.DataFrame) -> bytes:
    """`marks` is what `run.mark` gave for `responses.answers`."""
    added = {
        row: (mark, ", ".join(causes), feedback)
        for row, mark, causes, feedback in marks[["mark", "causes", "feedback"]].itertuples()
    }
    # Whoever has files with semicolons has a spreadsheet that expects them.
    separator = ";" if responses.separator == ";" else ","
    return text_csv(responses.extended(["mark", "causes", "feedback"], added), separator)
