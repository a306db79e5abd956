"""Timing and reporting that the benchmarks share."""

import statistics
import time
from collections.abc import Callable, Iterable, Sequence


def side_by_side(*contenders: Callable[[], object], seconds: float = 1.0) -> list[float]:
    """The median milliseconds of each, warmed up and then called in turn, at least 3 times."""
    for contender in contenders:
        contender()
    times: list[list[float]] = [[] for _ in contenders]
    deadline = time.perf_counter() + seconds
    while len(times[0]) < 3 or time.perf_counter() < deadline:
        for contender, taken in zip(contenders, times, strict=True):
            start = time.perf_counter()
            contender()
            taken.append(1000 * (time.perf_counter() - start))
    return [statistics.median(taken) for taken in times]


def print_table(title: str, header: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    def cell(value: object) -> str:
        if isinstance(value, float):
            return f"{value:,.0f}" if value >= 100 else f"{value:.3g}"
        return str(value)

    print(f"\n### {title}\n\n| {' | '.join(header)} |\n|{'---|' * len(header)}")
    for row in rows:
        print(f"| {' | '.join(map(cell, row))} |", flush=True)
