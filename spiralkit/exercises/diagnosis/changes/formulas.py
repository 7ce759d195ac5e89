"""Small changes to one piece of a formula: an operator, a bracket, a number or a variable."""

import ast
from collections.abc import Iterator
from itertools import combinations
from typing import Any

import numpy as np

from spiralkit.exercises.diagnosis.changes.expressions import (
    SYMBOLS,
    Option,
    atom,
    expression_changes,
    text,
)
from spiralkit.exercises.diagnosis.program import Change
from spiralkit.exercises.diagnosis.run import Run

MEANT = {
    "+": "- *", "-": "+", "*": "/ @ + **", "/": "* // -", "//": "/ %", "%": "//", "**": "*",
    "@": "*", "^": "**", "&": "|", "|": "&", "and": "or &", "or": "and |",
}  # fmt: skip
REASONS = {
    ("*", "**"): "`*` multiplies; `**` raises to a power.",
    ("*", "@"): "`*` multiplies entry by entry; `@` multiplies and adds up.",
    ("@", "*"): "`@` multiplies and adds up; `*` keeps each entry separate.",
    ("^", "**"): "In Python, `^` is not a power.",
    ("//", "/"): "`//` drops the fraction.",
    ("/", "//"): "`/` always gives a float.",
    ("and", "&"): "`and` makes one decision; `&` makes one for each entry.",
    ("or", "|"): "`or` makes one decision; `|` makes one for each entry.",
}
KINDS = {("+", "-"): "wrong_sign", ("-", "+"): "wrong_sign", ("//", "/"): "integer_truncation"}


def formula_changes(run: Run) -> Iterator[Change]:
    program = run.program
    kinds = operators, comparisons, orders, brackets, numbers, variables, removals
    yield from expression_changes(run, *kinds)
    for node in program.nodes(ast.AugAssign):
        old = SYMBOLS.get(type(node.op), "")
        for new in MEANT.get(old, "").replace("**", "").split():
            words = f"`{old}=` should be `{new}=`."
            line = f"{text(node.target)} {new}= {text(node.value)}"
            yield program.change(KINDS.get((old, new), "wrong_operator"), 1.5, words, node, line)


def operators(node: Any, run: Run) -> Iterator[Option]:
    if isinstance(node, ast.BinOp | ast.BoolOp):
        old = SYMBOLS.get(type(node.op), "")
        operands = [node.left, node.right] if isinstance(node, ast.BinOp) else node.values
        for rank, new in enumerate(MEANT.get(old, "").split()):
            # A power of two variables could be too large ever to finish.
            if (old, new) == ("*", "**") and not isinstance(operands[-1], ast.Constant):
                continue
            if new != "//" or all(
                isinstance(run.first(each), int | np.integer) for each in operands
            ):
                words = (
                    f"the `{old}` before `{text(operands[-1])}` should be `{new}`. "
                    f"{REASONS.get((old, new), '')}"
                )
                name = KINDS.get((old, new), "wrong_operator")
                cost = 1 if (old, new) in REASONS | KINDS else 2.3 + rank / 4
                yield name, cost, words.strip(), f" {new} ".join(map(atom, operands))
    if _is_in_a_reshape(node, run):  # There, any negative size would do what -1 does.
        words = f"`{text(node)}` is not always the right size. In a shape, -1 means whatever fits."
        yield "wrong_size", 2.6, words, "-1"
    elif isinstance(run.program.parents[node], ast.stmt | ast.Call | ast.Tuple):
        yield "wrong_sign", 2.6, f"`{text(node)}` has the wrong sign. Negate it.", f"-{atom(node)}"


def _is_in_a_reshape(node: ast.AST, run: Run) -> bool:
    parent = run.program.parents[node]
    if isinstance(parent, ast.Tuple):
        node, parent = parent, run.program.parents[parent]
    match parent:
        case ast.Call(ast.Attribute(owner, "reshape"), arguments):
            return node in arguments[text(owner) == "np" :]
    return False


def comparisons(node: Any, run: Run) -> Iterator[Option]:
    match node:
        case ast.Compare(left, [ast.In()], [right]):
            words = f"`{text(node)}` asks whether one is inside the other. Use `==`."
            yield "wrong_comparison", 1.5, words, f"{atom(left)} == {atom(right)}"
        case ast.Compare(left, [operator], [right]):
            old = SYMBOLS[type(operator)]
            for new in sorted({"<", "<=", ">", ">=", "==", "!="} - {old}):
                near = set(old) & set(new) - {"="}
                words = f"the comparison `{text(node)}` should use `{new}`, not `{old}`."
                cost = 1 if near else 1.5
                yield "wrong_comparison", cost, words, f"{atom(left)} {new} {atom(right)}"
        case ast.Compare(left, [first, second], [middle, right]):
            inner = f"{atom(left)} {SYMBOLS[type(first)]} {atom(middle)}"
            words = (
                "Python reads two comparisons in a row as two questions. Put brackets round "
                f"`{inner}`."
            )
            yield "wrong_brackets", 1, words, f"({inner}) {SYMBOLS[type(second)]} {atom(right)}"


