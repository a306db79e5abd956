"""The Share dialog: the present view's address, a QR code, or a lesson made from it."""

from collections.abc import Callable
from typing import Any

import segno
import streamlit as st

from gdcore.data.reading import Reading
from gdcore.markup import html
from gdcore.page import sharing
from gdcore.page.evaluate import Shown
from gdcore.page.view import View
from gdcore.ui import address

MOST_TYPED = 600  # characters, so that a link stays within what servers and mail will carry
MOST_TO_TYPE = 30  # characters of a query that students can copy from a projector
MOST_IN_A_CODE = 600  # characters; a finer code cannot be scanned across a room


def controls(shown: Shown) -> None:
    """Draws the Share button."""
    if st.button("Share", type="tertiary", icon=":material/qr_code_2:"):
        _dialog(shown.view)


@st.dialog("Share this view", width="large")
def _dialog(view: View) -> None:
    here = st.context.url or "http://localhost:8501"
    room = address.for_the_room(here)
    code, choices = st.columns([3, 2], gap="medium") if room else (None, st.container())
    with choices:
        hidden = st.checkbox(
            "Hide the answers, for homework",
            view.answers_hidden,
            help="No verdict, limit, exact fit or check. But a student can edit the link.",
            disabled=view.answers_hidden,
        )
        above_form = st.container()
        typed = _lesson_form(view)
    link = f"{(room or here).rstrip('/')}/?{sharing.link(view, hidden, *typed)}"
    with above_form:
        st.code(link, language=None, wrap_lines=len(link) <= MOST_IN_A_CODE)
        if isinstance(view.experiment.data, Reading):
            st.caption("A link holds no file. To serve yours, put it in a class folder.")
        if not room:
            st.caption(
                "Only this computer can open it. For an address and a QR code that the room can "
                "use, start with `--server.address 0.0.0.0`."
            )
        if any(typed):
            _entry(view, hidden, *typed)
    if code and room:
        with code:
            _qr_code(room, link)


def _lesson_form(view: View) -> tuple[str, str, str]:
    """Returns the typed title, question and answer, which last while the same runs are shown."""
    runs = hash((view.experiment, view.pins))

    def typed(widget: Callable[..., str], label: str, **options: Any) -> str:
        return widget(label, key=f"{label}{runs}", persist_state="session", **options).strip()

    # A form, or a click straight from typing to the copy button would copy the old link.
    with st.expander("Make it a lesson"), st.form("new-lesson", border=False):
        title = typed(st.text_input, "Title", max_chars=60)
        question = typed(st.text_area, "Question", max_chars=MOST_TYPED, height=68)
        answer = typed(st.text_area, "Answer", max_chars=MOST_TYPED, height=68)
        st.form_submit_button("Put it in the link")
    return title, question, answer


def _entry(view: View, hidden: bool, title: str, question: str, answer: str) -> None:
    if not question:
        st.warning("A lesson needs a question.")
        return
    st.caption("The link now asks your question. To keep it, paste this into your `class.toml`:")
    st.code(sharing.entry(view, hidden, title, question, answer), language=None, wrap_lines=True)


def _qr_code(room: str, link: str) -> None:
    short = len(link) - len(room) <= MOST_TO_TYPE
    to_type = (link if short else room).removeprefix("http://").rstrip("/")
    st.html(html(t"<p class=gd-address>{to_type}</p>"))
    if len(link) > MOST_IN_A_CODE:
        st.caption("This link is too long for a QR code. A lesson in `class.toml` has a short one.")
        return
    image = segno.make_qr(link).svg_data_uri(light="#fff", omitsize=True)
    st.html(html(t'<img class=gd-qr src="{image}" alt="A QR code for this view">'))
