"""A formula means what it would on a blackboard, and anything else gets a message."""

import contextlib
import math

import mpmath
import numpy as np
import pytest
from hypothesis import assume, given, settings
from hypothesis import strategies as st

from gdcore import InputError
from gdcore.solver.formula.parsing import MAX_DEPTH, MAX_LENGTH
from gdcore.solver.formula.problem import FormulaProblem

x, y = 0.7, 1.3
MEANINGS = {
    "x1^2 + 2x2^2": x**2 + 2 * y**2,
    "(2x + 3)²": (2 * x + 3) ** 2,
    "x*cos(0.15*pi*x)": x * math.cos(0.15 * math.pi * x),
    "-x^2 + x**4": -(x**2) + x**4,
    "2^x^2": 2 ** (x**2),
    "x^-2 − x⁻¹": x**-2 - 1 / x,
    "f(x, y) = xy + ½y^2": x * y + y**2 / 2,
    "y = 3x(x - 1)": 3 * x * (x - 1),
    "J(θ) = theta0^2 - θ₁": x**2 - y,
    "w_10 - 2w_{9}": y - 2 * x,
    "b - 2a": y - 2 * x,
    "1/2 x^2 + 1/2(y - 1)^2": x**2 / 2 + (y - 1) ** 2 / 2,
    "x/2*y": x / 2 * y,
    "xe^-x^2": x * math.exp(-(x**2)),
    "2e-3x + 2e^x": 0.002 * x + 2 * math.exp(x),
    "sin^2 x + cos²(y)": math.sin(x) ** 2 + math.cos(y) ** 2,
    "sin 2x cos y": math.sin(2 * x) * math.cos(y),
    "sin(x)^2 + sin x^2": math.sin(x) ** 2 + math.sin(x**2),
    "xsin(y)·ln x": x * math.sin(y) * math.log(x),
    "2|x - |y||": 2 * abs(x - y),
    "√x × np.log10(y)": math.sqrt(x) * math.log10(y),
    "[x + 1]^{3} ÷ 2": (x + 1) ** 3 / 2,
}


@pytest.mark.parametrize("text", MEANINGS)
def test_a_formula_means_what_it_would_on_a_blackboard(text):
    problem = FormulaProblem(text)
    assert problem.costs(np.array([[x, y][: problem.n]]))[0] == pytest.approx(MEANINGS[text])


@pytest.mark.parametrize(
    ("text", "place", "says"),
    [
        ("2foo(x)", "2▸foo(x)", "“foo” is not a known name"),
        ("sinn(x)", "▸sinn(x)", "not a known name"),
        ("f(x)^2", "▸f(x)", "not a known name"),
        ("x + y + z", "x + y + ▸z", "third variable"),
        ("x +* 2", "x +▸* 2", "is missing"),
        ("x^", "x^▸", "At the end"),
        ("2(x + 1", "2▸(x", "not closed"),
        ("x + 1)", "1▸)", "closes nothing"),
        ("0,5x", "0▸,5x", "with a point"),
        ("x 2", "x ▸2", "a sign is missing"),
        ("1/2x", "1/2▸x", "above the line or below"),
        ("e^2x", "e^2▸x", "part of the exponent"),
        ("sin x/2", "▸sin", "put brackets"),
        ("x/(1 - 1)", "x▸/", "infinite"),
        ("x + sqrt(-1)", "▸sqrt", "not a real number"),
        ("9^9^9^9", "9^9▸^9^9", "too large"),
        ("1e999x", "▸1e999", "too large"),
        ("__import__('os').system('ls')", "▸__import", "cannot stand here"),
        ("(" * 50 + "x" + ")" * 50, "▸", f"only {MAX_DEPTH} deep"),
        ("-" * 150 + "x", "▸", f"only {MAX_DEPTH} deep"),
        ("x+" * 10**6, "", f"may have {MAX_LENGTH} characters"),
        ("2 + 2", "", "no variable"),
        (" ", "", "Type a function"),
        (math.sin, "", "given as text"),
    ],
    ids=lambda value: str(value)[:20],
)
def test_a_slip_gets_a_message_that_points_at_it(text, place, says):
    with pytest.raises(InputError) as raised:
        FormulaProblem(text)
    assert place in str(raised.value)
    assert says in str(raised.value)


@pytest.mark.parametrize(
    "text",
    [
        "(9x)^387420489",
        "((((2x)^9999)^9999)^9999)^9999",
        "9^(x+387420489)*9^(-x)",
        "(x/x+x/x)^(x/x+x/x)^(x/x+x/x)^(x/x+x/x)^(x/x+x/x)^(x/x+x/x)",
        "((12345x)^(996/997))^(990/991)",
        "sqrt((x+y+1)^999)",
        "tanh(" * 15 + "x" + ")" * 15,
        "x" + "".join(f"(x+{k})" for k in range(1, 34)),
    ],
)
def test_what_would_keep_an_algebra_system_busy_gives_a_short_program(text):
    try:
        assert len(FormulaProblem(text).program.instructions) < 2000
    except InputError as error:
        assert "too large" in str(error)


PIECES = [
    *"xye0129+-*/^()|.,=_ ²⁻½√πθ₁{}", "**", "sin", "log", "sqrt", "abs", "exp", "tanh",
    "pi", "1e308", "9^9", "9999", "0.5", "(x)", "(x-x)", "f(x)",
]  # fmt: skip


@settings(max_examples=600)
@given(st.lists(st.sampled_from(PIECES), max_size=14).map("".join) | st.text(max_size=12))
def test_any_text_is_read_or_refused(text):
    with contextlib.suppress(InputError):
        problem = FormulaProblem(text)
        assert problem.gradients(np.ones((3, problem.n))).shape == (3, problem.n)


UNARY = ["sin", "cos", "tan", "exp", "ln", "sqrt", "abs", "tanh", "sinh", "cosh", "atan", "asin"]
UNARY += ["acos", "log2", "log10"]
FORMULAS = st.recursive(
    st.sampled_from(["x", "y", "x", "2", "3", "0.3", "pi"]),
    lambda parts: (
        st.builds("({} {} {})".format, parts, st.sampled_from(["+", "-", "*", "/", "**"]), parts)
        | st.builds("{}({})".format, st.sampled_from(UNARY), parts)
    ),
    max_leaves=6,
)


@settings(max_examples=200)
@given(FORMULAS)
def test_the_gradient_is_the_slope_of_what_python_computes(text):
    """Python's own parser and 50-digit differences are the independent answer."""
    mp = mpmath.mp.clone()
    mp.dps = 50

    def real(function):
        def checked(*arguments):
            value = function(*arguments)
            assume(isinstance(value, mp.mpf | int | float) and 1e-6 < abs(value) < 100)
            return value

        return checked

    names = {name: real(getattr(mp, name, None)) for name in UNARY}
    names |= {"abs": real(abs), "log2": real(lambda u: mp.log(u, 2)), "pi": +mp.pi}
    formula = f"{text} + x * y"

    def value(x, y):
        return real(eval)(formula, names | {"x": x, "y": y})

    try:
        problem, point = FormulaProblem(formula), (mp.mpf(x), mp.mpf(y))
        assume(np.isfinite(problem.program(np.array([[x, y]]))).all())
        wanted = [float(mp.diff(value, point, which)) for which in ((1, 0), (0, 1))]
    except InputError, ZeroDivisionError:
        assume(False)
    got = problem.gradients(np.array([[x, y]]))[0]
    np.testing.assert_allclose(got, wanted, rtol=1e-8, atol=1e-9)
    assert problem.costs(np.array([[x, y]]))[0] >= problem.lower_bound - 1e-12
