"""The page in Chromium: the time from an action to its repaint, and the player's frame rate."""

import statistics
import tempfile
import time
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path

from playwright.sync_api import Browser, Page

from benchmarks.api import with_categories
from benchmarks.harness import PROJECTOR, chromium, serving
from benchmarks.load import csv_of
from benchmarks.timing import print_table

Rows = Iterator[Sequence[object]]
Action = Callable[[Page, int], object]  # takes the number of the attempt

# Notes when the last input came, and when the last change inside `selector` had been drawn.
WATCH = """(selector) => {
  window.watcher?.disconnect();
  window.painted = null;
  window.onkeydown = window.onpointerup = (event) => { window.acted = event.timeStamp; };
  const element = (node) => (node.closest ? node : node.parentElement);
  window.watcher = new MutationObserver((changes) => {
    if (!changes.some(({ target }) => element(target)?.closest(selector))) return;
    requestAnimationFrame(() => setTimeout(() => { window.painted = performance.now(); }));
  });
  const kinds = { childList: true, characterData: true, attributeFilter: ["d"] };
  watcher.observe(document.body, { subtree: true, ...kinds });
}"""
SETTLED = """() => window.painted && performance.now() - window.painted > 300
  && document.querySelector(".stApp").dataset.testScriptState === "notRunning" """
FRAMES = """async () => {
  document.querySelector(".gd-play").click();
  const times = [];
  do times.push(await new Promise(requestAnimationFrame));
  while (document.querySelector(".gd-playing") || times.length < 3);
  const gaps = times.slice(1).map((time, i) => time - times[i]);
  return [1000 * gaps.length / (times.at(-1) - times[0]), Math.max(...gaps)];
}"""


def opened(browser: Browser, url: str, selector: str = ".gd-marker") -> Page:
    page = browser.new_page(viewport=PROJECTOR, reduced_motion="reduce")
    page.set_default_timeout(120_000)
    page.goto(url)
    page.wait_for_selector(selector, state="attached")
    return page


def repaint(page: Page, action: Action, attempt: int, selector: str = ".gd-panels") -> float:
    page.evaluate(WATCH, selector)
    action(page, attempt)
    page.wait_for_function(SETTLED, polling=100)
    return float(page.evaluate("painted - acted"))


def typing(key: str, values: Callable[[int], object]) -> Action:
    def act(page: Page, attempt: int) -> None:
        page.locator(f".st-key-{key} input").fill(str(values(attempt)))
        page.wait_for_timeout(100)
        page.keyboard.press("Enter")

    return act


def choosing(key: str, *places: int) -> Action:
    def act(page: Page, attempt: int) -> None:
        page.locator(f".st-key-{key} input").scroll_into_view_if_needed()
        page.wait_for_timeout(300)  # scrolling closes an open list
        page.locator(f".st-key-{key} input").click()
        page.wait_for_timeout(300)
        page.get_by_role("listbox").get_by_role("option").nth(places[attempt % len(places)]).click()

    return act


def clicking(selector: str) -> Action:
    return lambda page, attempt: page.locator(selector).first.click()


ALPHA = typing("alpha", lambda attempt: f"{0.02 + 0.001 * attempt:.3f}")


def against_peers(browser: Browser, url: str) -> Rows:
    with (
        serving("benchmarks/peers/empty.py") as empty,
        serving("benchmarks/peers/plotly_page.py") as peer,
    ):
        pages = {
            ".gd-panels": opened(browser, url),
            ".stPlotlyChart": opened(browser, peer.url, ".contourlevel"),
            ".stText": opened(browser, empty.url, ".stText"),
        }
        times = [[repaint(page, ALPHA, n, part) for part, page in pages.items()] for n in range(21)]
        ours, plain, least = map(statistics.median, zip(*times[2:], strict=True))
        for page in pages.values():
            page.close()
    yield ours, plain, plain / ours, least, ours / least


def frame_rates(browser: Browser, url: str) -> Rows:
    rules = "&".join(
        f"pin{place}.rule={rule}"
        for place, rule in enumerate(["momentum", "nesterov", "adagrad", "rmsprop", "adam"], 1)
    )
    for name, link in {
        "the opening run": "",
        "six racing runs": f"cost=log&{rules}",
        "six stochastic runs": f"scale=true&batch_size=1&alpha=0.01&cost=log&{rules}",
        "100,000 × 10": "data=simulated&rows=100000&columns=10",
    }.items():
        page = opened(browser, f"{url}/?{link}")
        page.wait_for_timeout(1000)
        yield name, *map(float, page.evaluate(FRAMES))
        page.close()


