"""Typing reaches the file by itself, and an open tab follows its file."""

import json
import re
import subprocess
import sys
import time

import psutil
import pytest
from playwright.sync_api import expect

from tests.support.jupyter import jupyterlab, wait_for

pytestmark = pytest.mark.browser
LESSON = "01_single_neuron.ipynb"


def type_at_the_top(notebook, text, delay=0):
    notebook.page.evaluate(f"{notebook.PANEL}.content.activeCellIndex = 0")
    notebook.command("notebook:enter-edit-mode")
    notebook.page.wait_for_function("document.activeElement.matches('.cm-content')")
    notebook.page.keyboard.type(text, delay=delay)


def text_in(notebook):
    return notebook.page.evaluate(f"{notebook.PANEL}.context.model.toString()")


def test_a_crash_loses_nothing_older_than_five_seconds_and_the_terminal_stays_calm():
    with jupyterlab() as course, course.open(LESSON) as notebook:
        notebook.lab()
        notebook.command("docmanager:save")
        notebook.page.reload()  # The server then asks the kernel for its widgets.
        notebook.wait_for_kernel()
        for word in ("one ", "two ", "three "):  # Saves by hand must not collide with the others.
            type_at_the_top(notebook, word, delay=100)
            notebook.page.keyboard.press("Control+s")
            notebook.page.keyboard.press("Control+s")
        notebook.page.keyboard.type("last words")
        time.sleep(5)
        assert not notebook.page.locator(".jp-Dialog").count()
        kernels = psutil.Process(course.server.pid).children(recursive=True)
        for process in (course.server, *kernels):
            process.kill()
        notebook.page.evaluate("delete window.jupyterapp")  # There is no kernel to shut down.
        cells = json.loads((course.folder / LESSON).read_bytes())["cells"]
        assert "one two three last words" in "".join(cells[0]["source"])
        said = [line for line in course.log.read_text().splitlines() if line]
        assert len(said) == 5, said
        assert re.fullmatch(r" +http://127.0.0.1:\d+/lab/tree/00\S+\?token=\w+", said[3])
        assert said[4].endswith("press Ctrl+C twice.")


def test_reset_with_the_tab_open(course):
    name = "02_activation_functions.ipynb"
    fresh = (course.folder / name).read_bytes()
    with course.open(name, run=False) as notebook:
        type_at_the_top(notebook, "spoilt")
        reset = [sys.executable, "-m", "spiralkit", "reset", "2", "--folder", course.folder]
        said = subprocess.check_output(reset, text=True)
        notebook.command("docmanager:save")
        assert "spoilt" not in text_in(notebook)
        assert not notebook.page.locator(".jp-Dialog").count()
    assert (course.folder / name).read_bytes() == fresh
    assert b"spoilt" in (course.folder / re.search(r"backups/\S+ipynb", said)[0]).read_bytes()


def test_reset_from_a_cell_of_the_lesson_itself(course):
    name = "04_binary_classification.ipynb"
    with course.open(name, run=False) as notebook:
        first = next(
            index
            for index, cell in enumerate(json.loads(text_in(notebook))["cells"])
            if cell["cell_type"] == "code"
        )
        notebook.type_in(first, "%run -m spiralkit reset 4")
        notebook.run_cell(first, wait=False)
        wait_for(lambda: "%run" not in text_in(notebook))
        assert not notebook.page.locator(".jp-Dialog").count()
    assert b"%run" not in (course.folder / name).read_bytes()
    (backup,) = course.folder.glob("backups/04_*")
    assert b"%run" in backup.read_bytes()


def test_edits_that_meet_a_change_on_disk_go_to_a_backup_whose_pictures_show(course):
    name, other = course.write("1"), course.write("'from another tab'")
    (course.folder / "images").mkdir(exist_ok=True)
    square = '<svg xmlns="http://www.w3.org/2000/svg" width="9" height="9"/>'
    (course.folder / "images/01_square.svg").write_text(square)
    with course.open(name, run=False) as notebook:
        notebook.command("docmanager:toggle-autosave")  # So that the edit is certain to be unsaved.
        try:
            notebook.command("docmanager:save")
            notebook.type_in(0, "![A square](images/01_square.svg)")
            notebook.command("notebook:change-cell-to-markdown")
            (course.folder / other).replace(course.folder / name)
            wait_for(lambda: "from another tab" in text_in(notebook))
        finally:
            notebook.command("docmanager:toggle-autosave")
        backup = f"backups/{name.replace('.', '.1.')}"
        expect(notebook.page.get_by_text(f"Your edits are in {backup}")).to_be_visible()
    with course.open(backup) as notebook:
        expect(notebook.page.get_by_alt_text("A square")).to_have_js_property("naturalWidth", 9)
