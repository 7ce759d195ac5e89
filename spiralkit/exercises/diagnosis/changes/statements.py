"""Small changes to whole lines: where they are, and where their results go."""

import ast
from collections.abc import Iterator
from itertools import combinations, permutations
from textwrap import indent
from typing import Any

import numpy as np

from spiralkit.exercises.diagnosis.changes.expressions import SYMBOLS, atom, text
from spiralkit.exercises.diagnosis.program import Change, Program
from spiralkit.exercises.diagnosis.run import Run, assigned

LOOPS = ast.For | ast.While


def statement_changes(run: Run) -> Iterator[Change]:
    program = run.program
    for statement in program.nodes(ast.stmt):
        yield from _results(statement, run)
        yield from _assignments(statement, program)
        yield from _one_decision(statement, run)
    for loop in program.nodes(ast.For):
        yield from _unpacking(loop, run)
    for block in program.blocks():
        yield from _indentation(block, program)
        yield from _order(block, program)
        yield from _removals(block, program)
    yield from _updates(program)


def _updates(program: Program) -> Iterator[Change]:
    """A record or a count that is set before a loop, and that one branch forgets to set again."""
    for test in program.nodes(ast.If):
        loop = program.around(test, LOOPS)
        if loop is None:
            continue
        compared = [each.id for each in program.nodes(ast.Name, test.test)]
        counts = [name for each in program.nodes(ast.AugAssign, loop) for name in assigned(each)]
        updates = [*permutations(compared, 2), *((name, "0") for name in counts)]
        for name, value in updates:
            if name in program.variables(test):
                words = (
                    f"`{name}` is not updated when this is true. Add `{name} = {value}` under it."
                )
                last = test.body[-1]
                new = f"{program.source(last)}\n{name} = {value}"
                yield Change("not_updated", 2.2, words, test, [program.span(last, new)])


def _results(node: Any, run: Run) -> Iterator[Change]:
    """A result that is kept although it is None, or dropped although it is needed."""
    program, call = run.program, getattr(node, "value", None)
    if not isinstance(call, ast.expr):
        return
    if (
        isinstance(node, ast.Assign | ast.Return)
        and isinstance(call, ast.Call)
        and run.first(call) is None
    ):
        start = program.source(node).removesuffix(program.source(call))
        words = f"`{text(call.func)}` changes things in place and returns None."
        match call:
            case ast.Call(ast.Attribute(rng, "shuffle"), [items]):
                words += f" Use `{text(rng)}.permutation`, which returns a shuffled copy."
                new = f"{start}{text(rng)}.permutation({text(items)})"
            case ast.Call(
                ast.Attribute(items, "append" | "extend" | "sort" | "reverse" | "fill" | "insert")
            ):
                words += f" Call it on a line of its own, and then use `{text(items)}`."
                new = f"{text(call)}\n{start}{text(items)}".removesuffix(
                    f"\n{text(items)} = {text(items)}"
                )
            case _:
                words = f"`{text(call.func)}` returns None, so there is nothing here to keep."
                new = "\n".join([text(call), *(start + text(each) for each in call.args[:1])])
        change = program.change("call_returns_none", 0, words, node, new)
        change.certain = True
        yield change
    elif isinstance(node, ast.Expr) and run.first(call) is not None:
        names = dict.fromkeys(each.id for each in program.nodes(ast.Name, call))
        for name in names.keys() & program.variables(node):
            words = (
                f"this makes a new value and drops it, so `{name}` stays as it was. Put `{name} =` "
                "in front."
            )
            yield program.change("result_discarded", 0.5, words, node, f"{name} = {text(call)}")
        words = "this value is worked out and dropped. Put `return` in front."
        yield program.change("no_return", 0.5, words, node, f"return {text(call)}")
        if isinstance(call, ast.Compare) and isinstance(call.ops[0], ast.Eq):
            words = "`==` asks a question and changes nothing. To store a value, use `=`."
            new = f"{text(call.left)} = {text(call.comparators[0])}"
            yield program.change("result_discarded", 0.5, words, node, new)


