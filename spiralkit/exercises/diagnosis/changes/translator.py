"""Writing the solution's expressions in the learner's own terms.

Their variables are paired by the values that they held, so the names do not matter.
"""

import ast
from collections import Counter
from typing import Any

from spiralkit.exercises.diagnosis.changes.expressions import text
from spiralkit.exercises.diagnosis.run import Run, assigned

HOLE = "HOLE"


class Translator:
    """Translates for use in one statement, where only some variables have been set."""

    def __init__(self, run: Run, solution: Run, statement: ast.stmt) -> None:
        self.solution, program = solution, run.program
        self.arguments = dict(zip(solution.program.arguments, program.arguments))
        lines = solution.program.nodes(ast.stmt, solution.program.main)
        self.times_set = Counter(name for each in lines for name in assigned(each))
        self.formulas = {
            name: each.value
            for each in solution.program.main.body
            if isinstance(each, ast.Assign) and isinstance(each.targets[0], ast.Name)
            for name in assigned(each)
            if self.times_set[name] == 1 and name not in self.arguments
        }
        loop = program.around(statement, ast.For | ast.While)
        last_line = loop.end_lineno if loop else statement.lineno - 1
        earlier = program.nodes(ast.stmt, program.around(statement, ast.FunctionDef))
        self.known = {
            name: run.variable_fingerprints[name]
            for each in earlier
            for name in assigned(each)
            if each.lineno <= last_line
        }
        # The statement's own pieces are at hand too, and so are a comprehension's variables.
        own = [
            each
            for each in program.nodes(ast.Call | ast.Name, statement)
            if program.around(each) is statement
        ]
        self.pieces = {text(each): run.fingerprints(each) for each in own if run.fingerprints(each)}

    def __call__(self, node: Any, hole: Any = None) -> str:
        """Translate an expression, with `HOLE` in the place of one part if that is given."""
        return text(self._copy(node, hole, holds_hole=hole is not None))

    def _copy(self, node: Any, hole: Any, holds_hole: bool = False) -> Any:
        if isinstance(node, list):
            return [self._copy(each, hole) for each in node]
        if not isinstance(node, ast.AST) or isinstance(node, ast.Constant):
            return node
        if node is hole:
            return ast.Name(HOLE, ast.Load())
        name = getattr(node, "id", "")
        if name in self.arguments and not self.times_set[name]:
            return ast.Name(self.arguments[name], ast.Load())
        if (values := self.solution.fingerprints(node)) and not holds_hole:
            holders = [each for each, held in (self.pieces | self.known).items() if values <= held]
            if holders:
                return ast.parse(name if name in holders else holders[-1], mode="eval").body
        if name in self.formulas:
            return self._copy(self.formulas[name], hole)
        if name in self.arguments:
            return ast.Name(self.arguments[name], ast.Load())
        parts = {field: self._copy(part, hole) for field, part in ast.iter_fields(node)}
        return type(node)(**parts)
