"""Rows that sum up others are skipped, with a doubt and a way to keep them."""

import pytest

from gdcore.data.reading import read_table

ROWS = "a,1.5,2\nb,3.5,0\nc,7.25,9\n"
LONG = "".join(f"r{i},{i + 10},{i % 2}\n" for i in range(8))  # the sums are 108 and 4


def read(rows, **overrides):
    return read_table(f"name,x,y\n{rows}".encode(), **overrides)


@pytest.mark.parametrize(
    ("rows", "skipped"),
    [
        (ROWS + ",12.25,11\n", [5]),
        (ROWS + ",12.25,11\n,4.08,3.67\n", [5, 6]),
        (ROWS + ",,11\n", [5]),
        (ROWS + ",12.26,3.67\n", [5]),
        (ROWS + "\nEveryone,12.25,11\n", [6]),
        (ROWS + "Total,80,70\n", [5]),
        (ROWS + "Gesamtergebnis,12.25,11\n", [5]),
        (ROWS + "Total sales,12.25,11\n", [5]),
        (ROWS + "Mean,4.08,3.67\nSD,2.92,4.73\n", [5, 6]),
        ("Total,12.25,11\n" + ROWS, [2]),
        (ROWS + "Total,12.25,11\nd,1,1\ne,2,2\nTotal,3,3\n", [5, 8]),
        (ROWS + "A Total,12.25,11\nd,1,1\ne,2,2\nB Total,3,3\nGrand Total,15.25,14\n", [5, 8, 9]),
        (ROWS + "A Total,12.25,11\nd,1,1\ne,2,2\nB Total,3,3\n,15.25,14\n", [5, 8, 9]),
        (LONG + "World,108,0.5\n", [10]),
    ],
)
def test_totals_are_skipped_and_can_be_kept(rows, skipped):
    table = read(rows)
    filled = [line for line, text in enumerate(rows.splitlines(), 2) if text]
    assert table.lines.tolist() == [line for line in filled if line not in skipped]
    assert not any("missing" in note for note in table.notes)
    (overrides,) = table.doubts[0].choices.values()
    kept = read(rows, **overrides)
    assert (kept.lines.tolist(), kept.doubts) == (filled, [])


@pytest.mark.parametrize(
    "rows",
    [
        "a,1,2\nb,2,4\nc,3,6\nd,6,12\n",
        "1,1,2.1\n2,2,3.9\n3,3,6.2\n4,4,8.1\n10,10,\n",
        "a,1,1\nb,-2,0\nc,1,-1\n,0,0\n",
        ROWS + ",4,5\n",
        ROWS + "Max,4,5\n",
        ROWS + "Total Recall,4,5\n",
        "Average,1,2\nGood,2,4\nPoor,5,1\nAverage,3,3\n",
        "".join(f"day {i},{2**i},{3 * 2**i}\n" for i in range(20)),
        "a,0,1\n" + "".join(f",{i},{2**i}\n" for i in range(1, 30)),
        "a,1,2\n\nb,2,4\n\nc,3,6\n\nd,6,12\n",
    ],
)
def test_data_that_looks_like_a_total_stays(rows):
    assert len(read(rows).frame) == len([line for line in rows.splitlines() if line])


def series(keys, extra):
    """Eight rows of data under these keys, with further rows put in at their positions."""
    rows = [f"{key},{i + 10},{3 * i % 7}" for i, key in enumerate(keys)]
    for position, row in extra.items():
        rows.insert(position, row)
    return read("\n".join(rows) + "\n")


@pytest.mark.parametrize("spelling", ["2024-01-1{}", "201{}", "1{}/03/2024", "201{}-Q1"])
@pytest.mark.parametrize(
    "extra",
    [
        {4: "Total,46,11", 9: "Total,62,10"},
        {4: "Total 2024,5,5"},
        {4: "Razem,46,11", 9: "Razem,62,10"},
        {8: "Итого,108,21"},
        {4: "Mean,11.5,2.75"},
        {0: "Series code,100111,100222"},
        {0: "idBank,010000111,010000222", 1: "Period,,"},
    ],
)
def test_a_word_among_dates_or_years_gives_a_row_away(spelling, extra):
    table = series(map(spelling.format, range(8)), extra)
    assert table.frame["x"].tolist() == list(range(10, 18))


@pytest.mark.parametrize("extra", [{4: "unknown,12,5"}, {0: "2009*,12,5"}, {0: ",12,5"}])
def test_a_row_without_a_usable_year_is_still_data(extra):
    assert len(series(range(2010, 2018), extra).frame) == 9


@pytest.mark.parametrize("last", ["Big,108,9", "Big,108,2", "Big,300,21"])
def test_one_cell_that_happens_to_be_a_sum_leaves_a_row_in(last):
    assert len(series("abcdefgh", {8: last}).frame) == 9


def test_the_total_of_a_long_table():
    assert len(read("a,2,3\n" * 20_000 + ",40000,60000\n").frame) == 20_000


def test_leaving_a_row_out_does_not_bring_the_total_back():
    assert read(ROWS + ",12.25,11\n", leave_out=[3]).lines.tolist() == [2, 4]


@pytest.mark.parametrize("groups", [(2019, 2020, 2021), ("North", "South", "East")])
@pytest.mark.parametrize(("excess", "kept"), [(0, 12), (5, 15)])
def test_subtotals_beside_their_groups_label_go_if_they_add_up(groups, excess, kept):
    text = "group,quarter,ads,sales\n"
    for k, group in enumerate(groups):
        text += "".join(f"{group},Q{q},{q + k},{10 * q + k}\n" for q in range(1, 5))
        text += f"{group},Total,{10 + 4 * k + excess},{100 + 4 * k + excess}\n"
    assert len(read_table(text.encode()).frame) == kept
