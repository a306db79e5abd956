"""Data and independent answers that many tests share."""

import base64
import gzip
import json
import os
import re
import shutil
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from hypothesis import strategies as st

import gdcore
from gdcore.explain import notation

ROOT = Path(__file__).parent.parent
CARS = gdcore.load_dataset("mtcars")
TEN = list(CARS.columns[1:])

AWKWARD = [
    "**bold** _x_ `code`",
    "<img src=x onerror=alert(1)>",
    "![i](img.png) [l](page)",
    "$a$ %{x} :red[r] :smile:",
    "a.b\\n \"q\" 's' </script>",
    "=1+1",
    "体重 (公斤)",
]


def cars(features=("wt",), **settings):
    return gdcore.fit(CARS, "mpg", list(features), **settings)


def answers(name):
    return json.loads((ROOT / "tests" / "answers" / name).read_text())


def program(*names):
    """The first of these on PATH. Without one the test is skipped, except in CI."""
    found = next(filter(None, map(shutil.which, names)), None)
    if found is None:
        (pytest.fail if os.environ.get("CI") else pytest.skip)(f"{names[0]} is not on PATH")
    return found


def arrays(frame, target, features, scale):
    x = frame[list(features)].to_numpy(float)
    if scale:
        x = (x - x.mean(axis=0)) / x.std(axis=0, ddof=1)
    return np.column_stack([np.ones(len(x)), x]), frame[target].to_numpy(float)


def cost(x, y, theta):
    return np.mean((x @ theta - y) ** 2) / 2


def unpacked(packed):
    values = np.frombuffer(base64.b64decode(packed["bdata"]), "<" + packed["dtype"])
    return values.reshape([int(size) for size in packed.get("shape", "-1").split(",")])


def embedded(document):
    """What a saved player, or one in a notebook, is given to show."""
    zipped = re.search(r"id=\S+player\S+ [^,]*,([\w+/=]+)", document)[1]
    return json.loads(gzip.decompress(base64.b64decode(zipped)))["content"]


def awkward_table(rows=40):
    random = np.random.default_rng(1)
    frame = pd.DataFrame(random.normal(5, 2, (rows, len(AWKWARD))).round(3), columns=AWKWARD)
    frame[AWKWARD[-1]] += (2 * frame[AWKWARD[0]]).round(3)
    return frame.round(3)


@st.composite
def tables(draw, most_features=4):
    """A table of x0, x1, … and y, with features of varied sizes, offsets and correlation."""
    random = np.random.default_rng(draw(st.integers(0, 10_000)))
    features, rows = draw(st.integers(1, most_features)), draw(st.integers(12, 60))
    shared = draw(st.sampled_from([0, 1, 4])) * random.normal(size=(rows, 1))
    x = random.normal(size=(rows, features)) + shared
    y = 5 + x @ random.normal(0, 2, features) + random.normal(size=rows)
    x = (x + random.normal(0, 2, features)) * 10 ** random.uniform(-1, 1, features)
    return pd.DataFrame(x, columns=[f"x{j}" for j in range(features)]).assign(y=y)


def fit_all(frame, **settings):
    features = settings.pop("features", list(frame.columns[:-1]))
    return gdcore.fit(frame, "y", features, **settings)


LARGEST = {  # by rows and features, the models of each kind that have the most to draw
    "dots": (5000, 19, {}),
    "few rows": (100, 12, {"degree": 2}),
    "curve": (5000, 1, {"degree": 12}),
    "boundary": (3000, 2, {"degree": 4, "loss": "logistic"}),
}


def largest(name):
    rows, features, model = LARGEST[name]
    frame, random = gdcore.simulate(rows, features, noise=4), np.random.default_rng(0)
    frame.index = [random.bytes(22).hex() for _ in range(rows)]
    if "loss" in model:
        frame["y"] = frame["y"] > frame["y"].median()
    passes = {"batch_size": rows // 2 - 1, "iterations": 900, "holdout": 0.5 * (rows > 100)}
    return fit_all(frame, alpha=1e-3, **passes, **model)


def printed_values(formula, values):
    """What a declared formula comes to as it is printed, by a reading of each print."""
    code = notation.code(formula, {"pi": "np.pi"}, "np.")
    text = notation.tex(formula, {name: f"({float(value)!r})" for name, value in values.items()})
    cases = (
        r"\\begin\{cases\}(.*?)& \\text\{if \}(.*?)\\\\(.*?)& \\text\{otherwise\} \\end\{cases\}"
    )
    text = re.sub(r"\\operatorname\{(\w+)\}", r"\1", re.sub(cases, r"where(\2, \1, \3)", text))
    for tex, python in TEX.items():
        text = text.replace(tex, python)
    return {"NumPy": eval(code, {"np": np} | values), "TeX": eval(text, dict(vars(np)))}


TEX = {
    r"\cdot": "*", r"\frac": "", r"\lvert": "abs(", r"\rvert": ")", r"\lfloor": "floor(",
    r"\rfloor": ")", r"\le": "<=", r"\ge": ">=", r"\min": "minimum", r"\max": "maximum",
    "}{": "}/{", "{": "(", "}": ")", "^": "**", "\\": "",
}  # fmt: skip
