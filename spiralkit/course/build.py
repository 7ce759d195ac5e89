"""Making the notebooks from the lesson folders: `python -m spiralkit.course.build`."""

import argparse
import os
import sys
from concurrent.futures import ProcessPoolExecutor
from contextlib import suppress
from multiprocessing import get_context
from pathlib import Path
from typing import Any

import nbformat
from nbclient.exceptions import CellExecutionError
from nbconvert.filters import strip_ansi

from spiralkit.course.building import listings, pictures, staleness
from spiralkit.course.building.cells import from_source
from spiralkit.course.environment import skip_slow_import
from spiralkit.course.lesson_folder import Lesson
from spiralkit.course.lessons import everything
from spiralkit.course.live_widgets import keep_stills
from spiralkit.course.running import execute
from spiralkit.files import replacing


def run(notebook: Any, folder: Path, name: str) -> None:
    """Run a notebook in `folder`. A cell that fails is an error."""
    metadata = nbformat.from_dict(dict(notebook.metadata))
    with suppress(CellExecutionError):  # It is found below, as is a picture that failed to draw.
        execute(notebook, folder, coalesce_streams=True)
    for cell in notebook.cells:
        for output in cell.get("outputs", ()):
            if output.output_type == "error":
                trace = strip_ansi("\n".join(output.traceback))
                raise ValueError(f"{name} failed in this cell:\n\n{cell.source}\n\n{trace}")
    notebook.metadata = metadata  # Running adds this machine's Python version.


def build(lesson: Lesson, course: list[Lesson]) -> bool:
    """Store the lesson's notebook with its diagrams and outputs. Returns whether it changed."""
    notebook = from_source(lesson, course)
    pictures.draw_diagrams(notebook, lesson)
    lesson.path.parent.mkdir(parents=True, exist_ok=True)
    run(notebook, lesson.path.parent, lesson.path.name)
    keep_stills(notebook)
    before = lesson.path.read_text("utf-8") if lesson.path.exists() else ""
    pictures.shrink(notebook, before)
    after = nbformat.writes(notebook) + "\n"
    with replacing(lesson.path) as draft:  # Lesson 00, built alongside, looks for damaged lessons.
        draft.write_text(after, "utf-8", newline="\n")
    return after != before


def workers() -> ProcessPoolExecutor:
    """Processes to run a few notebooks at once. matplotlib's settings rule out threads."""
    return ProcessPoolExecutor(min(os.cpu_count() or 1, 4), get_context("spawn"), skip_slow_import)


def main() -> int:
    parser = argparse.ArgumentParser(description="Make the notebooks that are stale.")
    parser.add_argument("names", nargs="*", default=[""], help="how their names start, such as 05")
    parser.add_argument("--force", action="store_true", help="run them even if nothing has changed")
    options = parser.parse_args()
    course = everything()
    named = [lesson for lesson in course if lesson.path.name.startswith(tuple(options.names))]
    if not named:
        parser.error(f"no notebook's name starts with {' or '.join(options.names)}")
    if named == course:
        for page in listings.update(course):
            print("rewrote", page)
    due = [lesson for lesson in named if options.force or staleness.is_stale(lesson, course)]
    for lesson in due:
        if not lesson.can_run:
            print(f"skipped {lesson.path.name}, which needs {lesson.requires}")
    due, failed = [lesson for lesson in due if lesson.can_run], False
    with workers() as pool:
        for lesson, job in [(lesson, pool.submit(build, lesson, course)) for lesson in due]:
            try:
                print("built" if job.result() else "unchanged", lesson.path.name, flush=True)
                staleness.mark_fresh(lesson, course)
            except ValueError as error:
                print(error, file=sys.stderr)
                failed = True
    return int(failed)


if __name__ == "__main__":
    sys.exit(main())
