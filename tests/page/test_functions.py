"""A typed function in links, races and a class's lessons, and the scenes that it gives."""

import json

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import gdcore
from gdcore.charts.function.surface import surface_panel
from gdcore.charts.scene import scene_of
from gdcore.export.call import minimize_call
from gdcore.page import function_runs, links
from gdcore.page.evaluate import evaluate
from gdcore.page.functions import CLASSICS, TypedFunction
from gdcore.page.view import Experiment, View
from tests.support import unpacked


def shown_by(link):
    view, faults = links.from_text(link)
    assert not faults
    return evaluate(view, None)


@pytest.mark.parametrize(
    ("written", "meant"),
    [
        ("x^2+y^2", "x^2+y^2"),  # typed by hand
        ("x^2%20+%20y^2+1", "x^2 + y^2+1"),
        ("x^4+++x", "x^4+x"),
        ("(x+1)^2+2(y-1)^2", "(x+1)^2+2(y-1)^2"),
        ("x%5E2+%2B+2+%2A+y+-+1", "x^2 + 2 * y - 1"),  # from a program
        ("2%20x%20y", "2 x y"),
    ],
)
def test_a_plus_in_a_link_is_a_sum_wherever_it_can_be(written, meant):
    assert shown_by(f"function={written}").run.function == meant


@given(st.text("xy2 +^()%&=#|\0θ", min_size=1, max_size=12).map(TypedFunction.of))
def test_any_text_comes_back_from_its_link(function):
    view = View(Experiment(function).but(alpha=0.5), (Experiment(TypedFunction("2 x")),))
    assert links.from_text(links.to_text(view)) == (view, [])


def test_a_key_that_needs_rows_is_named_and_the_rest_applies():
    view, [fault] = links.from_text("function=x^2&ridge=1&alpha=0.3")
    assert "ridge=1" in fault and view.experiment.settings.changed() == {"alpha": 0.3}


def test_only_runs_on_the_same_function_race():
    shown = shown_by("function=x^2&start=3&pin1.rule=adam&pin2.function=x^4&pin3.data=mtcars")
    assert [run.settings.rule for run in shown.runs] == ["plain", "adam"]
    assert len(shown.aside) == 2


def test_a_new_function_keeps_the_start_where_it_can_and_a_slip_loses_nothing():
    view = shown_by("function=x^2&start=-3&alpha=0.2&iterations=7&rule=adam").view

    def after(*texts):
        now = view
        for text in texts:
            now = evaluate(function_runs.with_function(now, text), None).view
        return now.experiment.settings

    assert after("x^4") == after("x^", "x^2") == view.experiment.settings
    assert after("log x") == after("x y") == view.experiment.settings.but(start=None)


def test_the_call_repeats_the_run(capsys):
    run = shown_by("function=x^2-3x&rule=momentum&stop=step").run
    exec(minimize_call(run), names := {})
    assert np.array_equal(names["run"].thetas, run.thetas)
    assert "global minimum at x = 1.5" in capsys.readouterr().out


def test_the_curve_is_the_function_reaches_far_beyond_the_window_and_breaks_at_a_pole():
    panel = scene_of([gdcore.minimize("x^2 + 1/(x + 0.123)", start=2)])["landscape"]["figure"]
    x, y = (unpacked(panel["data"][0][axis]) for axis in "xy")
    low, high = panel["layout"]["xaxis"]["range"]
    near = np.isfinite(y) & (abs(y) < 100)
    np.testing.assert_allclose(y[near], (x**2 + 1 / (x + 0.123))[near])
    assert x[0] < low - 10 * (high - low) and x[-1] > high + 10 * (high - low)
    assert x[np.isnan(y)] == pytest.approx([-0.123], abs=0.02)


@given(
    st.sampled_from(
        [each.function for each in CLASSICS.values()]
        + ["x", "x - x", "log x", "1/x", "sqrt(x y)", "|x| + |y|", "e^(x^2 + y^2)", "tan x"]
    ),
    st.sampled_from([1, 0.01, 4, 1e6]),
    st.sampled_from([1e-9, 0.01, 1, 1e9]),
    st.sampled_from([0, 1, 50]),
    st.booleans(),
)
def test_any_run_is_drawn_with_its_start_in_view(function, start, alpha, iterations, asking):
    keys = {"function": function, "alpha": alpha, "iterations": iterations}
    keys["start"] = f"{start},{start}" if "y" in function else start
    shown = evaluate(links.read({key: [str(value)] for key, value in keys.items()})[0], None)
    if shown.fault:
        assert "at the start" in str(shown.fault)
        return
    scene = scene_of(shown.runs, asking=asking)
    json.dumps([scene, surface_panel(shown.runs)], allow_nan=False)
    low, high = scene["landscape"]["figure"]["layout"]["xaxis"]["range"]
    assert low < start < high


def test_a_notebook_gets_the_cost_and_the_function():
    run = gdcore.minimize("x^2 + 2y^2", start=[-5, -2], alpha=0.1, iterations=20)
    traces = {trace.name: trace for trace in run.plot().data}
    np.testing.assert_allclose(traces["path"].x, -5 * 0.8 ** np.arange(21))
    np.testing.assert_allclose(traces["J"].y, run.costs)
    assert "<iframe" in run.play()._repr_html_()
