"""A function's source code: reading it, editing it, and making a function of the result."""

import ast
import inspect
import linecache
import re
from collections.abc import Callable, Mapping
from functools import cache
from textwrap import dedent
from types import CodeType
from typing import Any

Function = Callable[..., Any]
Edit = Mapping[str, str]  # each piece of text, and what takes its place
REBUILT = "<rebuilt by the checker>"  # the file name of code that has been edited


def text_of(code: CodeType) -> str:
    """The source, from its file or from IPython's cache of cells. "" if there is none."""
    try:
        # Where linecache has nothing, inspect would look through every module before giving up.
        return dedent(inspect.getsource(code)) if linecache.getlines(code.co_filename) else ""
    except (OSError, SyntaxError):
        return ""


def definition(function: Function) -> ast.FunctionDef | None:
    """The function's `def`, parsed. None for a lambda, or for a function with no source."""
    code = getattr(function, "__code__", None)
    try:
        found = ast.parse(text_of(code)).body[0] if code else None
    except (SyntaxError, IndexError):
        return None
    if code and isinstance(found, ast.FunctionDef) and found.name == code.co_name:
        return found
    return None


def edited(text: str, edit: Edit) -> str | None:
    """Make all the replacements at once, but never inside a name. None if one finds no place."""
    pieces = (
        r"\b" * old[0].isidentifier() + re.escape(old) + r"\b" * old[-1].isalnum()
        for old in sorted(edit, key=len, reverse=True)
    )
    pattern = re.compile("|".join(pieces))
    if set(pattern.findall(text)) != set(edit):
        return None
    return pattern.sub(lambda found: edit[found[0]], text)


def is_blank(function: Function) -> bool:
    """Is there nothing in the function but a docstring, `...`, `pass` or a bare `return`?"""
    if tree := definition(function):
        return all(map(_does_nothing, tree.body))
    # With no source, see whether this Python makes the same thing of a blank of our own.
    code = getattr(function, "__code__", None)
    return code is not None and _bytecode(function) in _blanks()


def _does_nothing(statement: ast.stmt) -> bool:
    match statement:
        case ast.Pass() | ast.Return(value=None):
            return True
        case ast.Raise(ast.Name(name) | ast.Call(ast.Name(name))):  # nbgrader's blank
            return name == "NotImplementedError"
        case ast.Expr(ast.Constant(value)):
            return value is ... or isinstance(value, str)
        case ast.Return(ast.Constant(value)):
            return value is ... or value is None
    return False


def _bytecode(function: Function) -> tuple[bytes, list[Any]]:
    code = function.__code__
    return code.co_code, [each for each in code.co_consts if not isinstance(each, str)]


@cache
def _blanks() -> list[tuple[bytes, list[Any]]]:
    blanks = []
    for docstring in ("", "'Docstring.'"):
        for body in ("...", "pass"):
            for gap in (" ", f"\n {docstring}\n "):
                names: dict[str, Any] = {}
                exec(f"def blank():{gap}{body}", names)
                blanks.append(_bytecode(names["blank"]))
    return blanks
