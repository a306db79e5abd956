"""Opens the class that GDCORE_CLASS names, before the server takes any visitor."""

import os
import sys
from functools import cache
from pathlib import Path

import streamlit as st

from gdcore.errors import InputError
from gdcore.page import class_folder


@cache
def open_class() -> None:
    if "GDCORE_CLASS" not in os.environ:
        st.secrets.load_if_toml_exists()  # where Streamlit Community Cloud keeps its variables
    if not (folder := os.environ.get("GDCORE_CLASS")):
        return
    try:
        doubts = class_folder.open_class(Path(folder).expanduser())
    except InputError as error:
        sys.exit(str(error))
    if doubts:
        print("Check how the class's files were read:", *doubts, sep="\n  ", file=sys.stderr)
