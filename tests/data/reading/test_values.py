"""Numbers, dates, booleans, text and the marks for a missing value."""

import pandas as pd
import pytest

from gdcore.data.reading import has_ambiguous_dates, read_table


def read(cells, **overrides):
    rows = "".join(f"{i}\t{cell}\n" for i, cell in enumerate(cells))
    return read_table(f"n\tv\n{rows}".encode(), **overrides)


def values(table):
    return [None if pd.isna(value) else value for value in table.frame["v"]]


@pytest.mark.parametrize(
    ("cells", "expected"),
    [
        (["1,234.5", "12", "-.3"], [1234.5, 12, -0.3]),
        (["1.234,5", "2,62", "1.000.000"], [1234.5, 2.62, 1e6]),
        (["1\u202f234,5", "1\u00a0000", "7"], [1234.5, 1000, 7]),
        (["1'234.5", "12,34,567"], [1234.5, 1234567]),
        (["$0.70 ", "-$5", "($1,200)", "$4-"], [0.7, -5, -1200, -4]),
        ([" $1,200.50 ", " $-   ", " $(3.00)"], [1200.5, 0, -3]),
        ([" 1.200,50 € ", " -   € ", "-3,00 €"], [1200.5, 0, -3]),
        ([" 1,200.50 ", " -   ", "-"], [1200.5, 0, None]),
        (["１２", "３"], [12, 3]),
        (["58%", "7.5 %"], [58, 7.5]),
        (["−3.5", "1e−2", "4"], [-3.5, 0.01, 4]),
        (["12 kg", "13.5 kg"], [12, 13.5]),
        (["1", "?", "***", "#DIV/0!", "-Inf", "1e999", "None", "2"], [1, *[None] * 6, 2]),
        ([":", "2.5", ":"], [None, 2.5, None]),
        (["0.1", "9007199254740993.0000001"], [0.1, 9007199254740994]),
        (["9007199254740993", "1"], [9007199254740993, 1]),
        (["02134", "10001"], ["02134", "10001"]),
        (["4WD", "2WD"], ["4WD", "2WD"]),
        (["0", "1", "2"] * 6 + ["3+"] * 3, ["0", "1", "2"] * 6 + ["3+"] * 3),
        (["None", "Low", "NA", "-"], ["None", "Low", None, "-"]),
        (["US", "NA", "DE"], ["US", "NA", "DE"]),
        (["TRUE", "false", "NA"], [True, False, None]),
        (["18.00.00", "19.00.00"], ["18.00.00", "19.00.00"]),
    ],
)
def test_values(cells, expected):
    assert values(read(cells)) == expected


@pytest.mark.parametrize(
    ("cell", "expected"),
    [
        ("2024-01-31", "2024-01-31"),
        ("2024/1/31", "2024-01-31"),
        ("31.01.2024", "2024-01-31"),
        ("1/31/24 1:05 PM", "2024-01-31 13:05"),
        ("31 Jan 2024", "2024-01-31"),
        ("January 31, 2024", "2024-01-31"),
        ("2024/01/31 1:05:00 PM GMT+5:30", "2024-01-31 07:35"),
        ("2024/01/31 1:05:00 AM GMT-5", "2024-01-31 06:05"),
        ("2024-01-31 10:00:00 -0530", "2024-01-31 15:30"),
        ("2024-01-31T10:00:00+02:00", "2024-01-31 08:00"),
    ],
)
def test_dates(cell, expected):
    assert values(read([cell, "", cell])) == [pd.Timestamp(expected), None, pd.Timestamp(expected)]


def settled(cells):
    """The first value under each choice that the doubt offers."""
    (doubt,) = read(cells).doubts
    assert doubt.column == "v"
    tables = [read(cells, **overrides) for overrides in doubt.choices.values()]
    assert not any(table.doubts for table in tables)
    return [values(table)[0] for table in tables]


def test_each_choice_settles_its_doubt():
    assert settled(["25.461", "28.972"]) == [25.461, 25461]
    assert settled(["1,234", "12"]) == [1.234, 1234]
    assert settled(["-999", "3", "5", "4"]) == [None]
    assert settled(["NA", "US", "DE"]) == [None]
    days = [pd.Timestamp("2024-02-01"), pd.Timestamp("2024-01-02")]
    assert settled(["01/02/2024", "03/04/2024"]) == days


def test_ambiguous_dates_stay_text():
    column = read(["01/02/2024", "03/04/2024"]).frame["v"]
    assert column.tolist() == ["01/02/2024", "03/04/2024"]
    assert has_ambiguous_dates(column)
    assert not has_ambiguous_dates(pd.Series(["north", "south"]))


def test_ordinary_values_raise_no_doubt():
    assert not read(["-200", "-180.5", "80", "99"]).doubts
    assert not read(["221900", "1.225e+006"]).doubts
    assert not read(["-1", "0", "1", "-1"]).doubts


@pytest.mark.parametrize("cells", [["-200", "-200.0", "1.5"], ["-200", "-200,0", "1,5"]])
def test_a_given_mark_matches_every_spelling_of_its_number(cells):
    assert values(read(cells, missing=["-200"])) == [None, None, 1.5]


@pytest.mark.parametrize(
    ("usual", "late", "expected"),
    [("7", "2.5", 2.5), ("7", "2,5", 2.5), ("7.5", "1,234.5", 1234.5), ("701", "007", "007")],
)
def test_a_quirk_far_past_the_sample(usual, late, expected):
    assert read([usual] * 30_000 + [late]).frame["v"].iloc[-1] == expected


def test_a_stray_word_is_reported_with_column_and_line():
    table = read(["1", "oops", "3"])
    assert values(table) == [1, None, 3]
    assert any("“v”" in note and "“oops” on line 3" in note for note in table.notes)


@pytest.mark.parametrize("cells", [["1", "2"], ["1.5", "2.5"], ["2024-01-01", "2024-01-02"]])
def test_the_frame_can_be_edited(cells):
    frame = read(cells).frame
    frame.loc[0, "v"] = frame.loc[1, "v"]
    assert frame["v"].nunique() == 1


def test_dollars_among_decimal_commas_are_asked_about():
    raw = b"rooms;price\n3,5;$1,200\n2;$900\n4,5;$1,450\n"
    (doubt,) = read_table(raw).doubts
    assert list(doubt.choices) == ["Read it as 1.2", "Read it as 1200"]
    settled = read_table(raw, **doubt.choices["Read it as 1200"])
    assert settled.frame.to_dict("list") == {"rooms": [3.5, 2, 4.5], "price": [1200, 900, 1450]}
    assert not settled.doubts
