import json
import random
from dataclasses import replace
from functools import partial

import pytest

from gdcore.server import messages, shared_scenes
from gdcore.server.replies import Replies
from gdcore.visit import store
from gdcore.visit.file import File

LINKS = ["", "answers=hidden", "lesson=too-far&revealed=true", "cost=log", "function=x^4"]
VALUES = {"alpha": ["0.01", "0.1", "0.17"], "iterations": ["5", "50"], "scale": ["true", "false"]}


def scenes(link, seed, file=None):
    """What a browser holds after each of some drags and releases."""
    dice, visit, held, seen = random.Random(seed), store.Visit(link), {}, []
    visit.apply(partial(replace, file=file))
    replies, keys = Replies(visit), [*VALUES][: 2 if "function" in link else 3]
    for n in range(1, 40):
        held |= json.loads(replies.next(lambda: None))["scene"]
        seen.append(dict(held))
        key = dice.choice(["alpha", *keys])
        action = {"n": n, "set": {key: dice.choice(VALUES[key])}, "dragging": dice.random() < 0.8}
        visit.apply(partial(messages.act, action))
    return seen


@pytest.mark.parametrize("seed", range(3))
def test_each_visitor_is_sent_what_they_would_be_alone(seed, monkeypatch):
    for link in LINKS:
        scenes(link, seed + 1)
    made = []
    evaluate = store.evaluate
    monkeypatch.setattr(store, "evaluate", lambda *given: made.append(1) or evaluate(*given))
    together, with_sharing = [scenes(link, seed) for link in LINKS], len(made)
    monkeypatch.setattr(shared_scenes, "slot", lambda *_: [])
    assert [scenes(link, seed) for link in LINKS] == together
    assert with_sharing < len(made) - with_sharing


def test_nothing_of_an_upload_is_shared():
    shared_scenes._slot.cache_clear()
    scenes("data=upload&target=y&features=x", 0, File("a.csv", b"x,y\n1,2\n3,5\n4,9\n", "en"))
    assert shared_scenes._slot.cache_info().currsize == 0
