"""Any table reads back the same in any dialect, and any bytes give a table or an InputError."""

import csv
import io

import numpy as np
from hypothesis import assume, example, given, settings
from hypothesis import strategies as st

from gdcore.data.reading import SEPARATORS, TYPES, read_table
from gdcore.errors import InputError

WORDS = st.sampled_from(["north", "New York", "a, b", 'say "hi"', "x;y", "Zoë", "台北", "p|q"])
FLOATS = st.floats(allow_nan=False, allow_infinity=False)
PIECES = [*',;\t| "#\n\n\r.-%$(', "1", "25", "007", "1.5", "NA", "a", "é", "1/2/2020", "Total"]
PIECES += ["K", "Jan-22", "1/13/55", "2020", "e", "sep=", "'", ")", ":", "45123"]


@st.composite
def tables(draw):
    rows = draw(st.integers(3, 12))
    kinds = draw(st.lists(st.sampled_from([FLOATS, WORDS, st.booleans()]), min_size=1, max_size=4))
    kinds.insert(0, st.integers(-(10**12), 10**12))
    return {
        f"v{i}": draw(st.lists(kind, min_size=rows, max_size=rows)) for i, kind in enumerate(kinds)
    }


@given(
    columns=tables(),
    separator=st.sampled_from(list(SEPARATORS)),
    decimal=st.sampled_from(".,"),
    quoting=st.sampled_from([csv.QUOTE_MINIMAL, csv.QUOTE_ALL]),
    line_end=st.sampled_from(["\n", "\r\n", "\r"]),
    encoding=st.sampled_from(["utf_8", "utf_8_sig", "utf_16"]),
    above=st.sampled_from([[], ["Results", ""], ["# one", "# two, three"]]),
    below=st.sampled_from([[], [""], ["", "Source: a survey"]]),
)
def test_a_table_reads_back_the_same(
    columns, separator, decimal, quoting, line_end, encoding, above, below
):
    def spell(value):
        return f"{value:.17e}".replace(".", decimal) if isinstance(value, float) else value

    text = io.StringIO(newline="")
    text.writelines(line + line_end for line in above)
    writer = csv.writer(text, delimiter=separator, quoting=quoting, lineterminator=line_end)
    writer.writerow(columns)
    writer.writerows(map(spell, row) for row in zip(*columns.values(), strict=True))
    if separator == " " and ("Results" in above or any(below)):
        # Where prose hides which line is the header, a mark in most rows is the likelier separator.
        rows = text.getvalue().splitlines()[len(above) + 1 :]
        assume(all(sum(mark in row for row in rows) < len(rows) / 2 for mark in ";|,"))
    text.writelines(line + line_end for line in below)
    table = read_table(text.getvalue().encode(encoding))
    assert table.frame.to_dict("list") == columns
    assert table.lines.tolist() == [len(above) + 2 + i for i in range(len(columns["v0"]))]


@settings(max_examples=400)
@given(
    st.binary() | st.lists(st.sampled_from(PIECES), max_size=60).map("".join).map(str.encode),
    st.dictionaries(st.sampled_from(["a", "column 1", "column 2"]), st.sampled_from(TYPES)),
    st.none() | st.booleans(),
)
@example(b'sep="\n', {}, None)
def test_any_bytes_give_a_table_or_an_input_error(raw, types, transpose):
    try:
        table = read_table(raw, types=types, merge_levels=list(types), transpose=transpose)
    except InputError as error:
        assert str(error).endswith(".")
        return
    assert len(table.frame) == len(table.lines) > 0
    assert (np.diff(table.lines) > 0).all()
    assert table.frame.columns.is_unique and all(table.frame.columns)
    assert not np.isinf(table.frame.select_dtypes("float").to_numpy()).any()
