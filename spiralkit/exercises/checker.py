"""The three things a learner asks for: a check, a hint and a solution."""

from collections import Counter
from typing import Any

from spiralkit.arguments import whole
from spiralkit.course import progress
from spiralkit.exercises.catalogue import exercises, find
from spiralkit.exercises.feedback import Note, Result
from spiralkit.exercises.helpers import mark_with_helpers
from spiralkit.exercises.marking import mark
from spiralkit.exercises.worksheet import Exercise
from spiralkit.listing import Listing

_hints_given: Counter[str] = Counter()


def check(function: Any) -> Result:
    """Mark your function against the exercise of the same name. This never raises."""
    try:
        exercise = find(function if callable(function) else None)
    except ValueError as error:
        return Result("wrong", str(error))
    result = judge(exercise, function)
    _record(exercise, result)
    if result.helper:
        name, own = result.helper
        _record(exercises()[name], own)
    return result


def judge(exercise: Exercise, function: Any) -> Result:
    """Mark a function, and record nothing."""
    try:
        return mark_with_helpers(exercise, function, exercises())
    except Exception:  # No code that a learner writes may cost them the verdict.
        return mark(exercise, function, explain=False)


def _record(exercise: Exercise, result: Result) -> None:
    if result.passed:
        result.warning = progress.record("passed", exercise.lesson, exercise.name)
    elif result.status != "not started":
        for mistake in result.mistakes or [""]:
            result.warning = progress.record("mistake", exercise.lesson, exercise.name, mistake)


def hint(function: Any, level: int | None = None) -> Note:
    """Give one more hint than last time, or the first `level` of them."""
    exercise = find(function)
    count = _hints_given[exercise.name] + 1 if level is None else whole(level, "level")
    _hints_given[exercise.name] = count
    total = len(exercise.hints)
    lines = [f"Hint {n} of {total}: {text}" for n, text in enumerate(exercise.hints[:count], 1)]
    offer = "" if exercise.withheld else f" `sk.solution({exercise.name})` shows an answer."
    lines.append("Run this again for another." if count < total else f"That is the last.{offer}")
    return Note("\n".join(lines))


def solution(function: Any) -> Listing | Note:
    """Show one right answer."""
    exercise = find(function)
    if exercise.withheld:
        return Note(f"`{exercise.name}` is homework, so your instructor has kept its solution.")
    return Listing(exercise.source(solved=True), "One right answer, among many:")
