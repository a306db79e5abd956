"""A class's answers, laid out as each platform exports them, and written by other libraries."""

import csv
import io
import zipfile
from xml.sax.saxutils import escape

import openpyxl

ANSWERS = [
    "[25.8221, -2.0523]",
    "",
    "[[25.93745]\n [-2.08774]]",
    '<p dir="ltr">m = -2.0523;&nbsp;c = 25.8221</p>',
    "NA",
    "25,82 -2,05",
    '"sorry", I didn\'t finish',
    "  -2.0523  25.8221 ",
    "Total",
]
QUESTION = "Run 1500 iterations with α = 0.01, and paste θ,\nsuch as [1.2345, -6.7891]"


def _table(names, row, answers):
    return [names, *(row(n, answer) for n, answer in enumerate(answers, 1))]


def google(answers=ANSWERS):
    return _table(
        ["Timestamp", "Username", "Total score", QUESTION, "How long did it take, in hours?"],
        lambda n, answer: [
            f"2026/10/0{n % 9 + 1} 3:14:15 PM GMT+2", f"s{n}@example.org", "0.00 / 1", answer, "1,5"
        ],
        answers,
    )  # fmt: skip


def microsoft(answers=ANSWERS):
    return _table(
        ["ID", "Start time", "Email", "Name", "Total points", "Your θ", "Points - Your θ"],
        lambda n, answer: [
            str(n), "10/5/26 14:03:11", "anonymous", "", "6.67", answer, "3.33"
        ],
        answers,
    )  # fmt: skip


def moodle(answers=ANSWERS):
    names = ["Last name", "First name", "ID number", "Started", "Duration", "Grade/10.00"]
    rows = _table(
        [*names, "Question 1", "Response 1", "Right answer 1"],
        lambda n, answer: [
            str(n), "student", f"{n:05}", "5 October 2026  2:03 PM", f"{n} mins 3 secs", "6.67",
            QUESTION, answer, "25.8221 -2.0523",
        ],
        answers[:-1],
    )  # fmt: skip
    return [*rows, ["Overall average", "", "", "", "", "6.67", "", answers[-1], ""]]


def canvas(answers=ANSWERS):
    return _table(
        ["name", "id", "submitted", "81: Language?", "1.0", f"82: {QUESTION}", "1.0", "score"],
        lambda n, answer: [
            f"student {n}", f"10{n}", "2026-10-05 14:03:11 UTC", "Python 3.15", "1.0", answer,
            "0.0", "1.0",
        ],
        answers,
    )  # fmt: skip


def blackboard(answers=ANSWERS):
    return _table(
        ["Username", "Question ID 1", "Question 1", "Answer 1", "Possible Points", "Auto Score"],
        lambda n, answer: [f"s{n}", "Question ID 1", f"<p>{QUESTION}</p>", answer, "10", ""],
        answers,
    )  # fmt: skip


def in_german(answers=ANSWERS):
    return _table(
        ["Zeitstempel", "", "Matrikelnummer", "", "Ergebnis, z. B. 1,2345 -6,7891"],
        lambda n, answer: ["05.10.2026 14:03:11", "ä", f"{n:05}", "", answer],
        answers,
    )


def plain(answers=ANSWERS):
    return _table(["name", "answer"], lambda n, answer: [f"student {n}", answer], answers)


COLUMNS = {google: 3, microsoft: 5, moodle: 7, canvas: 5, blackboard: 3, in_german: 4, plain: 1}


def as_csv(rows, separator=",", encoding="utf-8", **options):
    text = io.StringIO()
    csv.writer(text, delimiter=separator, **options).writerows(rows)
    return text.getvalue().encode(encoding)


def from_csv(content, separator=","):
    text = io.StringIO(content.decode("utf-8-sig"), newline="")
    return list(csv.reader(text, delimiter=separator))


def as_xlsx(*rows, **sheets):
    book, file = openpyxl.Workbook(), io.BytesIO()
    book.remove(book.active)
    for name, table in (sheets or {"Sheet1": rows[0]}).items():
        sheet = book.create_sheet(name)
        for row in table:
            sheet.append(row)
    book.save(file)
    return file.getvalue()


def as_ods(rows):
    def cell(text):
        lines = (escape(line).replace(" ", "<text:s/>") for line in text.split("\n"))
        paragraphs = "".join(f"<text:p>{line}</text:p>" for line in lines)
        return f'<table:table-cell office:value-type="string">{paragraphs}</table:table-cell>'

    body = "".join(f"<table:table-row>{''.join(map(cell, row))}</table:table-row>" for row in rows)
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w") as archive:
        archive.writestr("mimetype", "application/vnd.oasis.opendocument.spreadsheet")
        archive.writestr("META-INF/manifest.xml", "<manifest:manifest></manifest:manifest>")
        archive.writestr(
            "content.xml",
            "<office:document-content><office:body><office:spreadsheet>"
            f'<table:table table:name="Responses">{body}</table:table>'
            "</office:spreadsheet></office:body></office:document-content>",
        )
    return file.getvalue()
