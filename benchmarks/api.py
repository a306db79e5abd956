"""Each public function on small, wide and long data, and how `fit` grows with the rows."""

import tracemalloc
from collections.abc import Callable, Iterator, Sequence
from functools import partial

import numpy as np
import pandas as pd

import gdcore
from benchmarks.timing import print_table, side_by_side


def with_categories() -> pd.DataFrame:
    """20,000 rows of 30 features, four of them text with six levels each."""
    random = np.random.default_rng(1)
    numbers = gdcore.simulate(20_000, 20, correlation=0.3)
    more = {f"z{j}": random.gamma(2, 50, 20_000) for j in range(6)}
    kinds = {f"kind{j}": random.choice(list("abcdef"), 20_000) for j in range(4)}
    return numbers.assign(**more, **kinds).round(5)


def calls(frame: pd.DataFrame, target: str) -> dict[str, Callable[[], object]]:
    fit = partial(gdcore.fit, frame, target, frame.columns.drop(target))
    return {
        "`read_table`": partial(gdcore.read_table, frame.to_csv(index=False).encode()),
        "`fit`, all defaults": fit,
        "`fit`, then `history` and `print`": lambda: ((run := fit()).history, repr(run)),
        "`fit`, Adam, α and iterations open": partial(fit, rule="adam"),
        "`fit`, SGD, α and iterations open": partial(fit, batch_size=1),
    }


def growth() -> Iterator[Sequence[object]]:
    for rows in (10_000, 100_000, 1_000_000):
        frame = gdcore.simulate(rows, 10)
        row: list[object] = [f"{rows:,}", *side_by_side(partial(gdcore.simulate, rows, 10))]
        for batch_size in (None, 1):
            fit = partial(gdcore.fit, frame, "y", frame.columns[:-1], batch_size=batch_size)
            fit = partial(fit, alpha=0.001, iterations=5)
            row += side_by_side(fit)
            tracemalloc.start()
            fit()
            row.append(tracemalloc.get_traced_memory()[1] / 1e6)
            tracemalloc.stop()
        yield row


def main() -> None:
    columns = [
        calls(gdcore.load_dataset("mtcars"), "mpg"),
        calls(with_categories(), "y"),
        calls(gdcore.simulate(1_000_000, 10, correlation=0.3).round(5), "y"),
    ]
    loading = ["`load_dataset`", *side_by_side(partial(gdcore.load_dataset, "mtcars")), "–", "–"]
    print_table(
        "The Python API (ms)",
        ["Call", "mtcars", "20,000 × 30, with categories", "1M × 10"],
        [
            loading,
            *([name, *(side_by_side(each[name])[0] for each in columns)] for name in columns[0]),
        ],
    )
    print_table(
        "Growth with the rows: 10 features, 5 passes",
        ["Rows", "`simulate` (ms)", "Batch (ms)", "Peak (MB)", "SGD (ms)", "Peak (MB)"],
        growth(),
    )


if __name__ == "__main__":
    main()
