"""A Visit that several threads act on and evaluate at once."""

from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

from gdcore.page import actions
from gdcore.visit import store
from gdcore.visit.file import File
from gdcore.visit.store import Visit


def one_more_iteration(now):
    iterations = now.view.experiment.settings.iterations + 1
    return now.with_view(actions.adopt(now.view, iterations=iterations))


def test_no_action_is_lost_and_each_result_is_of_its_own_view():
    visit = Visit("alpha=0.01&iterations=1")

    def act_and_look(_):
        number, seen = visit.apply(one_more_iteration).number, visit.evaluated()
        assert seen.number >= number
        assert seen.shown.run.iterations == seen.view.experiment.settings.iterations
        return number

    with ThreadPoolExecutor(8) as threads:
        assert len(set(threads.map(act_and_look, range(200)))) == 200
    assert visit.evaluated().shown.run.iterations == 201


def test_columns_that_were_chosen_for_one_file_do_not_reach_the_next(monkeypatch):
    first, second = (File("a.csv", head + b"\n1,2\n3,5\n4,9\n", "en") for head in (b"x,y", b"u,v"))
    visit, evaluate = Visit("data=upload"), store.evaluate
    visit.apply(lambda now: replace(now, file=first))

    def interrupted(*arguments):
        shown = evaluate(*arguments)
        visit.apply(lambda now: replace(now, file=second))
        return shown

    with monkeypatch.context() as patched:
        patched.setattr(store, "evaluate", interrupted)
        visit.evaluated()
    assert visit.evaluated().view.experiment.target == "v"
