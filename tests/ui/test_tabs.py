"""The Coefficients, Learning rate, Surface, Arithmetic and Download tabs."""

import math
import re
from dataclasses import replace

import numpy as np
import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

import gdcore
from gdcore.explain import formulas
from gdcore.explain.worked_step import worked_step
from gdcore.page import catalog
from gdcore.page.view import Experiment, View
from gdcore.solver.rules import RULES
from gdcore.ui import components
from gdcore.ui.tabs import download
from gdcore.wording import number
from tests.export.choices import choices, mixed_table

TABS = ("coefficients", "learning-rate", "surface", "arithmetic", "download")
ANSWERS = re.compile("least.squares|likelihood|optimum|exact|least cost|separable|converged", re.I)


@pytest.fixture
def mixed(monkeypatch):
    dataset = catalog.Dataset("mixed", mixed_table())
    monkeypatch.setitem(catalog.NAMED, "mixed", lambda: dataset)


@pytest.fixture
def files(monkeypatch):
    """What each download button would save, by the file's name."""
    made = {}
    monkeypatch.setattr(download, "offer", lambda _, name, make: made.update({name: make()}))
    return made


@pytest.fixture
def panels(monkeypatch):
    drawn, chart = [], components.chart
    monkeypatch.setattr(
        components, "chart", lambda key, panel: drawn.append(panel) or chart(key, panel)
    )
    return drawn


@settings(max_examples=40, suppress_health_check=list(HealthCheck))
@given(choices(), st.none() | choices(), st.sampled_from([None, 0.01, 1e4]), st.booleans())
def test_every_tab_and_download_works_for_every_choice(
    page, mixed, files, panels, chosen, rival, alpha, hidden
):
    experiment = Experiment("mixed").but(**chosen, alpha=alpha, iterations=30, shuffle=not hidden)
    kept = ("rule", "scale", "batch_size", "ridge", "degree", "intercept")
    pins = (experiment.but(**{key: rival[key] for key in kept}),) if rival else ()
    files.clear()
    panels.clear()
    page, text = page(), ""
    for tab in TABS:
        page.act(
            lambda _, tab=tab: View(
                experiment, pins, tab=tab, answers="hidden" if hidden else "shown", step=5
            )
        )
        text += page.text
    run = page.shown.run
    assert number(run.coefficients.iloc[-1], 6) in text
    classifies = chosen["loss"] == "logistic"
    assert ("Accuracy" in text, "RMSE" in text) == (classifies, not classifies)
    assert f"def {chosen['rule']}(" in text
    assert any(name.endswith(".R") for name in files) != ("There is no script" in text)
    assert not re.search(r"\b(nan|inf)\b", text)
    if hidden:
        saved = [str(content) for name, content in files.items() if not name.endswith(".html")]
        words = [str([panel.get(key) for key in ("title", "note", "alt")]) for panel in panels]
        assert not ANSWERS.search(" ".join([text, *saved, *words]))
        assert not any(run.verdict.text[:30] in str(content) for content in files.values())


def value_of(tex):
    """What a worked formula comes to, by Python's own arithmetic."""
    for old, new in [
        (r"\cdot", "*"), (r"\times", "*"), (r"\frac", ""), ("}{", ")/("), ("\\", ""), ("^", "**"),
        ("{", "("), ("}", ")"),
    ]:  # fmt: skip
        tex = tex.replace(old, new)
    return eval(tex, {"sqrt": math.sqrt, "e": math.e})


@given(choices(), st.integers(0, 9))
def test_the_worked_numbers_add_up_to_the_runs_next_step(chosen, step):
    run = gdcore.fit(mixed_table(), **chosen, alpha=1e-3, iterations=10)
    update = worked_step(run, step)
    np.testing.assert_allclose(update.after["theta"], run.thetas[step + 1], rtol=1e-12)
    lines = formulas.worked_lines(run, update, step, range(run.problem.n))
    assert len(lines) >= run.problem.n * len(RULES[chosen["rule"]].formula)
    for line in lines:
        working, result = re.split(r"&\\gets|&=| = ", line)[1:]
        rounding = (
            3e-5 * abs(value_of(re.split(" [-+] ", working)[0])) if "frac" not in working else 0
        )
        slack = rounding + 3e-5 * abs(update.before["theta"]).max()
        assert value_of(working) == pytest.approx(value_of(result), rel=1e-4, abs=slack), line


