"""Deciding whether two answers are the same, and putting the difference into words."""

import reprlib
from collections.abc import Mapping
from typing import Any

import numpy as np

from spiralkit.arguments import Array


def as_numbers(value: Any) -> Array | None:
    """Return the value as one array of real numbers, or None if it is anything else."""
    if not isinstance(value, np.ndarray | np.generic | int | float | list | tuple):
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
    if wanted is None:  # Several arrays of different shapes.
        if not isinstance(got, list | tuple) or len(got) != len(expected):
            return f"should be a list of {len(expected)} items"
        found = (difference(*pair, tolerance) for pair in zip(got, expected))
        return next((f"has an item that {words}" for words in found if words), "")
    if given is None:
        return f"is {kind(got)}, where {kind(wanted)} was expected"
    if given.shape != wanted.shape:
        return f"is {kind(given)}, where {kind(wanted)} was expected"
    if tolerance is None:
        return "" if np.isfinite(given).all() else "holds NaN or infinity"
    # Small numbers matter here, so the slack near zero shrinks with the answer as a whole.
    slack = tolerance * 0.01 * np.clip(np.abs(np.nan_to_num(wanted * 1.0)).max(initial=0), 1e-4, 1)
    if np.allclose(given, wanted, rtol=tolerance, atol=slack, equal_nan=True):
        return ""
    return "is not what was expected" if np.isfinite(given).all() else "holds NaN or infinity"


def is_finite(value: Any) -> bool:
    """Is every number in the value, however deeply nested, finite?"""
    array = as_numbers(value)
    if array is not None:
        return bool(np.isfinite(array).all())
    items = value.values() if isinstance(value, Mapping) else value
    return all(map(is_finite, items)) if isinstance(value, Mapping | list | tuple) else True


def kind(value: Any) -> str:
    array = as_numbers(value)
    if array is None:
        return "None" if value is None else f"a value of type {type(value).__name__}"
    return f"an array of shape {array.shape}" if array.ndim else "a single number"


def shown(value: Any) -> str:
    """Write a value briefly, the way a lesson would."""
    array = as_numbers(value)
    if array is not None:
        formats: Any = {"float": "{:.6g}".format}
        return np.array2string(array, separator=", ", threshold=40, edgeitems=2, formatter=formats)
    if isinstance(value, list | tuple):
        return "[" + ",\n ".join(map(shown, value[:6])) + (", ...]" if len(value) > 6 else "]")
    if isinstance(value, np.random.Generator | np.random.RandomState):
        return "a random generator"
    if callable(value):
        return value.__doc__ or "a function"
    return reprlib.repr(value)
