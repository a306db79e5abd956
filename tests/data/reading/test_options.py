"""A Reading is a value: hashable, and the same after a trip through a link or keywords."""

import ast

import pytest
from hypothesis import given
from hypothesis import strategies as st

from gdcore.data.reading import SEPARATORS, TYPES, Reading
from gdcore.errors import InputError

NAMES = st.text('ab :",é=', min_size=1).filter(str.strip)
MARKS = st.lists(st.text('9-:". '), max_size=3)
READINGS = st.builds(
    Reading,
    sheet=st.none() | NAMES,
    separator=st.none() | st.sampled_from(list(SEPARATORS)),
    header=st.none() | st.integers(0, 99),
    day_first=st.none() | st.booleans(),
    missing=MARKS,
    types=st.dictionaries(NAMES, st.sampled_from(TYPES), max_size=2),
    missing_in=st.dictionaries(NAMES, MARKS, max_size=2),
    zero_in=st.dictionaries(NAMES, MARKS, max_size=2),
    years_from=st.dictionaries(NAMES, st.integers(1900, 2000), max_size=2),
    rename=st.dictionaries(NAMES, NAMES, max_size=2),
    merge_levels=st.lists(NAMES | st.just(" "), max_size=2),
    leave_out=st.lists(st.integers(1, 999), max_size=3),
)


@given(READINGS, READINGS)
def test_a_link_and_keywords_give_the_reading_back(reading, other):
    for key, values in reading.to_link().items():
        other = other.with_link_key(key, values)
    assert other == reading and hash(other) == hash(reading)
    assert Reading.of(ast.literal_eval(repr(reading.keywords()))) == reading


def test_links_as_people_type_them():
    link = {
        "types": ["a:number"],
        "missing_in": ["b:99:-1"],
        "header": ["2"],
        "day_first": ["none"],
    }
    reading = Reading(day_first=True)
    for key, values in link.items():
        reading = reading.with_link_key(key, values)
    assert reading == Reading(header=2, types={"a": "number"}, missing_in={"b": [99, -1]})


@pytest.mark.parametrize("key", ["types", "header", "leave_out", "years_from", "rename", "colour"])
@pytest.mark.parametrize("text", ["x", "1.5", "inf", "a\nb", '"'])
def test_an_unusable_link_value_is_named(key, text):
    with pytest.raises(InputError, match=key):
        Reading().with_link_key(key, [text])


def test_overrides_by_column_add_up_and_can_be_taken_back():
    reading = Reading(types={"a": "date"}).but(types={"b": "number"})
    assert reading.types == {"a": "date", "b": "number"}
    assert reading.but(types={"a": None, "b": None}) == Reading()
