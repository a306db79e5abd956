"""What runs around Streamlit: the channel, host names, uploads and compression. No widgets."""
