"""Small files as people type them lead to the right fit: at once, or by the answers offered."""

import json
from pathlib import Path

import numpy as np
import pytest

import gdcore
from gdcore.data.reading import Reading

FOLDER = Path(__file__).with_name("typed")
CASES = json.loads((FOLDER / "expected.json").read_text())


def fits(case, reading, answers):
    """The rows used and the coefficients, as read and after each run of answers."""
    table = gdcore.read_table(FOLDER / case["file"], language="en", **reading.keywords())
    try:
        features = [table.frame.columns[f] if isinstance(f, int) else f for f in case["features"]]
        run = gdcore.fit(table.frame, case["target"], features, loss=case.get("loss", "half-mse"))
        yield [run.rows_used, *run.exact]
    except gdcore.InputError:
        assert table.doubts
    for doubt in table.doubts if answers else ():
        for choice in doubt.choices.values():
            yield from fits(case, reading.but(**choice), answers - 1)


@pytest.mark.parametrize("case", CASES, ids=lambda case: case["file"])
def test_the_right_fit(case):
    right = [case["rows_used"], *case["coefficients"]]
    found = fits(case, Reading(**case.get("read_options", {})), 2 if case.get("may_ask") else 0)
    assert any(len(fit) == len(right) and np.allclose(fit, right, 1e-8, 0) for fit in found)
