"""A run's numbers as CSV files that are safe to open in a spreadsheet."""

import csv
import io

import pyarrow as pa
import pyarrow.csv

from gdcore.run import Run


def inert(text: str) -> str:
    """Text on one line, behind an apostrophe if a spreadsheet would take it for a formula."""
    text = " ".join(text.splitlines())
    return f"'{text}" if text.lstrip().startswith(tuple("=+-@＝＋－＠")) else text


def history_csv(run: Run) -> bytes:
    return run.history.to_csv(index=False).encode()


def coefficients_csv(run: Run) -> bytes:
    text = io.StringIO()
    writer = csv.writer(text, quoting=csv.QUOTE_NONNUMERIC)
    writer.writerow(["term", "coefficient", "least_squares", "theta"])
    terms = map(inert, run.terms)
    writer.writerows(zip(terms, run.coefficients, run.exact, run.theta.tolist(), strict=True))
    return text.getvalue().encode("utf-8-sig")  # Excel needs the mark to read UTF-8


def data_csv(run: Run) -> bytes:
    """The rows that were fitted: each term, then the target."""
    problem, file = run.model.rows, io.BytesIO()
    names = [inert(name) for name in (*problem.names, problem.target)]
    pyarrow.csv.write_csv(pa.table(list(problem.columns), names=names), file)
    return file.getvalue()
