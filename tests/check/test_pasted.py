import subprocess

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import gdcore
from gdcore import InputError
from gdcore.check.pasted import read_theta
from gdcore.wording import number
from tests.support import AWKWARD, CARS, cars, program

RUN = cars(["wt", "hp"], alpha=0.01, iterations=400)
THETA, COSTS = RUN.theta, RUN.history["cost"].to_numpy()
A, B, C = THETA


@pytest.mark.parametrize(
    "text",
    [
        str(THETA), repr(THETA), repr(THETA[:, None]), str(THETA.tolist()), str(list(THETA)),
        repr(THETA.astype(np.float32)), str(tuple(THETA)), str(RUN.coefficients),
        str(pd.Series(THETA)), str(pd.Series(THETA, name=0)), str(pd.DataFrame(THETA)),
        str(pd.DataFrame([THETA])), str(pd.DataFrame([THETA], columns=["b", "x1", "x2"])),
        str(pd.DataFrame({"theta": THETA})), str({"theta0": A, "theta1": B, "theta2": C}),
        f"Out[12]: {THETA!r}", f"θ₀ = {A:.4f}, θ₁ = {B:.4f}, θ₂ = {C:.4f}".replace("-", "−"),
        f"theta[0] = {A:.5f}\ntheta[1] = {B:.5f}\ntheta[2] = {C:.5f}",
        f"theta(1) = {A:.5f}\r\ntheta(2) = {B:.5f}\r\ntheta(3) = {C:.5f}",
        f"Theta after 400 iterations: {THETA}.", f"w: {THETA[1:]}, b: {A:.4f}",
        f"b,w found by gradient descent: {A:.2f},{THETA[1:]}",
        f"tensor([{A:.4f}, {B:.4f}, {C:.4f}], grad_fn=<SubBackward0>)",
        f"theta =\n\n   1.0e+01 *\n\n   {A / 10:.4f}\n  {B / 10:.4f}\n  {C / 10:.4f}\n",
        f"theta =\n Columns 1 and 2:\n\n {A:.4e} {B:.4e}\n\n Column 3:\n\n {C:.4e}",
        f"{A:.5f}\t{B:.5f}\t{C:.5f}".replace(".", ","),
        f"{A:.3E};{B:.3E};{C:.3E}".replace(".", ","),
        f"{A:.3f}\n{B:.3f}\n{C:.3f}".replace(".", ","), f"{A:.5f},{B:.5f},{C:.5f}",
        f"{A:.4f}, {B:.4f}, {C:.4f}".replace(".", ","),
    ],
)  # fmt: skip
def test_theta_is_read_however_it_was_printed(text):
    assert RUN.check(theta=text).matches


@pytest.mark.parametrize(
    "theta",
    [
        THETA,
        THETA[:, None],
        THETA.round(3),
        THETA.astype(np.float32),
        RUN.coefficients,
        [*THETA],
        (THETA[1:], A),
        (A, THETA[1:]),
        (THETA, COSTS),
        {"w": THETA[1:], "b": A},
        RUN.coefficients[::-1],
        RUN.coefficients[::-1].reset_index(),
    ],
)
def test_theta_may_be_numbers(theta):
    assert RUN.check(theta=theta).matches


def lines(form, steps=range(0, 400, 40), offset=0):
    return "\n".join(form.format(k=k, j=COSTS[k + offset]) for k in steps)


