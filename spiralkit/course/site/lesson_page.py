"""A lesson's notebook, changed for someone who reads it with no Python running."""

import re
import shutil
from collections.abc import Iterator
from html import escape
from pathlib import Path
from random import Random
from typing import Any

import nbformat
from nbformat.v4 import new_markdown_cell, new_output

from spiralkit.course.building.cells import FOLD, GUARDED_IMPORT
from spiralkit.course.course_map import newcomers_map
from spiralkit.course.lesson_folder import Lesson
from spiralkit.course.progress import Progress
from spiralkit.course.reviewing.choosing import LENGTH, choose
from spiralkit.course.site.recorded import recorded_outputs
from spiralkit.exercises.catalogue import find, worksheet
from spiralkit.exercises.feedback import as_html
from spiralkit.exercises.worksheet import Question
from spiralkit.labs.quiz import shuffled

RECORDINGS = "recordings"
QUIZ = re.compile(r"sk\.quiz\((\d+)\)")
DIAGRAM = re.compile(r'^<img alt="[^"]*" width="\d+" src="data:[^"]*">$', re.MULTILINE)


def lesson_page(lesson: Lesson, course: list[Lesson], files: Path, earlier: Path) -> Any:
    """Return the notebook to publish. Its download and its recordings are saved in `files`.

    `earlier` is that folder in the site's last build.
    """
    shutil.copyfile(lesson.path, files / lesson.path.name)
    recorded = recorded_outputs(lesson, course, files / RECORDINGS, earlier / RECORDINGS)
    notebook = nbformat.read(lesson.path, 4)
    for cell in notebook.cells:
        if cell.id in recorded:
            cell.outputs = recorded[cell.id]
        elif cell.cell_type == "code" and cell.source.endswith("sk.course_map()"):
            cell.outputs = [new_output("display_data", {"text/html": _course_map(course)})]
    notebook.cells = [part for cell in notebook.cells for part in _for_reading(cell, course)]
    heading, _, rest = notebook.cells[0].source.partition("\n")
    offer = (
        f'<p class="sk-offer"><a href="{lesson.path.name}" download>Download this notebook</a> '
        'to run it, once you have <a href="../index.html">set up the course</a>.</p>'
    )
    notebook.cells[0].source = f"{heading}\n\n{offer}\n{rest}"
    return notebook


def _for_reading(cell: Any, course: list[Lesson]) -> Iterator[Any]:
    if cell.cell_type == "markdown":
        text = cell.source.replace(FOLD, "<details><summary>")
        yield new_markdown_cell(DIAGRAM.sub(r'<div class="sk-diagram">\g<0></div>', text))
    elif name := cell.metadata.get("exercise"):
        yield cell
        yield new_markdown_cell(_help_with(name))
    elif match := QUIZ.fullmatch(cell.source):
        yield new_markdown_cell(_quiz(worksheet(int(match[1])).questions))
    elif cell.source.endswith("sk.review()"):
        yield new_markdown_cell(_sample_review(course))
    elif not re.match(r"sk\.check\(\w+\)  # Stuck\?", cell.source):
        cell.source = cell.source.replace(GUARDED_IMPORT, "import spiralkit as sk")
        yield cell


def _course_map(course: list[Lesson]) -> str:
    """A newcomer's map of this course, with links to pages in place of notebooks."""
    return newcomers_map(course)._repr_html_().replace('.ipynb">', '.html">')


def _fold(summary: str, inside: str) -> str:
    return f"<details><summary>{summary}</summary>{inside}</details>"


def _help_with(name: str) -> str:
    exercise = find(name)
    folds = [
        _fold(f"Hint {number}", f"<p>{as_html(hint)}</p>")
        for number, hint in enumerate(exercise.hints, 1)
    ]
    if exercise.withheld:
        return "\n".join(folds)
    answer = f"\n\n```python\n{exercise.source(solved=True)}\n```\n\n"
    return "\n".join([*folds, _fold("One right answer", answer)])


def _sample_review(course: list[Lesson]) -> str:
    first_part = [lesson for lesson in course if lesson.numbered and lesson.part == 1]
    questions = choose(first_part, Progress(), LENGTH, 0, Random(0))
    note = "*This page cannot know what you have finished, so here is one fixed round.*"
    return f"{note}\n\n{_quiz(questions)}"


def _quiz(questions: list[Question]) -> str:
    """Each choice unfolds to say whether it is right, and why."""
    lines = []
    for number, question in enumerate(questions, 1):
        lines.append(f'<div class="sk-question"><p><b>{number}.</b> {as_html(question.text)}</p>')
        for text, why in shuffled(question):
            verdict = "✓ Yes." if (text, why) == question.right else "✗ Not quite."
            lines.append(_fold(escape(text), f"<p><b>{verdict}</b> {as_html(why)}</p>"))
        lines.append("</div>")
    return "\n".join(lines)
