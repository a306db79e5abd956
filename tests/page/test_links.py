import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from gdcore.data.datasets import Simulation
from gdcore.data.reading import Reading
from gdcore.page import links
from gdcore.page.lessons import LESSONS
from gdcore.page.view import ANSWERS, OPENING, TABS, Experiment, View
from gdcore.solver.losses import LOSSES
from gdcore.solver.rules import RULES
from gdcore.solver.scalings import SCALINGS
from gdcore.solver.schedules import SCHEDULES
from gdcore.solver.settings import Settings


def read(text):
    return links.from_text(text)


# Format 1. Teachers keep such links for years: add to this table, but never change a row.
RELEASED = {
    "": View(Experiment("mtcars", "mpg", ("wt",), Settings(False, 0.1, 1000))),
    "v=1&alpha=0.2": View(Experiment("mtcars", "mpg", ("wt",), Settings(False, 0.2, 1000))),
    "target=mpg&features=disp&scale=false&alpha=0.001&iterations=200": View(
        Experiment("mtcars", "mpg", ("disp",), Settings(False, 0.001, 200))
    ),
    "data=simulated&rows=500&columns=2&noise=0.5&correlation=0.9&data_seed=3&target=y&features=x1"
    "&features=x2&start=1,-2,3.5&batch_size=8&rule=adam&beta1=0.8&beta2=0.9&epsilon=1e-06"
    "&schedule=inverse-time&decay=2&shuffle=false&seed=4&axes=2,1&cost=log&tab=learning-rate": View(
        Experiment(
            Simulation(500, 2, 0.5, 0.9, 3), "y", ("x1", "x2"),
            Settings(
                start=(1, -2, 3.5), batch_size=8, rule="adam", beta1=0.8, beta2=0.9, epsilon=1e-6,
                schedule="inverse-time", decay=2, shuffle=False, seed=4,
            ),
        ),
        axes=(2, 1), log_cost=True, tab="learning-rate",
    ),
    "data=upload&sheet=2024&separator=%3B&decimal=,&header=2&encoding=cp1252&missing=-200"
    "&day_first=true&target=a%26b&features=1": View(
        Experiment(Reading("2024", ";", ",", 2, "cp1252", ("-200",), True), "a&b", ("1",))
    ),
    "batch_size=1&momentum=0.5&rho=0.9&pin1.batch_size=none&pin2.features=hp&pin2.alpha=auto": View(
        (first := OPENING.but(batch_size=1, momentum=0.5, rho=0.9)),
        (first.but(batch_size=None), first.but(features=["hp"], alpha=None)),
    ),
    "target=am&features=wt&scale=range&loss=logistic&degree=2&ridge=0.5&holdout=0.25"
    "&holdout_seed=3&intercept=false&answers=hidden&title=T&question=Why%3F&answer=So": View(
        Experiment(
            "mtcars", "am", ("wt",),
            Settings(
                "range", loss="logistic", degree=2, ridge=0.5, holdout=0.25, holdout_seed=3,
                intercept=False,
            ),
        ),
        title="T", question="Why?", answer="So", answers="hidden",
    ),
    "lesson=scaling&revealed=true": View(
        OPENING.but(scale=True), (OPENING,), lesson="scaling", revealed=True,
        title="Scaling", question=LESSONS["scaling"].question,
    ),
}  # fmt: skip


@pytest.mark.parametrize("link", RELEASED, ids=lambda link: link[:20])
def test_released_links_keep_their_meaning(link):
    assert read(link) == (RELEASED[link], [])


names = st.text(min_size=1, max_size=8) | st.sampled_from(["none", "true", "1", "a,b"])
positive = st.floats(1e-12, 1e6)
experiments = st.builds(
    Experiment,
    st.just("mtcars")
    | st.builds(Simulation, st.integers(10, 99), noise=st.floats(0, 9))
    | st.builds(
        Reading,
        st.none() | names,
        st.sampled_from([None, "\t", " "]),
        header=st.none() | st.integers(0, 9),
        keep_totals=st.sampled_from([None, True]),
        missing=st.lists(names, max_size=2).map(tuple),
    ),
    names,
    st.lists(names, max_size=3).map(tuple),
    st.builds(
        Settings,
        st.sampled_from(list(SCALINGS)),
        positive,
        st.integers(1, 10**7),
        st.none() | st.tuples(positive, st.floats(-1e30, 1e30)),
        st.none() | st.integers(1, 99),
        st.sampled_from(list(RULES)),
        st.sampled_from(list(SCHEDULES)),
        st.none() | positive,
        seed=st.integers(0, 2**32 - 1),
        loss=st.sampled_from(list(LOSSES)),
        degree=st.integers(1, 9),
        ridge=st.floats(0, 1e6),
        holdout=st.floats(0, 0.9),
        intercept=st.booleans(),
    ),
)


@settings(max_examples=150)
@given(experiments, st.lists(experiments, max_size=5), st.booleans(), st.sampled_from(TABS), names)
def test_any_page_survives_its_link(experiment, pins, flag, tab, text):
    view = View(
        experiment,
        tuple(pins),
        (1, 0),
        flag,
        tab,
        question=text,
        answers=ANSWERS[flag + len(pins) % 2],
    )
    assert read(links.to_text(view)) == (view, [])


@pytest.mark.parametrize(
    "part",
    [
        "alpha=fast", "alpha=nan", "alpha=0", "alpha=", "iterations=1e9", "iterations=2.5",
        "scale=maybe", "start=1,x", "rule=Adam", "rows=100", "data=iris", "tab=9", "axes=1,1",
        "axes=1", "cost=1", "lesson=8", "v=2", "pin9.alpha=1", "pin1.alpha=-1", "seed=none",
        "answers=no", "auto=seed", "loss=l1", "degree=0", "ridge=-1", "holdout=1",
    ],
)  # fmt: skip
def test_an_invalid_value_is_named_and_the_rest_is_used(part):
    view, (fault,) = read(f"{part}&batch_size=4")
    assert part.removeprefix("pin1.") in fault
    assert view.experiment.settings.batch_size == 4


@pytest.mark.parametrize(
    ("link", "shown"),
    [
        ("start=a,b", "the list “a”, “b”"), ("iterations=1e8", "100,000,000"), ("alpha=-1", "−1"),
        ("alpha=", "empty"), ("alpha=nan", "NaN"), ("rule=true", "true"), ("degree=none", "none"),
        ("ridge=1e60", "1e60"), ("rule=sgd", "“sgd”"), ("data=simulated&noise=-0.5", "−0.5"),
    ],
)  # fmt: skip
def test_a_refusal_shows_the_value_as_a_person_writes_it(link, shown):
    (fault,) = links.from_text(link)[1]
    assert fault.endswith(f", not {shown}.")
