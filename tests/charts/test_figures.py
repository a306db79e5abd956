import json
import re

import numpy as np
import plotly.graph_objects as go
import pytest
from hypothesis import given
from hypothesis import strategies as st

import gdcore
from gdcore.charts.coefficient_paths import coefficient_paths_panel
from gdcore.charts.cost_surface import surface_panel
from gdcore.charts.figure import packed
from gdcore.charts.rates import function_rates_panel, rates_panel
from gdcore.charts.scene import scene_of
from gdcore.solver.rules import RULES
from gdcore.solver.sweep import sweep, sweep_formula
from tests.support import CARS, TEN, arrays, cars, cost, fit_all, tables, unpacked

MODELS = {
    "line": {},
    "ten features": {"features": TEN},
    "one parameter": {"intercept": False},
    "curve": {"degree": 4, "holdout": 0.3, "ridge": 0.1},
    "S-curve": {"target": "am", "loss": "logistic"},
    "boundary": {"target": "am", "loss": "logistic", "features": ["wt", "hp"]},
    "separable": {"target": "am", "loss": "logistic", "features": ["wt", "qsec"], "degree": 2},
    "classes": {"target": "am", "loss": "logistic", "features": ["wt", "hp", "disp"]},
}


def fitted(target="mpg", features=("wt",), **settings):
    return gdcore.fit(CARS, target, list(features), **{"iterations": 20} | settings)


def all_panels(runs, **options):
    run, scene = runs[0], scene_of(runs, **options)
    return [
        *(scene[name] for name in ("fit", "cost", "excess", "landscape")),
        surface_panel(runs, (0, 1)),
        coefficient_paths_panel(run),
        rates_panel(run, *sweep(run.problem, run.settings)),
    ]


def named(panel, name):
    (trace,) = (each for each in panel["figure"]["data"] if each.get("name") == name)
    return trace


def rings_of(panel, name="contours"):
    """[which ring, place along it, across or up], without the gap that follows each."""
    places = np.column_stack([unpacked(named(panel, name)[axis]) for axis in "xy"])
    return places.reshape(np.isnan(places[:, 0]).sum(), -1, 2)[:, :-1]


def is_finite(part):
    """Whether every number is, even inside a packed array, where JSON would not object."""
    if isinstance(part, dict):
        if "bdata" in part:
            return bool(np.isfinite(unpacked(part)).all())
        if (name := part.get("name", "")).endswith("contours"):
            rings = rings_of({"figure": {"data": [part]}}, name)
            return rings.shape[1] == 73 and bool(np.isfinite(rings).all())
        part = list(part.values())
    if isinstance(part, list | tuple):
        return all(map(is_finite, part))
    return not isinstance(part, float) or bool(np.isfinite(part))


def test_a_nan_is_seen_inside_a_packed_array():
    assert is_finite({"data": [{"x": packed([1, 2])}]})
    assert not is_finite({"data": [{"x": packed([1, np.nan])}]})


@pytest.mark.parametrize("model", MODELS.values(), ids=MODELS)
def test_figures_follow_plotlys_schema(model):
    runs = [fitted(**model), fitted(**model, batch_size=1)]
    case = {name: CARS[name].mean() for name in runs[0].model.features}
    for panel in all_panels(runs, case=case):
        assert go.Figure(panel["figure"]).layout
        assert panel["alt"]


@given(
    tables(),
    st.floats(-12, 200),
    st.sampled_from(["noisy", "perfect", "classes", "separable"]),
    st.fixed_dictionaries(
        {
            "scale": st.booleans(),
            "rule": st.sampled_from(list(RULES)),
            "batch_size": st.sampled_from([None, 5]),
            "degree": st.sampled_from([1, 1, 3]),
            "ridge": st.sampled_from([0, 2]),
            "holdout": st.sampled_from([0, 0.2]),
            "intercept": st.booleans(),
        }
    ),
)
def test_any_run_makes_finite_charts(frame, power, target, settings):
    if target in ("perfect", "separable"):
        frame = frame.assign(y=2 * frame["x0"])
    if target in ("classes", "separable"):
        frame, settings["loss"] = frame.assign(y=frame["y"] > frame["y"].median()), "logistic"
    run = fit_all(frame, alpha=10**power, iterations=30, **settings)
    for drawn in (all_panels([run]), scene_of([run]), scene_of([run], asking=True)):
        assert json.dumps(drawn)
        assert is_finite(drawn)


def log_loss(x, y, theta):
    return np.mean(np.logaddexp(0, x @ theta) - y * (x @ theta))


