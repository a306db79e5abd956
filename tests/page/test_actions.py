import pytest

from gdcore.data.datasets import Simulation
from gdcore.errors import InputError
from gdcore.page import actions, catalog, links
from gdcore.page.evaluate import evaluate
from gdcore.page.view import MAX_PINS, OPENING, View


def shown_for(view):
    view = links.from_text(view)[0] if isinstance(view, str) else view
    return evaluate(view, catalog.shared(view.experiment.data))


@pytest.mark.parametrize(
    ("key", "typed", "meant"),
    [
        ("iterations", "1e4", 10_000), ("iterations", "1,000", 1000), ("iterations", " 25 ", 25),
        ("iterations", "10 000", 10_000), ("iterations", "1.000", 1000), ("alpha", "0,01", 0.01),
        ("alpha", "0,001", 0.001), ("alpha", "1,5e−3", 0.0015), ("alpha", ".5", 0.5),
        ("alpha", "1.234", 1.234), ("ridge", "1 000", 1000), ("ridge", "1.234,5", 1234.5),
        ("start", "20,-1.5", (20, -1.5)), ("start", "[20, −1.5]", (20, -1.5)),
        ("start", "20 -1,5", (20, -1.5)), ("start", "2,5; 1", (2.5, 1)), ("start", "none", None),
    ],
)  # fmt: skip
def test_a_typed_number_means_what_it_says(key, typed, meant):
    assert getattr(actions.set_keys(View(), {key: typed}).experiment.settings, key) == meant


@pytest.mark.parametrize(
    "keys",
    [
        {"alpha": "1,000"}, {"alpha": ""}, {"alpha": "5%"}, {"iterations": "2,5"}, {"start": ""},
        {"start": "1,500; 2"}, {"data": "upload"},
    ],
)  # fmt: skip
def test_a_number_that_is_unclear_is_refused(keys):
    with pytest.raises(InputError):
        actions.set_keys(View(), keys)


def test_automatic_settings_are_chosen_again_and_typed_ones_stay():
    first = shown_for("data=mtcars&target=mpg").view
    assert first.experiment.auto == ("alpha", "iterations")
    both = shown_for(actions.change(first, features=["wt", "disp"]))
    assert both.run.status == "converged"
    assert both.run.iterations > first.experiment.settings.iterations

    typed = actions.set_keys(first, {"iterations": "30"})
    typed = links.from_text(links.to_text(typed))[0]  # it lasts through a reload
    raw = shown_for(actions.change(typed, features=["disp"], scale=False))
    assert raw.run.iterations == 30
    assert raw.run.alpha < raw.run.limit < 0.1


def test_a_dragged_alpha_leaves_the_iterations_alone():
    first = shown_for("data=mtcars&target=mpg")
    slower = shown_for(actions.set_keys(first.view, {"alpha": "0.001"}))
    assert (slower.run.iterations, slower.run.status) == (first.run.iterations, "unfinished")


def test_a_start_is_forgotten_in_another_space_only():
    view = actions.set_keys(View(), {"start": "1,2"})
    assert actions.change(view, rule="adam").experiment.settings.start == (1, 2)
    assert actions.change(view, scale=False).experiment.settings.start == (1, 2)
    for keywords in ({"scale": True}, {"degree": 2}, {"intercept": False}, {"features": ["hp"]}):
        assert actions.change(view, **keywords).experiment.settings.start is None


def test_another_number_of_simulated_features_keeps_the_method():
    view = shown_for("data=simulated&rule=adam&alpha=0.03&iterations=77").view
    more = shown_for(actions.resimulate(view, columns=3)).view.experiment
    assert (more.data, more.features) == (Simulation(columns=3), ("x1", "x2", "x3"))
    assert more.settings == view.experiment.settings


