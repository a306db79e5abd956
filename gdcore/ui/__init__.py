"""The Streamlit page. app.py is its outline."""
