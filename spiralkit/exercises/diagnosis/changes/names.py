"""Changes to names: one from an earlier cell, one that is misspelt, one that hides another."""

import ast
import builtins
from collections.abc import Iterator
from difflib import SequenceMatcher

from spiralkit.exercises.diagnosis import namespace
from spiralkit.exercises.diagnosis.program import Change, Program
from spiralkit.exercises.diagnosis.run import Run, assigned


def outside_names(program: Program) -> dict[str, list[ast.Name]]:
    """Where the program reads a name that is no argument, variable, function or module."""
    defined = {node.name for node in program.nodes(ast.FunctionDef | ast.ClassDef)}
    for node in program.nodes(ast.Import | ast.ImportFrom):
        defined |= {each.asname or each.name for each in node.names}
    found: dict[str, list[ast.Name]] = {}
    for node in program.nodes(ast.Name):
        if node.id in program.names:
            outside = isinstance(program.names[node.id], namespace.DATA | namespace.RANDOM)
        else:
            outside = not hasattr(builtins, node.id)
        if outside and node.id not in defined and node.id not in program.variables(node):
            found.setdefault(node.id, []).append(node)
    return found


def name_changes(run: Run) -> Iterator[Change]:
    yield from _outside_name_changes(run.program)
    yield from _shadowed_builtins(run.program)
    yield from _reused_names(run.program)


def _renamed(program: Program, nodes: list[ast.Name], new: str) -> list[tuple[int, int, str]]:
    return [program.span(node, new) for node in nodes]


def _outside_name_changes(program: Program) -> Iterator[Change]:
    for old, nodes in outside_names(program).items():
        exists = old in program.names
        name = "global_variable" if exists else "undefined_name"
        start = (
            f"`{old}` is left over from an earlier cell." if exists else f"`{old}` is not defined."
        )
        for new in [
            *program.variables(nodes[0]),
            *(f"len({each})" for each in program.arguments),
            f"np.{old}",
        ]:
            likeness = SequenceMatcher(None, old.lower(), new.lower()).ratio()
            own = "your function's own " * (exists and new.isidentifier())
            words = f"{start} Use {own}`{new}`."
            yield Change(name, 0.5 - likeness / 2, words, nodes[0], _renamed(program, nodes, new))
        if isinstance(program.names.get(old), list):
            words = (
                f"`{old}` is made outside the function, so it keeps what earlier calls put in it. "
                f"Start with `{old} = []` inside."
            )
            yield _started(program, name, words, nodes[0], f"{old} = []")
    started = {name for each in program.nodes(ast.Assign | ast.For) for name in assigned(each)}
    for node in program.nodes(ast.AugAssign):
        for total in assigned(node):
            if total not in started.union(program.arguments):
                words = (
                    f"`{total}` has no starting value in this call. Set `{total} = 0` first, "
                    "inside the function."
                )
                kind = "global_variable" if total in program.names else "undefined_name"
                yield _started(program, kind, words, node, f"{total} = 0")


def _started(program: Program, name: str, words: str, at: ast.AST, line: str) -> Change:
    first = next(each for each in program.main.body if not isinstance(each, ast.Global))
    return Change(name, 0.6, words, at, [program.span(first, f"{line}\n{program.source(first)}")])


def _shadowed_builtins(program: Program) -> Iterator[Change]:
    called = {call.func for call in program.nodes(ast.Call)}
    for node in program.nodes(ast.Name):
        if node not in called or not hasattr(builtins, node.id):
            continue
        hides = f"hides Python's own `{node.id}` function"
        if node.id in program.variables(node):
            function = program.around(node, ast.FunctionDef)
            uses = [
                each
                for each in program.nodes(ast.Name, function)
                if each.id == node.id and each not in called
            ]
            words = (
                f"your variable `{node.id}` {hides}, which you also call. Give the variable "
                "another name."
            )
            if uses:
                spans = _renamed(program, uses, f"my_{node.id}")
                yield Change("shadowed_name", 0, words, uses[0], spans, certain=True)
        elif isinstance(program.names.get(node.id), namespace.DATA):
            words = (
                f"a variable `{node.id}` from an earlier cell {hides}. Rename it there, and run "
                f"`del {node.id}`."
            )
            first = program.main.body[0]
            line = f"from builtins import {node.id}\n{program.source(first)}"
            if line.splitlines()[0] not in program.text:
                yield Change(
                    "shadowed_name", 0, words, node, [program.span(first, line)], certain=True
                )


def _reused_names(program: Program) -> Iterator[Change]:
    """A loop's variable that overwrites one which is still needed after the loop."""
    for loop in program.nodes(ast.For):
        for old in assigned(loop):
            uses = [each for each in program.nodes(ast.Name, loop) if each.id == old]
            uses = [each for each in uses if each not in ast.walk(loop.iter)]
            words = (
                f"the loop's `{old}` overwrites the `{old}` that you need later. Give it another "
                "name."
            )
            yield Change("shadowed_name", 2, words, loop, _renamed(program, uses, f"each_{old}"))
