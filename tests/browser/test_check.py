from playwright.sync_api import expect

from tests.ui.test_check import LINK, pasted


def test_a_student_pastes_sees_that_run_adopts_and_goes_back(visit):
    page = visit(LINK)
    page.get_by_label("Your θ").fill(pasted("scaling"))
    page.get_by_role("button", name="Check my numbers").click()
    expect(page.get_by_text("Your run")).to_be_visible()

    page.get_by_role("button", name="Do it my way").click()
    expect(page.get_by_text("Your θ is right")).to_be_visible()
    expect(page.get_by_text("Your run")).to_have_count(0)

    page.go_back()
    expect(page.get_by_text("a different convention")).to_be_visible()
    expect(page.get_by_text("Your run")).to_be_visible()
