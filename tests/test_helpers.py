import math
import pickle
import re
import weakref
from decimal import Decimal

from hypothesis import given
from hypothesis import strategies as st

from gdcore.cache import cached
from gdcore.wording import capitalised, number, written


class Owner:
    calls = 0

    @cached(most=2)
    def double(self, value):
        self.calls += 1
        return [2 * value]


def test_the_cache_keeps_the_results_that_were_used_last():
    owner = Owner()
    assert [owner.double(value)[0] for value in (1, 2, 1, 3, 1, 2)] == [2, 4, 2, 6, 2, 4]
    assert owner.calls == 4
    assert Owner().double(1) is not owner.double(1)


def test_the_cache_neither_keeps_its_owner_alive_nor_is_pickled_with_it():
    owner = Owner()
    owner.double(1)
    copy, reference = pickle.loads(pickle.dumps(owner)), weakref.ref(owner)
    del owner
    assert reference() is None
    assert (copy.double(1), copy.calls) == ([2], 2)


def test_numbers_that_are_not_finite_have_words():
    assert [number(value) for value in (math.nan, math.inf, -math.inf)] == ["NaN", "∞", "−∞"]


def test_a_symbol_is_never_capitalised():
    assert [capitalised(words) for words in ("batch, raw", "λ = 1")] == ["Batch, raw", "λ = 1"]


@given(st.floats(allow_nan=False, allow_infinity=False) | st.integers(-(10**27), 10**27))
def test_a_given_number_is_written_with_all_its_digits_and_no_more(value):
    text = written(value)
    assert Decimal(text.replace(",", "").replace("−", "-")) == Decimal(repr(value))
    assert not re.search(r"\+|e−?0|\.\d*0(e|$)", text)
