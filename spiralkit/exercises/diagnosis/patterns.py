"""Mistakes that show in the numbers alone. Each must account for every case."""

import re
import warnings
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from functools import partial
from itertools import product, starmap
from typing import Any

import numpy as np

from spiralkit.arguments import Array
from spiralkit.exercises.answers import Trial, agree, answer
from spiralkit.exercises.comparing import as_numbers, difference
from spiralkit.exercises.describing import listed
from spiralkit.exercises.diagnosis.general import Finding


@dataclass
class Part:
    """One of the returned values, with an array for each case."""

    name: str
    given: list[Array]
    wanted: list[Array]
    trial: Trial

    def equals(self, values: Iterable[Any]) -> bool:
        """Is the learner's value this one, on every case?"""
        return self.same(zip(self.given, values))

    def same(self, pairs: Iterable[tuple[Any, Any]]) -> bool:
        try:
            return not any(difference(*pair, self.trial.exercise.tolerance) for pair in pairs)
        except (ValueError, IndexError, TypeError):  # The shapes rule it out.
            return False

    def argument(self, name: str) -> list[Any]:
        return [case[name] for case in self.trial.exercise.cases]


def patterns(trial: Trial) -> list[Finding]:
    found = defaultdict(list)
    with warnings.catch_warnings(action="ignore"):
        for part in _wrong_parts(trial):
            if pattern := next(_patterns(part), None):
                found[pattern].append(part.name)
    findings = [
        Finding(name, words.format(listed(parts))) for (name, words), parts in found.items()
    ]
    return _integers(trial) or findings or _wrong_axis(trial)


def _wrong_parts(trial: Trial) -> Iterator[Part]:
    """Those that are numbers on every case. A yes or no has no pattern, nor has a property."""
    for name in trial.wrong_parts:
        if trial.exercise.summary and not re.fullmatch("`[^`]+`", name):
            continue
        given: list[Any] = [as_numbers(each.values.get(name)) for each in trial.answers]
        wanted: list[Any] = [as_numbers(each.values.get(name)) for each in trial.expected]
        if all(each is not None for each in given + wanted) and wanted[0].dtype != bool:
            yield Part(name, [1.0 * each for each in given], [1.0 * each for each in wanted], trial)


SIMPLE: list[tuple[str, Callable[[Array, Array], tuple[Any, Any]], str]] = [
    (
        "wrong_sign",
        lambda got, right: (-got, right),
        "Every sign is flipped in {}. Look for a subtraction that is the wrong way round, or "
        "a minus sign too few or too many.",
    ),
    (
        "transposed",
        lambda got, right: (got.T, right),
        "Rows and columns have changed places in {}. Look for a missing `.T`, or indices in "
        "the wrong order.",
    ),
    (
        "wrong_shape",
        lambda got, right: (got.ravel(), right.ravel()),
        "The numbers in {} are right, but the shape is not. Look for a `keepdims`, a "
        "`reshape` or a pair of square brackets.",
    ),
    (
        "wrong_order",
        lambda got, right: (got[::-1], right),
        "The order is reversed in {}. Go from first to last.",
    ),
    (
        "integer_truncation",
        lambda got, right: (got, np.trunc(right)),
        "The fractions are lost from {}. Look for `int`, `//` or an array of integers.",
    ),
    (
        "integer_truncation",
        lambda got, right: (got, np.floor(right)),
        "The fractions are lost from {}. Look for `//`, and use `/`.",
    ),
    ("missing_step", lambda got, right: (got, right**2), "A square root is missing from {}."),
    ("extra_step", lambda got, right: (got**2, right), "There is a square root too many in {}."),
    (
        "not_reduced",
        lambda got, right: (got.mean(), right),
        "The last step is missing from {}: take the mean.",
    ),
    (
        "not_reduced",
        lambda got, right: (got.sum(), right),
        "The last step is missing from {}: add it up.",
    ),
    (
        "not_reduced",
        lambda got, right: (got.sum(axis=0), right),
        "The last step is missing from {}: add up the rows, with `axis=0`.",
    ),
    (
        "not_reduced",
        lambda got, right: (got.mean(axis=0), right),
        "The last step is missing from {}: average the rows, with `axis=0`.",
    ),
    (
        "reduced",
        lambda got, right: (got, right.mean()),
        "You took the mean of {}. Return the separate values.",
    ),
    (
        "reduced",
        lambda got, right: (got, right.sum()),
        "You added up {}. Return the separate values.",
    ),
]


SCALINGS = [
    (np.multiply, "times", "Look for a missing division by it, or one multiplication too many."),
    (np.divide, "divided by", "Look for a missing multiplication by it, or one division too many."),
]


