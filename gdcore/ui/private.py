"""The private parts of Streamlit that the widgets use. server/patches.py has the server's."""

from collections.abc import Callable
from functools import partial
from typing import Any

from streamlit import net_util
from streamlit.runtime.scriptrunner import get_script_run_ctx
from streamlit.runtime.scriptrunner_utils.script_requests import ScriptRequestType
from streamlit.typing import UploadedFile


def network_address() -> str | None:
    """Returns the address that Streamlit prints as its Network URL."""
    return net_util.get_internal_ip()


def rerun_is_waiting() -> bool:
    """Whether the browser has asked for another rerun, if only a fragment's."""
    context: Any = get_script_run_ctx()
    return context.script_requests._state is ScriptRequestType.RERUN


def changed_widgets() -> int:
    """Returns the number of widgets whose values this rerun was sent anew."""
    context: Any = get_script_run_ctx()
    state = context.session_state._state
    return sum(map(state._widget_changed, list(state._new_widget_state.states)))


def releaser(file: UploadedFile) -> Callable[[], None]:
    """Returns a function that frees an upload, which Streamlit would keep until the visit ends."""
    context: Any = get_script_run_ctx()
    return partial(context.uploaded_file_mgr.remove_file, context.session_id, file.file_id)
