"""The bonus notebooks without their libraries. nbval holds the rest, where those are installed."""

import importlib.util
import shlex
import sys
import tomllib

import pytest

from spiralkit.course import build
from spiralkit.course.building.cells import from_source
from spiralkit.course.command import main
from spiralkit.course.lesson_folder import BUNDLED, NOTEBOOKS, read
from spiralkit.course.lessons import everything


def code_of(name):
    cells = from_source(read(BUNDLED / name), everything()).cells
    return [cell.source for cell in cells if cell.cell_type == "code"]


@pytest.mark.parametrize(
    ("name", "extra", "error"),
    [("bonus_keras", "keras", "NoTensorFlow"), ("bonus_pytorch", "torch", "NoPyTorch")],
)
def test_without_its_library_the_first_cell_stops_and_names_a_real_extra(
    name, extra, error, monkeypatch
):
    monkeypatch.setattr(importlib.util, "find_spec", lambda name: None)
    monkeypatch.setenv("UV", "uv")
    names = {}
    with pytest.raises(Exception) as stop:
        exec(code_of(name)[0], names)
    assert stop.type is names[error]
    project = tomllib.loads((BUNDLED.parents[1] / "pyproject.toml").read_text("utf-8"))["project"]
    needed = [need.partition(";")[0] for need in project["optional-dependencies"][extra]]
    assert needed[0].startswith(read(BUNDLED / name).requires)
    fix = shlex.split(stop.value._render_traceback_()[-1])
    # Each needs a space, or PowerShell would take its `>` for a redirection.
    assert "install" in fix and sorted(fix[-len(needed) :]) == sorted(
        need.replace(">", " >").replace("<", " <") for need in needed
    )


def test_without_its_library_the_build_leaves_a_notebook_alone(monkeypatch, capsys):
    monkeypatch.setitem(sys.modules, "torch", None)
    monkeypatch.setattr(sys, "argv", ["build", "bonus_pytorch", "--force"])
    assert build.main() == 0
    assert capsys.readouterr().out == "skipped bonus_pytorch.ipynb, which needs torch\n"


def test_without_its_library_verify_skips_a_notebook_and_says_so(monkeypatch, capsys):
    monkeypatch.setitem(sys.modules, "torch", None)
    path = NOTEBOOKS / "bonus_pytorch.ipynb"
    assert main(["verify", str(path)]) == 0
    assert f"skipped  {path}, which needs torch" in capsys.readouterr().out


@pytest.mark.requires("torch")
def test_without_zero_grad_the_logits_agree_and_the_gradients_do_not(capsys):
    code = "\n".join(code_of("bonus_pytorch")).replace("optimizer.zero_grad()", "")
    with pytest.raises(AssertionError):
        exec(code, {})
    assert capsys.readouterr().out.endswith("All 96 logits agree to within 0.00001.\n")
