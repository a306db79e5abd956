"""Time `read_table` beside plain `pandas.read_csv`: python -m benchmarks.reading"""

import io
import subprocess
import sys
import tempfile
import timeit
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.csv

from gdcore.data.reading import read_table

ROWS = 1_000_000

# In a process of its own, so that the peak belongs to this one read.
MEMORY_PROBE = """
import sys, threading, time, psutil
from gdcore.data.reading import read_table
process = psutil.Process()
before = peak = process.memory_info().rss
reader = threading.Thread(target=read_table, args=[sys.argv[1]])
reader.start()
while reader.is_alive():
    peak = max(peak, process.memory_info().rss)
    time.sleep(0.002)
print(peak - before)
"""


def clean_text(rows: int, columns: int) -> bytes:
    random = np.random.default_rng(0)
    table = pa.table({f"x{i}": random.normal(50, 20, rows).round(4) for i in range(columns)})
    sink = pa.BufferOutputStream()
    pyarrow.csv.write_csv(table, sink)
    return sink.getvalue().to_pybytes()


def untidy_text(clean: bytes) -> bytes:
    """A title, semicolons, decimal commas, missing marks, a late stray word and a footnote."""
    lines = clean.translate(bytes.maketrans(b",.", b";,")).splitlines()
    for number in range(100, len(lines), 100):
        cells = lines[number].split(b";")
        cells[number // 100 % len(cells)] = b"?" if number < len(lines) - 200 else b"broken"
        lines[number] = b";".join(cells)
    return b"\r\n".join([b"Survey results", b"", *lines, b"", b"Source: a simulation"])


def seconds(read: Callable[[Any], object], source: Callable[[], object]) -> float:
    return min(timeit.repeat(lambda: read(source()), number=1, repeat=3))


def memory_ratio(path: Path) -> float:
    probe = subprocess.run(
        [sys.executable, "-c", MEMORY_PROBE, path], capture_output=True, check=True
    )
    return int(probe.stdout) / path.stat().st_size


def main() -> None:
    large = clean_text(ROWS, 11)
    cases = {
        "clean, 1M × 11": (large, large),
        "untidy, 1M × 11": (untidy_text(large), large),
        "clean, 1,000 × 2,000": (clean_text(1_000, 2_000),) * 2,
        "clean, 32 × 11": (clean_text(32, 11),) * 2,
    }
    print("| File | Source | read_table | read_csv, clean file | Ratio | Peak memory ÷ size |")
    print("|---|---|---|---|---|---|")
    with tempfile.TemporaryDirectory() as folder:
        path, plain_path = Path(folder, "table.csv"), Path(folder, "plain.csv")
        for name, (text, plain_text) in cases.items():
            path.write_bytes(text)
            plain_path.write_bytes(plain_text)
            memory = f"{memory_ratio(path):.1f}×" if plain_text is large else "–"
            # pandas reads a path on several threads, but an upload on one.
            for kind, source, plain_source, peak in [
                ("upload", partial(io.BytesIO, text), partial(io.BytesIO, plain_text), "–"),
                ("path", path.resolve, plain_path.resolve, memory),
            ]:
                ours, plain = seconds(read_table, source), seconds(pd.read_csv, plain_source)
                times = f"{ours * 1e3:,.1f} ms | {plain * 1e3:,.1f} ms | {ours / plain:.2f}×"
                print(f"| {name} | {kind} | {times} | {peak} |")


if __name__ == "__main__":
    main()
