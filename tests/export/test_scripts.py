import subprocess
import sys
import tracemalloc

import numpy as np
import pandas as pd
import pytest
from hypothesis import assume, given, settings
from hypothesis import strategies as st

import gdcore
from gdcore.export import function_script, script_data, scripts
from gdcore.export.languages import LANGUAGES, NUMPY
from gdcore.solver.formula import tokens
from gdcore.solver.stopping import STOPS
from tests.export.choices import choices, mixed_table
from tests.support import AWKWARD, CARS, awkward_table, cars, fit_all, program

each_language = pytest.mark.parametrize("language", LANGUAGES, ids=lambda each: each.name)


def check_script(run, language, folder):
    command = [sys.executable] if language is NUMPY else [program("Rscript")]
    held = []
    if isinstance(run, gdcore.FunctionRun):
        (folder / "script").write_text(function_script.script(run, language))
    else:
        (folder / "script").write_text(scripts.script(run, language, "data"))
        if script_data.form(run.model) != "inline":
            (folder / "data").write_bytes(script_data.data_file(run.model))
        held = [] if run.held_out_costs is None else [run.held_out_costs[-1]]
    lines = subprocess.check_output([*command, "script"], cwd=folder).splitlines()
    steps = [run.steps[-1]] if run.settings.stop else []
    last = steps if run.iterations else run.gradient
    printed = [float(line.split()[0]) for line in lines]
    np.testing.assert_allclose(printed, [*run.theta, run.cost, *held, *last], rtol=1e-8, atol=1e-12)


RUNS = {
    "raw, from a start": lambda: cars(scale=False, alpha=0.1, iterations=300, start=[1, -2]),
    "diverging": lambda: cars(scale=False, alpha=0.17, iterations=40),
    "overflowing": lambda: cars(scale=False, alpha=10, iterations=400),
    "awkward": lambda: gdcore.fit(awkward_table(), AWKWARD[-1], AWKWARD[:-1], iterations=9),
    "in a CSV file": lambda: gdcore.fit(awkward_table(2000), AWKWARD[0], iterations=9),
    "in a binary file": lambda: gdcore.fit(
        mixed_table(130_000), "y", ["a", "b", "site"], holdout=0.1, iterations=3
    ),
    "its own ones": lambda: gdcore.fit(CARS.assign(one=1), "mpg", ["wt", "one"], intercept=False),
    "no features, in a file": lambda: gdcore.fit(mixed_table(6000), "y", [], iterations=3),
    "a rule that is never met": lambda: cars(stop="gradient", iterations=3),
    "a rule, overflowing": lambda: cars(scale=False, alpha=10, iterations=400, stop="improvement"),
    "a function": lambda: gdcore.minimize("-x^2 + x^4 - 2^-x", start=0, alpha=0.1, iterations=9),
    "a function in Greek, with a rule": lambda: gdcore.minimize(
        "(θ - 1)^2 + |β_1|^3 + asin(θ/9)", start=[2, -1], rule="momentum", stop="improvement"
    ),
    "every named function": lambda: gdcore.minimize(
        "c t + " + "+".join(f"{name}(c/pi)" for name in sorted({*tokens.FUNCTIONS.values()})),
        rule="adam",
        schedule="exponential",
        alpha=0.01,
        iterations=20,
    ),
    "a function, with no steps": lambda: gdcore.minimize("e^(xy)", iterations=0),
    "a given decay": lambda: cars(schedule="inverse-time", decay=0.1, rule="adam", iterations=9),
}


@pytest.mark.parametrize("name", RUNS)
@each_language
def test_a_script_reproduces_the_run(name, language, tmp_path):
    check_script(RUNS[name](), language, tmp_path)


@each_language
@settings(max_examples=40)
@given(chosen=choices())
def test_a_script_follows_every_choice(language, tmp_path_factory, chosen):
    # With a tiny ε, an adaptive rule makes a step out of the rounding in a gradient of 0.
    run = gdcore.fit(mixed_table(), **chosen, shuffle=False, alpha=1e-3, epsilon=1e-3, iterations=4)
    assert scripts.why_no_script(run) is None
    check_script(run, language, tmp_path_factory.mktemp("script"))


@each_language
@settings(max_examples=30)
@given(chosen=choices(), stop=st.sampled_from(list(STOPS)), passes=st.integers(0, 5))
def test_a_script_stops_where_the_run_does(language, tmp_path_factory, chosen, stop, passes):
    run = gdcore.fit(mixed_table(), **chosen, shuffle=False, alpha=1e-3, epsilon=1e-3, iterations=6)
    ends = run.thetas[run.steps % run.steps_per_pass == 0]
    measures = STOPS[stop].measure(run.problem, ends)
    assume(1e-9 < measures[passes] < 1e9)
    run = run.refit(stop=stop, tolerance=1.0001 * measures[passes])
    assert run.stopped
    check_script(run, language, tmp_path_factory.mktemp("script"))


@each_language
@settings(max_examples=10)
@given(chosen=choices())
def test_a_script_of_no_steps_prints_j_and_the_gradient(language, tmp_path_factory, chosen):
    run = gdcore.fit(mixed_table(), **chosen, iterations=0, stop="step")
    run = run.refit(start=np.linspace(0.1, 0.2, len(run.theta)))
    assert scripts.why_no_script(run) is None
    check_script(run, language, tmp_path_factory.mktemp("script"))


def test_the_plainest_script_is_the_textbooks():
    assert (
        "for step in range(1, 50 + 1):\n"
        "    error = X @ theta - y\n"
        "    gradient = X.T @ error / m\n"
        "    theta = theta - alpha * gradient\n"
    ) in scripts.script(cars(iterations=50), NUMPY, "")


def test_shuffled_rows_have_a_reason_in_place_of_a_script():
    assert "turn shuffling off" in scripts.why_no_script(cars(batch_size=4, iterations=2))
    assert scripts.why_no_script(cars(batch_size=32, iterations=2)) is None


def test_the_data_file_takes_little_more_memory_than_its_table():
    rows = np.arange(300_000)
    frame = pd.DataFrame({"x": rows % 7, "shop": pd.Categorical(rows % 20), "y": rows % 11})
    model = fit_all(frame, degree=3, iterations=1).model
    tracemalloc.start()
    size = len(script_data.data_file(model))
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert size == 8 * frame.size
    assert peak < 2 * size
