"""The actions on typed points: from the sidebar's table, from a paste, and from the Fit chart."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from functools import partial

from gdcore.data.reading import Table, read_table
from gdcore.data.typed_points import COLUMNS, Point, TypedPoints
from gdcore.errors import InputError
from gdcore.page.typed_numbers import read_number
from gdcore.page.view import Experiment, View
from gdcore.solver.losses import LOSSES
from gdcore.wording import count, quoted

LONGEST_PASTE = 10_000  # characters
_TO_PASTE = "Paste two columns, or points such as (1, 2), (2, 4)."


def set_points(view: View, points: Sequence[Point]) -> View:
    """Changes the points and nothing else. The runs that were pinned on them follow."""
    old, new = _typed(view), TypedPoints(tuple(points))
    first, *pins = (
        each.but(data=new) if each.data == old else each for each in (view.experiment, *view.pins)
    )
    return replace(view.showing(first, tuple(pins)), case=view.case)


def _typed(view: View) -> TypedPoints:
    if not isinstance(data := view.experiment.data, TypedPoints):
        raise InputError("Only typed points can be changed.")
    return data


def set_cells(view: View, rows: Sequence[Sequence[str]]) -> View:
    """Takes the table's texts. A row counts once it has both."""

    def number(row: int, text: str) -> float:
        try:
            if (value := read_number(text)) is None:
                raise InputError(f"{quoted(text)} is not a number.")
        except InputError as error:
            raise InputError(f"Row {row}: {error}") from None
        return value

    values = [
        [number(row, text) for text in cells if text.strip()]
        for row, cells in enumerate(rows, start=1)
    ]
    return set_points(view, [(row[0], row[1]) for row in values if len(row) == 2])


def paste(view: View, text: str) -> View:
    """Replaces all the points."""
    try:
        return set_points(view, read_points(text))
    except InputError as error:
        raise InputError(f"The paste was not used. {error}") from None


def read_points(text: str) -> Sequence[Point]:
    """Returns the points in a text from a spreadsheet, a book or a link. It never guesses."""
    if len(text) > LONGEST_PASTE:
        raise InputError("It is too long for this table. Upload it as a file.")
    with suppress(InputError):
        if len(points := TypedPoints.from_text(text).points) > 1:
            return points
    table = _table(text)
    frame = table.frame
    if frame.shape[1] != 2 or len(frame) < 2:
        size = f"{count(len(frame), 'row')} and {count(frame.shape[1], 'column')}"
        raise InputError(f"It has {size}. {_TO_PASTE}")
    for row, cells in enumerate(frame.itertuples(index=False), start=1):
        for cell in cells:
            if isinstance(cell, bool) or not isinstance(cell, int | float) or cell != cell:
                raise InputError(f"Point {row} does not have two numbers. {_TO_PASTE}")
    for doubt in table.doubts:
        raise InputError(f"{doubt.message} Write it so that it has one reading.")
    names = [str(name).lower() for name in frame.columns]
    x, y = frame.to_numpy(float).T[:: -1 if names[0] == "y" or names[1] == "x" else 1].tolist()
    return list(zip(x, y, strict=True))


def _table(text: str) -> Table:
    """Reads the text with a row for each point. As in a cell, 1.234 is not in doubt."""
    read = partial(read_table, text.encode(errors="replace"), decimal=None if "," in text else ".")
    try:
        rows, columns = read(header=0).frame.shape
        table = read(transpose=rows == 2 and columns > 2)
        worded = any(str(name)[:1].isalpha() for name in table.frame.columns)
        header = table.reading.header if worded else 0  # a line of numbers is a point
        return read(transpose=table.reading.transpose, header=header or 0)
    except InputError:
        raise InputError(_TO_PASTE) from None


def chart_columns(experiment: Experiment) -> tuple[int, int] | None:
    """Which of a point's numbers lie across the Fit chart and up it, if it shows typed points."""
    data, names = experiment.data, experiment.names
    if not isinstance(data, TypedPoints) or sorted(names) != list(COLUMNS):
        return None
    up, across = map(COLUMNS.index, names)
    # The chart has any two classes at 0 and 1.
    if LOSSES[experiment.settings.loss].classifies and {p[up] for p in data.points} - {0, 1}:
        return None
    return across, up


def places(experiment: Experiment) -> list[Point] | None:
    """Where the points lie on the Fit chart, if they can be moved there."""
    if not isinstance(data := experiment.data, TypedPoints) or not (
        on := chart_columns(experiment)
    ):
        return None
    return [(point[on[0]], point[on[1]]) for point in data.points]


def place(view: View, index: int, at: Point | None) -> View:
    """Moves a point to a place on the Fit chart, or removes it. One past the last is a new one."""
    points, on = list(_typed(view).points), chart_columns(view.experiment)
    if on is None or not 0 <= index <= len(points):
        raise InputError("That point is no longer on the chart.")
    if at and LOSSES[view.experiment.settings.loss].classifies:
        at = at[0], float(at[1] > 0.5)
    points[index : index + 1] = [(at[on[0]], at[on[1]])] if at else []
    return set_points(view, points)
