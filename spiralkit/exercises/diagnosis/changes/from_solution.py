"""Changes that take a piece of the solution, and put it into the learner's code."""

import ast
from collections import Counter
from collections.abc import Iterator
from typing import Any

from spiralkit.exercises.diagnosis.changes.expressions import SYMBOLS, atom, is_value, text, tokens
from spiralkit.exercises.diagnosis.changes.translator import HOLE, Translator
from spiralkit.exercises.diagnosis.program import Change
from spiralkit.exercises.diagnosis.run import Run, assigned

MOST_NEW_TOKENS = 16  # More than this is a new answer, and no fix to the learner's.
SHORT = 9  # A longer formula is left for the learner to find, or to unfold.
MOST_FORMULAS = 250
STEPS = {"+": "add", "-": "subtract", "*": "multiply it by", "/": "divide it by"}
STEPS["**"] = "raise it to the power"

Step = tuple[Any, str, str]


def solution_changes(run: Run, solution: Run) -> Iterator[Change]:
    program, expressions = run.program, solution.program.nodes(ast.expr, solution.program.main)
    pieces = [each for each in expressions if is_value(each, solution)]
    formulas: list[Change] = []
    for statement in program.nodes(ast.stmt):
        if not run.times[statement]:
            continue
        translate = Translator(run, solution, statement)
        own = [
            each for each in program.nodes(ast.expr, statement) if program.around(each) is statement
        ]
        own = [each for each in own if is_value(each, run) and not isinstance(each, ast.Tuple)]
        written = {translate(each): each for each in pieces}
        steps = list(_steps(pieces, translate))
        yield from _missing_steps(own, steps, run, solution)
        yield from _missing_lines(statement, steps, run, solution)
        yield from _missing_tests(statement, translate, run)
        for node in own:
            yield from _other_numbers_and_functions(node, pieces, run)
            formulas += _other_formulas(node, written, run, solution)
    yield from sorted(formulas, key=lambda change: change.cost)[:MOST_FORMULAS]


def _steps(pieces: list[Any], translate: Translator) -> Iterator[Step]:
    """Each thing that the solution does to a value: that value, the formula, and it in words."""
    for node in pieces:
        match node:
            case ast.BinOp(left, operator, right) if type(operator) in SYMBOLS:
                symbol = SYMBOLS[type(operator)]
                for inner, other in ((left, right), (right, left)):
                    step = translate(node, inner)
                    if symbol in STEPS and (inner is left or symbol in "+*"):
                        yield inner, step, f"{STEPS[symbol]} `{translate(other)}`"
                    else:
                        yield inner, step, f"put it into `{step.replace(HOLE, '...')}`"
            case ast.Call(ast.Attribute(inner)) if inner in pieces:
                step = translate(node, inner)
                yield inner, step, f"apply `{step.removeprefix(HOLE)}`"
            case ast.Call(function, [inner, *rest], keywords):
                step = translate(node, inner)
                yield (
                    inner,
                    step,
                    f"apply `{step.replace(HOLE, '...') if rest or keywords else text(function)}`",
                )


def _missing_steps(own: list[Any], steps: list[Step], run: Run, solution: Run) -> Iterator[Change]:
    for inner, step, what in steps:
        size = tokens(step).total()
        if size > MOST_NEW_TOKENS or isinstance(inner, ast.Constant):
            continue
        # A step that the learner's code takes somewhere is seldom the missing one.
        results = solution.fingerprints(solution.program.parents[inner])
        taken = results and results <= run.all_fingerprints
        for node in own:
            # Wrapping a call in the same call can hide its fault, and is never the step meant.
            if isinstance(node, ast.Call) and step.startswith(f"{text(node.func)}("):
                continue
            same_value = run.fingerprints(node) & solution.fingerprints(inner)
            if same_value or isinstance(run.program.parents[node], ast.stmt | ast.Tuple):
                cost = (2.7 if same_value else 4.5) + size / 50 + 3 * bool(taken)
                words = f"a step is missing after `{text(node)}`: {what}."
                new = step.replace(HOLE, atom(node))
                yield run.program.change("missing_step", cost, words, node, new)


