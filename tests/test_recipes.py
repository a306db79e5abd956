"""The manual's recipes, each added to a copy of the package as a reader would add it."""

import re
import runpy
import shutil
import subprocess
import sys
from dataclasses import replace

import pytest

from gdcore.solver.losses import LOSSES
from gdcore.solver.setting import POSITIVE, Setting
from tests.support import ROOT

EVERYWHERE = """
import numpy as np
import pytest

from gdcore.explain import formulas
from gdcore.explain.worked_step import worked_step
from gdcore.export.languages import LANGUAGES
from gdcore.page import catalog, links, race
from gdcore.page.evaluate import evaluate
from gdcore.solver.rules import RULES
from tests.export.test_scripts import check_script
from tests.support import CARS, arrays, cars

NEW = {"rule": "adamax", "schedule": "inverse-root", "loss": "expectile", "tau": 0.8}


def shown(link):
    view, faults = links.from_text(link)
    assert not faults
    return evaluate(view, catalog.mtcars())


def test_added_together_they_work_everywhere(tmp_path):
    run = cars(alpha=3, iterations=40, decay=0.1, **NEW)
    (x, y), (theta, v, u) = arrays(CARS, "mpg", ["wt"], scale=True), np.zeros((3, 2))
    for t in range(1, 41):
        errors = x @ theta - y
        g = x.T @ (np.where(errors < 0, 1.6, 0.4) * errors) / 32
        v, u = 0.9 * v + 0.1 * g, np.maximum(0.999 * u, abs(g) + 1e-8)
        theta = theta - 3 / (0.9 + 0.1 * t) ** 0.5 * v / (1 - 0.9**t) / u
    np.testing.assert_allclose(run.theta, theta)
    for language in LANGUAGES:
        check_script(run, language, tmp_path)

    errors = x @ run.optimum - y
    assert abs(x.T @ (np.where(errors < 0, 0.8, 0.2) * errors)).max() < 1e-9
    assert "expectile (τ = 0.8)" in run.method
    assert run.refit(**run.verdict.remedies[0].changes).ends_near
    assert "Dashed: the best line." in str(run.plot().layout)
    assert "τ" in "".join(formulas.model_lines(run, worked_step(run, 3)))
    assert run.check(run.refit(scale="population").theta).causes == ["scaling"]
    link = "&".join(f"{key}={value}" for key, value in run.settings.changed().items())
    assert shown(f"target=mpg&features=wt&{link}").run.cost == pytest.approx(run.cost)


def test_added_rule_is_in_the_race_of_all():
    opening = shown("")
    first, *others = race.PRESETS["All update rules"](opening.view.experiment, opening.run)
    runs = shown(links.to_text(opening.view.showing(first, tuple(others)))).runs
    assert [run.settings.rule for run in runs] == list(RULES)
"""


def test_each_recipe_works_as_the_manual_says(tmp_path):
    for folder in ("gdcore", "tests"):
        shutil.copytree(ROOT / folder, tmp_path / folder, ignore=shutil.ignore_patterns("__py*"))
    shutil.copy(ROOT / "pyproject.toml", tmp_path)
    manual = (ROOT / "docs" / "extending.md").read_text()
    recipes = re.findall(r"In `(gdcore/\S+)`:\n\n```py\n(.*?)```", manual, re.DOTALL)
    assert len(recipes) == 3
    for path, code in recipes:
        with (tmp_path / path).open("a") as file:
            file.write(f"\n\n{code}")
    (tmp_path / "tests" / "test_new.py").write_text(EVERYWHERE)

    tests = ["tests/test_new.py", "tests/solver/test_declarations.py"]
    chosen = "added or adamax or inverse-root or expectile"
    command = [sys.executable, "-m", "pytest", "-q", "--tb=short", *tests, "-k", chosen]
    result = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True)
    assert result.returncode == 0, result.stdout


def test_a_setting_cannot_take_the_name_of_another():
    twin = replace(LOSSES["huber"], parameters={"delta": Setting(2.0, POSITIVE)})
    with pytest.MonkeyPatch.context() as patch, pytest.raises(TypeError, match="named delta"):
        patch.setitem(LOSSES, "twin", twin)
        runpy.run_path(ROOT / "gdcore" / "solver" / "settings.py")
