"""Separators, headers and the lines that are not data."""

import re

import pytest

from gdcore.data.reading import read_table
from gdcore.errors import InputError

XY = {"x": [1.5, 3.5, 7.25], "y": [2, 4, 9]}


def read(text, **overrides):
    return read_table(text.encode(), **overrides)


def values(table):
    return table.frame.astype(object).where(table.frame.notna(), None).to_dict("list")


@pytest.mark.parametrize(
    ("text", "lines"),
    [
        ("x,y\r1.5,2\r3.5,4\r7.25,9", [2, 3, 4]),
        ("\ufeffsep=;\nx;y\n1,5;2\n3,5;4\n7,25;9\n", [3, 4, 5]),
        ("   x   y\n 1.5\t2\n 3.5   4 \n7.25   9\n", [2, 3, 4]),
        ("# made today\n# x y\n1.5e+00 2\n3.5e+00 4\n7.25e+00 9\n", [3, 4, 5]),
        ("# x,y\n1.5,2\n3.5,4\n7.25,9\n", [2, 3, 4]),
        ("Title\n\nx,y\n1.5,2\n\n3.5,4\n# aside\n7.25,9\n\nSource: us, 2020\n", [4, 6, 8]),
        ("Report,Sales\nDate,2024-01-01\n\nx,y\n1.5,2\n3.5,4\n7.25,9\n", [5, 6, 7]),
        ("x,y\nkg,cm\n1.5,2\n3.5,4\n7.25,9\nTotal,15\n", [3, 4, 5]),
        ("x,y\n$,-\n1.5,2\n3.5,4\n7.25,9\n", [3, 4, 5]),
        ("x,y\n1.5,2\n3.5,4\nx,y\n7.25,9\n", [2, 3, 5]),
        (" x , y ,,\n1.5,2,,\n3.5,4,,\n7.25,9,,\n,,,\n", [2, 3, 4]),
        ("x,y\n1.5,2,\n3.5,4,\n7.25,9,\n", [2, 3, 4]),
        ("| x | y |\n|---|---|\n| 1.5 | 2 |\n| 3.5 | 4 |\n| 7.25 | 9 |\n", [3, 4, 5]),
        ("x,y\n1.5,2\n3.5,4\n7.25,9\n\nu,v\n5,6\n", [2, 3, 4]),
        ("x,y\n1.5,2\n3.5,4\n7.25,9\n\nYearly\nx,y\n5,6\n", [2, 3, 4]),
        ("x,y\n1.5,2\n3.5,4\n7.25,9\ny,x\n5,6\n", [2, 3, 4]),
        ("\ufeffx,y\n1.5,2\n3.5,4\n\ufeffx,y\n7.25,9\n", [2, 3, 5]),
        ("Leeds\nAll values are rounded.\nx     y\n1.5   2\n3.5   4\n7.25  9\n", [4, 5, 6]),
        (
            "This file was made from the 2023 survey of prices.\n"
            "The second column is by courtesy of Smith, Inc.\n\n"
            "x,y\n 1.5,  2\n 3.5,  4\n7.25,  9\n",
            [5, 6, 7],
        ),
        ("'x','y'\n'1.5','2'\n'3.5', '4'\n'7.25',9\n", [2, 3, 4]),
        ("'x' 'y'\n'1.5' 2\n'3.5' 4\n'7.25' 9", [2, 3, 4]),
        ("x,y\n(1.5, 2)\n(3.5, 4)\n(7.25, 9)\n", [2, 3, 4]),
        ("# note\n" * 500 + "x,y\n1.5,2\n3.5,4\n7.25,9\n", [502, 503, 504]),
    ],
    ids=lambda case: str(case)[:24],
)
def test_finds_the_table_and_its_lines(text, lines):
    table = read(text)
    assert values(table) == XY
    assert table.lines.tolist() == lines


@pytest.mark.parametrize("rows", [3, 9, 100])
@pytest.mark.parametrize("tags", ["Action|Comedy", "x;y"])
def test_spaces_within_cells_do_not_outrank_the_tabs_between_them(rows, tags):
    columns = {
        "year": list(range(1900, 1901 + rows)),
        "title": ["Heat"] * rows + ["Toy Story"],
        "tags": ["Drama"] * rows + [tags],
    }
    lines = [columns, *zip(*columns.values(), strict=True)]
    table = read("".join("\t".join(map(str, line)) + "\n" for line in lines))
    assert (values(table), table.doubts) == (columns, [])


