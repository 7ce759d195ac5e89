"""Finding a lesson's worksheet, or an exercise by its name."""

from difflib import get_close_matches
from functools import cache
from pathlib import Path
from typing import Any

from spiralkit.course.lesson_folder import Lesson
from spiralkit.course.lessons import available, chosen, lessons, read_course
from spiralkit.exercises.worksheet import Exercise, Worksheet


def lesson_numbers() -> list[int]:
    """The lessons that have a worksheet."""
    return [lesson.number for lesson in available() if lesson.has("exercises")]


def worksheet(lesson: int) -> Worksheet:
    """Return what one lesson asks of the learner."""
    numbers = lesson_numbers()
    if not isinstance(lesson, int) or lesson not in numbers:
        span = f"from {min(numbers)} to {max(numbers)}"
        raise ValueError(f"There is no lesson {lesson!r}. Give a number {span}.")
    return next(each for each in available() if each.number == lesson).load("exercises").sheet


def standard_worksheet(lesson: int) -> Worksheet:
    """Our lesson's worksheet, even where an instructor's lesson has taken its number."""
    return _standard()[lesson].load("exercises").sheet


@cache
def _standard() -> dict[int, Lesson]:
    return {lesson.number: lesson for lesson in read_course(None).lessons if lesson.numbered}


def exercises() -> dict[str, Exercise]:
    """Every exercise that can be checked, by name."""
    return _exercises(chosen())


@cache
def _exercises(course: Path | None) -> dict[str, Exercise]:
    both = [*_standard().values(), *lessons()]  # Where a name is in both, the course's wins.
    sheets = (lesson.load("exercises").sheet for lesson in both if lesson.has("exercises"))
    return {exercise.name: exercise for sheet in sheets for exercise in sheet.exercises}


def find(function: Any) -> Exercise:
    """Return the exercise that a function, or a name, answers."""
    name = function if isinstance(function, str) else getattr(function, "__name__", None)
    if name is None:
        raise ValueError("Give the function itself, by its name, with no brackets after it.")
    if name not in exercises():
        near = get_close_matches(name, exercises(), n=1)
        advice = f"Did you mean `{near[0]}`?" if near else "Keep the name that the lesson gave it."
        raise ValueError(f"There is no exercise called `{name}`. {advice}")
    return exercises()[name]
