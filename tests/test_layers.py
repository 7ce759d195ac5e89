"""Imports go one way, exactly as the table in docs/extending.md says."""

import ast
import re
import subprocess
import sys
from graphlib import TopologicalSorter
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[1]
ROWS = re.findall(
    r"^\| `(\w+)/` \|.*\|(.*)\|$",
    (ROOT / "docs/extending.md").read_text("utf-8").split("\n## ")[1],
    re.MULTILINE,
)
ALLOWED = {layer: re.findall(r"`([\w.]+)`", names) for layer, names in ROWS}
FILES = {
    ".".join(path.relative_to(ROOT).with_suffix("").parts).removesuffix(".__init__"): path
    for path in (ROOT / "spiralkit").rglob("*.py")
}


def imports(node, package):
    """Every dotted name that is imported when the code runs, at the top or inside a function."""
    if isinstance(node, ast.Import):
        yield from (alias.name for alias in node.names)
    elif isinstance(node, ast.ImportFrom):
        above = package.rsplit(".", node.level - 1)[0] if node.level else ""
        yield from (".".join(filter(None, [above, node.module, each.name])) for each in node.names)
    elif not (isinstance(node, ast.If) and ast.unparse(node.test) == "TYPE_CHECKING"):
        for child in ast.iter_child_nodes(node):
            yield from imports(child, package)


def uses(module):
    """The package's own modules that this one imports."""
    path = FILES[module]
    package = ".".join(path.parent.relative_to(ROOT).parts)
    names = imports(ast.parse(path.read_text("utf-8")), package)
    return {name if name in FILES else name.rpartition(".")[0] for name in names} & set(FILES)


USES = {module: uses(module) for module in FILES}


def within(module, name):
    return f"{module}.".startswith(f"spiralkit.{name}.")


def test_the_table_has_every_folder():
    assert set(ALLOWED) == {path.parent.name for path in ROOT.glob("spiralkit/*/__init__.py")}


@pytest.mark.parametrize("layer", ALLOWED)
def test_a_folder_imports_only_what_the_table_allows(layer):
    allowed = [layer, "arguments", "files", "listing", "streams", *ALLOWED[layer]]
    for module in (module for module in USES if within(module, layer)):
        for used in USES[module] - {"spiralkit"}:  # That one imports nothing until it is asked.
            assert any(within(used, name) for name in allowed), f"{module} imports {used}"


def test_no_imports_go_round_in_a_circle():
    assert len(list(TopologicalSorter(USES).static_order())) == len(FILES)


def test_no_lesson_imports_another():
    for module in (module for module in USES if within(module, "lessons")):
        for used in (used for used in USES[module] if within(used, "lessons")):
            folder = used.split(".")[2]
            assert folder in (module.split(".")[2], "_shared"), f"{module} imports {used}"


def test_training_on_arrays_loads_no_heavy_library():
    code = (
        "import sys, spiralkit as sk; sk.Trainer(sk.mlp([2, 3]), sk.datasets.spiral()).fit(1);"
        "print({'pandas', 'matplotlib', 'ipywidgets'} & set(sys.modules))"
    )
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "set()"
