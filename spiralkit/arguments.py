"""Checks on arguments. Each error says what to change."""

from __future__ import annotations

import math
import os
from collections.abc import Mapping
from numbers import Integral, Real
from pathlib import Path
from typing import Any

import numpy as np

Array = np.ndarray


def whole(value: Any, name: str, least: int = 1) -> int:
    """Return `value`, if it is a whole number of at least `least`."""
    if isinstance(value, bool) or not isinstance(value, Integral) or int(value) < least:
        raise ValueError(f"{name} must be a whole number, {least} or more, but it is {value!r}.")
    return int(value)


def amount(value: Any, name: str, below: float = math.inf) -> float:
    """Return `value`, if it is a number from 0 up to, but not including, `below`."""
    if isinstance(value, bool) or not isinstance(value, Real) or not 0 <= float(value) < below:
        allowed = "0 or more" if below == math.inf else f"at least 0 and less than {below:g}"
        raise ValueError(f"{name} must be a number, {allowed}, but it is {value!r}.")
    return float(value)


def choose[Choice](name: Any, kind: str, choices: Mapping[str, Choice]) -> Choice:
    """Look up `name`, or list the names that exist."""
    if not isinstance(name, str) or name not in choices:
        known = ", ".join(map(repr, choices))
        raise ValueError(f"There is no {kind} called {name!r}. Choose one of {known}.")
    return choices[name]


def existing_file(value: Any) -> Path:
    """Return `value` as a path, if a file is there."""
    if not isinstance(value, str | os.PathLike):
        raise ValueError(f"Give the file's name in quotes, not a {type(value).__name__}.")
    path = Path(value).expanduser()
    if not path.is_file():
        raise ValueError(f"There is no file at {path.absolute()}. Check its name and folder.")
    return path


def numbers(values: Any, name: str, gaps: bool = False) -> Array:
    """Return `values` as an array of at least one number: all finite or, with `gaps`, NaN."""
    try:
        array = np.asarray(values)
        if array.dtype.kind not in "iuf":
            array = array.astype(int if array.dtype == bool else float)
    except (TypeError, ValueError):
        raise ValueError(f"{name} must hold only numbers, in rows of equal length.") from None
    if array.size == 0:
        raise ValueError(f"{name} is empty. Give it at least one example.")
    if (unusable := np.isinf(array) if gaps else ~np.isfinite(array)).any():
        row = np.argwhere(np.atleast_1d(unusable))[0, 0]
        raise ValueError(f"{name} has NaN or infinity in row {row}. Remove it or fill it in.")
    return array


def rows(values: Any, name: str, gaps: bool = False) -> Array:
    """Return `values` as a table of numbers, with one example a row."""
    array = numbers(values, name, gaps)
    if array.ndim != 2:
        raise ValueError(
            f"{name} needs one example a row, shape (examples, features), but its shape is "
            f"{array.shape}. Use {name}.reshape(1, -1) if it is one example, or "
            f"{name}.reshape(len({name}), -1) if it is several."
        )
    return array
