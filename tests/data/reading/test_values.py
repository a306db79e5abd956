"""Numbers, dates, booleans, text and the marks for a missing value."""

import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from gdcore.data.reading import read_table
from gdcore.data.terms import has_ambiguous_dates
from gdcore.errors import InputError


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
        (["8GB", "16 GB"], [8, 16]),
        (["998cc", "1200cc", "1600cc"], [998, 1200, 1600]),
        (["2020年", "2021年", "2022年"], [2020, 2021, 2022]),
        (["1", "2", "3", "Studio"] * 3, ["1", "2", "3", "Studio"] * 3),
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
        ("2024/01/31 2:05:00 PM EST", "2024-01-31 14:05"),
        ("January 31, 2024 at 10:00AM", "2024-01-31 10:00"),
        ("Wed Jan 31 2024 10:00:00 GMT+0100 (Central European Standard Time)", "2024-01-31 09:00"),
        ("31.01.2024", "2024-01-31"),
        ("1/31/24 1:05 PM", "2024-01-31 13:05"),
        ("Jan-22", "2022-01-01"),
        ("02/2022", "2022-02-01"),
        ("2022M03", "2022-03-01"),
        ("2022 Mar", "2022-03-01"),
        ("2019-T2", "2019-04-01"),
        ("2019Q3", "2019-07-01"),
        ("1Q19", "2019-01-01"),
        ("Mi, 31.01.2024", "2024-01-31"),
        ("2024/01/31(水)", "2024-01-31"),
        ("Q4 2019", "2019-10-01"),
        ("20141013T000000", "2014-10-13"),
        ("20141013T093005", "2014-10-13 09:30:05"),
        ("Wednesday, January 31st, 2024", "2024-01-31"),
        ("Wed 31/01/2024 09:30", "2024-01-31 09:30"),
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


def test_a_dash_and_a_century_are_asked_about():
    assert settled(["-", "3", "5"]) == [0, None]
    assert settled(["1/13/55", "2/14/85"]) == [pd.Timestamp(f"{y}-01-13") for y in (2055, 1955)]
    assert has_ambiguous_dates(read(["1/13/55", "2/14/85"]).frame["v"])
    assert settled(["Jan-20", "Jan-21", "Jan-22"]) == [pd.Timestamp("2020-01-01")]


def test_a_cell_that_is_lost_can_be_won_back():
    assert settled(["78115#", *map(str, range(11, 20))]) == [78115, None]
    assert settled(["Studio", *"123123123"]) == ["Studio", None]
    assert settled(["1", "2", "3", "4", "10+"] * 9) == [1]
    assert not read(["1st", "2nd", "3rd"] * 9).doubts
    assert settled(["29.65K", "1.2M", "800.5K"]) == [29650]
    assert settled(["007", "012", "130"]) == [7]


@pytest.mark.parametrize(
    ("cells", "expected"),
    [
        (["78115 b", "44.6#", "<0.5", "-3 e", ": c"], [78115, 44.6, 0.5, -3, None]),
        (["29.65K", "1.5M", "$2B", "12", "3m"], [29650, 1.5e6, 2e9, 12, 3e6]),
        (["23.4 kmpl", "17.3 km/kg", "60 m2"], [23.4, 17.3, 60]),
        (["Rs.500", "Rs. 1,200.5", "(300)", "10-20"], [500, 1200.5, -300, None]),
        (["1,5 p", "1.234,5 e"], [1.5, 1234.5]),
        (["1.2 million", "950,000", "3 Billion"], [1.2e6, 950_000, 3e9]),
        (["1,234[1]", "987 [a][12]", "12.5 ± 0.2"], [1234, 987, 12.5]),
        (["300 K", "310 K"], [300, 310]),
        (["north", "south"], [None, None]),
    ],
)
def test_as_number(cells, expected):
    assert values(read(cells, types={"v": "number"})) == expected


def test_units_that_differ_are_pointed_out():
    (doubt,) = read(["512 GB", "1 TB", "256 GB"], types={"v": "number"}).doubts
    assert "“GB” and “TB”" in doubt.message


@pytest.mark.parametrize("odd", ["800 g", "800g", "78115 b"])
def test_letters_after_only_some_numbers_are_pointed_out(odd):
    cells = ["1.2", odd, "2.5", "3.1"]
    (doubt,) = read(cells, **read(cells).doubts[0].choices["Take the numbers out"]).doubts
    assert f"mix “no unit” and “{odd[-1]}”" in doubt.message


