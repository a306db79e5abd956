"""Runs every line of code that Check shows as right."""

import numpy as np
import pandas as pd
import pytest

import gdcore
from gdcore.check.catalogue import possible
from gdcore.check.program import Program
from gdcore.solver.losses import LOSSES
from tests.check.student import SCALINGS, data

METHODS = [
    {},
    {"ridge": 3},
    {"ridge": 3, "intercept": False, "scale": False},
    {"ridge": 3, "batch_size": 10, "shuffle": False, "scale": "min-max"},
    {"rule": "adam", "scale": "range"},
]


def shown(run):
    """Each line, from the catalogue and from the findings that have their own."""
    findings = [
        run.check(gradient=lambda x, y, theta: np.cos(theta)),
        run.check(cost=lambda x, y, theta: np.cos(theta).sum()),
        run.check(cost=lambda x, y, theta: (x @ theta - y[:, None]).sum()),
    ]
    lines = {each.line for each in possible(Program.asked_for(run), run)}
    return (lines | {part.code for each in findings for part in each.parts}) - {""}


def executed(code, **names):
    names = {"np": np, "pd": pd, "lam": 3, "delta": 1.0, "alpha": 0.0123456789} | names
    exec(code + " pass" * code.endswith(":"), names)
    return names


@pytest.mark.parametrize("method", METHODS, ids=str)
@pytest.mark.parametrize("loss", LOSSES)
def test_each_line_does_what_the_run_does(loss, method, tmp_path):
    raw, y = data(0, logistic=LOSSES[loss].classifies)
    start = np.array([0.3, -0.2, 0.5][not method.get("intercept", True) :])
    run = gdcore.fit(raw, y, loss=loss, alpha=0.0123456789, iterations=7, start=start, **method)
    shift, unit = SCALINGS[run.settings.scale](raw)
    scaled = (raw - shift) / unit
    x = np.column_stack([np.ones(30), scaled])[:, -len(start) :]
    batch = {"X": x[: method.get("batch_size")], "y": y[: method.get("batch_size")], "theta": start}
    plain = run.refit(rule="plain")
    np.savetxt(path := tmp_path / "rows.csv", raw, delimiter=",")
    adam = {"v": 0.1 * start, "s": 0.001 * start**2, "t": 1, "beta1": 0.9, "beta2": 0.999}

    # How a line begins, what it is given, and what it must make.
    meanings = [
        ("gradient = np.zeros", batch, "gradient", 0 * start),
        ("gradient =", batch, "gradient", (start - plain.thetas[1]) / run.alpha),
        ("cost =", {"X": x, "y": y, "theta": start}, "cost", run.costs[0]),
        ("X = (X", {"X": raw}, "X", scaled),
        ("X = np.column", {"X": scaled}, "X", x),
        ("alpha =", {"alpha": 1}, "alpha", run.alpha),
        ("for i", {}, "i", run.iterations - 1),
        ("theta = np.roll", {"theta": np.roll(start, -1)}, "theta", start),
        ("y = 1 - y", {"y": 1 - y}, "y", y),
        ("y, theta =", {"y": y[:, None], "theta": start[:, None]}, "y", y),
        ("data = pd", {"path": path}, "data", raw),
        ("v_hat", adam, "s_hat", start**2),
    ]
    lines = shown(run)
    assert len(lines) >= 7
    for line in lines:
        given, name, wanted = next(rest for opening, *rest in meanings if line.startswith(opening))
        made = executed(line, **given)
        assert np.asarray(made[name]) == pytest.approx(wanted), line
        if "theta - alpha" in line:
            assert made["theta"] == pytest.approx(run.thetas[1]), line


def test_the_line_for_missing_values_keeps_the_rows_that_the_run_does():
    table = pd.DataFrame({"x": [1, 2, np.nan, 4], "unused": np.nan, "y": [2, 3, 4, 7]})
    run = gdcore.fit(table, "y", ["x"])
    (line,) = (part.code for part in run.check("nan").parts if "dropna" in part.code)
    assert len(executed(line, data=table)["data"]) == run.rows_used == 3
