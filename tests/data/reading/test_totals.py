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
