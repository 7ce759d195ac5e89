"""Deciding whether two answers are the same, and putting the difference into words."""

import reprlib
from collections.abc import Mapping
from typing import Any

import numpy as np

from spiralkit.arguments import Array


def without_pandas(value: Any, depth: int = 3) -> Any:
    """Turn each DataFrame or Series in the value into an array."""
    if type(value).__module__.startswith("pandas") and hasattr(value, "to_numpy"):
        return np.array(value.to_numpy().tolist())  # Through a list, for pandas' own number types.
    if type(value) in (list, tuple) and depth:
        return type(value)(without_pandas(each, depth - 1) for each in value)
    return value


def is_tensor(value: Any) -> bool:
    return type(value).__module__ == "spiralkit.nn.autograd" and hasattr(value, "backward")


def _is_endlessly_nested(value: Any) -> bool:
    """A list that holds itself twice keeps NumPy looking for its shape, past any interrupt."""
    for _ in range(32):
        if not isinstance(value, list | tuple) or not value:
            return False
        value = value[0]
    return True


def as_numbers(value: Any) -> Array | None:
    """Return the value as one array of real numbers, or None if it is anything else."""
    value = value.data if is_tensor(value) else without_pandas(value, depth=0)
    if not isinstance(value, np.ndarray | np.generic | int | float | list | tuple):
        return None
    if _is_endlessly_nested(value):
        return None
    try:
        array = np.asarray(value)
    except Exception:  # A list can hold anything.
        return None
    return array if array.dtype.kind in "biuf" else None


def difference(got: Any, expected: Any, tolerance: float | None) -> str:
    """Say how `got` differs from `expected`, or return "". With no tolerance, only form counts."""
    if expected is None or isinstance(expected, str):
        return "" if isinstance(got, type(expected)) and got == expected else f"is not {expected!r}"
    wanted, given = as_numbers(expected), as_numbers(got)
    if wanted is None:
        return _difference_in_items(got, expected, tolerance)
    if given is None:
        return f"is {kind(got)}, where {kind(expected)} was expected"
    if given.shape != wanted.shape:
        return f"is {kind(given)}, where {kind(wanted)} was expected"
    if tolerance is None:
        return "" if np.isfinite(given).all() else "holds NaN or infinity"
    # Small numbers matter here, so the slack near zero shrinks with the answer as a whole.
    slack = tolerance * 0.01 * np.clip(np.abs(np.nan_to_num(wanted * 1.0)).max(initial=0), 1e-4, 1)
    if np.allclose(given, wanted, rtol=tolerance, atol=slack, equal_nan=True):
        return ""
    is_usable = np.isfinite(given) | (np.isinf(given) & np.isinf(wanted).any())
    return "is not what was expected" if is_usable.all() else "holds NaN or infinity"


def _difference_in_items(got: Any, expected: Any, tolerance: float | None) -> str:
    """For what is not one array of numbers: arrays of several shapes, text, a dictionary."""
    got, expected = (
        each.tolist() if isinstance(each, np.ndarray) else each for each in (got, expected)
    )
    if isinstance(expected, Mapping):
        if not isinstance(got, Mapping) or set(got) != set(expected):
            return f"should be a dictionary with the keys {reprlib.repr(list(expected))}"
        got, expected = [got[key] for key in expected], list(expected.values())
    if isinstance(expected, set | frozenset):
        return "" if isinstance(got, set | frozenset) and got == expected else "is a different set"
    if not isinstance(expected, list | tuple):
        if type(got) is not type(expected):
            return f"is {kind(got)}, where {kind(expected)} was expected"
        # Any other object is the same if its attributes are, or if it says so.
        if hasattr(expected, "__dict__"):
            return difference(vars(got), vars(expected), tolerance)
        return "" if got == expected else "is not what was expected"
    if not isinstance(got, list | tuple) or len(got) != len(expected):
        return f"should be a list of {len(expected)} items"
    found = (difference(*pair, tolerance) for pair in zip(got, expected))
    return next((f"has an item that {words}" for words in found if words), "")


def is_finite(value: Any) -> bool:
    """Is every number in the value, however deeply nested, finite?"""
    array = as_numbers(value)
    if array is not None:
        return bool(np.isfinite(array).all())
    items = value.values() if isinstance(value, Mapping) else value
    return all(map(is_finite, items)) if isinstance(value, Mapping | list | tuple) else True


def kind(value: Any) -> str:
    if is_tensor(value):
        return f"a Tensor of shape {value.shape}"
    array = as_numbers(value)
    if array is None and isinstance(value, np.ndarray):
        return "an array of things that are not plain numbers"
    if array is None:
        return "None" if value is None else f"a value of type {type(value).__name__}"
    return f"an array of shape {array.shape}" if array.ndim else "a single number"


def shown(value: Any, digits: int = 6) -> str:
    """Write a value briefly, the way a lesson would."""
    array = as_numbers(value)
    if array is not None:
        formats: Any = {"float": f"{{:.{digits}g}}".format}
        return np.array2string(array, separator=", ", threshold=40, edgeitems=2, formatter=formats)
    if isinstance(value, list | tuple):
        items = (shown(each, digits) for each in value[:6])
        return "[" + ",\n ".join(items) + (", ...]" if len(value) > 6 else "]")
    if isinstance(value, np.random.Generator | np.random.RandomState):
        return "a random generator"
    if callable(value):
        return value.__doc__ or "a function"
    return reprlib.repr(value)


def shown_apart(got: Any, expected: Any, tolerance: float) -> list[tuple[str, str]]:
    """Write two values that differ, with enough digits and entries to show that they do."""
    for digits in (6, 9, 12, 17):
        if shown(got, digits) != shown(expected, digits):
            return [("expected", shown(expected, digits)), ("yours", shown(got, digits))]
    # The difference is in a part that was left out for length, so go down to that part.
    sequences = all(isinstance(each, list | tuple | np.ndarray) for each in (got, expected))
    if sequences and len(got) != len(expected):
        return [("expected", f"{len(expected)} items"), ("yours", f"{len(got)} items")]
    for at, pair in enumerate(zip(got, expected) if sequences else ()):
        if difference(*pair, tolerance):
            inner = shown_apart(*pair, tolerance)
            return [(name, f"at [{at}]: {text}") for name, text in inner]
    return [("expected", repr(expected)[:600]), ("yours", repr(got)[:600])]
