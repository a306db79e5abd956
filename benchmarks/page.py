"""The page in Chromium: dragging, typing, starting and downloading."""

import statistics
import tempfile
import time
from collections.abc import Callable, Iterator, Sequence
from functools import partial

from playwright.sync_api import Browser, Page

from benchmarks.harness import DRAWN, PROJECTOR, chromium, serving
from benchmarks.proxy import proxying
from benchmarks.tab import tab
from benchmarks.timing import print_table

Rows = Iterator[Sequence[object]]
Action = Callable[[Page, int], object]  # takes the number of the attempt

# Notes when the last input came, and when the last change inside `selector` had been painted.
# A resize is reported just before the next paint, even for a change made within that very frame.
WATCH = """(selector) => {
  window.watcher?.disconnect();
  window.painted = null;
  window.onkeydown = window.onpointerup = (event) => { window.acted = event.timeStamp; };
  const element = (node) => (node.closest ? node : node.parentElement);
  const beforePaint = new ResizeObserver(() => {
    beforePaint.disconnect();
    setTimeout(() => { window.painted = performance.now(); });
  });
  window.watcher = new MutationObserver((changes) => {
    const drawn = changes.some(({ target }) => element(target)?.closest(selector));
    if (drawn) beforePaint.observe(document.querySelector(".stApp"));
  });
  const kinds = { childList: true, characterData: true, attributeFilter: ["d", "transform"] };
  watcher.observe(document.body, { subtree: true, ...kinds });
}"""
SETTLED = """() => window.painted > window.acted && performance.now() - window.painted > 200
  && !window.gdcorePage?.channel.pending.length
  && document.querySelector(".stApp").dataset.testScriptState === "notRunning" """
READY = """async (selector) => {
  while (!document.querySelector(selector)) await new Promise(requestAnimationFrame);
  await new Promise((done) => setTimeout(done, 2000));
  return true;
}"""
# Frames a second, over the whole of playback.
PLAY = """async () => {
  document.querySelector(".gd-play").click();
  const times = [];
  do times.push(await new Promise(requestAnimationFrame));
  while (gdcorePage.player.clock.playing);
  return 1000 * (times.length - 1) / (times.at(-1) - times[0]);
}"""
# Sends what a pointer would at each frame, and counts the frames in which Plotly drew an answer.
DRAG = """async (key) => {
  const [{ player }, link] = [gdcorePage, location.search.slice(1)];
  const show = player.show;
  let [heard, fresh, pictures, action, now] = [false, false, 0];
  player.show = (scene, ...rest) => {
    heard ||= Object.keys(scene).length > 0;
    show.call(player, scene, ...rest);
  };
  const watcher = new MutationObserver(() => ([fresh, heard] = [fresh || heard, false]));
  watcher.observe(player.parts.panels, { subtree: true, attributeFilter: ["d", "transform"] });
  const alpha = Number(document.querySelector("[data-box=alpha]").value);
  const start = await new Promise(requestAnimationFrame);
  do {
    now = await new Promise(requestAnimationFrame);
    [pictures, fresh] = [pictures + fresh, false];
    const wave = Math.sin((now - start) / 300);
    const values = {
      alpha: alpha * (1 + 0.7 * wave), iterations: Math.round(1000 + 900 * wave),
      momentum: 0.5 + 0.4 * wave, ridge: 5 + 4 * wave, start: `${20 + 15 * wave},${5 * wave}`,
    };
    const { names } = player.scene.equation; // a function's start must stay on its chart
    if (names) values.start = [-1.2 + 0.5 * wave, 1 + 0.4 * wave].slice(0, names.length).join();
    action = { set: { [key]: String(values[key]) } };
    if (key === "point") action = { point: 2, at: [3 + 0.3 * wave, 4 + 2 * wave] };
    gdcorePage.send({ ...action, dragging: true });
  } while (now - start < 2000);
  gdcorePage.send({ ...action, dragging: false });
  player.show = show;
  watcher.disconnect();
  gdcorePage.send({ open: link });
  await new Promise((done) => setTimeout(done, 500));
  return 1000 * pictures / (now - start);
}"""
SIX = "cost=log&" + "&".join(
    f"pin{place}.rule={rule}"
    for place, rule in enumerate(["momentum", "nesterov", "adagrad", "rmsprop", "adam"], 1)
)
FIXED = "alpha=0.1&iterations=1000"
HUNDRED = ";".join(f"{index / 20},{index / 15 + index % 7 / 4:.2f}" for index in range(100))
TEN = "points=1,2;2,4;3,5;4,4;5,7;6,8;7,7;8,9;9,11;10,10&alpha=0.1&iterations=200"
ROSENBROCK = "(1-x)^2%2B100(y-x^2)^2"
NEW_FUNCTIONS = (
    "(2x + 3)^2", "x cos(0.15 pi x)", "x^2 + 3y^2 - xy", "(u e^v - 2v e^-u)^2", "|x - 1| + x^2",
    "(x^2 + y - 11)^2 + (x + y^2 - 7)^2", "log(1 + e^-x) + 0.1x^2", "sin(x) cos(y) + 0.1x^2",
)  # fmt: skip
DRAGGED = {
    "alpha": "Dragging α", "iterations": "The iterations", "start": "The start",
    "momentum": "Momentum", "ridge": "Ridge", "point": "A point",
}  # fmt: skip
DRAGS = {
    "the opening run": ("", "alpha iterations start"),
    "momentum": ("rule=momentum", "alpha momentum"),
    "a function of one variable": (
        "function=x^4-4x^2%2Bx&start=2.2&alpha=0.02&iterations=50",
        "alpha start",
    ),
    "a valley, two runs": ("lesson=valley&revealed=true", "alpha momentum start"),
    "Rosenbrock": (
        f"function={ROSENBROCK}&start=-1.2,1&alpha=0.001&iterations=15000",
        "alpha start",
    ),
    "3 typed points": ("data=typed", "alpha point"),
    "100 typed points": (f"points={HUNDRED}", "point"),
    "10 typed points, Huber pinned": (f"{TEN}&pin1.loss=huber", "point"),
    "10 typed points, Huber": (f"{TEN}&loss=huber", "point"),
    "six racing runs": (SIX, "alpha start"),
    "stochastic": ("scale=true&batch_size=1&alpha=0.01&iterations=100", "alpha"),
    "degree 5, held out, ridge": (
        f"features=wt&degree=5&holdout=0.25&ridge=1&{FIXED}",
        "alpha ridge",
    ),
    "logistic": (f"target=am&features=wt,hp&loss=logistic&{FIXED}", "alpha"),
    "1M × 10": (f"data=simulated&rows=1000000&columns=10&{FIXED}", "alpha iterations"),
    "1M × 1": (f"data=simulated&rows=1000000&columns=1&{FIXED}", "alpha start"),
}


