"""`spiralkit verify`: notebooks go through nbval, and their written answers through the checker."""

import json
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
from nbconvert.filters import strip_ansi
from nbformat.v4 import new_code_cell

from spiralkit.course import shell
from spiralkit.course.lessons import OUTLINE, Course, Lesson, everything
from spiralkit.course.solutions import solved
from spiralkit.exercises.catalogue import find
from spiralkit.exercises.marking import mark

CELL_SECONDS = 300
CHECKED = re.compile(r"#.*|\b(?:sk|spiralkit)\.check\(\s*([^\W\d]\w*)\s*\)")  # but not in a comment
NBVAL = ["--disable-plugin-autoload", "-p", "nbval.plugin", "--nbval-lax", "--nbval-current-env"]


@dataclass
class Outcome:
    """What failed in one notebook, and the status of each of its answers."""

    name: str
    faults: list[str] = field(default_factory=list)
    statuses: dict[str, str] = field(default_factory=dict)
    missing: str = ""  # an optional module, for want of which it was not run

    def __str__(self) -> str:
        if self.missing:
            return f"skipped  {self.name}, which needs {self.missing}"
        counts = Counter(self.statuses.values())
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
        notebook = nbformat.reads(path.read_text("utf-8-sig"), 4)
        _answers(notebook)
    except OSError as error:
        return Outcome(str(path), [f"It cannot be opened: {error.strerror}."])
    except (ValueError, AttributeError, TypeError, nbformat.ValidationError):
        return Outcome(str(path), ["It is not a notebook, or it is damaged."])
    for lesson in everything():
        if lesson.bundled and lesson.path.name == path.name and not lesson.can_run:
            return Outcome(str(path), missing=lesson.requires)
    return verify(notebook, path.resolve().parent, str(path))


def verify_course(course: Course) -> Iterator[Outcome]:
    """Prove every blank and solution. The instructor's own lessons are also run both ways."""
    for lesson in course.lessons:
        if lesson.bundled:
            if lesson.exercises:
                yield _prove(lesson)
            continue
        runs = [("blank", nbformat.read(lesson.path, 4), "not started")]
        if lesson.exercises and not find(lesson.exercises[0]).withheld:
            runs.append(("solved", solved(lesson.path), "correct"))
        for label, notebook, wanted in runs:
            outcome = verify(notebook, course.notebooks, f"{lesson.path.stem}, {label}")
            outcome.faults = outcome.faults or [
                f"`{name}` should be {wanted}, and is {outcome.statuses.get(name, 'not checked')}."
                for name in lesson.exercises
                if outcome.statuses.get(name) != wanted
            ]
            yield outcome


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
    with TemporaryDirectory(ignore_cleanup_errors=True) as scratch:
        log, results = Path(scratch, "answers.jsonl"), Path(scratch, "results.xml")
        log.touch()
        cells = _with_marking(notebook, home, log)
        copy = nbformat.v4.new_notebook(cells=[cell for _, cell in cells])
        nbformat.write(copy, Path(scratch, "notebook.ipynb"))
        Path(scratch, "pytest.ini").touch()  # So that no other project's settings are found.
        command = [sys.executable, "-m", "pytest", *NBVAL, f"--nbval-cell-timeout={CELL_SECONDS}"]
        quiet = {"SPIRALKIT_PROGRESS": "off", "PYTEST_ADDOPTS": ""}
        run = subprocess.run(
            [*command, f"--junit-xml={results}", "notebook.ipynb"],
            cwd=scratch,
            env=os.environ | quiet,
            capture_output=True,
            errors="replace",
        )
        tests = ElementTree.parse(results).iter("testcase") if results.exists() else ()
        for (label, _), test in zip(cells, tests):
            if (failure := test.find("failure")) is not None:
                outcome.faults.append(f"{label} failed. {_cause(failure.text or '')}")
        if run.returncode and not outcome.faults:
            outcome.faults.append(f"nbval could not run it:\n{run.stdout}{run.stderr}")
        for answer, status, message in map(json.loads, log.read_text("utf-8").splitlines()):
            outcome.statuses[answer] = status
            if status in ("wrong", "raised"):
                outcome.faults.append(f"{answer}: {message}")
    return outcome


def _with_marking(notebook: Any, home: Path, log: Path) -> list[tuple[str, Any]]:
    """The code cells to run, each with the words for it. Marking follows an answer's last use."""
    enter = f"__import__('os').chdir({str(home)!r}); get_ipython().starting_dir = {str(home)!r}"
    cells, answers = [("Entering its folder", new_code_cell(enter))], _answers(notebook)
    code = [cell for cell in notebook.cells if cell.cell_type == "code"]
    for number, cell in enumerate(code, 1):
        first_line = cell.source.strip().partition("\n")[0]
        tags = {"tags": cell.metadata.get("tags", [])}
        cells.append(
            (f"Code cell {number} ({first_line})", new_code_cell(cell.source, metadata=tags))
        )
        for name in (name for name, last in answers.items() if last is cell):
            note = "__import__('importlib').import_module('spiralkit.exercises.grading').note"
            call = new_code_cell(f"{note}({name!r}, globals(), {str(log)!r})")
            cells.append((f"The check of `{name}`", call))
    return cells


def _answers(notebook: Any) -> dict[str, Any]:
    """Each name that the notebook answers or checks, and the last cell to define or check it."""
    code = [cell for cell in notebook.cells if cell.cell_type == "code"]
    defined = {
        name: cell for cell in code for name in re.findall(r"^def (\w+)", cell.source, re.MULTILINE)
    }
    last: dict[str, Any] = {}
    for cell in code:
        marked = [cell.metadata["exercise"]] if "exercise" in cell.metadata else []
        redefined = [name for name in last if defined.get(name) is cell]
        last |= dict.fromkeys(
            [*marked, *filter(None, CHECKED.findall(cell.source)), *redefined], cell
        )
    return last


def _cause(report: str) -> str:
    """The last line of nbval's report is the error itself."""
    lines = strip_ansi(re.sub("#x1B", "\x1b", report)).strip().splitlines()
    if "Timeout" in report.partition("Input:")[0]:
        return f"It ran for more than {CELL_SECONDS} seconds, or its kernel died."
    errors = [line for line in lines if re.match(r"[\w.]*(Error|Exception|Interrupt)\b", line)]
    return (errors or lines or [""])[-1]