def everything(page: Page) -> dict[str, object]:
    """The median of three goes at each control, tab and download."""
    times = {}

    def measure(name: str, action: Action, selector: str = ".gd-panels", goes: int = 3) -> None:
        times[name] = statistics.median(repaint(page, action, n, selector) for n in range(goes))

    def tab(name: str) -> Action:
        return lambda page, attempt: page.get_by_role("tab", name=name).click()

    measure("α", ALPHA)
    measure("Iterations", typing("iterations", lambda attempt: 900 + attempt))
    measure("Scaling", clicking(".st-key-scale label"), goes=4)
    measure("Log axis", clicking(".gd-log input"), goes=4)
    measure(
        "Start",
        lambda page, n: page.locator("[data-panel=landscape]").click(
            position={"x": 150 + 20 * n, "y": 150}
        ),
    )
    for name in ("Compare", "Learning rate", "Surface", "Arithmetic", "Data", "Download"):
        firsts = []
        for _ in range(3):
            firsts.append(repaint(page, tab(name), 0, "[role=tabpanel]"))
            repaint(page, tab("Coefficients"), 0, "[role=tabpanel]")
        times[f"{name} tab (first time)"] = f"{statistics.median(firsts):.0f} ({firsts[0]:.0f})"
    repaint(page, tab("Download"), 0, "[role=tabpanel]")
    for button in page.get_by_test_id("stDownloadButton").all():
        start = time.perf_counter()
        with page.expect_download() as download:
            button.get_by_role("button").click()
        download.value.path()
        times[f"Download: {button.inner_text()}"] = 1000 * (time.perf_counter() - start)
    repaint(page, tab("Coefficients"), 0, "[role=tabpanel]")
    repaint(page, typing("iterations", lambda attempt: 5), 0)
    repaint(page, clicking(".st-key-method summary"), 0, ".st-key-method")
    measure("Update rule", choosing("rule", 1, 5, 0))
    measure("Schedule", choosing("schedule", 1, 2, 0))
    measure("Rows per update, 5 epochs", choosing("batching", 1, 2, 0))
    measure("Target", choosing("target", 2, 3, 4))
    measure(
        "Features",
        clicking(".st-key-features [data-tag] button"),
        ".gd-panels, .st-key-verdict",
        goes=1,
    )
    return times


def controls(browser: Browser, url: str) -> Rows:
    wide = with_categories()
    columns = [
        everything(page := opened(browser, f"{url}/?features=wt,hp&alpha=0.1&iterations=1000"))
    ]
    page.close()
    for content, features in [
        (wide.to_csv(index=False).encode(), wide.columns.drop("y")),
        (csv_of(92), [f"x{j}" for j in range(1, 11)]),
    ]:
        link = f"data=upload&target=y&features={','.join(features)}&alpha=0.1&iterations=1000"
        page = opened(browser, f"{url}/?{link}", "input[type=file]")
        with tempfile.TemporaryDirectory() as folder:
            Path(folder, "data.csv").write_bytes(content)
            start = time.perf_counter()
            page.set_input_files("input[type=file]", Path(folder, "data.csv"))
            page.wait_for_selector(".gd-marker", state="attached")
            columns.append({"Upload": 1000 * (time.perf_counter() - start)} | everything(page))
        page.close()
    return ([name, *(column.get(name, "–") for column in columns)] for name in columns[-1])


def first_starts(browser: Browser) -> Rows:
    with tempfile.TemporaryDirectory() as cache:
        for name in ("empty", "filled"):
            start = time.perf_counter()
            with serving(NUMBA_CACHE_DIR=cache) as server:
                opened(browser, server.url).close()
                first = time.perf_counter() - start
                opened(browser, f"{server.url}/?rule=adam").close()
                yield name, first, time.perf_counter() - start


def main() -> None:
    with chromium() as browser:
        with serving() as server:
            opened(browser, f"{server.url}/?rule=adam").close()  # the last rule to be compiled
            print_table(
                "From a change of α to the repaint, on mtcars (ms)",
                ["gdcore", "`st.plotly_chart`", "Ratio", "Empty page", "gdcore ÷ empty"],
                against_peers(browser, server.url),
            )
            print_table(
                "Playback", ["Showing", "Frames a second", "Longest frame (ms)"],
                frame_rates(browser, server.url),
            )  # fmt: skip
            print_table(
                "From an action to its result (ms)",
                ["Action", "mtcars", "20,000 × 30, with categories", "1M × 10"],
                controls(browser, server.url),
            )
        print_table(
            "From starting the server (s)",
            ["Compile cache", "To the first chart", "Then to a chart with the last rule"],
            first_starts(browser),
        )


if __name__ == "__main__":
    main()