def opened(browser: Browser, url: str, selector: str = DRAWN) -> Page:
    page = browser.new_page(viewport=PROJECTOR, reduced_motion="reduce")
    page.set_default_timeout(120_000)
    page.goto(url)
    page.wait_for_selector(selector, state="attached")
    return page


def repaint(page: Page, action: Action, attempt: int, selector: str = ".js-plotly-plot") -> float:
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


def responses(browser: Browser, url: str, peer_url: str) -> Rows:
    """Median times. The page and its peer take turns, to share any noise."""
    page, peer = opened(browser, url), opened(browser, peer_url)
    times = [[repaint(each, ALPHA, attempt) for each in (page, peer)] for attempt in range(21)]
    ours, theirs = map(statistics.median, zip(*times, strict=True))
    yield "A typed α, to its paint (ms)", ours, theirs, theirs / ours
    peer.close()

    def remedy(attempt: int) -> float:
        repaint(page, typing("alpha", lambda attempt: 0.2), attempt)
        return repaint(page, clicking("button:has-text('Use α'):visible"), attempt)

    toggle = partial(repaint, page, clicking("[class*=st-key-scale] label"))
    for name, measure in (("A remedy (ms)", remedy), ("The scaling toggle (ms)", toggle)):
        yield name, statistics.median(map(measure, range(5))), "–", "–"
    page.close()


def new_functions(browser: Browser, url: str) -> Rows:
    page = opened(browser, f"{url}/?function=x^2&start=4")

    def typed(page: Page, attempt: int) -> None:
        page.get_by_label("Function J", exact=True).fill(NEW_FUNCTIONS[attempt])
        page.wait_for_timeout(100)
        page.keyboard.press("Enter")

    times = [repaint(page, typed, attempt) for attempt in range(len(NEW_FUNCTIONS))]
    yield "A newly typed function, median (ms)", statistics.median(times), "–", "–"
    yield "The same, the slowest of eight (ms)", max(times), "–", "–"
    page.close()


def frame_rates(url: str) -> Rows:
    """Playback is measured once, and each drag is the median of three."""
    for name, (link, keys) in DRAGS.items():
        with tab(f"{url}/?{link}") as evaluate:
            evaluate(READY, DRAWN)
            played = float(evaluate(PLAY))
            rates = {
                key: statistics.median(float(evaluate(DRAG, key)) for _ in range(3))
                for key in keys.split()
            }
        dragged = (rates.get(key, "–") for key in DRAGGED)
        yield name, *dragged, played


def first_visit(browser: Browser, url: str) -> float:
    with proxying(url) as proxy:
        page = browser.new_page(viewport={"width": 390, "height": 800}, is_mobile=True)
        page.goto(proxy.url)
        page.wait_for_selector(DRAWN, state="attached")
        page.wait_for_load_state("networkidle")
        page.close()
        return proxy.downloaded / 1e6


def start(browser: Browser, cache: str) -> float:
    began = time.perf_counter()
    with serving(NUMBA_CACHE_DIR=cache) as server:
        opened(browser, server.url).close()
        return time.perf_counter() - began


def main() -> None:
    with chromium() as browser, tempfile.TemporaryDirectory() as cache:
        alone = [
            ("From the command to the first chart, empty compile cache (s)", start(browser, cache)),
            ("The same, filled (s)", start(browser, cache)),
        ]
        with serving() as server, serving("benchmarks/rerun_app.py") as peer:
            server.wait_until_idle()
            alone.append(("A phone's first visit (MB)", first_visit(browser, server.url)))
            print_table(
                "On mtcars", ["", "gdcore", "`st.plotly_chart` and a rerun", "Ratio"],
                [*responses(browser, server.url, peer.url), *new_functions(browser, server.url),
                 *((*row, "–", "–") for row in alone)],
            )  # fmt: skip
    with serving() as server:
        server.wait_until_idle()
        header = ["Showing", *DRAGGED.values(), "Playback"]
        print_table("Pictures a second", header, frame_rates(server.url))


if __name__ == "__main__":
    main()
