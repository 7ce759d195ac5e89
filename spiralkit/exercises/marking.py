"""Marking a function against an exercise: not started, raised, wrong or correct."""

import inspect

from spiralkit.exercises.answers import Trial, answer, solved
from spiralkit.exercises.attempt import TooSlow
from spiralkit.exercises.behaviour import bad_behaviour
from spiralkit.exercises.describing import describe, evidence
from spiralkit.exercises.diagnosis.diagnose import diagnose
from spiralkit.exercises.feedback import Result
from spiralkit.exercises.source import is_blank
from spiralkit.exercises.worksheet import Exercise, Function


def mark(exercise: Exercise, function: Function, explain: bool = True) -> Result:
    """Run the function on every case, and report the most telling one that goes wrong.

    Finding out why can take a second or two. Without `explain`, only the verdict is worked out.
    """
    name = f"`{exercise.name}`"
    if is_blank(function):
        advice = f"Write {name} in place of the `...`, run its cell, and check again."
        return Result("not started", advice)
    try:
        inspect.signature(function).bind(*exercise.cases[0])
    except TypeError:
        first_line = exercise.source(solved=False).splitlines()[0]
        advice = f"Keep the first line as it was: `{first_line}`"
        return Result("wrong", advice, ["changed_signature"])

    answers = []
    for case in exercise.cases:
        answers.append(got := answer(exercise, function, case))
        if isinstance(got.call.error, TooSlow | KeyboardInterrupt):
            return Result("raised", f"{name} {got.call.trouble}", ["never_ends"], evidence(got))
    trial = Trial(exercise, function, answers, solved(exercise, exercise.cases))

    if trial.failed:
        return diagnose(trial) if explain else describe(trial)
    if (result := bad_behaviour(trial)) is not None:
        return result
    cases = {1: "", 2: " both cases"}.get(len(answers), f" all {len(answers)} cases")
    return Result("correct", f"{name} passes{cases}.")
