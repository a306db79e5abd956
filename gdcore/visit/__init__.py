"""One browser tab's state on the server, which Streamlit's reruns and the channel share.

No Streamlit, and no sockets. Read store.py first.
"""
