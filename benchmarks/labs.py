"""Every lab of every notebook against the usual recipe, in real JupyterLab and Chromium."""

import re
from contextlib import contextmanager
from statistics import median

from benchmarks.page import HERE, open_page
from benchmarks.table import heading, row
from tests.support.course import LAB_CALLS
from tests.support.jupyter import jupyterlab

# Run in the kernel, so that another version of the package brings its own exercises.
SOLVED = """import numpy as np, spiralkit as sk
from spiralkit.exercises.catalogue import exercises
if "times" in exercises():
    from spiralkit.lessons.lesson19._value import Value
for each in exercises().values():
    exec(each.source(solved=True))"""
# Of the calls that open one lab, the last uses the most of the learner's code.
EVERY_LAB = {re.sub(r"-sk\.labs\.(\w+).*", r" \1", name): call for name, call in LAB_CALLS.items()}
EVERY_LAB |= {"16 capstone": "sk.labs.capstone()", "playground": "sk.labs.playground()"}


@contextmanager
def workbench(course, ratio=1):
    """Yield a page whose kernel has every exercise solved."""
    with open_page(course, ratio=ratio) as page:
        page.python(f"exec({SOLVED!r}, globals())")
        yield page


def recipe(course, ratio=1):
    """Return the recipe's times to paint (a click, a slider) and frame rates (drag, Play)."""
    with open_page(course, ratio=ratio) as page:
        page.python(f"exec({(HERE / 'recipe.py').read_text('utf-8')!r}, globals())")
        page.run("recipe()")
        click, nudge = page.script("watch.controls(9)").values()
        drag, _ = page.script("watch.drag(4)")
        page.script("root.querySelector('.widget-play button').click()")
        return click, nudge, drag, page.frames(4)


def rate(frames, usual):
    return f"{frames:.0f} ({frames / usual:.1f}×)"


def main(only, plain=False):
    with jupyterlab(plain=plain) as course:
        click, nudge, drag, play = recipe(course)
        usual = (click + nudge) / 2
        heading("Lab", "Control to paint", "Slowest control", "Dragging", "Drag's end", "Play")
        row("Recipe", f"{usual:.0f} ms", f"Train: {click:.0f} ms", f"{drag:.1f}", "", f"{play:.1f}")
        with workbench(course) as page:
            for name, call in EVERY_LAB.items():
                if not re.search(only, name):
                    continue
                playing, dragging, end = "", "", ""
                page.run(call)
                if page.script("watch.button('Play')?.click() ?? !!watch.button('Play')"):
                    playing = rate(page.frames(1.5), play)
                    page.run(call)
                times = page.script("watch.controls(3)")
                if dragged := page.script("watch.drag(1.5)"):
                    dragging, end = rate(dragged[0], drag), f"{dragged[1]:.0f} ms"
                typical, slowest = median(times.values()), max(times, key=times.get)
                row(
                    name,
                    f"{typical:.0f} ms ({usual / typical:.1f}×)",
                    f"{slowest}: {times[slowest]:.0f} ms",
                    dragging,
                    end,
                    playing,
                )
