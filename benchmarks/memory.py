"""The server's peak memory in the two cases that ask most of it."""

import asyncio
import threading
import time
from collections.abc import Awaitable, Callable, Sequence

import numpy as np
import psutil

import gdcore
from benchmarks.harness import serving
from benchmarks.load import csv_of
from benchmarks.timing import print_table
from benchmarks.visitor import visiting

STUDENTS = 20
TEN = ",".join(f"x{j}" for j in range(1, 11))


async def many_levels(url: str) -> list[str]:
    """Six models race, each with the column's 189 indicators."""
    frame = gdcore.simulate(500_000, 3).round(2)
    frame["town"] = [f"t{code}" for code in np.random.default_rng(0).integers(190, size=len(frame))]
    others = ["x1", "x2", "x3", "x1,x2", "x2,x3"]
    pins = "&".join(f"pin{j}.features=town,{more}" for j, more in enumerate(others, 1))
    link = f"data=upload&target=y&features=town&alpha=0.1&iterations=100&{pins}"
    async with visiting(url, link) as visitor:
        await visitor.upload("towns.csv", frame.to_csv(index=False).encode())
        await visitor.change("scale", bool_value=False)
        await visitor.set(batch_size=1, iterations=1, alpha=0.001)
        return ["drawn" if visitor.drawn else "told why not"]


async def own_millions(url: str) -> list[str]:
    """Each visitor has a file, runs stochastic descent on it, and opens the Learning rate tab."""
    content, outcomes, everyone = csv_of(92), [], asyncio.Barrier(STUDENTS)
    link = f"data=upload&target=y&features={TEN}&batch_size=1&alpha=0.001&iterations=1"

    async def student(seat: int) -> None:
        await asyncio.sleep(seat / 2)
        async with visiting(url, f"{link}&tab=learning-rate") as visitor:
            await visitor.upload(f"{seat}.csv", content)
            told = any("memory" in alert for alert in visitor.alerts)
            await visitor.set(alpha=0.002)
            outcomes.append("told why not" if told else "drawn" if visitor.drawn else "failed")
            await everyone.wait()

    await asyncio.gather(*map(student, range(STUDENTS)))
    return outcomes


def watched(name: str, case: Callable[[str], Awaitable[list[str]]]) -> Sequence[object]:
    with serving() as server:
        process, done, sizes = psutil.Process(server.pid), threading.Event(), []

        def watch() -> None:
            while not done.wait(0.01):
                sizes.append(process.memory_info().rss / 1e6)

        threading.Thread(target=watch, daemon=True).start()
        start, outcomes = time.perf_counter(), asyncio.run(case(server.url))
        done.set()
    counts = ", ".join(f"{outcomes.count(each)} {each}" for each in sorted(set(outcomes)))
    return name, max(sizes), counts, time.perf_counter() - start


def main() -> None:
    cases = {
        "A 13 MB file with a 190-level column, in six models": many_levels,
        f"{STUDENTS} files of 1M × 10, stochastic, with the Learning rate tab": own_millions,
    }
    print_table(
        "The server's memory", ["Case", "Peak (MB)", "Visitors", "Seconds"],
        (watched(*case) for case in cases.items()),
    )  # fmt: skip


if __name__ == "__main__":
    main()
