"""The three things a learner asks for: a check, a hint and a solution."""

from collections import Counter
from typing import Any

from spiralkit.arguments import whole
from spiralkit.course import progress
from spiralkit.exercises.catalogue import find
from spiralkit.exercises.feedback import Hints, Result, Solution
from spiralkit.exercises.marking import mark

_hints_given: Counter[str] = Counter()


def check(function: Any) -> Result:
    """Mark your function against the exercise of the same name. This never raises."""
    try:
        exercise = find(function if callable(function) else None)
    except ValueError as error:
        return Result("wrong", str(error))
    result = mark(exercise, function)
    if result.passed:
        progress.record("passed", exercise.lesson, exercise.name)
    elif result.mistake:
        progress.record("mistake", exercise.lesson, exercise.name, result.mistake)
    return result


def hint(function: Any, level: int | None = None) -> Hints:
    """Give one more hint than last time, or the first `level` of them."""
    exercise = find(function)
    count = _hints_given[exercise.name] + 1 if level is None else whole(level, "level")
    _hints_given[exercise.name] = count
    return Hints(exercise.name, list(exercise.hints[:count]), len(exercise.hints))


def solution(function: Any) -> Solution:
    """Show one right answer."""
    return Solution(find(function).source(solved=True))
