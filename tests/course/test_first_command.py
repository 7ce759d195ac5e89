"""Which Python the first command asks for. `.ci/pythons` runs it with the real uv."""

import os
import shutil
import subprocess
import tomllib

import pytest

from spiralkit.course.doctor import OLDEST_PYTHON
from spiralkit.course.lesson_folder import ROOT

NEEDED = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))["project"]["requires-python"]
STAND_INS = {
    "uv": 'echo "$UV_PYTHON $PYENV_VERSION"',
    "pyenv": "cat .python-version 2>/dev/null || echo 3.15.1",
}


@pytest.mark.skipif(os.name == "nt", reason="Windows has spiralkit.cmd")
@pytest.mark.parametrize(("chosen", "asked"), [("", NEEDED), ("3.14", "3.14")])
def test_the_learners_own_python_overrules_python_version(tmp_path, chosen, asked):
    programs = tmp_path / ".uv" / "bin"
    programs.mkdir(parents=True)
    for name, script in STAND_INS.items():
        (programs / name).write_text(f"#!/bin/sh\n{script}\n")
        (programs / name).chmod(0o755)
    for name in ("spiralkit.sh", ".python-version"):
        shutil.copy(ROOT / name, tmp_path)
    variables = {"PATH": f"{programs}:{os.defpath}", "UV_PYTHON": chosen}
    said = subprocess.check_output(["sh", "spiralkit.sh"], cwd=tmp_path, env=variables, text=True)
    assert said.split() == [asked, "3.15.1"]


def test_every_way_in_has_the_same_oldest_python():
    assert ">={}.{}".format(*OLDEST_PYTHON) == NEEDED
    assert f"UV_PYTHON={NEEDED}" in (ROOT / "spiralkit.cmd").read_text("utf-8")
    assert f"- python{NEEDED}\n" in (ROOT / "environment.yml").read_text("utf-8")