def orders(node: Any, run: Run) -> Iterator[Option]:
    match node:
        case ast.BinOp(left, ast.Sub() | ast.Div() | ast.MatMult() as operator, right):
            new = f"{atom(right)} {SYMBOLS[type(operator)]} {atom(left)}"
            name = "wrong_sign" if isinstance(operator, ast.Sub) else "wrong_order"
            yield name, 1.2, f"`{text(node)}` is the wrong way round. Swap its two sides.", new
        case ast.IfExp(test, yes, no):
            words = f"`{text(yes)}` and `{text(no)}` have changed places. Swap them."
            yield "wrong_order", 1.6, words, f"{atom(no)} if {atom(test)} else {atom(yes)}"
        case ast.Tuple(items) | ast.Call(args=items) if len(items) <= 8:
            for i, j in combinations(range(len(items)), 2):
                new_items = list(map(text, items))
                new_items[i], new_items[j] = new_items[j], new_items[i]
                if isinstance(node, ast.Call):
                    new = f"{text(node.func)}({', '.join([*new_items, *map(text, node.keywords)])})"
                else:
                    new = ", ".join(new_items)
                words = f"`{text(items[i])}` and `{text(items[j])}` have changed places. Swap them."
                yield "wrong_order", 1.6, words, new


def brackets(node: Any, run: Run) -> Iterator[Option]:
    for new in _regrouped(node):
        new = text(ast.parse(new))
        words = f"`{text(node)}` does its steps in the wrong order. Group them as `{new}`."
        yield "wrong_brackets", 1.8, words, new


def _regrouped(node: Any) -> Iterator[str]:
    match node:
        case ast.BinOp(left, operator, right) if type(operator) in SYMBOLS:
            outer = SYMBOLS[type(operator)]
            match left:
                case ast.BinOp(a, inner, b) if type(inner) in SYMBOLS:
                    yield f"{atom(a)} {SYMBOLS[type(inner)]} ({atom(b)} {outer} {atom(right)})"
                    yield f"({atom(a)} {outer} {atom(right)}) {SYMBOLS[type(inner)]} {atom(b)}"
                case ast.UnaryOp(ast.USub(), a):
                    yield f"-({atom(a)} {outer} {atom(right)})"
                case ast.Call(function, [a, *rest], keywords):
                    others = "".join(f", {text(each)}" for each in rest + keywords)
                    yield f"{text(function)}({atom(a)} {outer} {atom(right)}{others})"
            match right:
                case ast.BinOp(a, inner, b) if type(inner) in SYMBOLS:
                    yield f"({atom(left)} {outer} {atom(a)}) {SYMBOLS[type(inner)]} {atom(b)}"
                case ast.Call(function, [a], []):
                    yield f"{text(function)}({atom(left)} {outer} {atom(a)})"
        case ast.UnaryOp(ast.USub(), ast.BinOp(a, inner, b)) if type(inner) in SYMBOLS:
            yield f"(-{atom(a)}) {SYMBOLS[type(inner)]} {atom(b)}"
        case ast.UnaryOp(ast.USub(), ast.Call(function, [a], [])):
            yield f"{text(function)}(-{atom(a)})"
        case ast.Call(function, [ast.BinOp(a, inner, b)], keywords) if type(inner) in SYMBOLS:
            others = "".join(f", {text(each)}" for each in keywords)
            yield f"{text(function)}({text(a)}{others}) {SYMBOLS[type(inner)]} {atom(b)}"
            yield f"{atom(a)} {SYMBOLS[type(inner)]} {text(function)}({text(b)}{others})"
        case ast.Call(outside, [ast.Call(inside, [a], [])], []):
            yield f"{text(inside)}({text(outside)}({text(a)}))"


