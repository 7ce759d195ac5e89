"""What a function plainly leaves out: its result, some of its values, or an argument."""

import ast
from typing import Any

import numpy as np

from spiralkit.exercises.answers import WHOLE, Trial
from spiralkit.exercises.comparing import as_numbers, difference, kind
from spiralkit.exercises.describing import listed
from spiralkit.exercises.diagnosis.changes.names import outside_names
from spiralkit.exercises.diagnosis.general import Finding
from spiralkit.exercises.diagnosis.program import Program


def no_result(trial: Trial, program: Program | None) -> Finding | None:
    got, name = trial.answers[trial.case_to_show], f"`{trial.exercise.name}`"
    if got.call.error or got.call.value is not None:
        return None
    if program and _always_returns(program.main.body):
        return None  # It does return something, and that something is None.
    if any(each.call.value is not None for each in trial.answers):
        words = f"{name} can end without reaching a `return`. Make every path return an answer."
        return Finding("no_return", words)
    if got.call.printed:
        words = f"{name} prints its answer and returns nothing. Use `return` in place of `print`."
        return Finding("prints_answer", words)
    return Finding("no_return", f"{name} returns nothing. End it with `return` and your answer.")


def _always_returns(block: list[ast.stmt]) -> bool:
    match block:
        case [*_, ast.Return(value)]:
            return value is not None and not ast.unparse(value).startswith("print(")
        case [*_, ast.If(_, body, orelse)]:
            return _always_returns(body) and _always_returns(orelse)
    return False


def mutable_default(program: Program | None) -> Finding | None:
    """A default that was written empty, and that the calls so far have filled."""
    if program is None:
        return None
    written, now = program.main.args, program.original.__defaults__ or ()
    for argument, default, value in zip(written.args[::-1], written.defaults[::-1], now[::-1]):
        if (empty := ast.unparse(default)) in ("[]", "{}", "set()") and value:
            words = (
                f"Python makes the default in `{argument.arg}={empty}` only once, so it still "
                f"holds what earlier calls put there. Write `{argument.arg}=None`, and begin with "
                f"`if {argument.arg} is None: {argument.arg} = {empty}`."
            )
            return Finding("mutable_default", words)
    return None


def missing_parts(trial: Trial) -> Finding | None:
    """Everything that is returned is right, but the docstring asks for more."""
    exercise = trial.exercise
    there: set[str] = set()
    for got, expected in zip(trial.answers, trial.expected):
        given = got.call.value if isinstance(got.call.value, tuple) else [got.call.value]
        right = {
            name
            for name, part in expected.values.items()
            if any(not difference(each, part, exercise.tolerance) for each in given)
        }
        there = there & right if there else right
        if (
            not exercise.parts
            or exercise.summary
            or not len(given) <= len(there)
            or len(given) >= len(exercise.parts)
        ):
            return None
    names = listed(name for name in trial.expected[0].values if name in there)
    return Finding("wrong_layout", f"You return only {names}. {_all_parts(trial)}")


def _all_parts(trial: Trial) -> str:
    parts = trial.exercise.parts
    return f"Return these {len(parts)} values, in this order: `{', '.join(parts)}`."


def wrong_layout(trial: Trial) -> list[Finding]:
    """A result of the wrong type, or with its values packed differently."""
    got, expected = trial.answers[trial.case_to_show], trial.expected[trial.case_to_show]
    given, wanted = got.call.value, expected.call.value
    if got.call.error or given is None:
        return []
    if WHOLE in got.values and WHOLE not in expected.values and _layout(given) != _layout(wanted):
        advice = _all_parts(trial) if trial.exercise.parts else f"Return {_layout(wanted)}."
        return [Finding("wrong_layout", f"You return {_layout(given)}. {advice}")]
    if (
        as_numbers(wanted) is not None
        and not trial.exercise.parts
        and not isinstance(given, list)
        and as_numbers(given) is None
    ):
        return [Finding("wrong_layout", f"You return {_layout(given)}. Return {kind(wanted)}.")]
    return []


def broken_properties(trial: Trial) -> list[Finding]:
    """Where right answers vary, the yes-or-no properties that they share and this one lacks."""
    broken = {
        name.removeprefix("whether "): "true" if wanted else "false"
        for got, expected in zip(trial.answers, trial.expected)
        for name, wanted in expected.values.items()
        if name.startswith("whether ") and got.values.get(name, wanted) != wanted
    }
    words = (
        f"It must be {truth} that {claim}, and with your code it is not."
        for claim, truth in broken.items()
    )
    return [Finding("broken_property", each) for each in words]


def _layout(value: Any) -> str:
    if not isinstance(value, list | tuple):
        return "one array" if isinstance(value, np.ndarray) else kind(value)
    pairs = all(isinstance(each, list | tuple) and len(each) == 2 for each in value)
    return f"{len(value)} {'pair' if pairs else 'item'}{'s' * (len(value) != 1)}"


def unused_arguments(trial: Trial, program: Program) -> list[Finding]:
    """Those that the solution needs and the learner's code never reads."""
    solution = Program.of(trial.exercise.function)
    if solution is None:
        return []
    pairs = zip(program.arguments, solution.arguments)
    unused = [f"`{own}`" for own, name in pairs if solution.reads(name) and not program.reads(own)]
    if not unused:
        return []
    words = f"You never use {listed(unused)}, which the answer depends on."
    arrays = (
        name for name in outside_names(program) if isinstance(program.names.get(name), np.ndarray)
    )
    if leftovers := [f"`{name}`" for name in arrays]:
        advice = f"You do use {listed(leftovers)}, from an earlier cell. Use only the arguments."
        return [Finding("global_variable", f"{words} {advice}")]
    return [Finding("unused_argument", words)]
