import os
import shutil
import sys
from pathlib import Path
from types import SimpleNamespace
from unittest.mock import patch

import pytest

from spiralkit.course import progress


@pytest.fixture(autouse=True)
def own_variables():
    """A command that runs in this process may set environment variables."""
    with patch.dict(os.environ):
        yield


@pytest.fixture
def work_in(monkeypatch):
    """Switch progress on, and act as a kernel that was started in a folder."""
    monkeypatch.setenv("SPIRALKIT_PROGRESS", "on")
    # Another test may have left an IPython shell, whose starting folder would win.
    monkeypatch.delitem(sys.modules, "IPython", raising=False)

    def enter(folder):
        (folder / progress.STATE).mkdir(parents=True, exist_ok=True)
        (folder / progress.MANIFEST).touch()
        monkeypatch.chdir(folder)
        return folder

    return enter


@pytest.fixture
def unprivileged():
    """What to put before a command so that file permissions bind it, even for root."""
    if os.name == "nt":
        pytest.skip("Windows ignores a folder's read-only mode")
    if os.geteuid() != 0:
        return []
    if not shutil.which("setpriv"):
        pytest.skip("root can write anywhere, and setpriv is not here to prevent it")
    dropped = "-dac_override,-dac_read_search"
    return ["setpriv", f"--bounding-set={dropped}", f"--inh-caps={dropped}"]


@pytest.fixture
def small_course(monkeypatch):
    """Three made-up lessons in place of the real ones, for the map and the report."""
    course = [
        SimpleNamespace(
            number=number,
            title=title,
            minutes=minutes,
            part=1,
            needs_listed="",
            path=Path(f"{number:02}_lesson.ipynb"),
            exercises=exercises,
            questions=["why"],
            goals=["fast"],
        )
        for number, title, minutes, exercises in [
            (0, "Start", 10, ["shape"]),
            (1, "Is a < b?", 20, ["dot", "squash"]),
            (2, "End", 30, ["step"]),
        ]
    ]
    for module in ("course_map", "report"):
        monkeypatch.setattr(f"spiralkit.course.{module}.lessons", lambda: course)
    return course
