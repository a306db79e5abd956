"""Programs that follow the manual of 1619d70. Its own code made released-runs.json."""

import numpy as np
import pytest

import gdcore
from tests.support import answers, cars


@pytest.mark.parametrize("spec", answers("released-runs.json"), ids=lambda s: str(s["keywords"]))
def test_a_run_has_the_numbers_that_it_had(spec):
    run = cars(spec["features"], **spec["keywords"])
    assert (run.settings.alpha, run.settings.iterations) == (spec["alpha"], spec["iterations"])
    assert (run.status, len(run.history)) == (spec["status"], spec["records"])
    assert run.verdict.iterations_needed == spec["iterations_needed"]
    for name in ("theta", "cost", "alpha_limit"):
        np.testing.assert_allclose(getattr(run, name), spec[name], rtol=1e-9)


def test_the_old_way_to_apply_a_remedy_works():
    data = gdcore.load_dataset("mtcars")
    slow = gdcore.fit(data, "mpg", ["wt"], scale=False, alpha=0.1, iterations=100)
    remedy = slow.verdict.remedies[0]
    mended = gdcore.fit(data, "mpg", ["wt"], **slow.settings.changed() | remedy.changes)
    assert (remedy.label, mended.status) == ("Scale the features", "converged")


def test_every_keyword_and_attribute_of_the_reader_works():
    table = gdcore.read_table(
        b"title\nday;x\n01/02/2024;1,5\n03/02/2024;-200\n05/02/2024;2\n",
        sheet=None, separator=";", decimal=",", header=2, encoding="cp1252", missing=["-200"],
        day_first=True, keep_totals=True,
    )  # fmt: skip
    assert table.frame["day"].dt.day.tolist() == [1, 3, 5]
    np.testing.assert_array_equal(table.frame["x"], [1.5, np.nan, 2])
    assert (table.lines.tolist(), table.doubts, table.reading.separator) == ([3, 4, 5], [], ";")
    assert table.notes