def _patterns(part: Part) -> Iterator[tuple[str, str]]:
    """Each pattern that the part fits: a name, and words with a gap for the part's own name."""
    exercise, pairs = part.trial.exercise, list(zip(part.given, part.wanted))
    for name in exercise.cases[0]:
        if part.equals(part.argument(name)):
            advice = "Store what you work out, and return that."
            yield "input_unchanged", f"You return `{name}` unchanged, as {{}}. {advice}"
    for other in exercise.parts:
        if part.equals(each.values.get(f"`{other}`") for each in part.trial.expected):
            order = f"The order is `{', '.join(exercise.parts)}`."
            yield "wrong_order", f"Other results stand in the place of {{}}. {order}"
    for name, pair, words in SIMPLE:
        if part.same(starmap(pair, pairs)):
            yield name, words
    advice = "Look for a `return` inside a loop, or an index that never moves."
    if any(got.shape != right.shape for got, right in pairs):
        if part.same((got.ravel(), right[:1].ravel()) for got, right in pairs):
            yield "first_row_only", f"There is only the first row of {{}}. {advice}"
        return
    for places in range(1, 7):
        if part.equals(right.round(places) for right in part.wanted):
            yield "rounded", "You round {}. Return every digit, and round only when you print."
    yield from _scalings(part)
    long = [(got, right) for got, right in pairs if right.ndim and len(right) > 1]
    later_wrong = not any(part.same([(got[1:], right[1:])]) for got, right in long)
    if len(long) > 1 and later_wrong and part.same((got[:1], right[:1]) for got, right in pairs):
        yield "first_row_only", f"Only the first row of {{}} is right. {advice}"


def _scalings(part: Part) -> Iterator[tuple[str, str]]:
    """A factor or an offset. For a new value of an argument, a factor on the change counts too."""
    views, name = [("{}", part)], part.name.strip("`")
    if name in part.trial.exercise.cases[0]:
        starts = part.argument(name)
        if all(np.shape(start) == right.shape for start, right in zip(starts, part.wanted)):
            given, wanted = (
                list(map(np.subtract, each, starts)) for each in (part.given, part.wanted)
            )
            views.append(("the change to {}", Part(part.name, given, wanted, part.trial)))
    for subject, view in views:
        if view.equals(-right for right in view.wanted):
            yield (
                "wrong_sign",
                f"The sign is flipped in {subject}. Look for a `+` that should be `-`.",
            )
        for (label, sizes), (scale, done, advice) in product(_quantities(view), SCALINGS):
            if view.equals(map(scale, view.wanted, sizes)):
                words = f"The numbers in {subject} are always the right ones {done} {label}."
                yield "constant_factor", f"{words} {advice}"
    gap = (part.given[0] - part.wanted[0]).ravel()[:1].sum()
    if len(part.given) > 1 and part.same(
        (got - right, gap + 0 * right) for got, right in zip(part.given, part.wanted)
    ):
        words = (
            f"The numbers in {{}} are always too {'high' if gap > 0 else 'low'} by {abs(gap):.4g}."
        )
        yield "constant_offset", f"{words} Look for a term of that size."


def _quantities(part: Part) -> Iterator[tuple[str, list[Any]]]:
    """What a result could be out by, on each case: a constant, an argument or a size."""
    given, wanted = (
        np.concatenate([each.ravel() for each in arrays]) for arrays in (part.given, part.wanted)
    )
    if len(set(wanted) - {0}) < 2:  # Any one number is a multiple of any other.
        return
    ratio = (given / wanted)[np.argmax(abs(wanted))]
    if np.isfinite(ratio) and ratio > 0 and abs(ratio - 1) > 0.01:
        constant = max(ratio, 1 / ratio)
        yield f"{constant:.4g}", [constant] * len(part.given)
    for name in part.trial.exercise.cases[0]:
        values = part.argument(name)
        if all(isinstance(each, int | float) for each in values):
            yield f"`{name}`", values
        elif all(isinstance(each, np.ndarray) and each.ndim for each in values):
            yield f"`len({name})`", [len(each) for each in values]
            yield f"`{name}.shape[-1]`", [each.shape[-1] for each in values]
            yield f"`{name}.size`", [each.size for each in values]


def _integers(trial: Trial) -> list[Finding]:
    """Does it fail only on arrays of integers, and pass when they are given as floats?"""
    exercise = trial.exercise
    for at in trial.failed:
        case = {
            name: value.astype(float) if isinstance(value, np.ndarray) else value
            for name, value in exercise.cases[at].items()
        }
        if not agree(
            answer(exercise, trial.function, case), trial.expected[at], exercise.tolerance
        ):
            return []
    words = (
        "This is right for floats, but not for an array of integers. A copy of one, or an array "
        "made like it, cannot hold fractions. Convert it first, with `.astype(float)`."
    )
    return [Finding("integer_truncation", words)]


def _wrong_axis(trial: Trial) -> list[Finding]:
    """Are these the solution's answers, with one of its axes changed?"""
    exercise = trial.exercise
    for right, wrong in ((0, 1), (1, 0), (-1, 0), (0, None), (1, None), (-1, None)):
        pieces = exercise.body.split(old := f"axis={right}")
        new = f"axis={wrong}"
        bodies = [
            old.join(pieces[:at]) + new + old.join(pieces[at:]) for at in range(1, len(pieces))
        ]
        for body in [*bodies, new.join(pieces)] if bodies else ():
            theirs = trial.of(partial(exercise.run, body, 0)).answers
            if all(agree(*pair, exercise.tolerance) for pair in zip(trial.answers, theirs)):
                how = "over the whole array" if wrong is None else f"along `axis={wrong}`"
                words = f"A sum, mean or maximum runs {how}. It should run along `{old}`."
                return [Finding("wrong_axis", words)]
    return []
