"""Visitors come, upload and leave, while the server's memory is watched.

`python -m benchmarks.soak 15` goes on for 15 minutes instead of one.
"""

import asyncio
import random
import sys
import time

import psutil

from benchmarks.harness import Server, serving
from benchmarks.load import change_something, csv_of
from benchmarks.timing import print_table
from benchmarks.visitor import visiting

SEATS = 20
READINGS = 5
AFTERWARDS = 25  # seconds, in which the last sessions expire and are tidied away


async def seat(url: str, seed: int, end: float, files: list[bytes]) -> tuple[int, int]:
    """One visitor after another, each for a few seconds."""
    dice, visits, errors = random.Random(seed), 0, 0
    while time.monotonic() < end:
        link = dice.choice(["", "data=upload", f"data=simulated&rows=50000&data_seed={visits}"])
        async with visiting(url, link) as visitor:
            if link == "data=upload":
                await visitor.upload("data.csv", dice.choice(files))
            for _ in range(dice.randint(5, 25)):
                await asyncio.sleep(dice.uniform(0.1, 0.5))
                await change_something(visitor, dice)
        visits, errors = visits + 1, errors + visitor.errors
    return visits, errors


async def soak(server: Server, seconds: float) -> None:
    files, end = [csv_of(size) for size in (1, 3, 10)], time.monotonic() + seconds
    process = psutil.Process(server.pid)
    megabytes = {"At first": process.memory_info().rss / 1e6}
    seats = asyncio.gather(*(seat(server.url, seed, end, files) for seed in range(SEATS)))
    for reading in range(1, READINGS + 1):
        await asyncio.sleep(seconds / READINGS)
        megabytes[f"{reading * seconds / READINGS:g} s"] = process.memory_info().rss / 1e6
    visits, errors = map(sum, zip(*await seats, strict=True))
    await asyncio.sleep(AFTERWARDS)
    megabytes["All gone"] = process.memory_info().rss / 1e6
    print_table(
        f"Server memory over {visits} visits, {SEATS} at a time, with {errors} errors (MB)",
        list(megabytes),
        [list(megabytes.values())],
    )


def main() -> None:
    minutes = float(sys.argv[1]) if sys.argv[1:] else 1
    with serving("app.py", "--server.disconnectedSessionTTL=2") as server:
        server.wait_until_idle()
        asyncio.run(soak(server, 60 * minutes))


if __name__ == "__main__":
    main()
