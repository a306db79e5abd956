"""`gdcore` or `python -m gdcore` opens the dashboard. Any flags go to `streamlit run`."""

import sys
from pathlib import Path

from streamlit.web import cli


def main() -> None:
    package = Path(__file__).parent
    packaged = package / "dashboard" / "app.py"  # where a wheel has it
    script = packaged if packaged.exists() else package.parent / "app.py"
    cli.main(["run", str(script), *sys.argv[1:]], prog_name="streamlit")


if __name__ == "__main__":
    main()
