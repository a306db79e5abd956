"""A run's numbers as CSV files that are safe to open in a spreadsheet."""

import csv
import io
from collections.abc import Iterable

from gdcore.export.html_tables import fits
from gdcore.function_run import AnyRun
from gdcore.run import BaseRun


def inert(text: str) -> str:
    """Returns the text on one line, after an apostrophe if a spreadsheet would see a formula."""
    text = " ".join(text.splitlines())
    return f"'{text}" if text.lstrip().startswith(tuple("=+-@＝＋－＠")) else text


def history_csv(run: AnyRun) -> bytes:
    return run.history.to_csv(index=False).encode()


def coefficients_csv(run: BaseRun, answers: bool = True) -> bytes:
    columns: dict[str, Iterable[object]] = {"term": map(inert, run.terms)}
    for heading, theta in fits(run, answers).items():
        name = "coefficient" if heading == "Descent" else heading.lower().replace(" ", "_")
        columns[name] = run.problem.scaling.coefficients(theta).tolist()
    columns["theta"] = run.theta.tolist()
    text = io.StringIO()
    writer = csv.writer(text, quoting=csv.QUOTE_NONNUMERIC)
    writer.writerow(columns)
    writer.writerows(zip(*columns.values(), strict=True))
    return text.getvalue().encode("utf-8-sig")  # Excel needs the mark to read UTF-8
