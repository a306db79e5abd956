"""A run keeps its own data, whatever the caller edits afterwards."""

import tracemalloc

import numpy as np
import pandas as pd
import polars
import pyarrow as pa
import pytest

import gdcore
from gdcore.export import script_data

NAMES = ["x1", "x2", "y"]


def by_name(array):
    return dict(zip(NAMES, array.T, strict=True))


# Each gives `fit`'s table and target, made of the array in the usual way.
GIVEN = {
    "arrays": lambda a: (a[:, :2], a[:, 2]),
    "dict": lambda a: (by_name(a), "y"),
    "frame": lambda a: (pd.DataFrame(a, columns=NAMES), "y"),
    "series": lambda a: (a[:, :2], pd.Series(a[:, 2], name="y")),
    "polars": lambda a: (polars.DataFrame(by_name(a)), "y"),
    "arrow": lambda a: (pa.table(by_name(a)), "y"),
}


@pytest.fixture
def table():
    return gdcore.simulate(40, 2)


def fitted(data, target):
    return gdcore.fit(data, target, ["x1"], batch_size=4, alpha=0.01, iterations=3)


def assert_same_data(run, table):
    """Everything that reads the rows again agrees with a fit of the untouched table."""

    def readings(run):
        return [
            run.refit().theta,
            run.refit(degree=2).exact,
            run.refit(features=["x2"]).exact,
            run.refit(holdout=0.25).held_out_costs,
            run.refit(loss="huber").costs,
            run.plot().data[0].y,
            *script_data.blocks(run.model),
        ]

    wanted = fitted(table, "y")
    for ours, theirs in zip(readings(run), readings(wanted), strict=True):
        np.testing.assert_allclose(ours, theirs, rtol=1e-12)
    assert run.check(wanted.theta).matches


@pytest.mark.parametrize("kind", GIVEN)
def test_editing_the_array_that_a_table_was_made_of_leaves_a_run_alone(table, kind):
    array = np.array(table, order="F")
    run = fitted(*GIVEN[kind](array))
    array[:20] = 0
    assert_same_data(run, table)


def test_editing_the_frame_leaves_a_run_alone(table):
    frame = table.copy()
    run = fitted(frame, "y")
    frame.iloc[:5] = 0
    frame["x2"] *= 2
    frame.columns = ["y", "x1", "x2"]
    del frame["x1"]
    assert_same_data(run, table)


def test_editing_the_target_leaves_a_run_alone(table):
    y = table["y"].copy()
    run = fitted(table[["x1", "x2"]], y)
    y.iloc[:5] = 0
    assert_same_data(run, table)


def test_a_large_frame_is_not_copied_however_many_runs_hold_it():
    frame = gdcore.simulate(100_000, 10).copy()
    gdcore.fit(frame.head(20), "y", iterations=1)  # which loads the compiled loop
    tracemalloc.start()
    runs = [gdcore.fit(frame, "y", iterations=1) for _ in range(3)]
    held = tracemalloc.get_traced_memory()[0]
    tracemalloc.stop()
    assert held < frame.memory_usage().sum() / 10
    assert all(np.shares_memory(run.model.table["y"], frame["y"]) for run in runs)
