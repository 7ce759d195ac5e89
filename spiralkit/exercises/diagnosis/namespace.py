"""What a learner's function takes from the rest of the notebook: helpers and variables."""

import inspect
from collections.abc import Iterator, Mapping
from copy import copy, deepcopy
from types import CodeType, FunctionType, ModuleType
from typing import Any

import numpy as np

from spiralkit.exercises.answers import Answer
from spiralkit.exercises.worksheet import Exercise, Function

DATA = int | float | str | np.generic | np.ndarray | list | tuple | dict | set
RANDOM = np.random.RandomState | np.random.Generator
# Code that uses only these can be run a thousand times over, and leave no trace.
HARMLESS = {"numpy", "math", "itertools", "functools", "operator", "collections", "statistics"}
HARMLESS |= {"copy", "random", "scipy", "pandas", "spiralkit"}
OUTSIDE_WORLD = {"open", "input", "exec", "eval", "save", "savez", "savetxt", "tofile", "to_csv"}
OUTSIDE_WORLD |= {"labs", "playground", "quiz", "check", "to_excel", "to_pickle", "dump"}


def _codes(code: CodeType) -> Iterator[CodeType]:
    yield code
    for each in code.co_consts:
        if isinstance(each, CodeType):
            yield from _codes(each)


def _reads(function: FunctionType) -> dict[str, Any]:
    """The notebook's names that the function mentions."""
    names = (name for code in _codes(function.__code__) for name in code.co_names)
    return {name: function.__globals__[name] for name in names if name in function.__globals__}


def reach(function: Function) -> dict[str, Any]:
    """Everything in the notebook that the function mentions, itself or through its helpers."""
    found: dict[str, Any] = {}
    waiting = [function] if isinstance(function, FunctionType) else []
    while waiting:
        for name, value in _reads(waiting.pop()).items():
            if name not in found and is_helper(value, function):
                waiting.append(value)
            found[name] = value
    return found


def is_helper(value: Any, function: Function) -> bool:
    """Is this a function from the same notebook?"""
    return isinstance(value, FunctionType) and value.__globals__ is getattr(
        function, "__globals__", None
    )


def mentioned(function: Function) -> set[str]:
    """Every global name and attribute in the function and its helpers, defined or not."""
    own = [each for each in (function, *reach(function).values()) if is_helper(each, function)]
    return {name for each in own for code in _codes(each.__code__) for name in code.co_names}


def numbers_in(function: Function, answers: list[Answer]) -> list[float]:
    """The floats that the function has written in it, is given by the notebook, or works out."""
    found = list(reach(function).values())
    for each in [function, *found]:
        if is_helper(each, function):
            found += [value for code in _codes(each.__code__) for value in code.co_consts]
            found += each.__defaults__ or ()
    if frame := answers[0].call.frame:
        found += frame.f_locals.values()
    return [float(each) for each in found if isinstance(each, float | np.floating)]


def is_harmless(module: str) -> bool:
    return any(f"{module}.".startswith(f"{name}.") for name in HARMLESS)


def can_be_rerun(function: Function) -> bool:
    """Would running many variations on this function leave files and the notebook as they are?"""

    def is_safe(value: Any) -> bool:
        if isinstance(value, ModuleType):
            return is_harmless(value.__name__)
        if isinstance(value, DATA | RANDOM | Exercise | np.ufunc) or is_helper(value, function):
            return True
        module = getattr(value, "__module__", None) or ""
        if isinstance(value, type):
            return is_harmless(module) or module == function.__module__
        return value is None or (inspect.isroutine(value) and is_harmless(module))

    return not OUTSIDE_WORLD & mentioned(function) and all(map(is_safe, reach(function).values()))


def private_copy(function: Function, names: Mapping[str, Any]) -> dict[str, Any]:
    """A namespace in which the function's helpers find these names, as copies."""
    private: dict[str, Any] = {}
    for name, value in names.items():
        if is_helper(value, function):
            value = moved(value, private)
        elif isinstance(value, np.ndarray) and value.size > 100_000:
            value = np.broadcast_to(value, value.shape)  # Read-only, and costs nothing.
        elif isinstance(value, RANDOM):
            value = deepcopy(value)
        elif isinstance(value, DATA):
            value = copy(value)
        private[name] = value
    return private


def moved(function: Any, names: dict[str, Any]) -> Function:
    """The same function, with another namespace for its globals."""
    code, defaults = function.__code__, function.__defaults__
    twin = FunctionType(code, names, function.__name__, defaults, function.__closure__)
    twin.__kwdefaults__ = function.__kwdefaults__
    return twin
