"""Visitors come, upload and leave for 15 minutes, while the server's memory is watched."""

import asyncio
import random
import time

import psutil

from benchmarks.harness import Server, serving
from benchmarks.load import change_something, csv_of
from benchmarks.timing import print_table
from benchmarks.visitor import visiting

MINUTES = 15
SEATS = 20


async def seat(url: str, seed: int, end: float, files: list[bytes]) -> tuple[int, int]:
    """One visitor after another, each for about half a minute."""
    dice, visits, errors = random.Random(seed), 0, 0
    while time.monotonic() < end:
        link = dice.choice(["", "data=upload", f"data=simulated&rows=50000&data_seed={visits}"])
        async with visiting(url, link) as visitor:
            if link == "data=upload":
                await visitor.upload("data.csv", dice.choice(files))
            for _ in range(dice.randint(5, 25)):
                await asyncio.sleep(dice.uniform(1, 3))
                await change_something(visitor, dice)
        visits, errors = visits + 1, errors + visitor.errors
    return visits, errors


async def soak(server: Server) -> None:
    files, end = [csv_of(size) for size in (1, 3, 10)], time.monotonic() + 60 * MINUTES
    seats = asyncio.gather(*(seat(server.url, seed, end, files) for seed in range(SEATS)))
    megabytes = []
    for _ in range(MINUTES // 3 + 1):  # the last reading comes after everyone has gone
        await asyncio.sleep(180 if len(megabytes) < MINUTES // 3 else 240)
        megabytes.append(psutil.Process(server.pid).memory_info().rss / 1e6)
    visits, errors = map(sum, zip(*await seats, strict=True))
    print_table(
        f"Server memory over {visits} visits, {SEATS} at a time, with {errors} errors (MB)",
        [*(f"{minute} min" for minute in range(3, MINUTES + 1, 3)), "4 min later"],
        [megabytes],
    )


def main() -> None:
    with serving() as server:
        asyncio.run(soak(server))


if __name__ == "__main__":
    main()
