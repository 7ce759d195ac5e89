"""A function and its helpers as one text, which can be changed and run."""

import ast
import warnings
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import accumulate
from textwrap import dedent, indent
from types import ModuleType
from typing import Any

import numpy as np

from spiralkit.exercises.diagnosis import namespace
from spiralkit.exercises.source import REBUILT, definition, text_of
from spiralkit.exercises.worksheet import Function

Span = tuple[int, int, str]  # where some text starts and ends, and what replaces it
MOST_NODES = 1500  # about a hundred lines


@dataclass
class Change:
    """One small change to a program, and what to say if it turns out to be the fix.

    Changes of low `cost` undo likelier mistakes, and are tried first.
    """

    name: str  # one of the general mistakes
    cost: float
    words: str
    at: Any  # the node that it is about
    spans: list[Span]
    certain: bool = False  # It is a fault whether or not changing it is enough.


@dataclass
class Program:
    """The text is as `ast.unparse` writes it, with one statement a line and the function last."""

    text: str
    original: Function
    names: dict[str, Any]  # what it takes from the notebook
    as_written: dict[str, str] = field(default_factory=dict)  # each line, as the learner spelt it

    @staticmethod
    def of(function: Function) -> "Program | None":
        """None if the function has no source, is very long, or cannot safely be run again."""
        if not definition(function) or getattr(function, "__closure__", None):
            return None
        names, trees = namespace.reach(function), {}
        as_written: dict[str, str] = {}
        helpers = [
            each
            for name, each in names.items()
            if namespace.is_helper(each, function) and each.__name__ == name != function.__name__
        ]
        for each in [*helpers, function]:
            if (tree := definition(each)) and not each.__closure__:
                as_written |= _spellings(tree, text_of(each.__code__))
                trees[tree.name] = _bare(tree)
        program = Program("\n".join(map(ast.unparse, trees.values())), function, names, as_written)
        imported = [
            getattr(node, "module", None) or alias.name
            for node in program.nodes(ast.Import | ast.ImportFrom)
            for alias in node.names
        ]
        safe = namespace.can_be_rerun(function) and all(map(namespace.is_harmless, imported))
        return program if safe and len(program.parents) <= MOST_NODES else None

    def with_tools_of(self, solution: "Program | None") -> "Program":
        """Let a change call what the code does not call yet, such as `np.sqrt` or `sigmoid`."""
        names = {"np": np} | (solution.names if solution else {})
        mentioned = namespace.mentioned(self.original)
        tools = {
            name: each
            for name, each in names.items()
            if (isinstance(each, ModuleType) or callable(each)) and name not in mentioned
        }
        return replace(self, names=tools | self.names)

    @cached_property
    def tree(self) -> ast.Module:
        return ast.parse(self.text)

    @property
    def main(self) -> Any:
        return self.tree.body[-1]

    @cached_property
    def parents(self) -> dict[ast.AST, Any]:
        return {child: node for node in ast.walk(self.tree) for child in ast.iter_child_nodes(node)}

    def nodes(self, kind: Any, inside: ast.AST | None = None) -> list[Any]:
        """The nodes of one kind, in reading order."""
        key = kind, inside or self.tree
        if key not in self._found:
            found: list[Any] = [each for each in ast.walk(key[1]) if isinstance(each, kind)]
            self._found[key] = sorted(found, key=lambda node: (node.lineno, node.col_offset))
        return self._found[key]

    @cached_property
    def _found(self) -> dict[Any, list[Any]]:
        return {}

    def around(self, node: ast.AST, kind: Any = ast.stmt) -> Any:
        """The nearest node of that kind that holds this one, or is this one. None if none does."""
        while node is not None and not isinstance(node, kind):
            node = self.parents.get(node)  # type: ignore[assignment]
        return node

    def blocks(self) -> Iterator[list[ast.stmt]]:
        """The statements under each `def`, loop, `if` and `else`."""
        for node in self.nodes(ast.stmt):
            for name in ("body", "orelse"):
                if block := getattr(node, name, None):
                    yield block

    def variables(self, node: ast.AST) -> list[str]:
        """The arguments and variables of the functions that hold this node."""
        while self.parents[node] is not self.tree:
            node = self.parents[node]
        return self._variables[node]

    @cached_property
    def _variables(self) -> dict[ast.AST, list[str]]:
        return {
            function: list(
                dict.fromkeys(
                    node.arg if isinstance(node, ast.arg) else node.id
                    for node in self.nodes(ast.arg | ast.Name, function)
                    if isinstance(node, ast.arg) or isinstance(node.ctx, ast.Store)
                )
            )
            for function in self.tree.body
        }

    @property
    def arguments(self) -> list[str]:
        return [each.arg for each in self.main.args.args]

    def reads(self, name: str, inside: ast.AST | None = None) -> list[ast.Name]:
        names = self.nodes(ast.Name, inside or self.main)
        return [each for each in names if each.id == name and isinstance(each.ctx, ast.Load)]

    @cached_property
    def lines(self) -> list[str]:
        return self.text.split("\n")

    @cached_property
    def _starts(self) -> list[int]:
        return [0, *accumulate(len(line) + 1 for line in self.lines)]

    def _offset(self, line: int, column: int) -> int:
        """A node's column counts bytes, and a name may be Greek."""
        return self._starts[line - 1] + len(self.lines[line - 1].encode()[:column].decode())

    def _extent(self, first: Any, last: Any) -> tuple[int, int]:
        start = self._offset(first.lineno, first.col_offset)
        return start, self._offset(last.end_lineno, last.end_col_offset)

    def source(self, node: Any) -> str:
        text = self.text[slice(*self._extent(node, node))]
        return dedent(" " * node.col_offset + text) if isinstance(node, ast.stmt) else text

    def line(self, node: Any) -> str:
        """The line that a node is on, as the learner wrote it."""
        line = self.lines[node.lineno - 1].strip()
        return self.as_written.get(line, line)

    def span(self, node: Any, new: str, last: Any = None) -> Span:
        """Put `new` in place of an expression, or of the statements from `node` to `last`."""
        if isinstance(node, ast.stmt):
            new = indent(new or "pass", " " * node.col_offset).lstrip()
        elif not isinstance(node, ast.Slice) and not _is_index_tuple(node, self.parents[node]):
            new = f"({new})"
        return (*self._extent(node, last or node), new)

    def change(self, name: str, cost: float, words: str, node: Any, new: str) -> Change:
        return Change(name, cost, words, node, [self.span(node, new)])

    def changed(self, change: Change) -> "Program":
        """The program after the change. Call `tidied` on it before looking inside."""
        text = self.text
        for start, end, new in sorted(change.spans, reverse=True):
            text = text[:start] + new + text[end:]
        return replace(self, text=text)

    def without(self, statement: ast.stmt) -> "Program":
        return self.changed(self.change("extra_step", 0, "", statement, ""))

    def tidied(self) -> "Program":
        return replace(self, text="\n".join(map(ast.unparse, self.tree.body)))

    def function(self, tree: ast.Module | None = None, **extra: Any) -> Function | None:
        """Make the text, or a tree made from it, into a function. None if that fails."""
        private = namespace.private_copy(self.original, self.names)
        private |= extra
        try:
            with warnings.catch_warnings(action="ignore"):
                exec(compile(tree or self.text, REBUILT, "exec"), private)
        except Exception:  # A default argument can raise anything.
            return None
        return private[self.original.__code__.co_name]


def _is_index_tuple(node: ast.AST, parent: ast.AST) -> bool:
    return (
        isinstance(node, ast.Tuple) and isinstance(parent, ast.Subscript) and node is parent.slice
    )


def _spellings(tree: ast.FunctionDef, text: str) -> dict[str, str]:
    return {
        ast.unparse(node): ast.get_source_segment(text, node) or ""
        for node in ast.walk(tree)
        if isinstance(node, ast.stmt) and node.lineno == node.end_lineno
    }


def _bare(tree: ast.FunctionDef) -> ast.FunctionDef:
    """Take off what plays no part in the answer: decorators, annotations and the docstring."""
    tree.decorator_list, tree.returns = [], None
    for argument in ast.walk(tree.args):
        if isinstance(argument, ast.arg):
            argument.annotation = None
    if ast.get_docstring(tree) is not None:
        tree.body = tree.body[1:] or [ast.Pass()]
    return tree
