"""Other places in which the package must run, each in a process of its own."""

import ast
import json
import os
import shutil
import subprocess
import sys

import numpy as np
import pytest

import gdcore
from gdcore.solver.rules import RULES
from tests.support import CARS, ROOT


def python(code, folder=ROOT, **environment):
    command = [sys.executable, "-W", "error::RuntimeWarning", "-c", code]
    environment = os.environ | {"PYTHONPATH": str(folder)} | environment
    return subprocess.run(command, cwd=folder, env=environment, check=True, capture_output=True)


def test_every_method_gives_the_same_result_as_plain_python():
    models = [{}, {"loss": "mse", "ridge": 2}, {"loss": "logistic", "schedule": "exponential"}]
    models.append({"loss": "huber", "delta": 0.4})
    runs = [
        {"rule": rule, "batch_size": size, "alpha": 0.02, "iterations": 4} | models[(i + j) % 4]
        for i, rule in enumerate(RULES)
        for j, size in enumerate([None, 5, 1])
    ] + [{"alpha": 1e9, "iterations": 99}]
    code = f"""
import gdcore, json, sys
from gdcore.solver import descent
called = set()
sys.setprofile(lambda frame, *_: called.add(frame.f_code.co_name))
cars = gdcore.load_dataset("mtcars")
runs = [gdcore.fit(cars, "am", ["wt", "hp"], **keywords) for keywords in {runs}]
sys.setprofile(None)
assert called >= {{"predict", "gradient", "update", "descend", "shuffle", "adam"}}
print(json.dumps([run.history.to_numpy().tolist() for run in runs]))
"""
    plain = json.loads(python(code, NUMBA_DISABLE_JIT="1").stdout)
    for keywords, history in zip(runs, plain, strict=True):
        compiled = gdcore.fit(CARS, "am", ["wt", "hp"], **keywords).history
        np.testing.assert_allclose(history, compiled, rtol=1e-9, atol=1e-9, err_msg=str(keywords))


def test_it_runs_with_no_folder_to_write_to(tmp_path):
    shutil.copytree(ROOT / "gdcore", tmp_path / "gdcore", ignore=shutil.ignore_patterns("__py*"))
    for folder in [path for path in tmp_path.rglob("*") if path.is_dir()]:
        (folder / "__pycache__").touch()  # a file in the folder's place stops even root
    nowhere = dict.fromkeys(["HOME", "XDG_CACHE_HOME", "NUMBA_CACHE_DIR"], os.devnull)
    code = "import gdcore; print(gdcore.fit(gdcore.simulate(), 'y').status)"
    assert python(code, tmp_path, **nowhere).stdout.strip() == b"converged"
    assert not list(tmp_path.rglob("*.nbi"))


def test_compiled_files_are_used_again_and_those_of_older_sources_are_removed(tmp_path):
    shutil.copytree(ROOT / "gdcore", tmp_path / "gdcore", ignore=shutil.ignore_patterns("__py*"))

    def compiled_files():
        python("import gdcore; gdcore.fit(gdcore.simulate(), 'y')", tmp_path)
        return {path: path.stat().st_mtime_ns for path in tmp_path.rglob("*.nb[ic]")}

    first = compiled_files()
    assert compiled_files() == first
    with (tmp_path / "gdcore" / "solver" / "rules.py").open("a") as file:
        file.write("# edited")
    second = compiled_files()
    assert len(second) == len(first) > 0
    assert not second.keys() & first.keys()


def test_printing_survives_a_windows_pipe():
    code = """
import gdcore
cars = gdcore.load_dataset("mtcars").rename(columns={"wt": "体重"})
run = gdcore.fit(cars, "mpg", ["体重"], scale=False, alpha=0.2, iterations=10)
print(run, run.verdict, [run.verdict], run.verdict.remedies)
"""
    printed = python(code, PYTHONIOENCODING="cp1252").stdout.decode("cp1252")
    assert "Diverged: alpha = 0.2 is above 0.1639" in printed


def test_an_older_python_is_told_so_in_one_sentence():
    for entry in ("app.py", "gdcore/__init__.py"):
        ast.parse((ROOT / entry).read_text(), feature_version=(3, 8))
    code = "import sys; sys.version_info, sys.version = (3, 12), '3.12.1 (main)'; import gdcore"
    with pytest.raises(subprocess.CalledProcessError) as refusal:
        python(code)
    said = refusal.value.stderr.decode().strip()
    assert said == "gdcore needs Python 3.15 or newer, and this is Python 3.12.1."
