"""Which host names the server answers to."""

from starlette.middleware import Middleware


def middleware() -> list[Middleware]:
    """Runs before every request and WebSocket, Streamlit's own included."""
    return []
