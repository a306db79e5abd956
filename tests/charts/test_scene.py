import json

import numpy as np
import pytest

from gdcore.charts import assets
from gdcore.charts.history import Rival
from gdcore.charts.scene import changes, scene_of
from gdcore.solver.rules import RULES
from tests.support import CARS, arrays, cars, cost, unpacked


def raw(**settings):
    return cars(**{"scale": False, "alpha": 0.1, "iterations": 1000} | settings)


def test_while_a_lesson_asks_the_charts_are_the_same_whatever_will_happen():
    calm, wild = (scene_of([raw(alpha=alpha)], asking=True) for alpha in (0.16, 0.17))
    assert changes(calm, wild).keys() <= {"id", "apartFromStart", "alpha", "labels"}
    assert calm["verdict"] is None
    assert calm["alpha"]["knots"] == scene_of([cars(["hp"])], asking=True)["alpha"]["knots"]


@pytest.mark.parametrize("withheld", [{"asking": True}, {"answers": False}])
def test_withheld_answers_are_in_no_words_or_marks(withheld):
    run = raw(iterations=5)
    told, kept = scene_of([run]), scene_of([run], **withheld)
    for answer in ("0.1639", "4.349", "37.29", "Dashed"):  # the limit, least cost and intercept
        assert answer in json.dumps(told)
        assert answer not in json.dumps(kept | {"run0": None})
    for name in ("fit", "cost", "landscape"):
        assert len(kept[name]["figure"]["data"]) == len(told[name]["figure"]["data"]) - 1
    assert kept["verdict"] is kept["alpha"]["limit"] is None


def test_the_script_is_small_and_avoids_what_older_browsers_lack():
    script = "".join(assets.modules("charts", "export", "ui").values()) + assets.styles()
    assert len(script) < 135_000
    for feature in ("light-dark(", "color-mix(", ":has(", "@container", "(?<", ".toSorted("):
        assert feature not in script


def test_a_dragged_picture_is_small_and_leaves_the_other_runs_alone():
    pins = [raw(rule=rule, alpha=0.01) for rule in list(RULES)[1:]]
    sent = scene_of([raw(), *pins])
    patch = changes(sent, scene_of([raw(alpha=0.12), *pins], dragged=["alpha"]))
    assert not patch.keys() & {"fit", "landscape", "shapes", "run1", "run5"}
    assert unpacked(patch["run0"]["steps"])[-1] == 1000
    assert len(json.dumps(patch)) < 35_000


def test_a_start_near_the_minimum_does_not_zoom_in():
    far, close = (scene_of([raw(start=start)])["landscape"] for start in ([20, 0], [37, -5.3]))
    assert far["figure"] == close["figure"]


def test_scaled_against_raw_has_both_landscapes():
    scene = scene_of([raw(scale=True), raw(), raw(features=["hp"])])
    for name, on_it in (("landscape", [0]), ("beside", [1])):
        traces = scene[name]["figure"]["data"]
        assert [each["meta"]["run"] for each in traces if each["name"] == "path"] == on_it
    assert scene["beside"]["title"] == "Landscape, raw"
    assert unpacked(scene["run1"]["theta0"])[-1] == pytest.approx(37.27, abs=0.01)


def test_a_rival_races_for_as_long_as_its_numbers_are_finite():
    thetas = np.array([[0, 0], [1, 2], [3, 1], [np.nan, np.inf]])
    rivals = [Rival("Yours", np.arange(4), thetas), Rival("Costs", np.arange(2), costs=np.ones(2))]
    scene = scene_of([raw()], rivals=rivals)
    assert scene["labels"][1:] == ["Yours", "Costs"]
    x, y = arrays(CARS, "mpg", ["wt"], False)
    costs = unpacked(scene["run1"]["excess"]) + scene["run1"]["leastCost"]
    np.testing.assert_allclose(costs, [cost(x, y, theta) for theta in thetas[:3]], rtol=1e-6)
    assert "theta0" not in scene["run2"]


def test_homework_holds_the_costs_but_not_the_least():
    run = cars(alpha=0.1, iterations=5)
    scene = scene_of([run], log_cost=True, answers=False)
    assert (scene["logCost"], scene["run0"]["leastCost"]) == (None, 0)
    np.testing.assert_allclose(unpacked(scene["run0"]["excess"]), run.costs, rtol=1e-6)
    assert "4.348" not in str(scene)


def test_a_constant_model_has_no_penalty_to_slide():
    scene = scene_of([raw().refit([], ridge=1)])
    assert (scene["ridge"], scene["equation"]["terms"]) == (None, [""])
