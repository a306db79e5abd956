import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from gdcore.errors import InputError
from gdcore.page.typed_numbers import UNAMBIGUOUS, read_number, read_quantity


@pytest.mark.parametrize(
    "text", ["", ".", "-", "1,2,3", "1e", "5%", "$1", "2k", "0x10", "(3)", "3-"]
)
def test_a_setting_takes_no_unit_and_no_part_of_a_number(text):
    assert read_number(text) is read_number(text, whole=True) is None


@pytest.mark.parametrize(
    ("text", "both"), [("1,000", "1 or 1000"), ("−2,500", "-2500 or -2.5"), ("+1,250", "1.25 or")]
)
def test_an_ambiguous_comma_is_refused_with_both_readings(text, both):
    with pytest.raises(InputError, match=f"could be {both}"):
        read_number(text)
    with pytest.raises(InputError, match=f"could be {both}"):
        read_quantity(text, ".", -1e4, 1e4)


@given(st.floats(allow_nan=False, allow_infinity=False))
def test_any_float_reads_back_exactly(value):
    assert read_number(repr(value)) == read_number(f"{value:.17e}".replace(".", ",")) == value


@given(st.integers(0, 10**15), st.sampled_from(",.' \N{NO-BREAK SPACE}"))
def test_a_whole_number_takes_any_thousands_mark(value, mark):
    assert read_number(f"{value:,}".replace(",", mark), whole=True) == value


@given(st.from_regex(re.compile(UNAMBIGUOUS, re.ASCII), fullmatch=True))
def test_what_the_saved_player_accepts_has_one_reading(text):
    assert read_number(text) == float(text.replace(",", "."))


@given(st.from_regex(r"-?[0-9]{1,9}(\.[0-9]{1,9})?(e-?[0-9]{1,2})?", fullmatch=True), st.booleans())
def test_a_sliders_text_is_read_as_any_other(text, whole):
    assert read_number(text, whole) == read_number(f"+{text}".replace("+-", "−"), whole)