def test_every_skipped_line_is_in_the_notes():
    notes = read("Title\n\nx,y\n1,2\n\n\n3,4\n# aside\nx,y\n5,7\nSource: us\n").notes
    assert {note for note in notes if note.startswith("Skipped")} == {
        "Skipped lines 1–2: a title, comments or blank lines above the table.",
        "Skipped lines 5–6: blank.",
        "Skipped line 8: a comment.",
        "Skipped line 9: the header again.",
        "Skipped line 11: notes below the table.",
    }


def test_notes_stay_short_however_many_lines_are_skipped():
    table = read("x,y\n" + "1,2\n\n" * 5000)
    assert len(table.frame) == 5000
    assert len(" ".join(table.notes)) < 300


@pytest.mark.parametrize(
    ("text", "names", "rows"),
    [
        ("6.1,17.5\n5.5,9.1\n", ["column 1", "column 2"], 2),
        ("1,2,3\n4,5,6\n7,8,10\n", ["column 1", "column 2", "column 3"], 3),
        ("5.1,setosa\n4.9,setosa\n", ["column 1", "column 2"], 2),
        ("country,2019,2020\nA,1.5,2.5\nB,3,4\n", ["country", "2019", "2020"], 2),
        ("country,2020\nA,1.5\nB,2.5\n", ["country", "2020"], 2),
        (",2019,2020\nA,100,200\nB,300,400\n", ["2019", "2020"], 2),
        ("Ann,1990\nBob,1985\nEve,2001\n", ["column 1", "column 2"], 3),
        ("day,0,1,2\n2024-01-01,5,3,8\n2024-01-02,4,4,1\n", ["day", "0", "1", "2"], 2),
        ("# Taken on Monday\n1.5 2 3\n2.5 3 7\n", ["column 1", "column 2", "column 3"], 2),
        (",pop\n1990,1.5\n2000,2.5\n", ["column 1", "pop"], 2),
        (",pop\n2024-01-31,1.5\n2024-02-29,2.5\n", ["column 1", "pop"], 2),
        ("#,Name,HP\n1,Ivy,45\n2,Oak,60\n", ["#", "Name", "HP"], 2),
        ('a,a,,"b\nc"\n1,2,3,4\n5,6,7,9\n', ["a", "a (2)", "column 3", "b c"], 2),
        ("G,G,H\nx,y,z\n1,2,3\n3,4,5\n5,7,7\n", ["x", "y", "z"], 3),
        ("full name\nJohn Smith\nAnn Lee\n", ["full name"], 2),
        ("x\n1,5\n2,7\n3\n", ["x"], 3),
        ("colour,v\n#ff0000,1\n#00ff00,2\n", ["colour", "v"], 2),
        ("a,b,c\n1,,3\n4,,6\n", ["a", "b", "c"], 2),
    ],
)
def test_names(text, names, rows):
    frame = read(text).frame
    assert (list(frame.columns), len(frame)) == (names, rows)


@pytest.mark.parametrize(
    "text",
    [
        '"x" "y"\n"Mazda RX4" 1.5 2\n"Fiat" 3.5 4\n"Ford T" 7.25 9\n',
        ",x,y\nMazda RX4,1.5,2\nFiat,3.5,4\nFord T,7.25,9\n",
        "             x y\nMazda RX4  1.5 2\nFiat       3.5 4\nFord T    7.25 9\n",
    ],
)
def test_row_names_become_the_index(text):
    table = read(text)
    assert values(table) == XY
    assert list(table.frame.index) == ["Mazda RX4", "Fiat", "Ford T"]


@pytest.mark.parametrize(
    ("first", "others", "is_data", "asked"),
    [
        ([50, 100, 150], "y", True, False),
        ([1, 2, 3], "y", False, True),
        (["273K", "283K", "293K"], "y,z", True, True),
        ([50, 100, 150], "y,z", False, True),
        ([2, 4, 6], "y,z", False, True),
        ([0, 1, 3], "y,z", False, False),
    ],
)
def test_an_unnamed_first_column_is_never_lost_unasked(first, others, is_data, asked):
    text = f",{others}\n" + "".join(f"{cell},{re.sub('[yz]', '2.5', others)}\n" for cell in first)
    table = read(text)
    assert ("column 1" in table.frame, bool(table.doubts)) == (is_data, asked)
    if not is_data and asked:
        assert values(read(text, **table.doubts[0].choices["It is data"]))["column 1"] == first


