"""Finding what is wrong with a course before a learner does. Each fault names its file."""

import ast
import inspect
import re
import traceback
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from random import Random

from IPython.core.inputtransformer2 import TransformerManager

from spiralkit.course.building.cells import DIAGRAM, EXERCISE, written_cells
from spiralkit.course.building.glossary import terms
from spiralkit.course.lesson_folder import Lesson
from spiralkit.course.lessons import Course, available
from spiralkit.exercises.answers import solved
from spiralkit.exercises.problems import pose
from spiralkit.exercises.worksheet import Exercise, Worksheet


def check_course(course: Course) -> None:
    """Raise a ValueError for the first fault. This imports the course's Python."""
    own = [lesson for lesson in course.lessons if not lesson.bundled]
    for lesson in own:
        _check_python(lesson)
        terms(lesson)
    owners: dict[str, Lesson] = {}
    for lesson in sorted(course.lessons, key=lambda lesson: not lesson.bundled):
        with errors_named_by(lesson.folder / "exercises.py"):
            for name in lesson.exercises:
                if (owner := owners.setdefault(name, lesson)) is not lesson:
                    raise ValueError(f"lesson {owner.number} has an exercise called `{name}` too.")
    labs = {"playground", *(lab for lesson in course.lessons + available() for lab in lesson.labs)}
    for lesson in own:
        with errors_named_by(lesson.folder / "lesson.md"):
            _check_text(lesson, labs)


@contextmanager
def errors_named_by(file: Path) -> Iterator[None]:
    """Turn whatever goes wrong into a message with the file, and the line if there is one."""
    try:
        yield
    except (Exception, SystemExit) as error:
        lines = [
            (frame.filename, frame.lineno) for frame in traceback.extract_tb(error.__traceback__)
        ]
        cause = str(error)
        if isinstance(error, SyntaxError):
            lines, cause = [(error.filename or "", error.lineno)], error.msg
        inside = [f"{at}, line {line}" for at, line in lines if Path(at).parent == file.parent]
        kind = "" if type(error) is ValueError else f"{type(error).__name__}: "
        raise ValueError(f"{inside[-1] if inside else file}: {kind}{cause}") from None


def _check_python(lesson: Lesson) -> None:
    if lesson.has("exercises"):
        with errors_named_by(lesson.folder / "exercises.py"):
            _check_sheet(lesson, getattr(lesson.load("exercises"), "sheet", None))
    if lesson.has("diagrams"):
        with errors_named_by(lesson.folder / "diagrams.py"):
            if not isinstance(getattr(lesson.load("diagrams"), "DIAGRAMS", None), dict):
                raise ValueError("it must have a dictionary called DIAGRAMS.")
    if lesson.has("review"):
        with errors_named_by(lesson.folder / "review.py"):
            _check_review(getattr(lesson.load("review"), "PROBLEMS", None), lesson)
    for lab in lesson.labs:
        with errors_named_by(lesson.folder / f"{lab}.py"):
            if not callable(getattr(lesson.load(lab), lab, None)):
                raise ValueError(
                    f"a lab's file must define `{lab}`. If this is no lab, call it _{lab}.py."
                )


def _check_review(makers: object, lesson: Lesson) -> None:
    if not isinstance(makers, list) or not all(map(callable, makers)):
        raise ValueError("it must have a list of functions called PROBLEMS.")
    for maker in makers:
        for seed in range(50):  # Some faults, such as a division by 0, need particular numbers.
            pose(lesson.number, maker, Random(seed))


def _check_sheet(lesson: Lesson, sheet: object) -> None:
    if not lesson.numbered:
        raise ValueError("a lesson with exercises needs a number, as in `notebook: 30_waves`.")
    if not isinstance(sheet, Worksheet) or sheet.lesson != lesson.number:
        raise ValueError(f"it must have `sheet = Worksheet({lesson.number})`, as in lesson.md.")
    for names in (lesson.exercises, lesson.questions, lesson.goals):
        for name, uses in Counter(names).items():
            if uses > 1:
                raise ValueError(f"the name `{name}` is used twice.")
    for exercise in sheet.exercises:
        if not exercise.withheld:
            _check_exercise(exercise)
    for question in sheet.questions:
        choices = [question.right, *question.wrong]
        paired = all(isinstance(each, tuple | list) and len(each) == 2 for each in choices)
        if not paired or not question.wrong:
            raise ValueError(
                f"the question `{question.name}` needs right=(choice, reason) "
                "and wrong=[(choice, reason), ...]."
            )


def _check_exercise(exercise: Exercise) -> None:
    name, parameters = exercise.name, list(inspect.signature(exercise.function).parameters)
    if not exercise.function.__doc__:
        raise ValueError(f"`{name}` needs a docstring, which tells the learner what to write.")
    if not exercise.cases or not exercise.hints or isinstance(exercise.hints, str):
        raise ValueError(f"`{name}` needs a list of cases and a list of hints.")
    for number, case in enumerate(exercise.cases, 1):
        if not isinstance(case, dict) or list(case) != parameters[: len(case)]:
            wanted = ", ".join(parameters)
            raise ValueError(f"case {number} of `{name}` must be a dict of, in order: {wanted}.")
    for number, got in enumerate(solved(exercise, exercise.cases), 1):
        if got.call.error:
            raise ValueError(f"on case {number}, the solution to `{name}` {got.call.trouble}")


def _check_text(lesson: Lesson, labs: set[str]) -> None:
    cells = [cell.source for cell in written_cells(lesson.text) if cell.cell_type == "code"]
    for cell in cells:
        try:
            ast.parse(TransformerManager().transform_cell(cell))  # A cell may use IPython's magics.
        except SyntaxError as error:
            raise ValueError(f"{error.msg}, in `{(error.text or cell).strip()}`") from None
    asked = [match[1] for cell in cells if (match := EXERCISE.fullmatch(cell.strip()))]
    for name in asked:
        if name not in lesson.exercises:
            raise ValueError(f"it asks for `{name}`, which is not in this lesson's exercises.py.")
    for name in lesson.exercises:
        if name not in asked:
            raise ValueError(f"it needs a python block that reads only `# exercise: {name}`.")
    code = "\n".join(cells)
    if asked and not re.search(r"^import spiralkit as sk\b", code, re.MULTILINE):
        raise ValueError("its checks need `import spiralkit as sk` in a python block.")
    quizzes = [int(number) for number in re.findall(r"\bsk\.quiz\((\d+)\)", code)]
    if lesson.questions and lesson.number not in quizzes:
        raise ValueError(f"it needs `sk.quiz({lesson.number})`, to ask its questions.")
    for number in quizzes:
        if not any(each.number == number and each.questions for each in available()):
            raise ValueError(f"it calls `sk.quiz({number})`, but that lesson has no questions.")
    for lab in re.findall(r"\bsk\.labs\.(\w+)\(", code):
        if lab not in labs:
            raise ValueError(f"there is no lab called `{lab}`.")
    for _, name in DIAGRAM.findall(lesson.text):
        if name not in lesson.diagrams:
            raise ValueError(f"it shows the diagram `{name}`, which is not in its diagrams.py.")
