"""Recognising an exercise's own listed mistakes by their answers: alone, or two together."""

from collections.abc import Iterable, Iterator
from functools import partial
from itertools import combinations, product

from spiralkit.exercises.answers import Answer, Trial, agree, answer
from spiralkit.exercises.comparing import is_finite
from spiralkit.exercises.diagnosis.namespace import numbers_in
from spiralkit.exercises.source import edited
from spiralkit.exercises.worksheet import Function, Mistake

USUAL_TINY = [1e-7, 1e-8, 1e-9, 1e-10, 1e-12, 1e-15, 2.0**-23, 2.0**-52, 2.0**-1022]
LOOSE = 0.01  # Just where a tiny number goes in a formula moves the answer by less than this.

Form = tuple[Function, float]  # one way to make a mistake, and how closely answers must match it


def one_mistake(trial: Trial) -> list[Mistake]:
    """The listed mistake that gives these answers to every case, if there is one."""
    for mistake in trial.exercise.mistakes:
        if _fits_everywhere(trial, _forms(trial, mistake)):
            return [mistake]
    return []


def two_mistakes(trial: Trial) -> list[Mistake]:
    """Two listed mistakes that give these answers when both edits are made to the solution."""
    for first, second in combinations(trial.exercise.mistakes, 2):
        if first.diagnosis == second.diagnosis:
            continue
        bodies = {
            both
            for one, other in ((first, second), (second, first))
            for body, edit in product(one.bodies, other.edits)
            if (both := edited(body, edit))
        }
        if _fits_everywhere(trial, _run_as(trial, sorted(bodies))):
            return sorted([first, second], key=lambda each: trial.of(each.function).failed)
    return []


def mistake_and_overflow(trial: Trial) -> list[Mistake]:
    """A listed mistake that fits every usable answer, where something else spoils the rest.

    The something else is named too, if a listed mistake gives NaN on exactly those cases.
    """
    usable, mistakes = _usable(trial.answers), trial.exercise.mistakes
    if len(usable) == len(trial.answers) or not set(usable) & set(trial.failed):
        return []
    found = next(([each] for each in mistakes if _fits(trial, _forms(trial, each), usable)), [])
    if found and not any(got.call.error for got in trial.answers):
        for mistake in mistakes:
            other = trial.of(mistake.function)
            if _usable(other.answers) == usable and not set(usable) & set(other.failed):
                return [*found, mistake]
    return found


def _usable(answers: list[Answer]) -> list[int]:
    return [at for at, got in enumerate(answers) if not got.call.error and is_finite(got.values)]


def _forms(trial: Trial, mistake: Mistake) -> Iterable[Form]:
    if mistake.bodies:
        return _run_as(trial, mistake.bodies)
    return [(mistake.function, trial.exercise.tolerance)]


def _run_as(trial: Trial, bodies: Iterable[str]) -> Iterator[Form]:
    exercise = trial.exercise
    for body in bodies:
        if "TINY" not in body:
            yield partial(exercise.run, body, 0), exercise.tolerance
            continue
        own = [each for each in numbers_in(trial.function, trial.answers) if 0 < each <= 0.01]
        for tiny in dict.fromkeys(own + USUAL_TINY):
            for tolerance in (exercise.tolerance, LOOSE):
                yield partial(exercise.run, body, tiny), tolerance


def _fits(trial: Trial, forms: Iterable[Form], cases: Iterable[int]) -> bool:
    failing_first = sorted(cases, key=lambda at: at not in trial.failed)
    return any(_gives_same_answers(trial, *form, failing_first) for form in forms)


def _fits_everywhere(trial: Trial, forms: Iterable[Form]) -> bool:
    cases = range(len(trial.answers))
    return any(_fits(trial, [form], cases) and _fits_further(trial, *form) for form in forms)


def _fits_further(trial: Trial, wrong: Function, tolerance: float) -> bool:
    """A few counts, or answers of yes and no, can match by luck."""
    for other in trial.further:
        pair = [
            answer(trial.exercise, each, other.case, trial.most_steps)
            for each in (trial.function, wrong)
        ]
        if len(_usable(pair)) == 2 and not agree(pair[0], pair[1], tolerance):
            return False
    return True


def _gives_same_answers(trial: Trial, wrong: Function, tolerance: float, cases: list[int]) -> bool:
    telling = False
    for at in cases:
        got = trial.answers[at]
        theirs = answer(trial.exercise, wrong, got.case)
        if not agree(got, theirs, tolerance):
            return False
        # Many mistakes raise the same type of error, so only the same message is evidence.
        alike = str(got.call.error) == str(theirs.call.error)
        telling = telling or (alike and not agree(theirs, trial.expected[at], tolerance))
    return telling
