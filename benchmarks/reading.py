"""Time `read_table` beside plain `pandas.read_csv`: python -m benchmarks.reading"""

import io
import subprocess
import sys
import tempfile
from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.csv

from benchmarks.timing import print_table, side_by_side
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
    return bytes(sink.getvalue())


def mixed_text(rows: int) -> bytes:
    """Five columns of decimals, four of whole numbers and two of categories."""
    random = np.random.default_rng(0)
    columns = {f"x{i}": random.normal(50, 20, rows).round(2) for i in range(5)}
    columns |= {f"n{i}": random.poisson(5 * 10**i, rows) for i in range(4)}
    columns["city"] = random.choice(["Zürich", "Bern", "Basel", "Lugano"], rows)
    columns["sex"] = random.choice(["female", "male"], rows)
    return pd.DataFrame(columns).to_csv(index=False).encode()


def untidy_text(clean: bytes) -> bytes:
    """A title, semicolons, decimal commas, missing marks, a late stray word and a footnote."""
    lines = clean.translate(bytes.maketrans(b",.", b";,")).splitlines()
    for number in range(100, len(lines), 100):
        cells = lines[number].split(b";")
        cells[number // 100 % len(cells)] = b"?" if number < len(lines) - 200 else b"broken"
        lines[number] = b";".join(cells)
    return b"\r\n".join([b"Survey results", b"", *lines, b"", b"Source: a simulation"])


def memory_ratio(path: Path) -> float:
    probe = subprocess.run(
        [sys.executable, "-c", MEMORY_PROBE, path], capture_output=True, check=True
    )
    return int(probe.stdout) / path.stat().st_size


def compare(path: Path, plain_path: Path) -> list[list[object]]:
    """The two times and their ratio. pandas reads a path on all cores, but an upload on one."""
    text, plain_text = path.read_bytes(), plain_path.read_bytes()
    times = {
        "upload": side_by_side(
            lambda: read_table(io.BytesIO(text)), lambda: pd.read_csv(io.BytesIO(plain_text))
        ),
        "path": side_by_side(partial(read_table, path), partial(pd.read_csv, plain_path)),
    }
    return [[source, ours, plain, ours / plain] for source, (ours, plain) in times.items()]


def main() -> None:
    large = clean_text(ROWS, 11)
    cases = {
        "clean, 1M × 11": (large, large),
        "clean and mixed, 1M × 11": (mixed_text(ROWS),) * 2,
        "untidy, 1M × 11": (untidy_text(large), large),
        "clean, 1,000 × 2,000": (clean_text(1_000, 2_000),) * 2,
        "clean, 32 × 11": (clean_text(32, 11),) * 2,
    }
    times, peaks = [], []
    with tempfile.TemporaryDirectory() as folder:
        path, plain_path = Path(folder, "table.csv"), Path(folder, "plain.csv")
        for name, (text, plain_text) in cases.items():
            path.write_bytes(text)
            plain_path.write_bytes(plain_text)
            times += [[name, *row] for row in compare(path, plain_path)]
            if "1M" in name:
                peaks.append([name, len(text) / 2**20, memory_ratio(path)])
    header = ["File", "Source", "read_table (ms)", "read_csv, clean file (ms)", "Ratio"]
    print_table("Reading a file", header, times)
    print_table("Peak memory while reading", ["File", "Size (MB)", "Peak ÷ size"], peaks)


if __name__ == "__main__":
    main()
