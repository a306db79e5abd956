"""`gdcore` or `python -m gdcore` opens the dashboard."""

import argparse
import os
from pathlib import Path

from streamlit.web import cli

from gdcore.server import startup


def main() -> None:
    parser = argparse.ArgumentParser(
        prog="gdcore",
        description="Opens the dashboard.",
        epilog="Other flags go to `streamlit run`, such as --server.address 0.0.0.0 to open it to "
        "the room, or --server.port 8600.",
        allow_abbrev=False,
    )
    parser.add_argument("--class", dest="folder", help="a folder with a class.toml")
    own, flags = parser.parse_known_args()
    if own.folder is not None:
        os.environ["GDCORE_CLASS"] = own.folder
        startup.open_class()  # so that a mistake is not reported after "You can now view"

    package = Path(__file__).parent
    packaged = package / "dashboard" / "app.py"  # where a wheel has it
    script = packaged if packaged.exists() else package.parent / "app.py"
    cli.main(["run", str(script), *flags], prog_name="streamlit")


if __name__ == "__main__":
    main()
