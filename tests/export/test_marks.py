"""The marked table holds no formula, however it is opened, and is otherwise as it came."""

import csv
import io
import re

import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from gdcore.data.reading.responses import read_responses
from gdcore.export.marks import marked_csv
from gdcore.export.tables import text_csv
from tests.data.reading.exports import as_csv, from_csv

PIECES = [*"=+-@＝,;|\t\r\n \"'\u200b", "A1", "2", "2.05", "]", "SUM(A1)"]
CELLS = st.lists(st.sampled_from(PIECES), max_size=7).map("".join)
TABLES = st.lists(st.lists(CELLS, min_size=2, max_size=2), min_size=1, max_size=3)


def could_be_computed(cell):
    """A sign starts a formula. None can go on from a number with a bracket or a text."""
    cell = cell.strip(" \t\r\n\u200b")
    number = re.match(r'[-+]\d*[.,]?\d+ *($|\]|[,;]?"|[,;]$)', cell)
    return cell.startswith(tuple("=+-@＝")) and not number and cell != "-"


@given(TABLES, st.sampled_from(",;"), st.sampled_from(",;\t|"))
def test_no_cell_is_a_formula_under_any_separator(rows, written, opened):
    text = text_csv(rows, written).decode("utf-8-sig")
    cells = csv.reader(io.StringIO(text, newline=""), delimiter=opened)
    assert not [cell for row in cells for cell in row if could_be_computed(cell)]


@given(TABLES, st.sampled_from(",;"))
def test_only_apostrophes_are_added_and_only_once(rows, separator):
    def bare(table):
        return [[cell.replace("'", "") for cell in row] for row in table]

    once = from_csv(content := text_csv(rows, separator), separator)
    assert bare(once) == bare(rows)
    assert text_csv(once, separator) == content


@pytest.mark.parametrize(
    "cell",
    ["-", "-2.05", "-2,05", "[25.8, -2.05]", "[25.8; -2.05]", "[[25.8]\n [-2.05]]", "25.8\n-2.05"],
)
def test_usual_answers_are_left_alone(cell):
    assert from_csv(text_csv([["s1", cell]])) == [["s1", cell]]


@pytest.mark.parametrize("separator", ",;")
def test_the_table_comes_back_with_its_marks_and_its_separator(separator):
    sheet = read_responses(as_csv([["id", "=θ"], ["007", "1.25\n2.5"], ["008", "@x"]], separator))
    columns = {"mark": ["wrong", "unclear"], "causes": [["alpha", "start"], []]}
    content = marked_csv(sheet, pd.DataFrame(columns | {"feedback": ["a", "-b"]}, index=[2, 3]))
    assert content.startswith(b"\xef\xbb\xbf")
    assert from_csv(content, separator) == [
        ["id", "'=θ", "mark", "causes", "feedback"],
        ["007", "1.25\n2.5", "wrong", "alpha, start", "a"],
        ["008", "'@x", "unclear", "", "'-b"],
    ]
