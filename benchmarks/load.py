"""A lecture hall on one server, and the server's time for each control."""

import asyncio
import random
import time
from collections.abc import Awaitable, Callable, Iterator, Sequence
from itertools import pairwise

import numpy as np
import psutil

import gdcore
from benchmarks.harness import Server, serving
from benchmarks.timing import print_table
from benchmarks.visitor import Visitor, visiting
from gdcore.charts.sliders import AROUND_THE_LIMIT

VISITORS = 300
DRAGGERS = 30
RELAYED = 100  # visitors on a host that passes only Streamlit's WebSocket
ARRIVING, SECONDS = 7, 10

OPENING_LIMIT = 0.1639

Spelling = Callable[[float], str]
Guest = Callable[[str, float], Awaitable[int]]  # takes the address and the start; counts errors


async def change_something(visitor: Visitor, dice: random.Random) -> float:
    changes = [
        {"alpha": f"{10 ** dice.uniform(-3, -0.5):.3g}"},
        {"alpha": f"{10 ** dice.uniform(-2, -1):.3g}"},
        {"iterations": dice.choice([50, 200, 1000, 5000, 20_000]) + dice.randrange(10)},
        {"start": f"{dice.uniform(-5, 45):.1f},{dice.uniform(-10, 10):.1f}"},
    ]
    return await visitor.set(**dice.choice(changes))


def four_digits(alpha: float) -> str:
    return f"{alpha:.4g}"


def as_the_slider_sends(alpha: float) -> str:
    """Rounds as `textAt` does, in charts/web/controls.js, on the opening run's slider."""
    spans = pairwise((place, share * OPENING_LIMIT) for place, share in AROUND_THE_LIMIT)
    (begins, low), (ends, high) = next(span for span in spans if alpha < span[1][1])
    nudge = 0.4 * alpha * np.log(high / low) / (ends - begins)
    return f"{round(alpha, -int(np.floor(np.log10(nudge)))):.10g}"


async def student(
    url: str, seed: int, start: float, times: list[float], drags: Spelling | None, relayed: bool
) -> int:
    dice = random.Random(seed)
    await asyncio.sleep(dice.uniform(0, ARRIVING - 3))
    async with visiting(url, relayed=relayed) as visitor:
        await asyncio.sleep(max(0, start - 1 - time.monotonic()) + dice.uniform(0, 2))
        while time.monotonic() < start + SECONDS:
            if drags:  # at most as often as a screen is redrawn
                alpha = drags(0.09 + 0.08 * np.sin(time.monotonic() + seed))
                taken = await visitor.set(dragging=True, alpha=alpha)
            else:
                taken = await change_something(visitor, dice)
            if time.monotonic() > start:
                times.append(taken)
            await asyncio.sleep(1 / 60 - taken / 1000 if drags else dice.uniform(1, 3))
        return visitor.errors


def uploader(content: bytes) -> Guest:
    async def upload(url: str, start: float) -> int:
        async with visiting(url, "data=upload") as visitor:
            await asyncio.sleep(start + 2 - time.monotonic())
            await visitor.upload("large.csv", content)
            await visitor.set(alpha=0.05)
            return visitor.errors

    return upload


async def long_run(url: str, start: float) -> int:
    link = "data=simulated&rows=1000000&batch_size=1&alpha=0.001&iterations=1"
    async with visiting(url, link) as visitor:
        await asyncio.sleep(start - time.monotonic())
        await visitor.set(iterations=300)
        return visitor.errors


async def wide_model(url: str, start: float) -> int:
    link = "data=simulated&rows=500000&columns=18&alpha=0.01&iterations=100"
    async with visiting(url, link) as visitor:
        await asyncio.sleep(start + 1 - time.monotonic())
        await visitor.set(degree=2)  # 189 terms
        return visitor.errors


