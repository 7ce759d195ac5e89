"""Faults that a function can have even though its answers to the cases are close enough."""

from copy import deepcopy
from typing import Any

import numpy as np

from spiralkit.exercises.answers import Answer, Trial, answer
from spiralkit.exercises.attempt import attempt
from spiralkit.exercises.comparing import as_numbers, difference, shown_apart
from spiralkit.exercises.describing import evidence
from spiralkit.exercises.feedback import Result
from spiralkit.exercises.other_cases import with_long_decimals
from spiralkit.exercises.worksheet import Exercise, Function

MOST_PLACES = 10  # Rounding to more than this is lost among the computer's own rounding.


def bad_behaviour(trial: Trial) -> Result | None:
    for look in (changes_input, ignores_rng, rounds):
        if (result := look(trial)) is not None:
            return result
    return None


def changes_input(trial: Trial) -> Result | None:
    for got, expected in zip(trial.answers, trial.expected):
        if got.changed and not expected.changed:
            advice = (
                f"`{trial.exercise.name}` changes its argument `{got.changed}`, which the caller "
                "still needs. `a -= b`, `a[i] = b`, `a.pop()` and `rng.shuffle(a)` all alter `a` "
                "in place. `a = a - b` makes a new array, and so does `a.copy()`."
            )
            return Result("wrong", advice, ["changes_input"], evidence(got))
    return None


def ignores_rng(trial: Trial) -> Result | None:
    exercise = trial.exercise
    if not _follows_rng(exercise, exercise.function) or _follows_rng(exercise, trial.function):
        return None
    advice = (
        f"`{exercise.name}` does not take its random numbers from `rng` as given. Draw from `rng`, "
        "not from `np.random` or a new generator, and do not seed it. Then one seed repeats a "
        "whole run, and each call still gets fresh numbers."
    )
    return Result("wrong", advice, ["ignores_rng"], evidence(trial.answers[0]))


def _follows_rng(exercise: Exercise, function: Function) -> bool:
    """On some case, does one seed always give one result, and another seed another?"""
    for case in (case for case in exercise.cases if "rng" in case):
        seeded = ({**case} | {"rng": _like(case["rng"], seed)} for seed in (1, 1, 2))
        first, again, other = (attempt(function, *deepcopy(each).values()).value for each in seeded)
        if difference(again, first, 1e-9):
            return False
        if difference(other, first, 1e-9):
            return True
    return False


def _like(rng: Any, seed: int) -> Any:
    new = isinstance(rng, np.random.Generator)
    return np.random.default_rng(seed) if new else np.random.RandomState(seed)


def rounds(trial: Trial) -> Result | None:
    """Rounding can hide inside the tolerance. It shows on inputs with long decimals."""
    cases = with_long_decimals(trial.exercise)
    yours, right = (
        [_pieces(trial.exercise, answer(trial.exercise, function, case)) for case in cases]
        for function in (trial.function, trial.exercise.function)
    )
    if any(len(given) != len(wanted) for given, wanted in zip(yours, right)):
        return None
    for given, wanted in zip(zip(*yours), zip(*right)):  # One returned value, over all the cases.
        long = [at for at, each in enumerate(wanted) if not _is_round(each)]
        if long and all(map(_is_round, given)) and np.any(given[long[0]] % 1):
            advice = (
                f"`{trial.exercise.name}` rounds its answer. Return every digit, because the next "
                "calculation needs them, and round only when you print."
            )
            facts = shown_apart(given[long[0]], wanted[long[0]], 1e-15)
            return Result("wrong", advice, ["rounded"], facts)
    return None


def _pieces(exercise: Exercise, got: Answer) -> list[Any]:
    """The arrays that were returned. A summary's properties are no use here."""
    return _arrays(got.call.value if exercise.summary else tuple(got.values.values()))


def _arrays(value: Any) -> list[Any]:
    several = isinstance(value, tuple) or (isinstance(value, list) and as_numbers(value) is None)
    if several:
        return [piece for each in value for piece in _arrays(each)]
    array = as_numbers(value)
    return [] if array is None else [np.nan_to_num(array * 1.0, posinf=0, neginf=0)]


def _is_round(array: Any) -> bool:
    return np.allclose(array, np.round(array, MOST_PLACES), rtol=1e-15, atol=0)
