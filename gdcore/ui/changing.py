"""Another file, another sheet or another way to read: the visitor's work outlives all three.

A model whose columns are gone waits, and comes back with the first table that has them.
"""

from collections.abc import Callable
from contextlib import AbstractContextManager
from dataclasses import replace
from typing import Any

from gdcore.data.reading import Reading
from gdcore.errors import InputError
from gdcore.page.view import Experiment
from gdcore.ui import answers, state
from gdcore.ui.files import File, Files, News, Work
from gdcore.ui.widgets import action, busy
from gdcore.wording import count, listed, quoted

MOST_WAITING = 3


def files() -> Files:
    return state.visit().files


def take_up(file: File) -> None:
    """Puts a new file to use. If it cannot be read, raises InputError and changes nothing."""
    held, work, reading = files(), None, file.wanted
    with _reading_of(file):
        for candidate in _candidates():
            earlier = candidate.reading.but(**file.wanted.keywords())
            if (fitting := answers.carried_over(earlier, file, candidate.experiment)) is not None:
                work, reading = candidate, _with_rows_checked(fitting, file, candidate.reading)
                break
        file.dataset(reading)
    news = _kept(work, reading, file) if work else None
    held.current, held.incoming, held.first_row = file, None, 1
    if work is None:
        held.accepted.clear()
    _go_on(work, reading, news)


def open_sheet(sheet: str) -> None:
    """A sheet comes back as it was left. A new one takes the answers that hold for it."""
    file, now = files().current, _work()
    if file is None:
        return
    with _reading_of(file):
        if table := file.table(now.reading):
            file.sheets[table.reading.sheet] = now.reading
        reading, news = file.sheets.get(sheet), None
        if reading is None and file.table(Reading(sheet=sheet)):
            wanted = replace(now.reading, sheet=sheet, leave_out=())
            reading = answers.carried_over(wanted, file, now.experiment)
            if reading is not None and any(answers.in_words(reading)):
                news = _kept(Work(now.experiment.but(data=wanted)), reading, None)
    read_as(reading or Reading(sheet=sheet), news)


def reread(**overrides: Any) -> None:
    """Reads the file in use with these overrides added."""
    try:
        read_as(_work().reading.but(**overrides))
    except InputError as error:
        state.visit().faults.append(str(error))


def answering(overrides: dict[str, Any]) -> Callable[[], None]:
    """A button's `reread`. It adds to a list, or takes from it, as another click may come first."""
    drawn = _work().reading

    def answer() -> None:
        now, lists = _work().reading, {}
        for key in overrides.keys() & {"merge_levels", "leave_out"}:
            before, wanted = getattr(drawn, key), overrides[key]
            kept = [item for item in getattr(now, key) if item in wanted or item not in before]
            lists[key] = [*kept, *(item for item in wanted if item not in before)]
        reread(**overrides | lists)

    return action(answer)


def read_as(reading: Reading, news: News | None = None) -> None:
    file = files().current
    if file is None or state.experiment().source != "upload":
        return
    with _reading_of(file):
        table = file.table(reading)
    if table is None:  # the page says why, and the model stays for when that is undone
        _go_on(_work(), reading, None)
        return
    for work in _candidates():
        if answers.has_columns(table, work.on(reading).experiment):
            _go_on(work, reading, news)
            return
    _go_on(None, reading, None)


def _reading_of(file: File) -> AbstractContextManager[None]:
    return busy("Reading the file…", at_once=len(file.content) > 1e6)


def _work() -> Work:
    view = state.view()
    return Work(view.experiment, tuple(pin for pin in view.pins if pin.source == "upload"))


def _is_hers(work: Work) -> bool:
    """Whether the visitor, or her link, has chosen anything in it."""
    held, experiment = files(), work.experiment
    if experiment.target is None:  # part of a link, unless a table gave no model at all
        return not held.had_one and experiment != Experiment(Reading())
    return experiment != held.suggested or bool(work.pins)


def _candidates() -> list[Work]:
    """Whatever could go on with another table, the most wanted first."""
    now, waiting = _work(), files().waiting
    if _is_hers(now):
        return [now, *waiting]
    return waiting if now.experiment.target is None else [*waiting, now]


