"""Unicode is always read right, and so is the older encoding of the user's language."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from gdcore.data.reading import read_table
from gdcore.errors import InputError

WESTERN = ["T (°C)", "Größe", "Preço", "£", "€", "m²", "Año", "Höhe", "µg/m³", "Temperature(°C)"]
NAMES = [
    *[(language, "cp1252", WESTERN) for language in ("de-DE", "en_US.UTF-8", "C")],
    ("ru", "utf_8", [*WESTERN, "−", "Δt", "温度", "Łódź"]),
    ("pl", "utf_8_sig", ["Größe", "城市"]),
    ("en", "utf_16", ["Größe", "城市"]),
    ("en", "gb18030", ["测站的温度", "每日平均湿度"]),
    ("en", "cp932", ["今日の気温", "データの平均"]),
    ("pl-PL", "cp1250", ["Łódź", "wysokość", "T (°C)"]),
    ("cs", "cp1250", ["výška", "počet"]),
    ("ru-RU", "cp1251", ["Цена", "год"]),
    ("cp1251", "cp1251", ["Ціна"]),
    ("el_GR.UTF-8", "cp1253", ["Τιμή", "έτος"]),
    ("tr", "cp1254", ["ağırlık", "yaş"]),
    ("he-IL", "cp1255", ["גובה", "מחיר"]),
    ("ar", "cp1256", ["العمر", "السعر"]),
    ("th-TH", "cp874", ["อายุ", "ราคา"]),
    ("lt", "cp1257", ["amžius", "ūgis"]),
    ("de", "mac_roman", ["Größe", "Fläche", "Température"]),
    ("en-US", "cp1252", ["Tamaño", "País", "María", "Bogotá", "Seán"]),
    ("ko-KR", "cp949", ["온도", "가격"]),
    ("zh-TW", "cp950", ["溫度", "價格", "台北", "身高"]),
    ("zh-CN", "gb18030", ["温度", "价格", "北京", "年", "PM2.5浓度"]),
    ("ja", "cp932", ["気温", "価格", "東京", "データ"]),
]


@pytest.mark.parametrize(("language", "encoding", "names"), NAMES)
def test_one_word_outside_ascii_is_read_right(language, encoding, names):
    for name in names:
        raw = f"{name},y\n1,2\n3,5\n".encode(encoding)
        table = read_table(raw, language=language)
        assert (table.frame.columns[0], table.doubts) == (name, [])
        assert table.reading.encoding == encoding.removesuffix("_sig")
        assert read_table(raw, encoding=encoding).frame.columns[0] == name


def test_the_language_is_the_computers_unless_given(monkeypatch):
    monkeypatch.setenv("LC_ALL", "ru_RU.UTF-8")
    table = read_table("Цена,y\n1,2\n3,5\n".encode("cp1251"))
    assert table.frame.columns[0] == "Цена"
    assert "Read the text as Windows Cyrillic." in table.notes


@pytest.mark.parametrize("encoding", ["utf_8", "utf_16", "cp1252"])
def test_a_word_outside_ascii_far_down(encoding):
    raw = ("city,n\n" + "Oslo,1\n" * 100_000 + "Zürich,2\n").encode(encoding)
    assert read_table(raw).frame["city"].iloc[-1] == "Zürich"


@given(
    name=st.text(st.characters(min_codepoint=0xA1, categories=["L", "S", "P"]), min_size=1),
    spelling=st.sampled_from(["£{}", "{} €", "₹{}", "{}°C", "+{}\u00a0%", "¥{}"]),
    numbers=st.lists(st.integers(0, 999), min_size=2, max_size=40),
)
def test_utf_8_is_never_taken_for_another_encoding(name, spelling, numbers):
    rows = "".join(f"{n / 8},{spelling.format(n)}\n" for n in numbers)
    table = read_table(f"x,y{name}\n{rows}".encode())
    assert table.reading.encoding == "utf_8"
    assert table.frame[f"y{name}"].tolist() == numbers


@pytest.mark.parametrize("spelling", ["£{}", "{} €", "{}\u00a0€", "¥{}", "{}°"])
@pytest.mark.parametrize("rows", [3, 3000])
def test_signs_on_western_numbers_leave_them_numbers(spelling, rows):
    text = "x,y\n" + "".join(f"{n / 8},{spelling.format(n)}\n" for n in range(rows))
    assert read_table(text.encode("cp1252")).frame["y"].tolist() == list(range(rows))


def test_a_file_that_ends_inside_a_character_is_refused():
    with pytest.raises(InputError, match="cut short"):
        read_table("x,name\n1,Zoë\n2,Zoë".encode()[:-1])


def test_the_end_mark_of_old_programs_is_left_out():
    assert read_table(b"x,y\r\n1,2\r\n3,5\r\n\x1a").frame["y"].tolist() == [2, 5]
