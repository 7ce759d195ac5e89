"""A lesson as the source of an nbgrader assignment. nbgrader itself is not needed to write it."""

from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import nbformat
from nbformat.v4 import new_code_cell, new_markdown_cell

from spiralkit.course.building.cells import for_nbgrader, from_source
from spiralkit.course.building.pictures import draw_diagrams
from spiralkit.course.folder import BESIDE_NOTEBOOKS
from spiralkit.course.lesson_folder import Lesson
from spiralkit.course.lessons import OUTLINE, VARIABLE
from spiralkit.course.marks import check_can_be_marked
from spiralkit.course.own.checks import errors_named_by
from spiralkit.course.own.notebooks import unlink_others
from spiralkit.course.own.sources import copy, files_of
from spiralkit.course.own.staging import check_learners_copy, copy_for_learners, using_course
from spiralkit.exercises.catalogue import find
from spiralkit.exercises.withheld import record

CHECKS = "course"  # the folder, beside the notebook, that holds an instructor's own checks
FOLLOW = f"""\
import os

os.environ["{VARIABLE}"] = os.path.abspath("{CHECKS}")  # The checks are in this folder."""
REQUIRE = "from spiralkit.exercises.grading import require"
RESTORE = "from spiralkit.exercises.withheld import restore"
HIDDEN = "### BEGIN HIDDEN TESTS\n{}\n### END HIDDEN TESTS"


def write_assignment(lesson: Lesson, root: Path) -> Path:
    """Write `root`/source/NAME, where nbgrader looks for an assignment, and return that folder."""
    folder = root / "source" / lesson.path.stem
    check_can_be_marked(lesson)
    if folder.exists():
        raise ValueError(f"{folder} exists already. To export again, move it or delete it.")
    with TemporaryDirectory() as scratch:  # Nothing is written unless all of it can be.
        draft = Path(scratch).resolve()
        nbformat.write(_notebook(lesson), draft / lesson.path.name)
        if not lesson.bundled:
            _write_checks(lesson, draft)
        for file in draft.rglob("*"):
            if file.is_file() and "__pycache__" not in file.parts:
                copy(file, draft, folder)
    return folder


def _write_checks(lesson: Lesson, folder: Path) -> None:
    """A course of this one lesson, without its solutions, and the files that it may read."""
    root = lesson.folder.parent
    files = list(files_of(root))
    own = [file for file in files if lesson.folder in file.parents]
    copy_for_learners(own, root, folder / CHECKS, [lesson])
    (folder / CHECKS / OUTLINE).write_text("lessons: []\n", "utf-8")
    with using_course(folder / CHECKS):
        check_learners_copy()
    for file in files:
        if file.relative_to(root).parts[0] in BESIDE_NOTEBOOKS:
            copy(file, root, folder)


def _notebook(lesson: Lesson) -> Any:
    alone = replace(lesson, needs=())
    notebook = from_source(alone, [alone])
    draw_diagrams(notebook, lesson)
    unlink_others(notebook, ())
    written = iter(notebook.cells)
    worth = f"**Marks:** {len(lesson.exercises)}, one for each exercise."
    cells = [next(written), new_markdown_cell(worth)]
    if not lesson.bundled:
        cells.append(new_code_cell(FOLLOW, metadata=for_nbgrader("setup")))
    for cell in written:
        if name := cell.metadata.get("exercise"):
            check = next(written)  # It gives way to one that can fail.
            with errors_named_by(lesson.folder / "exercises.py"):
                cell.source, check.source = _answer(name), _test(name, lesson)
            cells += [cell, check]
        else:
            cells.append(cell)
    notebook.cells = cells
    return notebook


def _answer(name: str) -> str:
    exercise = find(name)
    heading = exercise.source(solved=False).rpartition("\n")[0]
    body = exercise.source(solved=True).removeprefix(heading)
    return f"{heading}\n    ### BEGIN SOLUTION{body}\n    ### END SOLUTION"


def _test(name: str, lesson: Lesson) -> str:
    shown = f'{REQUIRE}\n\nrequire("{name}", {name})  # Stuck? sk.hint({name})'
    if lesson.bundled:
        return shown
    exercise = find(name)
    every_case = f'{RESTORE}\nrequire(restore("{record(exercise, exercise.cases)}"), {name})'
    # A notebook that came with the course, and not from nbgrader, has no cell to find the checks.
    return "\n".join([HIDDEN.format(FOLLOW), shown, HIDDEN.format(every_case)])
