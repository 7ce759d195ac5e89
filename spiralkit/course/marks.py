"""`spiralkit mark`: one lesson's marks, from running each learner's notebook."""

import re
from collections.abc import Mapping
from pathlib import Path
from tempfile import TemporaryDirectory

from nbformat.v4 import new_notebook
from tqdm import tqdm

from spiralkit.course.answers import NOTE, read_notebook, verdicts_in, with_marking
from spiralkit.course.collecting import HandIn
from spiralkit.course.environment import CELL_SECONDS
from spiralkit.course.folder import copy_beside_notebooks
from spiralkit.course.lesson_folder import Lesson
from spiralkit.course.report import Table
from spiralkit.course.running import execute, side_by_side
from spiralkit.exercises.catalogue import find
from spiralkit.exercises.grading import Verdict

# A cell that only shows something, so that no answer can depend on it.
ONLY_SHOWS = re.compile(r"\s*sk\.(check|hint|quiz|labs\.\w+)\([\w\", ]*\) *(#.*)?\s*")


def check_can_be_marked(lesson: Lesson) -> None:
    if not lesson.exercises:
        raise ValueError(f"{lesson.path.stem} has no exercises, so there is nothing to mark.")
    if any(find(name).withheld for name in lesson.exercises):
        raise ValueError("This copy has no solutions. Give --course the course's own folder.")


def tabulate(lesson: Lesson, hand_ins: Mapping[str, HandIn]) -> list[Table]:
    """Each learner's marks, the reason for each mark lost, and the work that was not marked."""
    stem = lesson.path.stem
    marks = Table(f"{stem}-marks", "Marks", ["Learner", *lesson.exercises, "Total", "Out of"], [])
    lost = Table(f"{stem}-lost", "Marks lost", ["Learner", "Exercise", "Why"], [], ranked=True)
    unmarked = Table(f"{stem}-not-marked", "Not marked", ["Learner", "Problem"], [])
    runs = side_by_side(lambda each: _mark(lesson, each), hand_ins.values())
    for verdicts, name in zip(tqdm(runs, "Marking", len(hand_ins), False, disable=None), hand_ins):
        if isinstance(verdicts, str):
            unmarked.rows.append([name, verdicts])
            continue
        earned = [int(verdict.earns_mark) for verdict in verdicts]
        marks.rows.append([name, *earned, sum(earned), len(earned)])
        lost.rows += [[name, each.name, each.summary] for each in verdicts if not each.earns_mark]
    return [marks, lost, unmarked]


def _mark(lesson: Lesson, hand_in: HandIn) -> list[Verdict] | str:
    """The verdict on each exercise, or else why the work cannot be marked."""
    if lesson.path.name not in hand_in.files:
        return hand_in.problem or f"It has no {lesson.path.name}."
    try:
        notebook = read_notebook(hand_in.files[lesson.path.name])
    except ValueError:
        return f"Its {lesson.path.name} is damaged."
    with TemporaryDirectory(ignore_cleanup_errors=True) as scratch:
        home, log = Path(scratch), Path(scratch, ".answers.jsonl")
        copy_beside_notebooks(lesson.path.parent, home)
        for name, content in hand_in.files.items():
            (home / name).write_bytes(content)
        cells = [cell for _, cell in with_marking(notebook, log, lesson.exercises)]
        cells = [cell for cell in cells if not ONLY_SHOWS.fullmatch(cell.source)]
        while not cells[-1].source.startswith(NOTE):
            cells.pop()
        try:
            execute(new_notebook(cells=cells), home, allow_errors=True)
        except TimeoutError:
            return f"One of its cells ran for more than {CELL_SECONDS} seconds."
        except RuntimeError:  # The kernel died.
            return "Python stopped while it was running."
        verdicts = verdicts_in(log)
    if missing := [name for name in lesson.exercises if name not in verdicts]:
        return f"Its code kept {missing[0]} from being marked."
    return [verdicts[name] for name in lesson.exercises]
