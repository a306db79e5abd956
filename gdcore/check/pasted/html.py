"""The text of a cell that a course platform has exported as HTML."""

import re
from html.parser import HTMLParser

_ATTRIBUTE = r"""[\w:-]++\s*+=\s*+(?:"[^"]*+"|'[^']*+'|[^\s"'<>]++)|nowrap|hidden"""
# Any other < is text, as in a < b, R's <- and <tf.Tensor: shape=(2,)>.
_TAG = rf"/?[a-z][a-z\d]*+(?::\w++)?(?:\s++(?:{_ATTRIBUTE}))*+\s*+/?>|!--|!doctype|\?xml"
_MARKUP = re.compile(rf"<(?:{_TAG})|&#?\w{{2,10}};", re.IGNORECASE)
_LESS_THAN = re.compile(rf"<(?!{_TAG})", re.IGNORECASE)
_BLOCKS = frozenset(
    [
        "p",
        "br",
        "div",
        "pre",
        "li",
        "tr",
        "table",
        "blockquote",
        "hr",
        "h1",
        "h2",
        "h3",
        "h4",
        "h5",
        "h6",
        "dt",
        "dd",
    ]
)
_CELLS, _UNSEEN = ("td", "th"), ("style", "script", "title", "annotation")


def without_html(text: str) -> str:
    """The text as a browser would show it. Plain text is left as it is."""
    for _ in range(2):  # some platforms escape it again
        if _MARKUP.search(text):
            reader = _Reader()
            reader.feed(_LESS_THAN.sub("&lt;", text))
            reader.close()
            text = "".join(reader.pieces).replace("\u00a0", " ")
    return text


class _Reader(HTMLParser):
    def __init__(self) -> None:
        super().__init__()
        self.pieces: list[str] = []
        self._in_row = self._in_cell = self._unseen = False

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        if tag == "img":  # Canvas keeps an equation's TeX. Any other picture is at least no blank
            self.pieces.append(f" {dict(attrs).get('data-equation-content') or '(picture)'} ")
        self.pieces.append("^" * (tag == "sup") + "\t" * (tag in _CELLS))
        self._meet(tag, opens=True)

    def handle_endtag(self, tag: str) -> None:
        self._meet(tag, opens=False)

    def _meet(self, tag: str, opens: bool) -> None:
        if tag in _UNSEEN:
            self._unseen = opens
        elif tag in ("tr", "table", *_CELLS):
            self._in_cell = opens and tag in _CELLS
            self._in_row = tag in _CELLS or (opens and tag == "tr")
        if tag in _BLOCKS and not (self._in_cell and tag in ("p", "div")):  # a row is one line
            self.pieces.append("\n")

    def handle_data(self, data: str) -> None:
        if not self._unseen:
            self.pieces.append(" " if self._in_row and data.isspace() else data)
