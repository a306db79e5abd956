"""The page without Streamlit: a View says what is wanted, and `evaluate` gives what is shown."""