def csv_of(megabytes: float) -> bytes:
    header, _, rows = gdcore.simulate(10_000, 10).round(5).to_csv(index=False).partition("\n")
    return f"{header}\n".encode() + rows.encode() * round(megabytes * 1e6 / len(rows))


async def lecture(
    server: Server,
    draggers: int = 0,
    guests: Sequence[Guest] = (),
    visitors: int = VISITORS,
    relayed: bool = False,
    spelt: Spelling = four_digits,
) -> list[object]:
    start, times, drags = time.monotonic() + ARRIVING, [], []
    people = asyncio.gather(
        *(
            student(server.url, seed, start, times, None, relayed)
            for seed in range(draggers, visitors)
        ),
        *(student(server.url, seed, start, drags, spelt, False) for seed in range(draggers)),
        *(guest(server.url, start) for guest in guests),
    )
    await asyncio.sleep(ARRIVING)
    process = psutil.Process(server.pid)
    process.cpu_percent()
    await asyncio.sleep(SECONDS)
    load, errors = f"{process.cpu_percent():.0f}%", sum(await people)
    rate = len(drags) / SECONDS / draggers if draggers else "–"
    return [len(times), *np.percentile(times, [50, 95, 100]).tolist(), rate, errors, load]


async def cpu_for_controls(server: Server, relayed: bool = False) -> list[float]:
    """The server's milliseconds for a control, with the picture that follows."""
    targets = ["hp\u2003\u2002gross horsepower", "cyl\u2003\u2002cylinders"]
    controls: list[Callable[[Visitor, int], Awaitable[object]]] = [
        lambda visitor, go: visitor.set(alpha=0.02 + go / 1000),
        lambda visitor, go: visitor.change("scale", bool_value=go % 2 == 0),
        lambda visitor, go: visitor.change("target", string_value=targets[go % 2]),
    ]
    process, taken, goes = psutil.Process(server.pid), [], 60
    for control in controls:
        async with visiting(server.url, relayed=relayed) as visitor:
            before = sum(process.cpu_times()[:2])
            for go in range(goes):
                await control(visitor, go)
                await asyncio.sleep(0.02)
            taken.append(1000 * (sum(process.cpu_times()[:2]) - before) / goes)
    return taken


def lectures(server: Server) -> Iterator[Sequence[object]]:
    yield "alone", *asyncio.run(lecture(server))
    yield "only 200 of them", *asyncio.run(lecture(server, visitors=200))
    yield f"{DRAGGERS} of them dragging", *asyncio.run(lecture(server, DRAGGERS))
    sliding = lecture(server, DRAGGERS, spelt=as_the_slider_sends)
    yield "the same, on the slider's own values", *asyncio.run(sliding)
    sliding = lecture(server, DRAGGERS, visitors=100, spelt=as_the_slider_sends)
    yield "the same, among only 100", *asyncio.run(sliding)
    yield "beside a 100 MB upload", *asyncio.run(lecture(server, guests=[uploader(csv_of(100))]))
    yield "beside a long run", *asyncio.run(lecture(server, guests=[long_run]))
    yield "beside a wide model", *asyncio.run(lecture(server, guests=[wide_model]))
    relayed = lecture(server, visitors=RELAYED, relayed=True)
    yield f"only {RELAYED}, over the single WebSocket", *asyncio.run(relayed)


def main() -> None:
    with serving() as server:
        server.wait_until_idle()
        print_table(
            "Server CPU for one change on mtcars (ms)",
            ["WebSockets", "α", "Scaling", "Target"],
            ([count, *asyncio.run(cpu_for_controls(server, count == 1))] for count in (2, 1)),
        )
        print_table(
            f"{VISITORS} visitors, each changing α, the iterations or the start every 1–3 s "
            "(ms to the picture)",
            [
                "The class", "Changes", "Median", "95th percentile", "Slowest",
                "Pictures a second for each who drags", "Errors", "Server CPU",
            ],
            lectures(server),
        )  # fmt: skip


if __name__ == "__main__":
    main()