@pytest.mark.parametrize(
    "costs",
    [
        COSTS, COSTS[1:], COSTS[:-1], COSTS[:3], COSTS[-4:], COSTS[-5:-1], COSTS[::100],
        COSTS[1::40], COSTS[50::50], COSTS[[0, -1]], COSTS[123:127], COSTS[0], COSTS[-1],
        RUN.history, RUN.history["cost"].loc[[5, 90]], RUN.history["cost"],
        {0: COSTS[0], 77: COSTS[77]}, str(COSTS), repr(COSTS[1:, None]),
        np.array2string(COSTS, threshold=10), str(RUN.history["cost"]), str(RUN.history),
        RUN.history.head().to_csv(index=False), str(RUN.history[["cost"]].tail()),
        RUN.history[["step", "cost"]].head().to_csv(index=False, sep=";", decimal=","),
        str([(k, float(COSTS[k])) for k in (0, 7, 300)]), f"J = {COSTS[-1]:.4f}".replace(".", ","),
        f"Initial cost: {COSTS[0]:.3f}\nFinal cost: {COSTS[-1]:.3f}",
        f"With theta = [0 ; 0 ; 0]\nCost computed = {COSTS[0]:f}",
        lines("Iteration {k:4}: Cost {j:8.2f}", offset=1),
        lines("Iteration {k:4}: Cost {j:0.2e}  dj_dw: -6.5e+02, w: 6.500e+00, b: 4.0e+00"),
        lines("Cost after iteration {k}: {j:f}") + f"\nFinal cost: {COSTS[-1]:f}",
        lines("Cost after {k} iterations: {j:f}"), lines("{k} {j:.5f}"), lines("{k},{j:.5f}"),
        lines("Epoch [{k}/400], Loss: {j:.4f}", range(10, 400, 10), offset=-1),
        lines("epoch {k}: w1 = 0.51, train_loss = {j:.4f}"), lines('[1] "iter {k} J {j:.4f}"'),
        lines("Iteration {k} | J(θ) = {j:.4f}"), lines("i={k} J={j:.4f}").replace("\n", " "),
        lines("{k}\t{j:.3f}").replace(".", ","), lines("#{k}: cost {j:.4f}, w 1.5, b 2.5"),
    ],
    ids=lambda costs: " ".join(str(costs).split())[:40],
)  # fmt: skip
def test_costs_are_placed_however_they_were_printed(costs):
    assert RUN.check(costs=costs).matches


def test_what_r_prints_is_read():
    theta, costs = (f"c({', '.join(map(str, each))})" for each in (THETA, COSTS[:40]))
    shown = (
        "t", "matrix(t)", "t(t)", 'setNames(t, c("(Intercept)", "x1", "I(x^2)"))', "data.frame(t)",
        "as.list(t)", "j", "matrix(j)", "data.frame(iteration = 0:39, cost = j)",
    )  # fmt: skip
    code = f"t <- {theta}; j <- {costs};" + "".join(f"print({each}); cat('@');" for each in shown)
    *printed, _ = subprocess.check_output([program("Rscript"), "-"], input=code, text=True).split(
        "@"
    )
    assert [RUN.check(theta=text).matches for text in printed[:6]] == [True] * 6
    assert [RUN.check(costs=text).matches for text in printed[6:]] == [True] * 3


@pytest.mark.parametrize(
    "text",
    [
        "334,302.06  -3,673.55",
        "334 302,06 -3 673,55",
        "334.302,06\t-3.673,55",
        "$334\u00a0302,06; -$3\u00a0673,55",
    ],
)
def test_thousands_may_be_grouped(text):
    assert list(read_theta(text, cars().model, True)[0].theta.values) == [334302.06, -3673.55]


def test_the_digits_set_the_tolerance():
    numbers = read_theta("1.50 -2e3 3.25e-4 17 0", RUN.model, True)[0].theta
    assert numbers.halves == pytest.approx([0.005, 500, 5e-7, 0.5, 5e-7])
    assert RUN.check(theta=f"{A:.2f} {B:.2f} {C:.2f}").matches
    assert not RUN.check(theta=f"{A:.2f} {B:.2f}000 {C:.2f}").matches


def equation(run):
    """The readout under the charts, as charts/web/playback.js writes it."""
    first, *slopes = run.coefficients
    terms = (f"[{name}]" if " = " in name else name for name in run.terms[1:])
    parts = (
        f"{'−' if b < 0 else '+'}\u00a0{number(abs(b))}·{term}"
        for b, term in zip(slopes, terms, strict=True)
    )
    line = f"{number(first)} {' '.join(parts)}"
    return (
        f"P({run.model.target} = 1) = σ({line})" if run.accuracy else f"{run.model.target} = {line}"
    )


NAMES = [*AWKWARD, "b", "m", "c", "e", "J", "cost", "x2", "theta1", "2020 sales", "2020", "alpha"]


@pytest.mark.parametrize("name", NAMES)
def test_a_column_may_have_any_name(name):
    table = CARS.rename(columns={"wt": name})
    run = gdcore.fit(table, "mpg", [name, "hp"], alpha=0.01, iterations=400)
    assert run.check(equation(run)).matches
    assert run.check(run.coefficients).matches
    assert run.check(f"w = {THETA[1:]}, b = {A:.4f}").matches


