"""A run's numbers, and a class's marks, as CSV files that are safe to open in a spreadsheet."""

import csv
import io
import re
from collections.abc import Iterable, Sequence
from itertools import starmap

from gdcore.export.html_tables import fits
from gdcore.function_run import AnyRun
from gdcore.run import BaseRun

_SIGN = "[-=+@＝＋－＠]"  # starts a formula, unless it is the sign of a number
_NUMBER = r"[-+][0-9]*+[.,]?[0-9]++(?:[eE][-+]?[0-9]++)?"
_IGNORED = r'[\s\x00-\x1f\u200b-\u200f\ufeff"]'  # before a sign, a spreadsheet may drop these
_FORMULA = re.compile(rf"{_IGNORED}*+{_SIGN}")


def _inner_formula(cuts: str) -> re.Pattern[str]:
    """Matches from where a cell may be cut to the sign of a formula in the piece that follows."""
    number = rf"{_NUMBER}[\]) ]*+(?:\1|[\r\n]|\Z)"  # such as ends [25.8; -2.05]
    return re.compile(rf"([{cuts}])(?:(?![{cuts}]){_IGNORED})*+(?!{number})(?={_SIGN})")


# Read with another separator than its own, a file's quotation marks no longer hold cells together.
_INNER_FORMULA = {",": _inner_formula(r";\t|\r\n"), ";": _inner_formula(r",\t|\r\n")}


def guarded(text: str, separator: str = ",") -> str:
    """Returns a cell's text, with an apostrophe wherever a spreadsheet could see a formula."""
    text = _INNER_FORMULA[separator].sub(r"\g<0>'", text)
    return f"'{text}" if _FORMULA.match(text) else text


def inert(name: str) -> str:
    """Returns a name on one line, and guarded."""
    return guarded(" ".join(name.splitlines()))


def text_csv(rows: Iterable[Sequence[str]], separator: str = ",") -> bytes:
    """Returns rows of untrusted text as a file, with a comma or a semicolon between cells."""

    def safe(place: int, cell: str) -> str:
        # A lone dash is Moodle's blank. First in a row, it could run on into the next cell.
        harmless = (cell == "-" and place > 0) or re.fullmatch(_NUMBER, cell)
        return cell if harmless else guarded(cell, separator)

    return _csv((starmap(safe, enumerate(row)) for row in rows), separator)


def _csv(rows: Iterable[Iterable[object]], separator: str = ",") -> bytes:
    text = io.StringIO()
    csv.writer(text, delimiter=separator, quoting=csv.QUOTE_NONNUMERIC).writerows(rows)
    return text.getvalue().encode("utf-8-sig")  # Excel needs the mark to read UTF-8


def history_csv(run: AnyRun) -> bytes:
    return run.history.to_csv(index=False).encode()


def coefficients_csv(run: BaseRun, answers: bool = True) -> bytes:
    columns: dict[str, Iterable[object]] = {"term": map(inert, run.terms)}
    for heading, theta in fits(run, answers).items():
        name = "coefficient" if heading == "Descent" else heading.lower().replace(" ", "_")
        columns[name] = run.problem.scaling.coefficients(theta).tolist()
    columns["theta"] = run.theta.tolist()
    return _csv([columns, *zip(*columns.values(), strict=True)])
