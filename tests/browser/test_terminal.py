"""The course map and the hub's guide have a learner reset a lesson from JupyterLab's terminal."""

import pytest

from tests.support.jupyter import wait_for

pytestmark = pytest.mark.browser


def test_reset_finds_the_command_and_the_folder_that_is_open(course):
    lesson = course.folder / "03_loss_and_gradient_descent.ipynb"
    fresh = lesson.read_bytes()
    lesson.write_text("spoilt", "utf-8")
    with course.open(course.write("pass"), run=False) as notebook:
        notebook.command("terminal:create-new")
        terminal = notebook.page.locator(".jp-Terminal textarea")
        terminal.press_sequentially("spiralkit reset 3\n")
        wait_for(lambda: lesson.read_bytes() == fresh)
        notebook.command("terminal:shut-down")
    (backup,) = course.folder.glob("backups/03_*")
    assert backup.read_text("utf-8") == "spoilt"
