"""Gathering every change to a program, and putting the likeliest first."""

import ast
from collections import defaultdict
from collections.abc import Iterator

from spiralkit.exercises.diagnosis.changes.calls import call_changes
from spiralkit.exercises.diagnosis.changes.expressions import tokens
from spiralkit.exercises.diagnosis.changes.formulas import formula_changes
from spiralkit.exercises.diagnosis.changes.from_solution import solution_changes
from spiralkit.exercises.diagnosis.changes.names import name_changes
from spiralkit.exercises.diagnosis.changes.statements import statement_changes
from spiralkit.exercises.diagnosis.program import Change, Program
from spiralkit.exercises.diagnosis.run import Run, assigned

ANYWHERE = 0.8  # Changes this cheap undo faults that need not show in their own line's value.
MOST_PLACES = 8


def ranked_changes(run: Run, solution: Run | None) -> list[Change]:
    program = run.program
    sorts = name_changes, statement_changes, formula_changes, call_changes
    changes = [change for sort in sorts for change in sort(run)]
    borrowed = list(solution_changes(run, solution)) if solution else []
    repeated = list(_everywhere([each for each in changes + borrowed if each.cost <= 4], program))
    if solution:  # A line that gives a value of the solution's is unlikely to be the faulty one.
        right = {each for each in program.nodes(ast.stmt) if run.is_on_path(each, solution)}
        # A count can equal one of the solution's by chance.
        right -= {
            each for each in right if isinstance(run.first(getattr(each, "value", None)), int)
        }
        suspects = [
            each
            for each in program.nodes(ast.stmt)
            if assigned(each) and not run.is_on_path(each, solution)
        ]
        for change in changes + borrowed:
            statement = program.around(change.at)
            if change.cost > ANYWHERE and statement in right:
                change.cost += 2.5 * (change.name not in ("missing_step", "wrong_formula"))
            elif change.cost > ANYWHERE and suspects and statement.lineno > suspects[0].lineno:
                change.cost += 0.4  # Better to undo a fault where it is than to cancel it later.
    ran = [
        each
        for each in changes + borrowed
        if run.times[program.around(each.at)] or each.cost < ANYWHERE
    ]
    return sorted(ran + repeated, key=lambda change: change.cost)


def _everywhere(changes: list[Change], program: Program) -> Iterator[Change]:
    """A learner who makes a mistake once tends to make it in each place."""
    alike: dict[tuple, list[Change]] = defaultdict(list)
    for change in changes:
        if change.name == "transposed" and change.spans[0][2].endswith(".T)"):
            continue  # Any table can be given a `.T`, so those places have nothing in common.
        if isinstance(change.at, ast.expr | ast.Assign | ast.AugAssign) and len(change.spans) == 1:
            start, end, text = change.spans[0]
            old, new = tokens(program.text[start:end]), tokens(text)
            edit = (
                change.name,
                int(change.cost),
                frozenset((old - new).items()),
                frozenset((new - old).items()),
            )
            alike[edit].append(change)
            alike[edit, type(program.parents[change.at])].append(change)
            alike[edit, type(program.parents[change.at]), program.text[start:end]].append(change)
    for group in alike.values():
        spans = sorted({change.spans[0] for change in group})
        if 1 < len(spans) <= MOST_PLACES and all(a[1] <= b[0] for a, b in zip(spans, spans[1:])):
            first = group[0]
            others = "one other place" if len(spans) == 2 else f"{len(spans) - 1} other places"
            words = f"{first.words} The same mistake is in {others}."
            yield Change(first.name, first.cost + 1, words, first.at, spans)
