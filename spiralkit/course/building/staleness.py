"""Telling whether a notebook has to be built again.

The verdict rests on source text alone. Pixels would not do: they vary with the machine, and with
the versions of NumPy and matplotlib.
"""

import ast
import json
import re
from collections.abc import Iterator
from functools import cache
from hashlib import sha256
from pathlib import Path

import spiralkit
from spiralkit.course.building.cells import from_source
from spiralkit.course.lesson_folder import PACKAGE, Lesson

RECORD = "built.json"  # beside the notebooks, so that a change which shows nowhere leaves them be


def is_stale(lesson: Lesson, course: list[Lesson]) -> bool:
    """Has the notebook, its text, or any code that it runs changed since it was built?"""
    built = _record(lesson).get(lesson.path.name)
    return not lesson.path.exists() or built != _fingerprint(lesson, course)


def mark_fresh(lesson: Lesson, course: list[Lesson]) -> None:
    record = _record(lesson) | {lesson.path.name: _fingerprint(lesson, course)}
    kept = {name: record[name] for name in sorted(record) if lesson.path.with_name(name).exists()}
    lesson.path.with_name(RECORD).write_text(json.dumps(kept, indent=1) + "\n", newline="\n")


def _record(lesson: Lesson) -> dict[str, str]:
    try:
        return json.loads(lesson.path.with_name(RECORD).read_bytes())
    except (OSError, ValueError):  # With no record to go by, every notebook is stale.
        return {}


def _fingerprint(lesson: Lesson, course: list[Lesson]) -> str:
    cells = from_source(lesson, course).cells
    parts: list[object] = [lesson.path.read_text("utf-8")]
    parts += [(cell.source, cell.metadata) for cell in cells]
    parts += sorted(_code(file) for file in files_behind(lesson, course))
    data = [file for file in lesson.folder.glob("[!.]*.*") if file.suffix not in (".py", ".md")]
    contents = (file.read_bytes().replace(b"\r\n", b"\n") for file in data if file.is_file())
    parts += sorted(sha256(content).hexdigest() for content in contents)
    if "sk.course_map(" in lesson.text:
        parts += [(x.heading, x.minutes, x.part, x.needs, x.path.name) for x in course]
        parts += [(x.exercises, x.questions, x.goals) for x in course]
    return sha256(json.dumps(parts, sort_keys=True).encode()).hexdigest()[:16]


def _code(file: Path) -> list[str]:
    """The lines of a file, less its blank lines and comment lines."""
    lines = file.read_text("utf-8").splitlines()
    return [line for line in lines if line.strip() and not line.lstrip().startswith("#")]


def files_behind(lesson: Lesson, course: list[Lesson]) -> set[Path]:
    """The lesson's own Python, what its cells name after `sk.`, and all that those import."""
    waiting = [*lesson.folder.glob("*.py"), Path(__file__).with_name("pictures.py")]
    for name, member in re.findall(r"\b(?:sk|spiralkit)\.(\w+)\.?(\w*)", lesson.text):
        if name == "labs":
            waiting += [each.folder / f"{member}.py" for each in course if member in each.labs]
            waiting += _files(f"spiralkit.{member}")
        elif name == "lessons":
            waiting += _files(f"spiralkit.lessons.{member}")
        elif (value := getattr(spiralkit, name, None)) is not None:
            waiting += _files(getattr(value, "__module__", f"spiralkit.{name}"))
            waiting += _files(f"spiralkit.{name}.{member}")
    found: set[Path] = set()
    while waiting:
        if (file := waiting.pop()) not in found:
            found.add(file)
            waiting += [each for name in _imports(file.read_text("utf-8")) for each in _files(name)]
    return found


@cache
def _imports(code: str) -> list[str]:
    """Each dotted name that the code imports. Some are modules, and some are inside one."""
    names = []
    for node in ast.walk(ast.parse(code)):
        if isinstance(node, ast.Import):
            names += [alias.name for alias in node.names]
        elif isinstance(node, ast.ImportFrom) and node.module:
            names += [node.module, *(f"{node.module}.{alias.name}" for alias in node.names)]
    return names


def _files(module: str) -> Iterator[Path]:
    """The file of one of the package's modules, or nothing if there is no such module."""
    top, *inner = module.rstrip(".").split(".")
    if top == "spiralkit" and inner:
        place = PACKAGE.joinpath(*inner)
        for file in (place.with_suffix(".py"), place / "__init__.py"):
            # Where file names ignore case, the class Lab would pass for the module lab.
            if file.exists() and inner[-1].islower():
                yield file
