"""`plot`, `play`, the saved player and a picture from it, on small and large data."""

import re
import tempfile
import time
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from pathlib import Path

from playwright.sync_api import Page

import gdcore
from benchmarks.harness import DRAWN, PROJECTOR, chromium
from benchmarks.timing import print_table, side_by_side
from gdcore.export.standalone import standalone_html


def runs() -> Iterator[tuple[str, Callable[[], gdcore.Run]]]:
    cars, long = gdcore.load_dataset("mtcars"), gdcore.simulate(1_000_000, 10)
    classes = long.head(20_000).assign(y=lambda frame: frame.y > frame.y.median())
    fit = partial(gdcore.fit, alpha=0.1, iterations=1000)
    yield "mtcars", partial(fit, cars, "mpg", ["wt"])
    yield "2,000 rows, 189 terms", partial(fit, gdcore.simulate(2000, 18), "y", degree=2)
    yield "20,000 × 10, logistic", partial(fit, classes, "y", loss="logistic", iterations=200)
    yield "1,000,000 × 10", partial(fit, long, "y")
    yield "The same, SGD", partial(fit, long, "y", batch_size=1, alpha=0.001, iterations=5)


def download(page: Page, button: str) -> tuple[float, float]:
    """Milliseconds from the click to the file, and its kilobytes."""
    start = time.perf_counter()
    with page.expect_download(timeout=120_000) as started:
        page.get_by_role("button", name=button).click()
    size = started.value.path().stat().st_size
    return 1000 * (time.perf_counter() - start), size / 1000


def rows(page: Page, file: Path) -> Iterator[Sequence[object]]:
    for name, fit in runs():
        run = fit()
        plot, play = side_by_side(run.plot, lambda run=run: run.play()._repr_html_(), seconds=0.3)
        start = time.perf_counter()  # once only, since a second time would find its trials made
        text = standalone_html([run], name, (0, 1), False)
        saving = 1000 * (time.perf_counter() - start)
        held = re.search(r"from (\d+) runs", text)
        size = file.write_bytes(text.encode()) / 1000
        page.goto(file.as_uri())
        page.wait_for_selector(DRAWN, state="attached")
        picture = download(page, "Fit (PNG)")
        played = len(run.play()._repr_html_().encode()) / 1000
        yield name, plot, play, played, saving, size, held[1] if held else 1, *picture


if __name__ == "__main__":
    header = ["Data", "`plot`", "`play`", "KB", "Player (HTML)", "KB", "Runs in it"]
    with chromium() as browser, tempfile.TemporaryDirectory() as folder:
        page = browser.new_page(viewport=PROJECTOR, reduced_motion="reduce")
        print_table(
            "Notebooks and the saved player (ms, and the size of the result)",
            [*header, "Picture", "KB"],
            rows(page, Path(folder) / "run.html"),
        )
