"""The page in Chromium, beside the last release: dragging, typing, starting and downloading."""

import statistics
import tempfile
import time
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path

from playwright.sync_api import Browser, Page

from benchmarks.harness import PROJECTOR, RELEASE, ROOT, chromium, released, serving
from benchmarks.proxy import proxying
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
SETTLED = """() => window.painted > window.acted && performance.now() - window.painted > 200
  && !window.gdcorePage?.channel.pending.length
  && document.querySelector(".stApp").dataset.testScriptState === "notRunning" """
PLAY = """async () => {
  document.querySelector(".gd-play").click();
  const times = [];
  do times.push(await new Promise(requestAnimationFrame));
  while (times.at(-1) - times[0] < 2000);
  return 1000 * (times.length - 1) / (times.at(-1) - times[0]);
}"""
# Sends what a hand would at each frame, and counts the frames that had a new picture in them.
DRAG = """async (key) => {
  const { player } = gdcorePage;
  const show = player.show;
  let [fresh, pictures, set, now] = [false, 0];
  player.show = (scene, ...rest) => {
    fresh ||= Object.keys(scene).length > 0;
    show.call(player, scene, ...rest);
  };
  const alpha = Number(document.querySelector("[data-box=alpha]").value);
  const start = await new Promise(requestAnimationFrame);
  do {
    now = await new Promise(requestAnimationFrame);
    [pictures, fresh] = [pictures + fresh, false];
    const wave = Math.sin((now - start) / 300);
    const values = {
      alpha: alpha * (1 + 0.7 * wave), iterations: Math.round(1000 + 900 * wave),
      ridge: 5 + 4 * wave, start: `${20 + 15 * wave},${5 * wave}`,
    };
    set = { [key]: String(values[key]) };
    gdcorePage.send({ set, dragging: true });
  } while (now - start < 2000);
  gdcorePage.send({ set, dragging: false });
  player.show = show;
  return 1000 * pictures / (now - start);
}"""
SIX = "cost=log&" + "&".join(
    f"pin{place}.rule={rule}"
    for place, rule in enumerate(["momentum", "nesterov", "adagrad", "rmsprop", "adam"], 1)
)
FIXED = "alpha=0.1&iterations=1000"
DRAGS = {
    "the opening run": ("", "alpha iterations start"),
    "six racing runs": (SIX, "alpha start"),
    "stochastic": ("scale=true&batch_size=1&alpha=0.01&iterations=100", "alpha"),
    "degree 5, held out, ridge": (
        f"features=wt&degree=5&holdout=0.25&ridge=1&{FIXED}",
        "alpha ridge",
    ),
    "logistic": (f"target=am&features=wt,hp&loss=logistic&{FIXED}", "alpha"),
    "1M × 10": (f"data=simulated&rows=1000000&columns=10&{FIXED}", "alpha"),
}


def opened(browser: Browser, url: str, selector: str = ".gd-marker") -> Page:
    page = browser.new_page(viewport=PROJECTOR, reduced_motion="reduce")
    page.set_default_timeout(120_000)
    page.goto(url)
    page.wait_for_selector(selector, state="attached")
    return page


def repaint(page: Page, action: Action, attempt: int, selector: str = ".gd-panels") -> float:
    page.evaluate(WATCH, selector)
    action(page, attempt)
    page.wait_for_function(SETTLED, polling=50)
    return float(page.evaluate("painted - acted"))


def typing(key: str, values: Callable[[int], object]) -> Action:
    def act(page: Page, attempt: int) -> None:
        page.locator(f"input[data-box={key}], .st-key-{key} input").fill(str(values(attempt)))
        page.wait_for_timeout(100)
        page.keyboard.press("Enter")

    return act


def clicking(selector: str) -> Action:
    return lambda page, attempt: page.locator(selector).first.click()


ALPHA = typing("alpha", lambda attempt: f"{0.02 + 0.001 * attempt:.3f}")


def responses(browser: Browser, urls: list[str]) -> list[list[float]]:
    """For each action, its median time at each address. They take turns, to share any noise."""
    pages = [opened(browser, url) for url in urls]

    def remedy(page: Page, attempt: int) -> float:
        repaint(page, typing("alpha", lambda attempt: 0.2), attempt)
        return repaint(page, clicking("button:has-text('Use α'):visible"), attempt)

    medians = []
    for measure, goes in [
        (lambda page, attempt: repaint(page, ALPHA, attempt), 9),
        (remedy, 5),
        (lambda page, attempt: repaint(page, clicking("[class*=st-key-scale] label"), attempt), 5),
    ]:
        times = [[measure(page, attempt) for page in pages] for attempt in range(goes)]
        medians.append([statistics.median(each) for each in zip(*times, strict=True)])
    for page in pages:
        page.close()
    return medians


def frame_rates(browser: Browser, url: str) -> Rows:
    for name, (link, keys) in DRAGS.items():
        page = opened(browser, f"{url}/?{link}")
        page.wait_for_timeout(500)
        rates = {key: float(page.evaluate(DRAG, key)) for key in keys.split()}
        dragged = (rates.get(key, "–") for key in ("alpha", "iterations", "start", "ridge"))
        yield name, *dragged, float(page.evaluate(PLAY))
        page.close()


def first_visit(browser: Browser, url: str) -> float:
    with proxying(url) as proxy:
        page = browser.new_page(viewport={"width": 390, "height": 800}, is_mobile=True)
        page.goto(proxy.url)
        page.wait_for_selector(".gd-j:not(:empty)")
        page.wait_for_load_state("networkidle")
        page.close()
        return proxy.downloaded / 1e6


def start(browser: Browser, folder: Path, cache: str) -> float:
    began = time.perf_counter()
    with serving(folder=folder, NUMBA_CACHE_DIR=cache) as server:
        opened(browser, server.url).close()
        return time.perf_counter() - began


def main() -> None:
    names = [
        "From the command to the first chart, empty compile cache (s)", "The same, filled (s)",
        "A typed α, to its paint (ms)", "A remedy (ms)", "The scaling toggle (ms)",
        "A phone's first visit (MB)",
    ]  # fmt: skip
    with chromium() as browser, released() as folder, tempfile.TemporaryDirectory() as cache:
        pairs = [[start(browser, each, cache) for each in (ROOT, folder)] for _ in range(2)]
        with serving() as now, serving(folder=folder) as before:
            for server in (before, now):
                server.wait_until_idle()
            urls = [now.url, before.url]
            pairs += [*responses(browser, urls), [first_visit(browser, url) for url in urls]]
            print_table(
                "On mtcars", ["", "Now", RELEASE, "Ratio"],
                ([name, *pair, pair[1] / pair[0]] for name, pair in zip(names, pairs, strict=True)),
            )  # fmt: skip
            header = ["Showing", "Dragging α", "The iterations", "The start", "Ridge", "Playback"]
            print_table("Pictures a second", header, frame_rates(browser, now.url))


if __name__ == "__main__":
    main()
