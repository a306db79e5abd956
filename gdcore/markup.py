"""HTML from t-strings, with every interpolated value escaped."""

from collections.abc import Iterator
from html import escape
from string.templatelib import Interpolation, Template, convert


class Html(str):
    """Text that is HTML already, and is not escaped again. `+` and `join` give a plain `str`."""

    __slots__ = ()


def html(template: Template) -> Html:
    """Returns the template as HTML: `html(t"<b>{name}</b>")`.

    A value is formatted as in an f-string and then escaped, unless it is `Html` or another
    t-string. A list, tuple or iterator gives its items one after another, each treated likewise.
    Put quotes round a value in an attribute.
    """
    return Html("".join([part if isinstance(part, str) else _filled(part) for part in template]))


def _filled(hole: Interpolation[object]) -> str:
    value = hole.value if hole.conversion is None else convert(hole.value, hole.conversion)
    return _escaped(value, hole.format_spec)


def _escaped(value: object, format_spec: str) -> str:
    match value:
        case Html():
            return value
        case str():
            pass  # the usual case, which need not wait for the slow test of an iterator
        case Template():
            return html(value)
        case list() | tuple() | Iterator():
            return "".join([_escaped(item, format_spec) for item in value])
    return escape(format(value, format_spec))
