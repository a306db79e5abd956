"""A Reading is a value: hashable, and the same after a trip through a link or keywords."""

import ast

import pytest
from hypothesis import given
from hypothesis import strategies as st

from gdcore.data.reading import SEPARATORS, TYPES, Reading
from gdcore.errors import InputError
from gdcore.page import links
from gdcore.page.view import Experiment, View

NAMES = st.text('ab :",é=', min_size=1).filter(str.strip)
MARKS = st.lists(st.text('9-:". '), max_size=3)
READINGS = st.builds(
    Reading,
    sheet=st.none() | NAMES,
    separator=st.none() | st.sampled_from(list(SEPARATORS)),
    header=st.none() | st.integers(0, 99),
    day_first=st.none() | st.booleans(),
    transpose=st.none() | st.booleans(),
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
    view = View(Experiment(other), pins=(Experiment(reading),))  # a pin's keys overrule the run's
    back, faults = links.from_text(links.to_text(view))
    assert (back, faults) == (view, []) and hash(back.pins[0].data) == hash(reading)
    assert Reading.of(ast.literal_eval(repr(reading.keywords()))) == reading


def test_links_as_people_type_them():
    link = {
        "types": ["a:number"],
        "missing_in": ["b:99:-1"],
        "header": ["2"],
        "day_first": ["none"],
    }
    run = Experiment(Reading(day_first=True))
    for key, values in link.items():
        run = links.change_experiment(run, key, values)
    assert run.data == Reading(header=2, types={"a": "number"}, missing_in={"b": [99, -1]})


@pytest.mark.parametrize("key", ["types", "header", "leave_out", "years_from", "rename"])
@pytest.mark.parametrize("text", ["x", "1.5", "inf", "a\nb", '"'])
def test_an_unusable_link_value_is_named(key, text):
    with pytest.raises(InputError, match=key):
        links.change_experiment(Experiment(Reading()), key, [text])


def test_overrides_by_column_add_up_and_can_be_taken_back():
    reading = Reading(types={"a": "date"}).but(types={"b": "number"})
    assert reading.types == {"a": "date", "b": "number"}
    assert reading.but(types={"a": None, "b": None}) == Reading()
