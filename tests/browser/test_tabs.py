import subprocess
import sys

import pytest
from playwright.sync_api import expect

from tests.browser.acting import PHONE, UPLOADER, upload, wait_for_player, wait_for_view
from tests.browser.looking import box, step, type_into
from tests.export.choices import mixed_table


@pytest.mark.parametrize("by", ["the player's key", "the box's button"])
def test_ten_quick_steps_end_on_step_ten(visit, by):
    page = visit("tab=arithmetic")
    tab = page.get_by_role("tabpanel", name="Arithmetic")
    expect(tab).to_contain_text("From step 1,000 to")
    for each_is_heard in (False, True):  # by the server, though Streamlit has yet to draw it
        page.locator(".gd-play").press("Home")
        expect(tab).to_contain_text("From step 0 to")
        number = wait_for_view(page)
        for _ in range(10):
            if by == "the player's key":
                page.keyboard.press("ArrowRight")
            else:
                tab.get_by_test_id("stNumberInputStepUp").click()
            if each_is_heard:
                number = wait_for_player(page, number)
        expect(tab).to_contain_text("From step 10 to step 11")
        wait_for_view(page)
        assert (step(page), box(page, "step").input_value()) == (10, "10")


def predict(page, name, text):
    page.get_by_role("textbox", name=name, exact=True).fill(text)
    page.keyboard.press("Enter")


def below_the_fit(locator):
    """The distance from the top of the Fit chart, in pixels."""
    fit = "document.querySelector('[data-panel=fit]').getBoundingClientRect().y"
    return locator.evaluate(f"(it) => it.getBoundingClientRect().y - {fit}")


def test_a_new_case_is_drawn_follows_the_run_and_goes_when_closed(visit):
    page = visit(wait=".gd-table")
    fit, answer = (
        page.locator("[data-panel=fit]"),
        page.get_by_role("region", name="The prediction"),
    )
    opener = page.get_by_text("Predict a new case")
    place = below_the_fit(opener)
    opener.click()
    predict(page, "wt", "2,5")
    expect(answer).to_contain_text("23.9239")  # R's lm
    wait_for_view(page)
    page.wait_for_function("!document.getAnimations().length")  # of the expander, as it opens
    assert below_the_fit(opener) == pytest.approx(place, abs=2)
    expect(fit).to_contain_text("new case: 23.92")
    assert below_the_fit(answer) + 100 < 768  # both on one screen
    predict(page, "wt", "heavy")
    expect(page.get_by_role("alert")).to_contain_text("must be a number")
    expect(fit).not_to_contain_text("new case")
    predict(page, "wt", "2,5")
    type_into(page, "iterations", "1")
    expect(answer).to_contain_text("16.929")  # 2.00906 + 5.96798 × 2.5

    page.get_by_role("tab", name="Surface").click()
    expect(answer).to_have_count(0)
    page.get_by_role("tab", name="Coefficients").click()
    expect(page.get_by_role("textbox", name="wt", exact=True)).to_have_value("2,5")
    expect(answer).to_contain_text("16.929")
    page.get_by_text("Predict a new case").click()
    expect(fit).not_to_contain_text("new case")


def test_an_upload_is_predicted_from_a_level_and_a_date_and_its_script_runs(visit, tmp_path):
    page = visit("data=upload&target=y&features=site&features=day", wait=UPLOADER)
    upload(page, "shop.csv", mixed_table(3000).to_csv(index=False).encode())
    page.get_by_text("Predict a new case").click()
    tab = page.get_by_role("tabpanel", name="Coefficients")
    predict(page, "day", "9 June 2024")
    expect(tab).to_contain_text("far outside the data, in which “day” runs from 2024-03-01")
    tab.get_by_role("combobox").fill("east")
    page.keyboard.press("Enter")
    expect(tab).to_contain_text("“north”, “south” and “west”, not “east”")
    theta = (
        tab.get_by_role("region", name="Coefficients").locator("td:last-child").all_inner_texts()
    )

    page.get_by_role("tab", name="Download").click()
    for label in ("NumPy script", "Data for the scripts"):
        with page.expect_download() as download:
            page.get_by_role("button", name=label).click()
        download.value.save_as(tmp_path / download.value.suggested_filename)
    printed = subprocess.check_output([sys.executable, "descent.py"], cwd=tmp_path, text=True)
    found = [float(line.split()[0]) for line in printed.splitlines()[:-1]]
    assert found == pytest.approx([float(text.replace("−", "-")) for text in theta], rel=1e-5)


def test_the_coefficients_fit_a_phone(visit):
    link = "target=am&features=wt,disp&loss=logistic&degree=2&ridge=1&holdout=0.25"
    page = visit(link, wait=".gd-table", **PHONE)
    spill = "tables => tables.map((each) => each.scrollWidth - each.clientWidth)"
    assert page.locator(".gd-scroll").evaluate_all(spill) == [0, 0]


def test_a_worked_update_of_adam_fits_a_phone(visit):
    page = visit("rule=adam&scale=true&tab=arithmetic", wait=".katex", **PHONE)
    parts = page.locator(".st-key-worked .katex-html > *")
    expect(parts.first).to_be_attached()
    page.evaluate("document.fonts.ready")
    ends = parts.evaluate_all("parts => parts.map((part) => part.getBoundingClientRect().right)")
    assert max(ends) <= PHONE["viewport"]["width"]
