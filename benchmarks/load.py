"""A class of 100 on one server, alone and beside two heavy users."""

import asyncio
import random
import time
from collections.abc import Sequence

import numpy as np
import psutil

import gdcore
from benchmarks.harness import Server, serving
from benchmarks.timing import print_table
from benchmarks.visitor import Visitor, visiting
from gdcore.data.model import Model
from gdcore.solver.settings import Settings
from gdcore.solver.work import most_iterations

VISITORS = 100
SECONDS = 40


async def change_something(visitor: Visitor, dice: random.Random) -> float:
    key, value = dice.choice(
        [
            ("alpha", {"double_value": float(f"{10 ** dice.uniform(-3, -0.5):.3g}")}),
            ("alpha", {"double_value": float(f"{10 ** dice.uniform(-2, -1):.3g}")}),
            ("iterations", {"double_value": dice.choice([50, 200, 1000, 5000, 20_000])}),
            ("scale", {"bool_value": "scale=true" not in visitor.link}),
        ]
    )
    return await visitor.change(key, **value)


async def student(url: str, seed: int, start: float, times: list[float]) -> int:
    dice = random.Random(seed)
    await asyncio.sleep(dice.uniform(0, 3))
    async with visiting(url) as visitor:
        while time.monotonic() < start + SECONDS:
            await asyncio.sleep(dice.uniform(1, 3))
            taken = await change_something(visitor, dice)
            if time.monotonic() > start:
                times.append(taken)
        return visitor.errors


async def uploader(url: str, start: float, content: bytes) -> int:
    async with visiting(url, "data=upload") as visitor:
        await asyncio.sleep(start + 5 - time.monotonic())
        await visitor.upload("large.csv", content)
        await visitor.change("alpha", double_value=0.05)
        return visitor.errors


async def longest_run(url: str, start: float) -> int:
    bowl = Model(gdcore.simulate(1_000_000), "y", ["x1"]).bowl(True)
    epochs = most_iterations(bowl, Settings(batch_size=1))
    link = "data=simulated&rows=1000000&batch_size=1&alpha=0.001&iterations=1"
    async with visiting(url, link) as visitor:
        await asyncio.sleep(start - time.monotonic())
        await visitor.change("iterations", double_value=epochs)
        return visitor.errors


def csv_of(megabytes: float) -> bytes:
    header, _, rows = gdcore.simulate(10_000, 10).round(5).to_csv(index=False).partition("\n")
    return f"{header}\n".encode() + rows.encode() * round(megabytes * 1e6 / len(rows))


async def lecture(server: Server, heavy: bool) -> Sequence[object]:
    content = csv_of(100) if heavy else b""
    async with visiting(server.url, "rule=adam"):  # the last rule to be compiled
        pass
    start, times = time.monotonic() + 6, []
    people = [student(server.url, seed, start, times) for seed in range(VISITORS)]
    people += (
        [uploader(server.url, start, content), longest_run(server.url, start)] if heavy else []
    )
    process = psutil.Process(server.pid)
    process.cpu_percent()
    errors = sum(await asyncio.gather(*people))
    name = "with a 100 MB upload and the longest SGD" if heavy else "alone"
    quantiles = np.percentile(times, [50, 95, 100]).tolist()
    return name, len(times), *quantiles, errors, f"{process.cpu_percent():.0f}%"


def main() -> None:
    with serving() as server:
        print_table(
            f"{VISITORS} visitors, each changing a control every 1–3 s (ms to the finished rerun)",
            [
                "The class",
                "Changes",
                "Median",
                "95th percentile",
                "Slowest",
                "Errors",
                "Server CPU",
            ],
            (asyncio.run(lecture(server, heavy)) for heavy in (False, True)),
        )


if __name__ == "__main__":
    main()
