"""The command's actions for a course of one's own, for homework and for lectures.

As in `command.py`, each imports what it needs when it runs.
"""

import argparse
import sys
from collections.abc import Callable
from contextlib import AbstractContextManager, nullcontext
from itertools import chain
from pathlib import Path
from typing import TYPE_CHECKING

from spiralkit.course import environment, folder, shell

if TYPE_CHECKING:
    from spiralkit.course.lesson_folder import Lesson

LESSON = "a number or a name: 6, playground"


def add_actions(add: Callable[..., argparse.ArgumentParser], usual: str) -> None:
    hand_in = add(_hand_in)
    hand_in.add_argument("--name", help="your name; without it, you are asked")
    hand_in.add_argument("--folder", help=usual)
    hand_in.add_argument("--to", metavar="ZIP", type=Path, help="default: in your folder")
    verify = add(_verify)
    verify.add_argument("paths", metavar="NOTEBOOK", nargs="*", help="or a folder, or a course")
    verify.add_argument("--course", metavar="PATH", help="an instructor's course, to prove too")
    mark = add(_mark, course=True)
    mark.add_argument("lesson", metavar="LESSON", help="a number or a name: 31, huber")
    mark.add_argument("folders", metavar="FOLDER", nargs="+", help="learners' folders or hand-ins")
    mark.add_argument("--csv", metavar="FOLDER", type=Path, help="also write the tables here")
    add(_new_course).add_argument("folder", metavar="FOLDER", help="a new folder")
    pack = add(_pack)
    pack.add_argument("source", metavar="COURSE", help="the course's folder")
    pack.add_argument("--to", metavar="ZIP", type=Path, help="default: beside that folder")
    assignment = add(_assignment, course=True)
    assignment.add_argument("lesson", metavar="LESSON", help=LESSON)
    assignment.add_argument("folder", metavar="FOLDER", help="your nbgrader course's folder")
    slides = add(_slides, course=True)
    slides.add_argument("folder", metavar="FOLDER", help="where to write the decks")
    slides.add_argument("lessons", metavar="LESSON", nargs="*", help=f"{LESSON}; default: all")


def following(named: str | None, for_learners: bool = False) -> AbstractContextManager[object]:
    """Use the course at the path `named`, if there is one."""
    if named is None:
        return nullcontext()
    from spiralkit.course.own.staging import staged

    return staged(Path(named).expanduser(), for_learners)


def _lesson(name: str, course: str | None) -> "Lesson":
    from spiralkit.course.lessons import current

    try:
        return current().find(name)
    except ValueError as error:
        advice = "" if course else " For a lesson of your own, add --course."
        raise ValueError(f"{error}{advice}") from None


def _hand_in(options: argparse.Namespace) -> None:
    """Make one zip of your work, for a learning platform."""
    from spiralkit.course import hand_in

    root = folder.usual(options.folder)
    name = options.name or (input("Your name: ") if sys.stdin.isatty() else "")
    print(hand_in.write(root, name, options.to))


def _verify(options: argparse.Namespace) -> int:
    """Run notebooks through nbval, and fail if a cell or a written answer does."""
    from spiralkit.course.lessons import current
    from spiralkit.course.running import side_by_side
    from spiralkit.course.verify import notebooks_and_courses, verify_course, verify_file

    notebooks, courses = notebooks_and_courses(options.paths)
    courses += [options.course] * (options.course is not None)
    if len(courses) > 1 or not (courses or notebooks):
        raise ValueError("Name some notebooks, or one course, or both.")
    failed = False
    with following(courses[0] if courses else None):
        proofs = verify_course(current()) if courses else ()
        for outcome in chain(proofs, side_by_side(verify_file, notebooks)):
            print(outcome, flush=True)
            failed |= bool(outcome.faults)
    return int(failed)


def _mark(options: argparse.Namespace) -> int:
    """Mark one lesson in each hand-in. This runs the learners' code."""
    from spiralkit.course import marks, report
    from spiralkit.course.collecting import hand_ins

    lesson = _lesson(options.lesson, options.follow)
    marks.check_can_be_marked(lesson)
    environment.set_variables()
    tables = marks.tabulate(lesson, hand_ins(options.folders, lesson.path.name))
    report.show(tables, options.csv)
    return 1 if tables[-1].rows else 0


def _new_course(options: argparse.Namespace) -> None:
    """Write a small working course, to make your own from."""
    from spiralkit.course.own.staging import write_example

    root = folder.locate(options.folder)
    write_example(root)
    trial = shell.spiralkit("start", "trial", "--course", root)
    print(f"Start from {root / 'course.yml'}\nTo see it as a learner will, run: {trial}")


def _pack(options: argparse.Namespace) -> None:
    """Zip your course for learners, without the homework's solutions."""
    from spiralkit.course.own.staging import pack

    source = folder.locate(options.source)
    print("\n".join(pack(source, options.to or source.with_name(f"{source.name}.zip"))))


def _assignment(options: argparse.Namespace) -> None:
    """Export a lesson as an nbgrader assignment."""
    from spiralkit.course.assignment import write_assignment

    lesson, root = _lesson(options.lesson, options.follow), folder.locate(options.folder)
    print(f"Wrote {write_assignment(lesson, root)}")
    print(f"Next, in {root}, run: nbgrader generate_assignment {lesson.path.stem}")


def _slides(options: argparse.Namespace) -> None:
    """Write a short deck for each lesson."""
    from spiralkit.course.lessons import current, lessons
    from spiralkit.course.slides import write_slides

    for lesson in [_lesson(name, options.follow) for name in options.lessons] or lessons():
        print(write_slides(lesson, current().lessons, folder.locate(options.folder)), flush=True)
