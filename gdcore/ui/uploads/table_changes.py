"""Carries the visitor's setup over to another file, another sheet or another way of reading.

A model whose columns are gone waits, and comes back with the first table that has them.
"""

import re
from collections.abc import Callable, Collection, Iterable
from contextlib import AbstractContextManager
from dataclasses import replace
from functools import partial
from typing import Any

from gdcore.data.reading import Reading
from gdcore.page.view import Experiment
from gdcore.solver.holdout import SECOND_FILE
from gdcore.ui import state
from gdcore.ui.upload_state import Notice, Setup, Uploads
from gdcore.ui.uploads import answers
from gdcore.ui.uploads.answers import Answer, answers_in
from gdcore.ui.widgets import action, busy
from gdcore.visit.file import File
from gdcore.visit.snapshot import Snapshot
from gdcore.wording import count, listed, quoted
lazy from gdcore.data.reading.header import unique_names

MOST_WAITING = 3


def uploads() -> Uploads:
    return state.session().uploads


def use_file(file: File, given: Reading) -> None:
    """Puts a new file to use. If it cannot be read, raises InputError and changes nothing."""
    held, setup, reading = uploads(), None, given
    with _busy_reading(file):
        for candidate in (each for each in (_setup(), *held.waiting) if each.worth_keeping):
            earlier = candidate.reading.but(**given.keywords())
            if (fitting := answers.carried_over(earlier, file, candidate.experiment)) is not None:
                setup, reading = candidate, _with_rows_checked(fitting, file)
                break
        file.dataset(reading)
    if in_use := state.snapshot().file:
        file = file.with_second(in_use.second)
    notice = _kept(setup, reading, file) if setup else None
    held.incoming, held.sheets, held.readings, held.first_row = None, {}, set(), 1
    _show(file, setup, reading, notice)


def open_sheet(sheet: str) -> None:
    """Shows a sheet as it was left, or a new one with the answers that hold for it."""
    file, now = state.snapshot().file, _setup()
    if file is None:
        return
    with _busy_reading(file):
        if table := file.table(now.reading):
            uploads().sheets[table.reading.sheet] = now.reading
        reading, notice = uploads().sheets.get(sheet), None
        if reading is None and file.table(Reading(sheet=sheet)):
            wanted = replace(now.reading, sheet=sheet, leave_out=())
            reading = answers.carried_over(wanted, file, now.experiment)
            if reading is not None and _in_a_sentence(answers_in(reading)):
                notice = _kept(Setup(now.experiment.but(data=wanted)), reading, None)
    read_as(reading or Reading(sheet=sheet), notice)


def reread(**overrides: Any) -> None:
    """Reads the file in use with these overrides added."""
    _answered(_setup().reading.but(**overrides))


def answering(give: Collection[Answer] = (), undo: Collection[Answer] = ()) -> Callable[[], None]:
    """Returns a button's action. It edits the answers as they are then: a click may come first."""

    def answer() -> None:
        given = answers_in(_setup().reading)
        _answered(answers.reading_of([*(each for each in given if each not in undo), *give]))

    return action(answer)


def _answered(reading: Reading) -> None:
    """Reads the file anew, once the earlier answers have given way to the latest."""
    before, dataset = _setup().reading, state.snapshot().shown.dataset
    if bool(reading.transpose) != bool(before.transpose):  # which numbers the lines otherwise
        reading = replace(reading, header=None, leave_out=())
    for column, name in reading.rename.items():  # a model goes by names, so none may stand twice
        if name in before.rename.keys() - reading.rename.keys() and dataset:
            reading = reading.but(rename={column: unique_names([*dataset.columns, name])[-1]})
    read_as(reading)


def read_as(reading: Reading, notice: Notice | None = None) -> None:
    file, now = state.snapshot().file, _setup()
    if file is None or now.experiment.source != "upload":
        return
    with _busy_reading(file):
        table = file.table(reading)
    if table is None:  # the page says why, and the model stays for when that is undone
        _show(file, now, reading, None)
        return
    candidates = [each for each in (now, *uploads().waiting) if each.chosen]
    # The page's own suggestion holds until there are more targets to choose from.
    before, after = state.snapshot().shown.dataset, file.dataset(reading)
    if now.experiment.target and before and reading.sheet == now.reading.sheet:
        candidates += [now] * (len(after.targets) <= len(before.targets))
    for setup in candidates:
        names = after.named(setup.on(reading).experiment.names)
        if len({*names} & {*after.columns}) == len(names):  # each is there, and none twice
            _show(file, setup, reading, notice)
            return
    _show(file, None, reading, None)


def _busy_reading(file: File) -> AbstractContextManager[None]:
    return busy("Reading the file…", at_once=len(file.content) > 1e6)


def _setup() -> Setup:
    held, experiment = uploads(), state.experiment()
    pins = tuple(pin for pin in state.view().pins if pin.source == "upload")
    if experiment.target is None:  # part of a link, unless a table gave no model at all
        return Setup(experiment, pins, not held.had_file and experiment != Experiment(Reading()))
    return Setup(experiment, pins, experiment != held.suggested or bool(pins))


