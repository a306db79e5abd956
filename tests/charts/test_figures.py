import json

import numpy as np
import plotly.graph_objects as go
import pytest
from hypothesis import given
from hypothesis import strategies as st

import gdcore
from gdcore.charts.courses import courses_panel
from gdcore.charts.landscape import RINGS, landscape_panel, surface_panel
from gdcore.charts.rates import rates_panel
from gdcore.charts.scene import scene_of
from gdcore.solver.rules import RULES
from gdcore.solver.sweep import sweep
from tests.support import CARS, TEN, arrays, cars, cost, fit_all, tables, unpacked


def all_panels(runs):
    run = runs[0]
    return [
        *scene_of(runs, (0, 1), False)["panels"].values(),
        surface_panel(runs, (0, 1)),
        courses_panel(run),
        rates_panel(run, *sweep(run.problem, run.settings)),
    ]


@pytest.mark.parametrize("features", [["wt"], TEN])
def test_figures_follow_plotlys_schema(features):
    for panel in all_panels([cars(features, iterations=20), cars(features, batch_size=1)]):
        assert go.Figure(panel["figure"]).data
        assert panel["alt"]


@given(tables(), st.booleans(), st.floats(-12, 200), st.sampled_from(list(RULES)), st.booleans())
def test_any_run_makes_finite_charts(frame, scale, power, rule, perfect):
    frame = frame.assign(y=2 * frame["x0"]) if perfect else frame
    run = fit_all(frame, scale=scale, alpha=10**power, iterations=30, rule=rule)
    assert json.dumps(all_panels([run]), allow_nan=False)
    assert np.isfinite(unpacked(scene_of([run], (0, 1), False)["runs"][0]["coefficients"])).all()


@pytest.mark.parametrize(
    ("features", "scale", "axes"),
    [(["wt"], False, (0, 1)), (["hp"], False, (1, 0)), (TEN, True, (2, 5))],
)
def test_contours_and_the_surface_are_true_to_j(features, scale, axes):
    run = cars(features, scale=scale, iterations=10)
    x, y = arrays(CARS, "mpg", features, scale)
    best = np.linalg.lstsq(x, y)[0]

    def costs(across, up):
        thetas = np.tile(best, (len(across), 1))
        thetas[:, axes[0]], thetas[:, axes[1]] = across, up
        return [cost(x, y, theta) for theta in thetas]

    contours = landscape_panel([run], axes)["figure"]["data"][0]
    rings = [unpacked(contours[name]).reshape(len(RINGS), -1)[:, :-1] for name in "xy"]
    for across, up in zip(*rings, strict=True):
        np.testing.assert_allclose(costs(across, up), costs(across, up)[0], rtol=1e-8)
    for trace in surface_panel([run], axes)["figure"]["data"]:
        across, up, heights = (unpacked(trace[name]).ravel() for name in "xyz")
        np.testing.assert_allclose(heights, costs(across, up), rtol=1e-8)


@pytest.mark.parametrize(("feature", "equal"), [("wt", True), ("hp", False)])
def test_the_landscape_has_equal_axes_or_says_that_it_has_not(feature, equal):
    panel = landscape_panel([cars([feature], scale=False, iterations=10)], (0, 1))
    assert ("scaleanchor" in panel["figure"]["layout"]["yaxis"]) == equal
    assert ("axes differ" in panel["note"]) != equal


def test_a_diverging_run_is_shown_taking_off():
    scene = scene_of([cars(scale=False, alpha=0.2, iterations=5000)], (0, 1), False)
    assert 5 <= unpacked(scene["runs"][0]["steps"])[-1] < 20
    assert scene["panels"]["cost"]["figure"]["layout"]["yaxis"]["range"][1] < 1e5


def test_a_large_run_sends_a_bounded_sample_and_says_so():
    run = fit_all(gdcore.simulate(50_000, 20), batch_size=1, alpha=0.001, iterations=3)
    scene = scene_of([run], (0, 1), False)
    assert "A sample of 1,000 rows" in scene["panels"]["fit"]["note"]
    assert unpacked(scene["runs"][0]["steps"])[[0, 1, 500, -1]].tolist() == [0, 1, 500, 150_000]
    assert len(json.dumps(scene)) < 800_000
