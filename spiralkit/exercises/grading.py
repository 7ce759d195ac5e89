"""Checks for a program to read. `sk.check` never raises, so it cannot fail a notebook."""

import json
from pathlib import Path
from typing import Any, NamedTuple

from IPython.display import display

from spiralkit.exercises.catalogue import exercises, find
from spiralkit.exercises.checker import judge
from spiralkit.exercises.feedback import Result
from spiralkit.exercises.worksheet import Exercise


class Verdict(NamedTuple):
    """One line of the log that `note` writes."""

    name: str
    status: str
    earns_mark: bool
    summary: str
    message: str


def require(exercise: str | Exercise, function: Any) -> None:
    """Show the check, and raise unless the function earns its mark."""
    result = _verdict(find(exercise) if isinstance(exercise, str) else exercise, function)
    display(result)
    if not _earns_mark(result):
        raise AssertionError("This answer gets no marks yet. The check above says why.")


def note(name: str, names: dict[str, Any], log: str) -> None:
    """Add the verdict on `name`, which is one of a notebook's `names`, to the file `log`."""
    function = names.get(name)
    try:
        exercise = find(name if name in exercises() or not callable(function) else function)
        result = _verdict(exercise, function)
    except ValueError as error:
        result = Result("wrong", f"{error} For an instructor's exercise, add --course.")
    # "This case" means nothing to someone who is not shown it.
    cause = " ".join(result.summary.partition("On this case")[0].split())
    summary = "It is still blank." if result.status == "not started" else cause or "It is wrong."
    verdict = Verdict(name, result.status, _earns_mark(result), summary, result.message)
    with Path(log).open("a", encoding="utf-8") as file:
        print(json.dumps(verdict), file=file)


def _earns_mark(result: Result) -> bool:
    """A wrong helper costs only its own mark."""
    return result.passed or result.mistakes == ["broken_helper"]


def _verdict(exercise: Exercise, function: Any) -> Result:
    if not callable(function):
        return Result(
            "wrong", f"There is no function called `{exercise.name}`, or its cell failed."
        )
    return judge(exercise, function)
