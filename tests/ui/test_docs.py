"""The docs' Python examples run, and their links open."""

import re

import pytest

from tests.support import ROOT

PAGES = {path: path.read_text() for path in [ROOT / "README.md", *ROOT.glob("docs/*.md")]}
LINKS = sorted({link for text in PAGES.values() for link in re.findall(r"8501/\?([^)>]*)", text)})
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
    assert not page.visit.snapshot.faults
    assert page.scene or link == "data=upload"


@pytest.mark.parametrize("path", PAGES, ids=lambda path: path.name)
def test_the_files_linked_to_exist(path):
    targets = re.findall(r"\]\((?!http)([^)#]+)", PAGES[path])
    assert [target for target in targets if not (path.parent / target).exists()] == []
