import html
import re

import numpy as np
import plotly.graph_objects as go
import pytest
from hypothesis import given, settings

import gdcore
from tests.export.choices import choices, mixed_table
from tests.support import (
    AWKWARD,
    CARS,
    LARGEST,
    arrays,
    awkward_table,
    cars,
    cost,
    embedded,
    largest,
)


def trace(figure, name):
    (found,) = figure.select_traces({"name": name})
    return found


def test_the_figure_draws_the_textbooks_descent():
    x, y = arrays(CARS, "mpg", ["wt"], scale=False)
    thetas = [np.zeros(2)]
    for _ in range(20):
        thetas.append(thetas[-1] - 0.05 * x.T @ (x @ thetas[-1] - y) / len(y))
    run = cars(scale=False, alpha=0.05, iterations=20)
    figure = run.plot()
    line, curve, path = (trace(figure, name) for name in ("descent", "J", "path"))
    assert isinstance(figure, go.Figure)
    assert [each.xaxis for each in (line, curve, path)] == ["x", "x2", "x3"]
    np.testing.assert_allclose(line.y, thetas[-1][0] + thetas[-1][1] * line.x)
    np.testing.assert_allclose(curve.y, [cost(x, y, theta) for theta in thetas], rtol=1e-6)
    np.testing.assert_allclose(np.column_stack([path.x, path.y]), thetas, rtol=1e-6)

    other = run.plot(axes=(1, 0), log_cost=True)
    np.testing.assert_allclose(trace(other, "path").x, path.y)
    least = cost(x, y, np.linalg.lstsq(x, y)[0])
    np.testing.assert_allclose(trace(other, "J − least cost").y, curve.y - least, rtol=1e-6)
    assert other.layout.yaxis2.type == "log"


@pytest.mark.parametrize(
    ("target", "keywords"),
    [("mpg", {"degree": 3}), ("am", {"loss": "logistic"}), ("mpg", {"intercept": False})],
)
def test_the_drawn_curve_is_what_the_run_predicts(target, keywords):
    run = gdcore.fit(CARS, target, ["wt"], alpha=0.05, iterations=50, holdout=0.25, **keywords)
    figure = run.plot()
    curve = trace(figure, "descent")
    np.testing.assert_allclose(curve.y, run.predict({"wt": curve.x}))
    np.testing.assert_allclose(trace(figure, "held out").y, run.history.held_out_cost, rtol=1e-6)


def test_a_blow_up_keeps_its_true_costs():
    run = cars(alpha=1e20, iterations=5)
    np.testing.assert_allclose(trace(run.plot(), "J").y, run.history.cost, rtol=1e-6)


@settings(max_examples=30, deadline=None)
@given(choices())
def test_every_kind_of_run_has_three_charts_that_plotly_can_colour(keywords):
    keywords = keywords | {"rule": "plain"}  # the rule makes no difference here, and must compile
    for alpha in (0.01, 1e6):
        figure = gdcore.fit(mixed_table(), alpha=alpha, iterations=40, **keywords).plot()
        assert {each.xaxis for each in figure.data} == {"x", "x2", "x3"}
        assert "var(--" not in figure.to_json()


@pytest.mark.parametrize("name", [*AWKWARD, "var(--gd-ink)"])
def test_names_stay_text(name):
    frame = awkward_table().iloc[:, :3].set_axis([name, "b", "y"], axis=1)
    run = gdcore.fit(frame.assign(**{name: frame[name] > 5}), name, ["b", "y"], loss="logistic")
    layout = run.plot().layout
    for text in (layout.title.text, layout.annotations[1].text):
        text = text.replace("<br>", " ")
        assert not re.search("[<$%]", text)
        assert name in html.unescape(text)

    (page,) = re.findall('srcdoc="([^"]*)"', run.play()._repr_html_())
    assert name in embedded(html.unescape(page))["equation"]["opening"]


@pytest.mark.parametrize("axes", [(0, 0), (0, 2), (0,), 1, "wt", (0.5, 1), None])
@pytest.mark.parametrize("method", ["plot", "play"])
def test_unusable_axes_are_refused(method, axes):
    with pytest.raises(gdcore.InputError, match="axes must be"):
        getattr(cars(), method)(axes)


@pytest.mark.parametrize("model", LARGEST)
def test_a_player_stays_under_its_size(model):
    assert len(largest(model).play()._repr_html_().encode()) <= 2_500_000


def test_its_curves_answer_a_hover_as_the_pages_do():
    run = cars(["wt", "hp"], batch_size=8, alpha=0.1, iterations=3)
    for name in ("J", "path"):
        curve = trace(run.plot(), name)
        assert re.findall(r"<br>(\w+) =", curve.hovertemplate) == ["J", "θ₀", "θ₁", "θ₂"]
        np.testing.assert_allclose(np.delete(curve.customdata, 2, axis=1), run.history)


def test_outside_a_notebook_the_player_prints_one_line():
    assert re.fullmatch(r"<gdcore player: .{,80}>", repr(cars().play()))


@pytest.mark.parametrize("loss", ["half-mse", "huber"])
def test_a_lone_constant_feature_can_be_drawn(loss):
    run = gdcore.fit(CARS.assign(one=1), "mpg", ["one"], intercept=False, ridge=1, loss=loss)
    assert np.isfinite(run.plot().layout.xaxis.range).all()
    assert np.isfinite(embedded(run.play().page)["ridge"]["knots"]).all()
