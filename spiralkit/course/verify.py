"""`spiralkit verify`: notebooks go through nbval, and their written answers through the checker."""

import os
import re
import subprocess
import sys
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path
from tempfile import TemporaryDirectory
from textwrap import indent
from typing import Any
from xml.etree import ElementTree

import nbformat
from nbformat.v4 import new_code_cell

from spiralkit.course import shell
from spiralkit.course.answers import read_notebook, verdicts_in, with_marking
from spiralkit.course.environment import CELL_SECONDS, UNATTENDED
from spiralkit.course.folder import copy_beside_notebooks
from spiralkit.course.lesson_folder import Lesson
from spiralkit.course.lessons import OUTLINE, Course, everything
from spiralkit.course.running import side_by_side
from spiralkit.course.solutions import solved
from spiralkit.exercises.catalogue import find
from spiralkit.exercises.grading import Verdict
from spiralkit.exercises.marking import mark

COLOUR = re.compile(r"#x1B\[[\d;]*m")  # as pytest writes a terminal's colour code in XML
PYTEST = """from spiralkit.course.environment import skip_slow_import
skip_slow_import()
import pytest
raise SystemExit(pytest.main())"""
NBVAL = ["--disable-plugin-autoload", "-p", "nbval.plugin", "--nbval-lax", "--nbval-current-env"]


@dataclass
class Outcome:
    """What failed in one notebook, and the verdict on each of its answers."""

    name: str
    faults: list[str] = field(default_factory=list)
    verdicts: dict[str, Verdict] = field(default_factory=dict)
    missing: str = ""  # an optional module, for want of which it was not run

    def __str__(self) -> str:
        if self.missing:
            return f"skipped  {self.name}, which needs {self.missing}"
        counts = Counter(verdict.status for verdict in self.verdicts.values())
        counts["wrong"] += counts.pop("raised", 0)
        tally = ", ".join(f"{count} {status}" for status, count in counts.items() if count)
        heading = f"{'FAILED' if self.faults else 'passed'}  {self.name}{': ' * bool(tally)}{tally}"
        return "\n".join([heading, *(indent(fault, "    ") for fault in self.faults)])


def notebooks_and_courses(patterns: list[str]) -> tuple[list[Path], list[str]]:
    """The notebooks and the courses that are named. Any other folder stands for its notebooks."""
    notebooks, courses = [], []
    for path in map(Path, shell.expand(patterns)):
        inside = [] if (path / OUTLINE).exists() else sorted(path.glob("*.ipynb"))
        if not inside and (path.is_dir() or path.suffix.lower() == ".zip"):
            courses.append(str(path))
        else:
            notebooks += inside or [path]
    return notebooks, courses


def verify_file(path: Path) -> Outcome:
    try:
        notebook = read_notebook(path.read_bytes())
    except OSError as error:
        return Outcome(str(path), [f"It cannot be opened: {error.strerror}."])
    except ValueError as error:
        return Outcome(str(path), [str(error)])
    for lesson in everything():
        if lesson.bundled and lesson.path.name == path.name and not lesson.can_run:
            return Outcome(str(path), missing=lesson.requires)
    return verify(notebook, path.resolve().parent, str(path))


def verify_course(course: Course) -> Iterator[Outcome]:
    """Prove every blank and solution. The instructor's own lessons are also run both ways."""
    own = [lesson for lesson in course.lessons if not lesson.bundled]
    yield from (_prove(lesson) for lesson in course.lessons if lesson.bundled and lesson.exercises)
    runs = [
        (lesson, is_solved)
        for lesson in own
        for is_solved in (False, True)
        if not is_solved or (lesson.exercises and not find(lesson.exercises[0]).withheld)
    ]
    yield from side_by_side(lambda run: _run_lesson(*run), runs)


def _run_lesson(lesson: Lesson, is_solved: bool) -> Outcome:
    label, wanted = ("solved", "correct") if is_solved else ("blank", "not started")
    notebook = solved(lesson.path) if is_solved else nbformat.read(lesson.path, 4)
    with TemporaryDirectory(ignore_cleanup_errors=True) as home:  # A lesson may write files.
        copy_beside_notebooks(lesson.path.parent, Path(home))
        outcome = verify(notebook, Path(home), f"{lesson.path.stem}, {label}")
    statuses = {name: verdict.status for name, verdict in outcome.verdicts.items()}
    outcome.faults = outcome.faults or [
        f"`{name}` should be {wanted}, and is {statuses.get(name, 'not checked')}."
        for name in lesson.exercises
        if statuses.get(name) != wanted
    ]
    return outcome


def _prove(lesson: Lesson) -> Outcome:
    """Mark each blank and solution as a learner would see it, without running the notebook."""
    outcome = Outcome(f"{lesson.path.stem}, blanks and solutions")
    for exercise in map(find, lesson.exercises):
        for is_solved, wanted in ((False, "not started"), (True, "correct")):
            names = dict(exercise.function.__globals__)
            exec(exercise.source(is_solved), names)
            result = mark(exercise, names[exercise.name], explain=False)
            if result.status != wanted:
                outcome.faults.append(f"`{exercise.name}` should be {wanted}. {result.message}")
    return outcome


def verify(notebook: Any, home: Path, name: str) -> Outcome:
    """Run a copy of the notebook as if it were in `home`, and mark the answers written in it."""
    outcome = Outcome(name)
    enter = f"__import__('os').chdir({str(home)!r}); get_ipython().starting_dir = {str(home)!r}"
    with TemporaryDirectory(ignore_cleanup_errors=True) as scratch:
        log, results = Path(scratch, "answers.jsonl"), Path(scratch, "results.xml")
        cells = [("Entering its folder", new_code_cell(enter)), *with_marking(notebook, log)]
        copy = nbformat.v4.new_notebook(cells=[cell for _, cell in cells])
        nbformat.write(copy, Path(scratch, "notebook.ipynb"))
        Path(scratch, "pytest.ini").touch()  # So that no other project's settings are found.
        command = [sys.executable, "-c", PYTEST, *NBVAL, f"--nbval-cell-timeout={CELL_SECONDS}"]
        run = subprocess.run(
            [*command, f"--junit-xml={results}", "notebook.ipynb"],
            cwd=scratch,
            env=os.environ | UNATTENDED | {"PYTEST_ADDOPTS": ""},
            capture_output=True,
            errors="replace",
        )
        tests = ElementTree.parse(results).iter("testcase") if results.exists() else ()
        for (label, _), test in zip(cells, tests):
            if (failure := test.find("failure")) is not None:
                outcome.faults.append(f"{label} failed. {_cause(failure.text or '')}")
        if run.returncode and not outcome.faults:
            outcome.faults.append(f"nbval could not run it:\n{run.stdout}{run.stderr}")
        outcome.verdicts = verdicts_in(log)
        for verdict in outcome.verdicts.values():
            if verdict.status in ("wrong", "raised"):
                outcome.faults.append(f"{verdict.name}: {verdict.message}")
    return outcome


def _cause(report: str) -> str:
    """The last line of nbval's report is the error itself."""
    lines = COLOUR.sub("", report).strip().splitlines()
    if "Timeout" in report.partition("Input:")[0]:
        return f"It ran for more than {CELL_SECONDS} seconds, or its kernel died."
    errors = [line for line in lines if re.match(r"[\w.]*(Error|Exception|Interrupt)\b", line)]
    return (errors or lines or [""])[-1]
