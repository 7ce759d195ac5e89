"""Finding the course and its lessons. Each lesson is a folder, of the same form wherever it lies.

Only the top of each `lesson.md` is parsed. A lesson's Python is imported when it is asked for.
"""

import os
import re
import sys
from collections.abc import Iterable
from dataclasses import dataclass, replace
from functools import cache
from hashlib import sha256
from importlib import import_module
from importlib.machinery import ModuleSpec
from importlib.util import find_spec, module_from_spec
from pathlib import Path
from types import ModuleType
from typing import Any

import yaml

from spiralkit.course import progress

PACKAGE = Path(__file__).resolve().parents[1]
BUNDLED = PACKAGE / "lessons"
# A wheel carries the notebooks and the manual inside the package. In a checkout they are beside it.
ROOT = PACKAGE if (PACKAGE / "notebooks").is_dir() else PACKAGE.parent
NOTEBOOKS = ROOT / "notebooks"

OUTLINE = "course.yml"  # makes a folder an instructor's own course
INSTALLED = f"{progress.STATE}/course"  # where a learner's folder keeps its copy of one
VARIABLE = "SPIRALKIT_COURSE"  # names a course's folder, and wins over the learner's copy
MAP_HEADING = "Your course map"
MAP_PAGE = f"## {MAP_HEADING}\n\n```python\nimport spiralkit as sk\n\nsk.course_map()\n```\n"

FRONT_MATTER = re.compile(r"---\n(.*?)\n---\n\s*(# +(.+?) *\n.*)", re.DOTALL)
# Each detail, as the pattern that its text must match and the words for that.
DETAILS = {
    "notebook": (r"[\w-]+", "a file name with no ending, such as 05_hidden_layers"),
    "minutes": (r"\d+", "a whole number"),
    "summary": (r".+", "a few words"),
    "part": (r"[12]", "1 or 2"),
    "needs": (r"\[('\d+'(, )?)*\]", "a list of lesson numbers, such as [6, 16]"),
    "requires": (r"\w+", "the name of one module, such as torch"),
}


@dataclass(frozen=True)
class Lesson:
    """One lesson folder. Those outside the sequence, such as the playground, have no number."""

    folder: Path
    path: Path  # of the notebook that is built from it
    heading: str
    text: str
    minutes: int
    summary: str
    part: int
    needs: tuple[int, ...]
    requires: str = ""  # a module that the course does not install

    @property
    def can_run(self) -> bool:
        return not self.requires or find_spec(self.requires) is not None

    @property
    def numbered(self) -> bool:
        return self.path.stem.split("_")[0].isdecimal()

    @property
    def number(self) -> int:
        return int(self.path.stem.split("_")[0])

    @property
    def title(self) -> str:
        return self.heading.split(" · ", 1)[-1]

    @property
    def bundled(self) -> bool:
        return self.folder.parent == BUNDLED

    @property
    def has_map(self) -> bool:
        return f"# {MAP_HEADING}\n" in self.text

    def is_called(self, name: str) -> bool:
        """People name a lesson by its number, its notebook or its folder."""
        if name.isdecimal() and self.numbered and int(name) == self.number:
            return True
        return name in (self.path.name, self.path.stem, self.folder.name)

    @property
    def needs_listed(self) -> str:
        return ", ".join(f"{number:02}" for number in self.needs)

    @property
    def labs(self) -> list[str]:
        """A lab is the function that has the name of its file."""
        files = sorted(self.folder.glob("[!_.]*.py"))
        return [file.stem for file in files if file.stem not in ("exercises", "diagrams", "review")]

    def has(self, module: str) -> bool:
        return (self.folder / f"{module}.py").exists()

    def load(self, module: str) -> ModuleType:
        """Import one of the folder's files. The folder is a package, wherever it lies."""
        if self.bundled:
            return import_module(f"spiralkit.lessons.{self.folder.name}.{module}")
        package = f"lesson_{sha256(bytes(self.folder)).hexdigest()[:12]}"
        spec = ModuleSpec(package, None)
        spec.submodule_search_locations = [str(self.folder)]
        sys.modules.setdefault(package, module_from_spec(spec))
        return import_module(f"{package}.{module}")

    def text_of(self, name: str) -> str:
        """The text of one of the folder's files, or "" if it has no such file."""
        path = self.folder / name
        return path.read_text("utf-8-sig") if path.exists() else ""

    @property
    def diagrams(self) -> dict[str, Any]:
        return self.load("diagrams").DIAGRAMS if self.has("diagrams") else {}

    @property
    def exercises(self) -> tuple[str, ...]:
        return self._names("exercises")

    @property
    def questions(self) -> tuple[str, ...]:
        return self._names("questions")

    @property
    def goals(self) -> tuple[str, ...]:
        return self._names("goals")

    def _names(self, kind: str) -> tuple[str, ...]:
        tasks = getattr(self.load("exercises").sheet, kind) if self.has("exercises") else ()
        return tuple(task.name for task in tasks)


def read(folder: Path, notebooks: Path = NOTEBOOKS) -> Lesson:
    """Return the lesson in `folder`, whose notebook belongs in `notebooks`."""
    source = folder / "lesson.md"
    try:
        parts = FRONT_MATTER.fullmatch(source.read_text("utf-8-sig"))
        if not parts:
            raise ValueError("it must begin with details between two --- lines, then a # heading.")
        # The base loader keeps every value as text. The usual one reads lesson 010 as eight.
        details = _checked(yaml.load(parts[1], yaml.BaseLoader))
    except (ValueError, yaml.YAMLError) as error:
        raise ValueError(f"{source}: {error}") from None
    return Lesson(
        folder.resolve(),
        notebooks / f"{details['notebook']}.ipynb",
        heading=parts[3],
        text=parts[2],
        minutes=int(details.get("minutes", 0)),
        summary=str(details.get("summary", "")),
        part=int(details.get("part", 1)),
        needs=tuple(map(int, details.get("needs", ()))),
        requires=details.get("requires", ""),
    )


def _checked(details: Any) -> dict[str, Any]:
    if not isinstance(details, dict) or "notebook" not in details:
        raise ValueError("its details must include a line such as `notebook: 05_hidden_layers`.")
    for name, value in details.items():
        if name not in DETAILS:
            raise ValueError(f"`{name}` is not one of a lesson's details: {', '.join(DETAILS)}.")
        pattern, wanted = DETAILS[name]
        if not re.fullmatch(pattern, str(value)):
            raise ValueError(f"`{name}` must be {wanted}, not {value!r}.")
    return details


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
