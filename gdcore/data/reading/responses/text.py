"""Splitting a text file of answers into cells, so that none is changed, cut or swallowed."""

import csv
import re
from itertools import dropwhile, islice

from gdcore.data.reading.cells import Row, usual_width
from gdcore.data.reading.responses.layout import MOST_TITLES, is_answer, is_label, is_named
from gdcore.data.reading.responses.responses import MAX_CELLS
from gdcore.data.reading.separators import DECLARED, find_separator
from gdcore.data.reading.source import HEAD_ROWS
from gdcore.data.reading.table import Report
from gdcore.errors import InputError
from gdcore.wording import name_lines

CHOICES = "\t;|,"  # never a space between cells, since most answers hold one


def read_rows(data: bytes, separator: str | None) -> tuple[list[list[str]], str, list[str]]:
    """Returns the rows of a file in UTF-8, its separator, and any doubts."""
    if declared := DECLARED.match(data):
        data, separator = data[declared.end() :], separator or declared[1].decode()
    text = data.decode()
    separator = separator or _separator(text)
    rows, unclosed = split(text, separator)
    doubts = []
    if unclosed:
        doubts.append(
            f"A quotation mark is never closed, in {_name_rows(unclosed)}: the file may be cut "
            "short, or one answer spread over several rows."
        )
    width = _width(rows)
    if long := [number for number, row in enumerate(rows, 1) if any(row[width:])]:
        doubts.append(
            f"There are more cells than columns in {_name_rows(long)}. The rest were kept in the "
            "last column, so an answer in any other may be cut."
        )
        for number in long:
            rows[number - 1][width - 1 :] = [separator.join(rows[number - 1][width - 1 :])]
    table = dropwhile(lambda each: len(each[1]) < width, enumerate(rows, 1))  # below any titles
    if short := [number for number, row in table if len(row) < width and "".join(row).strip()]:
        doubts.append(
            f"There are fewer cells than columns in {_name_rows(short)}: the file may be cut "
            "short, or each line may be one answer, with no separator."
        )
    return rows, separator, doubts


def _name_rows(numbers: list[int]) -> str:
    return name_lines(numbers).replace("line", "row")  # a cell may take several lines


def split(text: str, separator: str) -> tuple[list[list[str]], list[int]]:
    """Returns the rows, and the numbers of those with a quotation mark that is never closed.

    Such a mark is only text. The csv module would let it swallow the next rows, or refuse the whole
    class, as it does for a long log.
    """
    cut = re.escape(separator)
    end = rf"({cut}|\r\n?|\n|\Z)"
    cells = re.finditer(
        rf'(?: *+"((?:[^"]++|"")*+)" *+|([^{cut}\r\n]*+)){end}', text.rstrip("\r\n")
    )
    rows, unclosed = [list[str]()], dict[int, None]()
    for cell in islice(cells, MAX_CELLS):
        quoted, bare, ending = cell.groups()
        rows[-1].append(bare if quoted is None else quoted.replace('""', '"'))
        if bare and bare.startswith('"') and bare.count('"') % 2:
            unclosed[len(rows)] = None
        if not ending:
            return rows, list(unclosed)
        if ending != separator:
            rows.append([])
    raise InputError(f"The file has over {MAX_CELLS:,} cells: keep fewer rows or columns.")


def _named_row(rows: list[list[str]]) -> list[str]:
    return next((row for row in rows[:MOST_TITLES] if len(row) > 1 and is_named(row)), [])


def _width(rows: list[list[str]]) -> int:
    """Returns the number of cells in the header, if it can be told, or else in most rows."""
    return len(_named_row(rows)) or usual_width([Row(0, row) for row in rows[:HEAD_ROWS]])


def _separator(text: str) -> str:
    """Returns what separates the columns. What only separates an answer's numbers does not."""
    sample = text[: csv.field_size_limit() - 1]
    heads = {mark: split(sample, mark)[0][:HEAD_ROWS] for mark in CHOICES}
    # An export's rows are all alike, unless the sample ends in the last. Next, a header tells.
    ranks = {
        mark: (_regularity(rows if sample == text else rows[:-1]), bool(_named_row(rows)))
        for mark, rows in heads.items()
        if _is_table(rows, mark)
    }
    best = [mark for mark, rank in ranks.items() if rank == max(ranks.values())]
    if len(best) == 1 and any(ranks[best[0]]):
        return best[0]
    return find_separator(sample.encode(), Report(), best)


def _regularity(rows: list[list[str]]) -> float:
    """Returns the share of rows below any titles, if that is most and all are as wide, or 0."""
    widths = [len(row) for row in rows if any(row)]
    table = list(dropwhile(lambda width: width != widths[-1], widths))
    regular = len(set(table)) == 1 and table[0] > 1 and 2 * len(table) > len(widths)
    return len(table) / len(widths) if regular else 0


def _is_table(rows: list[list[str]], separator: str) -> bool:
    """Whether the rows hold more than one column of answers that were cut into pieces."""
    cut = [row for row in rows if len(row) > 1]
    if not cut:
        return False
    top, body, lines = cut[0], cut[1:] or cut, sum(map(any, rows))
    spaced = all(cell.startswith(" ") for cell in top[1:])  # as a sentence is, and no export
    if is_named(top) and not spaced:
        return True
    if any(map(is_named, rows[: rows.index(top)][-1:])):  # a header of one cell
        return False
    if not spaced and not is_answer(separator.join(top)):
        return len(cut) > min(2, lines / 2)
    # With no header to go by, a table has a column that says whose each row is.
    has_fractions = any(re.search(r"\d[.,]\d", cell) for row in body for cell in row)
    ids = {row[0] for row in body if row[0].isdecimal() and has_fractions}
    labelled = sum(any(is_label(cell) or separator in cell for cell in row) for row in body)
    return max(len(ids), labelled) > 0.75 * len(body) and 2 * len(cut) >= lines
