"""The docs' Python examples run, and their links open."""

import re

import numpy as np
import pytest

from gdcore.page import catalog, links
from gdcore.page.evaluate import evaluate
from gdcore.page.point_edits import place
from tests.support import ROOT

PAGES = {path: path.read_text() for path in [ROOT / "README.md", *ROOT.glob("docs/*.md")]}
LINKS = sorted({link for text in PAGES.values() for link in re.findall(r'8501/\?([^)>"]*)', text)})
EXAMPLES = {
    f"{path.name} {index}": code
    for path, text in PAGES.items()
    for index, code in enumerate(re.findall(r"```python\n(.*?)```", text, re.DOTALL))
}


@pytest.mark.parametrize("name", EXAMPLES)
def test_an_example_runs_and_prints_what_it_says(name, tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    for file in re.findall(r'read_table\("([^"]+)"', EXAMPLES[name]):
        (tmp_path / file).write_text("x;y\n1,5;2\n2,5;-200\n4;7\n")
    exec(EXAMPLES[name], {})
    printed = capsys.readouterr().out
    for promised in re.findall(r"print\(run.*\)  # (.*)", EXAMPLES[name]):
        assert promised in printed


@pytest.mark.parametrize("link", LINKS)
def test_a_link_opens_without_a_fault(page, link):
    page = page(link)
    if "+" in link:  # Streamlit takes it for a space, until the browser sends the address as it is
        page.go_to(link)
    assert not page.visit.snapshot.faults
    assert page.shown.runs or link == "data=upload"


def view_in_the_unit(words):
    unit = PAGES[ROOT / "docs/teaching.md"]
    return links.from_text(re.search(rf"\[{words}\]\(\S*?\?(.*?)\)", unit)[1])[0]


def run_of(view):
    return evaluate(view, catalog.shared(view.experiment.data)).run


def test_the_first_class_has_its_functions_right():
    run = run_of(view_in_the_unit("x²"))
    np.testing.assert_allclose(run.thetas[:3, 0], [4, 2.4, 1.44])
    assert run.refit(alpha=0.5).arrival == 1
    assert [run.refit(alpha=a).verdict.cause for a in (1, 1.01)] == ["hopping", "diverged"]

    run = run_of(view_in_the_unit("Two minima"))
    assert run.refit(start=0.12).theta[0] < 0 < run.refit(start=0.14).theta[0]

    run = run_of(view_in_the_unit("This run on x² . 2y²"))
    assert run.status == "diverged" and abs(run.theta[0]) < 1e-6


def test_the_first_class_has_its_three_points_right():
    run = run_of(view_in_the_unit("Three points"))
    np.testing.assert_allclose([run.cost, *run.gradient], [9, -4, -9])
    np.testing.assert_allclose(run_of(view_in_the_unit("the first step")).theta, [0.4, 0.9])

    view = view_in_the_unit("The whole descent")
    np.testing.assert_allclose(run_of(view).coefficients, [1, 1.5], atol=1e-4)
    assert run_of(place(view, 2, (4, 6))).status == "diverged"


@pytest.mark.parametrize("path", PAGES, ids=lambda path: path.name)
def test_the_files_linked_to_exist(path):
    targets = re.findall(r"\]\((?!http)([^)#]+)", PAGES[path])
    assert [target for target in targets if not (path.parent / target).exists()] == []
