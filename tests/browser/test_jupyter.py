"""A run in JupyterLab, with a real kernel."""

import os
import secrets
import sys

import nbformat
import pytest
from playwright.sync_api import expect

from tests.browser.drivers import listening
from tests.browser.looking import step
from tests.support import ROOT

NAME = "$a$ <i>b</i> $c$"
CELLS = [
    f"import gdcore\ncars = gdcore.load_dataset('mtcars').rename(columns={{'wt': {NAME!r}}})\n"
    f"run = gdcore.fit(cars, 'mpg', [{NAME!r}], alpha=0.1, iterations=100)\nrun",
    "run.plot()",
    "run.play()",
    "run.refit(alpha=0.5, iterations=7).play()",
]


@pytest.fixture
def lab(browser, tmp_path):
    cells = [nbformat.v4.new_code_cell(code) for code in CELLS]
    kernel = {"kernelspec": {"name": "python3", "display_name": "Python"}}
    nbformat.write(nbformat.v4.new_notebook(cells=cells, metadata=kernel), tmp_path / "run.ipynb")
    token, homes = secrets.token_hex(), ("JUPYTER_CONFIG_DIR", "JUPYTER_DATA_DIR", "IPYTHONDIR")
    command = ["env", f"PYTHONPATH={ROOT}", *(f"{home}={tmp_path / home}" for home in homes)]
    command += [sys.executable, "-m", "jupyterlab", "--no-browser", "--ip=127.0.0.1"]
    command += [f"--ServerApp.root_dir={tmp_path}", f"--IdentityProvider.token={token}"]
    command += ["--expose-app-in-browser", *(["--allow-root"] if os.getuid() == 0 else [])]
    command += [  # or it would ask the internet for news, updates and extensions
        "--LabApp.news_url=None",
        "--LabApp.check_for_updates_class=jupyterlab.NeverCheckForUpdate",
        "--LabApp.extension_manager=readonly",
    ]
    options = {"viewport": {"width": 1366, "height": 2400}, "reduced_motion": "reduce"}
    with (
        listening(lambda port: [*command, f"--port={port}"]) as port,
        browser.new_page(**options) as page,
    ):
        home, requests = f"http://127.0.0.1:{port}", []
        page.set_default_timeout(120_000)
        page.on("request", lambda request: requests.append(request.url))
        page.goto(f"{home}/lab/tree/run.ipynb?token={token}")
        page.get_by_text("| Idle").wait_for()
        command_in(page, "notebook:run-all-cells")
        page.locator(".jp-OutputArea iframe").nth(1).wait_for()
        yield page
        assert not [url for url in requests if not url.startswith((home, "data:", "blob:"))]


def command_in(page, name, **arguments):
    page.evaluate(
        "([name, args]) => void jupyterapp.commands.execute(name, args)", [name, arguments]
    )


def test_the_table_the_figure_and_two_players(lab):
    outputs = lab.locator(".jp-OutputArea-output")
    expect(outputs.first).to_contain_text("Converged")
    expect(outputs.first.locator("tbody th").last).to_have_text(NAME)
    expect(outputs.nth(1).locator(".xtitle")).to_have_text(NAME)
    expect(outputs.nth(1).locator(".subplot")).to_have_count(3)

    frames = lab.locator(".jp-OutputArea iframe")
    first, second = (frames.nth(index).content_frame for index in range(2))
    expect(first.locator(".gd-equation")).to_contain_text(NAME)
    expect(second.locator(".gd-step")).to_have_text("Iteration 7 of 7")
    expect(lab.get_by_text("trust the notebook")).to_have_count(0)
    assert second.locator("html").evaluate("(page) => page.scrollHeight <= innerHeight")

    # In a player, keys are that player's. To the notebook these would add and delete cells.
    first.locator(".gd-step").click()
    for key in ("Home", "ArrowRight", "ArrowRight", "b", "b", "d", "d"):
        lab.keyboard.press(key)
    assert (step(first), step(second)) == (2, 7)
    expect(lab.locator(".jp-Cell")).to_have_count(4)

    # On the player's cell, they are the notebook's.
    lab.locator(".jp-InputPrompt").nth(2).click()
    for key in ("ArrowLeft", "Home", "b"):
        lab.keyboard.press(key)
    expect(lab.locator(".jp-Cell")).to_have_count(5)
    assert (step(first), step(second)) == (2, 7)

    command_in(lab, "apputils:change-theme", theme="JupyterLab Dark")
    expect(first.locator(".gd-player")).to_have_attribute("data-theme", "dark")
