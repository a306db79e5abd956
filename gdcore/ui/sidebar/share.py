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

_KINDS = frozendict(
    shown=("See everything", ""),
    hidden=("Work the controls, as homework", "They get no verdict, limit or exact fit."),
    check=(
        "Write their own program, as homework",
        "They get the settings and the data. Check names a mistake, but gives no right numbers.",
    ),
)


def controls(shown: Shown[Any]) -> None:
    """Draws the Share button."""
    if st.button("Share", type="tertiary", icon=":material/qr_code_2:"):
        _dialog(shown)


@st.dialog("Share this view", width="large")
def _dialog(shown: Shown[Any]) -> None:
    view, here = shown.view, st.context.url or "http://localhost:8501"
    room = address.for_the_room(here)
    code, choices = st.columns([3, 2], gap="medium") if room else (None, st.container())
    with choices:
        answers = _kind(shown)
        above_form = st.container()
        typed = _lesson_form(view)
    link = f"{(room or here).rstrip('/')}/?{sharing.link(view, answers, *typed)}"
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
            _entry(shown, answers, *typed)
    if code and room:
        with code:
            _qr_code(room, link)


def _kind(shown: Shown[Any]) -> str:
    """Returns the chosen value of `answers`. Homework can be shared only as it is."""
    labels, captions = zip(*_KINDS.values(), strict=True)
    label = st.radio(
        "Students who open it", labels, list(_KINDS).index(shown.view.answers),
        captions=captions, disabled=shown.view.is_homework,
        help="A student can edit a link, so homework is no lock for an exam.",
    )  # fmt: skip
    answers = list(_KINDS)[labels.index(label)]
    if answers == "check" and shown.runs and shown.run.stochastic and shown.run.settings.shuffle:
        st.warning("Their shuffles will differ from this run's. Turn shuffling off, under Method.")
    return answers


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


def _entry(shown: Shown[Any], answers: str, title: str, question: str, answer: str) -> None:
    if not question:
        st.warning("A lesson needs a question.")
        return
    uploaded = isinstance(shown.view.experiment.data, Reading) and shown.dataset is not None
    st.caption(
        "The link now asks your question. To keep it, paste this into your `class.toml`"
        + (", and copy each file that it names into the same folder:" if uploaded else ":")
    )
    entry = sharing.entry(shown.view, shown.dataset, answers, title, question, answer)
    st.code(entry, language=None, wrap_lines=True)


def _qr_code(room: str, link: str) -> None:
    short = len(link) - len(room) <= MOST_TO_TYPE
    to_type = (link if short else room).removeprefix("http://").rstrip("/")
    st.html(html(t"<p class=gd-address>{to_type}</p>"))
    if len(link) > MOST_IN_A_CODE:
        st.caption("This link is too long for a QR code. A lesson in `class.toml` has a short one.")
        return
    image = segno.make_qr(link).svg_data_uri(light="#fff", omitsize=True)
    st.html(html(t'<img class=gd-qr src="{image}" alt="A QR code for this view">'))