@pytest.mark.parametrize(
    ("model", "axes", "tolerance"),
    [
        ({"scale": False}, (0, 1), 1e-8),
        ({"features": ["hp"], "scale": False}, (1, 0), 1e-8),
        ({"features": TEN}, (2, 5), 1e-8),
        ({"features": ["wt", "hp"], "ridge": 20}, (1, 2), 1e-8),
        (MODELS["S-curve"] | {"scale": False}, (0, 1), 1e-3),
        (MODELS["boundary"] | {"ridge": 1}, (0, 2), 1e-3),
    ],
)
def test_contours_and_the_surface_are_true_to_j(model, axes, tolerance):
    run = fitted(**model)
    x, y = arrays(CARS, model.get("target", "mpg"), run.model.features, run.settings.scale)
    loss = log_loss if "loss" in model else cost

    def costs(across, up):
        thetas = np.tile(run.optimum, (len(across), 1))
        thetas[:, axes[0]], thetas[:, axes[1]] = across, up
        penalties = model.get("ridge", 0) / 64 * (thetas[:, 1:] ** 2).sum(axis=1)
        return penalties + [loss(x, y, theta) for theta in thetas]

    panel = scene_of([run], axes)["landscape"]
    least = costs(*(unpacked(named(panel, "minimum")[axis]) for axis in "xy"))[0]
    levels = [least]
    for ring in [*rings_of(panel, "closer contours")[:12][::-1], *rings_of(panel)]:
        heights = costs(*ring.T)
        np.testing.assert_allclose(heights, heights[0], rtol=tolerance)
        np.testing.assert_allclose(heights - least, heights[0] - least, rtol=0.01)
        levels.append(heights[0])
    assert levels == sorted(levels)
    for trace in surface_panel([run], axes)["figure"]["data"]:
        across, up, heights = (unpacked(trace[name]).ravel() for name in "xyz")
        np.testing.assert_allclose(heights, costs(across, up), rtol=1e-8)


def test_contours_from_a_sample_are_close_to_the_whole_tables():
    frame = gdcore.simulate(20_000, 1, noise=3)
    frame["y"] = frame["y"] > frame["y"].quantile(0.3)
    panel = scene_of([fit_all(frame, loss="logistic", iterations=5)])["landscape"]
    assert "estimated from 1,000 rows" in panel["note"]
    x, y = arrays(frame, "y", ["x1"], True)
    least = log_loss(x, y, [unpacked(named(panel, "minimum")[name])[0] for name in "xy"])
    for places in rings_of(panel)[:8, ::6]:
        rises = np.array([log_loss(x, y, place) for place in places]) - least
        np.testing.assert_allclose(rises, rises.mean(), rtol=0.2)


def test_a_minimum_far_from_the_path_gives_a_slice_through_the_runs_best():
    run = fitted(degree=8, iterations=500)
    panel = scene_of([run])["landscape"]
    assert "where the run's J is lowest" in panel["note"]
    assert np.ptp(panel["figure"]["layout"]["yaxis"]["range"]) < 100
    powers = CARS[["mpg"]].assign(**{f"p{k}": CARS["wt"] ** k for k in range(1, 9)})
    x, y = arrays(powers, "mpg", powers.columns[1:], True)
    for places in rings_of(panel):
        heights = [cost(x, y, [*place, *run.theta[2:]]) for place in places]
        np.testing.assert_allclose(heights, heights[0], rtol=1e-6)


def test_one_parameter_has_a_parabola_and_its_slope():
    scene = scene_of([fitted(intercept=False, scale=False, alpha=0.02)])
    x, y = CARS[["wt"]].to_numpy(), CARS["mpg"].to_numpy()
    curve, run = scene["landscape"]["figure"]["data"][0], scene["run0"]
    for across, up in ((curve["x"], curve["y"]), (run["theta0"], run["heights"])):
        wanted = [cost(x, y, [theta]) for theta in unpacked(across)]
        np.testing.assert_allclose(unpacked(up), wanted, rtol=1e-6)
    slopes = [np.mean((x[:, 0] * theta - y) * x[:, 0]) for theta in unpacked(run["theta0"])]
    np.testing.assert_allclose(unpacked(run["slopes"]), slopes, atol=1e-4)


def test_the_exact_curve_is_numpys_and_held_out_rows_are_marked():
    run = fitted(degree=3, holdout=0.25)
    fitted_points, held, curve = scene_of([run])["fit"]["figure"]["data"][:3]
    rest = CARS.drop(run.held_out)
    assert unpacked(held["y"]).tolist() == CARS["mpg"][run.held_out].tolist()
    assert unpacked(fitted_points["y"]).tolist() == rest["mpg"].tolist()
    wanted = np.polyval(np.polyfit(rest["wt"], rest["mpg"], 3), unpacked(curve["x"]))
    np.testing.assert_allclose(unpacked(curve["y"]), wanted, rtol=1e-7)


