"""Seeded walks over every control: no traceback, no NaN, and charts that match the controls."""

import random
import re
from contextlib import suppress

import numpy as np
import pytest

import gdcore
from gdcore.data.reading import ENCODINGS, SEPARATORS
from gdcore.page.lessons import LESSONS
from gdcore.page.view import TABS
from gdcore.solver.rules import RULES, SCHEDULES
from tests.support import awkward_table, unpacked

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
    "reading header": [None, 0, 2],
    "retry header": [None, 1],
}


CHOICES = [
    *("", "batch", "mini-batch", "stochastic", ".", ",", *range(30), True, False),
    *LESSONS, *RULES, *SCHEDULES, *SEPARATORS, *ENCODINGS,
]  # fmt: skip


def shown_as(widget, value):
    """AppTest knows a box's labels, but is set by value."""
    with suppress(LookupError, TypeError):
        wrong_kind = ("day_first" in widget.key) != isinstance(value, bool) and value != ""
        wrong_kind |= widget.key == "schedule" and value not in SCHEDULES
        return None if wrong_kind else widget.format_func(value)


def act(page, dice):
    app = page.app
    widgets = [*app.selectbox, *app.multiselect, *app.toggle, *app.number_input]
    widgets += [*app.segmented_control, *app.file_uploader]
    widgets += [button for button in app.button if not button.disabled]
    widget = dice.choice(widgets)
    if dice.random() < 0.15:
        return page.open_tab(dice.choice(TABS))
    match widget.type:
        case "button":
            widget.click()
        case "toggle":
            widget.set_value(not widget.value)
        case "number_input":
            value = dice.choice(NUMBERS.get(widget.key, [0.0, 0.5, 0.999, 1.0]))
            widget.set_value(min(value, widget.max) if widget.key == "step" else value)
        case "file_uploader":
            widget.set_value(dice.choice([None, *(("f.csv", f, "text/csv") for f in FILES * 2)]))
        case "multiselect":
            chosen = dice.sample(
                widget.options, min(len(widget.options), dice.choice([0, 1, 1, 2, 9]))
            )
            widget.set_value([label.split("\u2003")[0] for label in chosen])
        case "selectbox" if widget.options and (widget.key != "lesson" or dice.random() < 0.3):
            label = dice.choice(widget.options)
            values = [label, label.split("\u2003")[0], *CHOICES]
            widget.set_value(next(value for value in values if shown_as(widget, value) == label))
        case "segmented_control" | "button_group":
            widget.set_value(dice.choice(["mtcars", "upload", "simulated"]))
    return page.run()


def check(page):
    assert not re.search(r"\b(nan|inf)\b", page.text, re.IGNORECASE)
    if page.scene is None:
        assert page.app.error or page.app.info
        return
    settings = page.view.experiment.settings
    assert [page[key] for key in ("alpha", "iterations", "scale", "rule", "schedule")] == [
        settings.alpha, settings.iterations, settings.scale, settings.rule, settings.schedule,
    ]  # fmt: skip
    frame = page.shown.dataset.frame
    run = gdcore.fit(frame, page["target"], page["features"], **settings.changed())
    sent = page.scene["runs"][0]
    steps, costs = unpacked(sent["steps"]), unpacked(sent["excess"]) + sent["leastCost"]
    np.testing.assert_array_equal(costs, run.history.set_index("step")["cost"].loc[steps])


@pytest.mark.parametrize("seed", range(6))
def test_a_random_walk(page, seed):
    dice, page = random.Random(seed), page(["", "data=upload", "data=simulated"][seed % 3])
    for _ in range(120):
        check(act(page, dice))
