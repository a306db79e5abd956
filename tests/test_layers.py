import ast
import subprocess
import sys

import pytest

from tests.support import ROOT

# A module may import those on its own line and below.
LAYERS = [
    ["__main__"],
    ["server"],
    ["ui"],
    ["visit"],
    ["export"],
    ["charts"],
    ["page"],
    ["__init__"],
    ["run"],
    ["check"],
    ["explain"],
    ["data"],
    ["solver"],
    ["arrays", "cache", "errors", "markup", "progress", "wording"],
]
DEPTH = {name: depth for depth, names in enumerate(LAYERS) for name in names}
ONLY_IN = {"streamlit": {"server", "ui", "__main__"}, "starlette": {"server"}, "numba": {"solver"}}


def notebook_imports(tree):
    """The one way up: `Run.plot` and `Run.play` import what draws, when they are called."""
    return [
        line
        for method in ast.walk(tree)
        if isinstance(method, ast.FunctionDef) and method.name in ("plot", "play")
        for line in method.body
        if ast.unparse(line) == "from gdcore.export import notebook"
    ]


@pytest.mark.parametrize(
    "path", sorted((ROOT / "gdcore").rglob("*.py")), ids=lambda path: path.stem
)
def test_imports_point_down(path):
    own = path.relative_to(ROOT / "gdcore").parts[0].removesuffix(".py")
    tree = ast.parse(path.read_text())
    excused = notebook_imports(tree) if own == "run" else []
    for node in set(ast.walk(tree)).difference(excused):
        if isinstance(node, ast.Import | ast.ImportFrom) and not getattr(node, "level", 0):
            for alias in node.names:
                package, *inner = f"{getattr(node, 'module', '')}.{alias.name}".strip(".").split(
                    "."
                )
                assert own in ONLY_IN.get(package, {own})
                assert (own, package) != ("solver", "pandas")
                assert own != "ui" or package not in ("asyncio", "socket", "threading")
                assert package != "gdcore" or DEPTH[inner[0]] >= DEPTH[own]


def test_the_api_loads_neither_the_pages_libraries_nor_the_readers():
    unwanted = {"streamlit", "plotly", "chardet", "python_calamine", "pyarrow.csv"}
    code = f"import sys, gdcore; print(sorted({unwanted} & set(sys.modules)))"
    assert subprocess.check_output([sys.executable, "-c", code], cwd=ROOT).strip() == b"[]"
