"""The learner's own lines with their values, for when no mistake has been recognised."""

import ast
from textwrap import shorten
from typing import Any

from spiralkit.exercises.answers import GRADIENT, Trial
from spiralkit.exercises.comparing import as_numbers, is_finite, shown
from spiralkit.exercises.diagnosis.program import Program
from spiralkit.exercises.diagnosis.run import MOST_KEPT, Run, assigned

MOST_LINES = 40


def walk_through(trial: Trial, program: Program) -> tuple[str, list[tuple[str, str]]]:
    """Return a sentence about the first line to go wrong, if that can be told, and the lines."""
    got = trial.answers[trial.case_to_show]
    run = Run(trial.exercise, program, got.case)
    statements = [each for each in program.nodes(ast.stmt, program.main) if run.times[each]]
    solution = Program.of(trial.exercise.function)
    # A line that cuts off a gradient has the right values, so they cannot show which it is.
    numbers_are_right = all(part.startswith(GRADIENT) for part in trial.wrong_parts)
    first_wrong, words = _first_not_finite(statements, run)
    if got.call.error:
        first_wrong, words = run.latest, ""
    elif not first_wrong and solution and not numbers_are_right:
        first_wrong, words = _first_off_path(
            statements, run, Run(trial.exercise, solution, got.case)
        )
    rows = [
        (
            ("→ " if each is first_wrong else "  ")
            + " " * (each.col_offset - 4)
            + program.line(each),
            _operands(each, run) if got.call.error and each is run.latest else _outcome(each, run),
        )
        for each in statements[:MOST_LINES]
    ]
    return words, rows


def _results(statement: Any, run: Run) -> dict[str, list[Any]]:
    if names := assigned(statement):
        return {f"{name} = ": run.values[statement, name] for name in names}
    node = getattr(statement, "test", None) or getattr(statement, "value", None)
    return {"": run.values[node]} if node and not isinstance(statement, ast.Expr) else {}


def _outcome(statement: ast.stmt, run: Run) -> str:
    lines = []
    for label, values in _results(statement, run).items():
        if len(values) > 1:
            which = "last pass" if len(values) < MOST_KEPT else f"pass {MOST_KEPT}"
            lines += [
                f"{label}{_brief(values[0])} on the first pass",
                f"{label}{_brief(values[-1])} on {'the ' * (len(values) < MOST_KEPT)}{which}",
            ]
        elif values:
            lines.append(label + _brief(values[0]))
    return "\n".join(lines)


def _operands(statement: Any, run: Run) -> str:
    """What the line that raised had to work with."""
    program = run.program
    read = {
        node.id: run.values[node][-1]
        for node in program.nodes(ast.Name, statement)
        if run.values.get(node)
        and node.id in program.variables(node)
        and program.around(node) is statement
    }
    return "\n".join(
        ["stopped here", *(f"{name} = {_brief(value)}" for name, value in read.items())]
    )


def _brief(value: Any) -> str:
    array = None if isinstance(value, tuple) else as_numbers(value)
    shape = f", shape {array.shape}" if array is not None and array.ndim else ""
    return shorten(shown(value, 4), 70, placeholder=" …") + shape


def _first_not_finite(statements: list[ast.stmt], run: Run) -> tuple[ast.stmt | None, str]:
    program = run.program
    for statement in statements:
        for node in reversed(program.nodes(ast.Call | ast.BinOp, statement)):
            parts = [run.values.get(each, []) for each in ast.walk(node) if each is not node]
            if (
                not is_finite(run.values[node])
                and is_finite(parts)
                and "inf" not in program.source(node)
            ):
                words = f"`{program.source(node)}` is the first thing to give NaN or infinity."
                return program.around(node), words
    return None, ""


def _first_off_path(
    statements: list[ast.stmt], run: Run, solution: Run
) -> tuple[ast.stmt | None, str]:
    """A value that the solution never has may just be another route, if a right one comes of it."""
    program, cleared = run.program, set()
    feeds_right: set[str] = set()
    for statement in reversed(statements):
        if run.is_on_path(statement, solution) or feeds_right & set(assigned(statement)):
            cleared.add(statement)
            feeds_right |= {each.id for each in program.nodes(ast.Name, statement)}
    straight = all(statement in program.main.body for statement in statements)
    results = (each for each in statements if assigned(each) or isinstance(each, ast.Return))
    first = next((each for each in results if each not in cleared), None)
    if not straight or not first or first is statements[0]:
        return None, ""
    words = f"Your values are on the right path until `{program.line(first)}`."
    return first, f"{words} Start looking there."
