"""Finding the course, ours or an instructor's, and putting its lessons in order."""

import os
from collections.abc import Iterable
from dataclasses import dataclass, replace
from functools import cache
from pathlib import Path

import yaml

from spiralkit.course import progress
from spiralkit.course.lesson_folder import BUNDLED, MAP_HEADING, NOTEBOOKS, Lesson, read

OUTLINE = "course.yml"  # makes a folder an instructor's own course
INSTALLED = f"{progress.STATE}/course"  # where a learner's folder keeps its copy of one
VARIABLE = "SPIRALKIT_COURSE"  # names a course's folder, and wins over the learner's copy
MAP_PAGE = f"## {MAP_HEADING}\n\n```python\nimport spiralkit as sk\n\nsk.course_map()\n```\n"


def in_order(found: Iterable[Lesson]) -> list[Lesson]:
    """Sort lessons into a course, part by part, and check that they fit together."""
    course = sorted(found, key=lambda x: (x.part, not x.numbered, x.numbered and x.number, x.path))
    owners: dict[str, Lesson] = {}
    for lesson in course:
        place = f"the number {lesson.number}" if lesson.numbered else lesson.path.name
        for claim in (place, *(f"a lab called {lab}" for lab in lesson.labs)):
            if owners.setdefault(claim, lesson) is not lesson:
                raise ValueError(f"{owners[claim].folder} and {lesson.folder} both have {claim}.")
    return course


def folders_in(parent: Path) -> list[Path]:
    return sorted(source.parent for source in parent.glob("[!_.]*/lesson.md"))


@dataclass(frozen=True)
class Course:
    """The lessons in order, with or without a number, and the folder of their notebooks."""

    title: str
    lessons: list[Lesson]
    notebooks: Path
    homework: tuple[Lesson, ...] = ()

    def find(self, name: str) -> Lesson:
        for lesson in self.lessons:
            if lesson.is_called(name):
                return lesson
        choices = ", ".join(lesson.path.stem for lesson in self.lessons)
        raise ValueError(f"There is no lesson {name!r}. Give a number or one of: {choices}.")


def read_course(folder: Path | None) -> Course:
    """Return the instructor's course in `folder`, or for None the standard course."""
    if folder is None:
        return Course("spiralkit", in_order(map(read, folders_in(BUNDLED))), NOTEBOOKS)
    notebooks = folder / "notebooks"
    own = in_order(read(each, notebooks) for each in folders_in(folder))
    ours = [replace(each, path=notebooks / each.path.name) for each in _course(None).lessons]
    try:
        title, names, homework = _outline(folder / OUTLINE)
        listed = [Course(title, own + ours, notebooks).find(name) for name in names]
        withheld = tuple(Course(title, own, notebooks).find(name) for name in homework)
        found = sorted(dict.fromkeys(listed + own), key=lambda lesson: lesson.part)
        if not any(lesson.numbered for lesson in found):
            raise ValueError("the course needs at least one numbered lesson.")
    except (ValueError, yaml.YAMLError) as error:
        raise ValueError(f"{folder / OUTLINE}: {error}") from None
    if not any(lesson.has_map for lesson in found):
        page = notebooks / "course_map.ipynb"
        found.insert(0, Lesson(notebooks, page, title, f"# {title}\n\n{MAP_PAGE}", 0, "", 1, ()))
    in_order(found)  # This checks that they fit together. The order stays the instructor's.
    return Course(title, found, notebooks, withheld)


def _outline(path: Path) -> tuple[str, list[str], list[str]]:
    details = yaml.load(path.read_text("utf-8-sig"), yaml.BaseLoader)
    if not isinstance(details, dict) or "lessons" not in details:
        raise ValueError("it must have a line such as `lessons: [0, 1, 2, playground]`.")
    for name, value in details.items():
        if name not in ("title", "lessons", "homework"):
            raise ValueError(f"`{name}` is not one of its settings: title, lessons, homework.")
        if name == "title" and not isinstance(value, str):
            raise ValueError("`title` must be a few words.")
        is_list = isinstance(value, list) and all(isinstance(each, str) for each in value)
        if name != "title" and not is_list:
            raise ValueError(f"`{name}` must be a list in square brackets, not {value!r}.")
    title = " ".join(details.get("title", "").split()) or "Neural networks"
    return title, details["lessons"], details.get("homework", [])


_course = cache(read_course)


def installed_in(learner: Path) -> Path | None:
    """The copy of an instructor's course that a learner's folder follows, if it has one."""
    return learner / INSTALLED if os.path.exists(learner / INSTALLED / OUTLINE) else None  # noqa: PTH110


def originals(learner: Path) -> Path:
    """The folder of fresh notebooks from which a learner's folder gets its own."""
    course = installed_in(learner)
    return course / "notebooks" if course else NOTEBOOKS


def first_notebook(learner: Path) -> str:
    return read_course(installed_in(learner)).lessons[0].path.name


def chosen() -> Path | None:
    """The folder of the course that this process follows. None is the standard course."""
    named = os.environ.get(VARIABLE)
    return Path(named) if named else installed_in(progress.learner_folder())


def current() -> Course:
    return _course(chosen())


def everything() -> list[Lesson]:
    """Every lesson folder of the course, in order, with or without a number."""
    return current().lessons


def lessons() -> list[Lesson]:
    """Every numbered lesson, in order."""
    return [lesson for lesson in everything() if lesson.numbered]


def available() -> list[Lesson]:
    """The numbered lessons whose exercises and labs work: any of ours left out, then the course's.

    A later lesson may call on one that was left out, and a learner may have kept its notebook.
    """
    taken = {lesson.number for lesson in lessons()}
    ours = (lesson for lesson in _course(None).lessons if lesson.numbered)
    return [lesson for lesson in ours if lesson.number not in taken] + lessons()
