import re
import subprocess

import numpy as np
import pytest
from hypothesis import assume, given, reject
from hypothesis import strategies as st

from gdcore.explain import notation
from gdcore.export.languages import R
from gdcore.solver import speed
from tests.support import ROOT, printed_values, program

VALUES = {"a": np.float64(0.7), "b": np.float64(-1.3), "c": np.float64(2.1)}
FORMULAS = st.recursive(
    st.sampled_from([*VALUES, "2", "pi"]),
    lambda part: (
        st.builds("({}) {} ({})".format, part, st.sampled_from(["+", "-", "*", "/", "**"]), part)
        | st.builds("{}({})".format, st.sampled_from(["-", "exp", "abs", "log1p", "tanh"]), part)
    ),
    max_leaves=8,
)


@given(FORMULAS)
@np.errstate(all="raise", under="ignore")
def test_brackets_keep_a_formulas_meaning(formula):
    try:
        wanted = eval(re.sub("2|pi", r"float64(\g<0>)", formula), vars(np) | VALUES)
    except FloatingPointError:
        reject()  # some part of it has no value
    assume(abs(wanted) < 1e6)
    for value in printed_values(formula, VALUES).values():
        assert value == pytest.approx(wanted)


def test_every_function_that_the_manual_allows_is_printed_and_compiled():
    names = re.search(r"Functions \| `(.*)`", (ROOT / "docs/extending.md").read_text())[1].split()
    arguments = {"minimum": "a, b", "maximum": "a, b", "clip": "c, b, a", "where": "a <= b, a, c"}
    calls = [f"{name}({arguments.get(name, 'a')})" for name in names]
    wanted = [float(eval(call, vars(np) | VALUES)) for call in calls]
    for call, value in zip(calls, wanted, strict=True):
        assert list(printed_values(call, VALUES).values()) == pytest.approx([value] * 2)
        assert speed.can_compile(eval(f"lambda a, b, c: {call}", dict(vars(np))))
    in_r = ", ".join(notation.code(call, R.names) for call in calls)
    code = f"a <- 0.7; b <- -1.3; c <- 2.1; cat(format(c({in_r}), digits = 15))"
    printed = subprocess.check_output([program("Rscript"), "-e", code])
    assert list(map(float, printed.split())) == pytest.approx(wanted)


def test_tex_is_as_one_would_write_it():
    symbols = {name: name for name in "abc"}
    assert notation.tex("a - b * (a / (c / 2 + 1))", symbols) == r"a - b \cdot \frac{a}{c / 2 + 1}"
    assert (
        notation.tex("(a - b)**2 * exp(-a * c)", symbols) == r"{(a - b)}^{2} \cdot e^{-a \cdot c}"
    )