def test_a_new_case_is_in_view_at_descents_prediction():
    run = fitted(iterations=200)
    panel = scene_of([run], case={"wt": 8.0})["fit"]
    mark, layout = named(panel, "new case"), panel["figure"]["layout"]
    x, y = unpacked(mark["x"])[0], unpacked(mark["y"])[0]
    assert (x, y) == pytest.approx((8, 37.2851 - 8 * 5.34447), abs=1e-3)  # from R
    assert x < layout["xaxis"]["range"][1]
    assert y > layout["yaxis"]["range"][0]


def test_a_case_that_overflows_is_said_to_be_off_the_chart():
    scene = scene_of([fitted(degree=4)], case={"wt": 1e200})
    assert is_finite(scene)
    assert "off the chart" in scene["fit"]["note"]


@pytest.mark.parametrize(("feature", "equal"), [("wt", True), ("hp", False)])
def test_the_landscape_has_equal_axes_or_says_that_it_has_not(feature, equal):
    panel = scene_of([cars([feature], scale=False, iterations=10)])["landscape"]
    assert ("scaleanchor" in panel["figure"]["layout"]["yaxis"]) == equal
    assert ("axes differ" in panel["note"]) != equal


def test_a_point_of_a_class_gives_its_class_and_the_models_probability_apart():
    run = fitted(**MODELS["S-curve"])
    points = named(scene_of([run], filled=True)["fit"], "rows")
    assert points["text"][0] == "Mazda RX4<br>am: 1"
    assert "%{y" not in points["hovertemplate"]
    np.testing.assert_allclose(points["customdata"], run.predict(CARS))


def test_the_surfaces_painted_titles_hold_no_entity_or_tag():
    frame = CARS.rename(columns={"wt": "<b>a</b> & 5% $"})
    scene = surface_panel([gdcore.fit(frame, "mpg", [frame.columns[5]])], (0, 1))["figure"]
    title = scene["layout"]["scene"]["yaxis"]["title"]["text"]
    assert title.replace("\u200b", "") == "θ₁: scaled <b>a</b> & 5% $"
    assert "<b>" not in title


def test_a_diverging_run_is_shown_taking_off():
    scene = scene_of([cars(scale=False, alpha=0.2, iterations=5000)])
    assert 5 <= unpacked(scene["run0"]["steps"])[-1] < 20
    assert scene["cost"]["figure"]["layout"]["yaxis"]["range"][1] < 1e5


def test_a_large_run_sends_a_bounded_sample_and_says_so():
    run = fit_all(gdcore.simulate(50_000, 20), batch_size=1, alpha=0.001, iterations=3)
    scene = scene_of([run])
    assert "A sample of 750 rows" in scene["fit"]["note"]
    assert unpacked(scene["run0"]["steps"])[[0, 1, 400, -1]].tolist() == [0, 1, 400, 150_000]
    assert len(json.dumps(scene)) < 800_000


def function_rates(function, **keywords):
    run = gdcore.minimize(function, iterations=20, **keywords)
    alphas, costs = sweep_formula(run.problem, run.settings)
    return run, alphas, function_rates_panel(run, alphas, costs, racing=False)


def test_a_functions_learning_rates_are_measured_from_its_least_value_if_that_is_known():
    run, alphas, panel = function_rates("x^2 + 10y^2", start=[4, 1], alpha=0.08)
    best = min(run.refit(alpha=alpha).cost for alpha in alphas)
    assert unpacked(panel["figure"]["data"][0]["y"]).min() == pytest.approx(best, rel=1e-6)


def test_a_learning_rate_at_which_j_overflows_downwards_is_not_shown_as_high():
    *_, panel = function_rates("x^3 - 3x", start=2, alpha=0.1)
    assert panel["figure"]["data"][1]["marker"]["symbol"][-1] == "x"
    assert "Crosses overflowed" in panel["note"]


def rate_labels(run):
    panel = rates_panel(run, *sweep(run.problem, run.settings))
    return [each["text"] for each in panel["figure"]["layout"]["annotations"]], panel["note"]


def test_a_learning_rate_is_called_best_only_if_it_beats_all_the_others():
    run = cars(scale=False, alpha=0.1, iterations=1000)
    alphas = sweep(run.problem, run.settings)[0]
    best = min(alphas, key=lambda alpha: run.refit(alpha=alpha).cost)
    assert f"best tried {best}" in rate_labels(run)[0]

    run = run.refit(scale=True)
    labels, note = rate_labels(run)
    assert not any("best" in label for label in labels)
    for alpha in re.search(r"from (\S+) to (\S+), tie", note).groups():
        assert run.refit(alpha=float(alpha)).cost == pytest.approx(run.least_cost, rel=1e-12)


def test_the_surface_says_which_runs_it_leaves_out():
    run = cars(alpha=0.1, iterations=9)
    assert not surface_panel([run, run.refit(alpha=0.2)], (0, 1))["note"]
    assert "not on it" in surface_panel([run, run.refit(scale=False)], (0, 1))["note"]
