import csv
import io
import subprocess
import sys

import numpy as np
import pandas as pd
import pytest

import gdcore
from gdcore.data.datasets import Simulation
from gdcore.data.reading import Reading
from gdcore.export import scripts, tables
from gdcore.export.standalone import standalone_html
from tests.support import AWKWARD, awkward_table, cars, fit_all, program

UNTIDY = (
    'Field notes\n\nsite;"rain\n(mm)";when;yield\n'
    "north;1.200,5;2024-03-01;4,5\nsouth;980,0;2024-03-05;?\nSüd;1.010,2;2024-03-09;3,1\n"
    "north;1.340,9;2024-03-15;5,2\nSüd;870,4;2024-04-02;2,9\nnorth;990,0;2024-04-11;4,4\n"
).encode()


def untidy_run(**settings):
    frame = gdcore.read_table(UNTIDY).frame
    return gdcore.fit(frame, "yield", frame.columns[:-1], **settings)


RUNS = {
    "raw, from a start": lambda: cars(scale=False, alpha=0.1, iterations=300, start=[1, -2]),
    "diverging": lambda: cars(scale=False, alpha=0.17, iterations=40),
    "awkward": lambda: gdcore.fit(awkward_table(), AWKWARD[-1], AWKWARD[:-1], iterations=9),
    "untidy": lambda: untidy_run(alpha=0.1, iterations=25),
    "large": lambda: gdcore.fit(awkward_table(2000), AWKWARD[0], AWKWARD[1:], iterations=9),
}


@pytest.mark.parametrize("name", RUNS)
@pytest.mark.parametrize("language", ["numpy", "r"])
def test_a_script_reproduces_the_run(name, language, tmp_path):
    run = RUNS[name]()
    command = [sys.executable, "-X", "utf8"] if language == "numpy" else [program("Rscript")]
    script = scripts.numpy_script(run) if language == "numpy" else scripts.r_script(run)
    (tmp_path / "script").write_text(script, encoding="utf-8")
    if scripts.needs_data_file(run):
        (tmp_path / scripts.DATA_FILE).write_bytes(tables.data_csv(run))
    lines = subprocess.check_output([*command, "script"], cwd=tmp_path).splitlines()
    np.testing.assert_allclose([float(line.split()[0]) for line in lines], run.theta, rtol=1e-9)


def test_the_fit_call_repeats_any_run(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "it's.csv").write_bytes(UNTIDY)
    simulation = Simulation(50, 2, data_seed=4)
    for run, data in [
        (cars(rule="nesterov", batch_size=3, seed=2, momentum=0.5, start=[1, 2]), "mtcars"),
        (fit_all(simulation.frame(), schedule="exponential", iterations=7), simulation),
        (untidy_run(), Reading(decimal=",", header=3, missing=("n/a",))),
    ]:
        names = {}
        exec(scripts.fit_call(run, data, "it's.csv"), names)
        assert names["run"].history.equals(run.history)


def test_csv_files_hold_every_digit():
    run = cars(["wt", "hp"], alpha=0.1, iterations=20)
    history = pd.read_csv(io.BytesIO(tables.history_csv(run)))
    assert history.equals(run.history)
    table = pd.read_csv(io.BytesIO(tables.coefficients_csv(run)))
    assert table["coefficient"].tolist() == run.coefficients.tolist()


@pytest.mark.parametrize("name", ["=1+1", "+1", "-1", "@SUM(A1)", "\t=1", " =1", "\r=1", "a\n=1"])
@pytest.mark.parametrize("export", [tables.coefficients_csv, tables.data_csv])
def test_no_cell_is_a_formula(name, export):
    run = fit_all(pd.DataFrame({name: [1, 2, 4], "y": [1, 3, 4]}))
    lines = export(run).decode("utf-8-sig").splitlines()
    texts = [cell for row in csv.reader(lines, quoting=csv.QUOTE_NONNUMERIC) for cell in row]
    assert not [text for text in texts if isinstance(text, str) and text.strip()[0] in "=+-@"]


def test_the_saved_page_says_which_data_it_holds():
    assert "“mpg” and “wt” for all 32 rows used from “mtcars”, with the rows" in standalone_html(
        [cars()], "mtcars", (0, 1), False
    )
    run = fit_all(gdcore.simulate(5000))
    assert "1,000 of the 5,000 rows" in standalone_html([run], "mine.csv", (0, 1), False)
