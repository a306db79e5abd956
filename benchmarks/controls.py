"""Every control, tab and download in Chromium, on a small table and on two large ones."""

import re
import statistics
import tempfile
import time
from pathlib import Path

from playwright.sync_api import Browser, Page

from benchmarks.api import with_categories
from benchmarks.harness import DRAWN, chromium, serving
from benchmarks.load import csv_of
from benchmarks.page import ALPHA, FIXED, Action, Rows, clicking, opened, repaint, typing
from benchmarks.timing import print_table

TABS = ("Compare", "Learning rate", "Surface", "Arithmetic", "Check", "Data", "Download")


def named(name: str) -> str:
    return f"[class*='st-key-{name}--']"


def choosing(name: str, *places: int) -> Action:
    def act(page: Page, attempt: int) -> None:
        page.locator(f"{named(name)} input").scroll_into_view_if_needed()
        page.wait_for_timeout(200)  # scrolling closes an open list
        page.locator(f"{named(name)} input").click()
        page.get_by_role("listbox").get_by_role("option").nth(places[attempt]).click()

    return act


def entering(name: str, *values: float) -> Action:
    def act(page: Page, attempt: int) -> None:
        page.locator(f"{named(name)} input").fill(str(values[attempt]))
        page.keyboard.press("Enter")

    return act


def everything(page: Page) -> dict[str, float]:
    """The mean of a change and its undoing, for each control."""
    times = {}

    def measure(
        name: str, action: Action, selector: str = ".gd-panels .gd-plot", goes: int = 2
    ) -> None:
        times[name] = statistics.mean(repaint(page, action, n, selector) for n in range(goes))

    def tab(name: str) -> Action:
        return lambda page, attempt: page.get_by_role("tab", name=name).click()

    measure("α", ALPHA)
    measure("Iterations", typing("iterations", lambda attempt: 900 + attempt))
    measure("Scaling", clicking(f"{named('scale')} label"))
    for name in TABS:
        measure(f"{name} tab", tab(name), "[role=tabpanel]", goes=1)
    slides = page.get_by_role("button", name=re.compile(r"Fit \(PNG|GIF"))
    for button in page.get_by_test_id("stDownloadButton").get_by_role("button").or_(slides).all():
        start = time.perf_counter()
        with page.expect_download() as download:
            button.click()
        download.value.path()
        times[f"Download: {button.inner_text()}"] = 1000 * (time.perf_counter() - start)
    repaint(page, tab("Coefficients"), 0, "[role=tabpanel]")
    repaint(page, typing("iterations", lambda attempt: 5), 0)
    for group in ("model", "method"):
        repaint(page, clicking(f".st-key-{group} summary"), 0, f".st-key-{group}")
    measure("Cost", choosing("loss", 1, 0))
    measure("Ridge", entering("ridge", 1, 0))
    measure("Held-out share", entering("holdout", 0.25, 0))
    measure("Intercept", clicking(f"{named('intercept')} label"))
    measure("Update rule", choosing("rule", 5, 0))
    measure("Schedule", choosing("schedule", 2, 0))
    measure("Rows per update, 5 epochs", choosing("batching", 2, 0))
    measure("Features", clicking(f"{named('features')} [data-tag] button"), goes=1)
    return times


def controls(browser: Browser, url: str) -> Rows:
    wide = with_categories()
    columns = [everything(page := opened(browser, f"{url}/?features=wt,hp&{FIXED}"))]
    page.close()
    for content, features in [
        (wide.to_csv(index=False).encode(), wide.columns.drop("y")),
        (csv_of(92), [f"x{j}" for j in range(1, 11)]),
    ]:
        link = f"data=upload&target=y&features={','.join(features)}&{FIXED}"
        page = opened(browser, f"{url}/?{link}", "input[type=file]")
        with tempfile.TemporaryDirectory() as folder:
            Path(folder, "data.csv").write_bytes(content)
            start = time.perf_counter()
            page.set_input_files("input[type=file]", Path(folder, "data.csv"))
            page.wait_for_selector(DRAWN, state="attached")
            columns.append({"Upload": 1000 * (time.perf_counter() - start)} | everything(page))
        page.close()
    return ([name, *(column.get(name, "–") for column in columns)] for name in columns[-1])


def main() -> None:
    with chromium() as browser, serving() as server:
        server.wait_until_idle()
        print_table(
            "From an action to its result (ms)",
            ["Action", "mtcars", "20,000 × 30, with categories", "1M × 10"],
            controls(browser, server.url),
        )


if __name__ == "__main__":
    main()
