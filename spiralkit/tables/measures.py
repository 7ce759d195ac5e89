"""Numbers that were typed with their unit of measure, such as 170 cm."""

import re
from collections import Counter
from collections.abc import Iterable
from typing import Any

from spiralkit.tables.cells import decimal_marks, tidy

# 12A is a code, and 12 A is a current.
_MEASURED = re.compile(r"[-+−]?\d(?:[.,]?\d)*(?![A-Z]$) ?((?:[^\W\d_]|°)(?:[^\W\d_]|[ ./]){0,9})")
_MULTIPLES = {"k", "m", "mn", "b", "bn"}  # Beside plain numbers, these may be thousands or more.


def is_measured(cell: str) -> bool:
    return bool(_MEASURED.fullmatch(cell))


def shared_measure(cells: Iterable[str]) -> str:
    """Return the unit that nearly all of a column's different words end in, if it has many."""
    texts = set(map(tidy, cells))
    words = [text for text in texts if not decimal_marks(text)]
    units = Counter(found[1].lower() for found in map(_MEASURED.fullmatch, words) if found)
    for unit, count in units.most_common(1):
        is_unclear = unit in _MULTIPLES and len(words) < len(texts)
        if count > max(10, 0.9 * len(words)) and not is_unclear:
            return unit
    return ""


def without_measure(cell: Any, unit: str) -> Any:
    return tidy(cell).lower().removesuffix(unit) if isinstance(cell, str) else cell