@pytest.mark.parametrize(
    ("link", "formula"),
    [
        ("", r"J &= \frac{1}{2 \cdot 32} \sum_i"),
        ("loss=mse", r"g_{j} &= \frac{2}{32} \sum_{i}"),
        ("loss=mse&ridge=1&holdout=0.25", r"+ \frac{2\lambda}{24} \theta_j"),
        ("ridge=1", r"+ \frac{\lambda}{2 \cdot 32} \sum_{j \ge 1} \theta_j^2"),
        ("target=am&features=wt&loss=logistic", r"\frac{1}{1 + e^{-z_i}}"),
        ("batch_size=5", r"\frac{1}{5} \sum_{i \in \text{batch}}"),
        ("schedule=inverse-time", r"\frac{\alpha_0}{1 + k \cdot \text{passes}}"),
        ("scale=min-max", r"b_j \cdot \text{min}_j"),
        ("intercept=false", r"\theta_{1} \gets 0 - "),
    ],
)
def test_a_formula_follows_the_choice(page, link, formula):
    assert formula in page(f"{link}&tab=arithmetic").text


def test_the_coefficients_say_which_step_they_show_and_score_the_held_out_rows(page):
    page = page("holdout=0.25&iterations=40&batch_size=6&alpha=0.01")
    run = page.shown.run
    held = gdcore.load_dataset("mtcars").loc[run.held_out]
    rmse = np.sqrt(np.mean((run.predict(held) - held["mpg"]) ** 2))
    assert f"RMSE, held out</th><td>{number(rmse, 6)}</td>" in page.text
    assert "step 160, after 40 epochs" in page.text


def test_the_true_coefficients_follow_the_terms(page):
    page = page("data=simulated&degree=2&intercept=false")
    rows = re.findall(r"<td>([^<]*)</td><td>[^<]*</td></tr>", page.text)
    assert rows[:2] == ["3", "0"]


def test_in_a_race_each_download_says_which_run_it_holds(page, files):
    page = page("tab=download")
    page.act(lambda view: replace(view, pins=(view.experiment.but(alpha=0.01),)))
    files.clear()
    page.set("saved-run", page.widget("saved-run").options[1])
    assert files["descent-run2.py"].startswith("# Run 2 of 2 in the race.")
    assert "alpha = 0.01\n" in files["descent-run2.py"]
    assert {"gdcore-history-run2.csv", "gdcore-coefficients-run2.csv"} < set(files)
    assert "alpha=0.01," in page.text


def test_a_typed_case_is_predicted_by_both_fits_and_drawn(page):
    page = page("iterations=10")
    assert not [box for box in page.app.text_input if box.key.startswith("case")]

    def typed(text):
        page.app.session_state["prediction"] = True  # AppTest cannot click an expander open
        page.app.session_state["case-mtcars-wt"] = text
        return page.run().text

    b0, b1 = page.shown.run.coefficients
    assert f"<td>{number(b0 + 2.5 * b1, 6)}</td><td>23.9239</td>" in typed("2,5")  # as R's lm
    assert "new case" in str(page.scene["fit"])
    assert "far outside the data" in typed("12")
    assert "must be a number" in typed("heavy")
    assert page.view.case == ()


@pytest.mark.parametrize(
    ("pin", "heading", "figures", "leasts"),
    [
        ("loss=mse", "Final RMSE", ["2.94916"] * 2, "4.349 for run 1 and 8.698 for run 2"),
        ("ridge=10", "Final J without the penalty", ["4.34878", "5.13675"], "and 7.579 for run 2"),
        ("rule=momentum", "Final cost", ["4.34878"] * 2, "of the least cost, 4.349"),
    ],
)
def test_compare_says_what_it_compares(page, pin, heading, figures, leasts):
    text = page(f"scale=true&tab=compare&pin1.{pin}").text
    assert f">{heading}<" in text and leasts in text
    assert re.findall(r"<td>([\d.]+)</td><td>converged", text) == figures
