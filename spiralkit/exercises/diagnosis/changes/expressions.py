"""What the kinds of change share: reading expressions, and writing them out."""

import ast
import re
from collections import Counter
from collections.abc import Callable, Iterator
from typing import Any

import numpy as np

from spiralkit.exercises.diagnosis.program import Change
from spiralkit.exercises.diagnosis.run import Run

SYMBOLS: dict[type, str] = {
    ast.Add: "+", ast.Sub: "-", ast.Mult: "*", ast.Div: "/", ast.FloorDiv: "//", ast.Mod: "%",
    ast.Pow: "**", ast.MatMult: "@", ast.BitXor: "^", ast.BitAnd: "&", ast.BitOr: "|",
    ast.Lt: "<", ast.LtE: "<=", ast.Gt: ">", ast.GtE: ">=", ast.Eq: "==", ast.NotEq: "!=",
    ast.Is: "is", ast.IsNot: "is not", ast.In: "in", ast.NotIn: "not in",
    ast.And: "and", ast.Or: "or",
}  # fmt: skip
TOKEN = re.compile(r"\d[\d.]*(?:e-?\d+)?|\w+|\*\*|[^\w\s(),.]")
Option = tuple[str, float, str, str]  # a change's name, cost and words, and the new expression


def text(node: ast.AST) -> str:
    return ast.unparse(node).replace("e-0", "e-")


def tokens(expression: str) -> Counter[str]:
    """Count the names, numbers and operators in an expression."""
    return Counter(TOKEN.findall(expression.replace("np.", "")))


def atom(node: ast.AST) -> str:
    """The expression, in brackets unless it needs none."""
    simple = (
        ast.Name | ast.Constant | ast.Call | ast.Attribute | ast.Subscript | ast.Tuple | ast.List
    )
    return text(node) if isinstance(node, simple) else f"({text(node)})"


def is_value(node: Any, run: Run) -> bool:
    """Is this expression read for its value, and not as a function, a module or a keyword?"""
    parent = run.program.parents[node]
    if not isinstance(getattr(node, "ctx", ast.Load()), ast.Load) or run.program.around(
        node, ast.JoinedStr
    ):
        return False
    called = isinstance(parent, ast.Call) and parent.func is node
    module = isinstance(run.first(node), type(np))
    stored_in = (
        isinstance(getattr(parent, "ctx", None), ast.Store)
        and getattr(parent, "value", None) is node
    )
    return not (called or module or stored_in or isinstance(node, ast.Starred | ast.Slice))


def expression_changes(
    run: Run, *kinds: Callable[[Any, Run], Iterator[Option]]
) -> Iterator[Change]:
    """Each change that any of these kinds offers, for each value in the program."""
    for node in run.program.nodes(ast.expr):
        for options in kinds if is_value(node, run) else ():
            for name, cost, words, new in options(node, run):
                yield run.program.change(name, cost, words, node, new)