def test_single_quotes_go_only_where_they_surround_a_cell():
    cells = ["'Smith, J'", "'O'Neil'", "'90s", "5'", "\"['a', 'b']\"", "it's"]
    table = read("n,v\n" + "".join(f"{n},{cell}\n" for n, cell in enumerate(cells)))
    assert values(table)["v"] == ["Smith, J", "O'Neil", "'90s", "5'", "['a', 'b']", "it's"]


@pytest.mark.parametrize("width", [2, 13, 255])
def test_a_cell_too_wide_for_excel_is_missing_and_no_comment(width):
    table = read(f"x,y\n1,2\n{'#' * width},3\n{'#' * width}\n4,5\n6,7\n")
    assert values(table) == {"x": [1, None, 4, 6], "y": [2, 3, 5, 7]}


@pytest.mark.parametrize(
    "text",
    [
        "(1.5, 2), (3.5, 4), (7.25, 9)",
        "[(1.5,2),(3.5,4),\n (7.25,9)]\n",
        "{(1,5; 2), (3,5; 4), (7,25; 9)}.",
        "points = {{1.5, 2}, {3.5, 4}, {7.25, 9}}",
        "Data: A(1.5, 2), B(3.5, 4) and C(7.25, 9)",
        "[[1.5, 2], [3.5, 4], [7.25, 9]]",
        "(1.5, 2)\r\n(3.5, 4)\r\n(7.25, 9)\r\n",
    ],
)
def test_a_list_of_points(text):
    table = read(text)
    assert (list(values(table).values()), table.doubts) == (list(XY.values()), [])


@pytest.mark.parametrize(
    "text",
    ["x,1.5,3.5,7.25\ny,2,4,9\n", "Trial 1\nx;1,5;3,5;7,25\ny;2;4;9\n", "x 1.5 3.5 7.25\ny 2 4 9"],
)
def test_a_table_with_a_line_for_each_variable_can_be_turned(text):
    table = read(text, **read(text).doubts[0].choices["Turn it"])
    assert (values(table), table.doubts, table.lines.tolist()) == (XY, [], [2, 3, 4])


@pytest.mark.parametrize(
    "text",
    [
        "x,1,2,3,4,\ny,2,,5,4,\n",
        "1,2,3,4\n2,4,5,4\n",
        "x: 1, 2, 3, 4\ny: 2, 4, 5, 4",
        "x = [1, 2, 3, 4]\r\ny = [2, 4, 5, 4]\r\n",
        "Student,A,B,C,D,E\nx,1,2,3,4,\ny,2,4,5,4,7\n",
    ],
)
def test_turning_loses_no_value(text):
    frame = read(text, **read(text).doubts[0].choices["Turn it"]).frame
    assert frame.iloc[:4, -2].tolist() == [1, 2, 3, 4]


def test_brackets_between_semicolons_are_negative_numbers():
    assert values(read("a;b\n(1,5);(2,5)\n(3,5);(4,5)\n")) == {"a": [-1.5, -3.5], "b": [-2.5, -4.5]}


def test_a_wide_table_with_names_above_its_numbers_is_not_offered_turned():
    assert not read("name,a,b,c,d,e\nAnn,1,2,3,4,5\nBob,5,3,2,1,1\nEve,2,2,7,1,4\n").doubts


@pytest.mark.parametrize(("names", "first"), [("team,passed\n", "team"), ("", "column 1")])
def test_levels_that_recur_show_whether_there_is_a_header(names, first):
    table = read(names + "red,no\nred,yes\nblue,no\nblue,yes\n" * 3)
    assert (table.frame.columns[0], len(table.frame), table.doubts) == (first, 12, [])


def test_several_lines_of_units_make_one_doubt():
    (doubt,) = read("x,y\nlength,mass\ncm,kg\n" + "1.5,2\n3.5,4\n" * 5).doubts
    assert "lines 2–3" in doubt.message


