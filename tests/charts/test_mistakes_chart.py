from gdcore.charts.mistakes import mistakes_panel
from gdcore.check import CAUSE_WORDS
from tests.support import unpacked


def bars(panel):
    names = [label["text"] for label in panel["figure"]["layout"]["annotations"]]
    return list(zip(names, unpacked(panel["figure"]["data"][0]["x"]), strict=True))


def test_the_commonest_comes_first_and_the_unexplained_last():
    panel = mistakes_panel([[], ["start"], [], ["alpha", "start"], []])
    assert bars(panel) == [
        (CAUSE_WORDS["start"], 2), (CAUSE_WORDS["alpha"], 1), ("No known cause", 3)
    ]  # fmt: skip
    assert "5 wrong answers" in panel["title"]
    assert "counts for both" in panel["note"]


def test_causes_without_a_bar_are_in_the_note():
    causes = list(CAUSE_WORDS)[:8]
    panel = mistakes_panel([[cause] for n, cause in enumerate(causes, 1) for _ in range(n)])
    assert [amount for _, amount in bars(panel)] == [8, 7, 6, 5, 4, 3]
    assert panel["note"] == f"Rarer: {CAUSE_WORDS[causes[1]]} (2); {CAUSE_WORDS[causes[0]]} (1)."
