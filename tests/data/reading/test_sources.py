"""Paths, encodings, workbooks, limits and refusals."""

import io
from datetime import datetime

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


@pytest.mark.parametrize(
    ("encoding", "names"),
    [
        ("utf_8_sig", ["Größe", "城市"]),
        ("utf_16", ["Größe", "城市"]),
        ("cp1252", ["Größe in cm", "Température été"]),
        ("cp950", ["測站的溫度", "每日平均濕度"]),
        ("gb18030", ["测站的温度", "每日平均湿度"]),
        ("cp932", ["今日の気温", "データの平均"]),
    ],
)
def test_encodings(encoding, names):
    raw = (",".join(names) + "\n1,2\n3,5\n").encode(encoding)
    assert list(read_table(raw).frame.columns) == names
    assert list(read_table(raw, encoding=encoding).frame.columns) == names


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


@pytest.mark.parametrize(
    ("raw", "overrides", "cause"),
    [
        (b"", {}, "empty"),
        (b"x,y\n", {}, "no rows"),
        (bytes(range(256)) * 8, {}, "binary"),
        (b"%PDF-1.7 a,b", {}, "PDF"),
        (b"\x89PNG\r\n", {}, "image"),
        (b"\xd0\xcf\x11\xe0\xa1\xb1", {}, ".xls"),
        (b"PK\x05\x06" + bytes(18), {}, "zip"),
        (xlsx(A=[["x"], [1]])[:-100], {}, "cut short"),
        (xlsx(A=[]), {}, "empty"),
        (xlsx(A=[["x"], [1]]), {"header": 9}, "line 9"),
        (xlsx(A=[["x"], [1]]), {"sheet": "B"}, "no sheet"),
        (xlsx(A=[["x"], {"XFD": 1}]), {}, "16,384 columns"),
        (b"1," * 2000 + b"1\n", {}, "2,001 columns"),
        ("no-such-file.csv", {}, "cannot be read"),
        (io.StringIO("x,y"), {}, "binary mode"),
        (TEXT, {"sheet": "A"}, "no sheets"),
        (TEXT, {"separator": "ab"}, "separator"),
        (TEXT, {"decimal": ";"}, "decimal"),
        (TEXT, {"header": -1}, "header"),
        (TEXT, {"header": 9}, "line 9"),
        (TEXT, {"encoding": "hex"}, "encoding"),
        (TEXT, {"missing": [None]}, "missing"),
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


WESTERN = ["T (°C)", "Größe", "Preço", "£", "€", "m²", "Año", "Höhe", "µg/m³", "São Paulo", "Nº"]
SHORT_NAMES = {
    "cp1252": WESTERN,
    "utf_8": [*WESTERN, "−", "€12", "Δt", "温度", "Łódź"],
    "cp950": ["溫度", "價格", "台北", "年", "身高"],
    "gb18030": ["温度", "价格", "北京", "年", "PM2.5浓度"],
    "cp932": ["気温", "価格", "東京", "年", "データ"],
}


@pytest.mark.parametrize(
    ("encoding", "name"), [(codec, name) for codec, names in SHORT_NAMES.items() for name in names]
)
def test_one_word_outside_ascii_is_read_right_or_asked_about(encoding, name):
    table = read_table(f"{name},y\n1,2\n3,5\n".encode(encoding))
    if (table.frame.columns[0], table.reading.encoding) != (name, encoding):
        assert encoding != "utf_8"
        assert {"encoding": encoding} in table.doubts[0].choices.values()


@pytest.mark.parametrize(
    ("name", "encoding"),
    [("T (°C)", "cp1252"), ("ÉTÉ", "cp1252"), ("備註", "cp950"), ("面積(坪)", "cp950")],
)
def test_text_that_fits_several_encodings_is_doubted(name, encoding):
    (doubt,) = read_table(f"{name},y\n1,2\n3,5\n".encode(encoding)).doubts
    assert {"encoding": encoding} in doubt.choices.values()


@pytest.mark.parametrize("encoding", ["utf_8", "utf_16", "cp1252"])
def test_a_word_outside_ascii_far_down(encoding):
    raw = ("city,n\n" + "Oslo,1\n" * 100_000 + "Zürich,2\n").encode(encoding)
    assert read_table(raw).frame["city"].iloc[-1] == "Zürich"


def test_a_sheet_that_starts_away_from_the_corner(monkeypatch):
    monkeypatch.setattr(workbook, "BATCH_CELLS", 10)
    table = read_table(xlsx(A=[[], [], {"C": "x", "D": "y"}, {"C": 1, "D": 2}, {"C": 3, "D": 5}]))
    assert table.frame.to_dict("list") == {"x": [1, 3], "y": [2, 5]}
    assert table.lines.tolist() == [4, 5]
