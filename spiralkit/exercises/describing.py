"""Saying what went wrong on the most telling case, without yet guessing why."""

from collections.abc import Iterable

from spiralkit.exercises.answers import GRADIENT, WHOLE, Answer, Trial, first_difference
from spiralkit.exercises.comparing import shown, shown_apart
from spiralkit.exercises.feedback import Result


def listed(names: Iterable[str]) -> str:
    *most, last = names
    return f"{', '.join(most)} and {last}" if most else last


def evidence(got: Answer) -> list[tuple[str, str]]:
    facts = [(name, shown(value)) for name, value in got.case.items()]
    return [*facts, ("printed", got.call.printed.rstrip())] if got.call.printed else facts


def describe(trial: Trial) -> Result:
    exercise, name = trial.exercise, f"`{trial.exercise.name}`"
    got, expected = trial.answers[trial.case_to_show], trial.expected[trial.case_to_show]
    facts = evidence(got)
    if got.call.error:
        return Result("raised", f"On this case, {name} {got.call.trouble}", [], facts)
    if got.call.value is None and expected.call.value is not None:
        return Result("wrong", f"On this case, {name} returns None.", [], facts)

    part, words = first_difference(got, expected, exercise.tolerance) or (WHOLE, "")
    yours = got.values.get(part, got.call.value)
    if part in expected.values:
        facts += shown_apart(yours, expected.values[part], exercise.tolerance)
    else:
        facts.append(("yours", shown(yours)))
    if part == WHOLE and exercise.parts:
        words = f"should be {len(exercise.parts)} values: `{', '.join(exercise.parts)}`"
    if part.startswith(GRADIENT):
        advice = (
            f"The numbers are right, but {part} is not. Nothing flows back through `.data` or a "
            "plain array, so keep to tensors from the arguments to the result."
        )
        return Result("wrong", advice, [], facts)
    if exercise.summary and part != WHOLE:
        return Result("wrong", f"On this case, look at {part}.", [], facts)
    return Result("wrong", f"{_right_parts(trial)}On this case, {part} {words}.", [], facts)


def _right_parts(trial: Trial) -> str:
    right = [f"`{name}`" for name in trial.exercise.parts if f"`{name}`" not in trial.wrong_parts]
    if not right:
        return ""
    verb = "is" if len(right) == 1 else "are"
    return f"{listed(right)} {verb} right on every case, but not {listed(trial.wrong_parts)}. "
