"""A class's sheet comes back as it went in, and its answers are found."""

import csv
import datetime
from functools import partial

import pytest
from hypothesis import given
from hypothesis import strategies as st

from gdcore.data.reading.responses import MAX_BYTES, read_responses
from gdcore.errors import InputError
from tests.data.reading.exports import (
    ANSWERS,
    COLUMNS,
    as_csv,
    as_ods,
    as_xlsx,
    google,
    in_german,
    plain,
)

TEXT_FORMATS = {
    "csv": as_csv,
    "all quoted": partial(as_csv, quoting=csv.QUOTE_ALL, encoding="utf-8-sig", lineterminator="\n"),
    "semicolons": partial(as_csv, separator=";"),
    "utf-16 tabs": partial(as_csv, separator="\t", encoding="utf-16", quoting=csv.QUOTE_ALL),
}
FORMATS = TEXT_FORMATS | {"xlsx": as_xlsx, "ods": as_ods}


def answers(content, **overrides):
    sheet = read_responses(content, **overrides)
    return list(sheet.answers(sheet.column).values())


@pytest.mark.parametrize("form", FORMATS)
@pytest.mark.parametrize("platform", COLUMNS)
def test_an_export_is_read_cell_for_cell(platform, form):
    sheet = read_responses(FORMATS[form](platform()))
    assert sheet.rows == platform()
    assert (sheet.header, sheet.column, sheet.doubts) == (1, COLUMNS[platform], [])
    assert list(sheet.answers(sheet.column).values()) == ANSWERS


@pytest.mark.parametrize("form", FORMATS)
@pytest.mark.parametrize("platform", COLUMNS)
def test_titles_are_kept_and_not_marked(platform, form):
    rows = [["Homework 3, week 5"], ["Exported on 2026-10-05"], [], *platform()]
    sheet = read_responses(FORMATS[form](rows))
    assert (sheet.header, sheet.rows[0][0]) == (4, "Homework 3, week 5")
    assert sheet.answers(sheet.column) == dict(enumerate(ANSWERS, 5))


@pytest.mark.parametrize("first", range(len(ANSWERS)))
@pytest.mark.parametrize("platform", COLUMNS)
def test_without_a_header_the_first_student_is_marked(platform, first):
    given = ANSWERS[first:] + ANSWERS[:first]
    sheet = read_responses(as_csv(platform(given)[1:]))
    assert list(sheet.answers(COLUMNS[platform]).values()) == given


LINES = {
    "vectors": ["[25.8221, -2.0523]", "[25.9, -2.1]", "[3, 4]"],
    "bare": ["25.8221,-2.0523", "25.9,-2.1", "25.8221,-2.0523"],
    "named": ["m = -2.05, c = 25.8", "m=-2.05,c=25.8", "no idea, sorry", "", "c = 1, m = 2"],
    "decimal commas": ["25,8221 -2,0523", "25,9 -2,1", "24,0 -1,5"],
    "semicolons": ["[25,8221; -2,0523]", "25,9; -2,1", "24,0;-1,5"],
    "tabs": ["25.8221\t-2.0523", "25.9\t-2.1"],
    "whole": ["2, 3", "2, 3", "1, 4"],
    "one number": ["0,0242", "0,024", "4"],
    "junk": ["25.8221, -2.0523", "no,idea", "25.9,-2.1", "24.0, -1.5"],
    "one student": ["25.8221, -2.0523"],
    "prose": ["I got 25.8221, and then -2.0523", "well, 25.9, -2.1", "25.9, -2.1"],
}


@pytest.mark.parametrize("header", [[], ["answer"], ["Paste θ, intercept first"], ["Wynik"]])
@pytest.mark.parametrize("kind", LINES)
def test_a_lone_column_is_not_cut_at_its_commas(kind, header):
    assert answers("\n".join([*header, *LINES[kind], ""]).encode()) == LINES[kind]


@pytest.mark.parametrize("form", FORMATS)
def test_a_lone_column_keeps_its_blanks_and_lines(form):
    assert answers(FORMATS[form]([["answer"], *zip(ANSWERS)])) == ANSWERS


@pytest.mark.parametrize(
    "text",
    [
        "00123,25.8 -2.05\n00124,1.5 2.5\n",
        "00123;25.8 -2.05\n00124;1.5 2.5\n",
        "id, answer\n1,25.8 -2.05\n2,1.5 2.5\n",
        'name, answer\nstudent 1, "25.8 -2.05"\nstudent 2, "1.5 2.5"\n',
        "sep=;\nname;answer\nstudent 1;25.8 -2.05\n;\n  \nstudent 2;1.5 2.5\n\n\n",
        "theta,cost\n25.8 -2.05,9.754\n1.5 2.5,10.25",
    ],
)
def test_a_typed_table_is_split(text):
    assert answers(text.encode()) == ["25.8 -2.05", "1.5 2.5"]


