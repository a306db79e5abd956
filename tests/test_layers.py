import ast
import re
import subprocess
import sys
from graphlib import TopologicalSorter

import pytest

from tests.support import ROOT

# A module may import those on its own line and below.
LAYERS = [
    ["__main__"],
    ["server"],
    ["ui"],
    ["visit"],
    ["__init__"],
    ["api"],
    ["export"],
    ["charts"],
    ["page"],
    ["run", "function_run"],
    ["check"],
    ["explain"],
    ["data"],
    ["solver"],
    ["arrays", "cache", "errors", "markup", "progress", "wording"],
]
DEPTH = {name: depth for depth, names in enumerate(LAYERS) for name in names}
ONLY_IN = {"streamlit": {"server", "ui", "__main__"}, "starlette": {"server"}, "numba": {"solver"}}


def imports(path):
    """The full name of all that a file imports, wherever in it."""
    for node in ast.walk(ast.parse(path.read_text())):
        if isinstance(node, ast.Import | ast.ImportFrom):
            assert not getattr(node, "level", 0), "a relative import would go unchecked"
            for alias in node.names:
                yield f"{getattr(node, 'module', '')}.{alias.name}".strip(".")


@pytest.mark.parametrize(
    "path", sorted((ROOT / "gdcore").rglob("*.py")), ids=lambda path: path.stem
)
def test_imports_point_down(path):
    own = path.relative_to(ROOT / "gdcore").parts[0].removesuffix(".py")
    for name in imports(path):
        package, *inner = name.split(".")
        assert own in ONLY_IN.get(package, {own})
        assert (own, package) != ("solver", "pandas")
        assert "speed" in path.parts or not re.match(r"gdcore\.solver\.speed\.\w+\.", name)
        assert own != "ui" or package not in ("asyncio", "socket", "threading")
        assert package != "gdcore" or DEPTH[inner[0]] >= DEPTH[own]


def test_the_api_loads_neither_the_pages_libraries_nor_the_readers():
    unwanted = {"streamlit", "plotly", "chardet", "python_calamine", "pyarrow.csv", "sympy"}
    code = f"import sys, gdcore; print(sorted({unwanted} & set(sys.modules)))"
    assert subprocess.check_output([sys.executable, "-c", code], cwd=ROOT).strip() == b"[]"


def test_no_table_has_streamlits_own_csv_button_which_would_let_formulas_through():
    sources = [path.read_text() for path in (ROOT / "gdcore/ui").rglob("*.py")]
    assert not [text for text in sources if re.search(r"st\.(dataframe|data_editor|write)\b", text)]


def module_name(path):
    return ".".join(path.relative_to(ROOT).with_suffix("").parts).removesuffix(".__init__")


def test_no_import_cycle_even_within_a_folder_or_a_function():
    paths = {module_name(path): path for path in (ROOT / "gdcore").rglob("*.py")}
    graph = TopologicalSorter()
    for name, path in paths.items():
        for imported in imports(path):
            graph.add(name, imported if imported in paths else imported.rpartition(".")[0])
    order = list(graph.static_order())  # which names any cycle in its CycleError
    assert order.index("gdcore.visit.store") < order.index("gdcore.server.channel")
