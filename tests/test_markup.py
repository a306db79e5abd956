from html.parser import HTMLParser

from hypothesis import given
from hypothesis import strategies as st

from gdcore.markup import Html, html

TEXTS = st.lists(st.sampled_from([*"<>&\"'/=ab é", "&amp;", "</b>", "<!--"])).map("".join)


class Parsed(HTMLParser):
    def __init__(self, page):
        super().__init__()
        self.tags, self.text = [], ""
        self.feed(page)
        self.close()

    def handle_starttag(self, tag, attrs):
        self.tags.append((tag, attrs))

    def handle_data(self, data):
        self.text += data


@given(TEXTS, st.lists(TEXTS, max_size=3))
def test_any_text_stays_text_however_it_is_nested(title, names):
    items = (html(t"<li>{t'<b>{name}</b>'}</li>") for name in names)
    page = Parsed(html(t'<ul title="{title}">{items}</ul>{names}'))
    assert page.tags == [("ul", [("title", title)]), *[("li", []), ("b", [])] * len(names)]
    assert page.text == "".join(names) * 2


def test_values_are_formatted_as_in_an_f_string_before_they_are_escaped():
    assert html(t"{1234.5:,.2f} {'<'!r} {'a':<<2}") == "1,234.50 &#x27;&lt;&#x27; a&lt;"


def test_only_html_is_trusted():
    assert html(t"{Html('<br>')}{Html('<br>') + '<i>'}") == "<br>&lt;br&gt;&lt;i&gt;"