def test_aligned_columns_keep_their_empty_cells():
    table = read("city        x    y\nNew York  1.5    2\nRome             3\nOslo      2.5    4\n")
    assert values(table) == {
        "city": ["New York", "Rome", "Oslo"],
        "x": [1.5, None, 2.5],
        "y": [2, 3, 4],
    }


def test_lines_count_the_breaks_inside_quotes():
    table = read('n,text\n1,"two\nlines"\n\n2,"a, b"\n3\n4,z\n')
    assert values(table)["text"] == ["two\nlines", "a, b", None, "z"]
    assert table.lines.tolist() == [2, 5, 6, 7]


def test_ragged_rows_far_down_are_doubted():
    table = read("a,b,c\n" + "1,2,3\n" * 300_000 + "4,5\n1,2,3,4\n7,8,9\n")
    assert table.lines[-2:].tolist() == [300_002, 300_004]
    assert table.frame["a"].tail(2).tolist() == [4, 7]
    short, long = (doubt.message for doubt in table.doubts)
    assert "line 300002" in short and "line 300003" in long


def test_lines_run_on_past_ragged_rows():
    table = read("a,b\r\n" + ("1,2\r\n" * 9 + "1,2,3\r\n") * 5 + "3,4\r\n")
    assert table.lines.tolist() == [line for line in range(2, 53) if line % 10 != 1]


def test_blank_lines_and_gaps_among_decimals():
    table = read("x,y\n" + "1.5,2.5\n" * 300 + "\n,3.5\n4.5,nan\n\n")
    assert table.lines[-3:].tolist() == [301, 303, 304]
    assert table.frame.tail(2).fillna(0).to_dict("list") == {"x": [0, 4.5], "y": [3.5, 0]}
    assert sum("1 value is missing" in note for note in table.notes) == 2


def test_a_last_line_cut_short_is_dropped_with_a_doubt():
    table = read("a,b,c\n1,2,3\n4,5,6\n7,8")
    assert table.lines.tolist() == [2, 3]
    assert "cut short" in table.doubts[0].message


@pytest.mark.parametrize("text", ['a,b\n1,x\n2,"y', 'a,b\n1,"x\n2,y\n3,z\n'])
def test_an_open_quote_is_refused(text):
    with pytest.raises(InputError, match="never closed"):
        read(text)


def test_a_stray_quote_that_swallows_rows_is_doubted():
    assert "line 2" in read('a,b\n1,"x\n2,y\n3,z"\n4,w\n5,v\n').doubts[0].message


def test_overrides():
    text = "a;b\n1;2\n3;4\n5;6\n"
    assert values(read(text, header=2)) == {"1": [3, 5], "2": [4, 6]}
    assert len(read(text, header=0).frame) == 4
    assert list(read(text, separator=",").frame.columns) == ["a;b"]
    assert (read(text).reading.separator, read(text).reading.header) == (";", 1)


def test_a_bracketed_row_of_units_is_not_asked_about():
    table = read("x,y\n[cm],(kg)\n1.5,2\n3.5,4\n7.25,9\n")
    assert (values(table), table.doubts) == (XY, [])


@pytest.mark.parametrize(
    "text",
    [
        "x;y\n1.5,2\n3.5,4\n7.25,9\n",
        "x,y\n1,5;2\n3,5;4\n7,25;9\n",
        "x,y\n1.5\t2\n3.5\t4\n7.25\t9\n",
        "x y\n1.5;2\n3.5;4\n7.25;9\n",
        "x,y\n1.5 2\n3.5 4\n7.25 9\n",
    ],
)
def test_a_header_with_another_separator_is_named_as_the_cause(text):
    table = read(text, rename={"column 1": "x", "column 2": "y"})
    (doubt,) = table.doubts
    assert "Line 1" in doubt.message and "another separator" in doubt.message
    assert values(table) == XY


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("a,b\n1,5,2,5\n3,5,4,1\n2,2,7,7\n", "2 of them for 4 columns"),
        ("a,b,c\n1,2\n3,4\n5,6\n", "3 names, but the rows have 2 cells"),
        ("a;b\n1,2\n4,5\n7,8\n", "another separator"),
        ('"a,b"\n"1,2.5"\n"3,4.5"\n', "one cell, in quotation marks"),
    ],
)
def test_names_that_do_not_line_up_with_the_cells(text, cause):
    assert cause in read(text).doubts[0].message
