"""A course's notebooks. Ours keep their outputs, and the instructor's are made without running."""

import re
from collections.abc import Collection
from typing import Any

import nbformat

from spiralkit.course.building.cells import ABOUT_THE_COURSE, footer, from_source
from spiralkit.course.building.pictures import draw_diagrams
from spiralkit.course.course_map import newcomers_map
from spiralkit.course.folder import copy_beside_notebooks
from spiralkit.course.lesson_folder import NOTEBOOKS, Lesson
from spiralkit.course.lessons import Course
from spiralkit.course.own.checks import errors_named_by

LINK = re.compile(r"\[([^\[\]]*)\]\(([\w-]+\.ipynb)(#[^)]*)?\)")


def write_notebooks(course: Course) -> None:
    course.notebooks.mkdir(exist_ok=True)
    for lesson in course.lessons:
        text = nbformat.writes(notebook_of(lesson, course.lessons))
        lesson.path.write_text(f"{text}\n", "utf-8", newline="\n")
    copy_beside_notebooks(course.notebooks.parent, course.notebooks)


def notebook_of(lesson: Lesson, course: list[Lesson]) -> Any:
    """The lesson's notebook, with the footer, the links and the map of this course."""
    built = NOTEBOOKS / lesson.path.name
    if lesson.bundled and built.exists() and lesson.path.stem not in ABOUT_THE_COURSE:
        notebook = nbformat.read(built, 4)
        above, gap, _ = notebook.cells[-1].source.rpartition("\n\n")
        notebook.cells[-1].source = above + gap + footer(lesson, course)
    else:
        notebook = from_source(lesson, course)
        with errors_named_by(lesson.folder / "diagrams.py"):
            draw_diagrams(notebook, lesson)
    unlink_others(notebook, {each.path.name for each in course})
    for cell in notebook.cells:
        if cell.get("outputs") and cell.source.endswith("sk.course_map()"):
            cell.outputs[0].data["text/html"] = newcomers_map(course)._repr_html_()
    return notebook


def unlink_others(notebook: Any, kept: Collection[str]) -> None:
    """Turn each link to a notebook that is not among those `kept` into plain words."""
    for cell in notebook.cells:
        if cell.cell_type == "markdown":
            cell.source = LINK.sub(lambda link: link[0 if link[2] in kept else 1], cell.source)