@pytest.mark.parametrize(
    ("target", "features", "method"),
    [
        ("mpg", ["wt"], {"scale": False}),
        ("mpg", ["wt", "hp"], {"degree": 2}),
        ("price", ["wt", "gears"], {}),
        ("am", ["wt", "hp"], {"loss": "logistic"}),
    ],
)
def test_what_gdcore_itself_prints_is_right(target, features, method):
    table = CARS.assign(price=CARS.mpg * 98_765, gears=CARS.gear.astype("category"))
    run = gdcore.fit(table, target, features, alpha=0.01, iterations=400, **method)
    rows = zip(run.terms, run.coefficients, run.exact, run.theta, strict=True)
    tab = "\n".join("\t".join([term, *(number(v, 6) for v in row)]) for term, *row in rows)
    script = "\n".join(f"{v} {term!r}" for v, term in zip(run.theta, run.terms, strict=True))
    for text in (
        equation(run),
        str(run),
        tab,
        f"{script}\n{run.cost} J",
        run.history.tail().to_string(),
    ):
        assert run.check(text).matches, text


SUMMARIES = {
    "statsmodels": """Dep. Variable:    mpg   R-squared:    0.827
No. Observations:    32   AIC:    154.7
            coef    std err      t      P>|t|     [0.025     0.975]
wt       -3.8778      0.633   -6.129    0.000     -5.172     -2.584
hp       -0.0318      0.009   -3.519    0.001     -0.050     -0.013
const    37.2273      1.599   23.285    0.000     33.957     40.497
Omnibus:    5.303   Durbin-Watson:    1.362""",
    "scikit-learn": "[-3.87783074 -0.03177295] 37.22727011644721",
}


@pytest.mark.parametrize("library", SUMMARIES)
def test_a_librarys_printout_is_the_exact_fit(library):
    assert RUN.check(SUMMARIES[library]).causes == ["exact-fit"]


@pytest.mark.parametrize("shown", ["f", "summary(f)", "coef(f)", "coef(summary(f))"])
def test_what_lm_prints_is_the_exact_fit(shown):
    code = f"f <- lm(mpg ~ hp + I(wt^2) + wt + wt:hp + I(hp^2), mtcars); print({shown})"
    text = subprocess.check_output([program("Rscript"), "-e", code], text=True)
    assert RUN.refit(degree=2).check(text).causes == ["exact-fit"]


def test_a_log_that_ends_early_is_right_as_far_as_it_goes():
    log = "\n".join(f"Iteration {k}: theta = {RUN.thetas[k + 1]}" for k in range(0, 400, 100))
    assert "right for iteration 301" in RUN.check(log).text
    assert RUN.check(f"After 300 iterations: {RUN.thetas[300]}").causes == ["iterations"]


def test_a_courses_own_answer_beside_a_wrong_one_does_not_make_it_right():
    text = f"Theta found:\n{RUN.thetas[-2]}\nExpected theta values (approx)\n{THETA}"
    assert RUN.check(text).causes == ["iterations"]


@pytest.mark.parametrize(
    "bad",
    ["", "no idea", "Training...\nDone", "İnf", "...", [], {"a": None}, object(), "1 " * 300_000],
    ids=type,
)
@pytest.mark.parametrize("keyword", ["theta", "costs"])
def test_what_has_no_numbers_or_too_many_is_refused(keyword, bad):
    with pytest.raises(InputError):
        RUN.check(**{keyword: bad})


PIECES = "0 1 25 1.5 1e999 1e-999 - + , . ; ... [ ] ( ) * · : = ^ nan inf İnf ٣ ² ₁ ½ \n \t"
WORDS = "iteration cost step a b m w x wt hp theta theta0 J alpha _t7_ _f9_ ×10 expected"
SHORT = cars(["wt"], iterations=3, alpha=0.1)


@settings(max_examples=150)
@given(
    st.lists(st.sampled_from([*PIECES.split(" "), *WORDS.split(), " ", " "]), max_size=14).map(
        "".join
    )
    | st.text(max_size=20),
    st.sampled_from(["theta", "costs"]),
)
def test_any_text_gets_a_finding_or_is_refused(text, keyword):
    try:
        words = SHORT.check(**{keyword: text}).text
    except InputError as error:
        words = str(error)
    assert words.strip()
