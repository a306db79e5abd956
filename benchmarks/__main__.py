"""`python -m benchmarks [name ...]` prints the tables of docs/performance.md."""

import subprocess
import sys

NAMES = (
    "solver", "losses", "exercises", "api", "reading", "check", "notebook",
    "page", "controls", "load", "cluster", "memory", "soak",
)  # fmt: skip

for name in sys.argv[1:] or NAMES:  # each in its own process, so that none warms or slows another
    subprocess.run([sys.executable, "-m", f"benchmarks.{name}"], check=True)
