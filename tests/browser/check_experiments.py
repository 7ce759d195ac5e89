"""Every experiment of every lesson, beside its lab at 1280 x 720. .ci/experiments runs this."""

import re

import nbformat
import pytest
from playwright.sync_api import expect

from spiralkit.course.lessons import everything
from tests.support.jupyter import jupyterlab

EXPERIMENT = re.compile(r"^\*\*(?:\d+\.|Now go for the goal)", re.MULTILINE)
LESSONS = [lesson.path for lesson in everything() if not lesson.requires]


@pytest.fixture(scope="module")
def course():
    """Each lesson gets a new page, so that none depends on those before it."""
    with jupyterlab() as running:
        yield running


@pytest.mark.parametrize("path", LESSONS, ids=lambda path: path.stem)
def test_each_experiment_is_on_screen_with_its_picture_and_dials(course, path):
    cells = nbformat.read(path, 4).cells
    count = sum(len(EXPERIMENT.findall(c.source)) for c in cells if c.cell_type == "markdown")
    with course.open(path.name) as notebook:
        page = notebook.page
        shortcuts, large = page.locator(".sk-shortcut"), page.locator(".sk-large")
        expect(shortcuts).to_have_count(count)
        for shortcut in shortcuts.all():
            start = shortcut.evaluate("button => button.parentElement.firstChild.textContent")
            shortcut.scroll_into_view_if_needed()
            page.wait_for_timeout(300)  # The cells around it are drawn only now, and may move it.
            shortcut.click()
            experiment = large.locator(".sk-text > p > strong:first-child").get_by_text(start)
            expect(large.locator("canvas")).to_be_in_viewport(ratio=0.99)
            controls = large.locator(":is(.sk-buttons, .sk-lab > .sk-dials) > :visible").all()
            for part in [experiment.locator(".."), *controls]:
                expect(part).to_be_in_viewport(ratio=0.99)
            page.keyboard.press("Escape")
        assert not notebook.errors
