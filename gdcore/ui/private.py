"""The private parts of Streamlit that the widgets use. server/patches.py has the server's."""

from collections.abc import Callable
from functools import partial
from typing import Any

from streamlit import net_util
from streamlit.runtime.scriptrunner import get_script_run_ctx
from streamlit.typing import UploadedFile


def network_address() -> str | None:
    """Returns the address that Streamlit prints as its Network URL."""
    return net_util.get_internal_ip()


def releaser(file: UploadedFile) -> Callable[[], None]:
    """Returns a function that frees an upload, which Streamlit would keep until the visit ends."""
    context: Any = get_script_run_ctx()
    return partial(context.uploaded_file_mgr.remove_file, context.session_id, file.file_id)
