"""The saved player reads a typed α as the page does, or refuses it."""

from playwright.sync_api import expect

from gdcore.export import variants
from gdcore.export.standalone import standalone_html
from gdcore.page import actions
from gdcore.page.view import View
from tests.browser.looking import box, type_into
from tests.support import cars

# None of these is an α that the file holds, so its notice names the number that it read.
ACCEPTED = [
    "0,123", "0.123", ",1234", ".1234", " 0,1234 ", "+0.123", "1234.", "1234,5", "1.234", "1,2345",
    "01,234", "1234,567", "1.23e-3", "1,23E−3", "1,234e3",
]  # fmt: skip
REFUSED = [
    "1,000", "+1,000", "12,345", "1,234.5", "1.234,5", "1 000", "1,000,000", "0x10", "0b1", "5%",
    "1e999", "Infinity", "−0,1", "0", "", "1,2,3",
]  # fmt: skip


def test_a_typed_alpha_is_the_pages_number_or_is_refused(visit, tmp_path, monkeypatch):
    monkeypatch.setattr(variants, "MOST_RUNS", variants.FEWEST_RUNS)
    path = tmp_path / "run.html"
    path.write_text(standalone_html([cars(alpha=0.05, iterations=8)], "mine", (0, 1), False))
    page = visit(path.as_uri(), offline=True)
    notice = page.locator(".gd-notice")

    def enter(text):
        type_into(page, "alpha", "0,05")
        expect(notice).to_be_hidden()
        type_into(page, "alpha", text)

    for text in ACCEPTED:
        enter(text)
        alpha = actions.set_keys(View(), {"alpha": text}).experiment.settings.alpha
        expect(notice, text).to_contain_text(f"at α = {alpha:.10g}, so")
    for text in REFUSED:
        enter(text)
        expect(notice, text).to_contain_text("must be a number")
        expect(box(page, "alpha"), text).to_have_value("0.05")
