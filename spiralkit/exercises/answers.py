"""Running a function on an exercise's cases, and comparing its answers with the solution's."""

from collections.abc import Sequence
from copy import deepcopy
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from spiralkit.exercises.attempt import Attempt, attempt
from spiralkit.exercises.comparing import (
    as_numbers,
    difference,
    is_finite,
    is_tensor,
    without_pandas,
)
from spiralkit.exercises.other_cases import rearranged, with_long_decimals
from spiralkit.exercises.worksheet import Case, Exercise, Function

WHOLE = "the result"
GRADIENT = "the gradient for"


@dataclass
class Answer:
    """One function's answer to one case, as the named values that get compared."""

    case: Case
    arguments: Case  # as the call left them
    call: Attempt
    values: dict[str, Any]

    @property
    def changed(self) -> str:
        """An argument that the call altered, if any."""
        for name, before in self.case.items():
            can_change = isinstance(before, np.ndarray | list) or is_tensor(before)
            if can_change and difference(self.arguments[name], before, 1e-9):
                return name
        return ""


def answer(
    exercise: Exercise, function: Function, case: Case, most_steps: float = np.inf
) -> Answer:
    arguments = {name: _copy(value) for name, value in case.items()}
    call = attempt(function, *arguments.values(), most_steps=most_steps)
    values = named_values(exercise, call.value, case)
    return Answer(case, arguments, call, values | _gradients(call.value, arguments))


def _gradients(result: Any, arguments: Case) -> dict[str, Any]:
    """An answer on tensors is right only if the right gradients flow back to its arguments."""
    tensors = {name: value for name, value in arguments.items() if is_tensor(value)}
    if tensors and is_tensor(result):
        # Uneven, since an even gradient would vanish on its way back through a softmax.
        uneven = np.arange(1.0, result.data.size + 1) % 7
        if error := attempt(result.backward, uneven.reshape(result.shape)).error:
            return {f"{GRADIENT} `{name}`": repr(error) for name in tensors}
    return {f"{GRADIENT} `{name}`": tensor.grad for name, tensor in tensors.items()}


def _copy(value: Any) -> Any:
    return value.copy() if isinstance(value, np.ndarray) else deepcopy(value)


def named_values(exercise: Exercise, value: Any, case: Case) -> dict[str, Any]:
    """Split a result into its parts or properties. One too misshapen for that stays whole."""
    value = without_pandas(value)
    if exercise.summary and value is not None:
        properties = attempt(lambda: exercise.summary and exercise.summary(value, **deepcopy(case)))
        return properties.value or {WHOLE: value}
    several = isinstance(value, list | tuple) or np.ndim(as_numbers(value)) > 0  # type: ignore[arg-type]
    if exercise.parts and several and len(value) == len(exercise.parts):
        return {f"`{name}`": part for name, part in zip(exercise.parts, value)}
    return {WHOLE: value}


def first_difference(got: Answer, expected: Answer, tolerance: float) -> tuple[str, str] | None:
    """Return the name of the first value that differs, and how it does."""
    for name, wanted in expected.values.items():
        if name not in got.values:
            return WHOLE, "is not laid out as the docstring asks"
        if words := difference(got.values[name], wanted, tolerance):
            return name, words
    return None


def agree(first: Answer, second: Answer, tolerance: float) -> bool:
    if first.call.error or second.call.error:
        return type(first.call.error) is type(second.call.error)
    return first_difference(first, second, tolerance) is None


def solved(exercise: Exercise, cases: Sequence[Case]) -> list[Answer]:
    return [answer(exercise, exercise.function, case) for case in cases]


@dataclass
class Trial:
    """One function's answers to every case, beside the solution's."""

    exercise: Exercise
    function: Function
    answers: list[Answer]
    expected: list[Answer]

    @cached_property
    def failed(self) -> list[int]:
        """The positions of the cases that went wrong."""
        pairs = enumerate(zip(self.answers, self.expected))
        return [at for at, pair in pairs if not agree(*pair, self.exercise.tolerance)]

    @cached_property
    def most_steps(self) -> int:
        """How long a variation on this function may run before it counts as endless."""
        return 3000 + 10 * max(each.call.steps for each in self.answers + self.expected)

    @cached_property
    def further(self) -> list[Answer]:
        """The solution's answers to more inputs, on which to test an explanation."""
        if self.exercise.summary:  # It may rely on the very numbers in the cases.
            return []
        cases = with_long_decimals(self.exercise) + rearranged(self.exercise)
        answers = solved(self.exercise, cases)
        return [each for each in answers if not each.call.error and is_finite(each.values)]

    def of(self, function: Function) -> "Trial":
        """Try a variation on the function."""
        answers = [
            answer(self.exercise, function, each.case, self.most_steps) for each in self.expected
        ]
        return Trial(self.exercise, function, answers, self.expected)

    @cached_property
    def wrong_parts(self) -> list[str]:
        """The names of the values that are wrong on some case."""
        wrong = {
            name: None
            for got, expected in zip(self.answers, self.expected)
            for name, wanted in expected.values.items()
            if difference(got.values.get(name), wanted, self.exercise.tolerance)
        }
        return sorted(wrong, key=lambda name: [*self.expected[0].values, *wrong].index(name))

    @cached_property
    def case_to_show(self) -> int:
        """The failing case to show: the first in which shapes clash, or else simply the first.

        On a square case a missing `.T` runs to the end and spoils every number. On an oblong
        one it stops the very line that has it.
        """

        def rank(at: int) -> int:
            got, expected = self.answers[at], self.expected[at]
            if got.call.error:
                return 0 if isinstance(got.call.error, ValueError | IndexError) else 2
            shapes = (
                (np.shape(as_numbers(got.values.get(name))), np.shape(as_numbers(wanted)))  # type: ignore[arg-type]
                for name, wanted in expected.values.items()
            )
            return 2 if all(given == wanted for given, wanted in shapes) else 1

        return min(self.failed, key=rank)
