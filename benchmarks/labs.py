"""Every lab of every notebook against the usual recipe, in real JupyterLab and Chromium."""

import re
from contextlib import contextmanager
from pathlib import Path
from statistics import median

from benchmarks.table import heading, row
from spiralkit.exercises.catalogue import exercises
from tests.support.course import LAB_CALLS
from tests.support.jupyter import jupyterlab

HERE = Path(__file__).parent
SECONDS = 2
SOLVED = "\n\n".join(
    [
        "import numpy as np\nimport spiralkit as sk",
        *(each.source(True) for each in exercises().values()),
    ]
)


class Stopwatch:
    """The Python end of stopwatch.js, for one lab or for the recipe."""

    def __init__(self, root):
        self.root = root
        root.page.evaluate(f"() => {{ {(HERE / 'stopwatch.js').read_text('utf-8')} }}")
        self.handle = root.evaluate_handle("root => stopwatch(root)")

    def __call__(self, name, *arguments):
        given = [each.element_handle() if hasattr(each, "page") else each for each in arguments]
        return self.handle.evaluate(
            "(watch, [name, given]) => watch[name](...given)", [name, given]
        )

    def button(self, label):
        return self.root.get_by_role("button", name=label, exact=True)

    def sliders(self):
        return self.root.locator(".noUi-target:visible").all()

    def to_paint(self, repeats):
        """The median time from control to paint, for each button, slider and menu on show."""
        buttons = self.root.locator(".sk-buttons > button, .widget-hbox > .widget-button").all()
        times = {}
        for button in (each for each in buttons if each.inner_text() not in ("Play", "Pause")):
            times[button.inner_text()] = median(self("click", button) for _ in range(repeats))
        for slider in self.sliders():
            label = slider.evaluate(
                "slider => slider.closest('.widget-slider').firstChild.innerText"
            )
            times[label] = median(self("nudge", slider, turn % 2) for turn in range(repeats))
        for menu in self.root.locator("select:visible").all():
            label = menu.evaluate("menu => menu.parentNode.firstChild.innerText")
            times[label] = median(self("choose", menu, turn % 2) for turn in range(2))
        return times


@contextmanager
def workbench(course, **options):
    """Yield a function that opens a lab in one and the same cell, and returns its stopwatch."""
    with course.open(course.write("import spiralkit as sk", "pass"), **options) as notebook:
        notebook.ask_kernel(f"exec({SOLVED!r}, globals())")

        def open_lab(code):
            script = (
                f"code => {notebook.PANEL}.content.widgets[1].model.sharedModel.setSource(code)"
            )
            notebook.page.evaluate(script, code)
            notebook.run_cell(1)
            return Stopwatch(notebook.lab().element)

        open_lab.notebook = notebook
        yield open_lab


def recipe(course, **options):
    """Return the recipe's times to paint (a click, a slider) and frame rates (drag, Play)."""
    source = (HERE / "recipe.py").read_text("utf-8")
    with course.open(
        course.write("%run -i recipe.py", "recipe()"), run=False, **options
    ) as notebook:
        (course.folder / "recipe.py").write_text(source, "utf-8")
        notebook.run_all()
        watch = Stopwatch(notebook.page.locator(".recipe"))
        watch.root.locator("img").wait_for()
        click, nudge = watch.to_paint(repeats=9).values()
        drag, _ = watch("drag", watch.sliders()[0], 2 * SECONDS)
        watch.root.locator(".widget-play button").first.click()
        return click, nudge, drag, watch("framesASecond", 2 * SECONDS)


def rate(frames, usual):
    return f"{frames:.0f} ({frames / usual:.1f}×)"


def main(only):
    with jupyterlab() as course:
        click, nudge, drag, play = recipe(course)
        usual = (click + nudge) / 2
        heading("Lab", "Control to paint", "Slowest control", "Dragging", "Drag's end", "Play")
        row(
            "The recipe",
            f"{usual:.0f} ms",
            f"Train: {click:.0f} ms",
            f"{drag:.1f}",
            "",
            f"{play:.1f}",
        )
        with workbench(course) as open_lab:
            for name, call in (LAB_CALLS | {"  playground": "sk.labs.playground()"}).items():
                if not re.search(only, name):
                    continue
                watch, playing, dragging, end = open_lab(call), "", "", ""
                if watch.button("Play").count():
                    watch.button("Play").click()
                    playing = rate(watch("framesASecond", SECONDS), play)
                    watch = open_lab(call)
                times = watch.to_paint(repeats=3)
                if watch.sliders():
                    frames, after = watch("drag", watch.sliders()[0], SECONDS)
                    dragging, end = rate(frames, drag), f"{after:.0f} ms"
                typical, slowest = median(times.values()), max(times, key=times.get)
                row(
                    f"{name[:2]} `{call.removeprefix('sk.labs.')}`",
                    f"{typical:.0f} ms ({usual / typical:.1f}×)",
                    f"{slowest}: {times[slowest]:.0f} ms",
                    dragging,
                    end,
                    playing,
                )
