import html
import json

import numpy as np
import pytest
from hypothesis import given, settings

import gdcore
from gdcore.explain import trials
from gdcore.export import variants
from gdcore.export.standalone import standalone_html
from tests.export.choices import choices, mixed_table
from tests.support import CARS, LARGEST, arrays, cars, cost, embedded, fit_all, largest, unpacked


def saved(*runs, answers=True, told=False):
    """The file, and its scenes by whether they are scaled and by α. `told` unzips its words."""
    text = standalone_html(runs, "mine.csv", (0, 1), False, answers)
    content = embedded(text)

    def opened(part):
        if isinstance(part, list):
            return [opened(each) for each in part]
        if not isinstance(part, dict):
            return part
        if "$" in part:
            return opened(content["parts"][part["$"]])
        return {key: opened(each) for key, each in part.items()}

    text += json.dumps(content, ensure_ascii=False) if told else ""
    return text, {(run["scale"], run["alpha"]): opened(run["scene"]) for run in content["runs"]}


def test_each_run_in_the_file_is_the_textbooks_and_has_its_own_verdict():
    _, scenes = saved(cars(alpha=0.1, iterations=30))
    assert next(iter(scenes)) == (True, 0.1)
    for (scale, alpha), scene in scenes.items():
        x, y = arrays(CARS, "mpg", ["wt"], scale)
        theta, told = np.zeros(2), scene["run0"]
        for _ in range(int(unpacked(told["steps"])[-1])):
            theta = theta - alpha * x.T @ (x @ theta - y) / len(y)
        drawn = unpacked(told["excess"])[-1] + told["leastCost"]
        assert drawn == pytest.approx(cost(x, y, theta), rel=1e-5)
        assert (
            scene["verdict"]["text"] == cars(scale=scale, alpha=alpha, iterations=30).verdict.text
        )
    for scale in (True, False):
        x, _ = arrays(CARS, "mpg", ["wt"], scale)
        limit = 2 / np.linalg.eigvalsh(x.T @ x / len(x))[-1]
        shares = np.array([alpha / limit for scaled, alpha in scenes if scaled == scale])
        assert len(shares) > 25
        assert shares.min() < 0.001
        assert np.any((shares > 0.95) & (shares < 1))
        assert np.any((shares > 1) & (shares < 1.05))


@settings(max_examples=10, deadline=None)
@given(choices())
def test_any_run_can_be_saved_and_a_remedy_does_all_that_it_says(keywords):
    keywords = keywords | {"rule": "plain", "iterations": 20}
    run = gdcore.fit(mixed_table(), alpha=50, **keywords)
    text, scenes = saved(run)
    assert len(text.encode()) < 3_500_000
    scalings = {True, False} if keywords["features"] else {bool(run.settings.scale)}
    assert {scale for scale, _ in scenes} == scalings
    changes = {remedy.label: remedy.changes for remedy in run.verdict.remedies}
    for button in scenes[bool(run.settings.scale), 50]["verdict"]["remedies"]:
        remedied = run.refit(**changes[button["label"]])
        assert remedied.iterations == 20
        led_to = scenes[button["set"]["scale"], button["set"]["alpha"]]
        assert led_to["verdict"]["text"] == remedied.verdict.text


def test_homework_holds_no_answer_even_in_its_choice_of_alphas():
    runs = [cars(scale=False, alpha=0.01, iterations=50), cars(alpha=0.01, iterations=50)]
    text, scenes = saved(*runs, answers=False, told=True)
    assert all(each["verdict"] is None and not each["alpha"]["limit"] for each in scenes.values())
    told, _ = saved(*runs, told=True)
    for answer in (
        "Least squares",
        "Dashed: the least",
        "minimum is at",
        runs[1].verdict.text[:12],
    ):
        assert answer in told
        assert answer not in text
    heavier = CARS.assign(wt=1.2 * CARS["wt"])  # whose limit is 0.12, and not 0.16
    run = gdcore.fit(heavier, "mpg", ["wt"], scale=False, alpha=0.01, iterations=50)
    assert saved(run, answers=False)[1].keys() == scenes.keys()


@pytest.mark.parametrize("answers", [True, False])
@pytest.mark.parametrize("feature", ["wt", "hp", "qsec"])
def test_its_alphas_find_each_limit_to_two_digits(feature, answers):
    _, scenes = saved(cars([feature], scale=False, alpha=0.01, iterations=200), answers=answers)
    for scale in (True, False):
        x, _ = arrays(CARS, "mpg", [feature], scale)
        limit = 2 / np.linalg.eigvalsh(x.T @ x / len(x))[-1]
        unit = 10 ** (np.floor(np.log10(limit)) - 1)
        for alpha in (np.ceil(limit / unit - 1e-9) + np.array([-1, 0])) * unit:
            assert (scale, float(f"{alpha:.2g}")) in scenes


def test_it_keeps_the_question_as_text():
    text = standalone_html([cars(iterations=5)], "", (0, 1), False, False, "Is <b>J</b> low?")
    assert "Is &lt;b&gt;J&lt;/b&gt; low? Answers are hidden." in text


def test_a_race_changes_only_its_first_run():
    text, scenes = saved(cars(alpha=0.1, iterations=30), cars(alpha=0.5, iterations=30))
    words = html.unescape(text)
    assert "It holds the race's 2 runs. Only α and the scaling of run 1 can be" in words
    assert len({scene["run1"]["excess"]["bdata"] for scene in scenes.values()}) == 1


def test_a_start_is_kept_only_in_its_own_space():
    _, scenes = saved(cars(scale="range", start=(3, 4), alpha=0.1, iterations=5))
    starts = {(scale, *scene["start"]["theta"]) for (scale, _), scene in scenes.items()}
    assert starts == {(True, 3, 4), (False, 0, 0)}


def test_a_slow_run_has_fewer_companions_or_none_and_says_so(monkeypatch):
    run = cars(alpha=0.1, iterations=30)
    monkeypatch.setattr(variants, "MOST_SECONDS", 10.5 * variants.seconds_each(run))
    text, scenes = saved(run)
    assert len(scenes) == 11
    assert "from 11 runs that were computed beforehand" in text
    monkeypatch.undo()

    text, scenes = saved(cars(alpha=1e-9, iterations=30_000_000))
    assert len(scenes) == 1
    assert "α and scaling are fixed in it" in text


@pytest.mark.parametrize("model", LARGEST)
def test_a_race_of_six_stays_under_the_files_size(model, monkeypatch):
    monkeypatch.setattr(trials, "SECONDS_IN_ALL", 0)  # quicker, and more runs go into the file
    run = largest(model)
    text, _ = saved(*(run.refit(alpha=run.alpha * share) for share in range(1, 7)))
    assert len(text.encode()) <= 3_500_000


def test_wide_data_stays_small():
    text, scenes = saved(fit_all(gdcore.simulate(2000, 18), degree=2, alpha=0.01, iterations=2000))
    assert len(text.encode()) < 3_500_000
    assert len(scenes) > variants.FEWEST_RUNS
