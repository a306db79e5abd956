"""The steps from a file's bytes to its responses, in order."""

from gdcore.data.reading.encoding import to_utf8
from gdcore.data.reading.responses import layout, text
from gdcore.data.reading.responses.responses import MAX_BYTES, MAX_CELLS, Responses
from gdcore.data.reading.source import WORKBOOK_SIGNATURES, check_shape, load
from gdcore.errors import InputError
lazy from gdcore.data.reading.workbook import read_sheets


def read_responses(
    content: bytes,
    language: str | None = None,
    sheet: str | None = None,
    separator: str | None = None,
    header: int | None = None,
) -> Responses:
    """Reads text or a workbook. `language` is as for `read_table`, and the rest are overrides."""
    if len(content) > MAX_BYTES:
        raise InputError(f"The file is over {MAX_BYTES // 10**6} MB: keep fewer rows or columns.")
    raw, names, doubts = load(content), list[str](), list[str]()
    if raw.startswith(WORKBOOK_SIGNATURES):
        names, sheets = read_sheets(raw, sheet, MAX_CELLS, MAX_BYTES)
        sheet = max(sheets, key=lambda name: layout.sheet_score(sheets[name]), default=None)
        rows, separator = sheets.get(sheet or "", []), None
    else:
        rows, separator, doubts = text.read_rows(to_utf8(raw, None, language)[0], separator)
    if not any(cell.strip() for row in rows for cell in row):
        raise InputError(f"The {'sheet' if names else 'file'} is empty: choose one with answers.")
    width = max(map(len, rows))
    check_shape(len(rows), width, MAX_CELLS)
    rows = [row + [""] * (width - len(row)) for row in rows]
    if header is None:
        header, unsure = layout.find_header(rows)
        doubts += [f"Row {header} was taken for the header, so it is not marked."] * unsure
        if separator and width > 1 and not header:
            doubts.append("No header shows where the columns part: check that no answer is cut.")
    if header >= len(rows):
        raise InputError(f"Nothing is below the header, in row {header}: there are no answers.")
    column = layout.answer_column(rows[header:], rows[header - 1] if header else [])
    return Responses(rows, header, column, separator, sheet, names, doubts)