def _with_rows_checked(reading: Reading, file: File) -> Reading:
    """Returns the reading with a line left out only if it holds what it held when it was chosen."""
    same = sorted(line for line, _ in _left_out(file, reading) & uploads().left_out)
    return replace(reading, leave_out=same) if uploads().had_file else reading


def _left_out(file: File, reading: Reading) -> set[tuple[int, str]]:
    """Returns the lines that are left out, each with its cells. 8 and 8.0 count as the same."""
    rows = table.left_out.items() if (table := file.table(reading)) else ()
    return {(line, re.sub(r"[.,]0+\b", "", repr(cells))) for line, cells in rows}


def _kept(setup: Setup, reading: Reading, file: File | None) -> Notice | None:
    before, after = answers_in(setup.reading), answers_in(reading)
    sentences, choices = [], {}
    if file and uploads().had_file and setup.experiment.target is not None:
        sentences.append(f"Your model was kept for {quoted(file.name)}.")
    if file and file.second and setup.experiment.settings.holdout == SECOND_FILE:
        sentences.append(f"{quoted(file.second.name)} is still held out.")
    if file and reading.sheet is not None:
        sentences.append(f"The sheet is {quoted(reading.sheet)}, as before.")
    if kept := _in_a_sentence(each for each in before if each in after):
        sentences.append(f"Carried over: {kept}.")
        choices["Forget that"] = Reading(sheet=reading.sheet)
    if lost := _in_a_sentence(each for each in before if each not in after):
        sentences.append(f"Not carried over, as this table differs: {lost}.")
        choices["Apply all the same"] = replace(setup.reading, sheet=reading.sheet)
    return Notice(" ".join(sentences), choices) if sentences else None


def _in_a_sentence(given: Iterable[Answer]) -> str:
    return "; ".join(phrase for phrase, _ in answers.in_words(given))


def _show(file: File, setup: Setup | None, reading: Reading, notice: Notice | None) -> None:
    """Shows this setup on the table as it is now read, or with None starts afresh."""
    held, now = uploads(), _setup()
    held.readings.add(reading)
    held.left_out |= _left_out(file, reading)
    if setup != now and now.worth_keeping and (now.chosen or file is not state.snapshot().file):
        held.waiting.insert(0, now)
        if setup is None and now.chosen and now.experiment.target is not None:
            needs = listed(now.experiment.names)
            notice = Notice(f"Your model needs {needs}. It comes back with a table that has them.")
    held.waiting = [each for each in held.waiting if each != setup][:MOST_WAITING]
    untouched = setup is None or not setup.chosen
    setup = Setup(Experiment(reading)) if setup is None else setup.on(reading)
    # A link's iterations go with its α, so the first table changes them only along with that.
    as_linked = not held.had_file and "alpha" not in setup.experiment.auto
    experiment = setup.experiment if as_linked else state.view().reopened(setup.experiment)
    state.apply(partial(_with_table, file, experiment, setup.pins))
    held.had_file, held.notice, held.suggested = True, notice, None
    _drop_unfit_start()  # from here on it may be interrupted
    settled = state.shown().view.experiment
    held.suggested = settled if untouched else None
    held.notice = notice and replace(notice, about=settled.columns)


def _with_table(
    file: File, experiment: Experiment, pins: tuple[Experiment, ...], now: Snapshot
) -> Snapshot:
    """Changes the file and the View together, so that no evaluation mixes old and new."""
    others = (pin for pin in now.view.pins if pin.source != "upload")
    pins = (*pins, *others)
    if now.file is None:  # any question was waiting for this file
        return replace(
            now.with_view(replace(now.view, experiment=experiment, pins=pins)), file=file
        )
    return replace(now.with_view(now.view.showing(experiment, pins)), file=file)


def _drop_unfit_start() -> None:
    """Drops a start that no longer fits the terms, as when a column gains or loses a level."""
    model, settings = state.shown().model, state.experiment().settings
    if model is None or settings.start is None:
        return
    given, needed = len(settings.start), len(model.rows.names) + settings.intercept
    if given != needed:
        state.change(start=None)
        state.report(
            f"Your start has {count(given, 'number')}, but this model needs {needed}, "
            "so descent starts from θ = 0."
        )


def notice() -> Notice | None:
    """Returns the notice about the last change, until other columns or answers are chosen."""
    latest, file, reading = uploads().notice, state.snapshot().file, _setup().reading
    given = _in_a_sentence(answers_in(reading))
    if given and file and reading not in uploads().readings:  # as after Back to an earlier file
        text = f"Carried over to {quoted(file.name)} from another file: {given}."
        return Notice(text, {"Forget that": Reading(sheet=reading.sheet)})
    return latest if latest and latest.about in (None, state.experiment().columns) else None


def accept_notice() -> None:
    held = uploads()
    held.notice = None
    held.readings.add(_setup().reading)