@pytest.mark.parametrize(
    ("cells", "multiplied", "as_written"),
    [(["273K", "283K", "293K"], 273_000, 273), (["0.1M", "0.2M", "0.5M"], 100_000, 0.1)],
)
def test_one_letter_throughout_may_be_a_unit_or_a_multiple(cells, multiplied, as_written):
    assert settled(cells) == [multiplied, as_written]
    table = read(cells, types={"v": "number"})
    assert values(table)[0] == as_written
    assert [doubt.choices for doubt in table.doubts] == [read(cells).doubts[0].choices]


@pytest.mark.parametrize(
    "cells", [["$45K", "$5K", "$9K"], ["45K", "1M", "9K"], ["45 thousand", "7"]]
)
def test_a_multiple_that_the_column_shows_is_not_asked_about(cells):
    table = read(cells, types={"v": "number"})
    assert (values(table)[0], table.doubts) == (45_000, [])


@pytest.mark.parametrize("kind", ["number", "date"])
@given(st.lists(st.integers(0, 86_399), min_size=1, max_size=9), st.sampled_from(["%X", "%r"]))
def test_times_are_read_in_their_largest_unit(kind, seconds, spelling):
    cells = [pd.Timestamp(second, unit="s").strftime(spelling) for second in seconds]
    assert values(read(cells, types={"v": kind})) == pytest.approx([s / 3600 for s in seconds])


def test_a_multiple_that_is_also_a_unit_is_pointed_out():
    assert (
        "“m” was read as a multiple"
        in read(["800m", "5K"], types={"v": "number"}).doubts[0].message
    )
    table = read(["$900m", "$1.2bn"], types={"v": "number"})
    assert (values(table), table.doubts) == ([9e8, 1.2e9], [])


ENDINGS = ["", "K", "k", "M", "m", "B", "b", " g", " million", "%", ":30", ":30:15", ":30 pm", "#"]


@given(
    st.lists(
        st.tuples(st.sampled_from(["", "$"]), st.integers(1, 99), st.sampled_from(ENDINGS)),
        min_size=2,
        max_size=6,
    )
)
def test_no_choice_is_offered_again_once_it_is_taken(parts):
    cells = ["".join(map(str, part)) for part in parts]
    for doubt in read(cells, header=1).doubts:
        for choice in doubt.choices.values():
            again = read(cells, header=1, **choice).doubts
            assert not any(choice in each.choices.values() for each in again)


def test_times_are_offered_as_numbers():
    assert settled(["3:45", "4:10", "59:30.5"]) == [3.75]
    table = read(["45:00", "1:30:00"], types={"v": "number"})
    assert values(table) == [0.75, 1.5] and "45:00 was read as minutes" in table.doubts[0].message
    assert values(read(["9:30", "10:15:00", "1:30 p.m."], types={"v": "number"})) == [
        9.5,
        10.25,
        13.5,
    ]


def test_excels_day_numbers_can_be_read_as_dates():
    days = [pd.Timestamp("2023-07-16"), pd.Timestamp("2023-07-17 18:00")]
    assert values(read(["45123", "45124.75"], types={"v": "date"})) == days
    assert values(read(["45123", "45124,75"], types={"v": "date"})) == days
    assert settled(["45123", "2023-07-17", "2023-07-18", "2023-07-19"]) == [days[0], None]
    assert settled(["2023-07-16", "45124", "45125", "45130"]) == [days[0], None]


def test_leading_zeros_are_asked_about_unless_the_column_identifies_rows():
    table = read_table(b"id,x,y\n001,1,2\n002,2,4\n003,3,7\n")
    assert (table.frame["id"][0], table.doubts) == ("001", [])
    assert read_table(b"bearing,x,y\n045,1,2\n090,2,4\n135,3,7\n").doubts[0].column == "bearing"


def test_as_category_and_as_date():
    column = read(["10", "4", "none", "6"], types={"v": "category"}).frame["v"]
    assert list(column.cat.categories) == ["4", "6", "10", "none"]
    dates = values(read(["20141013", "201411", "2015", "soon"], types={"v": "date"}))
    assert dates == [*map(pd.Timestamp, ["2014-10-13", "2014-11-01", "2015-01-01"]), None]


