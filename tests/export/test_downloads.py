import csv
import io
import re

import pandas as pd
import pytest

import gdcore
from gdcore.data.datasets import Simulation
from gdcore.data.reading import Reading
from gdcore.data.typed_points import TypedPoints
from gdcore.export import html_tables, script_data, tables
from gdcore.export.call import fit_call
from gdcore.export.standalone import standalone_html
from gdcore.page import catalog
from gdcore.page.catalog import Dataset
from tests.export.choices import mixed_table
from tests.support import CARS, cars, fit_all

UNTIDY = (
    'Field notes\n\nsite;"rain\n(mm)";when;yield\n'
    "north;1.200,5;2024-03-01;4,5\nsouth;980,0;2024-03-05;?\nŁódź;1.010,2;2024-03-09;3,1\n"
    "north;1.340,9;2024-03-15;5,2\nŁódź;870,4;2024-04-02;2,9\nnorth;990,0;2024-04-11;4,4\n"
)


def test_the_fit_call_repeats_any_run(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    simulation = Simulation(50, 2, data_seed=4)
    gearbox = gdcore.fit(CARS, "am", ["wt"], loss="logistic", degree=2, ridge=1, holdout=0.2)
    cases = [
        (cars(rule="nesterov", batch_size=3, seed=2, start=[1, 2]), "mtcars", catalog.mtcars()),
        (gearbox, "mtcars", catalog.mtcars()),
        (fit_all(simulation.frame(), scale="range"), simulation, catalog.simulated(simulation)),
    ]
    cases.append((cars(holdout=("gear", "5")), "mtcars", catalog.mtcars()))
    for typed in (TypedPoints(), TypedPoints(tuple((i / -7e5, i * i * 1e16) for i in range(100)))):
        cases.append((gdcore.fit(typed.frame(), "y", iterations=9), typed, catalog.shared(typed)))
    reading = Reading(decimal=",", header=3, missing=("n/a",), rename={"site": "it's"})
    for name, content in [("it's.csv", UNTIDY.encode()), ("old.csv", UNTIDY.encode("cp1250"))]:
        (tmp_path / name).write_bytes(content)
        table = gdcore.read_table(content, language="pl", **reading.keywords())
        run = gdcore.fit(table.frame, "yield", iterations=25)
        cases.append((run, reading, Dataset(name, table.frame, table)))
    for run, data, dataset in cases:
        names = {}
        exec(fit_call(run, data, dataset), names)
        assert names["run"].history.equals(run.history)
        assert names["run"].terms == run.terms


@pytest.mark.parametrize(
    ("run", "answers", "exact"),
    [
        (cars, True, ["least_squares"]),
        (cars, False, []),
        (lambda: cars(ridge=1), True, ["penalised_optimum"]),
        (lambda: gdcore.fit(CARS, "am", ["wt"], loss="logistic"), True, ["maximum_likelihood"]),
        (lambda: gdcore.fit(mixed_table(), "large", ["a"], loss="logistic"), True, []),
    ],
)
def test_the_exact_column_is_named_for_what_it_is(run, answers, exact):
    table = pd.read_csv(io.BytesIO(tables.coefficients_csv(run(), answers)))
    assert list(table) == ["term", "coefficient", *exact, "theta"]


def test_csv_files_hold_every_digit():
    run = cars(["wt", "hp"], alpha=0.1, iterations=20)
    history = pd.read_csv(io.BytesIO(tables.history_csv(run)))
    assert history.equals(run.history)
    table = pd.read_csv(io.BytesIO(tables.coefficients_csv(run)))
    assert table["coefficient"].tolist() == run.coefficients.tolist()


@pytest.mark.parametrize("name", ["=1+1", "+1", "-1", "@SUM(A1)", "\t=1", " =1", "\r=1", "a\n=1"])
@pytest.mark.parametrize(
    "export", [tables.coefficients_csv, lambda run: script_data.data_file(run.model)]
)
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


def test_without_an_intercept_each_r_squared_says_which_it_is():
    def scores(**keywords):
        table = html_tables.scores_table(cars(**keywords))
        return dict(re.findall(r">([^<]*R²)</th><td>[^<]*</td><td>([^<]*)<", table))

    # From R's summary(lm(mpg ~ wt)) and summary(lm(mpg ~ 0 + wt)), and the latter's residuals.
    assert scores() == {"R²": "0.752833"}
    assert scores(intercept=False) == {"Centred R²": "−2.49596", "Uncentred R²": "0.71966"}
