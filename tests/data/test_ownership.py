"""A run keeps its own data, whatever the caller edits afterwards."""

import tracemalloc

import numpy as np
import pandas as pd
import polars
import pyarrow as pa
import pytest

import gdcore
from gdcore.data import ownership
from gdcore.export import script_data

NAMES = ["x1", "x2", "y"]


def by_name(array):
    return dict(zip(NAMES, array.T, strict=True))


# Each gives `fit`'s table and target, which view the array wherever they can.
GIVEN = {
    "arrays": lambda a: (a[:, :2], a[:, 2]),
    "dict": lambda a: (by_name(a), "y"),
    "frame": lambda a: (pd.DataFrame(a, columns=NAMES, copy=False), "y"),
    "frame of columns": lambda a: (pd.DataFrame(by_name(a), copy=False), "y"),
    "frame of a buffer": lambda a: (
        pd.DataFrame(np.asarray(memoryview(a)), columns=NAMES, copy=False), "y"
    ),
    "series": lambda a: (a[:, :2].copy(), pd.Series(a[:, 2], name="y", copy=False)),
    "polars": lambda a: (polars.DataFrame(by_name(a)), "y"),
    "arrow": lambda a: (pa.table(by_name(a)), "y"),
    "frame of arrow": lambda a: (pa.table(by_name(a)).to_pandas(types_mapper=pd.ArrowDtype), "y"),
}  # fmt: skip


@pytest.fixture(params=["small", "large"])
def table(request, monkeypatch):
    if request.param == "large":
        monkeypatch.setattr(ownership, "ALWAYS_COPIED", 0)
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
def test_editing_an_array_that_the_table_views_leaves_a_run_alone(table, kind):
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


def test_the_rows_keep_their_names(table):
    names = np.arange(100, 140)
    run = gdcore.fit(pd.DataFrame(table.to_numpy(), names, NAMES), "y", holdout=0.25)
    names[:] = 0
    assert run.held_out.min() >= 100


def test_a_large_frame_is_not_copied_however_many_runs_hold_it():
    frame = gdcore.simulate(100_000, 10).copy()
    gdcore.fit(frame.head(20), "y", iterations=1)  # which loads the compiled loop
    tracemalloc.start()
    runs = [gdcore.fit(frame, "y", iterations=1) for _ in range(3)]
    held = tracemalloc.get_traced_memory()[0]
    tracemalloc.stop()
    assert held < frame.memory_usage().sum() / 10
    assert all(np.shares_memory(run.model.table["y"], frame["y"]) for run in runs)