def test_marks_hold_in_their_own_column_only():
    table = read_table(
        b"a,b,c\n99,99,x\n1,2,3\n4,5,\n", missing_in={"a": [99]}, zero_in={"c": ["x", ""]}
    )
    assert table.frame.fillna(-1).to_dict("list") == {
        "a": [-1, 1, 4],
        "b": [99, 2, 5],
        "c": [0, 3, 0],
    }


def test_an_override_holds_against_a_mistyped_cell():
    table = read([f"0{day}/02/2024" for day in range(1, 9)] + ["02/13/2024"], day_first=True)
    assert values(table) == [*pd.date_range("2024-02-01", periods=8), None]
    assert values(read(["1.250"] * 9 + ["1.5"], decimal=",")) == [1250] * 9 + [None]


def test_merged_levels_take_their_commonest_spelling():
    cells = ["NEW YORK", "New York", "New  york", "New York", "Rome"]
    assert settled(cells) == ["New York"]
    assert values(read(cells, merge_levels=["v"])) == ["New York"] * 4 + ["Rome"]


def test_renaming_keeps_doubts_and_their_answers_with_the_column():
    table = read(["-999", "3", "5"], rename={"v": "age"})
    (doubt,) = table.doubts
    assert doubt.column == "age" and list(table.frame) == ["n", "age"]
    assert list(doubt.choices.values()) == [{"missing_in": {"v": ("-999",)}}]
    with pytest.raises(InputError, match="Two columns"):
        read(["1", "2"], rename={"v": "n"})
    assert "no such column" in read(["1", "2"], types={"w": "date"}).doubts[0].message


def test_dates_that_are_run_together_are_asked_about():
    assert settled(["20220130", "20220131", "20220201"]) == [pd.Timestamp("2022-01-30")]
    assert settled(["202211", "202212", "202301"]) == [pd.Timestamp("2022-11-01")]
    assert not read(["202211", "201950", "199000"]).doubts
    assert not read(["202211", "202212", "202301"], types={"v": "number"}).doubts


@pytest.mark.parametrize("spelling", ["{0}-{1}", "{1}-{0}"])
def test_a_number_beside_a_month_is_a_year_unless_it_may_be_a_day(spelling):
    def cells(*numbers):
        return list(map(spelling.format, ["Nov", "Dec", "Jan", "Feb"], numbers, strict=False))

    assert values(read(cells(21, 21, 22, 22))) == [*pd.date_range("2021-11", periods=4, freq="MS")]
    (doubt,) = read(cells(17, 28, 11, 24)).doubts
    assert "a year or a day" in doubt.message


def test_dates_that_stay_text_name_a_cell_that_is_the_cause():
    (doubt,) = read([f"02/{day}/2024" for day in range(10, 15)], day_first=True).doubts
    assert "“02/13/2024”" in doubt.message


def test_a_comma_inside_a_number_never_shifts_the_columns_unasked():
    (doubt,) = read_table(b"size,price\n50,120,500\n61,150,250\n70,170,500\n").doubts
    assert "a comma splits a number" in doubt.message
    assert not read_table(b'"x" "y"\n"1" 120 500\n"2" 150 250\n"3" 170 510\n').doubts


def test_percentages_beside_plain_numbers_are_doubted():
    (doubt,) = read_table(b"rate,y\n5%,1\n0.07,2\n6%,4\n").doubts
    assert "mix “%” and “no sign”" in doubt.message
    assert not read_table(b"rate,y\n5%,1\n0,2\n6%,4\n").doubts


def test_short_dates_that_are_in_order_only_with_the_year_first_are_asked_about():
    days = ["23/01/05", "23/01/20", "23/02/03", "23/02/17", "23/03/02", "24/01/11"]
    text = "day,y\n" + "".join(f"{day},{y}\n" for y, day in enumerate(days))
    table = read_table(text.encode())
    assert table.frame["day"].tolist() == days
    answered = read_table(text.encode(), **table.doubts[0].choices["The year comes last"])
    assert str(answered.frame["day"][0].date()) == "2005-01-23"


def test_a_row_of_codes_above_years_is_skipped_though_its_label_has_a_digit():
    rows = "".join(f"{2010 + i},{i * i},{9 - i}\n" for i in range(8))
    assert len(read_table(f"year,a,b\nISO3 code,4411,4412\n{rows}".encode()).frame) == 8