def test_pins_that_are_set_aside_make_way_for_new_ones():
    pins = tuple(OPENING.but(alpha=0.01 * place) for place in range(1, MAX_PINS + 1))
    with pytest.raises(InputError, match="Unpin one"):
        actions.pin(View(pins=pins), OPENING, {})
    shown = shown_for(View(OPENING.but(target="hp"), pins))
    pinned = actions.pin(shown.view, shown.view.experiment, shown.aside)
    assert pinned.pins == (*pins[1:], shown.view.experiment)


@pytest.mark.parametrize("pin", ["seed=5", "momentum=0.5", "batch_size=32", "start=0,0"])
def test_a_run_does_not_race_its_twin(pin):
    assert len(shown_for(f"pin1.{pin}").runs) == 1


def test_an_axis_that_is_gone_leaves_the_link():
    view = shown_for("features=wt,hp,qsec&axes=1,3").view
    assert "axes" not in links.write(shown_for(actions.change(view, features=["wt"])).view)


def test_unchanged_runs_are_not_made_again():
    first = shown_for("pin1.alpha=0.05")
    second = evaluate(actions.set_keys(first.view, {"alpha": "0.02"}), first.dataset, first)
    assert second.runs[1] is first.runs[1]


def test_homework_keeps_its_question_and_a_lesson_does_not():
    for link, question in [("question=Why", ""), ("question=Why&answers=hidden", "Why")]:
        view = links.from_text(link)[0]
        assert view.withheld
        assert actions.set_keys(view, {"alpha": "0.05"}).question == question


def test_a_pair_of_axes_is_no_decimal_number():
    assert actions.set_keys(View(), {"axes": "2,1"}).axes == (2, 1)


def pressed(view, **changes):
    """As the player sends a remedy, and after a reload."""
    keys = {key: links.spelt(value) for key, value in changes.items()}
    view = shown_for(actions.adopt_keys(shown_for(view).view, keys)).view
    assert {key: getattr(view.experiment.settings, key) for key in changes} == changes
    return links.from_text(links.to_text(view))[0]


@pytest.mark.parametrize(
    "change",
    [
        {"target": "wt", "features": ["mpg"]}, {"features": ["hp"]}, {"degree": 3},
        {"loss": "mse", "ridge": 500}, {"batch_size": 1},
        {"rule": "momentum", "features": ["qsec"]},
    ],
)  # fmt: skip
def test_a_remedys_alpha_is_chosen_again_until_it_is_typed(change):
    mended = pressed("alpha=0.17", alpha=0.08)
    run = shown_for(actions.change(mended, **change)).run
    assert (run.cost < run.costs[0], run.iterations) == (True, 1000)
    typed = actions.set_keys(mended, {"alpha": "0.08"})
    assert shown_for(actions.change(typed, **change)).run.alpha == 0.08


def test_a_remedy_changes_only_what_it_names():
    first = shown_for("data=mtcars&target=mpg").view
    after = pressed(first, ridge=1, scale=False).experiment
    assert after == first.experiment.but(ridge=1, scale=False)
    assert after.auto == ("alpha", "iterations")
    assert pressed("alpha=0.17", scale=True).experiment.auto == ()


def test_a_remedys_length_is_chosen_again_unless_it_stops_early():
    longer = pressed("iterations=900", iterations=1100)
    other = shown_for(actions.change(longer, features=["drat"], alpha=0.05)).run
    assert other.status == "converged" and other.iterations > 1100
    for link in ("lesson=overfitting", "target=mpg&features=wt&degree=4&holdout=0.5"):
        stopped = pressed(pressed(link, iterations=9), iterations=9)
        assert shown_for(actions.change(stopped, degree=3)).run.iterations == 9


def test_the_pages_alpha_follows_a_penalty_once_it_is_let_go():
    mended = pressed("alpha=0.17&ridge=1", alpha=0.08)
    dragged = shown_for(actions.set_keys(mended, {"ridge": "5000"}, dragging=True))
    assert (dragged.run.alpha, dragged.run.status) == (0.08, "diverged")
    released = shown_for(actions.set_keys(dragged.view, {"ridge": "5000"})).run
    assert released.alpha < released.limit
