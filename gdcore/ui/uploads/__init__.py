"""The widgets for a visitor's own file: the uploader, questions about it, and how it is read."""