def _one_decision(node: ast.stmt, run: Run) -> Iterator[Change]:
    match node:
        case ast.If(test, [ast.Assign([ast.Name(name)], value)], []):
            if isinstance(run.first(test), np.ndarray):
                words = (
                    "`if` makes one decision, but an array needs one for each entry. Use "
                    "`np.where`."
                )
                new = f"{name} = np.where({text(test)}, {text(value)}, {name})"
                yield run.program.change("wrong_function", 0.7, words, node, new)


def _unpacking(loop: ast.For, run: Run) -> Iterator[Change]:
    name = text(loop.target)
    item = run.first((loop, name))
    if isinstance(item, tuple) and len(item) == 2:
        for new in (f"{name}, _", f"_, {name}"):
            words = f"each item of `{text(loop.iter)}` is a pair. Unpack it, with `for {new} in`."
            yield run.program.change("call_syntax", 0.9, words, loop.target, new)


def _assignments(node: Any, program: Program) -> Iterator[Change]:
    match node:
        case ast.Assign([ast.Tuple(items) as target]) | ast.For(ast.Tuple(items) as target):
            for i, j in combinations(range(min(len(items), 8)), 2):
                names = list(map(text, items))
                words = f"`{names[i]}` and `{names[j]}` get each other's values. Swap them."
                names[i], names[j] = names[j], names[i]
                yield program.change("wrong_order", 1.6, words, target, ", ".join(names))
        case ast.Assign([target], value):
            if isinstance(value, ast.UnaryOp | ast.BinOp) and text(value)[0] in "+-":
                sign, rest = text(value)[0], text(value)[1:]
                words = (
                    f"`={sign}` replaces `{text(target)}`. To change it by that much, write "
                    f"`{sign}=`."
                )
                new = f"{text(target)} {sign}= {rest}"
                yield program.change("call_syntax", 0.7, words, node, new)
            loop = program.around(node, LOOPS)
            earlier = [
                each for each in program.nodes(ast.Assign) if loop and each.lineno < loop.lineno
            ]
            if any(set(assigned(each)) & set(assigned(node)) for each in earlier):
                words = f"`=` replaces `{text(target)}` each time round. Add to it, with `+=`."
                new = f"{text(target)} += {text(value)}"
                yield program.change("not_accumulated", 1, words, node, new)
            if isinstance(target, ast.Name):
                for name in set(program.variables(node)) - {target.id}:
                    words = (
                        f"this is stored in `{target.id}`, but the lines after it use `{name}`. "
                        "Store it there."
                    )
                    new = f"{name} = {text(value)}"
                    yield program.change("wrong_variable", 3.6, words, node, new)
            if (
                isinstance(value, ast.BinOp)
                and isinstance(value.left, ast.List)
                and isinstance(value.op, ast.Mult)
            ):
                words = (
                    "`[row] * n` repeats one list, so a change to one row shows in all. Make each "
                    "row anew."
                )
                new = (
                    f"[{text(value.left.elts[0])} for _ in range({text(value.right)})]"
                    if value.left.elts
                    else "[]"
                )
                yield program.change("missing_copy", 1, words, value, new)
        case ast.AugAssign(target, operator, value) if type(operator) in SYMBOLS:
            old, symbol = text(target), SYMBOLS[type(operator)]
            words = (
                f"`{symbol}=` writes into the array that `{old}` already is. Make a new one: "
                f"`{old} = {old} {symbol} ...`."
            )
            new = f"{old} = {old} {symbol} {atom(value)}"
            yield program.change("missing_copy", 1.2, words, node, new)
            words = f"`{symbol}=` builds on the old `{old}`, which should be replaced. Use `=`."
            yield program.change("wrong_operator", 2, words, node, f"{old} = {text(value)}")


