"""Reading a class's answers, as a form or a course platform exports them.

Unlike `read_table`, this gives no column a type and leaves no row out, since the table is handed
back. `text.py` splits a text file, and `layout.py` finds the header and the column of answers.
"""

from gdcore.data.reading.responses.responses import MAX_BYTES, Responses
lazy from gdcore.data.reading.responses.read import read_responses

__all__ = ["MAX_BYTES", "Responses", "read_responses"]
