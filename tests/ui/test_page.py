import pytest

from gdcore.page import limits, race
from gdcore.page.lessons import LESSONS
from gdcore.page.view import TABS
from tests.support import TEN, answers, cars

FIRST, SECOND, THIRD = (spec["costs"][-1] for spec in answers("mtcars-runs.json"))


def test_the_controls_lead_through_the_three_classic_experiments(page):
    page = page()
    assert page.last_cost == pytest.approx(FIRST)
    assert "Converged at iteration 992" in page.text
    assert "37.2677" in page.text
    assert page.set("scale", True).set("iterations", 50).last_cost == pytest.approx(SECOND)
    page.set("features", TEN).set("alpha", 0.01).set("iterations", 1000)
    assert page.last_cost == pytest.approx(THIRD)
    assert "correlated" in page.text


@pytest.mark.parametrize("alpha", [0.0, -1.0])
def test_a_bad_alpha_is_named_and_changes_nothing(page, alpha):
    page = page().set("alpha", alpha)
    assert "alpha must be a finite number above 0" in page.text
    assert (page["alpha"], page.last_cost) == (0.1, pytest.approx(FIRST))
    assert "must be" not in page.set("iterations", 5).text


def test_no_feature_fits_a_constant_and_keeps_the_settings(page):
    page = page().set("alpha", 0.05).set("features", [])
    assert page.shown.run.model.formula == "mpg ~ 1"
    assert page.set("features", ["drat"])["alpha"] == 0.05


def test_choosing_the_feature_as_the_target_swaps_them(page):
    assert page().set("target", "wt")["features"] == ["mpg"]


@pytest.mark.parametrize("remedy", ["Use α = 0.1", "Scale the features"])
def test_a_remedy_mends_the_run(page, remedy):
    page = page().set("alpha", 0.2)
    assert "Diverged: α = 0.2 is above 0.1639" in page.text
    assert page.click(remedy).last_cost == pytest.approx(FIRST, rel=1e-3)


def test_the_method_controls_reach_the_solver(page):
    page = page().set("batching", "mini-batch").set("batch_size", 5).set("seed", 7)
    page.set("rule", "adam").set("beta1", 0.5).set("schedule", "exponential").set("decay", 0.002)
    want = cars(
        scale=False, alpha=0.1, iterations=1000, batch_size=5, seed=7, rule="adam", beta1=0.5,
        schedule="exponential", decay=0.002,
    )  # fmt: skip
    assert page.last_cost == want.cost


def test_too_much_work_offers_what_would_fit(page):
    page = page("data=simulated&rows=100000&batch_size=1&alpha=0.01&iterations=10000000")
    assert "would take over 30 seconds" in page.text
    assert page.app.main.button[0].label.startswith("Run ")
    assert page.set("iterations", 1).scene


def test_simulated_data_converges_beside_its_truth_and_sources_keep_their_settings(page):
    page = page().set("alpha", 0.03).set("data", "simulated").set("columns", 3)
    assert page["features"] == ["x1", "x2", "x3"]
    assert "Converged" in page.text
    assert ">True<" in page.text
    assert (page.set("data", "mtcars")["alpha"], page["scale"]) == (0.03, False)


def test_a_pinned_run_races_and_is_set_aside_for_another_target(page):
    page = page("tab=compare").click("Pin this run").set("scale", True)
    assert race.labels(page.shown.runs) == ["scaled", "raw"]
    assert "<td>41</td>" in page.text
    assert "<td>466</td>" in page.text
    assert len(page.set("target", "qsec").shown.runs) == 1
    assert "another target" in page.text
    assert len(page.set("target", "mpg").shown.runs) == 2
    assert len(page.click("Unpin 2").shown.runs) == 1


@pytest.mark.parametrize(
    ("preset", "runs"), [("Scaled against", 2), ("Batch, mini", 3), ("All", 6)]
)
def test_a_ready_made_race_suits_each_run_and_its_link_repeats_it(page, preset, runs):
    first = page("tab=compare").click(preset)
    assert len(set(race.labels(first.shown.runs))) == runs
    assert "not reached" not in first.text
    assert [run.cost for run in page(first.link).shown.runs] == [r.cost for r in first.shown.runs]


@pytest.mark.parametrize("tab", TABS)
@pytest.mark.parametrize("link", ["", "alpha=50", "features=wt,hp&rule=adam&batch_size=1"])
def test_every_tab_opens_alone(page, tab, link):
    page = page(f"{link}&tab={tab}")
    assert [bool(each.children) for each in page.app.tabs] == [name == tab for name in TABS]


def test_the_arithmetic_can_be_checked_by_hand(page):
    # Σ mpg / 32 = 20.090625 and Σ mpg·wt / 32 = 59.6798.
    page = page("tab=arithmetic")
    assert r"\theta_{0} \gets 0 - 0.1 \cdot (-20.0906) = 2.00906" in page.text
    assert r"\theta_{1} \gets 0 - 0.1 \cdot (-59.6798) = 5.96798" in page.text
    assert "return theta - step.alpha * g" in page.text
    assert "From step 7 to step 8" in page.set("step", 7).text
    assert page.scene["seek"]["step"] == 7
    assert "/ 0.978457" in page.set("scale", True).text


@pytest.mark.parametrize("name", LESSONS)
def test_a_lesson_asks_before_it_shows(page, name):
    page = page().set("lesson", name)
    assert page.view.asking
    assert [info.value for info in page.app.info] == [f"**Predict.** {LESSONS[name].question}"]
    assert not (page.app.tabs or page.app.success or page.app.warning or page.app.error)
    assert not page.click("Reveal").view.asking
    assert page.link == f"lesson={name}&revealed=true"
    assert page.set("iterations", 3)["lesson"] == ""