def _indentation(block: list[Any], program: Program) -> Iterator[Change]:
    """Move a line out of a loop or an `if`, or into one."""
    for place, node in enumerate(block):
        if not isinstance(node, LOOPS | ast.If) or node.orelse:
            continue
        is_loop, lines = isinstance(node, LOOPS), list(map(program.source, node.body))
        it, header = "the loop" if is_loop else "the `if`", program.source(node).splitlines()[0]
        for at, inner in enumerate(node.body):
            rest = _under(header, lines[:at] + lines[at + 1 :])
            below = [program.span(node, f"{rest}\n{lines[at]}")]
            if is_loop and isinstance(inner, ast.Return):
                words = "`return` is inside the loop, so the loop stops on its first pass."
                yield Change("return_in_loop", 0.3, f"{words} Unindent it.", inner, below)
                continue
            words = f"this line is inside {it}. It belongs after it, so unindent it."
            yield Change("misplaced_line", 1.5, words, inner, below)
            words = f"this line is inside {it}, and should run just once. Move it before {it}."
            above = [program.span(node, f"{lines[at]}\n{rest}")]
            yield Change("misplaced_line", 1.5, words, inner, above)
        for after in block[place + 1 : place + 2]:
            if not (is_loop and isinstance(after, ast.Return)):
                words = f"this line comes after {it}. It belongs inside, so indent it."
                new = _under(header, [*lines, program.source(after)])
                yield Change("misplaced_line", 1.7, words, after, [program.span(node, new, after)])
        for earlier in block[:place] if is_loop else ():
            words = "this line runs only once, but each pass needs it afresh."
            new = _under(header, [program.source(earlier), *lines])
            spans = [program.span(earlier, ""), program.span(node, new)]
            yield Change("misplaced_line", 1.9, f"{words} Move it inside the loop.", earlier, spans)


def _under(header: str, lines: list[str]) -> str:
    return f"{header}\n" + indent("\n".join(lines) or "pass", "    ")


def _order(block: list[Any], program: Program) -> Iterator[Change]:
    """Move a line down past a later one that reads what it sets, or sets what it reads."""
    for first, second in combinations(block, 2):
        share_a_variable = any(
            program.reads(name, reader)
            for writer, reader in ((first, second), (second, first))
            for name in assigned(writer)
        )
        if share_a_variable and assigned(first):
            words = f"this line runs too early. Move it below `{program.line(second)}`."
            moved = f"{program.source(second)}\n{program.source(first)}"
            spans = [program.span(first, ""), program.span(second, moved)]
            yield Change("misplaced_line", 2.3, words, first, spans)


def _removals(block: list[Any], program: Program) -> Iterator[Change]:
    for node in block:
        if isinstance(node, ast.If):
            for kept in (node.body, node.orelse):
                words = (
                    "this test does not belong: the same formula serves either way. Take it out."
                )
                new = "\n".join(map(program.source, kept))
                yield program.change("extra_step", 3.2, words, node, new)
        elif isinstance(node, LOOPS):
            words = "these lines should run just once. Take the loop away."
            new = "\n".join(map(program.source, node.body))
            yield program.change("extra_step", 2, words, node, new)
        elif isinstance(node, ast.Assign) and (
            names := [
                each
                for each in assigned(node)
                if each in program.arguments and not program.reads(each, node)
            ]
        ):
            words = f"this overwrites the `{names[0]}` that the function is given. Take it out."
            yield program.change("shadowed_name", 1, words, node, "")
        elif isinstance(node, ast.Break | ast.Continue):
            words = "this cuts the loop short. Take it out, so that every pass is made in full."
            yield program.change("extra_step", 2, words, node, "")
        elif isinstance(node, ast.Assign | ast.AugAssign | ast.Expr | ast.Assert):
            words = "this line is a step too many. Take it out."
            yield program.change("extra_step", 2.2, words, node, "")
