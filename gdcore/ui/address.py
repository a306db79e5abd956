"""The address at which other devices can reach the page."""

import ipaddress
from urllib.parse import urlsplit

import streamlit as st

from gdcore.ui import private


def is_loopback(name: str) -> bool:
    try:
        return ipaddress.ip_address(name).is_loopback
    except ValueError:
        return name == "localhost"


def for_the_room(address: str) -> str | None:
    """Returns the page's address as other devices can reach it, or None if they cannot."""
    url = urlsplit(address)
    everywhere = ("0.0.0.0", "::")
    listening = st.get_option("server.address") or everywhere[0]
    if url.hostname and url.hostname not in everywhere and not is_loopback(url.hostname):
        # Only a proxy, on another port, can let others reach a server that listens on loopback.
        direct = url.port == st.get_option("server.port")
        return None if direct and is_loopback(listening) else address
    name = private.network_address() if listening in everywhere else listening
    if not name or is_loopback(name) or name.startswith("unix://"):
        return None
    host = f"[{name}]" if ":" in name else name
    return url._replace(netloc=f"{host}:{url.port}" if url.port else host).geturl()
