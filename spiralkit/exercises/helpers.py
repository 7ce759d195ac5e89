"""Telling a wrong function from a right one that calls a wrong earlier exercise."""

from collections.abc import Iterable, Mapping

from spiralkit.exercises.answers import agree, answer
from spiralkit.exercises.diagnosis import namespace
from spiralkit.exercises.feedback import Result
from spiralkit.exercises.marking import mark
from spiralkit.exercises.worksheet import Exercise, Function

Course = Mapping[str, Exercise]


def mark_with_helpers(exercise: Exercise, function: Function, course: Course) -> Result:
    """Mark the function. If it fails, see how it does with the course's version of its helpers."""
    verdict = mark(exercise, function, explain=False)
    if verdict.status in ("correct", "not started"):
        return verdict
    names, broken = namespace.reach(function), _broken_helpers(exercise, function, course)
    if broken:
        helped = _swapped(function, course, broken)
        result = mark(exercise, helped)
        if result.passed or _improves(exercise, function, helped):
            # Of a helper and that helper's own helper, the earlier one is to be fixed first.
            name = broken[0]
            own = mark(course[name], names[name]) if name in names else None
            return _helper_at_fault(exercise, result, name, own)
    return verdict if verdict.mistakes else mark(exercise, _with_ours(exercise, function, course))


def _swapped(function: Function, course: Course, names: Iterable[str]) -> Function:
    """A copy of the function that calls the course's version of these exercises."""
    reached = namespace.reach(function) | {name: course[name] for name in names}
    return namespace.moved(function, namespace.private_copy(function, reached))


def _with_ours(exercise: Exercise, function: Function, course: Course) -> Function:
    """Swap the exercises that it calls for ours if no answer changes, as they are not at fault."""
    called = namespace.reach(function).keys() & course.keys() - {exercise.name}
    if not called:
        return function
    helped = _swapped(function, course, called)
    pairs = (
        [answer(exercise, each, case) for each in (function, helped)] for case in exercise.cases
    )
    return (
        helped if all(agree(own, other, exercise.tolerance) for own, other in pairs) else function
    )


def _broken_helpers(exercise: Exercise, function: Function, course: Course) -> list[str]:
    """The exercises that the function calls, and that are wrong, blank or not yet defined."""
    names, mentioned = namespace.reach(function), namespace.mentioned(function) - {exercise.name}
    broken = []
    for name in filter(mentioned.__contains__, course):
        if name not in names:  # It may be only an attribute, as in `net.dropout`.
            error = answer(exercise, function, exercise.cases[0]).call.error
            broken += [name] * isinstance(error, NameError)
        elif callable(names[name]) and not mark(course[name], names[name], explain=False).passed:
            broken.append(name)
    return broken


def _improves(exercise: Exercise, before: Function, after: Function) -> bool:
    """A learner's helper may share an exercise's name, and be meant for something else."""
    old, new = (
        [answer(exercise, each, case) for case in exercise.cases[:2]] for each in (before, after)
    )
    old_errors, new_errors = (sum(bool(got.call.error) for got in each) for each in (old, new))
    differs = not all(agree(*pair, exercise.tolerance) for pair in zip(old, new))
    return differs and new_errors <= old_errors


def _helper_at_fault(exercise: Exercise, helped: Result, name: str, own: Result | None) -> Result:
    """`helped` is the function's result with a right helper, and `own` is the helper's own."""
    if own is None:
        own, trouble = Result("not started", ""), "is not defined. Run its cell"
    elif own.status == "not started":
        trouble = "is still blank. Write it"
    else:
        trouble = "does not pass its own check. Fix it"
    words = f"calls your `{name}`, which {trouble}, and then check again."
    if not helped.passed:
        then = f"Even with a right `{name}`, there is this to fix:"
        helped.summary = f"`{exercise.name}` {words} {then}\n{helped.summary}"
        helped.helper = name, own
        return helped
    summary = f"`{exercise.name}` itself is right. It {words}"
    if own.status != "not started":
        summary += f" This is the check of `{name}`:\n{own.summary}"
    return Result("wrong", summary, ["broken_helper"], own.facts, own.lines, own.fix, (name, own))