def test_a_typed_link_works_and_its_faults_are_named(page):
    page = page("target=mpg&features=disp&scale=false&alpha=0.001&iterations=200&rule=sgd&colour=1")
    assert (page["features"], page["alpha"], page["iterations"]) == (["disp"], 0.001, 200)
    assert "“rule=sgd” was not used: rule must be one of plain" in page.text
    assert "“colour=1” was not used" in page.text
    assert "“weight”, which “mtcars” does not have" in page.go_to("features=weight").text
    assert page.set("features", ["wt"]).scene


def test_going_back_restores_the_page(page):
    page = page().set("alpha", 0.02)
    earlier = page.link
    page.set("scale", True).go_to(earlier)
    assert (page["scale"], page["alpha"]) == (False, 0.02)


def test_the_model_controls_reach_the_solver(page):
    page = page().set("loss", "mse").set("scaling", "range").set("degree", 3).set("ridge", 0.5)
    page.set("holdout", 0.25).set("holdout_seed", 4).set("intercept", False)
    want = cars(
        loss="mse", scale="range", degree=3, ridge=0.5, holdout=0.25, holdout_seed=4,
        intercept=False, alpha=0.1, iterations=1000,
    )  # fmt: skip
    assert page.last_cost == want.cost
    assert page.set("scale", False)["scaling"] is False
    assert page.set("scale", True)["scaling"] == "range"
    assert "Held out must be a share" in page.set("holdout", 25.0).text
    assert page["holdout"] == 0.25


def test_a_target_with_two_values_is_offered_logistic_regression_and_the_next_is_not(page):
    page = page("scale=true").set("target", "am")
    assert "“am” has only two values" in page.text
    assert page.click("Use logistic").shown.run.status == "converged"
    assert (page["loss"], "only two values" in page.text) == ("logistic", False)
    assert page.set("target", "hp")["loss"] == "half-mse"
    assert page.shown.run.status == "converged"


def test_text_with_two_values_can_be_the_target(page):
    rows = "".join(f"{i},{i * i % 5},{'yes' if i in (3, 6, 8, 9) else 'no'}\n" for i in range(10))
    page = page().upload("exam.csv", f"hours,sleep,passed\n{rows}".encode())
    assert page.set("target", "passed").shown.run.model.classes == ("no", "yes")
    assert (page["loss"], page.widget("loss").disabled) == ("logistic", True)


def test_a_ready_made_race_keeps_the_model_and_says_what_it_replaced(page):
    page = page("scale=true&degree=2&ridge=1&pin1.alpha=0.01&tab=compare")
    mine = page.view
    page.click("All update").click("Scaled against")
    assert {(run.settings.degree, run.settings.ridge) for run in page.shown.runs} == {(2, 1)}
    assert "took the place of your 1 pinned run" in page.text
    assert page.click("Bring back").view == mine


@pytest.mark.parametrize("tab", TABS)
def test_homework_gives_no_answer_away(page, tab):
    page = page(f"answers=hidden&alpha=0.01&iterations=20&pin1.iterations=30&tab={tab}")
    assert not {"Learning rate", "Check"} & {each.label for each in page.app.tabs}
    for answer in ("37.285", "5.344", "4.348", "0.1639", "onverged", "nfinished", "Find an α"):
        assert answer not in page.text + " ".join(button.label for button in page.app.button)
    assert "answers=hidden" in page.set("scale", True).set("data", "simulated").link


def test_a_control_is_made_anew_only_when_it_is_changed_from_elsewhere(page):
    page = page()
    first = page.widget("scale").key
    assert page.set("scale", True).set("alpha", 0.05).widget("scale").key == first
    assert page.go_to("scale=false").widget("scale").key != first


def test_a_full_server_says_so_and_loses_nothing(page, monkeypatch):
    page = page().upload("a.csv", b"x,y\n1,2\n3,5\n4,9\n").set("alpha", 0.25)
    with monkeypatch.context() as full:
        full.setattr(limits, "LIGHT_BYTES", 1000)
        full.setattr(limits, "WORKING_BYTES", limits.SERVER_BYTES)
        page.upload("b.csv", b"x,y\n" + b"1,2\n3,7\n" * 500)
        assert "“b.csv” was not kept. The server's memory" in page.text
        assert (page.shown.dataset.name, page["alpha"]) == ("a.csv", 0.25)
        assert "The server's memory" in page.go_to("data=simulated&data_seed=77&alpha=0.3").text
    assert page.click("Try again").shown.run.alpha == 0.3


def test_a_race_with_held_out_rows_compares_their_cost(page):
    page = page("scale=true&holdout=0.25&pin1.ridge=20&pin2.holdout=0&tab=compare")
    pinned = cars(alpha=0.1, iterations=1000, holdout=0.25, ridge=20)
    assert f"<td>{pinned.history['held_out_cost'].iloc[-1]:.6g}</td>" in page.text
    assert "fitted to other rows" in page.text


def test_back_from_the_empty_uploader_redraws_the_sidebar(page):
    assert page().set("data", "upload").go_to("")["data"] == "mtcars"


def test_the_sidebar_reads_a_number_as_the_player_does(page):
    page = page("data=simulated").set("loss", "huber").set("delta", "0,5").set("noise", "2,5")
    assert (page.shown.run.settings.delta, page.view.experiment.data.noise) == (0.5, 2.5)
    assert "could be 1.5 or 1500" in page.set("ridge", "1,500").text
    assert "Huber's δ must be a number" in page.set("delta", "wide").text
    assert (page["ridge"], page["delta"]) == (0, 0.5)
    assert page.set("delta", "")["delta"] == 1
