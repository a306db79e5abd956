"""A typed function in the sidebar and in each tab."""

import pytest

from gdcore.page.view import TABS


def test_choosing_typing_a_slip_and_coming_back(page):
    page = page().set("data", "function")
    assert page["function"] == "x^2" and "global minimum at x = 0" in page.text
    page.set("function", "(x - 3)^2 + y^2")
    assert "(x, y) = (3, 0)" in page.text and page["classic"] is None
    page.set("function", "(x - 3^2")
    assert "not closed" in str(page.shown.fault) and page["function"] == "(x - 3^2"
    page.set("classic", "Two minima").set("data", "mtcars")
    assert page.shown.run.model.formula == "mpg ~ wt"
    assert "local minimum at x = 1.347" in page.set("data", "function").text


@pytest.mark.parametrize("tab", TABS)
@pytest.mark.parametrize(
    "link",
    [
        "function=x^2&start=3&iterations=0",
        "function=sqrt(x)&start=0",
        "function=x^2-y^4&alpha=3&iterations=99&pin1.rule=adam&stop=cost",
        "function=x^2&answers=hidden&pin1.alpha=0.01",
    ],
)
def test_each_tab_is_drawn_and_gives_way_to_a_regressions(page, link, tab):
    page = page(f"{link}&tab={tab}")
    assert page.scene["landscape"]["title"] == "Function"
    assert ("minimum" in page.text) <= ("hidden" not in link)
    assert page.go_to(f"tab={tab}").scene["fit"]


def test_arithmetic_has_the_gradient_in_symbols_and_in_numbers(page):
    text = page("function=x1^2%2B2x2^2&start=-5,-2&alpha=0.1&iterations=9&tab=arithmetic").text
    assert r"\frac{\partial J}{\partial x_{2}} &= 4 \cdot x_{2}" in text
    assert r"4 \cdot (-2) = -8" in text
    assert r"x_{1} \gets (-5) - 0.1 \cdot (-10) = -4" in text


def test_all_the_rules_race_from_the_same_start(page):
    page = page("function=x^2%2B9y^2&start=4,1&tab=compare").click("All update rules")
    assert len({run.settings.rule for run in page.shown.runs}) == 6
    assert {tuple(run.thetas[0]) for run in page.shown.runs} == {(4, 1)}


def test_check_names_a_mistake_and_races_it(page):
    page = page("function=x^2&start=10&alpha=0.2&iterations=10&tab=check")
    assert "gradient is added" in page.set("your-theta", f"{10 * 1.4**10:.4f}").text
    assert page.scene["labels"][-1] == "Your run"
    assert "Right" in page.set("your-theta", "x = 0.060466").text


def test_a_start_outside_the_domain_is_refused_and_can_be_mended(page):
    opened = page("function=log(x)%2Bx^2&start=-1")
    assert "not defined at the start" in opened.text
    assert opened.click("Choose a start").shown.runs
    assert "not defined" in opened.set("start", "-2").text and opened.shown.runs
