"""Seeded walks over every control: no traceback, no NaN, and charts that match the controls."""

import json
import random
import re
from contextlib import suppress

import numpy as np
import pytest

import gdcore
from gdcore.data.reading import SEPARATORS
from gdcore.data.reading.encoding import ENCODINGS
from gdcore.page.lessons import LESSONS
from gdcore.page.sources import SOURCES
from gdcore.page.view import TABS
from gdcore.solver.losses import LOSSES
from gdcore.solver.rules import RULES
from gdcore.solver.scalings import SCALINGS
from gdcore.solver.schedules import SCHEDULES
from gdcore.solver.stopping import STOPS
from tests.support import awkward_table

FILES = [
    awkward_table().to_csv(index=False).encode(),
    b"t;kind;y;flat\n1,5;a;3;1\n2,5;b;?;1\n4;a;8;1\n5;b;7;1\n9;a;-999;1\n3;b;5;1\n",
    b"1 2 4\n2 4 7\n3 6 7\n",
    b"only,a,header\n",
]
NUMBERS = {
    "alpha": [1e-12, 1e-4, 0.05, 0.5, 2.0, 1e6, 1e300, 0.0],
    "iterations": [1, 2, 30, 400, 12_000],
    "rows": [10, 100, 1500],
    "columns": [1, 2, 12],
    "noise": [0.0, 1.0, 100.0],
    "correlation": [0.0, 0.9],
    "decay": [None, 1e-9, 0.1, 1e9],
    "epsilon": [1e-300, 1e-8, 10.0, 0.0],
    "batch_size": [1, 3, 32, 5000],
    "seed": [0, 2**32 - 1],
    "data_seed": [0, 9],
    "step": [0, 1],
    "degree": [1, 1, 2, 5],
    "ridge": [0.0, 1.0, 1e9, -1.0],
    "holdout": [0.0, 0.3, 0.99],
    "holdout_seed": [0, 5],
    "reading header": [None, 0, 2],
    "retry header": [None, 1],
}

CHOICES = [
    *("", "batch", "mini-batch", "stochastic", ".", ",", True, False),
    *LESSONS, *RULES, *SCHEDULES, *LOSSES, *SCALINGS, *SEPARATORS, *ENCODINGS, *STOPS, *SOURCES,
]  # fmt: skip


def choose(widget, dice):
    """AppTest knows a box's labels, but is set by value."""
    label = dice.choice(widget.options)
    for value in [*CHOICES, label.split("\u2003")[0], label]:
        with suppress(LookupError, TypeError):
            if widget.format_func(value) == label:
                widget.set_value(value)
                return


def act(page, dice):
    app = page.app
    widgets = [*app.selectbox, *app.multiselect, *app.toggle, *app.number_input]
    widgets += app.file_uploader
    widgets += app.button
    widget = dice.choice([each for each in widgets if not each.disabled])
    if dice.random() < 0.15:
        return page.open_tab(dice.choice(TABS))
    if dice.random() < 0.15:
        key = dice.choice(["alpha", "iterations"])
        return page.set(key, dice.choice(NUMBERS[key]))
    if dice.random() < 0.1 and page.remedies:
        return page.click(dice.choice(page.remedies).label)
    name = (widget.key or "").partition("--")[0]
    match widget.type:
        case "button":
            widget.click()
        case "toggle":
            widget.set_value(not widget.value)
        case "number_input":
            value = dice.choice(NUMBERS.get(name, [0.0, 0.5, 0.999, 1.0]))
            widget.set_value(min(value, widget.max) if name == "step" else value)
        case "file_uploader":
            widget.set_value(dice.choice([None, *(("f.csv", f, "text/csv") for f in FILES * 2)]))
        case "multiselect":
            chosen = dice.sample(
                widget.options, min(len(widget.options), dice.choice([0, 1, 1, 2, 9]))
            )
            widget.set_value([label.split("\u2003")[0] for label in chosen])
        case "selectbox" if widget.options and (name != "lesson" or dice.random() < 0.3):
            choose(widget, dice)
    return page.run()


def check(page):
    assert not re.search(r"\b(nan|inf)\b", page.text, re.IGNORECASE)
    if page.scene is None:
        assert page.app.error or page.app.info or str(page.shown.fault) in page.text
        return
    json.dumps(page.scene, allow_nan=False)
    settings = page.view.experiment.settings
    if page["data"] == "function":
        assert [page["rule"], page["schedule"]] == [settings.rule, settings.schedule]
        run = gdcore.minimize(page["function"], **settings.changed())
        np.testing.assert_array_equal(page.shown.run.costs, run.history["cost"])
        return
    names = ("rule", "schedule", "loss", "degree", "ridge", "intercept")
    assert [page[name] for name in names] == [getattr(settings, name) for name in names]
    assert (page["scale"], page["scaling"]) == (bool(settings.scale), settings.scale)
    assert page["stop"] == (settings.stop or "")
    keywords, frame = settings.changed(), page.shown.dataset.frame
    if page["test set"] == "A second file":
        keywords["holdout"] = page.shown.dataset.second.frame
    elif page["test set"] == "A column's value":
        assert (page["held by"], page["held value"]) == settings.holdout
    else:
        assert page["holdout"] == settings.holdout
    run = gdcore.fit(frame, page["target"], page["features"], **keywords)
    np.testing.assert_array_equal(page.shown.run.costs, run.history["cost"])


@pytest.mark.parametrize("seed", range(6))
def test_a_random_walk(page, seed):
    links = ["", "data=upload", "data=simulated", "function=xy^2"]
    dice, page = random.Random(seed), page(links[seed % len(links)])
    for _ in range(120):
        check(act(page, dice))
