"""The released version, unpacked from git, so that today's package can be held to its promises."""

import os
import subprocess
import sys
import tarfile
from io import BytesIO
from pathlib import Path

import pytest

RELEASE = "3f63adf"  # 0.1.1


@pytest.fixture(scope="session")
def release(tmp_path_factory):
    folder = tmp_path_factory.mktemp("release")
    packed = subprocess.check_output(["git", "archive", RELEASE], cwd=Path(__file__).parents[2])
    with tarfile.open(fileobj=BytesIO(packed)) as archive:
        archive.extractall(folder, filter="data")
    return folder


@pytest.fixture(scope="session")
def old_python(release):
    """Run Python in a folder, with the released package in place of ours. Returns its output."""
    variables = os.environ | {"PYTHONPATH": str(release), "SPIRALKIT_PROGRESS": "on"}

    def run(folder, *arguments):
        command = [sys.executable, *map(str, arguments)]
        return subprocess.check_output(command, cwd=folder, env=variables, encoding="utf-8")

    found = run(release.parent, "-c", "import spiralkit; print(spiralkit.__file__)")
    assert Path(found.strip()).is_relative_to(release)
    return run
