import io
import re

import numpy as np
import pandas as pd
import pytest

import gdcore
from gdcore.page import linked
from gdcore.page.lessons import BUILT_IN
from tests.support import CARS, ROOT, arrays

EXAMPLE = ROOT / "docs" / "example-class"
UPLOAD = "?data=upload&missing=-99&target=y&features=x&scale=false&alpha=0.1&iterations=1"
FILE = b"x;y\n1;3\n2;3\n5;-99\n3;6\n"
POINTS = pd.DataFrame({"x": [1, 2, 3], "y": [3, 3, 6]})


@pytest.fixture(autouse=True)
def no_class(only_the_built_ins_remain, monkeypatch):
    monkeypatch.delenv("GDCORE_CLASS", raising=False)
    monkeypatch.setattr(linked, "_opened", None)


@pytest.mark.parametrize("form", ["{}", "?{}", " https://a.example/gd/?{}&embed=true#top\n"])
def test_a_link_gives_the_textbooks_run(form):
    run = gdcore.from_link(form.format("target=mpg&features=wt,hp&alpha=0.05&iterations=40"))
    x, y = arrays(CARS, "mpg", ["wt", "hp"], True)
    theta = np.zeros(3)
    for _ in range(40):
        theta -= 0.05 * x.T @ (x @ theta - y) / len(y)
    np.testing.assert_allclose(run.theta, theta)
    assert isinstance(run.refit(alpha=0.1), gdcore.Run) and run.plot().data


def test_a_bare_address_is_the_opening_page():
    assert gdcore.from_link("http://localhost:8501/").method.endswith("α = 0.1, 1,000 iterations")


@pytest.mark.parametrize("name", BUILT_IN)
def test_every_lesson_opens(name):
    run = gdcore.from_link(f"?lesson={name}")
    assert f"alpha={run.alpha:g}" in BUILT_IN[name].link
    assert isinstance(run, gdcore.FunctionRun) == ("function" in BUILT_IN[name].link)


def test_a_classs_link_needs_its_folder(monkeypatch):
    with pytest.raises(gdcore.InputError, match="give its folder"):
        gdcore.from_link("?lesson=find-the-limit")
    assert gdcore.from_link("?lesson=find-the-limit", folder=EXAMPLE).status == "diverged"
    monkeypatch.setenv("GDCORE_CLASS", str(EXAMPLE))
    assert gdcore.from_link("?data=kiosk").rows_used == 40


def test_another_class_takes_the_place_of_the_first(tmp_path):
    (tmp_path / "class.toml").write_text("")
    gdcore.from_link("?data=kiosk", folder=EXAMPLE)
    for link in ("?data=kiosk", "?lesson=ice-cream"):
        with pytest.raises(gdcore.InputError, match="was not used"):
            gdcore.from_link(link, folder=tmp_path)


def test_data_stands_for_the_upload(tmp_path):
    (path := tmp_path / "a.csv").write_bytes(FILE)
    table = gdcore.read_table(FILE, missing=["-99"])
    for data in (path, str(path), FILE, io.BytesIO(FILE), table, POINTS, POINTS.to_dict("list")):
        np.testing.assert_allclose(gdcore.from_link(UPLOAD, data).theta, [0.4, 0.9])


@pytest.mark.parametrize("pair", [(FILE, b"x;y\n0;1\n7;-99\n"), (POINTS, {"x": [0], "y": [1]})])
def test_a_second_file_is_given_beside_the_first(pair):
    run = gdcore.from_link(f"{UPLOAD}&holdout=file", pair)
    assert run.held_out_costs[-1] == pytest.approx(0.6**2 / 2)


@pytest.mark.parametrize(
    ("link", "data", "told"),
    [
        (UPLOAD, None, "never holds a file"),
        (f"{UPLOAD}&holdout=file", FILE, "Give both"),
        (UPLOAD, CARS, "needs “y” and “x”"),
        ("?target=mpg", CARS, "has its own data"),
        ("?alpha=-1", None, "“alpha=-1” was not used"),
        ("http://localhost:8501/target=hp", None, "lacks the “?”"),
        (None, None, "must be text"),
    ],
    ids=lambda value: str(value)[-20:],
)
def test_what_the_page_would_warn_of_is_an_error(link, data, told):
    with pytest.raises(gdcore.InputError, match=re.escape(told)):
        gdcore.from_link(link, data)