def _with_rows_checked(reading: Reading, file: File, earlier: Reading) -> Reading:
    """A line stays left out only if it holds what it held: it may have moved, or been mended."""
    before = files().current
    if not reading.leave_out or not files().had_one:
        return reading
    old = before.table(replace(earlier, leave_out=())) if before else None
    new = file.table(replace(reading, leave_out=()))
    return replace(reading, leave_out=answers.same_rows(reading.leave_out, old, new))


def _kept(work: Work, reading: Reading, file: File | None) -> News | None:
    kept = [words for words, _ in answers.in_words(reading)]
    lost = [words for words, _ in answers.in_words(work.reading) if words not in kept]
    sentences, choices = [], {}
    if file and files().had_one and work.experiment.target is not None:
        sentences.append(f"Your model was kept for {quoted(file.name)}.")
    if file and reading.sheet is not None:
        sentences.append(f"The sheet is {quoted(reading.sheet)}, as before.")
    if kept and any(answers.in_words(work.reading)):
        sentences.append(f"Carried over: {_in_a_sentence(kept)}.")
        choices["Forget that"] = Reading(sheet=reading.sheet)
    if lost:
        sentences.append(f"Not carried over, as this table differs: {_in_a_sentence(lost)}.")
        choices["Apply all the same"] = replace(work.reading, sheet=reading.sheet)
    return News(" ".join(sentences), choices) if sentences else None


def _in_a_sentence(phrases: list[str]) -> str:
    return "; ".join(phrase[0].lower() + phrase[1:] for phrase in phrases)


def _go_on(work: Work | None, reading: Reading, news: News | None) -> None:
    """Shows this work on the table as it is now read, or with None starts afresh."""
    held, now = files(), _work()
    if held.current is not None:
        held.current.readings.add(reading)
    if work != now and _is_hers(now):
        held.waiting.insert(0, now)
        if work is None and now.experiment.target is not None:
            news = _waiting(now.experiment)
    held.waiting = [each for each in held.waiting if each != work][:MOST_WAITING]
    untouched = work is None or (work == now and not _is_hers(now) and work.reading == reading)
    work = Work(Experiment(reading)) if work is None else work.on(reading)
    others = tuple(pin for pin in state.view().pins if pin.source != "upload")
    # A link's iterations go with its α, so the first table changes them only along with that.
    as_linked = not held.had_one and "alpha" not in work.experiment.auto
    state.show(work.experiment if as_linked else work.experiment.reopened(), (*work.pins, *others))
    held.had_one, held.news, held.suggested = True, news, None  # the next line may be interrupted
    _drop_unfit_start()
    settled = state.shown().view.experiment
    held.suggested = settled if untouched else None
    held.news = news and replace(news, about=_subject(settled))


def _drop_unfit_start() -> None:
    """The same features can give other terms, as when a column gains or loses a level."""
    model, settings = state.shown().model, state.experiment().settings
    if model is None or settings.start is None:
        return
    given, needed = len(settings.start), len(model.rows.names) + settings.intercept
    if given != needed:
        state.change(start=None)
        state.visit().faults.append(
            f"Your start has {count(given, 'number')}, but this model needs {needed}, "
            "so descent starts from θ = 0."
        )


def _waiting(model: Experiment) -> News:
    names = listed([model.target, *(model.features or ())])
    return News(f"Your model needs {names}. It will come back with a table that has them.")


def _subject(experiment: Experiment) -> object:
    return experiment.data, experiment.target, experiment.features


def news() -> News | None:
    """It is stale once the visitor has chosen other columns or answers."""
    latest, file, reading = files().news, files().current, _work().reading
    given = [words for words, _ in answers.in_words(reading)]
    if given and file and reading not in file.readings:  # Back brings an earlier file's answers
        text = f"Carried over to {quoted(file.name)} from another file: {_in_a_sentence(given)}."
        return News(text, {"Forget that": Reading(sheet=reading.sheet)})
    return latest if latest and latest.about in (None, _subject(state.experiment())) else None


def accept_news() -> None:
    held = files()
    held.news = None
    if held.current is not None:
        held.current.readings.add(_work().reading)
