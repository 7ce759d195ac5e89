"""Making a checked copy of a course to work from. The instructor's files are only ever read."""

import os
import re
import shutil
from collections.abc import Collection, Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

from spiralkit.course.archives import write_zip
from spiralkit.course.lesson_folder import Lesson
from spiralkit.course.lessons import OUTLINE, VARIABLE, current
from spiralkit.course.own.checks import check_course, errors_named_by
from spiralkit.course.own.notebooks import write_notebooks
from spiralkit.course.own.sources import copy, fetch, files_of
from spiralkit.exercises.withheld import without_solutions

EXAMPLE = Path(__file__).with_name("example")


@contextmanager
def using_course(folder: Path) -> Iterator[None]:
    """Follow the course in `folder`, in this process and in any that it starts."""
    before = os.environ.get(VARIABLE)
    os.environ[VARIABLE] = str(folder)
    try:
        yield
    finally:
        del os.environ[VARIABLE]
        if before is not None:
            os.environ[VARIABLE] = before


@contextmanager
def staged(source: Path, for_learners: bool = False) -> Iterator[Path]:
    """Use a copy of the course at `source`, with its notebooks, and yield its folder."""
    with TemporaryDirectory(ignore_cleanup_errors=True) as scratch:
        whole = Path(scratch).resolve() / "whole"
        folder = whole.with_name("learners") if for_learners else whole
        try:
            fetch(source, whole)
            with using_course(whole):
                check_course(current())
                if for_learners:
                    copy_for_learners(list(files_of(whole)), whole, folder, current().homework)
            with using_course(folder):
                if for_learners:
                    check_learners_copy()
                write_notebooks(current())
                yield folder
        except ValueError as error:  # People know their files by where they keep them.
            message = str(error).replace(str(whole), str(source)).replace(str(folder), str(source))
            raise ValueError(message) from None


def copy_for_learners(
    files: list[Path], root: Path, folder: Path, homework: Collection[Lesson]
) -> None:
    """Copy `files` from under `root`, less the instructor's notes and the homework's solutions."""
    for file in files:
        lesson = next((each for each in homework if each.folder in file.parents), None)
        if lesson and file == lesson.folder / "exercises.py":
            destination = folder / file.relative_to(root)
            destination.parent.mkdir(parents=True, exist_ok=True)
            with errors_named_by(file):
                names = vars(lesson.load("exercises"))
                destination.write_text(without_solutions(names), "utf-8")
        elif file in _needed(lesson) if lesson else file.name != "instructor.md":
            copy(file, root, folder)


def _needed(homework: Lesson) -> list[Path]:
    """Any other file of a homework might be a draft of its solution."""
    labs = re.findall(r"\bsk\.labs\.(\w+)", homework.text)
    names = ["lesson.md", "diagrams.py", "glossary.md", "review.py", *(f"{lab}.py" for lab in labs)]
    return [homework.folder / name for name in names]


def check_learners_copy() -> None:
    try:
        check_course(current())
    except ValueError as error:
        raise ValueError(f"{error} (This is in the learners' copy, with no solutions.)") from None


def pack(source: Path, path: Path) -> list[str]:
    """Write the zip for learners. Returns what to tell the instructor."""
    with staged(source, for_learners=True) as folder:
        files = {
            file.relative_to(folder).as_posix(): file.read_bytes() for file in files_of(folder)
        }
        course = current()
        news = [
            f"{lesson.path.stem} goes {'without' if lesson in course.homework else 'WITH'} "
            "its solutions."
            for lesson in course.lessons
            if lesson.exercises and not lesson.bundled
        ]
    write_zip(path, files, OUTLINE)
    return [*news, f"Give your learners {path}"]


def write_example(folder: Path) -> None:
    if folder.is_file() or any(folder.glob("[!.]*")):
        raise ValueError(f"{folder} is in use already. Name a new folder for the course.")
    ignored = shutil.ignore_patterns("__pycache__")
    shutil.copytree(EXAMPLE, folder, ignore=ignored, dirs_exist_ok=True)