def numbers(node: Any, run: Run) -> Iterator[Option]:
    parent = run.program.parents[node]
    if isinstance(parent, ast.keyword) and parent.arg in ("axis", "keepdims"):
        return
    match node:
        case ast.Constant(bool(value)):
            yield "wrong_number", 2, f"`{value}` should be `{not value}`.", str(not value)
        case ast.Constant(int(value) | float(value)) if value % 1 == 0:
            if isinstance(parent, ast.Assign | ast.UnaryOp | ast.Tuple):  # A starting value.
                for start in ("0", "np.inf"):
                    yield "wrong_number", 2.1, f"`{text(node)}` should be `{start}`.", start
            name = "off_by_one" if _is_position(node, run) else "wrong_number"
            for new in (value + 1, value - 1):
                yield name, 2.2, f"`{text(node)}` should be `{new}`.", str(new)
        case ast.Call(ast.Name("range"), [stop]):
            words = f"`{text(node)}` starts at 0, which is one too early. Start it at 1."
            yield "off_by_one", 2.2, words, f"range(1, {text(stop)})"
        case _ if isinstance(run.first(node), int | np.integer) or _is_position(node, run):
            for sign, size in (("+", "low"), ("-", "high")):
                words = f"`{text(node)}` is one too {size}. Make it `{text(node)} {sign} 1`."
                yield "off_by_one", 3.4, words, f"{atom(node)} {sign} 1"


def _is_position(node: Any, run: Run) -> bool:
    parent = run.program.parents[node]
    if isinstance(parent, ast.Call):
        return text(parent.func) in ("range", "np.arange", "enumerate")
    return isinstance(parent, ast.Slice) or getattr(parent, "slice", None) is node


def variables(node: Any, run: Run) -> Iterator[Option]:
    program = run.program
    names = program.variables(node)
    if isinstance(node, ast.Name) and node.id in names:
        for name in names:
            if name != node.id:
                words = f"`{node.id}` is the wrong variable. Use `{name}`."
                yield "wrong_variable", 2.8 if program.reads(name) else 1.4, words, name
    elif isinstance(node, ast.Constant) and type(node.value) in (int, float):
        for name in program.arguments:
            words = f"`{text(node)}` is fixed, but it should be whatever `{name}` is."
            yield "wrong_number", 5 if program.reads(name) else 1, words, name


def removals(node: Any, run: Run) -> Iterator[Option]:
    match node:
        case ast.BinOp(left, operator, right) if type(operator) in SYMBOLS:
            symbol = SYMBOLS[type(operator)]
            for kept, lost, piece in (
                (left, right, f"{symbol} {atom(right)}"),
                (right, left, f"{atom(left)} {symbol}"),
            ):
                value = run.first(lost)
                if symbol == "+" and isinstance(value, float) and 0 < value <= 1e-3:
                    words = f"the small number `{text(lost)}` changes the answer. Leave it out."
                    yield "tiny_number", 1, words, text(kept)
                elif (
                    symbol in "+-"
                    and text(lost) == "1"
                    and isinstance(run.first(kept), int | np.integer)
                ):
                    words = f"`{text(node)}` is off by one. Take out `{piece}`."
                    yield "off_by_one", 2, words, text(kept)
                else:
                    yield "extra_step", 2.1, f"`{piece}` does not belong. Take it out.", text(kept)
            if isinstance(left, ast.BinOp):
                rest = (
                    text(node).removeprefix(atom(left.left)).removeprefix(text(left.left)).strip()
                )
                if rest != text(node):
                    words = f"`{rest}` does not belong. Take it out."
                    yield "extra_step", 2.3, words, text(left.left)
        case ast.UnaryOp(ast.USub(), operand):
            words = f"the minus sign before `{text(operand)}` does not belong. Take it out."
            yield "wrong_sign", 1.1, words, text(operand)
        case ast.UnaryOp(ast.Not() | ast.Invert(), operand):
            words = f"`{text(node)}` asks the opposite of what you want. Use `{text(operand)}`."
            yield "wrong_comparison", 1.5, words, text(operand)
        case ast.Subscript(whole, ast.Slice(ast.expr() as lower, ast.expr(), None)):
            words = f"`{text(node)}` stops too early. Let it run to the end."
            yield "extra_step", 2.1, words, f"{atom(whole)}[{text(lower)}:]"
            words = f"`{text(node)}` takes only a part. Use all of `{text(whole)}`."
            yield "extra_step", 2.1, words, text(whole)
        case ast.ListComp(item, [ast.comprehension(target, items, [test])]):
            words = f"the test `{text(test)}` skips some items. Take it out."
            yield "extra_step", 2.1, words, f"[{text(item)} for {text(target)} in {text(items)}]"
        case ast.Subscript(whole, index):
            words = (
                f"`[{text(index).strip('()')}]` takes only a part of `{text(whole)}`. Use all of "
                "it."
            )
            if "None" not in text(index) and "newaxis" not in text(index):
                yield "extra_step", 2.1, words, text(whole)
        case ast.IfExp(test, yes, no):
            for kept in (yes, no):
                words = f"the test `{text(test)}` does not belong. Always use `{text(kept)}`."
                yield "extra_step", 3, words, text(kept)
        case ast.BoolOp(_, [first, second]):
            for kept, lost in ((first, second), (second, first)):
                words = f"the test `{text(lost)}` does not belong. Take it out."
                yield "extra_step", 2.4, words, text(kept)
