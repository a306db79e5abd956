"""Time `read_table` beside plain `pandas.read_csv`: python -m benchmarks.reading"""

import io
import subprocess
import sys
import tempfile
import warnings
from functools import partial
from pathlib import Path
from typing import Any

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
read_table(b"x,y\\n1,2\\n3,5")  # loads the libraries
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


def by_pandas(text: bytes, options: dict[str, Any]) -> pd.DataFrame:
    with warnings.catch_warnings(action="ignore"):  # about the column with the stray word
        return pd.read_csv(io.BytesIO(text), **options)


def main() -> None:
    large = clean_text(ROWS, 11)
    told = {"sep": ";", "decimal": ",", "skiprows": 2, "na_values": "?"}
    cases = {
        "clean, 1M × 11": (large, {}),
        "clean and mixed, 1M × 11": (mixed_text(ROWS), {}),
        "untidy, 1M × 11": (untidy_text(large), told),
        "clean, 1,000 × 2,000": (clean_text(1_000, 2_000), {}),
        "clean, 32 × 11": (clean_text(32, 11), {}),
    }
    times, peaks = [], []
    with tempfile.TemporaryDirectory() as folder:
        for name, (text, options) in cases.items():
            ours, plain = side_by_side(partial(read_table, text), partial(by_pandas, text, options))
            times.append([name, ours, plain, ours / plain])
            if "1M" in name:
                (path := Path(folder, "table.csv")).write_bytes(text)
                peaks.append([name, len(text) / 2**20, memory_ratio(path)])
    header = ["File", "read_table (ms)", "read_csv, told the format (ms)", "Ratio"]
    print_table("Reading an upload", header, times)
    print_table("Peak memory while reading", ["File", "Size (MB)", "Peak ÷ size"], peaks)


if __name__ == "__main__":
    main()
