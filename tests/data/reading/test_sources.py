"""Paths, workbooks, limits and refusals."""

import io
import zipfile
from datetime import datetime
from pathlib import Path

import openpyxl
import pytest

from gdcore.data.reading import read_table, source, workbook
from gdcore.errors import InputError

TEXT = b"x,y\n1,2\n3,5\n"


def xlsx(**sheets):
    book = openpyxl.Workbook()
    book.remove(book.active)
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(row)
    book.save(file := io.BytesIO())
    return file.getvalue()


def test_a_path_bytes_and_a_file_read_alike(tmp_path):
    (path := tmp_path / "table.xlsx").write_bytes(TEXT)
    upload = io.BytesIO(TEXT)
    for given in (path, str(path), TEXT, upload, upload):
        assert read_table(given).frame.to_dict("list") == {"x": [1, 3], "y": [2, 5]}


def test_a_workbook_is_read_like_text():
    day = datetime(2024, 2, 1)
    rows = [["Title"], [], ["x", "day", "y"], [25.461, day, "#N/A"], [1.125, day, 0.1 + 0.7]]
    raw = xlsx(About=[["Read me"]], Data=rows, Other=[["a"], [1]])
    table = read_table(raw)
    assert (table.sheets, table.reading.sheet) == (["About", "Data", "Other"], "Data")
    assert table.frame["x"].tolist() == [25.461, 1.125]
    assert table.frame["day"].tolist() == [day, day]
    assert table.frame["y"].fillna(0).tolist() == [0, 0.1 + 0.7]
    assert (table.lines.tolist(), table.doubts) == ([4, 5], [])
    assert read_table(raw, sheet="Other").frame.to_dict("list") == {"a": [1]}


def test_a_sheet_can_be_turned():
    raw = xlsx(A=[["Title"], [], ["x", 1, 2, 3], ["y", 2, 4, 7]])
    table = read_table(raw, **read_table(raw).doubts[0].choices["Turn it"])
    assert table.frame.to_dict("list") == {"x": [1, 2, 3], "y": [2, 4, 7]}


@pytest.mark.parametrize(
    ("raw", "overrides", "cause"),
    [
        (b"", {}, "empty"),
        (b"x,y\n", {}, "no rows"),
        (bytes(range(256)) * 8, {}, "binary"),
        (b"%PDF-1.7 a,b", {}, "PDF"),
        (b"@RELATION iris\n@attribute x numeric\n@data\n1\n", {}, "ARFF"),
        (b"% Iris, by Fisher\r\n%\r\n\r\n@relation iris\r\n", {}, "ARFF"),
        (b"\x89PNG\r\n", {}, "image"),
        (b"\xd0\xcf\x11\xe0\xa1\xb1", {}, "damaged"),
        (b"PK\x05\x06" + bytes(18), {}, "zip"),
        (xlsx(A=[["x"], [1]])[:-100], {}, "cut short"),
        (xlsx(A=[]), {}, "empty"),
        (xlsx(A=[["x"], [1]]), {"header": 9}, "line 9"),
        (xlsx(A=[["x"], [1]]), {"sheet": "B"}, "no sheet"),
        (xlsx(A=[["x"], {"XFD": 1}]), {}, "16,384 columns"),
        (b"1," * 2000 + b"1\n", {}, "2,001 columns"),
        ("no-such-file.csv", {}, "cannot be read"),
        (io.StringIO("x,y"), {}, "binary mode"),
        (TEXT, {"sheet": "A"}, "text, so it has no sheet"),
        (TEXT, {"separator": "ab"}, "separator"),
        (TEXT, {"decimal": ";"}, "decimal"),
        (TEXT, {"header": -1}, "header"),
        (TEXT, {"header": 9}, "line 9"),
        (TEXT, {"header": 9, "transpose": True}, "line 9"),
        (TEXT, {"encoding": "hex"}, "encoding"),
        (TEXT, {"encoding": ""}, "encoding"),
        (TEXT, {"missing": [None]}, "missing"),
        (TEXT, {"keep_totals": "yes"}, "keep_totals"),
        (TEXT, {"day_first": "yes"}, "day_first"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_refusals(raw, overrides, cause):
    with pytest.raises(InputError, match=cause):
        read_table(raw, **overrides)


def test_size_limits(tmp_path, monkeypatch):
    with (path := tmp_path / "large.csv").open("wb") as file:
        file.truncate(source.MAX_BYTES + 1)
    with pytest.raises(InputError, match="200 MB"):
        read_table(path)
    monkeypatch.setattr(workbook, "MAX_UNPACKED_BYTES", 1000)
    with pytest.raises(InputError, match="unpacks"):
        read_table(xlsx(A=[["x"], [1]]))


def test_a_sheet_that_starts_away_from_the_corner(monkeypatch):
    monkeypatch.setattr(workbook, "BATCH_CELLS", 10)
    table = read_table(xlsx(A=[[], [], {"C": "x", "D": "y"}, {"C": 1, "D": 2}, {"C": 3, "D": 5}]))
    assert table.frame.to_dict("list") == {"x": [1, 3], "y": [2, 5]}
    assert table.lines.tolist() == [4, 5]


@pytest.mark.parametrize(
    ("far_cell", "rows"), [('office:value-type="float" office:value="1"', 0), ("", 10)]
)
def test_an_ods_sheet_is_measured_before_it_is_loaded(far_cell, rows):
    far = (
        '<table:table-row table:number-rows-repeated="1000000">'
        "<table:table-cell/></table:table-row>"
        '<table:table-row><table:table-cell table:number-columns-repeated="90"/>'
        f"<table:table-cell {far_cell}/></table:table-row></table:table>"
    )
    book = zipfile.ZipFile(Path(__file__).with_name("typed") / "libreoffice.ods")
    with book, zipfile.ZipFile(file := io.BytesIO(), "w") as copy:
        for name in book.namelist():
            copy.writestr(name, book.read(name).replace(b"</table:table>", far.encode()))
    if rows:
        assert len(read_table(file).frame) == rows
    else:
        with pytest.raises(InputError, match="by 91 columns"):
            read_table(file)