@pytest.mark.parametrize(
    ("text", "expected", "doubt"),
    [
        ("name,answer\ns1,25.8, -2.05\ns2,1.5, 2.5\n", ["25.8, -2.05", "1.5, 2.5"], "rows 2–3"),
        ('name,answer\ns1,"25.8\ns2,1.5\ns3,"3, 4"\n', ['"25.8', "1.5", "3, 4"], "never closed"),
        ("name,answer,score\ns1,25.8 -2.05,1\ns2,25.", ["25.8 -2.05", "25."], "cut short"),
        ("Wynik\nno,idea\n25.8,-2.05\n1.5 2.5\n1.5,2.5", ["25.8", "1.5 2.5", "1.5"], "one answer"),
        ("s1,25.8 -2.05\n", ["25.8 -2.05"], "No header"),
        ("no idea\n25.8 -2.05\n", ["25.8 -2.05"], "Row 1 was taken for the header"),
    ],
)
def test_what_may_lose_an_answer_is_said(text, expected, doubt):
    assert answers(text.encode()) == expected
    assert doubt in read_responses(text.encode()).doubts[0]


def test_the_guesses_can_be_overridden():
    assert answers(b"no idea\n25.8 -2.05\n", header=0) == ["no idea", "25.8 -2.05"]
    assert read_responses(b"1.5,2.5\n", separator=",").rows == [["1.5", "2.5"]]


def test_an_answer_cannot_pass_for_the_header_of_another_table():
    assert read_responses(as_csv(in_german([";name"]))).rows == in_german([";name"])


def test_a_long_log_is_not_cut():
    log = "".join(f"Iteration {n}, cost {1 / n}\n" for n in range(1, 10_000))
    assert len(log) > 2 * csv.field_size_limit()
    for platform in COLUMNS:
        sheet = read_responses(as_csv(platform([log, *ANSWERS])))
        assert sheet.rows == platform([log, *ANSWERS])


def test_the_sheet_with_the_answers_is_chosen_and_another_can_be():
    grades = [["id", "grade"], *([n, 7.5] for n in range(50))]
    book = as_xlsx(Grades=grades, Key=[["25.8221 -2.0523"]], Form=google(), Empty=[])
    sheet = read_responses(book)
    assert (sheet.sheet, sheet.sheets) == ("Form", ["Grades", "Key", "Form", "Empty"])
    assert answers(book, sheet="Key") == ["25.8221 -2.0523"]


def test_a_workbooks_values_gain_no_digit_and_keep_their_place():
    row = [None, 123456789012, 25.461, datetime.datetime(2026, 10, 5, 14, 3), True, "#NAME?"]
    rows = read_responses(as_xlsx([[], [None, "name", "answer"], row])).rows
    assert rows[2] == ["", "123456789012", "25.461", "2026-10-05 14:03:00", "TRUE", "#NAME?"]


def test_added_columns_take_no_name_that_is_there():
    sheet = read_responses(b"Title\nname,answer,Mark,why (2)\ns1,1.5,A,\n,,,\ns2,2.5,B,\n")
    assert list(sheet.extended(["mark", "why"], {3: ["a", "b"], 5: ["c", "d"]})) == [
        ["Title", "", "", "", "", ""],
        ["name", "answer", "Mark", "why (2)", "mark (3)", "why (3)"],
        ["s1", "1.5", "A", "", "a", "b"],
        ["", "", "", "", "", ""],
        ["s2", "2.5", "B", "", "c", "d"],
    ]
    bare = read_responses(b"1.5\n").extended(["mark"], {1: ["a"]})
    assert list(bare) == [["column 1", "mark"], ["1.5", "a"]]


REFUSED = {
    "empty": b" \n\n",
    "no answers": b"name,answer\n",
    "a PDF": b"%PDF-1.7",
    "damaged": as_xlsx(plain())[:-200],
    "over 20 MB": b"1" * (MAX_BYTES + 1),
    "1,000,000 cells": b"name,answer\n" + b"1,2\n" * 500_001,
    "too much text": as_xlsx([["x" * 30_000] * 700]),
}


@pytest.mark.parametrize("words", REFUSED)
def test_a_file_without_answers_is_refused_with_the_reason(words):
    with pytest.raises(InputError, match=words):
        read_responses(REFUSED[words])


PIECES = [*",;\t\n\"'| #[]", "\r\n", "25.82", "-2.05", "1,5", "θ", "<p>", "NA", "name"]
JUNK = st.lists(st.sampled_from(PIECES), max_size=8).map("".join)


@given(st.sampled_from([*COLUMNS]), st.sampled_from([*TEXT_FORMATS]), st.lists(JUNK, min_size=1))
def test_whatever_students_type_comes_back(platform, form, typed):
    sheet = read_responses(FORMATS[form](platform(typed)))
    assert (sheet.rows, sheet.header) == (platform(typed), 1)


@given(st.lists(JUNK).map("\n".join))
def test_any_text_is_refused_or_loses_no_letter_or_digit(text):
    try:
        sheet = read_responses(text.encode())
    except InputError:
        return
    kept = "".join(cell for row in sheet.rows for cell in row)
    assert [*filter(str.isalnum, kept)] == [*filter(str.isalnum, text)]
