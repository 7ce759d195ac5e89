from contextlib import ExitStack, contextmanager

import pytest

from tests.support.jupyter import Course, jupyterlab

CLOSE_EVERYTHING = """async () => {
    for (const widget of [...jupyterapp.shell.widgets("main")]) {
        await widget.sessionContext?.shutdown();
        widget.dispose();
    }
}"""


class CourseInOpenPages(Course):
    """Loading JupyterLab takes longer than most tests, so a page serves one notebook after another.

    Each notebook still has a kernel of its own. Another kind of screen or link gets a new page.
    """

    def __init__(self, course, pages):
        vars(self).update(vars(course))
        self.pages, self.idle = pages, []

    @contextmanager
    def open(self, name, width=1280, height=720, run=True, **screen):
        if screen or self.url != self.details["url"]:
            with super().open(name, width, height, run=run, **screen) as notebook:
                yield notebook
            return
        if self.idle:
            notebook = self.idle.pop()
            notebook.page.set_viewport_size({"width": width, "height": height})
            notebook.command("docmanager:open", path=name)
            notebook.wait_for_kernel()
            notebook.watch_log()
        else:
            notebook = self.pages.enter_context(super().open(name, width, height, run=False))
        if run:
            notebook.run_all()
        yield notebook
        notebook.page.evaluate(CLOSE_EVERYTHING)
        notebook.errors.clear()
        self.idle.append(notebook)


@pytest.fixture(scope="package")
def course():
    # The learner's folder is a scratch one, so progress can be on, as it is for a learner.
    with jupyterlab(environment={"SPIRALKIT_PROGRESS": "on"}) as running, ExitStack() as pages:
        yield CourseInOpenPages(running, pages)
