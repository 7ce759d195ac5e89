"""Running a program on one case, and noting the value of every expression on the way."""

import ast
from collections import Counter, defaultdict
from functools import cached_property
from typing import Any

import numpy as np

from spiralkit.exercises.answers import answer
from spiralkit.exercises.comparing import as_numbers
from spiralkit.exercises.diagnosis.program import Program
from spiralkit.exercises.worksheet import Case, Exercise

Fingerprint = tuple[tuple[int, ...], str]  # a shape, and a sum of the entries
MOST_KEPT = 12  # of the values that one expression takes in a loop


def fingerprint(value: Any) -> Fingerprint | None:
    """Something that equal numbers share, and unequal ones hardly ever do. None for the rest."""
    array = as_numbers(value)
    if array is None or not array.size:
        return None
    flat = array.ravel()[:64]
    with np.errstate(all="ignore"):
        total = flat @ _WEIGHTS[: len(flat)]
    return (array.squeeze().shape, f"{total:.8g}") if np.isfinite(total) else None


_WEIGHTS = 2 + np.cos(np.arange(64))


def assigned(statement: ast.stmt) -> list[str]:
    """The variables that a statement sets or alters."""
    match statement:
        case ast.Assign(targets):
            pass
        case ast.AugAssign(target) | ast.AnnAssign(target) | ast.For(target):
            targets = [target]
        case ast.Expr(ast.Call(ast.Attribute(target, "append" | "extend" | "sort" | "insert"))):
            targets = [target]
        case ast.Expr(ast.Call(ast.Attribute(attr="shuffle"), [target])):
            targets = [target]
        case _:
            targets = []
    return [name for target in targets for name in _bases(target)]


def _bases(target: ast.expr) -> list[str]:
    match target:
        case ast.Name(name):
            return [name]
        case ast.Tuple(items) | ast.List(items):
            return [name for item in items for name in _bases(item)]
        case ast.Subscript(inner) | ast.Attribute(inner) | ast.Starred(inner):
            return _bases(inner)
    return []


class Run:
    """`values` has the first few values of each expression, and of each (statement, variable)."""

    def __init__(self, exercise: Exercise, program: Program, case: Case) -> None:
        self.program = program
        self.values: dict[Any, list[Any]] = defaultdict(list)
        self.times: Counter[Any] = Counter()
        self.latest: ast.stmt | None = None  # the statement that was started last
        self._keys: list[Any] = []
        tree = ast.fix_missing_locations(self._noting(program.tree))
        if function := program.function(tree, _note=self._note):
            answer(exercise, function, case)

    def _note(self, number: int, value: Any = None) -> Any:
        key = self._keys[number]
        self.times[key] += 1
        if isinstance(key, ast.stmt):
            self.latest = key
        elif self.times[key] <= MOST_KEPT:  # Later lines may write into it.
            self.values[key].append(value.copy() if isinstance(value, np.ndarray | list) else value)
        return value

    def _call(self, key: Any, *value: ast.expr) -> ast.Call:
        self._keys.append(key)
        number = ast.Constant(len(self._keys) - 1)
        return ast.Call(ast.Name("_note", ast.Load()), [number, *value], [])

    def _noting(self, node: Any) -> Any:
        """A copy of the tree, with a call to `_note` round each expression."""
        if isinstance(node, list):
            copies = map(self._noting, node)
            return [
                each for copy in copies for each in (copy if isinstance(copy, list) else [copy])
            ]
        if not isinstance(node, ast.AST) or isinstance(node, ast.JoinedStr | ast.pattern):
            return node
        copy: Any = type(node)(**{name: self._noting(part) for name, part in ast.iter_fields(node)})
        if isinstance(node, ast.stmt) and not isinstance(
            node, ast.FunctionDef | ast.Global | ast.Nonlocal
        ):
            after = [
                ast.Expr(self._call((node, name), ast.Name(name, ast.Load())))
                for name in assigned(node)
            ]
            if isinstance(node, ast.For):
                copy.body, after = after + copy.body, []
            return [ast.Expr(self._call(node)), copy, *after]
        is_read = isinstance(getattr(node, "ctx", ast.Load()), ast.Load)
        if isinstance(node, ast.expr) and is_read and not isinstance(node, ast.Starred | ast.Slice):
            return self._call(node, copy)
        return copy

    def first(self, node: Any) -> Any:
        """The first value that an expression had. `...` if it never had one."""
        return self.values[node][0] if self.values.get(node) else ...

    def fingerprints(self, key: Any) -> set[Fingerprint]:
        return self._fingerprints.get(key, set())

    @cached_property
    def _fingerprints(self) -> dict[Any, set[Fingerprint]]:
        return {
            key: set(filter(None, map(fingerprint, values))) for key, values in self.values.items()
        }

    @cached_property
    def all_fingerprints(self) -> set[Fingerprint]:
        return set().union(*self._fingerprints.values())

    @cached_property
    def variable_fingerprints(self) -> dict[str, set[Fingerprint]]:
        """The values that each variable took."""
        found: dict[str, set[Fingerprint]] = defaultdict(set)
        for key, fingerprints in self._fingerprints.items():
            if isinstance(key, tuple):
                found[key[1]] |= fingerprints
        return found

    @cached_property
    def variables_set(self) -> set[str]:
        return {key[1] for key in self.times if isinstance(key, tuple)}

    def is_on_path(self, statement: ast.stmt, solution: "Run") -> bool:
        """Does the statement give only values that the solution also works out?"""
        fingerprints = [self.fingerprints((statement, name)) for name in assigned(statement)]
        return (
            bool(fingerprints)
            and not isinstance(statement, ast.For)
            and all(each and each <= solution.all_fingerprints for each in fingerprints)
        )
