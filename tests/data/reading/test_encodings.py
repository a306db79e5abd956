"""Unicode is always read right. An older encoding is read right, or asked about."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from gdcore.data.reading import read_table
from gdcore.errors import InputError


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


def test_a_column_of_two_japanese_words():
    raw = ("sex,y\n" + "男,1\n女,2\n" * 50).encode("cp932")
    assert set(read_table(raw).frame["sex"]) == {"男", "女"}


def test_each_choice_shows_the_word_that_it_gives():
    raw = "time,T (°C)\n1,2\n3,5\n".encode("cp1252")
    (doubt,) = read_table(raw).doubts
    assert doubt.choices["“T (°C)” (Windows Western)"] == {"encoding": "cp1252"}
    for label, overrides in doubt.choices.items():
        table = read_table(raw, **overrides)
        assert f"“{table.frame.columns[1]}”" in label
        assert not table.doubts


def test_text_that_fits_one_encoding_raises_no_doubt():
    assert not read_table("café,y\n1,2\n3,5\n".encode("cp1252")).doubts


def test_a_file_that_ends_inside_a_character_is_refused():
    with pytest.raises(InputError, match="cut short"):
        read_table("x,name\n1,Zoë\n2,Zoë".encode()[:-1])


def test_the_end_mark_of_old_programs_is_left_out():
    assert read_table(b"x,y\r\n1,2\r\n3,5\r\n\x1a").frame["y"].tolist() == [2, 5]
