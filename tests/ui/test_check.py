import pytest

from tests.check.student import descend, printed
from tests.support import CARS

LINK = "target=mpg&features=wt&features=hp&scale=true&alpha=0.01&iterations=400&tab=check"


def pasted(*slips):
    x, y = CARS[["wt", "hp"]].to_numpy(float), CARS["mpg"].to_numpy()
    return printed(descend(x, y, slips, alpha=0.01, iterations=400, her_scale="population")[0])


def test_a_mistake_is_named_and_the_students_run_races(page):
    page = page(LINK).set("your-theta", pasted("sequential-update"))
    assert "θ₁ is updated with the new θ₀" in page.text
    (rival,) = page.view.rivals
    assert printed(rival.thetas[-1]) == pasted("sequential-update")
    assert "Your run" in str(page.scene)
    assert not page.set("your-theta", "").view.rivals


def test_a_convention_is_adopted_and_then_the_answer_is_right(page):
    page = page(LINK).set("your-theta", pasted("scaling")).click("Do it my way")
    assert page.view.experiment.settings.scale == "population"
    assert "Your θ is right" in page.text
    assert not page.view.rivals


def test_pasted_text_outlasts_another_tab_and_is_checked_against_a_new_run(page):
    page = page(LINK).set("your-theta", pasted()).open_tab("data").set("iterations", 401)
    assert "400 iterations, not 401" in page.open_tab("check").text
    assert page["your-theta"] == pasted()


def test_too_few_digits_are_not_shown_as_a_fault(page):
    page = page(LINK).set("your-theta", "20 -4 -2")
    assert any("may be right" in each.value for each in page.app.info)
    assert "no numbers" in page.set("your-theta", "Training...\nDone").text


def test_the_exact_fit_is_named_and_shown(page):
    page = page(LINK).set("your-theta", "mpg = 37.227 − 3.8778·wt − 0.031773·hp")
    assert "solve for the optimum" in page.text
    assert len(page.view.rivals[0].steps) == 1


@pytest.mark.parametrize("text", ["![i](img.png) <b>x</b>", "__import__('os').exit(3) **1**"])
def test_pasted_text_is_neither_run_nor_shown(page, text):
    page = page(LINK).set("your-costs", text)
    assert page.app.error or page.app.warning
    assert text[:8] not in page.text + page.link