def _missing_lines(
    statement: ast.stmt, steps: list[Step], run: Run, solution: Run
) -> Iterator[Change]:
    """A line that alters a variable in place has no expression to put the step round."""
    in_place = isinstance(statement, ast.AugAssign) or (
        isinstance(statement, ast.Assign) and isinstance(statement.targets[0], ast.Subscript)
    )
    for name in assigned(statement) if in_place else ():
        for inner, step, what in steps:
            if run.fingerprints((statement, name)) & solution.fingerprints(inner):
                new = f"{run.program.source(statement)}\n{name} = {step.replace(HOLE, name)}"
                words = f"`{name}` needs another step after this line: {what}."
                yield run.program.change("missing_step", 2.8, words, statement, new)


def _other_numbers_and_functions(node: Any, pieces: list[Any], run: Run) -> Iterator[Change]:
    for piece in pieces:
        match node, piece:
            case ast.Constant(int() | float()), ast.Constant(int() | float()):
                words = f"`{text(node)}` should be `{text(piece)}`."
                yield run.program.change("wrong_number", 2.9, words, node, text(piece))
            case ast.Call(old, [argument, *_]), ast.Call(new, [_], []) if text(old) != text(new):
                words = f"`{text(old)}` is the wrong function here. Use `{text(new)}`."
                if isinstance(new, ast.Name) or text(new).startswith("np."):
                    call = f"{text(new)}({text(argument)})"
                    yield run.program.change("wrong_function", 4, words, node, call)


def _other_formulas(
    node: Any, written: dict[str, Any], run: Run, solution: Run
) -> Iterator[Change]:
    program, given, old = run.program, run.fingerprints(node), tokens(text(node))
    if (
        isinstance(node, ast.Name)
        and isinstance(program.parents[node], ast.Return)
        and node.id in run.variables_set
    ):
        return  # The fault is in how the variable was made.
    # A variable that nothing else reads would be left idle, and the fault may be in its line.
    inside = Counter(each.id for each in program.nodes(ast.Name, node))
    needed = {
        name
        for name in inside.keys() & run.variables_set
        if len(program.reads(name, program.tree)) == inside[name]
    }
    looks_right = given and given <= solution.all_fingerprints and old.total() > 1
    for formula, piece in written.items():
        new, wanted = tokens(formula), solution.fingerprints(piece)
        if not needed <= new.keys() or given & wanted or formula == text(node):
            continue
        added, lost = (new - old).total(), (old - new).total()
        whole = isinstance(program.parents[node], ast.stmt) and not isinstance(node, ast.Constant)
        related = old & new or whole or added < 6
        if related and added <= MOST_NEW_TOKENS:
            shapes = {shape for shape, _ in given} & {shape for shape, _ in wanted}
            cost = (
                5 + (added + lost) / 4 + new.total() / 50 + 2 * (not shapes) + 3 * bool(looks_right)
            )
            then = (
                f"It should be `{formula}`."
                if new.total() <= SHORT
                else "Work this part out again."
            )
            words = f"`{text(node)}` is not the right formula. {then}"
            yield program.change("wrong_formula", cost, words, node, formula)


def _missing_tests(statement: ast.stmt, translate: Translator, run: Run) -> Iterator[Change]:
    for node in translate.solution.program.nodes(ast.If):
        match node:
            case ast.If(test, [ast.Return(ast.expr() as value)], []):
                when, result = translate(test), translate(value)
                words = f"one case must be dealt with first: when `{when}`, return `{result}`."
                new = f"if {when}:\n    return {result}\n{run.program.source(statement)}"
                yield run.program.change("missing_step", 4, words, statement, new)
