"""Finding where the table starts, and what its columns are called."""

import re
from collections import Counter
from dataclasses import dataclass
from itertools import chain, count, pairwise

from gdcore.data.reading.cells import Kind, Row, kind_of, usual_width, without_comments
from gdcore.data.reading.missing import MARKS
from gdcore.data.reading.options import Reading
from gdcore.data.reading.source import check_shape
from gdcore.data.reading.table import Report
from gdcore.errors import InputError
from gdcore.wording import name_lines

NO_ROWS = "The file has a header but no rows of data: check that it was saved in full."
ONE_NAME_SHORT = (
    "The rows have one cell more than the header, so the first was taken to name the row. "
    "That is wrong if a comma splits a number, as in 1,200: then mend the file."
)
YEARS = range(1800, 2201)
PROSE = {"and", "by", "for", "from", "in", "is", "of", "on", "the", "with"}  # never a column's name


class Profile:
    """The usual width of a table's rows and kind of its cells, to tell data from other rows."""

    def __init__(self, rows: list[Row]) -> None:
        rows = without_comments(rows)
        self.width = usual_width(rows)
        check_shape(1, self.width)
        rows = [row for row in rows if len(row.cells) == self.width]
        rows = rows[len(rows) // 8 + 1 :] or rows  # the first are the least likely to be data
        self.sample = [row.cells for row in rows[:: len(rows) // 16 + 1]]
        self.columns = list(zip(*self.sample, strict=True))
        self.kinds = [self._usual_kind(column) for column in self.columns]

    @staticmethod
    def _usual_kind(cells: tuple[str, ...]) -> Kind:
        kinds = Counter(kind for kind in map(kind_of, cells) if kind is not Kind.MISSING)
        return max(kinds, key=lambda k: (kinds[k], k is not Kind.WORD), default=Kind.MISSING)

    def is_time(self, column: int) -> bool:
        """Whether the column holds dates or years."""
        years = sum(cell.isdecimal() and int(cell[:5]) in YEARS for cell in self.columns[column])
        return self.kinds[column] is Kind.DATE or years > len(self.sample) / 2

    def has_variables_in_rows(self, head: list[Row]) -> bool:
        """Whether a few long rows each hold a name and then numbers, as on a blackboard."""
        rows, (name, *values) = [row.cells for row in head if len(row.filled) > 1], self.kinds
        if not 2 <= len(rows) < values.count(Kind.NUMBER) or Kind.WORD in values:
            return False
        few = len(rows) == 3 or kind_of(rows[0][-1]) is not Kind.WORD
        return len(rows) == 2 or (name is Kind.WORD and few)

    def compare(self, cells: list[str]) -> tuple[list[str], list[str]]:
        """Returns the cells that are of their column's kind, and those that are not.

        Missing values and columns of words count for neither.
        """
        fits: list[str] = []
        misfits: list[str] = []
        for cell, usual in zip(cells, self.kinds, strict=False):
            if usual in (Kind.WORD, Kind.MISSING):
                continue
            if (kind := kind_of(cell)) is not Kind.MISSING:
                (fits if kind is usual else misfits).append(cell)
        return fits, misfits

    def is_labels(self, row: Row, at_least: int = 1) -> bool:
        """Whether the row has words, and only words, where the data has values."""
        cells = [""] * (self.width - len(row.cells)) + row.cells
        if self.compare(cells[:10])[0]:  # nearly always enough, however wide the table
            return False
        fits, misfits = self.compare(cells)
        return not fits and len(misfits) >= at_least

    def is_short(self, row: Row) -> bool:
        """Whether the row stops before a column that the others fill."""
        return any(map(any, self.columns[len(row.cells) :]))

    def is_comment(self, row: Row) -> bool:
        """Whether the row starts with #, and is not data such as "#ff0000,255"."""
        first, full = row.cells[0], len(row.cells) == self.width
        if not first.startswith("#") or (first in MARKS and (full or first.strip("#"))):
            return first == "#" or (first == "##" and self.is_labels(row))  # or too wide for Excel
        alone = len(row.filled) == 1 < self.width
        return not full or alone or bool(self.compare(row.cells)[1])

    def is_title(self, row: Row) -> bool:
        """Whether the row has too little in it to be the header or the first row of data."""
        if self.is_comment(row) or row.filled[0].endswith(":") or is_rule(row):
            return True
        fits, misfits = self.compare(row.cells)
        if len(row.cells) == self.width and fits and not misfits:
            return False  # data, perhaps with gaps
        used = sum(any(column) for column in self.columns)
        if len(row.filled) == 1 and used <= 2:
            lone_name = len(row.cells) == self.width and not row.cells[0]
            return used == 2 and not lone_name
        return len(row.filled) < max(2, used / 2) or len(row.cells) < min(used, self.width - 1)


@dataclass
class Header:
    line: int  # 0 when the columns have no names
    names: list[str]  # one for each column, "" where it has none
    cells: list[str]  # as written, to recognise the header if it comes again
    first_data_line: int


def is_rule(row: Row) -> bool:
    """Whether the row is a ruled line, such as -----, or a Markdown fence."""
    return all(re.fullmatch(r"[-=:+]{3,}|```\w*", cell) for cell in row.filled)


def find_header(head: list[Row], profile: Profile, given: Reading, report: Report) -> Header:
    """Finds the header among the first rows, or takes the one on the given line."""
    rows, line = [row for row in head if any(row.cells)], given.header
    if line is None:
        header, below = _detect(rows, profile, report)
    elif line == 0:
        header, below = None, rows[_table_start(rows, profile) :]
    elif rows[0].line == line:
        header, below = _uncomment(rows[0], profile) or rows[0], rows[1:]
    else:
        raise InputError(f"Line {line} holds no names: choose another header row, or 0 for none.")
    if not below:
        raise InputError(NO_ROWS)
    top = header or below[0]
    report.skipped(range(1, top.line), "a title, comments or blank lines above the table")
    if header is None:
        report.note(f"There is no header: line {top.line} is data, and the columns are numbered.")
        return Header(0, [""] * profile.width, [], top.line)
    report.note(f"Took the column names from line {header.line}.")
    subheadings = []
    while len(below) > 1 and (is_rule(below[0]) or _is_subheading(below[0], header, profile)):
        row, *below = below
        if is_rule(row):
            report.skipped(row.line, "a rule under the header")
        elif all(cell[0] in "([" for cell in row.filled[1:] or row.filled):
            report.skipped(row.line, "units")
        else:
            subheadings.append(row.line)
    if subheadings:
        first = subheadings[0]
        report.doubt(
            f"Skipped {name_lines(subheadings)} under the header, as units or further names.",
            {f"Take the names from line {first}": {"header": first}},
        )
    blank = [row.line for row in head if top.line < row.line < below[0].line and not row.filled]
    report.skipped(blank, "blank")
    names = _padded(header.cells, profile, given.separator, report)
    return Header(header.line, names, header.cells, below[0].line)


def _detect(rows: list[Row], profile: Profile, report: Report) -> tuple[Row | None, list[Row]]:
    """Returns the header, if there is one, and the rows below it."""
    start = _table_start(rows, profile)
    first, *below = rows[start:]
    if not below and not profile.compare(first.cells)[0] and start == 0:
        raise InputError(NO_ROWS)
    is_header, sure = _is_header(first, below, profile)
    if not is_header and start and (comment := _uncomment(rows[start - 1], profile)):
        return comment, [first, *below]
    if start and not is_header and (fault := _fault_as_header(rows[start - 1], profile)):
        report.doubt(f"Line {rows[start - 1].line} seems to hold names, but {fault}.")
    elif not sure:
        verdict = "the header, but may be data" if is_header else "data, but may be the header"
        choices = {f"Line {first.line} is the header": first.line, "No header": 0}
        overrides = {label: {"header": line} for label, line in choices.items()}
        report.doubt(f"Line {first.line} was read as {verdict}.", overrides)
    return (first, below) if is_header else (None, [first, *below])


def _fault_as_header(row: Row, profile: Profile) -> str:
    """Returns why a line of names cannot be the header of the rows under it, or ""."""
    if profile.width == 1 or profile.is_comment(row) or is_rule(row):
        return ""
    if len(row.filled) > 1 and len(row.cells) != profile.width:
        cells = f"{len(row.cells)} of them for {profile.width} columns"
        return f"{cells}: look for a separator inside the cells, such as a decimal comma"
    if profile.width in (len(re.split(marks, row.filled[0])) for marks in ("[,;|\t]", " +")):
        return "with another separator than the rows have: rename the columns, or mend the line"
    return ""


def _table_start(rows: list[Row], profile: Profile) -> int:
    start = next((i for i, row in enumerate(rows) if not profile.is_title(row)), 0)
    # Details of an export, or names of groups, can be as wide as the table.
    for i in range(start + 1, min(start + 20, len(rows) - 1)):
        row, first = rows[i], rows[start]
        if not profile.is_labels(row) or profile.is_title(row) or row.cells == first.cells:
            continue
        too_wide = len(first.filled) > profile.width == len(row.cells)
        if too_wide and not profile.compare(first.cells)[0]:
            start = i  # a sentence, split at its spaces or commas
            continue
        after_gap = row.line > rows[i - 1].line + 1 and not profile.is_labels(rows[i + 1])
        fuller = len(set(row.filled)) > len(set(first.filled))
        if fuller and (i == start + 1 or not profile.is_labels(first, 2)):
            start = i if profile.is_labels(row, 2) or after_gap or profile.width == 1 else start
        elif after_gap and len(set(row.filled)) == len(row.cells) and i - start < len(rows) - i:
            start = i
    return start


def _is_header(first: Row, below: list[Row], profile: Profile) -> tuple[bool, bool]:
    """Whether the first row is a header, and whether that is certain."""
    if profile.is_labels(first):
        return True, True
    fits, misfits = profile.compare(first.cells)
    if not fits:  # all text, where only a value that comes again shows that it is data
        others = [c for _, c in below if c != first.cells and len(c) == len(first.cells)]
        columns = [*zip(first.cells, *others, strict=True)]
        repeats = sum(name in values for name, *values in columns if name)
        levels = sum(3 * len({*column[1:]}) < len(column) for column in columns)
        is_header = repeats < len(first.filled) / 2 and not MARKS.issuperset(first.cells)
        return is_header, levels > 1 and repeats == (0 if is_header else len(columns))
    others = [profile.compare(cells)[0] for cells in profile.sample] if _is_series(fits) else []
    if not all(_is_series(row) and _is_like(row[0], fits) for row in others):  # as data can be
        values = [cell for row in others for cell in row]
        unlike = sum(_is_like(cell, fits) for cell in values) < len(values) / 2
        named = len(fits) < len(first.filled)
        labelled = bool(misfits) or (len(fits) > 1 and not first.cells[0])
        years = int(fits[0]) in YEARS and unlike and (len(fits) > 1 or named)
        counts = len(fits) >= 6 or (unlike and fits[0] == "0" and len(fits) > 1)
        if labelled or years or counts or len(fits) > 2:
            return labelled or years or counts, labelled or (years and named and len(fits) > 1)
    return len(misfits) >= len(fits), not misfits


def _is_series(cells: list[str]) -> bool:
    """Whether the cells are years in order, or count up evenly as hours do."""
    if not cells or not all(re.fullmatch("[0-9]{1,4}", cell) for cell in cells):
        return False
    numbers = [int(cell) for cell in cells]
    steps = {b - a for a, b in pairwise(numbers)}
    if all(number in YEARS for number in numbers):
        return all(step > 0 for step in steps) or all(step < 0 for step in steps)
    return len(steps) == 1 and min(steps) > 0


def _is_like(cell: str, series: list[str]) -> bool:
    """Whether a value could belong with the series: a whole number, and a year among years."""
    whole = bool(re.fullmatch("-?[0-9]{1,9}", cell))
    return whole and (int(cell) in YEARS) == (int(series[0]) in YEARS)


def _is_subheading(row: Row, header: Row, profile: Profile) -> bool:
    if row.cells == header.cells or len(row.cells) != profile.width or profile.is_comment(row):
        return False
    bracketed = all(cell[0] in "([" for cell in row.filled)
    # Above a lone column of numbers, one word is more likely a mistake than a unit.
    return profile.is_labels(row, 1 if bracketed or profile.kinds.count(Kind.NUMBER) > 1 else 2)


def _uncomment(row: Row, profile: Profile) -> Row | None:
    """Returns the names in a comment such as NumPy's "# a b c", if there is one for each column."""
    first, *rest = row.cells
    if not first.startswith("#") or is_rule(row):
        return None
    bare = [first.lstrip("# "), *rest] if first.strip("#") else rest
    options = [bare, re.split(r"[,;\s]+", " ".join(bare)), row.cells]
    if first.startswith("# of "):
        options.reverse()
    fitting = (names for names in options if len(names) == profile.width and not PROSE & {*names})
    return next((Row(row.line, names) for names in fitting), None)


def _padded(names: list[str], profile: Profile, separator: str | None, report: Report) -> list[str]:
    """Returns one name for each column of the data, with "" where the header has none."""
    while len(names) > profile.width and not names[-1]:
        names = names[:-1]
    check_shape(1, len(names))
    unnamed = profile.columns[len(names) :]
    if any(map(any, unnamed)) or len(names) > profile.width:
        if len(unnamed) == 1 and len(set(profile.columns[0])) == len(profile.sample):
            if separator == "," and profile.kinds[0] is Kind.NUMBER:
                report.doubt(ONE_NAME_SHORT)
            report.note("The header is one name short, as R writes it above row names.")
            return ["", *names]
        report.doubt(
            f"The header has {len(names)} names, but the rows have {profile.width} cells: "
            "they were matched from the left.",
        )
    return names + [""] * len(unnamed)


def unique_names(names: list[str]) -> list[str]:
    """Returns the names on one line each, with a number for those that are empty or repeated."""
    names = [re.sub(r"\s*[\r\n]\s*", " ", name) for name in names]
    taken, unique = set(names), dict[str, None]()
    for position, name in enumerate(names, 1):
        if not name or name in unique:
            base = name or f"column {position}"
            options = chain([base], (f"{base} ({number})" for number in count(2)))
            taken.add(name := next(option for option in options if option not in taken))
        unique[name] = None
    return list(unique)
