"""Guessing how near a wrong answer is to the right one. This only steers the search."""

import numpy as np

from spiralkit.exercises.answers import Answer, answer
from spiralkit.exercises.comparing import as_numbers, difference
from spiralkit.exercises.diagnosis.run import Run, fingerprint
from spiralkit.exercises.worksheet import Exercise


class Closeness:
    """Scores answers to one case, by the solution's values that they reach on the way."""

    def __init__(self, exercise: Exercise, expected: Answer, solution: Run | None) -> None:
        self.expected, self.tolerance = expected, exercise.tolerance
        self.path = solution.all_fingerprints if solution else set()
        wrong = (answer(exercise, each.function, expected.case) for each in exercise.mistakes)
        self.listed = {outcome(each) for each in wrong if not each.call.error}

    def __call__(self, got: Answer) -> float:
        variables = got.call.frame.f_locals.values() if got.call.frame else ()
        score = float(len(self.path & set(map(fingerprint, [*variables, *got.values.values()]))))
        if got.call.error:
            return score
        for name, wanted in self.expected.values.items():
            given = got.values.get(name)
            if not difference(given, wanted, None):
                right = not difference(given, wanted, self.tolerance)
                score += 2 if right else 0.25 + _likeness(given, wanted)
        return score + 0.25 + 1.5 * (outcome(got) in self.listed)


def outcome(got: Answer) -> tuple:
    """What equal answers have in common."""
    return str(got.call.error), *(fingerprint(each) or type(each) for each in got.values.values())


def variety(expected: Answer) -> tuple[bool, int]:
    """On a case with ordinary numbers and many different sizes, few wrong things look right."""
    arrays = [each for each in map(as_numbers, expected.case.values()) if each is not None]
    ordinary = all(np.abs(each * 1.0).max(initial=0) < 30 for each in arrays)
    return ordinary, len({size for each in arrays for size in each.shape if size > 1})


def _likeness(given: object, wanted: object) -> float:
    """From 0 to 1. A multiple of the right numbers is one change from them, however far off."""
    a, b = as_numbers(given), as_numbers(wanted)
    if a is None or b is None:
        return 0
    a, b = a.ravel() * 1.0, b.ravel() * 1.0
    with np.errstate(all="ignore"):
        if a.size > 1 and abs(a @ b) > (1 - 1e-9) * np.linalg.norm(a) * np.linalg.norm(b):
            return 1
        return float(np.nan_to_num(0.9 / (1 + 3 * np.linalg.norm(a - b) / np.linalg.norm(b))))
